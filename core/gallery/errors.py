"""The gallery's errors that callers handle separately."""

from core.errors import SidelongError, StorageError


class OfflineError(StorageError):
    """The database server is out of reach."""


class DamagedError(StorageError):
    """A record fails its integrity check."""


class NoSuchPersonError(SidelongError):
    """Nobody has this id, ref or name. They may have just been erased elsewhere."""

    def __init__(self, message: str = "That person is no longer in the gallery.") -> None:
        super().__init__(message)


class OvertakenError(SidelongError):
    """Another writer stored someone of this name after the caller had looked for them."""


class RefTakenError(SidelongError):
    """Someone else already has this ref."""
