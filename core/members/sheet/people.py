"""The people in a table, given what its columns mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from core.errors import SidelongError
from core.gallery.search import words_of
from core.members.changes import Change
from core.members.listing import Listed, MemberList
from core.members.sheet.cells import NONE, SUSPENDED, DateColumn, read_suspended
from core.members.sheet.columns import NAMES, REPEATABLE, Meaning, bare, guess_meanings
from core.members.sheet.table import Table, TableRow, read_table
from core.runtime.inputs import FileError

# Headings that may tell namesakes apart, or may only count the rows.
LIKE_A_REF = re.compile(
    r"#|№|(\b|_)(u?id|n[or°º]|num|code|key)(\b|_)|\br[eé]f(\b|_|[eé]r)|numm?b?[eé]r|identif|badge|card|e-?mail|matric"
    r"|(emp|employee|staff|student|member|person|personnel|user|customer|patient|visitor|subject)(id|no|nr)"
)
ABOUT_THE_PICTURE = re.compile(r"photo|picture|image|file|frame|capture|view|shot|camera|session|\b(row|line)")
FORMULA_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
ZERO_FRACTION = re.compile(r"^(\d+)[.,]00?$")
PHOTO_FOLDERS = ("photos", "pictures", "images", "fotos")
MAX_PATH_CHARACTERS = 1000
USUAL_HEADINGS = '"name" and "file", or "First name" and "Last name"'

FindFile = Callable[[Path, str], Path | None]  # the file in a folder that a name means, in any letter case


@dataclass(frozen=True)
class MemberSheet:
    """A table with a meaning for each column. Photos are looked for in `photo_folder`, or else beside the table."""

    table: Table
    meanings: Sequence[Meaning]
    find_file: FindFile
    photo_folder: Path | None = None

    @classmethod
    def read(cls, path: Path, find_file: FindFile) -> Self:
        """With the meanings that its headings suggest."""
        table = read_table(path)
        if not table.records:
            raise FileError(path, f"the table has no rows below its headings, such as {USUAL_HEADINGS}.")
        meanings = guess_meanings(table.header, is_manifest=table.is_manifest)
        for place, heading in enumerate(table.header):  # a "Status" of gold and silver is about something else
            if bare(heading).endswith("status") and not any(
                bare(each.cells[place]) in SUSPENDED for each in table.records
            ):
                meanings[place] = Meaning.UNUSED
        return cls(table, meanings, find_file)

    def meaning(self, heading: str, meaning: Meaning) -> Self:
        """The same sheet with one column taken otherwise."""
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

    def listing(self) -> MemberList:
        """Rows with one ref, or without a ref and with one name, are one person."""
        rows_of = defaultdict[object, list[Listed]](list)
        for row in self.rows():
            rows_of[row.lines[0] if row.fault else (row.name, row.ref)].append(row)
        return MemberList([_as_one(rows) for rows in rows_of.values()], self.table.is_manifest, renames=True)

    def rows(self) -> list[Listed]:
        """One for each record. No picture is opened."""
        self._check_meanings()
        records = self.table.records
        named = [(self._name(record), self._ref(record)) for record in records]
        names_by_ref = defaultdict[str, dict[str, str]](dict)
        for name, ref in named:
            if ref and name:
                names_by_ref[ref].setdefault(name.casefold(), name)
        doubts, rows = self._possible_namesakes(named), []
        for record, (own_name, ref) in zip(records, named, strict=True):
            names = list(names_by_ref[ref].values())[:2] or [own_name]
            try:
                self._check(record, ref, names)
                if not ref and own_name.casefold() in doubts:
                    raise SidelongError(doubts[own_name.casefold()])
                rows.append(
                    Listed(names[0], ref or None, self._files(record, ref), self._change(record), [record.line])
                )
            except SidelongError as error:
                rows.append(Listed(own_name, ref or None, lines=[record.line], fault=str(error)))
        return rows

    @cached_property
    def _places(self) -> dict[Meaning, list[int]]:
        return {one: [place for place, each in enumerate(self.meanings) if each is one] for one in Meaning}

    @cached_property
    def _dates(self) -> DateColumn:
        return DateColumn(self._cell(record, Meaning.UNTIL) for record in self.table.records)

    def _cells(self, record: TableRow, meaning: Meaning) -> list[str]:
        return [record.cells[place] for place in self._places[meaning] if record.cells[place]]

    def _cell(self, record: TableRow, meaning: Meaning) -> str:
        return "".join(self._cells(record, meaning))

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
        """Beside a first or a last name, "Name" may be the other one or the whole."""
        first, name, last = (self._cell(record, each) for each in (Meaning.FIRST_NAME, Meaning.NAME, Meaning.LAST_NAME))
        if name and (first or last):
            first, last = ("" if set(words_of(part)) < set(words_of(name)) else part for part in (first, last))
        return tidy(f"{first} {name} {last}")

    def _ref(self, record: TableRow) -> str:
        """An export may write the number 1040 as 1040.0. A manifest's refs are text, whatever they look like."""
        ref = tidy(self._cell(record, Meaning.REF))
        return ref if self.table.is_manifest else ZERO_FRACTION.sub(r"\1", ref)

    def _check(self, record: TableRow, ref: str, names: list[str]) -> None:
        used = [cell for cell, meaning in zip(record.cells, self.meanings, strict=True) if meaning != Meaning.UNUSED]
        if record.fault:
            raise SidelongError(record.fault)
        if error := next(filter(FORMULA_ERROR.fullmatch, used), None):
            raise SidelongError(f"a cell holds the error {error}.")
        if not names[0]:
            raise SidelongError("the name cell is empty.")
        if self.table.is_manifest and not self._cells(record, Meaning.PHOTO):
            raise SidelongError("the file cell is empty.")
        if any(len(cell) > MAX_PATH_CHARACTERS for cell in self._cells(record, Meaning.PHOTO)):
            raise SidelongError(f"the file cell is over the limit of {MAX_PATH_CHARACTERS} characters.")
        if ROUNDED_NUMBER.fullmatch(ref):
            raise SidelongError(f"a spreadsheet has rounded the ref to {ref}. Format that column as text.")
        if len(names) > 1:
            raise SidelongError(
                f'ref {ref} is given to both "{names[0]}" and "{names[1]}". A ref belongs to one person.'
            )

    def _change(self, record: TableRow) -> Change:
        groups = self._cells(record, Meaning.GROUPS)
        statuses = [
            read_suspended(record.cells[place], self.table.header[place]) for place in self._places[Meaning.SUSPENDED]
        ]
        return Change(
            groups=[group for group in groups if bare(group) not in NONE] if groups else None,
            until=self._dates.read(self._cell(record, Meaning.UNTIL)),
            suspended=next(iter(statuses), None),
        )

    def _files(self, record: TableRow, ref: str) -> list[Path]:
        if self.photo_folder and ref and not self._places[Meaning.PHOTO]:
            file = self.find_file(self.photo_folder, ref)
            return [file] if file and file.parent == self.photo_folder and file.is_file() else []
        return [self._file(cell.replace("\\", "/")) for cell in self._cells(record, Meaning.PHOTO)]

    def _file(self, name: str) -> Path:
        """Where it is, with or without its suffix, or else where it was expected."""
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

    def _possible_namesakes(self, named: list[tuple[str, str]]) -> dict[str, str]:
        """A complaint for each lower-case name whose rows have no ref and differ in a column that looks like one."""
        doubts = {}
        for place in self._places[Meaning.UNUSED]:
            heading, first = self.table.header[place].casefold(), dict[str, str]()
            if not LIKE_A_REF.search(heading) or ABOUT_THE_PICTURE.search(heading):
                continue
            for record, (name, ref) in zip(self.table.records, named, strict=True):
                value = record.cells[place].casefold()
                if value and not ref and first.setdefault(name.casefold(), value) != value:
                    doubts[name.casefold()] = (
                        f'the rows of "{name}" differ under "{heading}", so they may be of different people. Head that '
                        'column "ref" if it tells people apart, or else remove it.'
                    )
        return doubts


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _as_one(rows: list[Listed]) -> Listed:
    if len(rows) == 1:
        return rows[0]
    changes, lines = [row.membership for row in rows], [row.lines[0] for row in rows]
    ends, suspensions = {each.until for each in changes} - {None}, {each.suspended for each in changes} - {None}
    if len(ends) > 1 or len(suspensions) > 1:
        fault = f"rows {', '.join(map(str, lines[:5]))} are of one person and disagree about the membership."
        return replace(rows[0], lines=lines, fault=fault)
    stated = [each.groups for each in changes if each.groups is not None]
    groups = [group for each in stated for group in each] if stated else None
    change = Change(groups=groups, until=next(iter(ends), None), suspended=next(iter(suspensions), None))
    files = list(dict.fromkeys(file for row in rows for file in row.files))
    return replace(rows[0], files=files, membership=change, lines=lines)
