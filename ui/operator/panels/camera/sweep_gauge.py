"""The gauge that fills while a person turns their head."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ui.widgets.pictures import CENTRED, SMOOTH, paint_text
from ui.widgets.theme import Colour

STROKE_PX = 11
GAP_DEG = 1.5


class SweepGauge(QWidget):
    """A half circle with a segment for each angle, and a needle at the head's yaw."""

    def __init__(self) -> None:
        super().__init__()
        self.kept: Mapping[int, bool] = {}
        self._yaw_deg: float | None = None
        self.setMinimumHeight(80)

    def show_sweep(self, kept: Mapping[int, bool], yaw_deg: float | None) -> None:
        """Show the sweep's progress. `kept` says, for each evenly spaced angle, whether it has been captured."""
        self.kept, self._yaw_deg = kept, yaw_deg
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if len(self.kept) < 2:
            return
        radius = min(self.width() / 2, self.height() - 22) - STROKE_PX
        centre = QPointF(self.width() / 2, (self.height() + radius) / 2 - 6)
        circle = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        step_deg = (max(self.kept) - min(self.kept)) / (len(self.kept) - 1)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for yaw_deg, is_kept in self.kept.items():
                colour = Colour.GOOD if is_kept else Colour.LINE
                painter.setPen(QPen(colour.q(), STROKE_PX, c=Qt.PenCapStyle.FlatCap))
                # Qt counts sixteenths of a degree, anticlockwise from three o'clock.
                start_deg = 90 - yaw_deg - step_deg / 2 + GAP_DEG
                painter.drawArc(circle, round(16 * start_deg), round(16 * (step_deg - 2 * GAP_DEG)))
            if self._yaw_deg is not None:
                yaw = np.radians(self._yaw_deg)
                pointing = QPointF(np.sin(yaw), -np.cos(yaw))
                painter.setPen(QPen(Colour.TEXT.q(), 2.5, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(centre, centre + pointing * (radius - STROKE_PX))
            count = f"{sum(self.kept.values())} of {len(self.kept)} angles"
            below = QRectF(0, centre.y() + 4, self.width(), 16)
            paint_text(painter, below, count, Colour.MUTED, size_px=11, align=CENTRED)
