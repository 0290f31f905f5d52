"""Choosing whose visits to show, and of which days."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from core.attendance.periods import Period
from core.gallery import Person
from ui.widgets.layout import day_field, holding, row, search_field
from ui.widgets.text import PlainLabel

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

    def __init__(self, placeholder: str, period: str, people: Iterable[Person]) -> None:
        super().__init__()
        self.search, self.period = search_field(placeholder), QComboBox()
        self.period.setAccessibleName("Period")
        self.period.addItems([*PERIODS, CHOSEN_DAYS])
        self.period.setCurrentText(period)
        self.groups = QComboBox()
        self.groups.setAccessibleName("Group")
        self.groups.setMaximumWidth(GROUPS_PX)
        self.groups.addItem("All groups", "")
        for _, group in sorted({name.casefold(): name for each in people for name in each.membership.groups}.items()):
            self.groups.addItem(group, group)
        self.first_day, self.last_day = day_field(-6, "First day"), day_field(0, "Last day")
        self._fields = holding(row(self.first_day, PlainLabel("and", role="muted"), self.last_day))
        self.setLayout(row(self.search, self.groups, self.period, self._fields, grow=self.search))
        self._fields.hide()
        self._timer = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._timer.timeout.connect(self.changed)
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
        """The first and the last, or None where there is no limit."""
        if self.period.currentText() == CHOSEN_DAYS:
            first, last = sorted(date(*field.date().getDate()) for field in (self.first_day, self.last_day))
            return first, last
        return PERIODS[self.period.currentText()](date.today())

    def _take_edit(self) -> None:
        self._fields.setVisible(self.period.currentText() == CHOSEN_DAYS)
        self._timer.start()
