"""Keeps results that are slow to make between runs. They hold nothing about anyone, and may be deleted at any time."""

import hashlib
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from core.runtime import home

HEADER_BYTES = 32 + 4  # the inputs' SHA-256, then the content's CRC-32


def cached(name: str, inputs: Iterable[Path | str], make: Callable[[], bytes]) -> bytes:
    """What `make` returns, read from the cache if it was stored whole for the same `inputs`: files and settings.

    An entry that is stale, damaged or half written by another process fails its check, and is made again. Without a
    writable folder, nothing is kept.
    """
    path, key = home.cache_folder() / name, _key_of(inputs)
    with suppress(OSError), path.open("rb", buffering=0) as file:
        header, content = file.read(HEADER_BYTES), file.readall()
        if header == _header(key, content):
            return content
    content = make()
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(_header(key, content) + content)
    return content


def _key_of(inputs: Iterable[Path | str]) -> bytes:
    contents = (each.encode() if isinstance(each, str) else each.read_bytes() for each in inputs)
    return hashlib.sha256(b"".join(hashlib.sha256(content).digest() for content in contents)).digest()


def _header(key: bytes, content: bytes) -> bytes:
    return key + zlib.crc32(content).to_bytes(4)
