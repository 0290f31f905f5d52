import csv
from datetime import date, datetime, timedelta

import pytest
from openpyxl import load_workbook
from PySide6.QtCore import QDate, Qt
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMenu

from core.attendance.checking import log_by_hand, log_once
from core.attendance.help_calls import HelpCalls, Reason
from core.attendance.periods import Period
from core.gallery import open_gallery
from core.gallery.logs import Direction
from tests.support.captures import enrol_noise
from tests.support.custody import Calendar
from tests.support.dialogs import column_of, open_dialog, press, shown
from tests.support.platforms import IS_WINDOWS, is_private
from tests.support.window import all_text, click, question_in, until
from ui.operator.attendance.roll_call_dialog import RollCallDialog

XLSX, CSV = range(2)  # lines of the export menu


def export(dialog, page, kind, path, outcome):
    click(page.export)
    menu = shown(page, QMenu)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[kind]).center())
    chooser = shown(dialog, QFileDialog)
    chooser.focusWidget().setText(str(path))
    chooser.accept()
    until(lambda: outcome in dialog.outcome.text())


def test_visits_are_filtered_and_the_export_has_all_that_match(desk, gallery, tmp_path, monkeypatch):
    formula, marked = enrol_noise(gallery, "=1+1"), enrol_noise(gallery, "<b>O'Neil</b>")
    with monkeypatch.context() as patch:
        Calendar(patch).days = -3
        gallery.visits.record(formula)
    for person in formula, marked:
        gallery.visits.record(person)
    dialog = open_dialog(desk, "Visits")
    until(lambda: column_of(dialog.log.table, 1) == ["<b>O'Neil</b>", "=1+1"])
    dialog.log.filter.period.setCurrentText("Between")
    for field in dialog.log.filter.first_day, dialog.log.filter.last_day:
        field.setDate(QDate.currentDate().addDays(-3))
    until(lambda: column_of(dialog.log.table, 1) == ["=1+1"])
    monkeypatch.setattr("ui.operator.attendance.log_page.MAX_ROWS", 1)
    dialog.log.filter.period.setCurrentText("Last 7 days")
    dialog.log.filter.search.setText("1+")
    until(lambda: "The export has them all" in dialog.log.count.text())
    export(dialog, dialog.log, CSV, tmp_path / "week", "Wrote 2 rows")
    with (tmp_path / "week.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["'=1+1"] * 2


def test_one_of_two_namesakes_is_checked_in_by_hand_once_and_goes_when_erased(desk, gallery):
    enrol_noise(gallery, "李雷", ref="first")
    second = enrol_noise(gallery, "李雷", ref="second")
    dialog = open_dialog(desk, "Visits")
    press(dialog, "Check in", "Choose the person")
    for outcome in "李雷 is checked in", "already":
        dialog.by_hand.picker.search.setText("SECOND")
        press(dialog, "Check in", outcome)
    assert [(visit.person, visit.by_hand) for visit in gallery.visits.read()] == [(second, True)]
    until(lambda: column_of(dialog.log.table, 4) == ["By hand"])
    gallery.erase(second.id)
    until(lambda: len(dialog.by_hand.picker.table.found) == 1)
    assert not column_of(dialog.log.table, 1)
    assert "李雷" not in all_text(dialog)


def test_a_flagged_day_is_corrected_and_exported_and_a_wrong_visit_removed(desk, gallery, tmp_path):
    day = date.today() - timedelta(days=3)
    log_by_hand(gallery, gallery.enrol("Ada"), Direction.IN, f"{day} 09:00")
    dialog = open_dialog(desk, "Visits")
    dialog.tabs.setCurrentWidget(dialog.hours)
    until(lambda: column_of(dialog.hours.table, 5) == ["! Missing check-out"])
    dialog.hours.table.selectRow(0)
    press(dialog, "Check out", "is not a time")
    dialog.by_hand.when.setText(f"{day} 06:00")
    press(dialog, "Check out", "before this stay's check-in")
    dialog.by_hand.when.setText(f"{day} ")
    QTest.keyClicks(dialog.by_hand.when, "17:30")
    press(dialog, "Check out", "Ada is checked out")
    until(lambda: dialog.hours.summary.text() == "8.50 hours.")
    assert dialog.hours.chart.totals == [(day, 8.5, 0)]
    export(dialog, dialog.hours, XLSX, tmp_path / "hours", "Wrote 1 row")
    assert load_workbook(tmp_path / "hours.xlsx").active["E2"].value == 8.5
    dialog.tabs.setCurrentWidget(dialog.log)
    dialog.log.filter.period.setCurrentText("All")
    until(lambda: column_of(dialog.log.table, 3) == ["Out", "In"])
    dialog.log.table.selectRow(0)
    click(dialog.log.remove)
    click(question_in(dialog).buttons["Remove"])
    until(lambda: column_of(dialog.log.table, 3) == ["In"])


def test_last_months_hours_are_sorted_and_their_export_ends_the_warning(desk, gallery, tmp_path, monkeypatch):
    monkeypatch.setattr("ui.operator.attendance.hours_page.MAX_ROWS", 2)
    first = datetime.fromordinal(Period.MONTH.around(date.today(), back=1)[0].toordinal()).astimezone()
    for name, hours in ("Ada", 2), ("Bo", 1), ("Cy", 5):
        person = gallery.enrol(name)
        for day in first, first + timedelta(days=9):
            gallery.visits.record(person, at=day)
            gallery.visits.record(person, direction=Direction.OUT, at=day + timedelta(hours=hours))
    gallery.change_settings(hours_warning_days=90)
    until(lambda: "never exported" in all_text(desk.window))
    dialog = open_dialog(desk, "Visits")
    dialog.tabs.setCurrentWidget(page := dialog.hours)
    page.filter.period.setCurrentText("Last month")
    page.by.setCurrentText("By month")
    until(lambda: column_of(page.table, 3) == ["4.00", "2.00"])
    page.table.horizontalHeader().setSortIndicator(3, Qt.SortOrder.DescendingOrder)
    until(lambda: column_of(page.table, 3) == ["10.00", "4.00"])
    export(dialog, page, XLSX, tmp_path / "hours", "Wrote 3 rows")
    until(lambda: "never exported" not in all_text(desk.window))


def test_the_desk_follows_another_programs_visits_and_prints_a_roll_call(desk, gallery, tmp_path):
    panel, ada = desk.window.today, gallery.enrol("Ada")
    with open_gallery() as kiosk:
        for who in ada, "Grace", "Hal":
            log_once(kiosk, who)
    until(lambda: column_of(panel.table, 0) == ["Ada", "Grace (guest)", "Hal (guest)"])
    panel.table.selectRow(1)
    click(panel.check_out)
    until(lambda: panel.here.accessibleName() == "2 here now")
    gallery.erase(ada.id)
    until(lambda: column_of(panel.table, 0) == ["Hal (guest)"])
    click(panel.roll_call)
    if IS_WINDOWS:
        pytest.skip("the print dialog is the system's own, and needs a printer")
    click(shown(desk.window, RollCallDialog).buttons["Print…"])
    dialog = shown(desk.window, QPrintDialog)
    dialog.printer().setOutputFormat(QPrinter.OutputFormat.PdfFormat)
    dialog.printer().setOutputFileName(str(tmp_path / "roll.pdf"))
    dialog.done(QPrintDialog.DialogCode.Accepted)
    until(lambda: gallery.audit()[0][1:4] == ("print roll call", None, "here: 1"))
    assert (tmp_path / "roll.pdf").read_bytes().startswith(b"%PDF")
    assert is_private(tmp_path / "roll.pdf")


def test_calls_for_help_show_until_they_are_answered(desk, gallery):
    strip = desk.window.help
    with open_gallery() as elsewhere:
        HelpCalls(elsewhere).call(Reason.MEMBERSHIP, elsewhere.enrol("<b>Ada</b>"), kiosk="side door")
    HelpCalls(gallery).call(Reason.ASKED, kiosk="front")
    until(lambda: "1 more" in strip.label.text())
    assert "side door" in strip.label.text()
    assert "<b>Ada</b>" in strip.label.text()
    click(strip.answer)
    until(lambda: "Someone asked for help" in strip.label.text())
    click(strip.answer)
    until(strip.isHidden)
    assert HelpCalls(gallery).waiting() == []


def test_the_consent_notice_shows_only_during_an_enrolment_and_its_tick_goes_with_it(desk):
    enrol, today = desk.window.enrol, desk.window.today
    assert (enrol.notice.isVisible(), today.isVisible()) == (False, True)
    QTest.keyClicks(enrol.name, "Ada")
    assert (enrol.notice.isVisible(), today.isVisible()) == (True, False)
    enrol.consent.setChecked(True)
    QTest.keyClick(enrol.name, Qt.Key.Key_Escape)
    assert (enrol.notice.isVisible(), today.isVisible(), enrol.consent.isChecked()) == (False, True, False)


def test_namesakes_who_are_here_are_told_apart_by_their_refs(desk, gallery):
    for name, ref in ("Ada", "1"), ("Sam", "2"), ("Sam", "3"):
        log_by_hand(gallery, gallery.enrol(name, ref=ref), Direction.IN, None)
    until(lambda: sorted(column_of(desk.window.today.table, 0)) == ["Ada", "Sam (2)", "Sam (3)"])


def test_a_flagged_rows_day_stays_with_its_person_and_goes_with_them(desk, gallery):
    day, ada, bo = date.today() - timedelta(days=3), gallery.enrol("Ada"), gallery.enrol("Bo")
    for who, direction, hour in (ada, Direction.IN, 9), (bo, Direction.IN, 9), (bo, Direction.OUT, 12):
        log_by_hand(gallery, who, direction, f"{day} {hour}:00")
    dialog = open_dialog(desk, "Visits")
    dialog.tabs.setCurrentWidget(dialog.hours)
    table, form = dialog.hours.table, dialog.by_hand
    until(lambda: sorted(column_of(table, 1)) == ["Ada", "Bo"])
    for name in "Ada", "Bo":
        table.selectRow(column_of(table, 1).index(name))
    assert (form.picker.table.person, form.when.text()) == (None, "")
    table.selectRow(column_of(table, 1).index("Ada"))
    QTest.keyClicks(form.when, "17:00")
    QTest.keyClicks(form.guest, "Jo")
    assert form.when.text() == f"{day} 17:00"
    for name in "Bo", "Ada":
        table.selectRow(column_of(table, 1).index(name))
    form.when.selectAll()  # as Tab does
    QTest.keyClicks(form.when, "17:30")
    press(dialog, "Check out", "Ada is checked out")
    assert gallery.visits.read(person=ada)[0].at.astimezone().date() == day
