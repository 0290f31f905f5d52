import subprocess
import sys
from itertools import accumulate

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.support.keys import scan, send_keys
from tests.support.window import until
from ui.kiosk.screen import KioskScreen
from ui.widgets.application import dispose
from ui.widgets.fields import hidden_field
from ui.widgets.layout import as_widget, column


@pytest.fixture
def screen(gui):
    made = KioskScreen(QApplication.primaryScreen())
    made.show()
    made.activateWindow()
    until(made.isActiveWindow)
    made.heard = heard = []
    made.reader.scanned.connect(lambda text: heard.append(("badge", text)))
    made.number_pad.entered.connect(lambda text: heard.append(("number", text)))
    made.pin_pad.entered.connect(lambda text: heard.append(("pin", text)))
    made.exit_wanted.connect(lambda: made.show_pad(made.pin_pad))
    yield made
    dispose(made)


@pytest.mark.parametrize("keys", ["A-107\r", "A-107\t", "\x1bA-107\r\r", "\x02A-107\x03\r\t"])
def test_a_scan_is_its_printable_characters_and_presses_nothing(screen, keys):
    scan(screen, keys)
    send_keys(screen, "7\r")
    until(lambda: len(screen.heard) == 2)
    assert screen.heard == [("badge", "A-107"), ("number", "7")]


def press(screen, texts, gaps_ms, start_ms=1000):
    for text, time_ms in zip(texts, accumulate(gaps_ms, initial=start_ms), strict=True):
        key = Qt.Key.Key_Return if text == "\r" else ord(text)
        event = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text)
        event.setTimestamp(time_ms)
        QApplication.sendEvent(screen.windowHandle(), event)


@pytest.mark.parametrize("stall", range(6))
def test_a_scan_that_stalls_is_read_whole_or_not_at_all(screen, stall):
    press(screen, "551040\r", [8 + 120 * (place == stall) for place in range(6)])
    assert screen.heard == [("badge", "551040")] * bool(stall)


@pytest.mark.parametrize("handled", range(1, 7))
def test_a_scan_is_read_whole_though_the_window_stalls_in_it(screen, handled):
    keys = "A551040\r"
    press(screen, keys[:handled], [8] * (handled - 1))
    until(lambda: not screen.reader._timer.isActive())  # it runs out while the other keys are queued
    press(screen, keys[handled:], [8] * (len(keys) - handled - 1), start_ms=1000 + 8 * handled)
    assert screen.heard == [("badge", "A551040")]


@pytest.mark.parametrize("stall_ms", [128, 450])
@pytest.mark.parametrize("badge", ["51040", "A1040", "#1040"])
def test_a_scan_that_stalls_after_its_first_key_is_asked_for_again(screen, badge, stall_ms):
    press(screen, f"{badge}\r", [stall_ms, 8, 8, 8, 8])
    assert (screen.pad, screen.number_pad.field.text(), screen.heard) == (screen.number_pad, "", [])
    assert screen.number_pad.answer.text() == "Your badge was not read. Please try again."
    scan(screen, f"{badge}\r")
    assert screen.heard == [("badge", badge)]


@pytest.mark.parametrize("name", ["guest_pad", "pin_pad"])
def test_a_misread_scan_leaves_another_pad_open_with_its_text(screen, name):
    screen.show_pad(pad := getattr(screen, name))
    pad.field.setText("12")
    screen.reader.misread.emit()
    assert (screen.pad, pad.field.text()) == (pad, "12")


def test_a_pin_that_is_typed_in_quick_groups_is_no_scan(screen):
    screen.show_pad(screen.pin_pad)
    press(screen, "135790\r", [45, 45, 200, 45, 45, 250])
    assert until(lambda: screen.heard) == [("pin", "135790")]


def test_a_short_scan_is_not_added_to_what_was_typed_and_the_next_may_follow_at_once(screen):
    send_keys(screen, "1")
    until(lambda: screen.pad)
    scan(screen, "42\r1040\r")
    assert screen.heard == [("badge", "42"), ("badge", "1040")]


def test_a_person_types_a_number_or_with_escape_the_pin(screen):
    send_keys(screen, "1040\r\x1b\x1b2468\r", gap_ms=70)
    until(lambda: len(screen.heard) == 2)
    assert screen.heard == [("number", "1040"), ("pin", "2468")]


def test_a_scan_without_an_ending_waits_to_be_confirmed_and_not_as_a_pin(screen):
    screen.show_pad(screen.pin_pad)
    scan(screen, "10400")
    until(lambda: screen.pad is screen.number_pad)
    assert (screen.pad.field.text(), screen.heard) == ("10400", [])
    send_keys(screen, "\r")
    assert until(lambda: screen.heard) == [("badge", "10400")]


def test_a_scan_reaches_the_kiosk_while_the_desk_has_the_keyboard(screen):
    desk = QLineEdit()
    desk.show()
    desk.activateWindow()
    until(desk.isActiveWindow)
    send_keys(desk, "Ad")
    scan(desk, "1040\r")
    scan(desk, "a Lovelace")
    until(lambda: desk.text() == "Ada Lovelace")
    assert screen.heard == [("badge", "1040")]
    dispose(desk)


@pytest.mark.parametrize(
    ("name", "password"), [("ada.lovelace", "c0rrect-horse"), ("al", "correct horse"), ("ada", "24681357")]
)
def test_a_password_manager_at_the_desk_is_neither_looked_up_nor_swallowed(screen, name, password):
    fields, asked, entered = (QLineEdit(), hidden_field()), [], []
    screen.reader.is_ref = lambda text: asked.append(text) or text == "E-1040"
    fields[1].returnPressed.connect(lambda: entered.append([field.text() for field in fields]))
    desk = as_widget(column(*fields))
    desk.show()
    desk.activateWindow()
    until(desk.isActiveWindow)
    scan(desk, "E-1040\r")
    scan(desk, f"{name}\t{password}\r")
    assert until(lambda: entered) == [[name, password]]
    assert screen.heard == [("badge", "E-1040")]
    assert not [text for text in asked if password in text]
    dispose(desk)


LISTENER = """
from PySide6.QtWidgets import QApplication, QWidget
from ui.kiosk.input import badge_reader

badge_reader.MAX_GAP_MS = badge_reader.UNFINISHED_MS = 60_000  # however busy the machine is
application, window = QApplication([]), QWidget(windowTitle="Listener")
window.show()
reader = badge_reader.BadgeReader(window.windowHandle(), window)
reader.scanned.connect(lambda text: (print(ascii(text), flush=True), reader.__dict__.update(_pressed_ms=-10**9)))
application.focusWindowChanged.connect(lambda _: print("ready", flush=True))
application.exec()
"""
# X11's key codes, as a reader presses them. 50 is Shift and 36 is Enter.
DIGITS, LETTERS, KEYPAD = "10 19 13 19 36", "50+38 50+52 20 47 10 36", "87 90 83 90 36"
SET_TO_FRENCH = "50+24 50+10 50+19 50+13 50+19 36"


@pytest.mark.skipif(sys.platform != "linux", reason="needs an X server")
def test_real_keys_spell_the_same_badge_under_any_layout(x_server, pytestconfig):
    def run(*command):
        subprocess.run(command, env=x_server, check=True, timeout=120, stdout=subprocess.DEVNULL)

    def read(layout, keys):
        run("setxkbmap", layout)
        run("xdotool", "key", *keys.split())
        return listener.stdout.readline().strip().strip("'")

    command = [sys.executable, "-c", LISTENER]
    with subprocess.Popen(
        command, cwd=pytestconfig.rootpath, env=x_server, stdout=subprocess.PIPE, text=True
    ) as listener:
        try:
            run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Listener", "windowfocus", "--sync")
            assert listener.stdout.readline() == "ready\n"
            for layout in ("us", "fr", "be", "de", "cz", "ru"):
                read_as = [read(layout, keys) for keys in (DIGITS, LETTERS, KEYPAD)]
                assert read_as == ["1040", "AZ-;1", "1040"], layout
            assert read("fr", SET_TO_FRENCH) == "A1040"
        finally:
            listener.kill()
