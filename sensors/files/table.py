"""A table as a spreadsheet saves it: any separator, and perhaps a title above the header."""

import csv
import io
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from sensors.files.access import FileError, opened

MAX_FILE_MB = 50
MAX_TITLE_ROWS = 100
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16"]  # A regional code page does not say which it is, and a guess would misspell names.


class Record(NamedTuple):
    line: int
    cells: dict[str, str]
    """By lower-case heading, with the spaces around each cell removed."""
    fault: str | None
    """Why the cells cannot be trusted, if so."""


def read_table(path: Path, *, required: Collection[str], optional: Collection[str]) -> list[Record]:
    """The rows below the first one that holds all the `required` headings. Empty rows are left out."""
    with opened(path, max_mb=MAX_FILE_MB) as stream:
        decoded = charset_normalizer.from_bytes(stream.read(), cp_isolation=ENCODINGS).best()
    if decoded is None:
        raise FileError(path, 'it is not Unicode text, so its names could be misread. Save it as "CSV UTF-8".')
    text = str(decoded)
    separator, header_line, headings = _find_header(path, text, required)
    if twice := next((name for name in (*required, *optional) if headings.count(name) > 1), None):
        raise FileError(path, f'line {header_line} has two columns headed "{twice}". Rename one.')
    records = []
    line = header_line
    try:
        for line, cells in _rows(text, separator):
            if line > header_line and any(cells) and _as_headings(cells) != headings:
                named = dict(zip(headings, cells + [""] * len(headings), strict=False))
                records.append(Record(line, named, _fault_in(cells, len(headings), separator)))
    except csv.Error as error:
        raise FileError(path, f"a quotation mark after line {line} is never closed ({error}).") from error
    return records


def _fault_in(cells: list[str], columns: int, separator: str) -> str | None:
    if any(line.count(separator) >= columns - 1 for cell in cells for line in cell.splitlines()[1:]):
        return "a quotation mark is not closed, so the rows below it have run into this one."
    if any(cells[columns:]):
        return "the row has more cells than the header. Put quotation marks around a cell that holds the separator."
    return None


def _find_header(path: Path, text: str, required: Collection[str]) -> tuple[str, int, list[str]]:
    for separator in SEPARATORS:
        with suppress(csv.Error):
            for line, cells in islice(_rows(text, separator), MAX_TITLE_ROWS):
                if set(required) <= set(headings := _as_headings(cells)):
                    return separator, line, headings
    wanted = " and ".join(f'"{name}"' for name in required)
    raise FileError(path, f"no row has the headings {wanted}. Put them above those columns, and save as CSV.")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, [cell.strip() for cell in cells]
        line = reader.line_num + 1


def _as_headings(cells: list[str]) -> list[str]:
    headings = [cell.casefold() for cell in cells]
    while headings and not headings[-1]:
        headings.pop()
    return headings
