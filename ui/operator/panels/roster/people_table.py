"""A searchable list of people. Only the visible rows are read and painted, so it can be very long."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from core.gallery import Person
from core.gallery.person import searchable
from core.gallery.search import words_of
from core.members.record import standing
from ui.operator.panels.camera.matches import Portraits
from ui.operator.wording import day, initials
from ui.widgets.fields import search_field
from ui.widgets.pictures import CENTRED, SMOOTH, fill_rounded, paint_picture, paint_text
from ui.widgets.text import plain_tooltip
from ui.widgets.theme import Colour

Index = QModelIndex | QPersistentModelIndex
Selection = QItemSelectionModel.SelectionFlag
ROOT = QModelIndex()
ROW_PX = 48


class Entry(NamedTuple):
    """A person's row. `searchable` is the text that a search looks in; it starts with the name, so rows sort by it."""

    searchable: str
    id: str
    person: Person

    @classmethod
    def of(cls, person: Person) -> "Entry":
        return cls(searchable(person), person.id, person)


class PeopleModel(QAbstractListModel):
    entries: Sequence[Entry] = ()
    reasons: Mapping[str, str] | None = None  # by id, why the filter picked each person; None without a filter

    def remark(self, person: Person) -> str:
        return (self.reasons or {}).get(person.id) or standing(person)

    def replace(self, entries: Sequence[Entry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        person = self.entries[index.row()].person
        text = "\n".join(filter(None, [person.label, ", ".join(person.membership.groups), self.remark(person)]))
        return plain_tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class PersonRow(QStyledItemDelegate):
    def __init__(self, model: PeopleModel, portraits: Portraits) -> None:
        super().__init__(model)
        self._model, self._portraits = model, portraits

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        person, area = self._model.entries[index.row()].person, QRectF(option.rect).adjusted(0, 1, -2, -1)
        painter.save()
        painter.setRenderHints(SMOOTH)
        if option.state & QStyle.StateFlag.State_Selected:
            fill_rounded(painter, area, Colour.SELECTED.q(), 8)
        square = QRectF(area.left() + 5, area.top() + 5, 36, 36)
        paint_picture(painter, square, self._portraits(person.id) if person.has_face else None)
        if not person.has_face:
            paint_text(painter, square, initials(person.name), Colour.MUTED, align=CENTRED)
        line = QRectF(area.left() + 50, area.top() + 5, area.width() - 54, 19)
        paint_text(painter, line, person.name)
        remark = self._model.remark(person)
        detail = " · ".join(filter(None, [person.ref, remark or ", ".join(person.membership.groups)]))
        detail, colour = detail or day(person.enrolled_at), Colour.MUTED
        if person.expired or not person.may_enter:
            colour = Colour.WARNING
        paint_text(painter, line.translated(0, 17), detail, colour, size_px=11)
        painter.restore()


class PeopleTable(QTableView):
    """The list of people. Its owner places `search`. It is a table, as a QListView would measure every row."""

    chosen = Signal(str)
    listed = Signal()
    selection_changed = Signal()

    def __init__(self, portraits: Portraits) -> None:
        super().__init__(showGrid=False)
        self.everyone: Sequence[Entry] = ()
        self.search = search_field("Name, ref or group")
        self._model = PeopleModel(self)
        self._marked: Person | None = None
        self.setAccessibleName("People")
        self.setTabKeyNavigation(False)
        self.setProperty("role", "list")
        self.setModel(self._model)
        self.setItemDelegate(PersonRow(self._model, portraits))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(ROW_PX)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.search.textChanged.connect(self._list)
        self.selectionModel().selectionChanged.connect(self._take_choice)
        self.pressed.connect(self._take_choice)

    @property
    def wanted(self) -> str:
        return self.search.text().strip()

    @property
    def found(self) -> Sequence[Entry]:
        return self._model.entries

    @property
    def people(self) -> list[Person]:
        """The selected people. Anyone whom a search or a filter hides is no longer selected."""
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return [self.found[row].person for row in sorted(rows)]

    @property
    def person(self) -> Person | None:
        """The selected person, or None unless exactly one is selected."""
        people = self.people
        return people[0] if len(people) == 1 else None

    def show_people(self, entries: Sequence[Entry]) -> None:
        """Lists the entries, which must be sorted."""
        self.everyone = entries
        scrolled_px = self.verticalScrollBar().value()
        self._list()
        self.verticalScrollBar().setValue(scrolled_px)

    def show_only(self, reasons: Mapping[str, str] | None) -> None:
        """Lists only the people in `reasons`, each with their reason. None lists everyone."""
        if reasons != self._model.reasons:
            self._model.reasons = reasons
            self.show_people(self.everyone)

    def mark(self, person: Person | None) -> None:
        """Select someone without emitting `chosen`, unless the operator has selected several people."""
        self._marked = person
        if len(self.people) > 1:
            return
        place = -1
        if person is not None:
            key = Entry.of(person)[:2]
            place = bisect_left(self.found, key)
            if place == len(self.found) or self.found[place][:2] != key:
                place = -1
        with QSignalBlocker(self):
            self.selectionModel().setCurrentIndex(self._model.index(place), Selection.ClearAndSelect)
        self.selection_changed.emit()

    def _list(self) -> None:
        found, reasons, selected = self.everyone, self._model.reasons, {person.id for person in self.people}
        if reasons is not None:
            found = [each for each in found if each.id in reasons]
        for word in words_of(self.wanted):
            found = [each for each in found if word in each.searchable]
        self._model.replace(found)
        if len(selected) > 1:
            self._select([row for row, each in enumerate(found) if each.id in selected])
        self.mark(self._marked)
        self.selection_changed.emit()
        self.listed.emit()

    def _select(self, rows: list[int]) -> None:
        selection = QItemSelection()
        for _, run in groupby(enumerate(rows), key=lambda pair: pair[1] - pair[0]):
            adjacent = [row for _, row in run]
            selection.select(self._model.index(adjacent[0]), self._model.index(adjacent[-1]))
        with QSignalBlocker(self):
            self.selectionModel().select(selection, Selection.ClearAndSelect)

    def _take_choice(self) -> None:
        people = self.people
        self._marked = people[0] if people else None
        if len(people) == 1:
            self.chosen.emit(people[0].id)
        self.selection_changed.emit()
