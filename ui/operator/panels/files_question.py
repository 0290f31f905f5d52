"""Asks who is in some files, and has the operator attest their consent."""

from collections.abc import Callable
from enum import Enum

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from core.gallery import MAX_NAME_CHARACTERS
from ui.operator.panels.enrol import notice_box
from ui.widgets.dialogs import Choice, Question
from ui.widgets.layout import column, holding


class Grouping(Enum):
    ONE_PERSON = "They all show one person"
    AS_LISTED = "Each shows a different person, named after its file"


class FilesQuestion(Question):
    """`enrol` gets the one person's name, or None to take the people as they are listed."""

    def __init__(
        self, parent: QWidget, title: str, text: str, notice: str, enrol: Callable[[str | None], object], *, loose: int
    ) -> None:
        """`loose` counts the pictures that came with no word on who is in them."""
        grouping, name = QComboBox(), QLineEdit(placeholderText="Their name", maxLength=MAX_NAME_CHARACTERS)
        attest, box = QCheckBox("I attest that everyone in these files has agreed to this notice"), notice_box(notice)
        box.setFixedHeight(130)
        body = holding(column(grouping, name, box, attest))
        choice = Choice("Enrol", lambda: enrol(name.text() if self._is_one_person() else None), "primary")
        super().__init__(parent, title, text, [choice], body=body)
        self.grouping, self.name, self.attest, self._loose = grouping, name, attest, loose
        grouping.addItems([each.value for each in Grouping])
        grouping.setVisible(loose > 1)
        for changed in grouping.currentIndexChanged, name.textChanged, attest.toggled:
            changed.connect(self._refresh)
        self._refresh()
        name.setFocus()

    def _is_one_person(self) -> bool:
        return self._loose > 0 and Grouping(self.grouping.currentText()) is Grouping.ONE_PERSON

    def _refresh(self) -> None:
        self.name.setVisible(self._is_one_person())
        named = bool(self.name.text().strip()) or not self._is_one_person()
        self.buttons["Enrol"].setEnabled(named and self.attest.isChecked())
