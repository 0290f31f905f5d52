"""The visit log, kept up to date, and removing a wrong visit."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.attendance.checking import remove_by_hand
from core.attendance.exporting import export_visits
from core.attendance.local_time import period
from core.gallery import Visit
from ui.operator.attendance.exporting import export_button
from ui.operator.attendance.filter_bar import FilterBar
from ui.operator.desk import DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.operator.wording import counted, moment
from ui.widgets.layout import STRETCH, column, row
from ui.widgets.text import PlainLabel
from ui.widgets.timers import delayed

WIDTHS_PX = {"Time": 165, "Name": None, "Ref": 90, "In or out": 75, "How": 95, "Kiosk": 120}
REREAD_MS = 3000
MAX_ROWS = 2000


class LogPage(QWidget):
    def __init__(self, dialog: DeskDialog) -> None:
        super().__init__()
        self._dialog, self._desk, self._log = dialog, dialog.desk, dialog.gallery.visits
        self.filter = FilterBar(dialog.desk, "Name, ref, group or kiosk", "Today")
        self.table, self.count = LogTable("Visits", WIDTHS_PX, _cells), PlainLabel(role="muted")
        tip = "Take a wrong visit out of the log"
        self.remove = dialog.add_button("Remove…", self._ask_to_remove, picture="erase", tip=tip)
        self.export = export_button(dialog, "visits", self._export)
        under = row(self.count, STRETCH, self.remove, self.export)
        self.setLayout(column(self.filter, self.table, under, grow=self.table))
        self._timer = delayed(self, REREAD_MS, self.read)
        dialog.desk.directory.removed.connect(self._forget)
        self.filter.changed.connect(self.read)

    def read(self) -> None:
        search = self._search()
        self._dialog.run(lambda _: list(islice(search(), MAX_ROWS + 1)), self._list, self._show_fault, key="visits")

    def _forget(self) -> None:
        self._list(self.table.log.entries)

    def _search(self) -> Callable[[], Iterator[Visit]]:
        since, until = period(*self.filter.days)
        text, group = self.filter.search.text(), self.filter.group
        return partial(self._log.search, since=since, until=until, text=text, group=group)

    def _show_fault(self, message: str) -> None:
        self.table.show_entries([], message)
        self.count.clear()
        self._timer.start()

    def _list(self, visits: Sequence[Visit]) -> None:
        shown = [each for each in visits[:MAX_ROWS] if not each.person or self._desk.gallery.person(each.person.id)]
        self.table.show_entries(shown, "No visits match. Try a longer period or fewer letters.")
        more = f"The newest {MAX_ROWS:,} visits. The export has them all."
        self.count.setText(more if len(visits) > MAX_ROWS else counted(len(shown), "visit"))
        self._timer.start()

    def _export(self, path: Path) -> Callable[[], int]:
        search = self._search()
        return lambda: export_visits(self._desk.gallery, search(), path)

    def _ask_to_remove(self) -> None:
        visit = self.table.require_entry("Select the visit to remove.")

        def remove() -> None:
            if visit.person is None:  # this is how a guest is erased
                self._desk.forget(set())
            self._dialog.save(lambda: remove_by_hand(self._desk.gallery, visit), "The visit is removed.")

        text = f"{visit.name}, {moment(visit.at)}. Their hours change, and the audit log records it."
        question = self._dialog.confirm(f"Remove this check-{visit.direction}?", text, "Remove", remove)
        self._desk.forget_on_erasure(question, visit.person.id if visit.person else "")


def _cells(visit: Visit) -> list[str]:
    ref = (visit.person.ref or "") if visit.person else "guest"
    way, how = visit.direction.capitalize(), visit.means.words.capitalize()
    return [moment(visit.at), visit.name, ref, way, how, visit.kiosk]
