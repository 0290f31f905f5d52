"""Choosing whose visits to show, and of which days."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.attendance.periods import Period
from ui.operator.desk import ANYONE, Desk
from ui.widgets.fields import day_field, drop_down, search_field
from ui.widgets.layout import as_widget, row
from ui.widgets.text import PlainLabel
from ui.widgets.timers import delayed

CHOSEN_DAYS = "Between"
# The first and last day of each choice, given today's date.
PERIODS: dict[str, Callable[[date], tuple[date | None, date | None]]] = {
    "Today": Period.DAY.around,
    "Last 7 days": lambda today: (today - timedelta(days=6), today),
    "Last 30 days": lambda today: (today - timedelta(days=29), today),
    "This week": Period.WEEK.around,
    "Last week": partial(Period.WEEK.around, back=1),
    "This month": Period.MONTH.around,
    "Last month": partial(Period.MONTH.around, back=1),
    "All": lambda _: (None, None),
}
TYPING_MS = 150
GROUPS_PX = 150


class FilterBar(QWidget):
    changed = Signal()  # once the typing has paused

    def __init__(self, desk: Desk, placeholder: str, period: str) -> None:
        super().__init__()
        self.search, self.period = search_field(placeholder), drop_down("Period", [*PERIODS, CHOSEN_DAYS], period)
        desk.forget_on_erasure(self.search, ANYONE)
        groups = {name.casefold(): name for each in desk.gallery.everyone.values() for name in each.membership.groups}
        self.groups = drop_down("Group", {"": "All groups"} | {name: name for _, name in sorted(groups.items())})
        self.groups.setMaximumWidth(GROUPS_PX)
        self.first_day, self.last_day = day_field(-6, "First day"), day_field(0, "Last day")
        self._fields = as_widget(row(self.first_day, PlainLabel("and", role="muted"), self.last_day))
        self.setLayout(row(self.search, self.groups, self.period, self._fields, grow=self.search))
        self._fields.hide()
        self._timer = delayed(self, TYPING_MS, self.changed.emit)
        for edited in (
            self.search.textChanged,
            self.groups.currentIndexChanged,
            self.period.currentTextChanged,
            self.first_day.dateChanged,
            self.last_day.dateChanged,
        ):
            edited.connect(self._take_edit)

    @property
    def group(self) -> str:
        return str(self.groups.currentData())

    @property
    def days(self) -> tuple[date | None, date | None]:
        """The first and the last day, or None where there is no limit."""
        if self.period.currentText() == CHOSEN_DAYS:
            first, last = sorted(date(*field.date().getDate()) for field in (self.first_day, self.last_day))
            return first, last
        return PERIODS[self.period.currentText()](date.today())

    def _take_edit(self) -> None:
        self._fields.setVisible(self.period.currentText() == CHOSEN_DAYS)
        self._timer.start()
