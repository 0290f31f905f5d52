"""A webhook receiver and a real Mosquitto, on loopback. Each can go down and come back on its port.

Use one in a `with` block. `set_up(gallery)` points a gallery at it, and `events` lists what has arrived.
"""

import getpass
import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from standardwebhooks import Webhook

from core.kiosk.delivery.destinations import prepare, turn_on
from tests.support.serving import serving

HOST = "127.0.0.1"
PATIENCE_S = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return outcome


class Receiver:
    """`certificate` is a PEM file with its key, and turns TLS on."""

    name = secret = ""

    def __init__(self, certificate=None):
        self.events, self.certificate = [], certificate
        self._running = ExitStack()
        # Bound but not listening, it keeps the port from others while the receiver is down.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind((HOST, 0))
        self.port = self._reserved.getsockname()[1]

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        self._reserved.close()

    def stop(self):
        self._running.close()

    def set_up(self, gallery, **changes):
        turn_on(gallery, self.name, prepare(gallery, self.name, self.settings | changes))

    def of_kind(self, kind):
        return [event for event in self.events if event["event"] == kind]

    def wait_for(self, kind, count=1):
        eventually(lambda: len(self.of_kind(kind)) >= count)
        return self.of_kind(kind)


class WebhookReceiver(Receiver):
    """Takes only what the specification's own library verifies. `answer` gives the status and headers for an event."""

    name, secret = "webhook", "whsec_" + "c2lkZWxvbmcg" * 4
    path = "/hook/private-path"

    def __init__(self, certificate=None):
        super().__init__(certificate)
        self.settings = {"address": f"http{'s' * bool(certificate)}://{HOST}:{self.port}{self.path}"}
        self.settings["secret"] = self.secret
        self.answer = lambda _event: (204, {})
        self.requests = []  # the path, headers and payload of each that verified, whatever the answer
        self._awake = threading.Event()
        self._awake.set()

    def start(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def handle(self):
                receiver._awake.wait()
                with suppress(OSError):
                    super().handle()

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                status, headers = receiver._take(self.path, dict(self.headers), body)
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer((HOST, self.port), Handler)
        if self.certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        self._running.enter_context(serving(server))

    def _take(self, path, headers, body):
        try:
            payload = Webhook(self.secret).verify(body, headers)
        except Exception:
            return 401, {}
        self.requests.append((path, headers, payload))
        status, headers = self.answer(payload["data"])
        if status // 100 == 2:
            self.events.append(payload["data"])
        return status, headers

    @contextmanager
    def stalled(self):
        """The system takes connections and bytes, and the receiver reads them only afterwards."""
        self._awake.clear()
        try:
            yield
        finally:
            self._awake.set()


class Broker(Receiver):
    """Wants a password, and allows only `sidelong/#` and `homeassistant/#`. `messages` has all that was published."""

    name, secret = "mqtt", "the broker's pass phrase"

    def __init__(self, certificate=None, options=""):
        self._program = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        if self._program is None:
            pytest.skip("needs mosquitto")
        super().__init__(certificate)
        self.settings = {"address": f"mqtt{'s' * bool(certificate)}://{HOST}:{self.port}", "user": "kiosk"}
        self.settings["password"] = self.secret
        self.messages, self._options = [], options

    def start(self):
        """Others are kept out until our subscriber is there, so that it misses nothing."""
        folder = Path(self._running.enter_context(tempfile.TemporaryDirectory()))
        passwords, self._socket = folder / "passwords", folder / "socket"
        passwords.touch(0o600)
        (folder / "acl").write_text("pattern readwrite sidelong/#\npattern readwrite homeassistant/#\n")
        (folder / "acl").chmod(0o600)
        tls = f"certfile {self.certificate}\nkeyfile {self.certificate}\n" if self.certificate else ""
        (folder / "conf").write_text(
            f"user {getpass.getuser()}\nper_listener_settings true\nset_tcp_nodelay true\n{self._options}\n"
            f"listener {self.port} {HOST}\npassword_file {passwords}\nacl_file {folder / 'acl'}\n{tls}"
            f"listener 0 {self._socket}\nallow_anonymous true\n"
        )
        self._process = subprocess.Popen([self._program, "-c", folder / "conf"], stderr=subprocess.DEVNULL)
        self._running.enter_context(self._process)
        self._running.callback(self._process.kill)
        eventually(self._is_listening)
        self._first = self._running.enter_context(self.subscriber(self._take))
        self._running.callback(self._drain)
        subprocess.run(["mosquitto_passwd", "-b", passwords, "kiosk", self.secret], check=True, capture_output=True)
        self._process.send_signal(signal.SIGHUP)
        self._drain()

    def _is_listening(self):
        assert self._process.poll() is None, "mosquitto has ended"
        with socket.socket(socket.AF_UNIX) as probe:
            return not probe.connect_ex(str(self._socket))

    def _drain(self):
        """Returns once the broker has dealt with all that came before."""
        with self.subscriber(lambda _: None):
            pass
        acknowledged = threading.Event()
        self._first.on_unsubscribe = lambda *_: acknowledged.set()
        self._first.unsubscribe("nothing")
        assert acknowledged.wait(PATIENCE_S)

    def _take(self, message):
        self.messages.append(message)
        if message.topic.startswith("sidelong/"):
            self.events.append(json.loads(message.payload))

    @contextmanager
    def subscriber(self, take):
        client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTProtocolVersion.MQTTv5, transport="unix")
        subscribed = threading.Event()
        client.on_message = lambda _client, _data, message: take(message)
        client.on_subscribe = lambda *_: subscribed.set()

        client.connect(str(self._socket))
        client.subscribe("#", qos=1)
        client.loop_start()
        try:
            assert subscribed.wait(PATIENCE_S)
            yield client
        finally:
            client.disconnect()
            client.loop_stop()

    @contextmanager
    def stalled(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)


RECEIVERS = {receiver.name: receiver for receiver in (WebhookReceiver, Broker)}
