"""The base class of destinations, such as a webhook, with their settings and errors."""

import socket
import ssl
import struct
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from typing import ClassVar, NamedTuple
from urllib.parse import urlsplit

from core.errors import SidelongError
from core.kiosk.delivery.message import Message
from core.runtime.certificates import tls_context

ADDRESS = "address"
MAX_FIELD_CHARACTERS = 2000  # the longest URL that servers commonly take


class Field(NamedTuple):
    """One setting, from which the window makes a row and the command an option."""

    name: str
    label: str
    help: str
    default: str = ""
    secret: bool = False  # never typed on a command line or shown
    needs: str = ""  # another field, without which this one is not asked for or kept
    make: Callable[[], str] | None = None  # invents a value


AUTHORITY = Field("authority", "Authority", "The file of your own authority's certificate. Empty trusts the system's.")
CERTIFICATES = "certificates"  # the authority file's content, which is saved so that other kiosks need no copy


class DeliveryError(SidelongError):
    """A message did not arrive. `wait_s` is how long the receiver asked to be left alone."""

    def __init__(self, message: str, *, wait_s: float = 0.0) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class RejectedError(DeliveryError):
    """The receiver is there and refused this message. It may take another."""


class GoneError(DeliveryError):
    """The receiver has asked for no more messages."""


class Destination(ABC):
    """A receiver's settings and protocol. Making one checks the settings and touches no network.

    Each message gets a connection of its own. So nothing can linger in a library's queue or a dead socket and arrive
    after a reconnection, and the receiver has shown that it is awake just before anything is written.
    """

    title: ClassVar[str]
    about: ClassVar[str]
    fields: ClassVar[tuple[Field, ...]]  # the first is the address
    ports: ClassVar[Mapping[str, int]]  # by scheme, the encrypted one first
    shows_silence: ClassVar[bool] = False  # it is sent `alive`, and shows when that stops

    def __init__(self, values: Mapping[str, str]) -> None:
        self.values = {field.name: values.get(field.name, field.default) for field in self.fields}
        for field in self.fields:
            if len(value := self.values[field.name]) > MAX_FIELD_CHARACTERS or not value.isprintable():
                raise SidelongError(f"{field.label}: give one line of at most {MAX_FIELD_CHARACTERS:,} characters.")
        self.values[CERTIFICATES] = values.get(CERTIFICATES, "")
        try:
            self.url = urlsplit(self.values[ADDRESS])
            self.host = (self.url.hostname or "").encode("idna").decode()
            self.port = self.ports[self.url.scheme] if self.url.port is None else self.url.port
            is_valid = self.url.scheme in self.ports and self.host and self.port and " " not in self.url.netloc
        except (ValueError, KeyError):
            is_valid = False
        if not is_valid:
            raise SidelongError(f"Begin the address with {' or '.join(f'{s}://HOST[:PORT]' for s in self.ports)}.")
        if "@" in self.url.netloc:
            raise SidelongError("Leave the user and password out of the address.")

    @property
    def label(self) -> str:
        """The address as it may be shown: its path is often a secret."""
        return f"{self.url.scheme}://{self.url.netloc}{'/…' if self.url.path.strip('/') or self.url.query else ''}"

    @property
    def is_encrypted(self) -> bool:
        return self.url.scheme == next(iter(self.ports))

    @cached_property
    def tls(self) -> ssl.SSLContext:
        return tls_context(self.values[CERTIFICATES])

    def send(self, message: Message, *, wanted: Callable[[], bool] = lambda: True) -> None:
        """Sends it unless, once connected, it has expired or is no longer `wanted`. Raises `DeliveryError`."""
        try:
            with self.connect(message) as write:
                if wanted():
                    message.seconds_left()
                    write()
        except TimeoutError:
            raise DeliveryError(f"{self.label} did not answer within {message.lifetime_s:g} s.") from None
        except ssl.SSLCertVerificationError as error:
            cause = error.verify_message.rstrip(".")
            remedy = "" if self.values[CERTIFICATES] else " If you have an authority of your own, name its file."
            raise DeliveryError(f"The certificate of {self.label} is not trusted: {cause}.{remedy}") from None
        except ssl.SSLError:
            raise DeliveryError(f"{self.label} did not set up encryption. Check the scheme and the port.") from None
        except OSError as error:
            cause = error.strerror or "it closed the connection"
            raise DeliveryError(f"{self.label} cannot be reached: {cause}.") from None

    @abstractmethod
    def connect(self, message: Message) -> AbstractContextManager[Callable[[], None]]:
        """Connects, and yields a function that writes the message and waits for the answer."""


def discard_unsent(connection: socket.socket) -> None:
    """Makes closing reset the connection. Otherwise the system would go on retransmitting for minutes."""
    with suppress(OSError):  # it is closed already
        linger = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
