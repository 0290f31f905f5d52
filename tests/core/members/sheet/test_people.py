import re
import zipfile
from dataclasses import replace
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import SidelongError
from core.members.sheet import workbook
from core.members.sheet.cells import DateColumn
from core.runtime.inputs import FileError
from sensors.files import read_sheet
from tests.support.files import save_workbook

HEADINGS = ["Member No", "First name", "Last name", "Photo"]


def people_in(path):
    return read_sheet(path).listing().people


def people_in_text(tmp_path, text):
    (path := tmp_path / "members.csv").write_text(text, "utf-8")
    return people_in(path)


def test_a_workbook_and_its_csv_give_the_same_people(tmp_path):
    (tmp_path / "Photos").mkdir()
    (photo := tmp_path / "Photos/ADA.jpg").touch()
    rows = [["Members, January"], [], [*HEADINGS, "Expires"], [1040.0, " Ada", "Müller", "ada", datetime(2031, 12, 31)]]
    text = "Members, January\n\nMember No;First name;Last name;Photo;Expires\n1040.0; Ada;Müller;ada;31.12.2031\n"
    (ada,) = people_in(save_workbook(tmp_path / "members.xlsx", rows))
    assert (ada.name, ada.ref, ada.files, ada.lines) == ("Ada Müller", "1040", [photo], [4])
    assert ada.membership.until == date(2031, 12, 31)
    assert people_in_text(tmp_path, text) == [ada]


@pytest.mark.parametrize(
    ("refs", "files", "found"),
    [
        ("7 70", "0007.jpg 0070.JPG", ["0007.jpg", "0070.JPG"]),
        ("7", "0007.jpg 007.jpg", [""]),
        ("7", "0007.jpg 0007.png", [""]),
        ("7", "0007.jpg 7.jpg", ["7.jpg"]),
        ("7 07", "0007.jpg", ["", ""]),
        ("7 0007", "0007.jpg", ["", "0007.jpg"]),
        ("7 0007", "0007.jpg 7.jpg", ["7.jpg", "0007.jpg"]),
        ("0007 A1", "7.jpg 0A1.jpg", ["", ""]),
    ],
)
def test_a_ref_that_lost_its_zeros_finds_its_photo_unless_another_could_be_meant(tmp_path, refs, files, found):
    for name in files.split():
        (tmp_path / name).touch()
    (path := tmp_path / "members.csv").write_text("Member No,Name\n" + "".join(f"{r},P{r}\n" for r in refs.split()))
    people = replace(read_sheet(path), photo_folder=tmp_path).listing().people
    assert ["".join(file.name for file in each.files) for each in people] == found


def test_a_ref_is_read_as_the_cell_shows_it_and_other_worksheets_are_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet("Members")
    for row in HEADINGS, [7, "Ada"], [8, "Bo"], ["009", "Cy"], [123456789012, "Di"]:
        page.append(row)
    page["A2"].number_format, page["A3"].number_format = "0000", '"M"000'
    book.save(path := tmp_path / "members.xlsx")
    assert [each.ref for each in people_in(path)] == ["0007", "M008", "009", "123456789012"]
    assert read_sheet(path).unused == ['the worksheet "Sheet"']


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,Ada,01/02/2031,", "day or the month first"),
        ("1,Ada,48213,", "not a whole date"),
        ("1,Ada,March 2031,", "not a whole date"),
        ("1,Ada,,perhaps", "not understood"),
        ("1,Ada,#####,", "not a whole date"),
        ("1,Ada,03.01.2031,\n2,Bo,12.31.2031,?\n3,Cy,31.12.2031,?", "not understood|month first"),
        ("1E+16,Ada,,", "rounded"),
        ("1,#N/A,,", "the error #N/A"),
        ("1.23E+11,Ada,,", "rounded"),
        ("1,Ada,,\n1,Bo,,", "given to both"),
        ("1,Ada,,yes\n1,Ada,,no", "disagree"),
    ],
)
def test_a_row_that_could_be_misread_is_refused_and_the_others_are_kept(tmp_path, rows, cause):
    *refused, last = people_in_text(tmp_path, f"Ref,Name,Until,Suspended\n{rows}\n9,Zed,,\n")
    assert {bool(re.search(cause, each.fault)) for each in refused} == {True}
    assert (last.name, last.fault) == ("Zed", "")


@pytest.mark.parametrize(("other", "until"), [("31/01/2031", date(2031, 2, 1)), ("01/31/2031", date(2031, 1, 2))])
def test_the_columns_other_dates_say_which_comes_first(tmp_path, other, until):
    assert people_in_text(tmp_path, f"Name,Expires\nAda,01/02/2031\nBo,{other}\n")[0].membership.until == until


@pytest.mark.parametrize(("other", "until"), [("", date(2031, 1, 3)), ("12.31.2031", date(2031, 3, 1))])
def test_with_dots_the_day_comes_first_unless_the_column_shows_otherwise(tmp_path, other, until):
    assert people_in_text(tmp_path, f"Name,Expires\nAda,03.01.2031\nBo,{other}\n")[0].membership.until == until


@pytest.mark.parametrize("heading", ["Membership", "Username", "Payroll", "Display name", "Member"])
def test_no_column_is_spliced_between_the_first_and_the_last_name(tmp_path, heading):
    assert people_in_text(tmp_path, f"First name,{heading},Last name\nAda,Gold,Lind\n")[0].name == "Ada Lind"


def test_only_headings_and_totals_are_skipped(tmp_path):
    names = ["Ann Wagstaff", "Count Basie", "Total Smith", "Cher", "Junior members", "Total: 4", "Page 1 of 2"]
    names += ["Total active: 8", "Total number of members", "Total former members: 2"]
    people = people_in_text(tmp_path, "\n".join(["Name", *names]))
    assert [each.name for each in people if not each.skipped] == names[:4]


@pytest.mark.parametrize("footer", ["Page 1 of 2", "Printed 03/01/2027"])
def test_former_members_go_on_past_the_foot_of_a_page(tmp_path, footer):
    people = people_in_text(tmp_path, f"Name\nFormer members\nAda\n{footer}\nBo\nNew members\nCy\n")
    assert [each.name for each in people if not (each.skipped or each.fault)] == ["Cy"]


@pytest.mark.parametrize("spelt", ["_x000D_", "_x000d_"])
def test_a_spelt_line_break_is_a_space_in_a_cell_and_in_a_heading(tmp_path, spelt):
    (ada,) = people_in_text(tmp_path, f"Full{spelt}name,End{spelt}date\nAda{spelt}Lind,2020-01-31\n")
    assert (ada.name, ada.membership.until) == ("Ada Lind", date(2020, 1, 31))


def test_a_total_is_skipped_beside_sums_of_money(tmp_path):
    people = people_in_text(tmp_path, "Name,Fee\nAda,£30\nTotal,£30\nAverage,EUR 30\nTOTAL (1),$3\n")
    assert [each.name for each in people if not each.skipped] == ["Ada"]


@pytest.mark.parametrize("heading", ["GDPR consent", "Consent form signed", "Biometric opt-in", "Face recognition"])
def test_a_refusal_in_any_consent_column_counts(tmp_path, heading):
    people = people_in_text(tmp_path, f"Name,{heading},Opted out\nAda,yes,\nBo,no,\nCy,yes,yes\n")
    assert [each.name for each in people if each.declined] == ["Bo", "Cy"]


@pytest.mark.parametrize("ref", ['="00456"', '"=""00456"""', "'00456"])
def test_a_ref_that_an_export_marks_as_text_keeps_its_zeros(tmp_path, ref):
    assert people_in_text(tmp_path, f"Ref,Name\n{ref},Ada\n")[0].ref == "00456"


@pytest.mark.parametrize(
    ("heading", "agreeing"),
    [("Face consent", ["Yes", "2026-01-05"]), ("Opted out", ["no", ""]), ("Marketing consent", None)],
)
def test_a_column_says_who_has_not_consented(tmp_path, heading, agreeing):
    cells = ["Yes", "2026-01-05", "no", "", "x", "pending"]
    people = people_in_text(tmp_path, f"Name,{heading}\n" + "\n".join(f"A{cell},{cell}" for cell in cells))
    assert [each.name[1:] for each in people if not each.declined] == (agreeing or cells)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Badge,Name\n07,Ada", ("07", None)),
        ("Badge,Name,Ref\n07,Ada,1", ("1", "07")),
        ("Badge,Name,Ref\nyes,Ada,1", ("1", None)),
    ],
)
def test_a_badge_is_the_ref_unless_there_is_another_number(tmp_path, text, numbers):
    (ada,) = people_in_text(tmp_path, text)
    assert (ada.ref, ada.membership.badge) == numbers


def test_a_sites_own_status_words_can_be_given_a_meaning(tmp_path):
    (path := tmp_path / "members.csv").write_text("Name,Status\nAda,Paid\nBo,OVERDUE\nCy,Trial\n")
    assert read_sheet(path).unused == ["Status"]
    sheet = read_sheet(path, {"paid": False, "overdue": True})
    assert sheet.own_statuses == ["Paid", "OVERDUE", "Trial"]
    rows = [(each.membership.suspended, bool(each.fault)) for each in sheet.listing().people]
    assert rows == [(False, False), (True, False), (None, True)]


def test_a_workbook_that_is_cut_short_locked_or_too_large_is_refused_with_the_cause(tmp_path, monkeypatch):
    path = save_workbook(tmp_path / "members.xlsx", [HEADINGS, [1, "Ada"]])
    whole = path.read_bytes()
    for content, cause in (whole[:-100], "damaged"), (b"\xd0\xcf\x11\xe0" + bytes(99), "has a password"):
        path.write_bytes(content)
        with pytest.raises(FileError, match=cause):
            people_in(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(1_000_001))
    monkeypatch.setattr(workbook, "MAX_UNPACKED_MB", 1)
    with pytest.raises(FileError, match="over the limit"):
        people_in(path)


@given(
    st.lists(
        st.lists(st.none() | st.integers(0, 3) | st.text("ABé /.#-", max_size=4), max_size=6),
        max_size=8,
    )
)
def test_every_row_with_anything_in_it_is_listed_once(tmp_path_factory, rows):
    rows = [[*HEADINGS, "Expires"], [9, "Zed"], *rows]
    people = people_in(save_workbook(tmp_path_factory.mktemp("sheet") / "members.xlsx", rows))
    filled = [line for line, row in enumerate(rows, 1) if any(cell is not None and str(cell).strip() for cell in row)]
    assert sorted(line for each in people for line in each.lines) == filled[1:]


@pytest.mark.parametrize(
    ("headings", "agreeing", "refusing"),
    [
        ("Face recognition (opt out)", "no", "yes"),
        ("Face recognition (opt-out Y/N)", "N", "Y"),
        ("Face recognition (tick to opt out)", "", "x"),
        ("Opted out of face recognition", "no", "yes"),
        ("Consent (withdrawn)", "", "2026-03-01"),
        ("Consent (given/declined)", "given", "declined"),
        ("Consent (can be withdrawn)", "yes (paper form)", "no"),
        ("Consent (Y if they opted out)", "signed", "Y"),
        ("Consent (parent/guardian)", "yes", "no"),
        ("Opted out", "-", "yes"),
        ("Consent (Y/N)", "Y", "Yes (withdrawn in May)"),
        ("Consent", "Yes (signed in person, 3rd March 2026)", "Yes (revoked 3 May)"),
        ("Consent", "Yes (on file)", "Yes (declined in December)"),
        ("Consent", "Yes (by email)", "Yes (except face)"),
        ("Consent", "2026-10-01", "0000-00-00"),
        ("Consent", "01/10/2026", "00/01/1900"),
        ("Consent (newsletter),Photo consent", "yes,yes", "yes,no"),
        ("Consent,Face recognition (declined)", "yes,", "yes,yes"),
    ],
)
def test_a_remark_in_a_consent_heading_hides_no_refusal(tmp_path, headings, agreeing, refusing):
    people = people_in_text(tmp_path, f"Name,{headings}\nAda,{agreeing}\nBo,{refusing}\n")
    assert [each.name for each in people if each.declined] == ["Bo"]


@pytest.mark.parametrize(
    "text",
    [
        "Employee name,Name (emergency contact)\nAda Byron,Bo Lind",
        "Name (next of kin),Employee\nBo Lind,Ada Byron",
        "Name,First name (parent),Last name (parent)\nAda Byron,Bo,Lind",
        "Student,Name (parent/guardian)\nAda Byron,Bo Lind",
        "Member,,Emergency contact\nRef,Full name,Name,Phone\n1,Ada Byron,Bo Lind,0",
        ",,In case of emergency\nRef,Full name,Name\n1,Ada Byron,Bo Lind",
        ",,Primary guardian\nRef,Full name,Name\n1,Ada Byron,Bo Lind",
        "Student,Name (parent1),Name (grandparent)\nAda Byron,Bo Lind,Cy Lind",
        ",,Parent/guardian: contact details\nRef,Student,Name\n1,Ada Byron,Bo Lind",
        ",Emergency Department staff list\nFirst name,Last name\nAda,Byron",
        "Staff list,Manager: Bo Lind\nRef,Name\n1,Ada Byron",
        ",Doctoral students\nRef,Name\n1,Ada Byron",
        "Name (as on passport),Display name\nAda Byron,Addie",
        "First name,Last name\nAda Byron,N/A",
        "Name (last),Name (first)\nByron,Ada",
        "Name (as on passport),ID\nAda Byron,1",
    ],
)
def test_a_remark_in_a_heading_gives_nobody_anothers_name(tmp_path, text):
    assert [each.name for each in people_in_text(tmp_path, text)] == ["Ada Byron"]


@pytest.mark.parametrize(
    "text", ["Valid until (inclusive)\nAda,2031-01-02", "Expiry (first aid),Valid until\nAda,2035-01-01,2031-01-02"]
)
def test_an_end_date_with_a_remark_counts_unless_there_is_a_plain_one(tmp_path, text):
    assert people_in_text(tmp_path, f"Name,{text}")[0].membership.until == date(2031, 1, 2)


def test_a_ref_with_a_remark_comes_before_a_badge_and_a_parents_photo_is_not_used(tmp_path):
    (ada,) = people_in_text(tmp_path, "Name,Badge,Staff ID (HR),Photo (parent)\nAda,9001,1,bo.jpg")
    assert (ada.ref, ada.membership.badge, ada.files) == ("1", "9001", [])


@pytest.mark.parametrize(
    ("text", "suspended"),
    [
        ("Status,Active\nAda,Gold,No", True),
        ("Status,Suspended\nAda,Cancelled,No", True),
        ("Status (set by manager)\nAda,Suspended (unpaid)", True),
        ("Status,Active (last 30 days)\nAda,Active (paid),No", False),
        ("Suspended,Blocked\nAda,No,Yes", True),
        ("Suspended,Status (HR)\nAda,No,Terminated", True),
        ("Status,Status (access)\nAda,Active,Blocked", True),
        ("Employee status,Status\nAda,Full-time,Terminated", True),
        ("Suspended,Active (1/0)\nAda,No,0", True),
        ("Status,Active (Y/N)\nAda,Gold,N", True),
        ("Status,Status (membership)\nAda,Gold,Cancelled", True),
        ("Status,Status (first aid)\nAda,Active,Expired", False),
        ("Status,Suspended (unpaid)\nAda,Active,Yes", True),
        ("Membership status,Student status\nAda,Active,Former", False),
    ],
)
def test_each_kind_of_status_column_can_suspend(tmp_path, text, suspended):
    assert people_in_text(tmp_path, f"Name,{text}")[0].membership.suspended is suspended


@pytest.mark.parametrize("status", ["Active (frozen)", "Active (on hold)", "Active (paused)"])
def test_a_status_that_its_remark_may_undo_is_refused(tmp_path, status):
    assert "not understood" in people_in_text(tmp_path, f"Name,Status\nAda,{status}\nBo,Active")[0].fault


def test_a_remark_keeps_a_group_and_an_end_date_from_meaning_none(tmp_path):
    ada, bo = people_in_text(tmp_path, "Name,Group,Expiry\nAda,Permanent (nights),\nBo,,Ongoing (until 2026-03-01)")
    assert list(ada.membership.groups) == ["Permanent (nights)"]
    assert "not a whole date" in bo.fault


def test_someone_elses_expiry_and_group_are_not_used(tmp_path):
    (ada,) = people_in_text(tmp_path, ",,Line manager\nName,Dept,Dept,Expiry (partner)\nAda,Lab,Board,2020-01-31")
    assert (ada.membership.groups, ada.membership.until) == (["Lab"], None)


def test_the_members_own_columns_may_follow_a_contacts(tmp_path):
    text = ",Emergency contact\nFull name,Name,Group,Expiry,Badge\nAda,Bo,Lab,2020-01-31"
    (ada,) = people_in_text(tmp_path, text)
    assert (ada.name, ada.membership.groups, str(ada.membership.until)) == ("Ada", ["Lab"], "2020-01-31")


def test_a_remark_on_no_badge_is_no_number(tmp_path):
    people = people_in_text(tmp_path, "Name,Ref,Badge\nAda,1,None (lost)\nBo,2,N/A (remote)\nCy,3,77")
    assert [each.membership.badge for each in people] == ["", None, "77"]


@pytest.mark.parametrize(("cell", "kept"), [("N/A", False), ("-", False), ("n.a.", False), ("NA", True)])
def test_a_cell_that_says_nothing_is_no_ref_and_no_group(tmp_path, cell, kept):
    (ada,) = people_in_text(tmp_path, f"Name,Staff ID,Team\nAda,{cell},{cell}\n")
    assert (ada.ref, ada.membership.groups) == ((cell, [cell]) if kept else (None, None))


def test_namesakes_without_refs_who_differ_in_any_column_are_not_made_one(tmp_path):
    people = people_in_text(
        tmp_path, "Name,Team,Born\nAda,Sales,1970\nAda,Stores,1999\nBo,Sales,1980\nBo,Stores,1980\n"
    )
    assert [(each.name, 'differ under "born"' in each.fault) for each in people] == [("Ada", True)] * 2 + [
        ("Bo", False)
    ]


def test_dates_that_a_foreign_spreadsheet_half_converted_are_refused():
    column = DateColumn(["2027-01-12", "03/25/2027", "2027-05-05"], is_workbook=True)
    assert (column.read("03/25/2027"), column.read("2027-05-05")) == (date(2027, 3, 25), date(2027, 5, 5))
    with pytest.raises(SidelongError, match="swapped"):
        column.read("2027-01-12")
    for cells in ["2027-04-01", "2027-07-01", "31/12/2027"], ["2027-04-01", "2027-01-13", "03/25/2027"]:
        assert DateColumn(cells, is_workbook=True).read("2027-04-01") == date(2027, 4, 1)


def test_a_placeholder_date_bars_nobody():
    assert [DateColumn([]).read(cell) for cell in ("01/01/1900", "1998-06-30")] == [None, date(1998, 6, 30)]
    with pytest.raises(SidelongError, match="in 1999"):
        DateColumn(["31/12/99"]).read("31/12/99")
