"""How delivery is going. Each kiosk writes its changes into the gallery, so a desk on any machine sees them."""

import time
from contextlib import suppress
from typing import NamedTuple, Self

from core.errors import StorageError
from core.gallery import Gallery, clock
from core.gallery.logs import kiosk_name
from core.gallery.storage.deliveries import DESTINATION


class Report(NamedTuple):
    kiosk: str
    revision: str  # the revision id of the destination's settings
    time_s: float
    problem: str
    waiting: int = 0
    lost: int = 0  # visits given up since these settings were saved

    @classmethod
    def now(cls, revision: str, problem: str) -> Self:
        return cls(kiosk_name(), revision, time.time(), problem)

    @property
    def text(self) -> str:
        since = f"{clock.moment(self.time_s).astimezone():%Y-%m-%d %H:%M}"
        parts = [f"Failing since {since}. {self.problem}" if self.problem else f"Working since {since}."]
        parts += [f"Visits waiting: {self.waiting:,}."] if self.waiting else []
        parts += [f"Visits given up: {self.lost:,}."] if self.lost else []
        return f"{self.kiosk}: {' '.join(parts)}"


def record_name(name: str) -> str:
    """The name of the site record that holds a destination's settings."""
    return DESTINATION + name


def revision_of(gallery: Gallery, name: str) -> str:
    """An id that changes whenever the settings are saved. Empty while the destination is off."""
    return str((gallery.site.get(record_name(name)) or {}).get("revision", ""))


def is_damaged(gallery: Gallery, name: str) -> bool:
    return gallery.site.is_damaged(record_name(name))


def reports_on(gallery: Gallery, name: str) -> list[Report]:
    """The report of each machine that has tried the present settings. Answers from memory."""
    prefix, revision = f"delivery {name} ", revision_of(gallery, name)
    reports = (Report(*record[:6]) for record in gallery.site.starting_with(prefix).values() if record)
    return sorted(report for report in reports if report.revision == revision)


def withdraw_report(gallery: Gallery, name: str) -> None:
    gallery.site.put(f"delivery {name} {kiosk_name()}", None)


def file_report(gallery: Gallery, name: str, latest: Report) -> bool:
    """Stores this machine's report if it has changed, adding up `lost`. False if the database is unreachable."""
    report = latest
    with suppress(StorageError):
        report = latest._replace(waiting=gallery.deliveries.count(name))
    before = next((each for each in reports_on(gallery, name) if each.kiosk == latest.kiosk), None)
    if before is not None and before.revision == latest.revision:
        problem = before.problem if latest.time_s < before.time_s <= time.time() else latest.problem
        time_s = before.time_s if bool(problem) == bool(before.problem) else latest.time_s
        report = report._replace(time_s=time_s, problem=problem, lost=before.lost + latest.lost)
    if report == before:
        return True
    with suppress(StorageError):
        gallery.site.put(f"delivery {name} {report.kiosk}", report)
        return True
    return False
