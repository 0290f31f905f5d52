"""The widget that paints the kiosk's message, as large as the screen allows."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFont,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QWidget

from ui.kiosk.appearance.palette import Palette
from ui.kiosk.messages import STARTING, Caption
from ui.widgets.pictures import SMOOTH
from ui.widgets.theme import Colour, drawing, font

# As shares of the board's shorter side.
ICON_SIZE, HEADLINE_SIZE, DETAIL_SIZE, SMALL_SIZE, GAP = 0.23, 0.125, 0.066, 0.048, 0.04
TEXT_WIDTH = 0.96
MAX_SMALL_PRINT = 300
MIN_TEXT_PX = 12


class Paragraph(NamedTuple):
    layout: QTextLayout
    colour: Colour

    @property
    def height(self) -> float:
        return self.layout.boundingRect().height()


class Board(QWidget):
    """Paints the message, so that it is never taken for markup and a long name can be shrunk to fit."""

    def __init__(self) -> None:
        super().__init__()
        self.message, self.colours = STARTING, Palette()

    def show_message(self, message: Caption) -> None:
        if message != self.message:
            self.message = message
            words = " ".join(filter(None, (message.lead, message.headline, message.detail)))
            if words != self.accessibleName():
                self.setAccessibleName(words)
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))
            self.setAccessibleDescription(message.small_print)
            self.update()

    def paragraphs(self) -> list[Paragraph]:
        message, side, width = self.message, min(self.width(), self.height()), TEXT_WIDTH * self.width()
        # Each part's text, font size, greatest height in lines, and colour.
        parts = (
            (message.lead, DETAIL_SIZE, 1.2, Colour.TEXT),
            (message.headline, HEADLINE_SIZE, 2.6, message.colour if message.lead else Colour.TEXT),
            (message.detail, DETAIL_SIZE, 2.6, Colour.TEXT),
            (message.small_print[:MAX_SMALL_PRINT], SMALL_SIZE, 4.2, Colour.MUTED),
        )
        return [
            Paragraph(_fitted(text, font(round(size * side) or 1, bold=size == HEADLINE_SIZE), width, lines), colour)
            for text, size, lines, colour in parts
            if text
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        paragraphs, side = self.paragraphs(), min(self.width(), self.height())
        icon_px, gap_px = ICON_SIZE * side, GAP * side
        # The icon stays where it is from one message to the next, unless the words need its room.
        needed_px = icon_px + sum(gap_px + each.height for each in paragraphs)
        top = max(min((self.height() - 0.66 * side) / 2, self.height() - needed_px), 0)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            place = QRectF((self.width() - icon_px) / 2, top, icon_px, icon_px)
            drawing(self.message.picture, self.colours[self.message.colour].name()).render(painter, place)
            top += icon_px
            for number, paragraph in enumerate(paragraphs):
                top += 0 if number == 1 and self.message.lead else gap_px
                painter.setPen(self.colours[paragraph.colour])
                paragraph.layout.draw(painter, QPointF((1 - TEXT_WIDTH) / 2 * self.width(), top))
                top += paragraph.height


def _fitted(text: str, face: QFont, width_px: float, lines: float) -> QTextLayout:
    """Lays text out, shrinking the font to fit the height of `lines`. It breaks words only below half the size."""
    height_px, full_px = lines * QFontMetricsF(face).height(), face.pixelSize()
    while True:
        layout, size_px = _wrapped(text, face, width_px), face.pixelSize()
        widest_px = max(map(QFontMetricsF(face).horizontalAdvance, text.replace("-", "- ").split()), default=0)
        words_are_whole = widest_px <= width_px or size_px < full_px / 2
        if size_px <= MIN_TEXT_PX or (words_are_whole and layout.boundingRect().height() <= height_px):
            return layout
        face.setPixelSize(int(0.93 * size_px))


def _wrapped(text: str, face: QFont, width_px: float) -> QTextLayout:
    layout, option = QTextLayout(text.replace("\n", " "), face), QTextOption(Qt.AlignmentFlag.AlignHCenter)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width_px)
        line.setPosition(QPointF(0, top))
        top += line.height()
    layout.endLayout()
    return layout
