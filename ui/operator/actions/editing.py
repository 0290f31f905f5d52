"""Handles the side panel's buttons, which show, change or erase the selected person."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from core.gallery import Consent, Person
from core.gallery.access import Permission
from core.members.own_copy import write_own_copy
from core.members.record import consent_end
from ui.operator.actions.enrolling import Enrolling
from ui.operator.actions.importing import Importing
from ui.operator.actions.inspecting import Inspecting
from ui.operator.desk import Action, Desk
from ui.operator.members.filtering import Filtering
from ui.operator.members.record import DetailsDialog, record_view
from ui.operator.members.selection import Selection
from ui.widgets.dialogs import Choice, choose_new_file
from ui.widgets.fields import notice_box


class Editing(Action):
    def __init__(self, desk: Desk, inspecting: Inspecting, enrolling: Enrolling, importing: Importing) -> None:
        super().__init__(desk)
        self._inspecting = inspecting
        panel, selection = self.window.person, Selection(desk, inspecting.select)
        Filtering(desk)
        self.window.people.add_faceless.triggered.connect(lambda: self._edit(None))
        acts: dict[QPushButton, Callable[[Person], object]] = {
            panel.edit: self._edit,
            panel.copy: self._give_copy,
            panel.record: self._show_record,
            panel.erase: lambda person: selection.erase([person]),
            panel.withdraw: lambda person: selection.withdraw([person]),
            panel.renew: lambda person: self.run(self._renew(person)),
            panel.captures.remove: self._remove_capture,
            panel.captures.capture: lambda person: self._add_capture(
                person, partial(enrolling.add_to, meant_track=enrolling.track_in_view), attested=False
            ),
            panel.captures.files: partial(self._add_capture, add_to=importing.add_to, attested=True),
        }
        for button, act in acts.items():
            panel.on_click(button, act)

    def _show_record(self, person: Person) -> None:
        text = "What is kept, besides captures and visits."
        self.desk.ask(person.name, text, about=[person.id], body=record_view(person))

    def _edit(self, person: Person | None) -> None:
        DetailsDialog(self.desk, person).open_then(self._inspecting.choose)

    def _give_copy(self, person: Person) -> None:
        def write(path: Path) -> None:
            self.jobs.run(
                lambda _: write_own_copy(self.gallery, person, path, replace=True),
                lambda _: self.desk.announce(f"Wrote {path.name}. It is not encrypted: hand it over, then delete it."),
            )

        if self.desk.allows(Permission.EXPORT):
            choose_new_file(self.window, "Their record, pictures and visits", "your-data.zip", write)

    async def _renew(self, person: Person) -> None:
        await self.in_background(lambda: self.gallery.renew(person.id))
        if (new := self.gallery.person(person.id)) and new.consent:
            self.desk.announce(f"The consent of {new.name} now runs until {consent_end(new)}.")

    def _add_capture(self, person: Person, add_to: Callable[[Person, Consent | None], None], attested: bool) -> None:
        """Calls `add_to`. For a first face it asks for consent, which is given at the camera or attested for files."""
        settings = self.gallery.settings
        if person.expired:
            self.desk.notices.fault(f"The consent of {person.name} has expired. Renew it before you add a capture.")
        elif person.has_face:
            add_to(person, None)
        else:
            answer = "I attest that they agree" if attested else "They read it and agree"
            agree = Choice(answer, lambda: add_to(person, Consent.given(settings, attested=attested)))
            box = notice_box(settings.consent_notice, least_px=(620, 300))
            text = "Before their face is kept, they must agree to this."
            self.desk.ask(f"The consent of {person.name}", text, agree, about=[person.id], body=box)

    def _remove_capture(self, person: Person) -> None:
        capture_id = self.window.person.captures.selected_id
        remove = partial(self.jobs.run, lambda _: self.gallery.remove_capture(person.id, capture_id))
        text = f"The views of {person.name} are made again from their other captures. This cannot be undone."
        self.desk.ask("Remove this capture?", text, Choice("Remove", remove, "danger"), about=[person.id])
