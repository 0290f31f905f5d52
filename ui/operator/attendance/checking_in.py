"""Checks the selected member in from the side panel, and keeps their last visit and the latest visits current."""

from functools import partial

from core.attendance.checking import log_by_hand
from core.gallery import Person, Visit
from core.gallery.logs import Direction
from core.members.record import standing
from ui.operator.desk import Action, Desk
from ui.widgets.dialogs import Choice, Question

LATEST_VISITS = 30  # more than the tallest screen shows


class CheckingIn(Action):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._panel, self._latest = desk.window.person, desk.window.latest
        self._panel.check_in_wanted.connect(self._ask)
        self._panel.person_changed.connect(self._read_last_visit)
        desk.directory.removed.connect(lambda: self._show_latest(list(self._latest.table.log.entries)))

    def read_visits(self) -> None:
        """Call it when the log has changed. In an outage the lists stay, and the strip of notices gives the cause."""
        self._read_last_visit()
        read = partial(self.desk.gallery.visits.read, limit=LATEST_VISITS)
        self.desk.jobs.run(lambda _: read(), self._show_latest, failed=lambda _: None, key="latest visits")

    def _read_last_visit(self) -> None:
        self.desk.jobs.cancel("last visit")
        if (person := self._panel.person) is not None:
            self.desk.jobs.run(
                lambda _: next(iter(self.desk.gallery.visits.read(person=person, limit=1)), None),
                self._panel.show_last_visit,
                failed=lambda _: None,
                key="last visit",
            )

    def _show_latest(self, visits: list[Visit]) -> None:
        shown = [each for each in visits if not each.person or self.desk.gallery.person(each.person.id)]
        self._latest.table.show_entries(shown, "No visits yet.")

    def _ask(self) -> None:
        if (person := self._panel.person) is None:
            return
        if person.may_enter:
            self._check_in(person)
        else:
            anyway = Choice("Check in anyway", partial(self._check_in, person))
            text = f"{standing(person)}, so a kiosk would not let them in."
            self.desk.ask(Question(self.window, f"Check in {person.name}?", text, [anyway]), person.id)

    def _check_in(self, person: Person) -> None:
        def confirm(logged: tuple[Visit, bool]) -> None:
            self.desk.announce(f"{person.name} {'is' if logged[1] else 'was already'} checked in.")
            self.read_visits()

        self.desk.jobs.run(lambda _: log_by_hand(self.desk.gallery, person, Direction.IN, None), confirm)
