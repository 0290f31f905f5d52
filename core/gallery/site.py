"""The site's own small records, such as its settings, PIN, staff and destinations. All its kiosks share them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from core.gallery.errors import DamagedError
from core.gallery.roster import Roster
from core.gallery.storage.store import Writer

# A record with the ids of the galleries that this was imported from. Their times tell kiosks of a new import.
FORMER_GALLERIES = "former galleries"

Audit = tuple[str, str]  # the action and its detail


class SiteRecords:
    """Sealed JSON values by name. Reads answer from memory, as of the gallery's last refresh."""

    def __init__(self, roster: Roster, changing: Callable[[], AbstractContextManager[Writer]]) -> None:
        self._roster, self._changing = roster, changing

    def get(self, name: str) -> Any:
        return self._roster.site.get(name)

    def starting_with(self, prefix: str) -> dict[str, Any]:
        return {name: value for name, value in self._roster.site.items() if name.startswith(prefix)}

    def is_damaged(self, name: str) -> bool:
        return name in self._roster.damaged_site

    def put(self, name: str, value: Any, *, audit: Audit | None = None) -> None:
        self.update(name, lambda _: value, audit=audit)

    def update(self, name: str, change: Callable[[Any], Any], *, audit: Audit | None = None) -> None:
        """Replaces a record with `change(record)` in one write. A missing or damaged record is passed as None."""
        with self._changing() as writer:
            try:
                stored = writer.site_record(name)
            except DamagedError:
                stored = None
            writer.set_site_record(name, change(stored))
            if audit:
                writer.audit(audit[0], detail=audit[1])
