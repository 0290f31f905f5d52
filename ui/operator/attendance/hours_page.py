"""Hours by person and period, under a chart of each period's total."""

import heapq
from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from core.attendance.hours import Hours
from core.attendance.payroll import HoursReport
from core.attendance.periods import Period
from ui.operator.attendance.chart import HoursChart, Total, period_name
from ui.operator.attendance.exporting import export_button
from ui.operator.attendance.filter_bar import FilterBar
from ui.operator.desk import DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.operator.wording import counted, short_day
from ui.widgets.fields import drop_down
from ui.widgets.layout import STRETCH, column, row
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job

WIDTHS_PX = {"When": 125, "Name": None, "Ref": 75, "Hours": 75, "Stays": 190, "Note": 180}
SORT_KEYS: list[Callable[[Hours], Any]] = [  # by column
    lambda row: row.span.first,
    lambda row: row.person.name.casefold(),
    lambda row: (len(row.person.ref or ""), row.person.ref or ""),  # 9 comes before 10
    lambda row: row.hours,
    lambda row: row.stays_in_words if row.span.by is Period.DAY else len(row.stays),
    lambda row: (row.flagged, row.note),
]
NEWEST_FIRST = 0, Qt.SortOrder.DescendingOrder
MAX_ROWS = 5000
JOB = "hours"


class HoursPage(QWidget):
    """The Hours tab. It fills from the newest period back, so a long report never keeps the operator waiting."""

    def __init__(self, dialog: DeskDialog) -> None:
        super().__init__()
        self._dialog, self.filter = dialog, FilterBar(dialog.desk, "Name, ref or group", "Last 7 days")
        self.chart, self.by = HoursChart(), drop_down("Add up", {period: f"By {period}" for period in Period})
        self.table, self.summary = LogTable("Hours by person", WIDTHS_PX, _cells), PlainLabel(role="muted")
        header = self.table.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(*NEWEST_FIRST)
        self.only_flagged = QCheckBox("Only those to correct")
        self.export = export_button(dialog, "hours", self._export)
        under = row(self.summary, STRETCH, self.only_flagged, self.export, gap=14)
        top = row(self.filter, self.by, grow=self.filter)
        self.setLayout(column(top, self.chart, self.table, under, grow=self.table))
        for changed in self.filter.changed, self.by.currentIndexChanged, self.only_flagged.toggled:
            changed.connect(self.read)
        header.sortIndicatorChanged.connect(self.read)
        dialog.desk.directory.removed.connect(self.read)
        dialog.finished.connect(lambda: dialog.jobs.cancel(JOB))

    def read(self) -> None:
        """Add up the hours again. The job sorts them, since the table holds only the top `MAX_ROWS`."""
        report, header = self._report(), self.table.horizontalHeader()
        place, order = header.sortIndicatorSection(), header.sortIndicatorOrder()
        top = heapq.nlargest if order is Qt.SortOrder.DescendingOrder else heapq.nsmallest

        def total_up(job: Job) -> None:
            listed = list[Hours]()
            for each in report.periods():
                rows = chain(listed, each.rows(only_flagged=report.only_flagged))
                is_in_order = (place, order) == NEWEST_FIRST
                listed = list(islice(rows, MAX_ROWS)) if is_in_order else top(MAX_ROWS, rows, SORT_KEYS[place])
                job.report(Total(each.span.first, each.hours, each.flagged), listed)

        self.table.show_entries([], "Reading…")
        self.chart.clear(report.first, report.last, report.by)
        self.summary.clear()
        self._dialog.jobs.run(total_up, self._finish, failed=self._show_fault, progress=self._add_period, key=JOB)

    def _report(self) -> HoursReport:
        gallery, by, text = self._dialog.gallery, Period(self.by.currentData()), self.filter.search.text()
        return HoursReport(gallery, *self.filter.days, by, text, self.filter.group, self.only_flagged.isChecked())

    def _add_period(self, total: Total, rows: list[Hours]) -> None:
        self.chart.add(total)
        self.table.show_entries(rows, "Reading…")
        self.summary.setText(f"Adding up, back to {short_day(total.day)}…")

    def _finish(self, _: None) -> None:
        totals, rows = self.chart.totals, self.table.log.entries
        nothing = "Nothing needs correcting." if totals else "No hours match. Try a longer period or fewer letters."
        self.table.show_entries(rows, nothing)
        flagged = sum(total.flagged for total in totals)
        summary = f"{sum(total.hours for total in totals):,.2f} hours."
        summary += f" {counted(flagged, 'stay')} still flagged (!)." if flagged else ""
        self.summary.setText(summary + f" The first {MAX_ROWS:,} rows are listed." * (len(rows) == MAX_ROWS))

    def _show_fault(self, message: str) -> None:
        self.chart.clear(None, None)
        self.table.show_entries([], message)
        self.summary.clear()

    def _export(self, path: Path) -> Callable[[], int]:
        report = self._report()
        return lambda: len(report.export(path))


def _cells(row: Hours) -> list[str]:
    by, first, last, _ = row.span
    is_whole = (first, last) == by.around(first)
    when = period_name(by, first) if is_whole else f"{first.day} {first:%b} to {last.day} {last:%b}"
    mark = "" if not row.flagged else "! " if by is Period.DAY else f"! {row.flagged}: "
    name, ref = row.person.name, row.person.ref or ""
    return [when, name, ref, f"{row.hours:.2f}", row.stays_in_words, mark + row.note.capitalize()]
