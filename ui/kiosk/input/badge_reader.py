"""Telling a badge reader that poses as a keyboard from a person, by the speed of its keys."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QWindow
from PySide6.QtWidgets import QLineEdit
from shiboken6 import isValid

from ui.kiosk.input.us_layout import us_character

# A typist may roll two keys this quickly, but not most of a number and its Enter. So short a delay goes unnoticed.
MAX_GAP_MS = 50
MIN_QUICK_GAPS = 3  # or one fewer with an ending
UNFINISHED_MS = 400  # the longest that a reader may stall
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

    def __init__(self, kiosk_window: QWindow, parent: QObject) -> None:
        super().__init__(parent)
        self.is_ref: Callable[[str], bool] = lambda _: False
        self._kiosk_window = kiosk_window
        self._held: list[tuple[QObject, QKeyEvent]] = []
        self._burst: list[QKeyEvent] = []  # the characters' keys since the last pause
        self._are_quick: list[bool] = []  # for each gap between them
        self._pressed_ms = 0
        self._has_ended = self._is_passing_on = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._release_keys)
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
        # A scan may stall anywhere, and its end alone could be someone else's number.
        may_stall = window is self._kiosk_window or self._are_quick[-1:] == [True]
        if key.isAutoRepeat() or self._has_ended or gap_ms > (UNFINISHED_MS if may_stall else MAX_GAP_MS):
            self._release_keys()
            self._burst, self._are_quick, self._has_ended = [], [], False
        self._held.append((window, key.clone()))
        if key.text() or us_character(key):
            self._are_quick += [gap_ms <= MAX_GAP_MS] * bool(self._burst)
            self._burst.append(key.clone())
        number, is_at_kiosk = self._number(), window is self._kiosk_window
        if key.key() in ENDINGS and number and (is_at_kiosk or number.isdecimal() or self.is_ref(number)):
            self._held, self._has_ended = [], True
            self.scanned.emit(number)
        elif key.key() in ENDINGS:  # now, since a Tab may lead to a password field
            self._release_keys()
            self._burst, self._are_quick = [], []
        else:
            self._timer.start(UNFINISHED_MS if number else MAX_GAP_MS)

    def _number(self) -> str:
        """What the keys since the last pause spell, or nothing if too few of them came at a reader's speed."""
        has_ending = bool(self._burst) and self._burst[-1].key() in ENDINGS
        if sum(self._are_quick) < max(MIN_QUICK_GAPS - has_ending, 2 / 3 * len(self._are_quick)):
            return ""
        by_position = not any(map(_follows_the_layout, self._burst))
        texts = ((by_position and us_character(key)) or key.text() for key in self._burst if not _is_control(key))
        return "".join(texts).strip()

    def _release_keys(self) -> None:
        held, self._held = self._held, []
        if held and held[0][0] is self._kiosk_window and (number := self._number()):
            self._burst, self._are_quick = [], []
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
