"""Tables for a spreadsheet, as CSV or xlsx, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from core.errors import SidelongError

Cell = str | float | date | None

MAX_XLSX_ROWS = 1_048_576  # the format's limit
# Where a spreadsheet would see a formula begin: at the start of a cell, or after a semicolon if it splits on those.
FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
# What xlsx must spell as _xHHHH_: characters that XML cannot hold, and the start of text that looks like that spelling.
NEEDS_SPELLING = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
COLUMN_CHARACTERS = 20


def table_bytes(headings: Sequence[str], rows: Iterable[Sequence[Cell]], suffix: str) -> bytes:
    """The content of a file with that suffix: a workbook for .xlsx, and CSV for any other."""
    return _as_xlsx(headings, rows) if suffix.casefold() == ".xlsx" else _as_csv(headings, rows)


def _as_csv(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """CSV in UTF-8, with the byte-order mark that Excel needs to recognise it."""
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(headings)
    for row in rows:
        table.writerow([FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row])
    return text.getvalue().encode("utf-8-sig")


def _as_xlsx(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook  # slow to import, and seldom needed
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def as_text(text: str) -> Any:
        cell = WriteOnlyCell(sheet, NEEDS_SPELLING.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
        cell.data_type = "s"  # or "=1+1" would be a formula
        return cell

    rows = list(rows)
    if len(rows) >= MAX_XLSX_ROWS:
        raise SidelongError(f"{len(rows):,} rows are more than an xlsx sheet holds. Choose fewer days, or CSV.")
    book, content = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Sidelong")
    sheet.freeze_panes = "A2"
    for number in range(len(headings)):
        sheet.column_dimensions[get_column_letter(number + 1)].width = COLUMN_CHARACTERS
    for row in headings, *rows:
        sheet.append([(as_text(cell) if cell else None) if isinstance(cell, str) else cell for cell in row])
    book.save(content)
    return content.getvalue()
