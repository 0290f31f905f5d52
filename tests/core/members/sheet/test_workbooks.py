"""One awkward workbook in three formats. awkward.ods and awkward.xls are `save_awkward`'s, converted by LibreOffice."""

import tracemalloc
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Border, Side

from core.members.sheet.workbook.numbers import shown_number
from sensors.files import read_sheet
from tests.support.files import save_workbook

PAST, FUTURE = date(2020, 1, 31), date(2099, 12, 31)


def save_awkward(path):
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state = "Old", "hidden"
    for row in ["Ref", "Name"], [1, "Nobody"]:
        book.active.append(row)
    page = book.active = book.create_sheet("Members")
    rows = [
        ["Our members"],
        ["Member No", "Name", None, None, "Started", "Expires"],
        [None, "First name", "Membership", "Last name"],
        [12345, "Ada", "Gold", "Müller", None, datetime(2020, 1, 31)],
        [1234, "Bo", "Gold", "Lind_x000D_"],
        [7, "Cy", "Gold", "Young", "2020-01-31"],
        [12345678901234567, "Di", "Gold", "Long"],
        ['="00456"', "Ed", "Gold", "Text", None, datetime(2099, 12, 31)],
        [9, "Flo", "Gold", "Hidden"],
        [1040, "Gus", "Gold", "Formula", None, "=DATE(2020,1,31)"],
        ["Former members"],
        [11, "Hal", "Gold", "Gone", None, datetime(2020, 1, 31)],
        [12, "Ivy", "Gold", "Gone"],
        ["Total", 9],
    ]
    for row in rows:
        page.append(row)
    for cell, number_format in {"A4": "000-000", "A5": r"000\-0000", "A6": "0000;@", "A10": "#,##0.00"}.items():
        page[cell].number_format = number_format
    for merged in "A1:F1", "A2:A3", "B2:D2", "E2:E3", "F2:F3", "F4:F5", "E6:F6":
        page.merge_cells(merged)
    page["F10"].number_format = "dd/mm/yyyy"
    page.row_dimensions[9].hidden = True
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", [".xlsx", ".ods", ".xls"])
def test_every_format_is_read_as_it_is_shown(tmp_path, suffix):
    path = save_awkward(tmp_path / "a.xlsx") if suffix == ".xlsx" else Path(__file__).with_name(f"awkward{suffix}")
    rows = {each.lines[0]: each for each in read_sheet(path).listing().people}
    people = [(each.ref, each.name, each.membership.until) for each in rows.values() if not each.fault + each.skipped]
    assert people == [
        ("012-345", "Ada Müller", PAST),
        ("000-1234", "Bo Lind", PAST),
        ("0007", "Cy Young", PAST),
        ("00456", "Ed Text", FUTURE),
        *[("1040", "Gus Formula", PAST)] * (suffix != ".xlsx"),  # LibreOffice has saved the formula's result
        ("11", "Hal Gone", PAST),
    ]
    assert "rounded the ref" in rows[7].fault
    assert ("no saved result" in rows[10].fault) == (suffix == ".xlsx")
    assert 'under "Former members"' in rows[13].fault
    assert [line for line, each in rows.items() if each.skipped] == [9, 11, 14]


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (7, '"M"000', "M007"),
        (1234567, "00-00", "12345-67"),
        (7, '[$-409]0000_ ;[Red]"a;b"', "0007"),
        (42, '"No. "General', "No. 42"),
        (5, "##0", "5"),
        (7, "0000.00", "0007"),
        (7, r"00\/000", "00/007"),
        (1040.0, "0.00E+00", "1040"),
        (999_999_999_999_999, "General", "999999999999999"),
        (10.5, "000", "10.5"),
    ],
)
def test_a_number_is_shown_as_its_format_says(number, number_format, shown):
    assert shown_number(number, number_format) == shown


@given(st.integers(0, 10**15 - 1), st.text('0#?-\\ "@;', max_size=8))
def test_no_format_loses_or_reorders_a_digit(number, number_format):
    shown = iter(shown_number(number, number_format))
    assert all(digit in shown for digit in str(number))


def test_borders_in_the_last_column_take_no_memory(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", [["Ref", "Name"], *([ref, "Ada"] for ref in range(300))])
    book = openpyxl.load_workbook(path)
    for row in range(1, 302):
        book.active[f"XFD{row}"].border = Border(left=Side("thin"))
    book.save(path)
    read_sheet(path)  # loads the libraries
    tracemalloc.start()
    try:
        assert len(read_sheet(path).table.records) == 300
        assert tracemalloc.get_traced_memory()[1] < 5e6  # filled rows would take 39 MB
    finally:
        tracemalloc.stop()
