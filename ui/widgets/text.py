"""Labels and tooltips in plain text. By default Qt would take a name such as ``<b>O'Neil</b>`` for markup."""

import html
import re

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

TOP, CENTRE = Qt.AlignmentFlag.AlignTop, Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
LONG_RUN = re.compile(r"[^\s/-]{32}(?=\w)")
MAY_BREAK = "\N{ZERO WIDTH SPACE}"


def plain_tooltip(text: str) -> str:
    """Escape text for a tooltip, which has no plain-text mode."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


class PlainLabel(QLabel):
    """A label that never reads its text as markup. `role` is display, title, heading, muted or small."""

    def __init__(self, text: str = "", *, role: str = "", wrap: bool = False, align: Qt.AlignmentFlag = LEFT) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, alignment=align)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:  # noqa: N802 - Qt names it
        """Let very long words wrap too, or one long name would push the window off the screen."""
        super().setText(LONG_RUN.sub(rf"\g<0>{MAY_BREAK}", text) if self.wordWrap() else text)

    def say(self, text: str, tone: str = "") -> None:
        """Set the text and its colour. `tone` is good, warning, bad or muted."""
        self.setText(text)
        if self.property("tone") != tone:
            self.setProperty("tone", tone)
            self.style().polish(self)  # the stylesheet selects on the property, and does not notice a change
            self.update()


class ElidedLabel(PlainLabel):
    """A one-line label that is cut short instead of widening its window. Its tooltip then has the whole text."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip("" if self._fitted() == self.text() else plain_tooltip(self.text()))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, self._fitted())

    def _fitted(self) -> str:
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
