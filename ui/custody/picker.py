"""Choosing one person. Each has their picture and ref beside them, since two may share a name."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from core.gallery import Person
from ui.operator.desk import Desk
from ui.operator.panels.people import ROW_PX, Entry, PeopleModel, PersonRow
from ui.widgets.layout import column
from ui.widgets.theme import icon


def search_field(placeholder: str) -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder, clearButtonEnabled=True)
    field.setAccessibleName(placeholder)
    field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    return field


class PersonPicker(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self.search, self.model = search_field("Search by name or ref"), PeopleModel(self)
        self.table = QTableView(showGrid=False)
        self.table.setTabKeyNavigation(False)
        self.table.setProperty("role", "list")
        self.table.setModel(self.model)
        self.table.setItemDelegate(PersonRow(self.model, desk.directory.portrait))
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setDefaultSectionSize(ROW_PX)
        self.table.horizontalHeader().hide()
        self.table.verticalHeader().hide()
        self.setLayout(column(self.search, self.table))
        self.search.textChanged.connect(self._list)
        desk.directory.listed.connect(self._take_people)
        desk.directory.removed.connect(self.search.clear)  # it may hold their name
        desk.directory.portraits_arrived.connect(self.table.viewport().update)
        self._take_people(sorted(map(Entry.of, desk.gallery.roster.people.values())))

    @property
    def person(self) -> Person | None:
        selected = self.table.selectedIndexes()
        return self.model.people[selected[0].row()] if selected else None

    def _take_people(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._list()

    def _list(self) -> None:
        wanted, before = self.search.text().strip().casefold(), self.person
        people = [entry.person for entry in self._entries if wanted in entry.searchable]
        self.model.replace(people)
        ids = [person.id for person in people]
        if before is not None and before.id in ids:
            self.table.selectRow(ids.index(before.id))
        elif wanted and len(people) == 1:
            self.table.selectRow(0)
