from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sensors.simulator import CAST
from sensors.source import SourceError
from tests.support.dialogs import open_dialog, press, type_twice
from tests.support.live import enrol_portrait
from tests.support.window import SteeredCamera, all_text, click, frame_of, question_in, until
from ui.operator.actions.screens import Screens
from ui.widgets.dialogs import Question


def kiosk_of(desk):
    return until(lambda: desk.window.findChild(Screens).kiosk)


def test_into_the_kiosk_and_back_with_the_pin(desk, gallery):
    enrol_portrait(desk.recogniser, CAST[0])
    camera, observers = SteeredCamera(frame_of(CAST[0])), list(desk.feed.observers)
    desk.feed.play(camera)
    briefing = open_dialog(desk, "Kiosk")
    assert "The model files are missing" in all_text(briefing)
    press(briefing, "Start anyway", "Type a PIN")
    type_twice(briefing.pin, "2468")
    click(briefing.buttons["Start anyway"])
    screen = kiosk_of(desk).screen
    until(lambda: screen.board.message.detail == "You are checked in.")
    assert screen.isFullScreen()
    assert not desk.window.isVisible()
    report = Question(desk.window, "Refused", "The names of others")
    report.open()
    assert not report.windowHandle().isVisible()
    screen.close()
    QTest.keyClicks(screen.pin_pad.field, "2468\r")
    until(desk.window.isVisible)
    assert report.windowHandle().isVisible()
    assert desk.feed.observers == observers
    camera.frame = frame_of(CAST[0], x_mm=290)  # outside the kiosk's zone
    until(lambda: desk.feed.scene and desk.feed.scene.frame.colour is camera.frame.colour)
    until(lambda: desk.feed.scene and [track.verdict.name for track in desk.feed.scene.tracks] == [CAST[0].name])


def test_with_nothing_to_ask_it_is_one_click_and_an_earlier_fault_is_shown(models, desk, gallery, gui):
    gallery.pin.set("2468")
    camera, faults = SteeredCamera(), []
    camera.fault = SourceError("The cable is out.")
    desk.feed.interrupted.connect(faults.append)
    desk.feed.play(camera)
    until(lambda: faults)
    QTest.mouseClick(desk.window.header.screens["Kiosk"], Qt.MouseButton.LeftButton)
    until(lambda: kiosk_of(desk).screen.board.message.small_print == "The cable is out.")


def test_without_depth_the_operator_is_told_and_may_decline(models, desk, gallery):
    gallery.pin.set("2468")
    desk.feed.play(SteeredCamera(replace(frame_of(), depth_mm=None)))
    until(lambda: desk.feed.scene)
    briefing = open_dialog(desk, "Kiosk")
    assert "This source has no depth" in all_text(briefing)
    click(briefing.buttons["Cancel"])
    assert desk.window.isVisible()
    assert desk.window.findChild(Screens).kiosk is None


def test_on_another_screen_the_desk_keeps_working_and_stops_it_without_a_pin(desk, gallery, monkeypatch):
    spare = QApplication.primaryScreen()
    monkeypatch.setattr(desk.window, "screen", lambda: None)  # which makes the one screen a spare
    gallery.pin.set("2468")
    enrol_portrait(desk.recogniser, CAST[0])
    desk.feed.play(SteeredCamera(frame_of(CAST[0])))
    briefing = open_dialog(desk, "Kiosk")
    assert briefing.monitor.currentData() is spare
    click(briefing.buttons["Start anyway"])
    screen = kiosk_of(desk).screen
    until(lambda: screen.board.message.detail == "You are checked in.")
    until(lambda: CAST[0].name in all_text(desk.window.matches))
    assert desk.window.isVisible()
    assert desk.feed.observers
    assert screen.windowFlags() & Qt.WindowType.WindowDoesNotAcceptFocus
    click(desk.window.header.screens["Kiosk"])
    click(question_in(desk.window).buttons["Stop the kiosk"])
    until(lambda: desk.window.findChild(Screens).kiosk is None)
    assert desk.feed.observers
