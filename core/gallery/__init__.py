"""People, their captures and consent, and the logs: encrypted, on SQLite or PostgreSQL."""

from core.gallery.errors import DamagedError, NoSuchPersonError, OfflineError, StorageError
from core.gallery.feed import Changes, Feed
from core.gallery.gallery import Gallery, Newcomer, open_gallery, temporary_gallery
from core.gallery.logs import AuditEntry, Visit, write_visits_csv
from core.gallery.person import MAX_CAPTURES, MAX_NAME_CHARACTERS, Consent, Person, checked_name
from core.gallery.templates import Recipe

__all__ = [
    "MAX_CAPTURES",
    "MAX_NAME_CHARACTERS",
    "AuditEntry",
    "Changes",
    "Consent",
    "DamagedError",
    "Feed",
    "Gallery",
    "Newcomer",
    "NoSuchPersonError",
    "OfflineError",
    "Person",
    "Recipe",
    "StorageError",
    "Visit",
    "checked_name",
    "open_gallery",
    "temporary_gallery",
    "write_visits_csv",
]
