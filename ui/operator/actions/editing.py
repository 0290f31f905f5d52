"""Changes to the selected person."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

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
from ui.operator.panels.camera.enrol import notice_box
from ui.widgets.dialogs import Choice, Question, choose_new_file


class Editing(Action):
    def __init__(self, desk: Desk, inspecting: Inspecting, enrolling: Enrolling, importing: Importing) -> None:
        super().__init__(desk)
        self._inspecting = inspecting
        panel = self.window.person
        self._selection = Selection(desk, inspecting.select)
        Filtering(desk)
        self.window.people.newcomer_wanted.connect(partial(self._edit, None))
        panel.edit_wanted.connect(partial(self._with_selected, self._edit))
        panel.copy_wanted.connect(partial(self._with_selected, self._give_copy))
        panel.record_wanted.connect(partial(self._with_selected, self._show_record))
        panel.erase_wanted.connect(partial(self._with_selected, lambda person: self._selection.erase([person])))
        panel.withdrawal_wanted.connect(partial(self._with_selected, lambda person: self._selection.withdraw([person])))
        panel.renewal_wanted.connect(partial(self._with_selected, self._renew))
        panel.captures.removal_wanted.connect(partial(self._with_selected, self._remove_capture))
        panel.captures.capture_wanted.connect(partial(self._with_selected, self._add_capture, enrolling.add_to, False))
        panel.captures.files_wanted.connect(partial(self._with_selected, self._add_capture, importing.add_to, True))

    def _with_selected(self, action: Callable[..., None], *arguments: object) -> None:
        if self._inspecting.person is not None:
            action(self._inspecting.person, *arguments)

    def _show_record(self, person: Person) -> None:
        text = "What is kept, besides captures and visits."
        self.desk.ask(Question(self.window, person.name, text, body=record_view(person)), person.id)

    def _edit(self, person: Person | None) -> None:
        DetailsDialog(self.desk, person).open_then(self._inspecting.choose)

    def _give_copy(self, person: Person) -> None:
        def write(path: Path) -> None:
            self.desk.jobs.run(
                lambda _: write_own_copy(self.desk.gallery, person, path, replace=True),
                lambda _: self.desk.announce(f"Wrote {path.name}. It is not encrypted: hand it over, then delete it."),
            )

        if self.desk.allows(Permission.EXPORT):
            choose_new_file(self.window, "Their record, pictures and visits", "your-data.zip", write)

    def _renew(self, person: Person) -> None:
        def tell(_count: int) -> None:
            if (new := self.desk.gallery.person(person.id)) and new.consent:
                self.desk.announce(f"The consent of {new.name} now runs until {consent_end(new)}.")

        self.desk.jobs.run(lambda _: self.desk.gallery.renew(person.id), tell)

    def _add_capture(self, person: Person, add_to: Callable[[Person, Consent | None], None], attested: bool) -> None:
        """A first face needs their consent: given before the camera, or attested for pictures."""
        settings = self.desk.gallery.settings
        if person.expired:
            self.desk.notices.fault(f"The consent of {person.name} has expired. Renew it before you add a capture.")
        elif person.has_face:
            add_to(person, None)
        else:
            answer = "I attest that they agree" if attested else "They read it and agree"
            agree = Choice(answer, lambda: add_to(person, Consent.given(settings, attested=attested)))
            box, text = notice_box(settings.consent_notice), "Before their face is kept, they must agree to this."
            box.setMinimumSize(620, 300)
            self.desk.ask(Question(self.window, f"The consent of {person.name}", text, [agree], body=box), person.id)

    def _remove_capture(self, person: Person, capture_id: str) -> None:
        def remove() -> None:
            self.desk.jobs.run(lambda _: self.desk.gallery.remove_capture(person.id, capture_id))

        text = f"The views of {person.name} are made again from their other captures. This cannot be undone."
        self.desk.ask(
            Question(self.window, "Remove this capture?", text, [Choice("Remove", remove, "danger")]), person.id
        )
