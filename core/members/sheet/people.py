"""Turns the rows of a table into people, given what its columns mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

from core.errors import SidelongError
from core.gallery.search import words_of
from core.members.changes import Change
from core.members.listing import Listed, MemberList
from core.members.sheet.cells import (
    ENDED,
    NONE,
    ROUNDED_NUMBER,
    DateColumn,
    gives_consent,
    is_blank,
    means_suspended,
    unless_blank,
    word_in,
)
from core.members.sheet.columns import NAMES, REPEATABLE, Meaning, bare, guess_meanings
from core.members.sheet.grouping import people_of, possible_namesakes
from core.members.sheet.sections import Placing, placings
from core.members.sheet.table import Table, TableRow, read_table
from core.members.sheet.workbook.worksheet import UNSAVED_FORMULA
from core.runtime.inputs import FileError

FORMULA_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!)|Err:\d{3}")
KEPT_AS_TEXT = re.compile(r"""^(?:="([^"]*)"|'(\d+))$""")  # how exports keep a number's zeros: ="007" or '007
ZERO_FRACTION = re.compile(r"^(\d+)[.,]00?$")
PHOTO_FOLDERS = ("photos", "pictures", "images", "fotos")
MAX_PATH_CHARACTERS = 1000
USUAL_HEADINGS = '"name" and "file", or "First name" and "Last name"'

FindFile = Callable[[Path, str], Path | None]  # the file in a folder that a name means, in any letter case


@dataclass(frozen=True)
class MemberSheet:
    """A table with a meaning for each column. Photos are looked for in `photo_folder`, or else beside the table.

    `statuses` says whether each of the site's own status words, in lower case, means suspended.
    """

    table: Table
    meanings: Sequence[Meaning]
    find_file: FindFile
    photo_folder: Path | None = None
    statuses: Mapping[str, bool] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, find_file: FindFile, statuses: Mapping[str, bool] | None = None) -> Self:
        """Reads the file, and gives each column the meaning that its heading suggests."""
        table = read_table(path)
        if not table.records:
            raise FileError(path, f"the table has no rows below its headings, such as {USUAL_HEADINGS}.")
        sheet = cls(table, guess_meanings(table.header, is_manifest=table.is_manifest), find_file, None, statuses or {})
        for place in sheet._places[Meaning.SUSPENDED]:  # a "Status" of gold and silver is about something else
            heading, cells = table.header[place], {record.cells[place] for record in table.records}
            if bare(heading).endswith("status") and all(sheet._suspends(cell, heading) is None for cell in cells):
                sheet = sheet.meaning_at(place, Meaning.UNUSED)
        for place in sheet._places[Meaning.BADGE]:  # so is a "Badge" of yes and no
            if not any(re.search(r"\d", record.cells[place]) for record in table.records):
                sheet = sheet.meaning_at(place, Meaning.UNUSED)
        return sheet

    def meaning(self, heading: str, meaning: Meaning) -> Self:
        """A copy in which the column with this heading has this meaning."""
        places = [place for place, each in enumerate(self.table.header) if each.casefold() == heading.casefold()]
        if not places:
            raise FileError(
                self.table.path, f'no column is headed "{heading}". It has: {", ".join(self.table.header)}.'
            )
        return self.meaning_at(places[0], meaning)

    def meaning_at(self, place: int, meaning: Meaning) -> Self:
        meanings = [Meaning.UNUSED if each is meaning and each not in REPEATABLE else each for each in self.meanings]
        meanings[place] = meaning
        return replace(self, meanings=meanings)

    @property
    def unused(self) -> list[str]:
        """The columns that hold something and are not read, and other worksheets."""
        records, header = self.table.records, self.table.header
        filled = [place for place in self._places[Meaning.UNUSED] if any(record.cells[place] for record in records)]
        columns = [header[place] or f"column {place + 1}" for place in filled]
        return columns + [f'the worksheet "{title}"' for title in self.table.other_worksheets]

    @property
    def own_statuses(self) -> list[str]:
        """The words in the status column that have no meaning unless `statuses` gives one."""
        words = {
            cell.casefold(): cell
            for place in self._places[Meaning.SUSPENDED]
            for cell in dict.fromkeys(_cell_at(record, place) for record in self.table.records)
            if not is_blank(cell) and means_suspended(cell, self.table.header[place]) is None
        }
        return list(words.values())

    def listing(self) -> MemberList:
        """The people to import."""
        return MemberList(people_of(self.rows()), self.table.is_manifest)

    def rows(self) -> list[Listed]:
        """Parses each record into a `Listed`. No picture is opened."""
        self._check_meanings()
        records = self.table.records
        placed = [Placing()] * len(records) if self.table.is_manifest else list(placings(self.table.header, records))
        named = [
            ("", "") if placing.skipped else (self._name(record), self._number(record, Meaning.REF))
            for record, placing in zip(records, placed, strict=True)
        ]
        names_by_ref = defaultdict[str, dict[str, str]](dict)
        for name, ref in named:
            if ref and name:
                names_by_ref[ref].setdefault(name.casefold(), name)
        doubts, rows = possible_namesakes(self.table, self._places[Meaning.UNUSED], named), []
        for record, placing, (name, ref) in zip(records, placed, named, strict=True):
            try:
                if placing.skipped:
                    rows.append(Listed(self._name(record), lines=[record.line], skipped=placing.skipped))
                elif not ref and name.casefold() in doubts:
                    raise SidelongError(doubts[name.casefold()])
                else:
                    names = list(islice(names_by_ref[ref].values(), 2)) or [name]
                    rows.append(self._person(record, ref, names, placing.former))
            except SidelongError as error:
                rows.append(Listed(name, ref or None, lines=[record.line], fault=str(error)))
        return rows

    def _person(self, record: TableRow, ref: str, names: list[str], former_heading: str) -> Listed:
        """Parses one record, or raises. `names` are all the names that the sheet gives to its ref."""
        self._check(record, ref, names)
        change = self._change(record)
        if former_heading and not (change.suspended or (change.until and change.until < date.today())):
            raise SidelongError(
                f'it stands under "{former_heading}", but would be free to enter. Give it an end date, or remove it.'
            )
        may_be_heading = bool(self._places[Meaning.REF]) and sum(map(bool, record.cells)) == 1
        return Listed(
            names[0],
            ref or None,
            self._files(record, ref),
            change,
            [record.line],
            doubt="The row holds only a name. If it is a heading, remove it." if may_be_heading else "",
            declined=self._declined(record),
            has_left=not ENDED.isdisjoint(map(word_in, self._cells(record, Meaning.SUSPENDED))),
        )

    @cached_property
    def _places(self) -> dict[Meaning, list[int]]:
        return {one: [place for place, each in enumerate(self.meanings) if each is one] for one in Meaning}

    @cached_property
    def _dates(self) -> DateColumn:
        cells = (self._cell(record, Meaning.UNTIL) for record in self.table.records)
        return DateColumn(cells, is_workbook=self.table.is_workbook)

    def _cells(self, record: TableRow, meaning: Meaning) -> list[str]:
        cells = [record.cells[place] for place in self._places[meaning]]
        return list(filter(None if self.table.is_manifest else unless_blank, cells))

    def _cell(self, record: TableRow, meaning: Meaning) -> str:
        """The text under a meaning. A merged cell counts in all its columns, but a name or number only in its first."""
        text = "".join(self._cells(record, meaning))
        if text or not record.covered or meaning in {*NAMES, Meaning.REF, Meaning.BADGE}:
            return text
        return "".join(record.covered.get(place, "") for place in self._places[meaning])

    def _check_meanings(self) -> None:
        if NAMES.isdisjoint(self.meanings):
            raise FileError(
                self.table.path, f"no column is known to hold names. Use headings such as {USUAL_HEADINGS}."
            )
        for meaning, places in self._places.items():
            if places[1:] and (meaning not in REPEATABLE or (self.table.is_manifest and meaning is Meaning.PHOTO)):
                heading = self.table.header[places[0]].casefold()
                raise FileError(self.table.path, f'it has two columns headed "{heading}", or the like. Rename one.')

    def _name(self, record: TableRow) -> str:
        """Builds the full name. Beside a first or last name, the "Name" column may be the other part or the whole."""
        first, name, last = (self._cell(record, each) for each in (Meaning.FIRST_NAME, Meaning.NAME, Meaning.LAST_NAME))
        if name and first and last:
            return tidy(name if set(words_of(f"{first} {last}")) <= set(words_of(name)) else f"{first} {last}")
        if name and (first or last):
            first, last = ("" if set(words_of(part)) < set(words_of(name)) else part for part in (first, last))
        return tidy(f"{first} {name} {last}")

    def _number(self, record: TableRow, meaning: Meaning) -> str:
        """The ref or badge, without the ".0" that an export adds to a number. In a manifest, that is part of it."""
        ref = KEPT_AS_TEXT.sub(r"\1\2", tidy(self._cell(record, meaning)))
        return ref if self.table.is_manifest else ZERO_FRACTION.sub(r"\1", ref)

    def _check(self, record: TableRow, ref: str, names: list[str]) -> None:
        used = [cell for cell, meaning in zip(record.cells, self.meanings, strict=True) if meaning != Meaning.UNUSED]
        if record.fault:
            raise SidelongError(record.fault)
        if error := next(filter(FORMULA_ERROR.fullmatch, used), None):
            raise SidelongError(f"a cell holds the error {error}.")
        if UNSAVED_FORMULA in used:
            raise SidelongError("a cell is a formula with no saved result. Open the file in a spreadsheet and save it.")
        if not names[0]:
            raise SidelongError("the name cell is empty.")
        if self.table.is_manifest and not self._cells(record, Meaning.PHOTO):
            raise SidelongError("the file cell is empty.")
        if any(len(cell) > MAX_PATH_CHARACTERS for cell in self._cells(record, Meaning.PHOTO)):
            raise SidelongError(f"the file cell is over the limit of {MAX_PATH_CHARACTERS} characters.")
        if ROUNDED_NUMBER.fullmatch(ref):
            raise SidelongError(f"a spreadsheet has rounded the ref to {ref}. Type it again, as text.")
        if len(names) > 1:
            raise SidelongError(
                f'ref {ref} is given to both "{names[0]}" and "{names[1]}". A ref belongs to one person.'
            )

    def _change(self, record: TableRow) -> Change:
        groups = self._cells(record, Meaning.GROUPS)
        badge = self._number(record, Meaning.BADGE)
        return Change(
            badge=None if is_blank(badge) else "" if word_in(badge) in NONE else badge,
            groups=[group for group in groups if word_in(group) not in NONE] if groups else None,
            until=self._dates.read(self._cell(record, Meaning.UNTIL)),
            suspended=self._suspension(record),
        )

    def _suspends(self, status: str, heading: str) -> bool | None:
        return self.statuses.get(status.casefold(), means_suspended(status, heading))

    def _suspension(self, record: TableRow) -> bool | None:
        """True if any status column says so, and None if all are blank."""
        said = []
        for place in self._places[Meaning.SUSPENDED]:
            if not is_blank(status := _cell_at(record, place)):
                if (suspends := self._suspends(status, self.table.header[place])) is None:
                    raise SidelongError(
                        f'"{status[:60]}" under "{self.table.header[place]}" is not understood. Say whether it means '
                        "active or suspended: above the preview, or with --status."
                    )
                said.append(suspends)
        return max(said, default=None)

    def _declined(self, record: TableRow) -> str:
        for place in self._places[Meaning.CONSENT]:
            cell, heading = _cell_at(record, place), self.table.header[place]
            if not gives_consent(cell, heading):
                return f'"{heading}" is {repr(cell[:60]) if cell else "empty"}'
        return ""

    def _files(self, record: TableRow, ref: str) -> list[Path]:
        if self.photo_folder and ref and not self._places[Meaning.PHOTO]:
            file = self.find_file(self.photo_folder, self._photo_stem(ref))
            return [file] if file and file.parent == self.photo_folder and file.is_file() else []
        return [self._file(cell.replace("\\", "/")) for cell in self._cells(record, Meaning.PHOTO)]

    def _photo_stem(self, ref: str) -> str:
        """The ref with the leading zeros that a spreadsheet has dropped, if only one file and this row fit."""
        stems = list(self._stems_by_number[ref])
        return stems[0] if len(stems) == 1 and self._refs_by_number[ref] == {ref} else ref

    @cached_property
    def _refs_by_number(self) -> defaultdict[str, set[str]]:
        return _by_number(self._number(record, Meaning.REF) for record in self.table.records)

    @cached_property
    def _stems_by_number(self) -> defaultdict[str, set[str]]:
        return _by_number(file.stem for file in self._folders[0].glob("*"))

    def _file(self, name: str) -> Path:
        """The photo's path, whether or not the cell has its suffix. For a missing one, where it was expected."""
        for folder in self._folders:
            if (file := self.find_file(folder, name)) is not None:
                return file
        return self._folders[0] / name

    @cached_property
    def _folders(self) -> list[Path]:
        if self.photo_folder is not None:
            return [self.photo_folder]
        beside = self.table.path.parent
        inner = [] if self.table.is_manifest else [self.find_file(beside, name) for name in PHOTO_FOLDERS]
        return [beside, *(folder for folder in inner if folder and folder.is_dir())]


def _by_number(texts: Iterable[str]) -> defaultdict[str, set[str]]:
    """Groups the texts that are all digits by their spelling without leading zeros."""
    spellings = defaultdict[str, set[str]](set)
    for text in filter(str.isdecimal, texts):
        spellings[text.lstrip("0")].add(text)
    return spellings


def _cell_at(record: TableRow, place: int) -> str:
    """The text in this column, or that of a merged cell which covers it."""
    return record.cells[place] or record.covered.get(place, "")


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
