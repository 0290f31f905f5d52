"""A site that is handed to its staff: set up in the window, left for a week, and looked at on Monday."""

import json
import threading
import time
from datetime import date, timedelta

import pytest
from openpyxl import load_workbook
from PySide6.QtWidgets import QDialog

from core.gallery import Membership, export_archive, go_without_backups, import_archive
from core.gallery.access import NotAllowedError, Role, acting, acting_as
from core.gallery.logs import Means
from core.kiosk.delivery.destinations import configured, send_test, turn_off
from core.kiosk.doors import editing
from core.kiosk.doors.rules import Rule
from core.recognition.verdict import Outcome
from tests.support.attending import Clock, Door
from tests.support.commands import json_lines, run
from tests.support.dialogs import column_of, open_dialog, press, shown, type_twice
from tests.support.kiosk import track
from tests.support.receivers import Broker, eventually
from tests.support.window import click, question_in, until
from ui.operator.staff.dialogs import NewAccountDialog, StaffDialog
from ui.operator.staff.locking import Locking

PASSPHRASE = "eight or more"
# Britain's clocks go back on the last Sunday of October. The week's last night is an hour longer.
SUNDAY = max(day for number in range(25, 32) if (day := date(date.today().year + 1, 10, number)).weekday() == 6)
MONDAY = SUNDAY - timedelta(6)
STEP_HOURS = 2


@pytest.fixture
def in_britain(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("needs a time zone that can be set")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def gallery(in_britain, gallery, monkeypatch):
    monkeypatch.setattr("core.gallery.attempts.SCRYPT_COST", 16)
    gallery.staff.add("Meg", Role.MANAGER, PASSPHRASE)
    go_without_backups(gallery)
    for name, ref, group in ("Ada", "1", "Staff"), ("Nia", "2", "Nights"), ("Sam Stafford", "3", "Visitors"):
        gallery.enrol(name, ref=ref, membership=Membership((group,)))
    return gallery


def sign_in(desk, name):
    desk.window.findChild(Locking).lock()
    form = desk.window.sign_in
    until(lambda: form.name.findText(name) >= 0)
    form.name.setCurrentText(name)
    form.passphrase.setText(PASSPHRASE)
    click(form.enter)
    until(lambda: acting.get().name == name)


def set_up_the_desk_and_the_door(desk):
    click(desk.window.findChild(Locking).staff)
    staff = shown(desk.window, StaffDialog)
    click(staff.buttons["Add…"])
    new = shown(staff, NewAccountDialog)
    new.name.setText("Dan")
    type_twice(new.passphrase, PASSPHRASE)
    click(new.buttons["Add"])
    until(lambda: len(column_of(staff.table, 0)) == 2)
    staff.close()

    doors = open_dialog(desk, "Doors")
    doors.tabs.setCurrentIndex(1)
    until(doors.name.text)
    doors.name.setText("Front door")
    click(doors.buttons["Rename"])
    click(question_in(doors).buttons["Rename"])
    until(lambda: column_of(doors.kiosks, 0) == ["Front door"])
    doors.tabs.setCurrentIndex(0)
    for group, days, hours in ("Staff", range(5), "07:00-19:00"), ("Nights", [5], "22:00-07:00"):
        doors.kiosk.setCurrentText("Front door")
        doors.groups.setText(group)
        doors.hours.setText(hours)
        for number, box in enumerate(doors.days):
            box.setChecked(number in days)
        press(doors, "Add rule", "Saved")
    until(lambda: column_of(doors.rules, 2) == ["Mon-Fri", "Sat"])
    doors.close()
    editing.set_closed(desk.gallery, *[MONDAY + timedelta(3)] * 2, closed=True)


def be_refused(desk, path):
    window, gallery, ada = desk.window, desk.gallery, desk.gallery.find("Ada")
    for title in "Doors", "Archives", "Settings":
        desk.notices.withdraw("fault")
        click(window.header.screens[title])
        assert "Only a manager" in desk.notices.shown["fault"].label.text()
    assert not [each for each in window.findChildren(QDialog) if each.isVisible()]
    for act in (
        lambda: gallery.erase(ada.id),
        lambda: export_archive(gallery, path, PASSPHRASE),
        lambda: import_archive(gallery, path, PASSPHRASE),
        lambda: gallery.merge(ada, gallery.find("Nia")),
        lambda: gallery.change_settings(site_name="Mine"),
        lambda: gallery.staff.add("Eve", Role.MANAGER, PASSPHRASE),
        lambda: editing.add_rule(gallery, Rule()),
        lambda: turn_off(gallery, "mqtt"),
        lambda: send_test(gallery, "mqtt", configured(gallery, "mqtt")),
    ):
        with pytest.raises(NotAllowedError):
            act()


def live_through_the_week(gallery, clock):
    ada, nia, sam = (gallery.with_ref(ref) for ref in "123")
    clock.set(MONDAY, 0)
    door = Door(gallery, clock)
    fault, stranger = door.service.events.follow_fault, track(999, Outcome.UNKNOWN)
    plan = {(day, hour): [lambda: door.face(ada)] for day in range(6) for hour in (8, 16)}
    plan |= {
        (0, 6): [lambda: door.face(ada)],  # too early
        (0, 10): [lambda: door.face(sam)],  # in no rule
        (1, 8): [lambda: door.loop_video(ada)],
        (2, 10): [lambda: fault("The cable is out.")],
        (2, 14): [lambda: fault("")],
        (2, 16): [lambda: door.badge("1", Means.NUMBER)],
        (4, 12): [lambda: [(door.see(stranger), setattr(clock, "now_s", clock.now_s + 0.6)) for _ in range(3)]],
        (5, 22): [lambda: door.face(nia)],
        (6, 6): [lambda: door.face(nia)],  # still in her hours by the wall clock, nine hours later
        (6, 8): [lambda: door.face(nia)],
    }
    for day in range(7):
        for hour in range(0, 24, STEP_HOURS):
            clock.set(MONDAY + timedelta(day), hour)
            door.service.tick()
            for act in plan.get((day, hour), []):
                act()
                door.see()
            # An event would expire if the clock leapt while it was on its way.
            eventually(lambda: not any(each.name == "mqtt event" for each in threading.enumerate()))
            eventually(lambda: not gallery.deliveries.count("mqtt"))
    clock.set(SUNDAY + timedelta(1), 0)
    door.service.close()


def test_a_week_at_a_site(desk, gallery, tmp_path, monkeypatch):
    sign_in(desk, "Meg")
    set_up_the_desk_and_the_door(desk)
    with Broker() as broker:
        broker.set_up(gallery)
        sign_in(desk, "Dan")
        be_refused(desk, tmp_path / "stolen")
        monkeypatch.setattr("core.kiosk.health.pulse.SILENT_S", 3600 * (STEP_HOURS + 1))
        monkeypatch.setattr("core.kiosk.service.ALIVE_EVERY_S", 2 * 86_400)
        monkeypatch.setattr("core.kiosk.delivery.message.FRESH_S", 60.0)
        with acting_as(None):
            live_through_the_week(gallery, Clock(monkeypatch))
        broker.wait_for("stopped")

    admits = [json.loads(each.payload) for each in broker.messages if each.topic == "sidelong/Front_door/admit"]
    assert [
        (each["name"], date.fromisoformat(each["time"][:10]).weekday(), each["time"][11:16]) for each in admits
    ] == [
        *(
            ("Ada", day, at)
            for day, at in [(0, "08:00"), (0, "16:00"), (1, "16:00"), (2, "08:00"), (4, "08:00"), (4, "16:00")]
        ),
        ("Nia", 5, "22:00"),
        ("Nia", 6, "06:00"),
    ]
    assert "turn" in [event["live_by"] for event in broker.of_kind("match")]
    assert {event["reason"] for event in broker.of_kind("refused")} == {"hours", "no_rule", "closed"}
    device = json.loads(next(each.payload for each in broker.messages if each.topic.endswith("Front_door/config")))
    assert device["components"]["alive"]["state_topic"] in {each.topic for each in broker.messages}

    health = open_dialog(desk, "Health")
    until(health.summary.text)
    rows = {row[0][:3]: row for row in zip(*(column_of(health.days, number) for number in range(11)), strict=True)}
    assert (rows["Wed"][2], rows["Wed"][5], rows["Wed"][10]) == ("00:00-24:00", "1", "10:00-14:00 The cable is out.")
    assert (rows["Fri"][7], rows["Thu"][8], rows["Mon"][8]) == ("1", "2", "2")
    assert health.attention.text() == "Nothing needs attention."
    health.close()
    week = "--hours", "--by", "week", "--since", MONDAY, "--until", SUNDAY
    with acting_as(None):
        totals = {line["name"]: round(line["hours"], 1) for line in json_lines("visits", *week)}
        assert totals == {"Ada": 32, "Nia": 9}
        run("visits", *week, "--group", "Staff", "--export", tmp_path / "week.xlsx")
    heading, *lines = load_workbook(tmp_path / "week.xlsx").active.values
    assert [(line[heading.index("name")], round(line[heading.index("hours")], 1)) for line in lines] == [("Ada", 32)]
