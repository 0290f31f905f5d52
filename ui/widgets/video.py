"""The live picture."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.frame import Array, Frame
from ui.widgets.pictures import SMOOTH, fitted, paint_chip, to_image
from ui.widgets.theme import Colour, font

CORNER_PX = 10


class VideoView(QWidget):
    """Shows a frame whole, or with `cover` fills the widget. Mirroring touches only what is displayed."""

    def __init__(self, *, mirrored: bool = False, cover: bool = False) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.caption = ""
        self.placeholder = ""
        self._mirrored, self._cover = mirrored, cover
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_frame(self, frame: Frame | None, placeholder: str = "") -> None:
        """Without a frame, the placeholder says why."""
        if frame is not self.frame or placeholder != self.placeholder:
            self.frame, self.placeholder = frame, placeholder
            self.update()

    def place(self) -> QRectF:
        """Where the frame lies in the widget."""
        if self.frame is None:
            return QRectF(self.rect())
        lens = self.frame.intrinsics
        return QRectF(fitted(lens.width, lens.height, QRectF(self.rect()), cover=self._cover).toRect())

    def to_widget(self, pixels: Array) -> list[QPointF]:
        """Pixels (n, 2) of the frame on show."""
        assert self.frame is not None
        place, lens = self.place(), self.frame.intrinsics
        shares = (np.asarray(pixels, float) + 0.5) / (lens.width, lens.height)
        if self._mirrored:
            shares[:, 0] = 1 - shares[:, 0]
        points = shares * (place.width(), place.height()) + (place.left(), place.top())
        return [QPointF(x, y) for x, y in points.tolist()]

    def picture(self, frame: Frame, size_px: tuple[int, int]) -> Array:
        """What to show of a frame, as RGB of the given width and height."""
        return cv2.resize(frame.colour, size_px, interpolation=cv2.INTER_LINEAR)

    def paint_over(self, painter: QPainter) -> None:
        """For a subclass that marks the frame."""

    def paintEvent(self, event: QPaintEvent) -> None:
        place, area = self.place(), QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(area, Colour.CARD.q())
            if self.frame is None:
                self._paint_placeholder(painter, place)
            elif not place.isEmpty():
                # OpenCV scales faster than Qt, and lets the other threads run meanwhile.
                size = (place.size() * self.devicePixelRatioF()).toSize()
                picture = self.picture(self.frame, (size.width(), size.height()))
                painter.drawImage(place, to_image(cv2.flip(picture, 1) if self._mirrored else picture))
                painter.setRenderHints(SMOOTH)
                self.paint_over(painter)
            if self.caption:
                inside = area.adjusted(8, 8, -8, -8)
                paint_chip(painter, inside.topLeft(), self.caption, Colour.TEXT, inside)
            if not self._cover:
                corners = QPainterPath()
                corners.addRect(area)
                corners.addRoundedRect(area, CORNER_PX, CORNER_PX)
                painter.fillPath(corners, Colour.GROUND.q())

    def _paint_placeholder(self, painter: QPainter, place: QRectF) -> None:
        painter.setRenderHints(SMOOTH)
        painter.setPen(Colour.MUTED.q())
        painter.setFont(font(13))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(place.adjusted(24, 24, -24, -24), flags, self.placeholder)
