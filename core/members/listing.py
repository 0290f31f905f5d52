"""People as a sheet or a folder lists them, before they are imported."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Self

from core.members.changes import Change


class Answer(StrEnum):
    """What the operator says about a row that is held."""

    RENAMED = "renamed"  # it is the same person, under a new name
    SOMEONE_NEW = "someone new"


@dataclass(frozen=True)
class Listed:
    """One person, from the rows at `lines`; a folder has no rows."""

    name: str
    ref: str | None = None
    files: Sequence[Path] = ()
    membership: Change = field(default_factory=Change)
    lines: Sequence[int] = ()
    fault: str = ""  # why the row is refused
    skipped: str = ""  # why the row is not taken for a person
    doubt: str = ""  # a note for the operator, if the row adds someone
    declined: str = ""  # names the cell that shows that they have not consented
    has_left: bool = False  # their status says that the membership is over
    answer: Answer | None = None


@dataclass(frozen=True)
class MemberList:
    """The people to import. With `needs_faces`, nobody is added without a picture.

    `is_typed` marks one person whom the operator has just named. Unlike a sheet, that cannot be out of date.
    """

    people: Sequence[Listed]
    needs_faces: bool = True
    is_typed: bool = False

    @property
    def has_photos(self) -> bool:
        return any(listed.files and not listed.declined for listed in self.people)

    def answered(self, answer_for: Callable[[Listed], Answer | None]) -> Self:
        people = [replace(each, answer=answer) if (answer := answer_for(each)) else each for each in self.people]
        return replace(self, people=people)
