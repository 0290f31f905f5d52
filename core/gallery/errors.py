"""The gallery's faults that callers tell apart."""

from core.errors import SidelongError


class StorageError(SidelongError):
    """The database could not do what was asked."""


class OfflineError(StorageError):
    """The database server is out of reach."""


class DamagedError(StorageError):
    """A record is not as it was written."""


class NoSuchPersonError(SidelongError):
    """Nobody answers to this id, ref or name. They may have just been erased elsewhere."""


class RefTakenError(SidelongError):
    """Someone else already has this ref."""
