"""Exports hours for payroll, and warns before retention deletes some that were never exported."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from core.attendance.exporting import export_table, local_cell
from core.attendance.hours import Hours, PeriodHours, hours_by_period
from core.attendance.local_time import FIRST_DAY, ONE_DAY, period
from core.attendance.periods import Period
from core.errors import StorageError
from core.gallery import Gallery
from core.runtime.tables import Cell

SITE_RECORD = "exported_hours"  # [group, first day, last day] of each export; "" is everyone
PERSON_HEADINGS = ["name", "ref", "id"]
STAY_HEADINGS = ["day", *PERSON_HEADINGS, "groups", "in", "out", "hours", "by_hand", "note"]

ByHand = set[tuple[str, int]]  # the person's id and the whole second of each visit that was entered by hand


@dataclass(frozen=True)
class HoursReport:
    """A request for hours: the period and filters. The window and the command show and export the same report."""

    gallery: Gallery
    first: date | None = None
    last: date | None = None
    by: Period = Period.DAY
    text: str = ""
    group: str = ""
    only_flagged: bool = False

    def periods(self) -> Iterator[PeriodHours]:
        return hours_by_period(self.gallery, self.first, self.last, by=self.by, text=self.text, group=self.group)

    def export(self, path: Path) -> list[Hours]:
        """Writes a row for each person and period and, in a workbook, one for each stay. Returns the former."""
        rows = [row for each in self.periods() for row in each.rows(only_flagged=self.only_flagged)]
        by_hand = self._by_hand()
        headings = [self.by.value, *PERSON_HEADINGS, "hours", "stays", "note", "groups", "flagged", "by_hand"]
        headings += ["first_in", "last_out"] if self.by is Period.DAY else ["first_day", "last_day"]
        export_table(
            self.gallery,
            "hours",
            headings,
            [_cells(row, by_hand) for row in rows],
            path,
            Stays=_stay_table(rows, by_hand),
        )
        if not (self.text or self.only_flagged):
            with suppress(StorageError):  # the file is written, and the warning merely stays
                self._note_export()
        return rows

    def _by_hand(self) -> ByHand:
        """Finds the period's visits that were entered by hand. For older visits, only the sealed record says so."""
        since, until = period(self.first, self.last)
        until = until and until + timedelta(seconds=self.gallery.settings.longest_stay_s)
        visits = self.gallery.visits.search(since=since, until=until, text=self.text, group=self.group)
        return {(each.person.id, int(each.at.timestamp())) for each in visits if each.person and each.by_hand}

    def _note_export(self) -> None:
        """Records the exported group and days, up to yesterday, and drops the group's records past retention."""
        last = min(self.last or date.max, date.today() - ONE_DAY)
        new = [self.group.casefold(), str(self.first or FIRST_DAY), str(last)]
        oldest = str(date.today() - timedelta(days=self.gallery.settings.visit_retention_days + 1))

        def noted(exports: list[list[str]] | None) -> list[list[str]]:
            return [*(each for each in exports or [] if each != new and (each[2] >= oldest or each[0] != new[0])), new]

        self.gallery.site.update(SITE_RECORD, noted)


def forget_export(gallery: Gallery, first: date, last: date) -> None:
    """Counts these days as never exported, as their hours have changed since."""

    def without_days(exports: list[list[str]] | None) -> list[list[str]]:
        before = [[group, start, min(end, str(first - ONE_DAY))] for group, start, end in exports or []]
        after = [[group, max(start, str(last + ONE_DAY)), end] for group, start, end in exports or []]
        # An empty span stays where it is all that says that the site exports this group.
        kept = [each for each in before + after if each[1] <= each[2]]
        return kept + [each for each in after if each[0] not in {group for group, _, _ in kept}]

    if any(start <= str(last) and str(first) <= end for _, start, end in gallery.site.get(SITE_RECORD) or []):
        with suppress(StorageError):
            gallery.site.update(SITE_RECORD, without_days)


def unexported_hours(gallery: Gallery) -> str:
    """A warning if retention will soon delete hours that no export has held, or else "".

    A site that has only ever exported certain groups, such as its staff, is warned about those alone.
    """
    settings, today = gallery.settings, date.today()
    exports = gallery.site.get(SITE_RECORD) or []
    wanted = {group for group, _, _ in exports} or {""}
    last = min(today - timedelta(days=settings.visit_retention_days - settings.hours_warning_days), today - ONE_DAY)
    days = []
    for each in hours_by_period(gallery, None, last) if settings.hours_warning_days else ():
        done = {group for group, first, end in exports if first <= str(each.span.first) <= end}
        if "" not in done and each.hours and any(_needs_export(row, done, wanted) for row in each.rows()):
            days.append(each.span.first)
    if not days:
        return ""
    deleted = max(min(days) + timedelta(days=settings.visit_retention_days), today)
    when = f"{min(days)} to {max(days)}" if min(days) < max(days) else min(days)
    return (
        f"Hours of {when} were never exported, and are deleted from {deleted} on. Export them, or keep visits longer."
    )


def _needs_export(row: Hours, done: set[str], wanted: set[str]) -> bool:
    """True if the person is in a group that the site exports, and in none that was exported for this day."""
    groups = {"", *map(str.casefold, row.person.membership.groups)}
    return row.hours > 0 and bool(groups & wanted) and not groups & done


def _cells(row: Hours, by_hand: ByHand) -> list[Cell]:
    person, span = row.person, row.span
    is_day = span.by is Period.DAY
    ins, outs = ([each for each in times if each is not None] for times in zip(*row.stays, strict=True))
    entered = sum((person.id, int(each)) in by_hand for each in (*ins, *outs))
    limits = (
        [local_cell(min(ins, default=None)), local_cell(max(outs, default=None))] if is_day else [span.first, span.last]
    )
    basics: list[Cell] = [span.first if is_day else span.label, person.name, person.ref, person.id, round(row.hours, 4)]
    return [*basics, row.stays_in_words, row.note, ", ".join(person.membership.groups), row.flagged, entered, *limits]


def _stay_table(rows: list[Hours], by_hand: ByHand) -> Iterator[list[Cell]]:
    yield [*STAY_HEADINGS]
    for each in (stay for row in rows for stay in row.each_stay()):
        person, (stay,) = each.person, each.stays
        marks = " and ".join(
            way for way, time_s in zip(("in", "out"), stay, strict=True) if (person.id, int(time_s or 0)) in by_hand
        )
        who = [person.name, person.ref, person.id, ", ".join(person.membership.groups)]
        yield [each.span.first, *who, *map(local_cell, stay), round(each.hours, 4), marks, each.note]
