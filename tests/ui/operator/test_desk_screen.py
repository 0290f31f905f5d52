"""What the desk does from the main window: checking in, the roll call, and a walk-in's membership."""

from datetime import date, datetime

import pytest

from core.attendance.help_calls import HelpCalls, Reason
from core.attendance.roll_call import RollCall
from core.attendance.today import read_today
from core.gallery import Membership
from sensors.simulator import CAST
from tests.support.dialogs import column_of, open_dialog, shown, tick
from tests.support.window import all_text, click, frame_of, question_in, until
from ui.operator.attendance.roll_call_dialog import RollCallDialog
from ui.operator.members.record import DetailsDialog
from ui.operator.wording import initials


def select(desk, person):
    desk.window.people.table.chosen.emit(person.id)
    return desk.window.person


def test_a_member_shows_their_last_visit_and_is_checked_in_with_a_click(desk, gallery):
    ada, bo = gallery.enrol("Ada"), gallery.enrol("Bo", membership=Membership(suspended=True))
    gallery.visits.record(ada, at=datetime(2024, 3, 1, 9, 30).astimezone())
    panel = select(desk, ada)
    until(lambda: panel.last_visit.text() == "Checked in 1 Mar 2024, 09:30")
    click(panel.check_in)
    until(lambda: "today" in panel.last_visit.text())
    click(select(desk, bo).check_in)
    question = question_in(desk.window)
    until(lambda: panel.last_visit.text() == "No visit is logged")
    click(question.buttons["Check in anyway"])
    until(lambda: column_of(desk.window.latest.table, 0) == ["Bo", "Ada", "Ada"])
    gallery.erase(ada.id)
    until(lambda: column_of(desk.window.latest.table, 0) == ["Bo"])


@pytest.mark.parametrize(("width_px", "shows_kiosk"), [(1280, False), (1440, False), (1920, True)])
def test_the_latest_visits_keep_room_for_names(desk, width_px, shows_kiosk):
    desk.window.resize(width_px, 1000)
    table = desk.window.latest.table
    until(lambda: table.isVisible() and table.columnWidth(0) >= 100 and table.isColumnHidden(4) != shows_kiosk)


def test_a_badge_number_is_given_in_the_details(desk, gallery):
    click(select(desk, ada := gallery.enrol("Ada", ref="1")).edit)
    dialog = shown(desk.window, DetailsDialog)
    dialog.badge.setText("0099")
    click(dialog.buttons["Save"])
    assert until(lambda: gallery.with_badge("0099")).id == ada.id


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_walk_in_gets_groups_and_a_last_day_and_the_next_does_not(desk, camera, gallery, is_listed):
    if is_listed:
        gallery.enrol("Ada", ref="1")
    form, camera.frame = desk.window.enrol, frame_of(CAST[0])
    for field, text in (form.name, "Ada"), (form.ref, "1"), (form.groups, "Pool, Gym"):
        field.setText(text)
    form.last_day.show_day(date(2099, 1, 31))
    click(form.consent)
    click(form.capture)
    until(lambda: not form.name.text())
    (ada,) = gallery.people()
    assert (ada.has_face, ada.membership) == (True, Membership(("Gym", "Pool"), date(2099, 1, 31)))
    assert (form.groups.text(), form.last_day.until) == ("", "")


def test_the_roll_call_is_ticked_on_screen_and_outlasts_its_dialog(desk, gallery):
    for who in gallery.enrol("Ada"), "Grace":
        gallery.visits.record(who)
    click(desk.window.today.roll_call)
    dialog = shown(desk.window, RollCallDialog)
    until(lambda: dialog.count.text() == "0 of 2 accounted for")
    tick(dialog.table, 0, 0)
    dialog.close()
    click(desk.window.today.roll_call)
    dialog = shown(desk.window, RollCallDialog)
    click(dialog.only_missing)
    gallery.visits.record("Hal")
    until(lambda: column_of(dialog.table, 0) == ["Grace", "Hal"])
    assert "1 of 3 accounted for" in all_text(dialog)
    tick(dialog.table, 0, 0)
    assert column_of(dialog.table, 0) == ["Grace", "Hal"]  # so that a double click cannot tick Hal
    until(lambda: column_of(dialog.table, 0) == ["Hal"])


def test_an_old_roll_calls_ticks_are_dropped(gallery, monkeypatch):
    gallery.visits.record("Grace")
    roll_call, (grace,) = RollCall(), read_today(gallery).here
    roll_call.tick(grace, True)
    monkeypatch.setattr("core.attendance.roll_call.LAPSE_S", -1)
    roll_call.resume()
    assert not roll_call.is_ticked(grace)


def test_a_dialog_gives_way_to_a_call_for_help(desk, gallery):
    dialog, strip = open_dialog(desk, "Visits"), desk.window.help
    dialog.move(desk.window.pos())
    HelpCalls(gallery).call(Reason.ASKED)
    until(lambda: strip.isVisible() and dialog.y() >= strip.mapToGlobal(strip.rect().bottomLeft()).y())


def test_initials_are_those_of_the_first_and_the_last_word():
    assert list(map(initials, ["ada van Müller", "Cher", "李雷", "Bo (temp)", "-"])) == ["AM", "C", "李", "B", ""]
