"""Hours by person and day, under a chart of each day's total."""

from collections.abc import Callable, Iterator
from datetime import date
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from core.attendance import Day, Hours, export_hours, hours_by_day
from ui.operator.attendance.chart import DayTotal, HoursChart, short_day
from ui.operator.attendance.exporting import export_button
from ui.operator.attendance.filter_bar import FilterBar
from ui.operator.desk import Desk
from ui.operator.panels.log_table import LogTable
from ui.operator.wording import counted
from ui.widgets.layout import STRETCH, column, row
from ui.widgets.task_dialog import TaskDialog
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job

WIDTHS_PX = {"Day": 95, "Name": None, "Ref": 75, "Hours": 60, "In and out": 215, "Note": 150}
MAX_ROWS = 5000
JOB = "hours"


class HoursPage(QWidget):
    """It fills from the newest day back, so a long period never keeps the operator waiting."""

    def __init__(self, dialog: TaskDialog, desk: Desk) -> None:
        super().__init__()
        self._dialog, self._gallery = dialog, desk.gallery
        self.filter, self.chart = (
            FilterBar("Name, ref or group", "Last 7 days", desk.gallery.roster.people.values()),
            HoursChart(),
        )
        self.table, self.summary = LogTable(WIDTHS_PX, _cells), PlainLabel(role="muted")
        self.table.setAccessibleName("Hours by person and day")
        self.only_flagged = QCheckBox("Only those to correct")
        self.export = export_button(dialog, "hours", self._export)
        under = row(self.summary, STRETCH, self.only_flagged, self.export, gap=14)
        self.setLayout(column(self.filter, self.chart, self.table, under, grow=self.table))
        self.filter.changed.connect(self.read)
        self.only_flagged.toggled.connect(self.read)
        dialog.finished.connect(lambda: desk.jobs.cancel(JOB))

    def read(self) -> None:
        report, only_flagged = self._report(), self.only_flagged.isChecked()

        def total_up(job: Job) -> None:
            room = MAX_ROWS
            for day in report():
                listed = list(islice(day.rows(only_flagged=only_flagged), room))
                room -= len(listed)
                job.report(DayTotal(day.day, day.hours, day.flagged), listed)

        self.table.show_entries([], "Reading…")
        self.chart.clear(*self.filter.days)
        self.summary.clear()
        self._dialog.jobs.run(total_up, self._finish, failed=self._show_fault, progress=self._add_day, key=JOB)

    def forget_the_erased(self) -> None:
        self.filter.search.clear()  # it may hold their name
        self.read()

    def _report(self) -> Callable[[], Iterator[Day]]:
        (first, last), text, group = self.filter.days, self.filter.search.text(), self.filter.group
        return lambda: hours_by_day(self._gallery, first, last, text=text, group=group)

    def _add_day(self, total: DayTotal, rows: list[Hours]) -> None:
        self.chart.add(total)
        self.table.add_entries(rows)
        self.summary.setText(f"Adding up, back to {short_day(total.day)}…")

    def _finish(self, _: None) -> None:
        totals, rows = self.chart.totals, self.table.log.entries
        nothing = "Nothing needs correcting." if totals else "No hours match. Try a longer period or fewer letters."
        self.table.show_entries(rows, nothing)
        flagged = sum(total.flagged for total in totals)
        summary = f"{sum(total.hours for total in totals):,.2f} hours."
        summary += f" {counted(flagged, 'row')} to correct (!)." if flagged else ""
        self.summary.setText(summary + f" The first {MAX_ROWS:,} rows are listed." * (len(rows) == MAX_ROWS))

    def _show_fault(self, message: str) -> None:
        self.chart.clear(date.today(), date.today())
        self.table.show_entries([], message)
        self.summary.clear()

    def _export(self, path: Path) -> Callable[[], int]:
        report, only_flagged = self._report(), self.only_flagged.isChecked()
        return lambda: export_hours(
            self._gallery, (row for day in report() for row in day.rows(only_flagged=only_flagged)), path
        )


def _cells(row: Hours) -> list[str]:
    note = "! " * row.flagged + row.note.capitalize()
    return [short_day(row.day), row.person.name, row.person.ref or "", f"{row.hours:.2f}", row.stays_in_words, note]
