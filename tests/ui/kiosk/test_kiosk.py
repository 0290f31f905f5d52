import threading
import weakref
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.gallery import StorageError
from core.recognition.tracks import Tracker
from sensors.simulator import CAST, Actor, SimulatedScene, render
from sensors.source import SourceError
from tests.support.custody import files_under
from tests.support.keys import touch
from tests.support.postgresql import running_server
from tests.support.window import all_text, click, frame_of, until

A, B, STRANGER = CAST[0], CAST[1], CAST[5]


def test_a_visit_is_greeted_and_logged_once_through_a_camera_fault(site):
    site.says("Check in here")
    site.camera.frame = render(SimulatedScene((Actor(A), Actor(B, distance_mm=1050, x_mm=260))))
    site.says("You are checked in.")
    assert A.name in site.words()
    site.camera.fault = SourceError("The cable is out.")
    site.says("The cable is out.")
    assert A.name not in site.words()
    assert site.screen.mirror.video.frame is None
    site.camera.fault = None
    site.says(A.name)
    site.camera.frame = frame_of()
    site.says("Check in here")
    assert [visit.person.name for visit in site.gallery.visits.read()] == [A.name]
    greeted = "match", "admit"
    assert site.told() == ["started", *greeted, "visit", "cleared", "fault", "recovered", *greeted, "cleared"]


def test_a_stranger_is_sent_to_the_desk_and_nothing_of_them_stays(site, home):
    next(each for each in threading.enumerate() if each.name == "maintenance").__exit__()  # it writes too
    site.says("Check in here")
    before = {path: content for path, content in files_under(home).items() if not path.suffix.startswith(".db")}
    rows = site.gallery.audit()
    site.camera.frame = render(SimulatedScene((Actor(STRANGER),)))
    picture = weakref.ref(site.camera.frame.colour)
    site.says("Use your number, or go to the desk.")
    assert "Simulated" not in site.words() + all_text(site.screen)
    site.camera.frame = frame_of()
    site.says("Check in here")
    until(lambda: picture() is None)
    assert files_under(home).items() >= before.items()
    assert (site.gallery.visits.read(), site.gallery.audit()) == ([], rows)
    until(lambda: [run.counts for run in site.gallery.pulses.since(0)][-1:] == [{"unknown": 1}])


def test_it_slows_down_with_nobody_in_view_and_wakes_for_a_visitor(site):
    capture = site.kiosk._feed._capture
    until(lambda: capture.idle)
    site.camera.frame = frame_of(A)
    site.says(A.name)
    assert not capture.idle


def test_an_exception_is_shown_logged_and_recovered_from(site, monkeypatch, caplog):
    site.camera.frame = frame_of(A)
    site.says(A.name)
    with monkeypatch.context() as patch:
        patch.setattr(Tracker, "process", lambda *_: 1 / 0)
        site.says("Out of service")
        assert "ZeroDivisionError" in site.words()
    assert "ZeroDivisionError" in caplog.text
    site.says(A.name)
    site.gallery.erase(site.ids[0])
    until(lambda: A.name not in site.words() + site.screen.board.accessibleName())


def test_a_wrong_clock_puts_the_kiosk_out_of_service(site, monkeypatch):
    monkeypatch.setattr("core.gallery.clock.FLAT_BATTERY_DAYS", -1)
    site.camera.frame = frame_of(A)
    site.says("clock is months behind")
    assert "admit" not in site.told()


def test_frames_that_lose_their_depth_name_nobody(models, site):
    site.camera.frame = replace(frame_of(A), depth_mm=None)
    site.camera.time_s += 1  # its clock waits for the tracker, which gets no frame while a dropout is bridged
    site.says("stopped giving depth")
    assert "match" not in site.told()


def test_a_visit_that_cannot_be_stored_is_not_called_checked_in(site, monkeypatch):
    def refuse(*_, **__):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(site.gallery.visits, "record", refuse)
        site.camera.frame = frame_of(A)
        site.says("could not be recorded")
    assert site.told().count("visit_failed") == 1
    site.camera.frame = frame_of()
    site.says("Check in here")
    site.camera.frame = frame_of(A)
    site.says("You are checked in.")
    assert len(site.gallery.visits.read()) == 1


def test_every_way_out_asks_for_the_pin(site):
    screen, pad, unlocks = site.screen, site.screen.pin_pad, []
    site.kiosk.unlocked.connect(lambda: unlocks.append(True))
    screen.activateWindow()
    until(screen.isActiveWindow)
    for way in (
        screen.close,
        QApplication.closeAllWindows,
        lambda: click(screen.lock),
        lambda: QTest.keyClick(screen, Qt.Key.Key_Escape),
        lambda: QTest.keyClick(screen, Qt.Key.Key_Q, Qt.KeyboardModifier.ControlModifier),
    ):
        way()
        assert screen.isVisible()
        assert pad.isVisible()
        click(pad.cancel)
        assert not pad.isVisible()
    screen.showMinimized()
    until(lambda: screen.isFullScreen() and not screen.isMinimized())
    click(screen.lock)
    QTest.keyClicks(pad.field, "1111\r")
    until(lambda: pad.answer.text() == "Wrong PIN.")
    assert not unlocks
    touch(pad, f"{site.pin}7⌫")
    click(pad.enter)
    until(lambda: unlocks)
    assert [entry.action for entry in site.gallery.audit(limit=2)] == ["unlock", "wrong PIN"]


def test_guessing_the_pin_is_slowed_down(site):
    click(site.screen.lock)
    pad = site.screen.pin_pad
    for pin in "1111", "2222", "3333", site.pin:
        QTest.keyClicks(pad.field, f"{pin}\r")
        until(lambda: "PIN" in pad.answer.text())
    assert pad.answer.text().startswith("Too many wrong PINs. Try again in")
    assert "unlocked" not in site.told()


class TestOnAServer:
    @pytest.fixture
    def server(self):
        with running_server() as running:
            yield running

    @pytest.fixture
    def location(self, server):
        return server.emptied_database()

    def test_it_greets_through_an_outage_for_the_stated_time_and_catches_up(self, server, site):
        site.says("Check in here")
        site.camera.frame = frame_of(B)
        site.says("You are checked in.")
        server.stop()
        until(lambda: "Offline" in site.screen.note.text())
        site.camera.frame = frame_of(A)
        until(lambda: A.name in site.words() and "checked in" in site.words())
        assert len(site.gallery._outbox._files()) == 1
        site.gallery._roster._refreshed_s = 0, 0
        site.says("Out of service")
        server.start()
        until(lambda: "online" in site.told() and not len(site.gallery._outbox._files()))
        site.says(A.name)
        assert [visit.person.name for visit in site.gallery.visits.read()] == [A.name, B.name]
