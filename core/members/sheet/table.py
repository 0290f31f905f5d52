"""A list of people as a spreadsheet saves it: a workbook, or text with any separator, perhaps under a title."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from core.members.sheet.columns import NAMES, SOMEONE_ELSE, Meaning, guess_meanings, heads_a_manifest
from core.members.sheet.workbook import is_workbook, read_worksheets
from core.members.sheet.workbook.worksheet import MAX_COLUMNS, MAX_ROWS, MAX_TITLE_ROWS
from core.runtime.inputs import FileError, opened

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods"})
MAX_FILE_MB = 50
MAX_LINES = 2_500_000  # empty ones included, of which a spreadsheet may save a million
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16"]  # A regional code page does not say which it is, and a guess would misspell names.
SPELT_CONTROL = re.compile(r"_x00[01][0-9A-Fa-f]_")  # how Excel stores a line break or the like; exports keep it
LABEL_WORDS = frozenset({  # that may go with a relation in a label, as in "In case of emergency"
    "and", "or", "s", "in", "case", "of", "next", "contact", "contacts", "person", "details", "info", "information",
    "first", "second", "primary", "secondary", "main", "legal", "line", "reporting", "name", "st", "nd",
})  # fmt: skip
MEMBERS_OWN = Meaning.UNTIL, Meaning.GROUPS, Meaning.SUSPENDED
NOT_MERGED: Mapping[int, str] = {}

Rows = Iterable[tuple[int, list[str]]]


class TableRow(NamedTuple):
    line: int
    cells: list[str]
    """One for each heading, with the spaces around it removed."""
    fault: str | None
    """Why the cells cannot be trusted, if so."""
    is_hidden: bool = False
    covered: Mapping[int, str] = NOT_MERGED
    """By column, the text of a merged cell that starts further left."""


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    records: list[TableRow]
    is_workbook: bool = False
    other_worksheets: tuple[str, ...] = ()

    @property
    def is_manifest(self) -> bool:
        """True for a CSV headed `name` and `file`, which lists pictures, so each of its rows needs one."""
        return not self.is_workbook and heads_a_manifest(self.header)

    def place(self, line: int) -> str:
        return f"{self.path}, {'row' if self.is_workbook else 'line'} {line}"


class _Score(NamedTuple):
    """How much a row looks like headings. The row with the highest score is the header."""

    is_manifest: bool = False
    has_names: bool = False
    understood: int = 0
    filled: int = 0


class _Header(NamedTuple):
    score: _Score
    line: int
    cells: list[str]
    headings: list[str]  # the cells, with a remark where the row above says that they are about someone else


def read_table(path: Path) -> Table:
    """Reads the rows below the one that looks most like headings, without empty rows and repeated headings."""
    with opened(path, max_mb=MAX_FILE_MB) as stream:
        content = stream.read()
    table = _from_workbook(path, content) if is_workbook(content) else _from_text(path, content)
    if len(table.header) > MAX_COLUMNS:
        raise FileError(path, f"the table has more than the limit of {MAX_COLUMNS} columns.")
    return table


def _from_workbook(path: Path, content: bytes) -> Table:
    worksheets = [each for each in read_worksheets(path, content) if each.rows]
    if not worksheets:
        raise FileError(path, "the table has no rows.")
    headers = {each: _find_header(each.rows.items()) for each in worksheets}
    # The first that lists people, as a later one may well be of those who have left.
    chosen = max(headers, key=lambda each: (headers[each].score.has_names, min(headers[each].score.understood, 2)))
    if chosen.is_too_long:
        raise _too_long(path)
    header = headers[chosen]
    width = max(len(cells) for line, cells in chosen.rows.items() if line >= header.line)
    headings = header.headings + [""] * (width - len(header.cells))
    records = [
        TableRow(line, _padded(cells, width), None, line in chosen.hidden, chosen.covered.get(line, NOT_MERGED))
        for line, cells in _rows_below(path, header, chosen.rows.items())
    ]
    return Table(path, headings, records, True, tuple(each.title for each in worksheets if each is not chosen))


def _from_text(path: Path, content: bytes) -> Table:
    decoded = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS).best()
    if decoded is None:
        raise FileError(path, 'it is not Unicode text, so its names could be misread. Save it as "CSV UTF-8".')
    text = str(decoded)
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise _too_long(path)
    headers = {separator: _find_header(_rows(text, separator)) for separator in SEPARATORS}
    separator = max(headers, key=lambda each: headers[each].score)
    header, records = headers[separator], list[TableRow]()
    width, line = len(header.cells), header.line
    try:
        for line, cells in _rows_below(path, header, _rows(text, separator)):
            records.append(TableRow(line, _padded(cells, width), _fault_in(cells, width, separator)))
    except csv.Error as error:
        raise FileError(path, f"a quotation mark after line {line} is never closed ({error}).") from error
    return Table(path, header.headings, records)


def _find_header(rows: Rows) -> _Header:
    best, above = _Header(_Score(), 0, [], []), list[str]()
    with suppress(csv.Error):
        for line, cells in islice(_without_spelt_controls(rows), MAX_TITLE_ROWS):
            is_settled = best.score.has_names and best.score.understood > 2
            filled = [cell for cell in cells[:MAX_COLUMNS] if cell]
            understood = set(guess_meanings(filled)) - {Meaning.UNUSED}
            score = _Score(heads_a_manifest(filled), not NAMES.isdisjoint(understood), len(understood), len(filled))
            if score > best.score:
                best = _Header(score, line, _trimmed(cells), _headings(_trimmed(cells), above))
            above = cells
            if score.is_manifest or is_settled:  # one row later, as headings may take two
                break
    return best


def _headings(cells: list[str], above: list[str]) -> list[str]:
    """Marks the headings that stand under a label such as "Emergency contact". The first cell above may be a title."""
    headings, label = [], ""
    for place, cell in enumerate(cells):
        label = (above[place] if 0 < place < len(above) else "") or label
        # Nothing shows where a label ends, and a contact has no expiry or group unless the member has one too.
        is_labelled = cell and _is_someone_else(label.casefold())
        is_theirs = is_labelled and (cell in cells[:place] or guess_meanings([cell])[0] not in MEMBERS_OWN)
        headings.append(f"{cell} ({label})" if is_theirs else cell)
    return headings


def _is_someone_else(label: str) -> bool:
    """True for "Parent or guardian 1", and not for a title such as "Manager: Jo Lind"."""
    rest, found = SOMEONE_ELSE.subn("", label)
    return bool(found) and LABEL_WORDS.issuperset(re.findall(r"[^\W\d]+", rest))


def _rows_below(path: Path, header: _Header, rows: Rows) -> Rows:
    headings, count = [cell.casefold() for cell in header.cells], 0
    for line, cells in _without_spelt_controls(rows):
        if line > header.line and any(cells) and [cell.casefold() for cell in _trimmed(cells)] != headings:
            if (count := count + 1) > MAX_ROWS:
                raise _too_long(path)
            yield line, cells


def _without_spelt_controls(rows: Rows) -> Rows:
    for line, cells in rows:
        yield line, [SPELT_CONTROL.sub(" ", cell).strip() if "_x" in cell else cell for cell in cells]


def _too_long(path: Path) -> FileError:
    return FileError(path, f"the table has more than the limit of {MAX_ROWS:,} rows. Split it.")


def _fault_in(cells: list[str], columns: int, separator: str) -> str | None:
    if any(line.count(separator) >= columns - 1 for cell in cells for line in cell.splitlines()[1:]):
        return "a quotation mark is not closed, so the rows below it have run into this one."
    if any(cells[columns:]):
        return "the row has more cells than the header. Put quotation marks around a cell that holds the separator."
    return None


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, [cell.strip() for cell in cells]
        line = reader.line_num + 1


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((place + 1 for place, cell in enumerate(cells) if cell), default=0)]


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width] if width <= MAX_COLUMNS else []
