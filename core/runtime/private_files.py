"""Files that only their owner can read, and that are either whole or absent."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from core.errors import StorageError

UNFINISHED_SUFFIX = ".part"
REPLACE_PAUSES_S = 0.05, 0.2, 0.75  # On Windows, a virus scanner or another reader holds a file open for a moment.


@contextmanager
def file_errors(doing: str, path: Path) -> Iterator[None]:
    """Turns the system's refusal into an error for the user, which names the file."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot {doing} {path}: {error.strerror or error}.") from error


def make_private_folder(folder: Path) -> Path:
    with file_errors("make the folder", folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """Opens a temporary file for writing, which atomically replaces `path` once it is flushed to the disk."""
    with file_errors("write", path):
        if path.exists() and not path.is_file():
            raise StorageError(f"Cannot write {path}: it is not an ordinary file.")
        descriptor, unfinished = tempfile.mkstemp(UNFINISHED_SUFFIX, f".{path.name[:50]}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                restrict_to_owner(Path(unfinished))
                yield file
                flush_to_disk(file)
            rename(Path(unfinished), path)
        finally:
            Path(unfinished).unlink(missing_ok=True)
        _flush_folder(path.parent)


def restrict_to_owner(file: Path) -> None:
    """Take away other accounts' access to a file."""
    if sys.platform == "win32":
        from core.runtime import windows

        windows.restrict_to_owner(file)
    elif file.stat().st_mode & 0o077:
        with suppress(PermissionError):  # a drive that keeps no modes, such as a FAT stick
            file.chmod(0o600)


def rename(new: Path, path: Path) -> None:
    """Renames `new` to `path`, with a few tries. Windows refuses while any program has either file open."""
    if sys.platform != "win32":
        new.replace(path)
        return
    for pause_s in (0, *REPLACE_PAUSES_S):
        time.sleep(pause_s)
        with suppress(PermissionError):
            new.replace(path)
            return
    raise StorageError(f"Cannot write {path}: it is open in another program, or read-only. It was left alone.")


def sqlite_uri(file: Path, query: str) -> str:
    """A URI for `sqlite3.connect`. SQLite refuses that of `Path.as_uri` for a file on a Windows network share."""
    return f"file:{quote(os.fsencode(file), safe='')}?{query}"


def write_private_file(path: Path, content: bytes) -> None:
    make_private_folder(path.parent)
    with private_file(path) as file:
        file.write(content)


def flush_to_disk(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # a network drive does not offer it
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _flush_folder(folder: Path) -> None:
    """Sync a folder, or a power cut could lose a new file's name. Windows does not need this."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
