"""The cells of an Excel workbook, as text."""

import re
import warnings
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

from core.runtime.inputs import FileError

MAX_UNPACKED_MB = 200  # a choice: 200,000 rows of a dozen columns take about half of it
SAVE_AS = "Save it as .xlsx or as CSV."
# Leading zeros, perhaps after a fixed text, as in "M"0000.
PADDED = re.compile(r'((?:"[^"]*"|\\.)*)(0+)')


def read_worksheets(path: Path, stream: BinaryIO) -> dict[str, list[tuple[int, list[str]]]]:
    """By title, each visible worksheet's numbered rows that hold anything. A formula gives its saved value."""
    import openpyxl  # slow to load, and every command that reads a picture imports this package

    try:
        with zipfile.ZipFile(stream) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 1e6:
                raise FileError(path, f"unpacked, the workbook is over the limit of {MAX_UNPACKED_MB} MB. Split it.")
        # openpyxl warns of styles and extensions that it would not write back.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as workbook,
        ):
            return {each.title: _rows(each) for each in workbook.worksheets if each.sheet_state == "visible"}
    except FileError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise FileError(path, f"it is damaged, or is not an Excel workbook ({error}). {SAVE_AS}") from error


def _rows(worksheet: Any) -> list[tuple[int, list[str]]]:
    worksheet.reset_dimensions()  # some programs state them wrongly, and rows would be lost
    rows = ((number, list(map(_as_typed, cells))) for number, cells in enumerate(worksheet.iter_rows(), 1))
    return [(number, cells) for number, cells in rows if any(cells)]


def _as_typed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        padded = PADDED.fullmatch(cell.number_format or "")
        return re.sub(r'["\\]', "", padded[1]) + str(int(value)).zfill(len(padded[2])) if padded else str(int(value))
    return "" if value is None else str(value).strip()
