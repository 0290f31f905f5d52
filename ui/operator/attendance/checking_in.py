"""Checks the selected member in from the side panel, and keeps their last visit and the latest visits current."""

from functools import partial

from core.attendance.checking import log_by_hand
from core.gallery import Person, Visit
from core.gallery.logs import Direction
from core.members.record import standing
from ui.operator.desk import Action, Desk

LATEST_VISITS = 30  # more than the tallest screen shows


class CheckingIn(Action):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._panel, self._latest = desk.window.person, desk.window.latest
        self._panel.on_click(self._panel.check_in, lambda person: self.run(self._check_in(person)))
        self._panel.person_changed.connect(self._read_last_visit)
        desk.directory.removed.connect(lambda: self._show_latest(list(self._latest.table.log.entries)))

    def read_visits(self) -> None:
        """Reads the last and the latest visits again. Faults are ignored, since an outage has its own notice."""
        self._read_last_visit()
        read = partial(self.gallery.visits.read, limit=LATEST_VISITS)
        self.jobs.run(lambda _: read(), self._show_latest, failed=lambda _: None, key="latest visits")

    def _read_last_visit(self) -> None:
        self.jobs.cancel("last visit")
        if (person := self._panel.person) is not None:
            self.jobs.run(
                lambda _: next(iter(self.gallery.visits.read(person=person, limit=1)), None),
                self._panel.show_last_visit,
                failed=lambda _: None,
                key="last visit",
            )

    def _show_latest(self, visits: list[Visit]) -> None:
        shown = [each for each in visits if not each.person or self.gallery.person(each.person.id)]
        self._latest.table.show_entries(shown, "No visits yet.")

    async def _check_in(self, person: Person) -> None:
        if not person.may_enter:
            text = f"{standing(person)}, so a kiosk would not let them in."
            await self.answer_to(f"Check in {person.name}?", text, {"Check in anyway": ""}, [person.id])
        _, is_new = await self.in_background(lambda: log_by_hand(self.gallery, person, Direction.IN, None))
        self.desk.announce(f"{person.name} {'is' if is_new else 'was already'} checked in.")
        self.read_visits()
