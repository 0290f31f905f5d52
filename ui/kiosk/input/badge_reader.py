"""Telling a badge reader that poses as a keyboard from a person, by the speed of its keys."""

import math
from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QWindow
from PySide6.QtWidgets import QLineEdit
from shiboken6 import isValid

from ui.kiosk.input.us_layout import us_character
from ui.widgets.timers import delayed

# A typist may roll two keys this quickly but not four, and a delay of this length goes unnoticed.
MAX_GAP_MS = 50
MIN_KEYS = 4
READER_GAP_MS = 20  # quicker than any typist, so it also tells a scan that is shorter or has stalled
UNFINISHED_MS = 400  # the longest that a reader may stall
STRAY_MS = 2000  # at the kiosk, where few type, a scan this soon after another key is asked for again
ENDINGS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab
COMMAND_MODIFIERS = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier


class BadgeReader(QObject):
    """Delays each key until the next shows whether it began a scan. No key of a scan reaches any widget.

    It filters whichever of the program's windows has the focus, since a reader types into that one. In the desk's
    windows a password manager types as fast as a reader, so there it ignores password fields, and counts only digits or
    what `is_ref` accepts as a scan. All other keys are passed on as they were typed.
    """

    scanned = Signal(str)
    unfinished = Signal(str)  # a scan at the kiosk's window with no Enter or Tab, so perhaps only part of one
    misread = Signal()  # a scan that may have lost its first key, and so is not used

    def __init__(self, kiosk_window: QWindow, parent: QObject) -> None:
        super().__init__(parent)
        self.is_ref: Callable[[str], bool] = lambda _: False
        self._kiosk_window = kiosk_window
        self._held: list[tuple[QObject, QKeyEvent]] = []
        self._burst: list[QKeyEvent] = []  # the characters' keys since the last pause
        self._stray_ms = -math.inf  # when a key came before them that may have begun the same scan
        self._pressed_ms = 0
        self._has_ended = self._is_passing_on = False
        self._timer = delayed(self, MAX_GAP_MS, self._release_keys)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._listen_to)
        self._listen_to(kiosk_window)
        self._listen_to(application.focusWindow())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._is_passing_on or event.type() not in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            return False
        assert isinstance(event, QKeyEvent)
        assert isinstance(watched, QWindow)
        if watched is not self._kiosk_window and _hides_its_text(watched.focusObject()):
            self._release_keys()
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._press(watched, event)
        elif self._held:
            self._held.append((watched, event.clone()))
        else:
            return False
        return True

    def _listen_to(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)

    def _press(self, window: QWindow, key: QKeyEvent) -> None:
        """Handle a key press. Gaps come from its time stamp, so typing that queued up is not taken for a scan."""
        gap_ms, self._pressed_ms = abs(key.timestamp() - self._pressed_ms), key.timestamp()
        if self._has_ended and gap_ms <= MAX_GAP_MS and _is_control(key):  # such as the second half of CR LF
            return
        is_at_kiosk = window is self._kiosk_window
        if key.isAutoRepeat() or self._has_ended or gap_ms > self._patience_ms(is_at_kiosk):
            last = self._burst[-1].text() if self._burst else ""
            # At the desk only a digit counts, or no badge could be read while the operator types a name.
            is_stray = last.isdecimal() or (is_at_kiosk and last != "" and last.isprintable())
            self._stray_ms = self._burst[-1].timestamp() if is_stray else -math.inf
            self._release_keys()
            self._burst, self._has_ended = [], False
        self._held.append((window, key.clone()))
        if key.text() or us_character(key):
            self._burst.append(key.clone())
        number = self._number()
        is_long_number = number.isdecimal() and len(self._burst) >= MIN_KEYS
        if key.key() in ENDINGS and number and (is_at_kiosk or is_long_number or self.is_ref(number)):
            self._held, self._has_ended = [], True
            if abs(self._burst[0].timestamp() - self._stray_ms) > (STRAY_MS if is_at_kiosk else UNFINISHED_MS):
                self.scanned.emit(number)
            else:  # That key was typed, or began this scan. Either reading could be someone else's number.
                self.misread.emit()
        elif key.key() in ENDINGS:  # now, since a Tab may lead to a password field
            self._release_keys()
            self._burst = []
        else:
            self._timer.start(self._patience_ms(True))

    def _gaps_ms(self) -> list[int]:
        return [abs(later.timestamp() - earlier.timestamp()) for earlier, later in pairwise(self._burst)]

    def _patience_ms(self, is_at_kiosk: bool) -> int:
        """How long to wait for the next key. It is longer in a scan, whose end alone could be another number."""
        is_reading = any(gap_ms <= READER_GAP_MS for gap_ms in self._gaps_ms()[-1:])
        return UNFINISHED_MS if self._held and (is_reading or (is_at_kiosk and self._number())) else MAX_GAP_MS

    def _number(self) -> str:
        """What the keys since the last pause spell, or nothing if they are too few or too slow for a scan."""
        gaps_ms = self._gaps_ms()
        is_quick = len(self._burst) >= MIN_KEYS and max(gaps_ms[: MIN_KEYS - 1]) <= MAX_GAP_MS
        if not is_quick and sum(gap_ms <= READER_GAP_MS for gap_ms in gaps_ms) < max(len(gaps_ms) - 1, 2):
            return ""
        by_position = not any(map(_follows_the_layout, self._burst))
        texts = ((by_position and us_character(key)) or key.text() for key in self._burst if not _is_control(key))
        return "".join(texts).strip()

    def _release_keys(self) -> None:
        held, self._held = self._held, []
        if held and held[0][0] is self._kiosk_window and (number := self._number()):
            # The burst is kept: if the window has stalled, the rest of this scan is still queued.
            self.unfinished.emit(number)
            return
        self._is_passing_on = True
        for window, key in held:
            if isValid(window):
                QCoreApplication.sendEvent(window, key)
        self._is_passing_on = False


def _hides_its_text(focused: QObject | None) -> bool:
    return isinstance(focused, QLineEdit) and focused.echoMode() != QLineEdit.EchoMode.Normal


def _is_control(key: QKeyEvent) -> bool:
    """Whether this is a control key, such as Enter, or the Ctrl+B (STX) with which some readers begin."""
    return not key.text().isprintable() or (not key.text() and bool(key.modifiers() & COMMAND_MODIFIERS))


def _follows_the_layout(key: QKeyEvent) -> bool:
    """Whether the reader evidently uses the system's layout, as when it holds Shift for digits on a French one."""
    return key.text().isdecimal() and key.text() != (us_character(key) or key.text())
