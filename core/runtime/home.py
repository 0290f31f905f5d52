"""Where one user's files live. `SIDELONG_HOME` puts them all under one folder. Nothing here makes a folder."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

from core.errors import SidelongError

PLATFORM = PlatformDirs("sidelong", appauthor=False)


def full_path(typed: str | Path) -> Path:
    try:
        return Path(typed).expanduser().absolute()
    except RuntimeError:
        raise SidelongError(f"{typed}: there is no such account's home folder.") from None


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("SIDELONG_HOME")
    return full_path(home) / name if home else usual


def data_folder() -> Path:
    """The default gallery, and downloads."""
    return _folder("data", PLATFORM.user_data_path / "data")


def config_folder() -> Path:
    """Preferences of this machine, such as a window's geometry."""
    return _folder("config", PLATFORM.user_config_path)


def key_folder() -> Path:
    """The galleries' keys. It is apart from the data, so that a copy of the gallery's folder carries no key."""
    return _folder("keys", PLATFORM.user_config_path / "keys")


def state_folder() -> Path:
    """Logs, locks, the ids of erased people, and entries that wait for a database server."""
    return _folder("state", PLATFORM.user_state_path / "state")


def cache_folder() -> Path:
    """Files that speed up a start and are safe to delete, such as compiled networks."""
    return _folder("cache", PLATFORM.user_cache_path)


def offered_backup_folder() -> Path:
    """The suggested folder for backups. It is in Documents, which the user's own backups are likely to cover."""
    return _folder("backups", PLATFORM.user_documents_path / "Sidelong backups")
