"""The card with who is here now, and who has arrived today."""

from collections import Counter
from datetime import date, datetime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from core.attendance.today import Attendee, Today
from ui.operator.panels.log_table import LogTable
from ui.widgets.layout import Card, button, column, row
from ui.widgets.text import ElidedLabel, PlainLabel

ROLL_CALL_KEY = "Ctrl+P"
WIDTHS_PX = {"Name": None, "In": 76, "Out": 76}
OUT_COLUMN = 2


class CountButton(QPushButton):
    """A toggle button that shows a large number with a caption."""

    def __init__(self, caption: str) -> None:
        super().__init__()
        self.number, self._caption = PlainLabel("–", role="display"), caption
        label = ElidedLabel(caption, role="muted")
        self.setLayout(row(self.number, label, grow=label, gap=6, margin=(6, 0, 0, 2)))
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setProperty("role", "figure")
        self.setFixedHeight(42)
        self.setAccessibleName(caption)

    def show_count(self, count: int) -> None:
        self.number.setText(f"{count:,}")
        self.setAccessibleName(f"{count} {self._caption}")


class TodayPanel(Card):
    listed = Signal(object)  # the new `today`

    def __init__(self) -> None:
        super().__init__()
        self.today: Today | None = None
        self._name_counts = Counter[str]()
        self.here, self.arrived = CountButton("here now"), CountButton("came today")
        self.here.setChecked(True)
        self.table, self.remark = LogTable("Here now", WIDTHS_PX, self._cells), ElidedLabel(role="small")
        self.table.make_compact()
        self.check_out = button("Check out", role="link", tip="Check the selected person out now")
        tip = f"Tick off who is here, or print the list ({ROLL_CALL_KEY})"
        self.roll_call = button("Roll call…", role="link", tip=tip)
        under = row(self.remark, self.check_out, self.roll_call, grow=self.remark, gap=2)
        self.setLayout(column(row(self.here, self.arrived), self.table, under, grow=self.table, gap=6, margin=10))
        self.here.toggled.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._offer_check_out)
        self._list()

    def show_today(self, today: Today) -> None:
        self.today = today
        self.here.show_count(len(today.here))
        self.arrived.show_count(len(today.arrivals))
        self.remark.say(f"{len(today.in_doubt):,} never checked out" if today.in_doubt else "")
        self._list()
        self.listed.emit(today)

    def show_fault(self) -> None:
        """Say that the list is out of date. It stays, since a roll call is most needed when things fail."""
        self.remark.say(f"Offline: as of {self.today.at.astimezone():%H:%M}" if self.today else "Offline", "warning")

    def _list(self) -> None:
        is_here = self.here.isChecked()
        self.table.setAccessibleName("Here now" if is_here else "Arrivals today")
        self.table.setColumnHidden(OUT_COLUMN, is_here)
        if self.today is not None:
            nobody = "Nobody is checked in." if is_here else "Nobody has come yet today."
            attendees = self.today.here if is_here else self.today.arrivals
            self._name_counts = Counter(each.name for each in attendees)
            self.table.show_entries(attendees, nobody)
        self._offer_check_out()

    def _offer_check_out(self) -> None:
        self.check_out.setVisible(self.table.entry is not None and self.table.entry.out_s is None)

    def _cells(self, each: Attendee) -> list[str]:
        came, name = datetime.fromtimestamp(each.in_s), each.name
        if each.person is None or (each.ref and self._name_counts[name] > 1):
            name += f" ({each.ref})"
        left = "here" if each.out_s is None else f"left {datetime.fromtimestamp(each.out_s):%H:%M}"
        return [name, f"in {came:%H:%M}" if came.date() == date.today() else f"{came:%a %H:%M}", left]
