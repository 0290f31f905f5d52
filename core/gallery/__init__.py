"""People, their captures and consent, and the logs: encrypted, on SQLite or PostgreSQL."""

from core.errors import StorageError
from core.gallery.archives.backups import (
    backup_overdue,
    backups_undecided,
    go_without_backups,
    last_backup_at,
    set_up_backups,
)
from core.gallery.archives.exporting import export_archive
from core.gallery.archives.importing import import_archive
from core.gallery.errors import DamagedError, NoSuchPersonError, OfflineError, OvertakenError
from core.gallery.gallery import Gallery, Newcomer, open_gallery
from core.gallery.logs import AuditEntry, Visit
from core.gallery.person import MAX_CAPTURES, MAX_NAME_CHARACTERS, Consent, Membership, Person, checked_name
from core.gallery.retention.maintenance import MaintenanceThread, damage_warnings, maintain
from core.gallery.retention.purge import trust_clock
from core.gallery.templates import TemplateKind
from core.gallery.temporary import temporary_gallery

__all__ = [
    "MAX_CAPTURES",
    "MAX_NAME_CHARACTERS",
    "AuditEntry",
    "Consent",
    "DamagedError",
    "Gallery",
    "MaintenanceThread",
    "Membership",
    "Newcomer",
    "NoSuchPersonError",
    "OfflineError",
    "OvertakenError",
    "Person",
    "StorageError",
    "TemplateKind",
    "Visit",
    "backup_overdue",
    "backups_undecided",
    "checked_name",
    "damage_warnings",
    "export_archive",
    "go_without_backups",
    "import_archive",
    "last_backup_at",
    "maintain",
    "open_gallery",
    "set_up_backups",
    "temporary_gallery",
    "trust_clock",
]
