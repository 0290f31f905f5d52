"""The card that lists everyone, with the ways to add people and to act on several."""

from PySide6.QtWidgets import QMenu

from core.members.filters import Filter
from ui.operator.panels.camera.matches import Portraits
from ui.operator.panels.roster.people_table import PeopleTable
from ui.widgets.fields import drop_down
from ui.widgets.layout import STRETCH, Card, button, column, row
from ui.widgets.text import PlainLabel

PEOPLE_PX = 228
NOBODY_YET = (
    "Nobody is enrolled yet.\n\nCapture the person in view, or drop your member sheet, pictures or a folder on this "
    "window."
)
FILTERS = {
    "Everyone": None,
    "No face": Filter.NO_FACE,
    "Weak enrolment": Filter.WEAK,
    "Likely duplicates": Filter.DUPLICATE,
    "Look-alikes": Filter.LOOKALIKE,
    "Expiring": Filter.EXPIRING,
    "Suspended or ended": Filter.BARRED,
}


class PeoplePanel(Card):
    """The list of people, with its search, filter and menus. `Selection` fills `menu`."""

    def __init__(self, portraits: Portraits) -> None:
        super().__init__()
        self.count, self.empty = PlainLabel(role="muted"), PlainLabel(role="muted", wrap=True)
        self.progress = PlainLabel(role="small", wrap=True)
        self.table = PeopleTable(portraits)
        self.table.setSelectionMode(PeopleTable.SelectionMode.ExtendedSelection)
        self.search, self.filter = self.table.search, drop_down("Whom to list", list(FILTERS))
        self.add = button("Add", picture="add")
        adding = QMenu(self.add)
        self.add_files = adding.addAction("A member sheet, or pictures…")
        self.add_folder = adding.addAction("A folder of pictures…")
        self.add_faceless = adding.addAction("Someone without a face…")
        self.add.setMenu(adding)
        self.selected = button("Selected", picture="down", tip="Select several with Ctrl or Shift, and all with Ctrl+A")
        self.menu = QMenu(self.selected)
        self.selected.setMenu(self.menu)
        top = row(PlainLabel("People", role="heading"), STRETCH, self.count)
        parts = top, self.search, self.filter, self.progress, self.empty, self.table
        self.setLayout(column(*parts, row(self.add, self.selected, grow=self.selected), grow=self.table, margin=12))
        self.setFixedWidth(PEOPLE_PX)
        self.progress.hide()
        self.table.listed.connect(self._count)
        self.table.selection_changed.connect(self._count_selected)
        self._count_selected()

    @property
    def chosen_filter(self) -> Filter | None:
        return FILTERS[self.filter.currentText()]

    def _count(self) -> None:
        found, total = len(self.table.found), len(self.table.everyone)
        self.count.setText(f"{found:,} of {total:,}" if found < total else f"{total:,}")
        nobody = "Nobody matches. Try fewer letters." if self.table.wanted else "Nobody."
        self.empty.setText(nobody if total else NOBODY_YET)
        self.empty.setVisible(not found)

    def _count_selected(self) -> None:
        count = len(self.table.people)
        self.selected.setText(f"{count:,} selected")
        self.selected.setEnabled(count > 0)
