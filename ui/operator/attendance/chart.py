"""A bar for each period's hours."""

import math
from datetime import date
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.attendance.periods import Period
from ui.operator.wording import short_day
from ui.widgets.pictures import CENTRED, RIGHT, SMOOTH, paint_text
from ui.widgets.theme import Colour

HEIGHT_PX, LINE_PX, SCALE_PX = 140, 18, 56
LABEL_PX, WIDEST_BAR_PX = 76, 56


class Total(NamedTuple):
    day: date  # the period's first day
    hours: float
    flagged: int  # stays that need correcting


def period_name(by: Period, day: date) -> str:
    return {Period.DAY: short_day(day), Period.WEEK: f"Week {day:%V}", Period.MONTH: f"{day:%b %Y}"}[by]


class HoursChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.clear(None, None)
        self.setFixedHeight(HEIGHT_PX)
        self.setAccessibleName("Chart of hours")

    def clear(self, first: date | None, last: date | None, by: Period = Period.DAY) -> None:
        """Start an empty chart from `first` to `last`. Without them, it spans the periods that are added."""
        self.totals, self._first, self._last, self._by = list[Total](), first, last, by
        self.setAccessibleDescription("")
        self.update()

    def add(self, total: Total) -> None:
        """Add a period's bar. Periods must come newest first."""
        self.totals.append(total)
        self.setAccessibleDescription(
            f"{self.accessibleDescription()}{period_name(self._by, total.day)}: {total.hours:.1f}. "
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.totals:
            return
        by = self._by
        first, last = by.number_of(self._first or self.totals[-1].day), by.number_of(self._last or self.totals[0].day)
        plot = QRectF(self.rect()).adjusted(SCALE_PX, LINE_PX, -LINE_PX, -LINE_PX)
        count, most = last - first + 1, max(1, math.ceil(max(total.hours for total in self.totals)))
        step_px = plot.width() / count

        def label(text: str, place: int, top: float, colour: Colour) -> None:
            area = QRectF(plot.left() + (place + 0.5) * step_px - LABEL_PX / 2, top, LABEL_PX, LINE_PX)
            paint_text(painter, area, text, colour, size_px=11, align=CENTRED)

        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for hours, y in (0, plot.bottom()), (most, plot.top()):
                painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), Colour.LINE.q())
                area = QRectF(0, y - LINE_PX / 2, SCALE_PX - 6, LINE_PX)
                paint_text(painter, area, f"{hours:,} h", Colour.MUTED, size_px=11, align=RIGHT)
            for place in range(0, count, math.ceil(LABEL_PX / step_px)):
                label(period_name(by, by.first_day(first + place)), place, plot.bottom(), Colour.MUTED)
            for total in self.totals:
                place, width_px = by.number_of(total.day) - first, min(0.7 * step_px, WIDEST_BAR_PX)
                height_px = plot.height() * total.hours / most
                bar = QRectF(plot.left() + (place + 0.5) * step_px - width_px / 2, plot.bottom(), width_px, 0)
                painter.fillRect(bar.adjusted(0, -height_px, 0, 0), Colour.ACCENT.q())
                text = f"{total.hours:,.1f}" * (step_px >= WIDEST_BAR_PX) + " !" * bool(total.flagged)
                top = plot.bottom() - height_px - LINE_PX
                label(text.strip(), place, top, Colour.WARNING if total.flagged else Colour.TEXT)
