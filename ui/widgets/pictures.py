"""Turning arrays into Qt images, and painting pictures, captions and colour bars."""

from collections.abc import Sequence

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from core.frame import Array
from ui.widgets.theme import Colour, font

SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
CENTRED, RIGHT = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
ONE_CENTRED_LINE = int(Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine)


def to_image(picture: Array) -> QImage:
    """A copy of an RGB or grey picture, in the format that Qt paints fastest. Safe on any thread."""
    pixels = cv2.cvtColor(picture, cv2.COLOR_GRAY2BGRA if picture.ndim == 2 else cv2.COLOR_RGB2BGRA)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], QImage.Format.Format_RGB32).copy()


def fitted(width: float, height: float, area: QRectF, *, cover: bool = False) -> QRectF:
    """The rectangle for a centred, undistorted picture that fits inside the area or, with `cover`, covers it."""
    mode = Qt.AspectRatioMode.KeepAspectRatioByExpanding if cover else Qt.AspectRatioMode.KeepAspectRatio
    place = QRectF(QPointF(), QSizeF(width, height).scaled(area.size(), mode))
    place.moveCenter(area.center())
    return place


def fill_rounded(painter: QPainter, area: QRectF, brush: QBrush | QColor, radius_px: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(area, radius_px, radius_px)


def paint_picture(painter: QPainter, area: QRectF, image: QImage | None) -> None:
    """Cover a rounded area with the picture, or with a blank while there is none."""
    brush = QBrush(Colour.RAISED.q())
    if image is not None:
        place = fitted(image.width(), image.height(), area, cover=True)
        scale = place.width() / image.width()
        brush = QBrush(image)
        brush.setTransform(QTransform(scale, 0, 0, scale, place.left(), place.top()))
    painter.save()
    painter.setRenderHints(SMOOTH)
    fill_rounded(painter, area, brush, 6)
    painter.restore()


def paint_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: Colour = Colour.TEXT,
    *,
    size_px: int = 13,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> None:
    """Paint one line of text, cut short to fit."""
    painter.setFont(font(size_px))
    painter.setPen(colour.q())
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, int(align) | ONE_CENTRED_LINE, shown)


def paint_chip(painter: QPainter, corner: QPointF, text: str, colour: Colour, within: QRectF) -> None:
    """Paint a line of text on a dark background, readable over any picture. It is moved to stay `within` an area."""
    painter.setFont(font(11))
    width = min(painter.fontMetrics().horizontalAdvance(text) + 14, within.width())
    left = max(min(corner.x(), within.right() - width), within.left())
    chip = QRectF(left, max(min(corner.y(), within.bottom() - 20), within.top()), width, 20)
    fill_rounded(painter, chip, Colour.GROUND.q(205), 5)
    paint_text(painter, chip.adjusted(7, 0, -5, 0), text, colour, size_px=11)


def paint_scale(painter: QPainter, bar: QRectF, colours: Array, labels: Sequence[str]) -> None:
    """Paint a colour bar, with the labels spread evenly down its left side."""
    painter.drawImage(bar, to_image(colours))
    for y, text in zip(np.linspace(bar.top(), bar.bottom(), len(labels)), labels, strict=True):
        paint_text(painter, QRectF(bar.left() - 64, y - 8, 60, 16), text, size_px=11, align=RIGHT)


class PictureView(QWidget):
    """Shows one still picture, uncropped, with rounded corners."""

    image: QImage | None = None
    aspect = 1.0  # height over width of the blank that is shown while there is no picture

    def show_picture(self, picture: Array | None) -> None:
        self.image = None if picture is None else to_image(picture)
        self.update()

    def place(self) -> QRectF:
        width, height = (1, self.aspect) if self.image is None else (self.image.width(), self.image.height())
        return fitted(width, height, QRectF(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_picture(painter, self.place(), self.image)
            if self.image is not None:
                self.paint_over(painter, self.place(), self.place().width() / self.image.width())

    def paint_over(self, painter: QPainter, place: QRectF, scale: float) -> None:
        """Override this to draw over the picture, which is shown at `scale` in `place`."""


def square_picture(picture: Array | None, side_px: int) -> PictureView:
    view = PictureView()
    view.setFixedSize(side_px, side_px)
    view.show_picture(picture)
    return view
