"""Where the operator's PIN is typed, by touch or on a keyboard."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget

from core.gallery.pin import PIN_LENGTHS
from ui.widgets.layout import button, column, holding
from ui.widgets.text import PlainLabel

ABANDONED_MS = 15_000
KEYS = ("1", "2", "3"), ("4", "5", "6"), ("7", "8", "9"), ("Delete", "0", "Unlock")
STYLE = """
QWidget {{ font-size: {small}px; }}
QLabel[role="title"] {{ font-size: {large}px; }}
QLineEdit, QPushButton[role=""] {{ font-size: {large}px; }}
QLineEdit, QPushButton {{ border-radius: {corner}px; }}
"""


class PinPad(QWidget):
    entered = Signal(str)
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.field = QLineEdit(echoMode=QLineEdit.EchoMode.Password, maxLength=PIN_LENGTHS[-1])
        self.field.setAccessibleName("PIN")
        self.field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.answer, title = PlainLabel(role="muted", wrap=True), PlainLabel("Operator’s PIN", role="title")
        for centred in self.field, self.answer, title:
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.keys = {"Cancel": button("Cancel", self.dismissed.emit, role="quiet")}
        special = {"Delete": (self.field.backspace, "plain"), "Unlock": (self._enter, "primary")}
        self._grid = QGridLayout()
        for row, texts in enumerate(KEYS):
            for place, text in enumerate(texts):
                action, role = special.get(text, (partial(self.field.insert, text), ""))
                self.keys[text] = key = button(text, action, role=role)
                key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
                self._grid.addWidget(key, row, place)
        self._body = holding(column(title, self.field, self.answer, self._grid, self.keys["Cancel"], grow=self._grid))
        self._body.setParent(self)
        self._timer = QTimer(self, singleShot=True, interval=ABANDONED_MS)
        self._timer.timeout.connect(self.dismissed)
        self.field.textChanged.connect(lambda: self._timer.start())
        self.field.returnPressed.connect(self._enter)

    def ask(self, answer: str = "", tone: str = "") -> None:
        """`answer` is that to the last attempt."""
        self.field.clear()
        self.answer.say(answer or "To leave the kiosk screen", tone)
        self.field.setFocus()
        self._timer.start()

    def put_away(self) -> None:
        self.field.clear()
        self._timer.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        height = int(min(0.94 * self.height(), 0.98 * self.width()))
        width = int(0.76 * height)
        self._body.setStyleSheet(STYLE.format(large=height // 19 + 1, small=height // 33 + 1, corner=height // 60))
        self._grid.setSpacing(height // 70)
        self.answer.setFixedHeight(height // 11)
        self._body.setGeometry((self.width() - width) // 2, (self.height() - height) // 2, width, height)

    def _enter(self) -> None:
        if pin := self.field.text():  # a stray touch is no attempt
            self.ask("Checking…")
            self.entered.emit(pin)
