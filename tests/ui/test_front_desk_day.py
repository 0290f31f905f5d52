"""One day at a front desk, from the office's sheet to an erasure, through the windows and real receivers."""

import csv
import io
import time
import zipfile
from datetime import date, datetime, timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from core.gallery.clock import DAY_S
from sensors.simulator import CAST
from tests.support.commands import json_lines
from tests.support.custody import Calendar
from tests.support.dialogs import column_of, open_dialog, press, shown
from tests.support.files import save_capture, save_workbook
from tests.support.keys import scan
from tests.support.receivers import Broker, WebhookReceiver
from tests.support.window import SteeredCamera, all_text, click, drop, frame_of, question_in, until
from ui.operator.actions.screens import Screens
from ui.operator.members.record import DetailsDialog
from ui.operator.members.sheet_dialog import SheetDialog

ADA, BO, CY, STRANGER = CAST[:4]
DAY = date.today() + timedelta(days=1)


class CalendarTime(datetime):
    """Lets the receiver's library check signatures by the moved clock."""

    @classmethod
    def now(cls, tz=None):
        return cls.fromtimestamp(time.time(), tz)


class FrontDesk:
    """What the operator and the visitors do."""

    def __init__(self, desk, monkeypatch):
        self.desk, self.window, self.gallery = desk, desk.window, desk.gallery
        self.camera, self._calendar = SteeredCamera(frame_of()), Calendar(monkeypatch)
        monkeypatch.setattr("standardwebhooks.webhooks.datetime", CalendarTime)
        monkeypatch.setattr("core.kiosk.attendant.STUCK_S", 0)
        monkeypatch.setattr("core.kiosk.attendant.REPLY_S", 0.05)
        monkeypatch.setattr(desk.window, "screen", lambda: None)  # which makes the one screen a spare
        desk.gallery.pin.set("2468")
        desk.feed.play(self.camera)

    def set_clock(self, clock):
        self._calendar.days += (datetime.fromisoformat(f"{DAY} {clock}").timestamp() - time.time()) / DAY_S

    def select(self, text, count=1):
        table = self.window.people.table
        table.search.setText(text)
        until(lambda: len(table.found) == count)
        table.selectAll() if count > 1 else table.chosen.emit(table.found[0].id)

    def answer(self, *texts):
        for text in texts:
            click(question_in(self.window).buttons[text])

    def start_kiosk(self, direction):
        self.gallery.change_settings(kiosk_direction=direction)
        click(open_dialog(self.desk, "Kiosk").buttons["Start anyway"])
        self.screen = until(lambda: self.window.findChild(Screens).kiosk).screen

    def stop_kiosk(self):
        click(self.window.header.screens["Kiosk"])
        self.answer("Stop the kiosk")

    def says(self, words):
        until(lambda: words in " ".join(self.screen.board.message[2:6]))

    def walk_up(self, person, clock, words):
        self.set_clock(clock)
        self.camera.frame = frame_of(person)
        self.says(words)

    def walk_off(self):
        self.camera.frame = frame_of()
        self.says("here Stand in front")

    def is_here(self, *names):
        until(lambda: column_of(self.window.today.table, 0) == list(names))


def import_the_sheet(front, folder):
    for stem, person in ("ada", ADA), ("cy", CY):
        save_capture(folder / "photos", stem, frame_of(person))
    rows = [
        ["Members, January"],
        ["Member No", "First name", "Last name", "Photo", "Expires"],
        [1001, "Ada", "Müller", "ada_color.png"],
        [1002, "Bo", "Lind", "lost.jpg"],
        [1003, "Cy", "Okafor", "cy_color.png", datetime.now()],  # it ends tonight
        [1010, "Ada", "Muller", "ada_color.png"],
        *([2000 + number, "Member", f"No {number}"] for number in range(56)),
    ]
    drop(front.window, save_workbook(folder / "members.xlsx", rows))
    sheet = shown(front.window, SheetDialog)
    until(lambda: sheet.account.rows)
    click(sheet.attest)
    press(sheet, "Import", "Done.")
    assert sheet.account.summary.text() == "Result of 60 rows: 60 added"
    assert "lost.jpg: there is no such file" in " ".join(column_of(sheet.account.table, 4))
    sheet.close()
    until(lambda: len(front.window.people.table.found) == 60)


def merge_the_duplicate_and_capture_the_missing_face(front):
    people, form = front.window.people, front.window.enrol
    people.filter.setCurrentText("Likely duplicates")
    front.select("", count=2)
    next(action for action in people.menu.actions() if "Merge" in action.text()).trigger()
    front.answer("Keep the left", "Merge")
    people.filter.setCurrentText("Everyone")
    until(lambda: len(people.table.found) == 59)

    front.camera.frame = frame_of(BO)
    QTest.keyClicks(form.ref, "1002")
    QTest.keyClick(form.ref, Qt.Key.Key_Return)
    assert form.name.text() == "Bo Lind"
    click(form.consent)
    click(form.capture)
    until(lambda: front.window.matches.verdict.text() == "Bo Lind" and not form.busy)
    front.camera.frame = frame_of()
    until(lambda: not front.desk.feed.scene.tracks)


def renew_the_membership(front):
    click(front.window.help.answer)
    until(lambda: front.window.person.name.text() == "Cy Okafor")
    click(front.window.person.edit)
    details = shown(front.window, DetailsDialog)
    click(details.last_day.ends)
    click(details.buttons["Save"])
    until(lambda: front.gallery.with_ref("1003").may_enter)


def hand_over_and_erase(front, path):
    front.select("muller")
    click(front.window.person.copy)
    dialog = shown(front.window, QFileDialog)
    dialog.focusWidget().setText(str(path))
    dialog.accept()
    until(path.exists)
    click(front.window.person.erase)
    front.answer("Erase")
    until(lambda: len(front.window.people.table.found) == 58)


def test_a_day_at_the_front_desk(desk, tmp_path, monkeypatch):
    front = FrontDesk(desk, monkeypatch)
    import_the_sheet(front, tmp_path)
    merge_the_duplicate_and_capture_the_missing_face(front)

    with WebhookReceiver() as hook, Broker() as broker:
        receivers = hook, broker
        for receiver in receivers:
            receiver.set_up(desk.gallery)
        front.start_kiosk("in")
        front.walk_up(ADA, "08:00", "Ada Müller You are checked in.")
        until(lambda: all(each.of_kind("match") and each.of_kind("visit") for each in receivers))
        front.walk_up(CY, "08:20", "Please see the desk")
        until(lambda: "Cy Okafor was sent to the desk" in desk.window.help.label.text())
        assert desk.window.matches.detail.text().startswith("Membership ended")
        until(lambda: all(each.of_kind("refused") for each in receivers))
        front.walk_off()
        renew_the_membership(front)

        for receiver in receivers:
            receiver.stop()
        front.walk_up(CY, "08:30", "Cy Okafor You are checked in.")
        front.walk_up(BO, "09:00", "Bo Lind You are checked in.")
        front.walk_up(STRANGER, "09:30", "Sorry, we don’t recognise you")
        until(lambda: "Someone was not recognised" in desk.window.help.label.text())
        front.walk_off()
        front.set_clock("10:00")
        scan(front.screen, "2007\r")
        front.is_here("Ada Müller", "Bo Lind", "Cy Okafor", "Member No 7")
        until(lambda: "Webhook is failing" in all_text(desk.window))
        front.stop_kiosk()

        for receiver in receivers:
            receiver.start()
        front.start_kiosk("out")
        front.set_clock("12:15")
        scan(front.screen, "2007\r")
        front.is_here("Ada Müller", "Bo Lind", "Cy Okafor")
        front.walk_up(ADA, "16:30", "Ada Müller You are checked out.")
        until(lambda: all(len(each.of_kind("match")) == 2 for each in receivers))
        front.walk_up(CY, "17:45", "Cy Okafor You are checked out.")
        until(lambda: all(len(each.of_kind("match")) == 3 for each in receivers))
        logged = {visit.id: (visit.person.ref, visit.direction, visit.means) for visit in desk.gallery.visits.read()}
        until(lambda: all({event["event_id"] for event in each.of_kind("visit")} >= set(logged) for each in receivers))
        front.walk_off()
        front.stop_kiosk()

    assert [means for _, _, means in logged.values()].count("badge") == 2
    for receiver in receivers:
        sent = {each["event_id"]: (each["ref"], each["direction"], each["means"]) for each in receiver.of_kind("visit")}
        assert sent == logged
        # None for the refusal or the badge, and none made up for after the outage.
        assert [event["ref"] for event in receiver.of_kind("match")] == ["1001", "1001", "1003"]
        assert receiver.of_kind("unknown") == []

    front.set_clock("23:59")
    desk.gallery.change_settings(longest_stay_hours=12)  # Bo's check-out is now overdue
    report = json_lines("visits", "--hours")
    assert [(row["ref"], row["missing_check_out"]) for row in report if not row["hours"]] == [("1002", True)]
    visits = open_dialog(desk, "Visits")
    visits.tabs.setCurrentWidget(visits.hours)
    visits.hours.filter.period.setCurrentText("All")
    until(lambda: column_of(visits.hours.table, 5) == ["", "! Missing check-out", "", ""])
    visits.hours.table.selectRow(1)
    QTest.keyClicks(visits.by_hand.when, "15:00")
    press(visits, "Check out", "Bo Lind is checked out")
    until(lambda: column_of(visits.hours.table, 5) == [""] * 4)
    assert list(map(float, column_of(visits.hours.table, 3))) == pytest.approx([8.5, 6, 9.25, 2.25], abs=0.03)
    visits.close()

    hand_over_and_erase(front, tmp_path / "ada.zip")
    with zipfile.ZipFile(tmp_path / "ada.zip") as copy:
        theirs = list(csv.DictReader(io.StringIO(copy.read("visits.csv").decode("utf-8-sig"))))
    assert [(row["time"][11:15], row["direction"]) for row in theirs] == [("16:3", "out"), ("08:0", "in")]
    assert [row["ref"] for row in json_lines("visits", "--hours")] == ["1002", "1003", "2007"]
    until(lambda: not any("Müller" in all_text(window) for window in QApplication.topLevelWidgets()))
