"""Parsing the value of `--gallery`, and showing it without its password."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from core.errors import SidelongError
from core.runtime.home import data_folder, full_path

GALLERY_FILE = "gallery.db"
# Wide enough that a mistyped address is refused, and never becomes a file with a password in its name.
LOOKS_LIKE_ADDRESS = re.compile(r"://|^postgres\S*:|\bpassword\s*=|^[^/\\]{2,}:.*@", re.IGNORECASE)
# With a second @, or one among the options, part of a password would be taken for the host and shown.
STRAY_AT = re.compile(r"(@|[?&]\w+=).*@", re.DOTALL)
ADDRESS_FORM = (
    "A shared gallery's address has the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
    "Write any other @, as in the password, as %40."
)


@dataclass(frozen=True)
class Location:
    url: URL = field(repr=False)
    label: str
    file: Path | None

    @classmethod
    def parse(cls, text: str | Path | None) -> Self:
        """A PostgreSQL address, a SQLite file, a folder for one, or nothing for this user's own gallery."""
        if isinstance(text, str) and LOOKS_LIKE_ADDRESS.search(text):
            return cls._of_server(text.strip())
        if text == "":  # as from a shell variable that is not set: this user's own gallery was not meant
            raise SidelongError("The gallery's file or address is empty.")
        file = data_folder() / GALLERY_FILE if text is None else full_path(text)
        if file.is_dir():
            file /= GALLERY_FILE
        return cls(URL.create("sqlite", database=str(file)), str(file), file)

    @classmethod
    def _of_server(cls, text: str) -> Self:
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            raise SidelongError(ADDRESS_FORM) from None
        if url.get_backend_name().lower() not in {"postgresql", "postgres"} or STRAY_AT.search(text):
            raise SidelongError(ADDRESS_FORM)
        label = URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()
        return cls(url.set(drivername="postgresql+psycopg"), label, None)

    def without_password(self, message: str) -> str:
        for password in (self.url.password, *self.url.normalized_query.get("password", ())):
            if password:
                message = message.replace(password, "***")
        return message
