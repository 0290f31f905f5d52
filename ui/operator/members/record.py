"""One person's record, laid out to read and to change."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.gallery import MAX_NAME_CHARACTERS, Membership, Person
from core.members.changes import Change, change_people
from core.members.record import record_fields
from ui.operator.desk import ANYONE, Desk
from ui.operator.panels.camera.enrol import notice_box
from ui.operator.panels.last_day import LastDay
from ui.widgets.layout import column, holding
from ui.widgets.task_dialog import TaskDialog, form
from ui.widgets.text import PlainLabel


def record_view(person: Person) -> QWidget:
    lines = [(label, PlainLabel(value, wrap=True)) for label, value in record_fields(person).items() if label != "Name"]
    notice = (
        [PlainLabel("What they agreed to", role="heading"), notice_box(person.consent.notice)] if person.consent else []
    )
    view = holding(column(form(*lines), *notice, gap=10))
    view.setMinimumWidth(560)
    return view


class DetailsDialog(TaskDialog):
    """Changes a person's details or, with None, adds someone without a face. It stays open on a refusal."""

    def __init__(self, desk: Desk, person: Person | None, saved: Callable[[str], object]) -> None:
        text = "Two people may share a name, but not a ref." if person else "They can be captured later, or never."
        super().__init__(desk.window, desk.jobs, "Details" if person else "Add someone without a face", text)
        self._desk, self._person, self._saved = desk, person, saved
        before = person.membership if person else Membership()
        self.name = QLineEdit(person.name if person else "", maxLength=MAX_NAME_CHARACTERS)
        self.ref = QLineEdit((person.ref if person else None) or "", maxLength=MAX_NAME_CHARACTERS)
        self.badge = QLineEdit(before.badge or "", placeholderText="The same as the ref", maxLength=MAX_NAME_CHARACTERS)
        self.groups = QLineEdit(", ".join(before.groups), placeholderText="With commas between them")
        self.last_day, self.suspended = LastDay(before.until), QCheckBox("Suspended")
        self.suspended.setChecked(before.suspended)
        self._shown = self._typed()
        fields = form(
            ("Name", self.name),
            ("Ref", self.ref),
            "Their number here. The kiosk's keypad finds them by it.",
            ("Badge", self.badge),
            ("Groups", self.groups),
            ("Membership", self.last_day),
            ("", self.suspended),
            "After the last day, or while they are suspended, a kiosk sends them to the desk and opens nothing.",
        )
        self.lay_out(
            fields, self.add_button("Cancel", self.reject), self.add_button("Save", self._save, role="primary")
        )
        self.buttons["Save"].setDefault(True)
        self.setMinimumWidth(520)
        self.name.selectAll()
        desk.forget_on_erasure(self.outcome, ANYONE)
        if person:
            desk.forget_on_erasure(self, person.id)

    def _typed(self) -> dict[str, Any]:
        texts = {"name": self.name.text(), "ref": self.ref.text(), "groups": [self.groups.text()]}
        return texts | {
            "badge": self.badge.text(),
            "until": self.last_day.until,
            "suspended": self.suspended.isChecked(),
        }

    def _save(self) -> None:
        """Saves only the fields that were altered, so that another operator's change to the others stands."""
        gallery, person, name, ref = self._desk.gallery, self._person, self.name.text(), self.ref.text()
        change = Change(**{key: value for key, value in self._typed().items() if value != self._shown[key]})

        def save(_job: object) -> str:
            if person is None:
                return gallery.enrol(name, ref=ref, membership=change.membership(Membership())).id
            change_people(gallery, [person.id], change)
            return person.id

        self.change(save, self._finish, "Saving…")

    def _finish(self, person_id: str) -> None:
        self.accept()
        self._saved(person_id)
