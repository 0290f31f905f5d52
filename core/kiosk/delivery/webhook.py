"""Events as HTTP requests, signed as Standard Webhooks 1.0 specifies (https://www.standardwebhooks.com)."""

import base64
import hmac
import json
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, responses
from typing import ClassVar
from urllib.parse import quote, urlunsplit

from core.errors import SidelongError
from core.kiosk.delivery.destination import (
    ADDRESS,
    AUTHORITY,
    DeliveryError,
    Destination,
    Field,
    GoneError,
    RejectedError,
    discard_unsent,
)
from core.kiosk.delivery.message import Message

SECRET_PREFIX = "whsec_"
KEY_BYTES = range(24, 65)  # the specification's
OVERLOADED = {429, 502, 503, 504}
LONGEST_WAIT_S = 3600  # a mistaken Retry-After holds visits up no longer


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(Destination):
    title = "Webhook"
    about = "Posts each event as JSON, signed as Standard Webhooks specifies."
    ports: ClassVar = {"https": 443, "http": 80}
    fields = (
        Field(ADDRESS, "Address", "https://HOST/PATH. The path is kept secret too."),
        Field("secret", "Signing secret", "whsec_…, the same as at the receiver.", secret=True, make=new_secret),
        AUTHORITY,
    )

    def __init__(self, values: Mapping[str, str]) -> None:
        super().__init__(values)
        encoded = self.values["secret"].strip().removeprefix(SECRET_PREFIX).rstrip("=")
        try:
            self._key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
        except ValueError:
            self._key = b""
        if len(self._key) not in KEY_BYTES:
            raise SidelongError("The signing secret must be whsec_ followed by 24 to 64 random bytes in base64.")
        target = urlunsplit(("", "", self.url.path or "/", self.url.query, ""))
        self._target = quote(target, safe="%/?:@!$&'()*+,;=[]")

    @contextmanager
    def connect(self, message: Message) -> Iterator[Callable[[], None]]:
        if message.may_open_a_door:
            # Check first that the receiver answers. A stalled one would buffer the event, and open the door late.
            with self._connection(message) as connection:
                self._request(connection, message, "OPTIONS", None, {})
        with self._connection(message) as connection:
            yield partial(self._post, connection, message)

    @contextmanager
    def _connection(self, message: Message) -> Iterator[HTTPConnection]:
        """Opens a connection with http.client, which follows no redirect and repeats nothing."""
        make = partial(HTTPSConnection, context=self.tls) if self.is_encrypted else HTTPConnection
        with closing(make(self.host, self.port, timeout=message.seconds_left())) as connection:
            connection.connect()
            yield connection

    def _post(self, connection: HTTPConnection, message: Message) -> None:
        payload = {"type": f"kiosk.{message.kind}", "timestamp": message.event["time"], "data": message.event}
        body, timestamp = json.dumps(payload).encode(), str(int(time.time()))
        signature = hmac.digest(self._key, f"{message.id}.{timestamp}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message.id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        self._check(self._request(connection, message, "POST", body, headers))

    def _request(
        self, connection: HTTPConnection, message: Message, method: str, body: bytes | None, headers: dict[str, str]
    ) -> HTTPResponse:
        """Sends a request, and returns the response's status and headers. Its body is never read."""
        connection.sock.settimeout(message.seconds_left())
        try:
            connection.request(method, self._target, body, {"User-Agent": "Sidelong", **headers})
            with connection.getresponse() as response:
                return response
        except TimeoutError:
            discard_unsent(connection.sock)
            raise
        except HTTPException:
            raise DeliveryError(f"{self.label} gave no HTTP answer. Check the scheme and the port.") from None

    def _check(self, response: HTTPResponse) -> None:
        """Raises unless the status is 2xx. The receiver's own text is left out, as it may hold the secret path."""
        status, wait = response.status, response.getheader("Retry-After", "")
        if status // 100 == 2:
            return
        answer = f"{self.label} answered {status} {responses.get(status, '')}".strip()
        if status == HTTPStatus.GONE:
            raise GoneError(f"{answer}, so nothing more is sent until the webhook is saved again.")
        if status // 100 == 3:
            raise DeliveryError(f"{answer}. Redirects are not followed: give the final address.")
        wait_s = min(float(wait), LONGEST_WAIT_S) if wait.isdecimal() else 0.0
        raise (DeliveryError if status in OVERLOADED else RejectedError)(f"{answer}.", wait_s=wait_s)
