"""IP cameras on loopback."""

import base64
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import StreamRequestHandler
from urllib.parse import quote

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from tests.support.serving import serving

PASSWORD = "hunter2/@#"


class RtspCamera:
    """A real RTSP server that shows one picture to whoever knows the password. It starts again on the same port."""

    def __init__(self, folder, colour, certificate=None):
        if sys.platform != "linux" or not list(Path("/usr/lib").glob("*/girepository-1.0/GstRtspServer-1.0.typelib")):
            pytest.skip("needs GStreamer's RTSP server for Linux: see .ci/run")
        self._picture, self.port = folder / "camera.jpg", 0
        self._tls = [certificate] if certificate else []
        Image.fromarray(colour).save(self._picture, quality=95)
        self.start()

    def address(self, password=PASSWORD):
        return f"rtsp{'s' * len(self._tls)}://admin:{quote(password, safe='{}')}@127.0.0.1:{self.port}/door"

    def start(self):
        script = Path(__file__).with_name("rtsp_server.py")
        command = ["/usr/bin/python3", "-I", script, self._picture, str(self.port), "admin", PASSWORD, *self._tls]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        with self.process.stdout as printed:
            self.port = int(printed.readline())
        assert self.port > 0

    def close(self):
        self.process.kill()
        self.process.wait()


class _HttpCamera(BaseHTTPRequestHandler):
    def do_GET(self):
        camera, login = self.server, self.headers["Authorization"]
        password = login and base64.b64decode(login.split()[1]).decode().partition(":")[2]
        camera.requests.append((self.headers["Host"], self.path, password))
        if camera.password and password != camera.password:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        if self.path.startswith("/moved?"):
            self.send_response(302)
            self.send_header("Location", self.path.partition("?")[2])
            self.end_headers()
            return
        self.send_response(200)
        with suppress(OSError, av.FFmpegError):
            self._send_h264(camera) if self.path.endswith(".flv") else self._send_mjpeg(camera)

    def _send_mjpeg(self, camera):
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        while not camera.closing.wait(0.01):
            if camera.level is not None:
                picture = np.full((48, 64, 3), camera.level, np.uint8)
                picture[:8, :8] += camera.noise * (camera.sent % 2)
                jpeg = cv2.imencode(".jpg", picture)[1].tobytes()
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                self.wfile.write(head + jpeg + b"\r\n")
                camera.sent += 1

    def _send_h264(self, camera):
        """With true time stamps. Each picture is held back by the camera's `delay_s`, as by a link that is too slow."""
        self.end_headers()
        with av.open(self.wfile, "w", format="flv", options={"flush_packets": "1"}) as container:
            stream = container.add_stream("h264", 50, {"tune": "zerolatency", "g": "20"}, width=64, height=48)
            stream.codec_context.time_base = Fraction(1, 1000)
            held, started_s = [], time.monotonic()
            while not camera.closing.wait(0.02):
                picture = av.VideoFrame.from_ndarray(np.full((48, 64, 3), camera.level, np.uint8))
                picture.pts = round(1000 * ((now_s := time.monotonic()) - started_s))
                held.append((now_s, stream.encode(picture)))
                while held and held[0][0] <= now_s - camera.delay_s:
                    container.mux(held.pop(0)[1])
                    camera.sent += 1

    def log_message(self, *_):
        pass


class _Scripted(StreamRequestHandler):
    def handle(self):
        self.server.requests.append(self.rfile.readline())
        while self.rfile.readline().strip():
            pass
        for piece in self.server.pieces:
            self.wfile.write(piece.encode())
            time.sleep(0.05)


def _server(handler, certificate):
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    server.handle_error = lambda *_: None  # a client that only looks at the certificate
    return server


@contextmanager
def answering(*pieces, certificate=None):
    """Answers every HTTP or RTSP request with these pieces of text, each in a packet of its own."""
    server = _server(_Scripted, certificate)
    server.pieces, server.requests = pieces, []
    with serving(server):
        yield server


@contextmanager
def http_camera(*, password=None, certificate=None):
    """Sends a flat grey of its `level`: as Motion JPEG, or as H.264 if the path ends in .flv.

    Motion JPEG stops while `level` is None. `requests` lists the host, path and password of each request.
    """
    server = _server(_HttpCamera, certificate)
    server.level, server.sent, server.delay_s, server.password, server.requests = 50, 0, 0.0, password, []
    server.noise = 2
    origin = f"http{'s' * bool(certificate)}://{'admin@' * bool(password)}127.0.0.1:{server.server_port}"
    server.address = f"{origin}/video"
    with serving(server):
        yield server
