"""Excel's two formats, .xlsx and .xls."""

import io
import re
import warnings
from contextlib import closing
from datetime import datetime
from typing import Any

import openpyxl
import xlrd
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from core.members.sheet.workbook.numbers import shown_number
from core.members.sheet.workbook.worksheet import UNSAVED_FORMULA, Worksheet

TEXT_FORMULA = re.compile(r'"([^"]*)"')  # exports write ="00456" to keep the zeros


class _Parser(WorkSheetParser):
    """openpyxl's own parser, because its read-only worksheets drop hidden rows' marks and merged cells.

    They also fill every gap in a row, which takes gigabytes when a cell in the last column has a border.
    """

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if cell["value"] is None and (formula := element.findtext(FORMULA_TAG)) is not None:
            if text := TEXT_FORMULA.fullmatch(formula):
                cell["value"] = text[1]
            elif element.get("t") != "str":  # or else its saved result is the empty text
                cell["value"] = UNSAVED_FORMULA
        return cell


def read_xlsx(content: bytes) -> list[Worksheet]:
    with (
        warnings.catch_warnings(action="ignore"),  # about styles and extensions that openpyxl would not write back
        closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, keep_links=False)) as book,
    ):
        return [_xlsx_worksheet(book, page) for page in book.worksheets if page.sheet_state == "visible"]


def _xlsx_worksheet(book: Any, page: Any) -> Worksheet:
    worksheet = Worksheet(page.title)
    formats = [ReadOnlyCell(page, 1, 1, None, style_id=style).number_format for style in range(len(book._cell_styles))]
    with page._get_source() as source:
        parser: Any = _Parser(source, page._shared_strings, True, book.epoch, book._date_formats)
        for row, cells in parser.parse():
            for cell in cells:
                if cell["value"] is not None:
                    worksheet.put(row, cell["column"] - 1, _text(cell["value"], formats[cell["style_id"] or 0]))
            if parser.row_dimensions.pop(str(row), {}).get("hidden") in ("1", "true"):
                worksheet.hidden.add(row)
            if worksheet.is_too_long:
                break
    merged = parser.merged_cells.mergeCell if parser.merged_cells else []
    worksheet.spread([(range(at.min_row, at.max_row + 1), range(at.min_col - 1, at.max_col)) for at in merged])
    return worksheet


def read_xls(content: bytes) -> list[Worksheet]:
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    return [_xls_worksheet(book, page) for page in book.sheets() if page.visibility == 0]


def _xls_worksheet(book: Any, page: Any) -> Worksheet:
    worksheet = Worksheet(page.name)
    for row, cells in enumerate(page.get_rows(), 1):
        for column, cell in enumerate(cells):
            if cell.value != "":
                number_format = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                worksheet.put(row, column, _text(_xls_value(book, cell), number_format))
    worksheet.hidden = {row + 1 for row, about in page.rowinfo_map.items() if about.hidden}
    worksheet.spread([(range(top + 1, end + 1), range(left, right)) for top, end, left, right in page.merged_cells])
    return worksheet


def _xls_value(book: Any, cell: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if cell.ctype == xlrd.XL_CELL_DATE and 1 <= cell.value < 2_950_000:  # later days are past the year 9999
        return xlrd.xldate_as_datetime(cell.value, book.datemode)
    return cell.value


def _text(value: object, number_format: str | None) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return shown_number(value, number_format or "")
    return str(value)
