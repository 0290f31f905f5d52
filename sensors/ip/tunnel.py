"""TLS to a camera, made by Python and offered to FFmpeg as a plain port on this machine.

FFmpeg's own TLS differs with each system's build: some know no authorities, some ignore a named one, and all go
through `http_proxy`.
"""

import hashlib
import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from selectors import EVENT_READ, DefaultSelector
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread

from core.runtime.certificates import tls_context
from sensors.ip.address import Address
from sensors.ip.saved import Connection
from sensors.source import READ_WAIT_S, SourceError

CONNECT_WITHIN_S = 5.0
CHUNK_BYTES = 65536  # more than a TLS record, so that none is left half read where `select` cannot see it
# FFmpeg would follow this out of the tunnel, unencrypted. Its `max_redirects` option does not cover RTSP.
REDIRECT_ELSEWHERE = re.compile(rb"\nlocation:\s*(\w+:)?//", re.IGNORECASE)
OVERLAP_BYTES = 4096  # FFmpeg's longest header line. So much is searched again, in case a line spans two chunks.
TRUST_REMEDY = "Save the camera with its authority, or with the certificate that it shows: `sidelong cameras add -h`."


def present_fingerprint(address: Address) -> str:
    """The fingerprint of the certificate that the camera shows now. Nothing is checked, and nothing is sent."""
    if not address.is_encrypted:
        raise SourceError("Only an https:// or rtsps:// camera has a certificate.")
    with _connect(address, _unchecked_context()) as camera:
        return _fingerprint(camera)


@contextmanager
def tls_tunnel(connection: Connection, redirected: Event) -> Iterator[int]:
    """Gives a port on loopback that leads to the camera. No byte is passed on before its certificate is checked.

    A redirect to a full address is cut off, and sets `redirected`.
    """
    address, closing = Address(connection.address), Event()
    context = _unchecked_context() if connection.fingerprint else tls_context(connection.authority)

    def connect() -> ssl.SSLSocket:
        camera = _connect(address, context)
        if connection.fingerprint and _fingerprint(camera) != connection.fingerprint:
            camera.close()
            raise SourceError(f"{address} shows another certificate than the saved one. {TRUST_REMEDY}")
        return camera

    class Relay(BaseRequestHandler):
        def handle(self) -> None:
            with suppress(OSError, SourceError), connect() as camera:
                _relay(self.request, camera, closing, redirected)

    connect().close()  # here, where a fault can be reported with its cause
    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        listening = Thread(target=server.serve_forever, args=(READ_WAIT_S,), name="camera tunnel")
        listening.start()
        try:
            yield server.server_address[1]
        finally:
            closing.set()
            server.shutdown()
            listening.join()


def _relay(local: socket.socket, camera: ssl.SSLSocket, closing: Event, redirected: Event) -> None:
    """Copy bytes both ways until either side closes, or the camera would send FFmpeg out of the tunnel."""
    camera.setblocking(False)  # it may be readable with only a TLS message, and no data
    local.settimeout(CONNECT_WITHIN_S)
    received = b""
    with DefaultSelector() as selector:
        selector.register(local, EVENT_READ, (local, camera))
        selector.register(camera, EVENT_READ, (camera, local))
        while not closing.is_set():
            for ready, _ in selector.select(READ_WAIT_S):
                sender, receiver = ready.data
                with suppress(ssl.SSLWantReadError):
                    if not (chunk := sender.recv(CHUNK_BYTES)):
                        return
                    if sender is camera and REDIRECT_ELSEWHERE.search(received := received[-OVERLAP_BYTES:] + chunk):
                        redirected.set()
                        return
                    receiver.sendall(chunk)


def _connect(address: Address, context: ssl.SSLContext) -> ssl.SSLSocket:
    context.set_ciphers("DEFAULT")  # Python's own list lacks RSA key exchange, which is all that many cameras have
    try:
        with socket.create_connection((address.host, address.port), CONNECT_WITHIN_S) as plain:
            return context.wrap_socket(plain, server_hostname=address.host)
    except ssl.SSLCertVerificationError as error:
        cause = error.verify_message.rstrip(".")
        raise SourceError(f"The certificate of {address} is not trusted: {cause}. {TRUST_REMEDY}") from None
    except ssl.SSLError:
        raise SourceError(f"{address} did not set up encryption. Check the scheme and the port.") from None
    except (OSError, UnicodeError):
        raise SourceError(f"{address} cannot be reached. Check the network and the address.") from None


def _unchecked_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _fingerprint(camera: ssl.SSLSocket) -> str:
    return hashlib.sha256(camera.getpeercert(binary_form=True) or b"").digest().hex(":").upper()
