"""Writing files that the user named, with checks so that a mistyped path loses nothing."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from core.errors import SidelongError
from core.runtime import home
from core.runtime.private_files import file_errors, sqlite_uri, write_private_file

# Keys, daily backups, their list of erased people and model files, wherever they have been copied to.
OWN_NAME = re.compile(
    r"[0-9a-f]{16}\.(key|backup)|sidelong-[0-9a-f]{16}-\d+-.*\.sidelong|erased-[0-9a-f]{16}\.txt|.*\.onnx", re.I
)
JOURNAL_SUFFIX = re.compile(r"-(journal|wal|shm)$", re.I)


def check_output(path: Path, *, replace: bool = False) -> bool:
    """Raises if the path may not be written. Returns whether writing would replace a non-empty file.

    Sidelong's own files are refused always. An empty file, such as mktemp leaves, holds nothing to lose.
    """
    with file_errors("write", path):
        target = Path(os.path.realpath(path))
        if _is_own(target):
            raise SidelongError(f"{path} is a database or belongs to Sidelong itself. Write somewhere else.")
        if target.exists() and not target.is_file():
            raise SidelongError(f"Cannot write {path}: it is not an ordinary file.")
        occupied = target.exists() and target.stat().st_size > 0
    if occupied and not replace:
        raise SidelongError(f"{path} exists and was left alone. Choose another name.")
    return occupied


def write_output(path: Path, content: bytes, *, replace: bool = False) -> None:
    """Writes a file that the user named: whole or not at all, for its owner alone. `replace` is their consent."""
    check_output(path, replace=replace)
    write_private_file(Path(os.path.realpath(path)), content)


def _is_own(target: Path) -> bool:
    folders = [home.data_folder(), home.key_folder(), home.state_folder(), home.config_folder()]
    for folder in folders:
        if target.is_relative_to(os.path.realpath(folder)):
            return True
        # Where letter case does not count, or a folder is mounted twice, names alone do not tell.
        if folder.exists() and any(parent.exists() and parent.samefile(folder) for parent in target.parents):
            return True
    return bool(OWN_NAME.fullmatch(target.name)) or _is_database(Path(JOURNAL_SUFFIX.sub("", str(target))))


def _is_database(file: Path) -> bool:
    if not file.is_file():
        return False
    # Through SQLite, because closing a file that we opened ourselves would drop this process's locks on it.
    try:
        with closing(sqlite3.connect(sqlite_uri(file, "immutable=1"), uri=True)) as connection:
            return bool(connection.execute("PRAGMA schema_version").fetchone()[0])
    except sqlite3.Error as error:
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB or file.suffix == ".db"
