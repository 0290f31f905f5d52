"""A list of people as a spreadsheet saves it: a workbook, or text with any separator, perhaps under a title."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from core.members.sheet.columns import NAMES, Meaning, guess_meanings, heads_a_manifest
from core.members.sheet.workbook import SAVE_AS, read_worksheets
from core.runtime.inputs import FileError, opened

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods"})  # the last two, to be explained
MAX_FILE_MB = 50
MAX_TITLE_ROWS = 100
MAX_ROWS = 200_000  # a choice: a day's enrolling, and read in seconds
MAX_LINES = 2_500_000  # empty ones included, of which a spreadsheet may save a million
MAX_COLUMNS = 200
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16"]  # A regional code page does not say which it is, and a guess would misspell names.
ZIP_MAGIC, OLD_OFFICE_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Rows = Iterable[tuple[int, list[str]]]


class TableRow(NamedTuple):
    line: int
    cells: list[str]
    """One for each heading, with the spaces around it removed."""
    fault: str | None
    """Why the cells cannot be trusted, if so."""


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    records: list[TableRow]
    is_workbook: bool = False
    other_worksheets: tuple[str, ...] = ()

    @property
    def is_manifest(self) -> bool:
        """A CSV headed `name` and `file` lists pictures, so each of its rows needs one."""
        return not self.is_workbook and heads_a_manifest(self.header)

    def place(self, line: int) -> str:
        return f"{self.path}, {'row' if self.is_workbook else 'line'} {line}"


class _Header(NamedTuple):
    """Of all the rows that might head the table, the one with the highest `merit` does."""

    merit: tuple[int, ...]
    line: int
    cells: list[str]


def read_table(path: Path) -> Table:
    """The rows below the one that looks most like headings. Empty rows, and the headings repeated, are left out."""
    with opened(path, max_mb=MAX_FILE_MB) as stream:
        content = stream.read()
    if content.startswith(OLD_OFFICE_MAGIC):
        raise FileError(path, f"it is in Excel's old format, or has a password. {SAVE_AS}")
    table = _from_workbook(path, content) if content.startswith(ZIP_MAGIC) else _from_text(path, content)
    if len(table.header) > MAX_COLUMNS:
        raise FileError(path, f"the table has more than the limit of {MAX_COLUMNS} columns.")
    return table


def _from_workbook(path: Path, content: bytes) -> Table:
    worksheets = {title: rows for title, rows in read_worksheets(path, io.BytesIO(content)).items() if rows}
    if not worksheets:
        raise FileError(path, "the table has no rows.")
    headers = {title: _header_among(rows) for title, rows in worksheets.items()}
    # The first that lists people, as a later one may well be of those who have left.
    title = max(headers, key=lambda each: (headers[each].merit[1], min(headers[each].merit[2], 2)))
    header = headers[title]
    width = max(len(_trimmed(cells)) for line, cells in worksheets[title] if line >= header.line)
    headings = header.cells + [""] * (width - len(header.cells))
    records = [TableRow(line, _padded(cells, width), None) for line, cells in _below(path, header, worksheets[title])]
    return Table(path, headings, records, True, tuple(each for each in worksheets if each != title))


def _from_text(path: Path, content: bytes) -> Table:
    decoded = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS).best()
    if decoded is None:
        raise FileError(path, 'it is not Unicode text, so its names could be misread. Save it as "CSV UTF-8".')
    text = str(decoded)
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise _too_long(path)
    headers = {separator: _header_among(_rows(text, separator)) for separator in SEPARATORS}
    separator = max(headers, key=lambda each: headers[each].merit)
    header, records = headers[separator], list[TableRow]()
    width, line = len(header.cells), header.line
    try:
        for line, cells in _below(path, header, _rows(text, separator)):
            records.append(TableRow(line, _padded(cells, width), _fault_in(cells, width, separator)))
    except csv.Error as error:
        raise FileError(path, f"a quotation mark after line {line} is never closed ({error}).") from error
    return Table(path, header.cells, records)


def _header_among(rows: Rows) -> _Header:
    best = _Header((0, 0, 0, 0), 0, [])
    with suppress(csv.Error):
        for line, cells in islice(rows, MAX_TITLE_ROWS):
            filled = [cell for cell in cells[:MAX_COLUMNS] if cell]
            understood = set(guess_meanings(filled)) - {Meaning.UNUSED}
            merit = heads_a_manifest(filled), not NAMES.isdisjoint(understood), len(understood), len(filled)
            if merit > best.merit:
                best = _Header(merit, line, _trimmed(cells))
            if merit[0] or (merit[1] and merit[2] > 2):
                break
    return best


def _below(path: Path, header: _Header, rows: Rows) -> Rows:
    headings, count = [cell.casefold() for cell in header.cells], 0
    for line, cells in rows:
        if line > header.line and any(cells) and [cell.casefold() for cell in _trimmed(cells)] != headings:
            if (count := count + 1) > MAX_ROWS:
                raise _too_long(path)
            yield line, cells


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
