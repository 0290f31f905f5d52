"""Each kiosk's present state and its days, from the runs that it has reported."""

import time
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from core.attendance.local_time import day_of, day_start
from core.errors import SidelongError
from core.gallery import Gallery
from core.gallery.access import Permission, require
from core.gallery.pulses import Fault, Run
from core.kiosk.doors.policy import doors_of
from core.kiosk.health.pulse import REMEMBERED_S, SILENT_S

MEANS = "face", "badge", "number", "guest"
MISHAPS = {
    "unknown": "not recognised",
    "refused": "refused",
    "turn_failed": "failed the turn",
    "spoof": "picture shown",
    "number_unknown": "unknown number",
    "help": "called for help",
}


class KioskState(NamedTuple):
    name: str
    run: Run  # the kiosk's latest run

    @property
    def word(self) -> str:
        if self.run.stopped:
            return "stopped"
        return "silent" if time.time() - self.run.until_s > SILENT_S else "failing" if self.fault else "running"

    @property
    def fault(self) -> str:
        return next((fault.message for fault in self.run.faults if fault.until_s is None), "")

    @property
    def problem(self) -> str:
        """A sentence on what needs attention, or ""."""
        when = f"{datetime.fromtimestamp(self.run.until_s):%a %Y-%m-%d %H:%M}"
        if self.word == "silent":
            return f"The kiosk {self.name} has been silent since {when}."
        has = f"was stopped on {when} with" if self.run.stopped else "has"
        return self.fault and f"The kiosk {self.name} {has} a fault. {self.fault}"


class KioskDay(NamedTuple):
    kiosk: str
    day: date
    up: list[tuple[float, float]]
    faults: list[tuple[float, float, str]]
    counts: Counter[str]  # by means of a visit, and by event

    @property
    def up_in_words(self) -> str:
        return ", ".join(self._span(*each) for each in self.up)

    @property
    def faults_in_words(self) -> list[str]:
        return [f"{self._span(since_s, until_s)} {message}" for since_s, until_s, message in self.faults]

    def _span(self, *times_s: float) -> str:
        clocks = (f"{datetime.fromtimestamp(at_s):%H:%M}" if day_of(at_s) == self.day else "24:00" for at_s in times_s)
        return "-".join(clocks)


def kiosk_states(gallery: Gallery) -> list[KioskState]:
    """Each kiosk's state, by name. A run dated in the future by a wrong clock counts only if there is no other."""
    now_s, doors = time.time(), doors_of(gallery)
    runs = sorted(gallery.pulses.since(now_s - REMEMBERED_S), key=lambda run: run.until_s <= now_s + SILENT_S)
    return [KioskState(*each) for each in sorted({doors.name_of(run.kiosk): run for run in runs if run.kiosk}.items())]


def kiosk_days(gallery: Gallery, first: date) -> list[KioskDay]:
    """Each kiosk's uptime, faults and counts for each day from `first`: the newest day first, then by name."""
    doors, days = doors_of(gallery), dict[tuple[str, date], KioskDay]()
    for run in gallery.pulses.since(day_start(first).timestamp()):
        if run.kiosk and (key := (doors.name_of(run.kiosk), day_of(run.since_s)))[1] >= first:
            day = days.setdefault(key, KioskDay(*key, [], [], Counter()))
            day.up.append((run.since_s, run.until_s))
            day.faults.extend(_fault_spans(run.faults, run.until_s))
            day.counts.update(run.counts)
    return sorted(days.values(), key=lambda each: (-each.day.toordinal(), each.kiosk.casefold()))


def retire_kiosk(gallery: Gallery, name: str) -> None:
    """Notes that a kiosk is off on purpose, so that it needs no attention until it runs again."""
    require(Permission.DOORS)
    if not (runs := [state.run for state in kiosk_states(gallery) if state.name.casefold() == name.casefold()]):
        raise SidelongError(f"No kiosk called {name!r} has run lately.")
    for run in runs:
        run.stopped = True
        run.faults = [Fault(message, *span) for *span, message in _fault_spans(run.faults, run.until_s)]
    gallery.pulses.save(runs)
    gallery.record_act("retire kiosk", detail=name)


def _fault_spans(faults: Iterable[Fault], last_s: float) -> list[tuple[float, float, str]]:
    return [(fault.since_s, fault.until_s or last_s, fault.message) for fault in faults]
