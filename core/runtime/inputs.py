"""Opening an input file, with a clear error if it is missing, empty, unreadable or too large."""

import errno
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from core.errors import SidelongError


class FileError(SidelongError):
    """A file that cannot be used. The message always names it."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")


@contextmanager
def opened(path: Path, *, max_mb: int) -> Iterator[BinaryIO]:
    try:
        status = path.stat()
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "this is a folder, not a file." if path.is_dir() else "this is not a regular file.")
        if status.st_size == 0:
            raise FileError(path, "the file is empty. Copy it again.")
        if status.st_size > max_mb * 1e6:
            raise FileError(path, f"the file is larger than the limit of {max_mb} MB.")
        stream = path.open("rb")
    except (FileNotFoundError, ValueError):  # The latter for a name that no file here can have.
        raise FileError(path, "there is no such file.") from None
    except OSError as error:
        if error.errno == errno.EINVAL:  # the same, on Windows
            raise FileError(path, "there is no such file.") from None
        raise FileError(path, f"the file cannot be read ({error.strerror}).") from error
    with stream:
        yield stream
