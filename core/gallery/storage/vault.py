"""Authenticated encryption of what the gallery stores, and the file that holds its key.

A sealed blob is AES-256-GCM ciphertext followed by a random salt. Its key is HMAC-SHA-256 of that salt under the
gallery's key, so no key is used twice. The blob's place (its kind and the ids of its row) is authenticated with it, so
a blob that is moved to another row does not open.
"""

import hmac
import json
import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from core.errors import SidelongError
from core.gallery.errors import DamagedError
from core.runtime.private_files import file_errors, restrict_to_owner, write_private_file

KEY_BYTES = 32
SALT_BYTES = 16
LENGTH_BYTES = 4
NONCE = bytes(12)
# SQLite wipes deleted rows, but can leave a copy of a row's beginning in a page that it has rearranged. What does not
# fit in one 4 KiB page never moves. A blob of this length has its salt there, and without the salt no key opens a copy.
SHREDDABLE_BYTES = 4096

Place = tuple[str, ...]


class Vault:
    """Seals and opens records under one key."""

    def __init__(self, key: bytes) -> None:
        self._key = key
        self._sealing = hmac.new(key, b"seal\0", "sha256")  # a copy costs a third of a new one

    def __reduce__(self) -> tuple[type["Vault"], tuple[bytes]]:
        return Vault, (self._key,)

    def seal(self, plain: bytes, place: Place, *, shreddable: bool = True) -> bytes:
        """Encrypts bytes for one place. `shreddable` pads them, and is for anything with a name or a face."""
        salt = secrets.token_bytes(SALT_BYTES)
        framed = (len(plain).to_bytes(LENGTH_BYTES) + plain).ljust(SHREDDABLE_BYTES if shreddable else 0, b"\0")
        return self._cipher(salt).encrypt(NONCE, framed, "\0".join(place).encode()) + salt

    def open(self, sealed: bytes, place: Place) -> bytes:
        try:
            view = memoryview(sealed)
            framed = self._cipher(sealed[-SALT_BYTES:]).decrypt(NONCE, view[:-SALT_BYTES], "\0".join(place).encode())
        except (InvalidTag, TypeError):  # SQLite lets a damaged column hold any type
            raise DamagedError(f"The gallery's {place[0]} record is damaged.") from None
        return framed[LENGTH_BYTES : LENGTH_BYTES + int.from_bytes(framed[:LENGTH_BYTES])]

    def seal_record(self, record: Any, place: Place, *, shreddable: bool = False) -> bytes:
        return self.seal(json.dumps(record).encode(), place, shreddable=shreddable)

    def open_record(self, sealed: bytes, place: Place) -> Any:
        return read_record(self.open(sealed, place))

    def open_records(self, kind: str, rows: Iterable[Any]) -> Iterator[Any]:
        """Opens rows that have an `id` and a `sealed` record, and skips the damaged ones."""
        for row in rows:
            with suppress(DamagedError):
                yield self.open_record(row.sealed, (kind, row.id))

    def digest(self, text: str) -> str:
        """A keyed hash, by which the database can keep a text unique without storing it."""
        return hmac.digest(self._key, b"digest\0" + text.encode(), "sha256").hex()

    def _cipher(self, salt: bytes) -> AESGCM:
        salted = self._sealing.copy()
        salted.update(salt)
        return AESGCM(salted.digest())


def read_record(text: bytes) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:  # it is the quicker by far, but refuses the NaN and lone surrogates that json writes
        return json.loads(text)


def stretch(secret: str, salt: bytes, *, cost: int) -> bytes:
    """Derives a key from a passphrase with scrypt, after normalising how its accents are composed."""
    typed = unicodedata.normalize("NFKC", secret).encode(errors="surrogatepass")
    return Scrypt(salt, length=32, n=cost, r=8, p=1).derive(typed)


def create_key(path: Path | None) -> Vault:
    """A new key. Without a path it is in memory only, so what it seals is unreadable once the process has ended."""
    key = secrets.token_bytes(KEY_BYTES)
    if path is not None:
        write_private_file(path, f"{key.hex()}\n".encode())
    return Vault(key)


def read_key(path: Path) -> Vault:
    with file_errors("read the gallery's key", path):
        if not path.exists():
            raise SidelongError(
                f"The gallery's key is missing. Copy it to {path} from the machine that made the gallery, or import "
                "an archive into a new gallery. Nothing was changed."
            )
        restrict_to_owner(path)  # a copy from another machine is often open to others
        with path.open(encoding="ascii", errors="replace") as file:
            text = file.read(4 * KEY_BYTES)
    try:
        return Vault(bytes.fromhex(text))
    except ValueError:
        raise wrong_key(path) from None


def wrong_key(path: Path) -> SidelongError:
    return SidelongError(f"{path} is the wrong key for this gallery. Put the right one there. Nothing was changed.")
