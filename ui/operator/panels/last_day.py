"""The field for the end of a membership."""

from datetime import date, timedelta
from typing import Literal, cast

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QWidget

from ui.widgets.layout import row

OFFERED_TERM = timedelta(days=365)


class LastDay(QWidget):
    """An optional date: a check box that enables a date field."""

    def __init__(self, until: date | None) -> None:
        super().__init__()
        self.ends, self.day = QCheckBox("Last day"), QDateEdit()
        self.day.setCalendarPopup(True)
        self.day.setDisplayFormat("yyyy-MM-dd")
        self.day.setAccessibleName("Last day of membership")
        self.day.setEnabled(False)
        self.ends.toggled.connect(self.day.setEnabled)
        self.setLayout(row(self.ends, self.day, grow=self.day))
        self.show_day(until)

    @property
    def until(self) -> date | Literal[""]:
        return cast(date, self.day.date().toPython()) if self.ends.isChecked() else ""

    def show_day(self, until: date | None) -> None:
        shown = until or date.today() + OFFERED_TERM
        self.day.setDate(QDate(shown.year, shown.month, shown.day))
        self.ends.setChecked(until is not None)
