"""The live picture."""

from copy import copy
from typing import Generic, Self, TypeVar

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.frame import Array, Frame
from ui.widgets.pictures import SMOOTH, fitted, paint_chip
from ui.widgets.theme import Colour

CORNER_PX = 10


class Video:
    """Paints a frame to fit an area or, with `cover`, to fill it. `mirrored` flips only what is displayed.

    It is not a widget, and its attributes are replaced but never mutated, so any thread may draw a copy of it.
    """

    def __init__(self, *, mirrored: bool = False, cover: bool = False) -> None:
        self.frame: Frame | None = None
        self.caption = ""
        self.area, self._pixel_ratio = QRectF(), 1.0
        self._mirrored, self._cover = mirrored, cover

    def fitted_to(self, widget: QWidget) -> Self:
        self.area, self._pixel_ratio = QRectF(widget.rect()), widget.devicePixelRatioF()
        return self

    def place(self) -> QRectF:
        """Where the frame lies in the area."""
        if self.frame is None:
            return QRectF(self.area)
        lens = self.frame.intrinsics
        return QRectF(fitted(lens.width, lens.height, self.area, cover=self._cover).toRect())

    def to_area(self, pixels: Array) -> list[QPointF]:
        """Convert pixels (n, 2) of the frame to points in the area."""
        assert self.frame is not None
        place, lens = self.place(), self.frame.intrinsics
        shares = (np.asarray(pixels, float) + 0.5) / (lens.width, lens.height)
        if self._mirrored:
            shares[:, 0] = 1 - shares[:, 0]
        points = shares * (place.width(), place.height()) + (place.left(), place.top())
        return [QPointF(x, y) for x, y in points.tolist()]

    def picture(self, frame: Frame, size_px: tuple[int, int]) -> Array:
        """The RGB picture to show for a frame. If it is not of `size_px`, it is scaled afterwards."""
        return cv2.resize(frame.colour, size_px, interpolation=cv2.INTER_LINEAR)

    def paint_over(self, painter: QPainter) -> None:
        """Override this to draw over the frame."""

    def drawn(self) -> QImage:
        image = QImage((self.area.size() * self._pixel_ratio).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self._pixel_ratio)
        with QPainter(image) as painter:
            self.paint(painter)
        return image

    def paint(self, painter: QPainter) -> None:
        place, area = self.place(), self.area
        painter.fillRect(area, Colour.CARD.q())
        if self.frame is not None and not place.isEmpty():
            self._paint_frame(painter, self.frame, place)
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

    def _paint_frame(self, painter: QPainter, frame: Frame, place: QRectF) -> None:
        """Scale with OpenCV, which is faster than Qt. Enlarging comes last, so the large picture is written once."""
        size = (place.size() * self._pixel_ratio).toSize()
        size_px = size.width(), size.height()
        pixels = cv2.cvtColor(self.picture(frame, size_px), cv2.COLOR_RGB2BGRA)
        pixels = cv2.resize(cv2.flip(pixels, 1) if self._mirrored else pixels, size_px)
        painter.drawImage(place, QImage(pixels.data, *size_px, pixels.strides[0], QImage.Format.Format_RGB32))


Shown = TypeVar("Shown", bound=Video)


class VideoView(QWidget, Generic[Shown]):
    """The widget for a video. It shows an image that the drawing thread made, or else paints the video itself."""

    def __init__(self, video: Shown) -> None:
        super().__init__()
        self.video = video
        self._drawing: QImage | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def clear(self) -> None:
        self.video.frame = self._drawing = None
        self.update()

    def to_draw(self, frame: Frame) -> Shown:
        """Set the frame, and return a copy of the video for the drawing thread."""
        self.video.frame = frame
        return copy(self.video.fitted_to(self))

    def show_drawing(self, drawing: QImage | None) -> None:
        if self.video.frame is not None and self.isVisible():
            self._drawing = drawing
            self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        self._drawing = None  # or an old face and name would flash up when the view is next shown

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._drawing is None:
                self.video.fitted_to(self).paint(painter)
            else:
                painter.drawImage(self.rect(), self._drawing)
