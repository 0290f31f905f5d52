"""The report of an import: what happened, or will happen, to every row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Self

from core.enrolment.files import Remarks
from core.members.listing import Answer, Listed, MemberList


class RowOutcome(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    REPEATED = "repeated"  # a further row of one person
    SKIPPED = "skipped"  # such as a hidden row or a total
    HELD = "held"  # until the operator answers, or corrects the sheet
    REFUSED = "refused"
    NOT_REACHED = "not reached"


class RowResult(NamedTuple):
    """One line of the report. `row` is None for a folder, which has no row numbers."""

    row: int | None
    name: str
    ref: str | None
    outcome: RowOutcome
    person_id: str | None
    changes: Sequence[str] = ()
    errors: Sequence[str] = ()
    notes: Sequence[str] = ()
    answers: Sequence[Answer] = ()  # what the operator may say about it

    @property
    def needs_attention(self) -> bool:
        return bool(self.errors or self.notes or self.answers) or self.outcome is RowOutcome.NOT_REACHED


@dataclass(kw_only=True)
class Result(Remarks):
    """What became of one listed person, who may have several rows."""

    listed: Listed
    outcome: RowOutcome = RowOutcome.REFUSED
    person_id: str | None = None
    changes: list[str] = field(default_factory=list)
    answers: Sequence[Answer] = ()

    @classmethod
    def of(cls, listed: Listed) -> Self:
        """The result before any work is done: refused, unless the row is skipped."""
        if listed.skipped:
            return cls(listed=listed, outcome=RowOutcome.SKIPPED, notes=[listed.skipped])
        return cls(listed=listed)

    def rows(self) -> list[RowResult]:
        listed, remarks = self.listed, (self.changes, self.errors, self.notes, self.answers)
        line = listed.lines[0] if listed.lines else None
        first = RowResult(line, listed.name, listed.ref, self.outcome, self.person_id, *remarks)
        further = first._replace(answers=())
        if self.outcome in (RowOutcome.ADDED, RowOutcome.CHANGED, RowOutcome.UNCHANGED):
            same = [f"The same person as row {first.row}."]
            further = further._replace(outcome=RowOutcome.REPEATED, changes=same, errors=(), notes=())
        return [first, *(further._replace(row=line) for line in listed.lines[1:])]


def account(listing: MemberList, results: Sequence[Result]) -> list[RowResult]:
    """Lists a result for every row, in the sheet's order, even if the import stopped early."""
    # A sheet's rows may be imported out of order. A folder's people have no rows, and keep theirs.
    reached = {line for result in results for line in result.listed.lines}
    reached_first = sorted(listing.people, key=lambda each: reached.isdisjoint(each.lines))
    rest = (Result(listed=each, outcome=RowOutcome.NOT_REACHED) for each in reached_first[len(results) :])
    return sorted((row for result in (*results, *rest) for row in result.rows()), key=lambda row: row.row or 0)


def summary(rows: Iterable[RowResult]) -> str:
    """The counts in words, such as "62 rows: 60 added, 1 repeated, 1 refused"."""
    counts = Counter(row.outcome for row in rows)
    parts = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in RowOutcome if counts[outcome])
    return f"{counts.total():,} {'row' if counts.total() == 1 else 'rows'}: {parts}"
