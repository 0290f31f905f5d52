"""The on-screen keypads for a member's number, a guest's name and the operator's PIN. A keyboard works too."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from core.gallery.pin import PIN_LENGTHS
from ui.kiosk.appearance.language import QT_TR_NOOP, tr
from ui.widgets.layout import GAP_PX, as_widget, button, column, row
from ui.widgets.text import CENTRE, PlainLabel
from ui.widgets.timers import delayed

ABANDONED_MS = 15_000
MAX_CHARACTERS = 80
DELETE, SPACE, LETTERS, DIGITS = "⌫", "␣", "ABC", "123"
DIGIT_KEYS = f"1 2 3|4 5 6|7 8 9|{LETTERS} 0 {DELETE}"
CODE_KEYS = f"1 2 3 4 5 6 7 8 9 0|Q W E R T Y U I O P|A S D F G H J K L -|{DIGITS} Z X C V B N M / {DELETE}"
NAME_KEYS = f"Q W E R T Y U I O P|A S D F G H J K L -|Z X C V B N M ' . {DELETE}|{SPACE}"
KEY_NAMES = {
    DELETE: QT_TR_NOOP("Delete"),
    SPACE: QT_TR_NOOP("Space"),
    LETTERS: QT_TR_NOOP("Letters"),
    DIGITS: QT_TR_NOOP("Digits"),
}
ASPECTS = {DIGIT_KEYS: 0.8, CODE_KEYS: 1.5, NAME_KEYS: 1.5}  # a pad's width over its height
WIDEST = 0.94


class Purpose(NamedTuple):
    """A pad's texts and keys. A layout lists keys row by row; the LETTERS and DIGITS keys switch layouts."""

    title: str
    explanation: str
    action: str
    layouts: tuple[str, ...]


NUMBER = Purpose(
    QT_TR_NOOP("Your number"),
    QT_TR_NOOP("Type your member number, or hold your badge to the reader."),
    QT_TR_NOOP("Done"),
    (DIGIT_KEYS, CODE_KEYS),
)
GUEST = Purpose(
    QT_TR_NOOP("Your name"),
    QT_TR_NOOP("We keep your name and the time, so that we know who is in the building."),
    QT_TR_NOOP("Done"),
    (NAME_KEYS,),
)
PIN = Purpose(
    QT_TR_NOOP("Operator’s PIN"),
    QT_TR_NOOP("To leave the kiosk screen"),
    QT_TR_NOOP("Unlock"),
    (DIGIT_KEYS.replace(LETTERS, ""),),
)


class Pad(QWidget):
    entered = Signal(str)
    confirmed = Signal(str)  # in place of `entered`, for a suggestion that was left as it was
    dismissed = Signal()

    def __init__(self, purpose: Purpose) -> None:
        super().__init__()
        self._purpose, self._layout = purpose, purpose.layouts[0]
        self._suggested = ""
        self.field = QLineEdit(maxLength=PIN_LENGTHS[-1] if purpose is PIN else MAX_CHARACTERS, alignment=CENTRE)
        self.field.setEchoMode(QLineEdit.EchoMode.Password if purpose is PIN else QLineEdit.EchoMode.Normal)
        self.field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.answer = PlainLabel(role="muted", wrap=True, align=CENTRE)
        self._title = PlainLabel(role="title", align=CENTRE)
        self.keys: dict[tuple[str, str], QPushButton] = {}  # by layout and text
        self._keyboards = {layout: self._keyboard(layout) for layout in purpose.layouts}
        self.cancel, self.enter = _key("", self.dismissed.emit, "plain"), _key("", self._enter, "primary")
        self._column = column(self._title, self.answer, self.field)
        for keyboard in self._keyboards.values():
            self._column.addWidget(keyboard, 4)
        self._column.addLayout(row(self.cancel, self.enter), 1)
        self._body = as_widget(self._column)
        self._body.setParent(self)
        self._timer = delayed(self, ABANDONED_MS, self.dismissed.emit)
        self.field.textChanged.connect(lambda: self._timer.start())
        self.field.returnPressed.connect(self._enter)

    def ask(self, answer: str = "", tone: str = "") -> None:
        """Empties the field for a new attempt, showing the `answer` to the last one."""
        self.suggest("")  # unlike `clear`, the next visitor cannot undo this
        self.answer.say(answer or tr(self._purpose.explanation), tone)
        self.field.setAccessibleDescription(self.answer.text())
        self.field.setFocus()
        self._timer.start()

    def suggest(self, text: str) -> None:
        self.field.setText(text)
        self._suggested = text

    def put_away(self) -> None:
        self.field.setText("")
        self._show_keys(self._purpose.layouts[0])
        self._timer.stop()

    def retranslate(self) -> None:
        self._title.setText(tr(self._purpose.title))
        self.field.setAccessibleName(self._title.text())
        self.answer.say(tr(self._purpose.explanation))
        self.cancel.setText(tr("Cancel"))
        self.enter.setText(tr(self._purpose.action))
        for (_, text), key in self.keys.items():
            key.setAccessibleName(tr(KEY_NAMES[text]) if text in KEY_NAMES else text)
            key.setText(key.accessibleName() if text == SPACE else text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_keys(self._layout)

    def _keyboard(self, layout: str) -> QWidget:
        """Builds the on-screen keys. They take no focus, so that a real keyboard still types into the field."""
        rows = column()
        for texts in layout.split("|"):
            rows.addLayout(keys := row(), 1)
            for text in texts.split(" "):
                if text:
                    self.keys[layout, text] = key = _key(text, partial(self._press, text), "key")
                    key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                    keys.addWidget(key, 1)
                else:
                    keys.addWidget(QWidget(), 1)
        return as_widget(rows)

    def _show_keys(self, layout: str) -> None:
        self._layout = layout
        for each, keyboard in self._keyboards.items():
            keyboard.setVisible(each == layout)
        height = int(min(0.98 * self.height(), WIDEST * self.width()))
        width = int(min(ASPECTS.get(layout, ASPECTS[DIGIT_KEYS]) * height, WIDEST * self.width()))
        self.answer.setFixedHeight(height // 8)
        self._column.setSpacing(height // 60)
        for keys in self._keyboards[layout].findChildren(QLayout):
            keys.setSpacing(min(width // 60, GAP_PX))  # a narrow screen needs the room for the keys
        self._body.setGeometry((self.width() - width) // 2, (self.height() - height) // 2, width, height)

    def _press(self, text: str) -> None:
        self._timer.start()
        if text in (LETTERS, DIGITS):
            self._show_keys(CODE_KEYS if text == LETTERS else DIGIT_KEYS)
        elif text == DELETE:
            self.field.backspace()
        elif self._purpose is GUEST and self.field.text()[: self.field.cursorPosition()][-1:].isalpha():
            self.field.insert(text.replace(SPACE, " ").lower())  # so a name needs no shift key
        else:
            self.field.insert(text.replace(SPACE, " "))

    def _enter(self) -> None:
        if (text := self.field.text()).strip():  # a stray touch is no attempt
            signal = self.confirmed if text == self._suggested else self.entered
            self.ask(tr("One moment…"))
            signal.emit(text)


def _key(text: str, pressed: Callable[[], object], role: str) -> QPushButton:
    key = button(text, pressed, role=role)
    key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return key
