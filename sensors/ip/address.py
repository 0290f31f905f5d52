"""Parses an IP camera's address, and keeps its secrets out of labels, messages and logs."""

import hashlib
import os
import re
from urllib.parse import quote

from sensors.source import SourceError

PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}
PASSWORD_MARK, PASSWORD_VARIABLE = "{password}", "SIDELONG_CAMERA_PASSWORD"
MALFORMED = (
    "This is not a camera's address. Write rtsp://USER:PASSWORD@HOST:PORT/PATH or http(s)://…, with any / ? # in the "
    "password as %2F %3F %23, and any @ in the path as %40."
)

# An @ after the first slash could as well be inside a password, and then part of that would pass for the host.
_ADDRESS = re.compile(
    r"(?P<scheme>rtsps?|https?)://((?P<user>[^/?#:]*)(:(?P<password>[^/?#]*))?@)?"
    r"(?P<server>(?P<host>[\w.-]+|\[[\da-f:.]+\])(:(?P<port>\d{1,5}))?)(?P<path>[/?][^@]*)?",
    re.IGNORECASE,
)
# Some makers take the password in the path or the query: /video.cgi?user=admin&pwd=…
_SECRET_FIELD = re.compile(r"(?:pas\w*|pwd?|token|key|auth\w*|secret|[?&]p)=[^&;]+", re.IGNORECASE)
# A token or a key may name the channel, and so may what follows: /user=admin_password=…_channel=2
_PASSWORD_FIELD = re.compile(r"(?:pas[a-z]*|pwd?)=.*?(?=[&;/]|[\W_][a-z]+=|$)", re.IGNORECASE)


def may_hold_password(text: str) -> bool:
    """Whether text that names no source looks like a mistyped address, and so must not be repeated."""
    return bool(re.search(r"://|:.*@", text, re.DOTALL) or _SECRET_FIELD.search(text))


class Address:
    """A parsed address. It prints as its scheme and host alone, since the rest may hold a secret in any form."""

    def __init__(self, text: str) -> None:
        parts = _ADDRESS.fullmatch(text.strip())
        if not parts or not parts[0].isprintable() or int(parts["port"] or 0) > 65535:
            raise SourceError(MALFORMED)
        self._parts, self.text = parts, parts[0]
        self.scheme, self.server, self.host = parts["scheme"].lower(), parts["server"], parts["host"].strip("[]")
        self.port = int(parts["port"] or PORTS[self.scheme])
        self.is_encrypted = self.scheme.endswith("s")
        self._path = parts["path"] or ""

    def __repr__(self) -> str:
        return f"{self.scheme}://{self.server}"

    @property
    def takes_password(self) -> bool:
        """Whether it has a place for a password: the mark, or a user who is named without one."""
        return PASSWORD_MARK in self.text or bool(self._parts["user"] and self._parts["password"] is None)

    @property
    def channel(self) -> str:
        """The path without its password. It tells a recorder's channels apart, and may still hold a secret."""
        return _PASSWORD_FIELD.sub("", self._path)

    def camera_id(self, saved_name: str = "") -> str:
        """The id under which its rotation is kept, with too few bits of the path to give away a secret in it.

        A token may be renewed, or may name the channel, so a saved camera's name takes its place.
        """
        path = _SECRET_FIELD.sub(lambda _: saved_name, self.channel)
        return f"{self} {hashlib.sha256(path.encode()).hexdigest()[:4]}"

    def url(self, password: str = "", *, tunnel_port: int | None = None) -> str:
        """The whole address with `password`, or else the environment's, in its place.

        With `tunnel_port`, it is the unencrypted address of a tunnel to the camera on this machine.
        """
        password = quote(password or os.environ.get(PASSWORD_VARIABLE, ""), safe="")
        if PASSWORD_MARK in self.text and not password:
            raise SourceError(f"{self} needs its password. Save it with `sidelong cameras add`, or in the window.")
        user, written = self._parts["user"], self._parts["password"]
        login = "" if user is None else f"{user}:{PASSWORD_MARK if written is None else written}@"
        origin = f"{self.scheme}://{login}{self.server}"
        if tunnel_port is not None:
            origin = f"{self.scheme.removesuffix('s')}://{login}127.0.0.1:{tunnel_port}"
        return (origin + self._path).replace(PASSWORD_MARK, password)
