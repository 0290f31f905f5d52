"""The inspector's large view of a head, which can be turned, zoomed, panned and wiped against the probe."""

from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.frame import Array
from core.head.face import Face
from core.head.pose.placement import facing
from core.inspection.display import DEPTH_SCALE, OVERLAYS, STYLES, depth_span_mm, upright_rotation
from core.views.rendering import YAW_STEP_DEG
from core.views.whole.head import BUST, MEAN_PROFILE, WholeHead
from ui.operator.wording import angle
from ui.widgets.layout import column
from ui.widgets.pictures import SMOOTH, paint_chip, paint_scale
from ui.widgets.theme import Colour
from ui.widgets.timers import delayed

CANVAS = BUST.finer(2)  # about as fine as the texture
BACKGROUND = Colour.RAISED
ARRANGEMENTS = ("Alone", "Beside", "Wipe")
DEG_PER_PX = 0.4
MAX_PITCH_DEG = 60
ZOOM_STEP = 1.25
KEY_TURNS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
KEY_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: ZOOM_STEP, Qt.Key.Key_Equal: ZOOM_STEP, Qt.Key.Key_Minus: 1 / ZOOM_STEP}


class TurningBox(pyqtgraph.ViewBox):  # type: ignore[misc]
    """The left button turns the head, and the others pan. The wheel zooms, as in any ViewBox."""

    dragged = Signal(float, float)
    double_clicked = Signal()

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        if event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            move = event.pos() - event.lastPos()
            self.dragged.emit(DEG_PER_PX * move.x(), -DEG_PER_PX * move.y())
        else:
            self.translateBy(self.mapToView(event.lastPos()) - self.mapToView(event.pos()))

    def mouseClickEvent(self, event: Any) -> None:
        if event.double():
            event.accept()
            self.double_clicked.emit()


class CaptionedView(pyqtgraph.GraphicsView):  # type: ignore[misc]
    """A graphics view with captions that stay in place while the scene is zoomed."""

    pose_text = key_text = ""
    scale_mm: tuple[float, float] | None = None

    def drawForeground(self, painter: QPainter, _exposed: QRectF) -> None:  # noqa: N802 - Qt names it
        area = self.mapToScene(self.viewport().rect()).boundingRect().adjusted(10, 10, -10, -10)
        for corner, text in (area.bottomLeft(), self.pose_text), (area.bottomRight(), self.key_text):
            if text:
                paint_chip(painter, corner, text, Colour.TEXT, area)
        if self.scale_mm is not None:
            labels = [f"{depth_mm:.0f} mm" for depth_mm in np.linspace(*self.scale_mm, 4)]
            paint_scale(painter, QRectF(area.right() - 10, area.top() + 8, 10, 160), DEPTH_SCALE, labels)


class Turntable(QWidget):
    """Shows a head and a probe. Changes are drawn from a timer, so that a fast mouse never queues up frames."""

    turned_by_hand = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.yaw_deg = self.pitch_deg = 0.0
        self._rotation = np.eye(3)
        self._head: WholeHead | None = None
        self._probe: Array | None = None
        self._style, self._arrangement = STYLES["Colour"], ARRANGEMENTS[0]
        self._overlays = dict.fromkeys(OVERLAYS, False)  # by name, whether it is shown
        self.view, self.box = CaptionedView(), TurningBox(lockAspect=True, invertY=True, enableMenu=False)
        self.head_item, self.probe_item = (pyqtgraph.ImageItem(axisOrder="row-major") for _ in range(2))
        pen, hover = (pyqtgraph.mkPen(colour.q(), width=3) for colour in (Colour.ACCENT, Colour.TEXT))
        self.wipe = pyqtgraph.InfiniteLine(CANVAS.width / 2, 90, pen, True, (1, CANVAS.width), hover)
        self.wipe.addMarker("<|>", 0.12, 12)
        self.wipe.setCursor(Qt.CursorShape.SplitHCursor)
        for item in self.head_item, self.probe_item, self.wipe:
            self.box.addItem(item)
        self.view.setBackground(BACKGROUND.q())
        self.view.setCentralItem(self.box)
        self.view.setRenderHints(SMOOTH)
        self.view.setViewportUpdateMode(self.view.ViewportUpdateMode.FullViewportUpdate)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.view.setFocusProxy(self)
        self.box.setLimits(minYRange=CANVAS.height / 12, maxYRange=CANVAS.height * 4)
        self.setLayout(column(self.view))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._redraw = delayed(self, 0, self.draw)
        self.box.dragged.connect(self._turn_by)
        self.box.double_clicked.connect(self.fit)
        self.wipe.sigPositionChanged.connect(self._place_probe)
        self.fit()

    def show_head(self, head: WholeHead | None) -> None:
        self._head = head
        self._redraw.start()

    def show_probe(self, picture: Array | None) -> None:
        """Show a probe's picture, which has the size of `CANVAS`."""
        comes_or_goes, self._probe = (picture is None) != (self._probe is None), picture
        if comes_or_goes and self._arrangement == "Beside":
            self.fit()
        else:
            self._place_probe()

    def set_style(self, name: str) -> None:
        self._style = STYLES[name]
        self._redraw.start()

    def show_overlay(self, name: str, is_shown: bool) -> None:
        self._overlays[name] = is_shown
        self._redraw.start()

    def arrange(self, arrangement: str) -> None:
        self._arrangement = arrangement
        self.fit()

    def turn_to(self, yaw_deg: float, pitch_deg: float) -> None:
        self.yaw_deg = (yaw_deg + 180) % 360 - 180
        self.pitch_deg = float(np.clip(pitch_deg, -MAX_PITCH_DEG, MAX_PITCH_DEG))
        self._rotation = facing(self.yaw_deg, self.pitch_deg)
        self._redraw.start()

    def turn_like(self, face: Face) -> None:
        """Show the head as the camera saw this face, under the face's own angles."""
        self.turn_to(face.pose.yaw_deg, face.pose.pitch_deg)
        self._rotation = upright_rotation(face)

    def fit(self) -> None:
        self._place_probe()
        left = self.probe_item.x() if self.probe_item.isVisible() else 0
        self.box.setRange(xRange=(left, CANVAS.width), yRange=(0, CANVAS.height), padding=0)

    def draw(self) -> None:
        self._redraw.stop()
        self.view.scale_mm, self.view.key_text = None, self._style.key
        if self._head is None:
            self.view.pose_text = "Building the head…"
            self.head_item.clear()
        else:
            view = self._head.view(self._rotation, CANVAS, clay=self._style.clay)
            picture = self._style.paint(view, BACKGROUND.rgb)
            self.view.scale_mm = depth_span_mm(view) if self._style.has_scale else None
            for name in filter(self._overlays.get, OVERLAYS):
                OVERLAYS[name](picture, view, self._rotation)
            self.head_item.setImage(picture, autoLevels=False)
            shape = MEAN_PROFILE if self._head.estimated else "Shape measured"
            self.view.pose_text = f"yaw {angle(self.yaw_deg)}   pitch {angle(self.pitch_deg)}   {shape}"
        self.view.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in KEY_TURNS:
            steps = np.round(np.array([self.yaw_deg, self.pitch_deg]) / YAW_STEP_DEG) + KEY_TURNS[event.key()]
            self.turn_to(*steps * YAW_STEP_DEG)
            self.turned_by_hand.emit()
        elif event.key() in KEY_ZOOMS:
            self.box.scaleBy([1 / KEY_ZOOMS[event.key()]] * 2)
        elif event.key() == Qt.Key.Key_Home:
            self._turn_by(-self.yaw_deg, -self.pitch_deg)
            self.fit()
        else:
            super().keyPressEvent(event)

    def _turn_by(self, yaw_deg: float, pitch_deg: float) -> None:
        self.turn_to(self.yaw_deg + yaw_deg, self.pitch_deg + pitch_deg)
        self.turned_by_hand.emit()

    def _place_probe(self) -> None:
        shown = self._probe is not None and self._arrangement != "Alone"
        wiping = shown and self._arrangement == "Wipe"
        self.wipe.setVisible(wiping)
        self.probe_item.setVisible(shown)
        self.probe_item.setX(0 if wiping else -CANVAS.width)
        if self._probe is None:
            self.probe_item.clear()
        elif shown:
            self.probe_item.setImage(self._probe[:, : round(self.wipe.value()) if wiping else None], autoLevels=False)
