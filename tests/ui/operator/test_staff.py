import time

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from core.gallery.access import NOBODY, Role, acting, acting_as
from core.gallery.pulses import Fault, Run
from sensors.simulator import CAST
from tests.support.captures import enrol_noise
from tests.support.dialogs import column_of, open_dialog, shown, type_twice
from tests.support.live import enrol_portrait
from tests.support.window import SteeredCamera, click, frame_of, question_in, until
from ui.operator.actions.reporting import Reporting
from ui.operator.actions.sources import Sources
from ui.operator.inspector.dialog import InspectorDialog
from ui.operator.staff.dialogs import ChangePassphraseDialog, NewAccountDialog, StaffDialog
from ui.operator.staff.locking import Locking
from ui.widgets.dialogs import Question

PASSPHRASES = {"Meg": "the manager's", "Dan": "the desk's own"}


@pytest.fixture
def gallery(gallery, monkeypatch):
    monkeypatch.setattr("core.gallery.attempts.SCRYPT_COST", 16)
    monkeypatch.setattr("ui.operator.staff.locking.CHECK_MS", 20)
    gallery.staff.add("Meg", Role.MANAGER, PASSPHRASES["Meg"])
    gallery.staff.add("Dan", Role.DESK, PASSPHRASES["Dan"])
    gallery.visits.record(enrol_noise(gallery, "Ada"))
    return gallery


def sign_in(desk, name):
    form = desk.window.sign_in
    form.name.setCurrentText(name)
    form.passphrase.setText(PASSPHRASES[name])
    click(form.enter)
    until(lambda: acting.get().name == name)


def select_ada(desk):
    until(lambda: desk.window.people.table.found)
    desk.window.people.table.chosen.emit(desk.gallery.find("Ada").id)
    until(desk.window.person.erase.isVisible)


def test_it_starts_locked_and_shows_only_who_is_here(desk):
    window = desk.window
    assert until(lambda: column_of(window.today.table, 0)) == ["Ada"]
    assert (window.today.roll_call.isVisible(), window.today.check_out.isEnabled()) == (True, False)
    assert not window.today.arrived.isEnabled()
    assert not any(
        [window.people.isVisible(), window.header.isVisible(), window.live.isVisible(), window.acceptDrops()]
    )
    window.sign_in.passphrase.setText("a guess")
    click(window.sign_in.enter)
    until(lambda: "wrong" in window.sign_in.outcome.text())
    assert (acting.get(), window.sign_in.passphrase.text()) == (NOBODY, "")
    sign_in(desk, "Dan")
    assert all(each.isVisible() for each in (window.people, window.today))


def test_signing_in_and_locking_keep_the_size_of_the_window(desk):
    size = desk.window.size()
    sign_in(desk, "Dan")
    assert desk.window.size() == size
    desk.window.findChild(Locking).lock()
    assert desk.window.size() == size


def test_a_locked_window_tells_of_a_silent_kiosk_but_not_of_a_fault(desk, gallery):
    now_s, notices = time.time(), desk.window.locked_notices
    door = Run("r1", "Door", now_s - 900, now_s - 600)
    gallery.pulses.save([door, Run("r2", "Gate", now_s - 900, now_s, faults=[Fault("About Ada", now_s)])])
    desk.window.findChild(Reporting)._check_kiosks()
    until(lambda: "kiosk Gate" in desk.notices.shown)
    (notice,) = notices.shown.values()
    assert (acting.get(), notice.isVisible(), notice.buttons) == (NOBODY, True, {})
    assert notice.label.text().startswith("The kiosk Door has been silent since")
    door.until_s = time.time()
    gallery.pulses.save([door])
    desk.window.findChild(Reporting)._check_kiosks()
    until(lambda: not notices.isVisible())


def test_the_desk_is_refused_and_the_audit_log_names_the_manager(desk, gallery):
    window = desk.window
    sign_in(desk, "Dan")
    select_ada(desk)
    screens = [window.header.screens[title] for title in ("Settings", "Archives", "Doors")]
    for button in *screens, window.person.erase, window.person.withdraw, window.person.copy:
        desk.notices.withdraw("fault")
        click(button)
        assert "Only a manager" in desk.notices.shown["fault"].label.text()
    click(window.header.screens["Kiosk"])
    assert "A manager sets one" in desk.notices.shown["fault"].label.text()
    assert not [each for each in window.findChildren(QDialog) if each.isVisible()]
    click(window.findChild(Locking).lock_now)
    sign_in(desk, "Meg")
    assert "fault" not in desk.notices.shown
    click(window.person.withdraw)
    click(question_in(window).buttons["Withdraw"])
    until(lambda: "Face withdrawn" in window.person.consent.text())
    assert (gallery.audit()[0].action, gallery.audit()[0].operator.partition(" (")[0]) == ("withdraw", "Meg")


def test_the_desk_is_refused_an_export_or_an_ip_camera_before_it_is_asked_anything(desk, tmp_path):
    sign_in(desk, "Dan")
    visits = open_dialog(desk, "Visits")
    for page in visits.log, visits.hours:
        visits.tabs.setCurrentWidget(page)
        visits.say("")
        click(page.export)
        assert "Only a manager may export" in visits.outcome.text()
        assert QApplication.activePopupWidget() is None
    visits.close()

    enrol_portrait(desk.recogniser, CAST[0], "Bea")
    desk.window.people.table.chosen.emit(desk.gallery.find("Bea").id)
    click(desk.window.person.views.inspect)
    inspector = shown(desk.window, InspectorDialog)
    click(inspector.save_mesh)
    assert "Only a manager may export" in inspector.news.text()
    inspector.close()

    preferences = QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)
    Sources(desk, preferences, list).play(SteeredCamera(frame_of()), spec="test")
    picker = desk.window.header.source
    picker.activated.emit(picker.findText("Use an IP camera…"))
    assert "Only a manager" in desk.notices.shown["fault"].label.text()
    assert not [each for each in desk.window.findChildren(QDialog) if each.isVisible()]


def test_left_alone_it_locks_and_keeps_a_dialog_only_for_the_same_person(desk):
    locking = desk.window.findChild(Locking)
    sign_in(desk, "Meg")
    settings, closed = open_dialog(desk, "Settings"), []
    settings.rejected.connect(lambda: closed.append(True))
    until(lambda: QApplication.focusWindow() is settings.windowHandle())
    locking._used_s -= 200
    QTest.keyClick(settings.windowHandle(), Qt.Key.Key_Shift)
    locking._used_s -= 200
    locking._check()
    assert settings.isVisible()
    locking._used_s -= 101
    until(lambda: acting.get() == NOBODY)
    late = Question(settings, "A job has ended", "It names Ada.")
    late.open()
    until(lambda: not (settings.isVisible() or late.isVisible() or QApplication.activeModalWidget()))
    sign_in(desk, "Meg")
    assert (settings.isVisible(), late.isVisible(), closed) == (True, True, [])
    locking.lock()
    sign_in(desk, "Dan")
    assert (closed, QApplication.activeModalWidget()) == ([True], None)


def test_a_manager_keeps_the_staff_and_whoever_is_removed_is_locked_out(desk, gallery):
    locking = desk.window.findChild(Locking)
    sign_in(desk, "Meg")
    click(locking.staff)
    staff = shown(desk.window, StaffDialog)
    click(staff.buttons["Add…"])
    new = shown(staff, NewAccountDialog)
    new.name.setText("Zoë")
    type_twice(new.passphrase, "eight or more")
    click(new.buttons["Add"])
    until(lambda: column_of(staff.table, 1) == ["Desk", "Manager", "Desk"])
    staff.table.selectRow(1)
    click(staff.buttons["Change role"])
    until(lambda: "must include a manager" in staff.outcome.text())
    locking.lock()

    sign_in(desk, "Dan")
    click(locking.staff)
    own = shown(desk.window, ChangePassphraseDialog)
    type_twice(own.passphrase, "something new")
    click(own.buttons["Change"])
    until(lambda: "wrong" in own.outcome.text())
    with acting_as(None):
        gallery.staff.remove("Dan")
    until(lambda: acting.get() == NOBODY)
