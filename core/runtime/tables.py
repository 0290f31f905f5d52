"""Tables for a spreadsheet, as CSV or xlsx, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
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


def table_bytes(
    headings: Sequence[str], rows: Iterable[Sequence[Cell]], suffix: str, **further: Iterable[Sequence[Cell]]
) -> bytes:
    """The content of a file with that suffix: a workbook for .xlsx, and CSV for any other.

    Only a workbook has the `further` worksheets, which are given by title and begin with their headings.
    """
    if suffix.casefold() == ".xlsx":
        return _as_xlsx({"Sidelong": [headings, *rows], **further})
    return _as_csv(headings, rows)


def _as_csv(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """CSV in UTF-8, with the byte-order mark that Excel needs to recognise it."""
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(headings)
    for row in rows:
        table.writerow([FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row])
    return text.getvalue().encode("utf-8-sig")


def _as_xlsx(worksheets: Mapping[str, Iterable[Sequence[Cell]]]) -> bytes:
    from openpyxl import Workbook  # slow to import, and seldom needed
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def as_text(text: str) -> Any:
        cell = WriteOnlyCell(page, NEEDS_SPELLING.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
        cell.data_type = "s"  # or "=1+1" would be a formula
        return cell

    tables = {title: list(rows) for title, rows in worksheets.items()}
    if (most := max(map(len, tables.values()))) > MAX_XLSX_ROWS:
        raise SidelongError(f"{most:,} rows are more than an xlsx sheet holds. Choose fewer days, or CSV.")
    book, content = Workbook(write_only=True), io.BytesIO()
    for title, rows in tables.items():
        page = book.create_sheet(title)
        page.freeze_panes = "A2"
        for number in range(len(rows[0])):
            page.column_dimensions[get_column_letter(number + 1)].width = COLUMN_CHARACTERS
        for row in rows:
            page.append([(as_text(cell) if cell else None) if isinstance(cell, str) else cell for cell in row])
    book.save(content)
    return content.getvalue()
