"""OpenDocument spreadsheets. The file holds each cell's text as it is shown, beside its value."""

import re
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from core.members.sheet.workbook.numbers import MAX_EXACT, shown_number
from core.members.sheet.workbook.worksheet import MAX_COLUMNS, UNSAVED_FORMULA, Worksheet

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
SPACES = (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")
AMOUNT = re.compile(r"#+|[1-9]\d*[.,].*")  # such as 1,040 or 1.04E+03, or the marks in a column that is too narrow


def read_ods(archive: ZipFile) -> list[Worksheet]:
    """Reads the visible worksheets. It streams the file, and never expands repeated empty rows and columns."""
    worksheets, hidden_styles = [], set()
    worksheet, merged, row = Worksheet(""), list[tuple[range, range]](), 1
    with archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag in SPACES:
                element.text = " "
            elif element.tag == f"{TABLE}table-row":
                rows = range(row, row + int(element.get(f"{TABLE}number-rows-repeated", 1)))
                merged += _read_rows(element, rows, worksheet)
                row = rows.stop
                element.clear()
            elif element.tag == f"{STYLE}style" and any(each.get(f"{TABLE}display") == "false" for each in element):
                hidden_styles.add(element.get(f"{STYLE}name"))
            elif element.tag == f"{TABLE}table":
                worksheet.title = element.get(f"{TABLE}name", "")
                worksheet.spread(merged)
                if element.get(f"{TABLE}style-name") not in hidden_styles:
                    worksheets.append(worksheet)
                worksheet, merged, row = Worksheet(""), [], 1
    return worksheets


def _read_rows(element: Element, rows: range, worksheet: Worksheet) -> list[tuple[range, range]]:
    """Puts one row, which may stand for several equal ones, into the worksheet. Returns its merged cells."""
    texts, merged, column = dict[int, str](), [], 0
    for cell in element:
        repeats = int(cell.get(f"{TABLE}number-columns-repeated", 1))
        if cell.tag == f"{TABLE}table-cell" and (text := _text(cell).strip()):
            texts |= dict.fromkeys(range(column, column + repeats)[: MAX_COLUMNS + 1], text)
            down, across = (int(cell.get(f"{TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if down * across > 1:
                merged.append((range(rows.start, rows.start + down), range(column, column + across)))
        column += repeats
    for row in rows if texts else ():
        if worksheet.is_too_long:
            break
        for column, text in texts.items():
            worksheet.put(row, column, text)
        if element.get(f"{TABLE}visibility", "visible") != "visible":
            worksheet.hidden.add(row)
    return merged


def _text(cell: Element) -> str:
    kind, paragraphs = cell.get(f"{OFFICE}value-type"), cell.findall(f"{TEXT}p")
    shown = "\n".join("".join(paragraph.itertext()) for paragraph in paragraphs)
    if kind == "date":
        return cell.get(f"{OFFICE}date-value", "").partition("T")[0]
    if kind == "boolean":
        return cell.get(f"{OFFICE}boolean-value", "")
    if kind == "float":
        number = float(cell.get(f"{OFFICE}value", 0))
        return shown if shown and abs(number) < MAX_EXACT and not AMOUNT.fullmatch(shown) else shown_number(number)
    if cell.get(f"{TABLE}formula") and not (kind or paragraphs):
        return UNSAVED_FORMULA
    return shown or cell.get(f"{OFFICE}string-value", "")
