"""The kiosk's camera picture: mirrored, and blurred except for the head of the person being served."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from core.frame import Array, Box, Frame
from core.head.checks.turn import Side
from core.head.face import Face
from core.head.geometry import SKULL_CENTRE_MM
from core.kiosk.challenge import Prompt
from core.kiosk.reception import Display, Stage
from core.kiosk.zone import Zone, ring_radius_px
from core.settings import Settings
from ui.kiosk.appearance.palette import Palette
from ui.widgets.theme import Colour
from ui.widgets.video import Video

FROST_CELLS = 20  # across the picture: a face at arm's length spans three
FROST_STEP = 4
FROST_CONTRAST = 0.45
RING_ROOM = 1.1
HEAD_MIDDLE_MM = SKULL_CENTRE_MM + np.array([0.0, 5.0, -20.0])
HEAD_RADIUS_MM = 120.0
FACE_RADIUS_MM = 85.0
BEHIND_MM = 170.0
MASK_PX = 64


class Mirror(Video):
    """Shows the frame that the display was decided on, so that a name never appears beside a newer picture."""

    def __init__(self) -> None:
        super().__init__(mirrored=True, cover=True)
        self.display, self.zone = Display(), Zone(Settings().kiosk_zone_far_mm, width=1.0)
        self.colours, self._colour = Palette(), Colour.MUTED

    def show_display(self, frame: Frame | None, display: Display, colour: Colour) -> None:
        self.frame, self.display, self._colour = frame, display, colour

    def place(self) -> QRectF:
        """Where the picture is drawn: covering the area, and slid so that the head in the ring is not cut off."""
        place, face = super().place(), self.display.face or self.display.approaching
        if self.frame is not None and face is not None:
            scale = place.width() / self.frame.intrinsics.width
            x_px, y_px = face.to_pixels(HEAD_MIDDLE_MM) * scale
            radius_px = RING_ROOM * ring_radius_px(face) * scale
            place.moveLeft(_offset_px(place.width() - x_px, radius_px, place.width(), self.area.width()))
            place.moveTop(_offset_px(y_px, radius_px, place.height(), self.area.height()))
        return QRectF(place.toRect())

    def picture(self, frame: Frame, size_px: tuple[int, int]) -> Array:
        return veiled(frame, self.display, self.colours[Colour.GROUND].lightnessF())

    def paint_over(self, painter: QPainter) -> None:
        display, line_px = self.display, self.place().height() / 110
        if display.face is None:
            self._paint_guide(painter, 0.8 * line_px)
        elif display.stage is Stage.TURN and display.prompt is not None:
            self._paint_progress(painter, self._ring(display.face), display.prompt, line_px)
        else:
            painter.setPen(QPen(self.colours[self._colour], line_px))
            painter.drawEllipse(self._ring(display.face))

    def _paint_guide(self, painter: QPainter, line_px: float) -> None:
        """Paints the zone. A head is in it when it is between the lines and its ring is as large as the circle."""
        assert self.frame is not None
        place = self.place()
        painter.setPen(
            QPen(self.colours.translucent(Colour.TEXT, 150), line_px, Qt.PenStyle.DashLine, Qt.PenCapStyle.RoundCap)
        )
        painter.drawEllipse(self._circle(place.center(), self.zone.guide_radius_px(self.frame)))
        for edge in (-0.5, 0.5) if self.display.stage is Stage.ASIDE else ():
            x = place.center().x() + edge * self.zone.width * place.width()
            painter.drawLine(QPointF(x, place.top()), QPointF(x, place.bottom()))
        if self.display.approaching is not None:
            painter.setPen(QPen(self.colours[self._colour], line_px))
            painter.drawEllipse(self._ring(self.display.approaching))

    def _paint_progress(self, painter: QPainter, ring: QRectF, prompt: Prompt, line_px: float) -> None:
        """Paints a turn's progress on the ring, from the side to turn to. The visitor's left is the screen's left."""
        painter.setPen(QPen(self.colours.translucent(Colour.TEXT, 110), line_px))
        painter.drawEllipse(ring)
        middle_deg, half_deg = 180 if prompt.side is Side.LEFT else 0, max(180 * prompt.progress, 12)
        painter.setPen(QPen(self.colours[self._colour], 2.5 * line_px, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawArc(ring, round(16 * (middle_deg - half_deg)), round(32 * half_deg))

    def _ring(self, face: Face) -> QRectF:
        (middle,) = self.to_area(face.to_pixels(HEAD_MIDDLE_MM)[None])
        return self._circle(middle, ring_radius_px(face))

    def _circle(self, middle: QPointF, frame_radius_px: float) -> QRectF:
        assert self.frame is not None
        reach = QPointF(1, 1) * (frame_radius_px * self.place().width() / self.frame.intrinsics.width)
        return QRectF(middle - reach, middle + reach)


def _offset_px(middle_px: float, radius_px: float, picture_px: float, area_px: float) -> float:
    """The picture's offset along one axis: centred if possible, but showing the circle and leaving no gap."""
    start_px = np.clip((area_px - picture_px) / 2, radius_px - middle_px, area_px - radius_px - middle_px)
    return float(np.clip(start_px, area_px - picture_px, 0))


def veiled(frame: Frame, display: Display, lightness: float = 0.0) -> Array:
    """The frame's picture, blurred and dimmed except for the person being served."""
    frost = _frosted(frame.colour)
    dimmed = cv2.convertScaleAbs(frost, alpha=FROST_CONTRAST, beta=255 * lightness * (1 - FROST_CONTRAST))
    if (face := display.face) is None or display.stage is Stage.SPOOF:  # a picture held up is someone else's
        return dimmed
    size = frame.intrinsics.width, frame.intrinsics.height
    middle_px, radius_px = face.to_pixels(HEAD_MIDDLE_MM), ring_radius_px(face)
    picture, box = cv2.resize(dimmed, size), Box.about(middle_px, radius_px).within(*size)
    if min(box.width, box.height) > 0:
        clear, circle = _person_mask(face, display.others, box), np.zeros((box.height, box.width), np.uint8)
        cv2.circle(circle, np.rint(middle_px - (box.left, box.top)).astype(int).tolist(), round(radius_px), 1, -1)
        head = cv2.blendLinear(frame.colour[box.slices], cv2.resize(frost, size)[box.slices], clear, 1 - clear)
        picture[box.slices] = cv2.copyTo(head, circle, picture[box.slices].copy())
    return picture


def _frosted(colour: Array) -> Array:
    """A small, heavily blurred copy of the picture, which can be enlarged to any size."""
    cells = FROST_CELLS, max(round(FROST_CELLS * colour.shape[0] / colour.shape[1]), 1)
    sampled = cv2.resize(colour, (8 * cells[0], 8 * cells[1]), interpolation=cv2.INTER_NEAREST)
    coarse = cv2.resize(sampled, cells, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(cv2.resize(coarse, None, fx=FROST_STEP, fy=FROST_STEP), (0, 0), FROST_STEP / 2)


def _person_mask(face: Face, others: tuple[Face, ...], box: Box) -> Array:
    """A mask over the box: 1 on the person, and 0 on whoever is looking over their shoulder."""
    steps = (np.arange(MASK_PX) + 0.5) / MASK_PX
    x, y = np.meshgrid(box.left + steps * box.width, box.top + steps * box.height)

    def within(head: Face, radius_mm: float) -> Array:
        middle_x, middle_y = head.to_pixels(HEAD_MIDDLE_MM)
        inside: Array = np.hypot(x - middle_x, y - middle_y) < radius_mm * head.px_per_mm
        return inside

    clear = np.ones(x.shape, bool)
    if face.fitted_to_depth and face.frame.depth_mm is not None:
        depth_mm = face.frame.depth_mm[y.astype(int), x.astype(int)]
        is_near = depth_mm < face.pose.skull_centre_mm[2] + BEHIND_MM
        clear = np.where(depth_mm > 0, is_near, within(face, HEAD_RADIUS_MM))  # dark hair gives no depth
    for other in others:
        clear &= ~within(other, HEAD_RADIUS_MM) | within(face, FACE_RADIUS_MM)
    soft = cv2.GaussianBlur(cv2.medianBlur(clear.astype(np.float32), 3), (0, 0), 0.8)
    return cv2.resize(soft, (box.width, box.height))
