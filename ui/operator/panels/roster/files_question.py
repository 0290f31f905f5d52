"""Asks who is in some files, and has the operator attest their consent."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from ui.widgets.dialogs import Choice, Question
from ui.widgets.fields import notice_box, text_field
from ui.widgets.layout import as_widget, column


class FilesQuestion(Question):
    """Calls `enrol` with the one person's name, or with None if the files' and folders' names are to be used."""

    def __init__(
        self, parent: QWidget, title: str, text: str, notice: str, enrol: Callable[[str | None], object], *, loose: int
    ) -> None:
        """`loose` is the number of pictures that are not in a person's folder."""
        one_each = QCheckBox("Each shows a different person, named after its file")
        name = text_field("Name", "Name of the one person in them" if loose > 1 else "Their name")
        attest, box = QCheckBox("I attest that everyone in these files has agreed to this notice"), notice_box(notice)
        box.setFixedHeight(130)
        body = as_widget(column(one_each, name, box, attest))
        choice = Choice("Enrol", lambda: enrol(name.text() if self._is_one_person() else None), "primary")
        super().__init__(parent, title, text, [choice], body=body)
        self.one_each, self.name, self.attest, self._loose = one_each, name, attest, loose
        one_each.setVisible(loose > 1)
        for changed in one_each.toggled, name.textChanged, attest.toggled:
            changed.connect(self._refresh)
        self._refresh()
        name.setFocus()

    def _is_one_person(self) -> bool:
        return self._loose > 0 and not self.one_each.isChecked()

    def _refresh(self) -> None:
        self.name.setVisible(self._is_one_person())
        named = bool(self.name.text().strip()) or not self._is_one_person()
        self.buttons["Enrol"].setEnabled(named and self.attest.isChecked())
