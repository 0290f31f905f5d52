"""A searchable list for choosing one person. It shows pictures and refs, since two people may share a name."""

from PySide6.QtWidgets import QWidget

from ui.operator.desk import ANYONE, Desk
from ui.operator.panels.roster.people_table import PeopleTable
from ui.widgets.layout import column


class PersonPicker(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.table = PeopleTable(desk.directory.portrait)
        self.search = self.table.search
        self.setLayout(column(self.search, self.table))
        self.table.listed.connect(self._select_the_only_one)
        desk.directory.listed.connect(self.table.show_people)
        desk.forget_on_erasure(self.search, ANYONE)
        desk.directory.portraits_arrived.connect(self.table.viewport().update)
        self.table.show_people(desk.directory.entries)

    def _select_the_only_one(self) -> None:
        if self.table.wanted and len(self.table.found) == 1:
            self.table.mark(self.table.found[0].person)
