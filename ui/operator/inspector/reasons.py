"""The inspector's charts: patch distances and likeness by yaw, beside P²CA's window and its distance by offset."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from core.frame import Array, Box
from core.inspection.explanation import HEAT_SCALE, Reasons
from core.views.rendering import VIEW_YAWS_DEG
from ui.operator.wording import angle
from ui.widgets.layout import row
from ui.widgets.pictures import PictureView, paint_scale
from ui.widgets.text import ElidedLabel
from ui.widgets.theme import Colour, font

# For the chosen person, and then for the next best candidates.
CURVE_COLOURS = (Colour.ACCENT, Colour.WARNING, Colour.MUTED)
PICTURES_PX = 150


class WindowedPicture(PictureView):
    matched: Box | None = None

    def paint_over(self, painter: QPainter, place: QRectF, scale: float) -> None:
        if (box := self.matched) is not None:
            window = QRectF(place.left() + scale * box.left, place.top() + scale * box.top, 0, 0)
            painter.setPen(QPen(Colour.ACCENT.q(), 2))
            painter.drawRect(window.adjusted(1, 1, scale * box.width - 1, scale * box.height - 1).intersected(place))


class HeatMap(PictureView):
    def place(self) -> QRectF:
        return QRectF(0, 0, self.height(), self.height())

    def paint_over(self, painter: QPainter, place: QRectF, scale: float) -> None:
        bar = QRectF(place.right() + 44, 8, 8, place.height() - 16)
        paint_scale(painter, bar, HEAT_SCALE[::-1].copy(), ["unlike", "alike"])


class Plot(pyqtgraph.GraphicsLayoutWidget):  # type: ignore[misc]
    """A line chart with a dashed marker. It avoids pyqtgraph's PlotItem, whose menus would outlive the window."""

    def __init__(self, across: str, up: str, *, curves: int, ticks: Mapping[int, str] | None = None) -> None:
        super().__init__()
        self.setBackground(Colour.CARD.q())
        self.ci.setContentsMargins(0, 8, 10, 0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box = self.addViewBox(row=0, col=1, enableMouse=False, enableMenu=False)
        pens = [pyqtgraph.mkPen(colour.q(), width=1.5) for colour in CURVE_COLOURS][:curves]
        self.curves = [pyqtgraph.PlotCurveItem(pen=pen, antialias=True, connect="finite") for pen in pens]
        self.mark = pyqtgraph.InfiniteLine(pen=pyqtgraph.mkPen(Colour.MUTED.q(), style=Qt.PenStyle.DashLine))
        for item in self.mark, *reversed(self.curves):
            self.box.addItem(item)
        for side, label, place in ("left", up, (0, 0)), ("bottom", across, (1, 1)):
            axis = pyqtgraph.AxisItem(side, pen=Colour.LINE.q(), textPen=Colour.MUTED.q(), linkView=self.box)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, tickLength=3)
            axis.setTickFont(font(10))
            axis.setLabel(label, **{"color": Colour.MUTED.value, "font-size": "11px"})
            self.addItem(axis, *place)
        if ticks:
            axis.setTicks([list(ticks.items())])
            self.box.setXRange(min(ticks), max(ticks), padding=0.1)

    def show_curves(self, across: Any, curves: list[Array], mark: float | None) -> None:
        for number, item in enumerate(self.curves):
            drawn = number < len(curves) and np.isfinite(curves[number]).any()
            item.setData(*((np.array(across), curves[number]) if drawn else ([], [])))
        self.mark.setVisible(mark is not None)
        self.mark.setValue(mark or 0)


class ReasonsPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.heat, self.texture = HeatMap(), WindowedPicture()
        self.window_caption, self.texture.aspect = ElidedLabel(role="small"), 122 / 220
        ticks = {yaw_deg: angle(yaw_deg) for yaw_deg in range(-90, 91, 45)}
        self.likeness = Plot("Yaw of the view", "Likeness", curves=len(CURVE_COLOURS), ticks=ticks)
        self.offsets = Plot("Offset (columns)", "Distance", curves=1)
        self.legend = [ElidedLabel(role="small") for _ in CURVE_COLOURS]
        for label, colour in zip(self.legend, CURVE_COLOURS, strict=True):
            label.setStyleSheet(f"color: {colour}")
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        columns: tuple[tuple[QWidget, ...], ...] = (
            (ElidedLabel("Each patch (Covariance + LBP)", role="small"), self.heat, self.likeness),
            (self.window_caption, self.texture, self.offsets),
        )
        for across, widgets in enumerate(columns):
            grid.setColumnStretch(across, 1)
            widgets[0].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            widgets[1].setFixedHeight(PICTURES_PX)
            for down, widget in enumerate(widgets):
                grid.addWidget(widget, down, across)
        grid.addLayout(row(*self.legend), 3, 0, 1, 2)
        grid.setRowStretch(2, 1)
        self.clear()

    def clear(self) -> None:
        """Clear everything but the person's own texture."""
        self.heat.show_picture(None)
        self._show_window(None, "P²CA’s 180° texture")
        for plot in self.likeness, self.offsets:
            plot.show_curves((), [], None)
        for label in self.legend:
            label.setText("")

    def show_reasons(self, reasons: Reasons, names: Mapping[str, str], yaw_deg: float) -> None:
        """Fill the charts. `names` has the chosen person first, and `yaw_deg` is the probe's yaw."""
        self.clear()
        self.heat.show_picture(reasons.heat_map)
        self.likeness.show_curves(VIEW_YAWS_DEG, [reasons.likeness[person_id] for person_id in names], yaw_deg)
        for label, name in zip(self.legend, names.values(), strict=False):
            label.setText(f"— {name}")
        if (fit := reasons.window) is not None:
            self._show_window(fit.window, f"P²CA’s best window, pose class {angle(fit.pose_deg)}")
            self.offsets.show_curves(fit.offsets, [fit.distances], fit.offset)

    def _show_window(self, window: Box | None, caption: str) -> None:
        self.texture.matched = window
        self.texture.update()
        self.window_caption.setText(caption)
