"""Showing and editing one person's record."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.gallery import Membership, Person
from core.members.changes import Change, change_people
from core.members.record import record_fields
from ui.operator.desk import ANYONE, Desk, DeskDialog
from ui.operator.panels.last_day import LastDay
from ui.widgets.fields import notice_box, text_field
from ui.widgets.layout import as_widget, column, form
from ui.widgets.text import PlainLabel


def record_view(person: Person) -> QWidget:
    lines = [(label, PlainLabel(value, wrap=True)) for label, value in record_fields(person).items() if label != "Name"]
    view = as_widget(layout := column(form(*lines), gap=10))
    if person.consent:
        layout.addWidget(PlainLabel("What they agreed to", role="heading"))
        layout.addWidget(notice_box(person.consent.notice))
    view.setMinimumWidth(560)
    return view


class DetailsDialog(DeskDialog):
    """Changes a person's details or, with None, adds someone without a face. `open_then` gives their id."""

    def __init__(self, desk: Desk, person: Person | None) -> None:
        text = "Two people may share a name, but not a ref." if person else "They can be captured later, or never."
        super().__init__(desk, "Details" if person else "Add someone without a face", text)
        self._person, before = person, person.membership if person else Membership()
        self.name = text_field("Name", text=person.name if person else "")
        self.ref = text_field("Ref", text=(person.ref if person else None) or "")
        self.badge = text_field("Badge", "The same as the ref", before.badge or "")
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
        self.lay_out(fields, {"Cancel": self.reject, "Save": self._save}, primary=["Save"])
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
        gallery, person, name, ref = self.gallery, self._person, self.name.text(), self.ref.text()
        change = Change(**{key: value for key, value in self._typed().items() if value != self._shown[key]})

        def save(_job: object) -> str:
            if person is None:
                return gallery.enrol(name, ref=ref, membership=change.membership(Membership())).id
            change_people(gallery, [person.id], change)
            return person.id

        self.change(save)
