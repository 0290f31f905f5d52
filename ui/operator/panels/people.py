"""The list of people. Only the rows in sight are ever touched, so its length does not matter."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from core.gallery import Person
from ui.operator.panels.matches import Portraits
from ui.operator.panels.wording import day
from ui.widgets.layout import STRETCH, Card, button, column, row
from ui.widgets.pictures import SMOOTH, paint_picture, paint_text
from ui.widgets.text import PlainLabel, plain_tooltip
from ui.widgets.theme import Colour, icon

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROW_PX = 48
WIDTH_PX = 228
NOBODY_YET = (
    "Nobody is enrolled yet.\n\nCapture the person in view, or drop pictures, a folder or a CSV on this window."
)


class Entry(NamedTuple):
    """Entries sort by name, and `searchable` is what a search looks in."""

    searchable: str
    id: str
    person: Person

    @classmethod
    def of(cls, person: Person) -> "Entry":
        return cls(f"{person.name}\n{person.ref or ''}".casefold(), person.id, person)


class PeopleModel(QAbstractListModel):
    people: Sequence[Person] = ()

    def replace(self, people: Sequence[Person]) -> None:
        self.beginResetModel()
        self.people = people
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.people)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self.people[index.row()].name
        return plain_tooltip(self.people[index.row()].name) if role == Qt.ItemDataRole.ToolTipRole else None


class PersonRow(QStyledItemDelegate):
    def __init__(self, model: PeopleModel, portraits: Portraits) -> None:
        super().__init__(model)
        self._model, self._portraits = model, portraits

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        person, area = self._model.people[index.row()], QRectF(option.rect).adjusted(0, 1, -2, -1)
        painter.save()
        painter.setRenderHints(SMOOTH)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Colour.SELECTED.q())
            painter.drawRoundedRect(area, 8, 8)
        paint_picture(painter, QRectF(area.left() + 5, area.top() + 5, 36, 36), self._portraits(person.id))
        line = QRectF(area.left() + 50, area.top() + 5, area.width() - 54, 19)
        paint_text(painter, line, person.name)
        detail, colour = person.ref or day(person.enrolled_at), Colour.MUTED
        if person.expired:
            detail, colour = "Consent expired", Colour.WARNING
        paint_text(painter, line.translated(0, 17), detail, colour, size_px=11)
        painter.restore()


class PeoplePanel(Card):
    chosen = Signal(str)
    files_wanted = Signal()
    folder_wanted = Signal()

    def __init__(self, portraits: Portraits) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self._selected_id: str | None = None
        self._marking = False
        self.count = PlainLabel(role="muted")
        self.search = QLineEdit(placeholderText="Search by name or ref", clearButtonEnabled=True)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self._list)
        self.empty = PlainLabel(role="muted", wrap=True)
        self.model = PeopleModel(self)
        self.table = self._make_table(portraits)
        add = button("Enrol from files", picture="pictures")
        menu = QMenu(add)
        menu.addAction("Pictures or a CSV…", self.files_wanted.emit)
        menu.addAction("A folder…", self.folder_wanted.emit)
        add.setMenu(menu)
        top = row(PlainLabel("People", role="heading"), STRETCH, self.count)
        self.setLayout(column(top, self.search, self.empty, self.table, add, grow=self.table, margin=12))
        self.setFixedWidth(WIDTH_PX)

    def show_people(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        scrolled_px = self.table.verticalScrollBar().value()
        self._list()
        self.table.verticalScrollBar().setValue(scrolled_px)

    def mark(self, person_id: str | None) -> None:
        """Show who is selected, without `chosen` being emitted."""
        self._selected_id, self._marking = person_id, True
        place = next((place for place, person in enumerate(self.model.people) if person.id == person_id), -1)
        self.table.setCurrentIndex(self.model.index(place))
        self._marking = False

    def _make_table(self, portraits: Portraits) -> QTableView:
        """A QListView would ask the model about every row to lay itself out."""
        table = QTableView(showGrid=False)
        table.setTabKeyNavigation(False)
        table.setProperty("role", "list")
        table.setModel(self.model)
        table.setItemDelegate(PersonRow(self.model, portraits))
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().setDefaultSectionSize(ROW_PX)
        table.horizontalHeader().hide()
        table.verticalHeader().hide()
        table.selectionModel().selectionChanged.connect(self._tell_choice)
        table.pressed.connect(self._tell_choice)
        return table

    def _list(self) -> None:
        wanted = self.search.text().strip().casefold()
        self.model.replace([entry.person for entry in self._entries if wanted in entry.searchable])
        found, total = len(self.model.people), len(self._entries)
        self.count.setText(f"{found:,} of {total:,}" if wanted else f"{total:,}")
        self.empty.setText("Nobody has that name or ref. Try fewer letters." if total else NOBODY_YET)
        self.empty.setVisible(not found)
        self.mark(self._selected_id)

    def _tell_choice(self) -> None:
        if not self._marking and (selected := self.table.selectedIndexes()):
            self.chosen.emit(self.model.people[selected[0].row()].id)
