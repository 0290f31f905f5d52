"""The archive's container: a stream of records, each sealed under a key that comes from a passphrase.

The file is `MAGIC`, a 2-byte version, the passphrase's salt and a random id; then for each record its 4-byte length and
its sealed bytes. A record is sealed to that id and its own position, and the last one is of kind "end", so nothing can
be dropped, reordered or spliced in unnoticed. Inside are a 4-byte length, a JSON object, and its attachments.
"""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, count, pairwise
from pathlib import Path
from typing import IO, Annotated, Any, NamedTuple, Self

import msgspec

from core.errors import SidelongError
from core.gallery.errors import DamagedError
from core.gallery.storage.vault import SALT_BYTES, Vault, stretch
from core.runtime.private_files import file_errors, private_file

MAGIC = b"Sidelong archive"
ARCHIVE_VERSION = 3  # the gallery's format, whose records it holds; the container is the same in all
SCRYPT_COST = 2**17  # 128 MB. The version fixes it, so no file can ask for more.
MAX_ARCHIVE_BYTES = 250 * 10**9
MAX_RECORD_BYTES = 256 * 10**6  # one person with the most captures, none of which compresses
MAX_FIELDS_BYTES = 20 * 10**6  # the site's record, with ten years of exported days for 250 groups


class ArchiveKey(NamedTuple):
    salt: bytes
    secret: bytes

    @classmethod
    def of(cls, passphrase: str, salt: bytes | None = None) -> Self:
        if not passphrase:
            raise SidelongError("The passphrase is empty.")
        salt = salt or secrets.token_bytes(SALT_BYTES)
        return cls(salt, stretch(passphrase, salt, cost=SCRYPT_COST))

    def made(self, path: Path) -> bool:
        """True if the archive at `path` was written with this key."""
        with path.open("rb") as file:
            file.seek(len(MAGIC) + 2)
            return file.read(SALT_BYTES) == self.salt


class ArchiveRecord(NamedTuple):
    kind: str
    content: Any = None
    attachments: Sequence[bytes] = ()


class _Fields(msgspec.Struct):
    kind: str
    content: Any
    sizes: list[Annotated[int, msgspec.Meta(ge=0)]]


def is_archive(path: Path) -> bool:
    with file_errors("read", path), path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def check_archive(path: Path) -> None:
    """Raises if the file is not an archive or is too large. It needs no passphrase."""
    with file_errors("read", path):
        size = path.stat().st_size
    if not path.is_file() or not is_archive(path):
        raise SidelongError(f"{path} is not a Sidelong archive.")
    if size > MAX_ARCHIVE_BYTES:
        raise SidelongError(f"{path} is larger than the {MAX_ARCHIVE_BYTES // 10**9} GB that an archive may be.")


def write_archive(path: Path, key: ArchiveKey, records: Iterable[ArchiveRecord]) -> None:
    vault, archive_id = Vault(key.secret), secrets.token_bytes(SALT_BYTES)
    with private_file(path) as file:
        file.write(MAGIC + ARCHIVE_VERSION.to_bytes(2) + key.salt + archive_id)
        for position, record in enumerate(chain([ArchiveRecord("start")], records, [ArchiveRecord("end")])):
            sealed = vault.seal(_packed(record), ("archive", archive_id.hex(), str(position)), shreddable=False)
            file.write(len(sealed).to_bytes(4) + sealed)
            if file.tell() > MAX_ARCHIVE_BYTES:
                raise SidelongError(f"An archive may take at most {MAX_ARCHIVE_BYTES // 10**9} GB.")


class ArchiveReader:
    """Reads an archive, one record in memory at a time. Refuses a wrong file or passphrase before any is read."""

    def __init__(self, path: Path, passphrase: str) -> None:
        self.path = path
        check_archive(path)
        with file_errors("read", path):
            self._size = path.stat().st_size
            with path.open("rb") as file:
                file.seek(len(MAGIC))
                self.version = int.from_bytes(self._read_exactly(file, 2))
                if self.version > ARCHIVE_VERSION:
                    raise SidelongError(f"{path} was made by a newer Sidelong. Upgrade this one to read it.")
                salt, self._id = self._read_exactly(file, SALT_BYTES), self._read_exactly(file, SALT_BYTES)
                first = self._sealed_record(file, most_bytes=MAX_FIELDS_BYTES)
                self._start = file.tell()
        self._vault = Vault(ArchiveKey.of(passphrase, salt).secret)
        if self._decrypt_record(first, 0) is None:
            raise SidelongError(f"The passphrase is wrong for {path}, or the start of the file is damaged.")

    def records(self) -> Iterator[ArchiveRecord | None]:
        """Yields each record, or None for a damaged one. Raises `DamagedError` if the rest cannot be read."""
        with file_errors("read", self.path), self.path.open("rb") as file:
            file.seek(self._start)
            for position in count(1):
                record = self._decrypt_record(self._sealed_record(file, most_bytes=MAX_RECORD_BYTES), position)
                if record is not None and record.kind == "end":
                    return
                yield record

    def _sealed_record(self, file: IO[bytes], *, most_bytes: int) -> bytes:
        length = int.from_bytes(self._read_exactly(file, 4))
        if not SALT_BYTES < length <= most_bytes:
            raise DamagedError(f"{self.path} is damaged: a record has an impossible size.")
        return self._read_exactly(file, length)

    def _read_exactly(self, file: IO[bytes], length: int) -> bytes:
        if file.tell() + length > self._size:
            raise DamagedError(f"{self.path} is cut short or damaged.")
        return file.read(length)

    def _decrypt_record(self, sealed: bytes, position: int) -> ArchiveRecord | None:
        try:
            return _unpacked(self._vault.open(sealed, ("archive", self._id.hex(), str(position))))
        except (DamagedError, msgspec.ValidationError, ValueError, RecursionError):
            return None


def _packed(record: ArchiveRecord) -> bytes:
    sizes = [len(attachment) for attachment in record.attachments]
    fields = json.dumps({"kind": record.kind, "content": record.content, "sizes": sizes}).encode()
    return b"".join([len(fields).to_bytes(4), fields, *record.attachments])


def _unpacked(packed: bytes) -> ArchiveRecord:
    length = int.from_bytes(packed[:4])
    if length > MAX_FIELDS_BYTES:
        raise ValueError("too long")
    fields = msgspec.convert(json.loads(packed[4 : 4 + length]), _Fields)
    edges = accumulate(fields.sizes, initial=4 + length)
    return ArchiveRecord(fields.kind, fields.content, [packed[start:end] for start, end in pairwise(edges)])
