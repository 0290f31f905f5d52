"""Colour and depth, with what the pipeline has found drawn over them."""

from collections.abc import Sequence

import cv2
import numpy as np
import pyqtgraph
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from core.frame import Array, Frame
from core.head.face import Face
from core.head.model import LANDMARKS_MM
from core.inspection.display import live_span_mm
from core.recognition.tracks import TrackedFace
from ui.operator.wording import angle, headline_of
from ui.widgets.pictures import fill_rounded, paint_chip, paint_scale
from ui.widgets.theme import Colour
from ui.widgets.video import Video

AXES_MM = 45.0 * np.array([[0, 0, 0], [1, 0, 0], [0, -1, 0], [0, 0, -2.4]])  # the centre, then the end of each axis
AXIS_COLOURS = Colour.BAD, Colour.GOOD, Colour.ACCENT
FAR_SIDE_HIDDEN_DEG = 55
LEGEND = (
    "White dots: corners of the eyes and mouth. Yellow dot: nose tip. Ring: head centre, with the head's axes "
    "(red across, green up, blue ahead). The solid box is the face to enrol; click another to choose it."
)

ROOM_RANGE_MM = 300.0, 3000.0
# From near to far; entry 0 is kept for holes.
DEPTH_STOPS = ["#fff3c9", "#f2c879", "#6cc6a4", "#2f8fb0", "#2d5490", "#26334f"]
DEPTH_COLOURS = pyqtgraph.ColorMap(None, DEPTH_STOPS).getLookupTable(nPts=256, alpha=False)[:, None].copy()
DEPTH_COLOURS[0] = Colour.GROUND.rgb


class MarkedVideo(Video):
    tracks: Sequence[TrackedFace] = ()

    def show_tracks(self, tracks: Sequence[TrackedFace]) -> None:
        """Set the faces to mark, the subject's first. They are drawn with the next frame, which saves a repaint."""
        self.tracks = tracks

    def track_at(self, point: QPointF) -> int | None:
        """The id of the track whose box contains the point. Where boxes overlap, the smallest wins."""
        boxes = {track.id: self._box(track.face) for track in self.tracks} if self.frame is not None else {}
        hit = [track_id for track_id, box in boxes.items() if box.contains(point)]
        return min(hit, key=lambda track_id: boxes[track_id].height(), default=None)

    def _box(self, face: Face) -> QRectF:
        return QRectF(*self.to_area(np.reshape(face.box_px, (2, 2)))).adjusted(-6, -6, 6, 6)

    def paint_over(self, painter: QPainter) -> None:
        inside = self.area.adjusted(8, 8, -8, -8)
        for track in reversed(self.tracks):
            box, is_subject = self._box(track.face), track is self.tracks[0]
            painter.setBrush(Qt.BrushStyle.NoBrush)
            line = Qt.PenStyle.SolidLine if is_subject else Qt.PenStyle.DashLine
            painter.setPen(QPen(headline_of(track.verdict).colour.q(220), 2 if is_subject else 1, line))
            painter.drawRoundedRect(box, 8, 8)
            self._paint_pose(painter, track.face)
            paint_chip(painter, box.bottomLeft() + QPointF(0, 5), *self.label(track), inside.adjusted(0, 0, 0, -24))
        if self.tracks:
            pose = self.tracks[0].face.pose
            text = f"yaw {angle(pose.yaw_deg)}   pitch {angle(pose.pitch_deg)}   roll {angle(pose.roll_deg)}"
            paint_chip(painter, inside.bottomLeft(), text, Colour.TEXT, inside)

    def _paint_pose(self, painter: QPainter, face: Face) -> None:
        """Paint the head's centre and axes, the landmarks that are in sight, and the nose tip."""
        pose, project = face.pose, face.frame.intrinsics.project
        centre, *ends = self.to_area(project(face.head_centre_mm + AXES_MM @ pose.rotation.T))
        for end, colour in zip(ends, AXIS_COLOURS, strict=True):
            painter.setPen(QPen(colour.q(), 1.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(centre, end)
        painter.setPen(QPen(Colour.TEXT.q(), 1.2))
        painter.drawEllipse(centre, 4, 4)
        painter.setPen(QPen(Colour.INK.q(160), 0.8))
        painter.setBrush(Colour.TEXT.q())
        in_sight = (LANDMARKS_MM[:, 0] * pose.yaw_deg < 0) | (abs(pose.yaw_deg) < FAR_SIDE_HIDDEN_DEG)
        for point in self.to_area(face.landmarks_px[in_sight]):
            painter.drawEllipse(point, 2.0, 2.0)
        painter.setBrush(Colour.WARNING.q())
        painter.drawEllipse(self.to_area(project(face.nose_tip_mm[None]))[0], 2.8, 2.8)

    def label(self, track: TrackedFace) -> tuple[str, Colour]:
        return headline_of(track.verdict)[:2]


class DepthVideo(MarkedVideo):
    """The depth picture. Its colours span the subject's face, so that its relief shows, or else the room."""

    range_mm = ROOM_RANGE_MM

    def show_tracks(self, tracks: Sequence[TrackedFace]) -> None:
        super().show_tracks(tracks)
        self.range_mm = live_span_mm(tracks[0].face, self.range_mm) if tracks else ROOM_RANGE_MM

    def picture(self, frame: Frame, size_px: tuple[int, int]) -> Array:
        assert frame.depth_mm is not None
        depth_mm = cv2.resize(frame.depth_mm, size_px, interpolation=cv2.INTER_NEAREST)
        near_mm, far_mm = self.range_mm
        levels = np.clip((depth_mm - near_mm) * (255 / (far_mm - near_mm)), 1, 255).astype(np.uint8)
        picture: Array = cv2.applyColorMap(levels * (depth_mm > 0), DEPTH_COLOURS)
        return picture

    def label(self, track: TrackedFace) -> tuple[str, Colour]:
        return f"{round(track.face.nose_tip_mm[2], -1):.0f} mm", Colour.TEXT

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        place = self.area
        ground = QRectF(place.right() - 82, place.top() + 8, 74, min(place.height() - 46, 124))
        fill_rounded(painter, ground, Colour.GROUND.q(205), 5)
        labels = [f"{depth_mm:.0f} mm" for depth_mm in np.linspace(*self.range_mm, 3)]
        paint_scale(painter, ground.adjusted(61, 12, -6, -12), DEPTH_COLOURS[1:], labels)
