"""What a kiosk writes down and tells: visits by face, number or name, and calls to the desk."""

import logging
from contextlib import suppress
from datetime import timedelta

from core.attendance import HelpCalls, Reason, log_once
from core.errors import SidelongError
from core.gallery import Gallery, Person, StorageError, clock
from core.gallery.logs import Direction, Means
from core.kiosk.events import Events
from core.kiosk.reply import Answer, Reply

log = logging.getLogger(__name__)


class Register:
    """Its methods wait for the database. Without a `direction` of its own, it follows the gallery's setting."""

    def __init__(self, gallery: Gallery, events: Events, direction: Direction | None = None) -> None:
        self._gallery, self.events, self._direction = gallery, events, direction
        self._calls = HelpCalls(gallery)

    @property
    def direction(self) -> Direction:
        return self._direction or Direction(self._gallery.settings.kiosk_direction)

    def log_member(self, person: Person, means: Means, direction: Direction | None = None) -> Reply:
        try:
            visit, is_new = log_once(self._gallery, person, direction=direction or self.direction, means=means)
        except SidelongError as error:
            self.events.tell("visit_failed", self._gallery.person(person.id), message=str(error))
            raise
        if is_new:
            self.events.tell("visit", person, visit=visit.id, direction=visit.direction.value, means=means.value)
        self._note_served()
        return Reply(Answer.LOGGED, visit)

    def log_guest(self, name: str) -> Reply:
        visit, is_new = log_once(self._gallery, name, direction=self.direction, means=Means.GUEST)
        if is_new:
            self.events.tell("guest", name=visit.name, visit=visit.id, direction=visit.direction.value)
        self._note_served()
        return Reply(Answer.LOGGED, visit)

    def take_number(self, number: str, means: Means) -> None:
        """Log whoever has this ref, or call the desk. Nothing comes back, so that no screen can tell which."""
        try:
            if (person := self._gallery.with_ref(number)) is None:
                self.events.tell("number_unknown", means=means.value)
                self._calls.call(Reason.UNKNOWN_NUMBER)
            elif person.may_enter:
                self.log_member(person, means)
            else:
                self.events.tell("refused", person, means=means.value)
                self.refer(person, means)
        except SidelongError as error:
            log.error("A number was not dealt with. %s", error)

    def refer(self, person: Person, means: Means) -> None:
        """Tell the desk of someone who may not enter. They are still checked out, or a roll call would list them."""
        if self.direction is Direction.OUT or (self.direction is Direction.BOTH and self._is_here(person)):
            self.log_member(person, means, Direction.OUT)
        self._calls.call(Reason.MEMBERSHIP, person)

    def report_stuck(self) -> None:
        """Tell the desk that someone whose face got no name is still standing there."""
        self._calls.call(Reason.NOT_RECOGNISED)

    def call_for_help(self, reason: Reason) -> Reply:
        self.events.tell("help" if reason is Reason.ASKED else "rate_limited")
        self._calls.call(reason)
        return Reply(Answer.DESK_CALLED)

    def _note_served(self) -> None:
        """Whoever was stuck here has found another way in, or has made room."""
        with suppress(StorageError):
            self._calls.withdraw(Reason.NOT_RECOGNISED)

    def _is_here(self, person: Person) -> bool:
        since = clock.now() - timedelta(seconds=self._gallery.settings.longest_stay_s)
        last = self._gallery.visits.read(since=since, person=person, limit=1)
        return bool(last) and last[0].direction is Direction.IN
