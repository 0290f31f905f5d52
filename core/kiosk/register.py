"""Logs a kiosk's visits, emits their events and calls the desk."""

import threading
import time
from contextlib import suppress
from datetime import timedelta

from core.attendance.checking import log_once, repeat_gap_s
from core.attendance.help_calls import HelpCalls, Reason
from core.errors import SidelongError
from core.gallery import Gallery, Person, StorageError, checked_name, clock
from core.gallery.logs import Direction, Means, Visit, kiosk_name
from core.kiosk.doors.policy import doors_of
from core.kiosk.events import Events
from core.kiosk.health.pulse import is_desk_open
from core.kiosk.reply import Answer, Reply

CORRECTION_S = 90.0  # after this, a visitor who chooses the other way is passing again, not correcting


class Register:
    """Logs visits and calls the desk, which may block. Without a `direction`, it follows the gallery's setting."""

    def __init__(
        self, gallery: Gallery, events: Events, direction: Direction | None = None, name: str | None = None
    ) -> None:
        self.events, self._started_as = events, name or kiosk_name()
        self._gallery, self._direction, self._calls = gallery, direction, HelpCalls(gallery)
        self._recent: dict[str, Visit] = {}  # by visitor, to know a repeat while the database is away
        self._lock = threading.Lock()

    @property
    def direction(self) -> Direction:
        return self._direction or Direction(self._gallery.settings.kiosk_direction)

    @property
    def name(self) -> str:
        return doors_of(self._gallery).name_of(self._started_as)

    def refusal(self, person: Person) -> Reason | None:
        """Why they are sent to the desk, or None. Door rules do not apply at an exit. It reads only memory."""
        reason = doors_of(self._gallery).refusal(person, self.name, clock.now().astimezone())
        return None if self.direction is Direction.OUT and reason is not Reason.MEMBERSHIP else reason

    def admit(self, person: Person, proof: str | None) -> None:
        """Tells the door to open, if the rules let them in now and this kiosk accepts the proof."""
        doors = doors_of(self._gallery)
        if doors.accepts(self.name, proof) and not doors.refusal(person, self.name, clock.now().astimezone()):
            self.events.tell("admit", person, by=proof)

    def log(self, who: Person | str, means: Means, *, same_as: Visit | None = None) -> Reply:
        """Logs a member, or a guest by name. `same_as` is the visit since which they have stayed in view."""
        with self._lock:
            since = clock.now() - timedelta(seconds=repeat_gap_s(self._gallery))
            self._recent = {key: visit for key, visit in self._recent.items() if since <= visit.at <= clock.now()}
            way, known = self.direction, same_as or self._recent.get(_key(who))
            try:
                visit, is_new = log_once(self._gallery, who, direction=way, means=means, kiosk=self.name, known=known)
            except SidelongError as error:
                if isinstance(who, Person):
                    self.events.tell("visit_failed", self._gallery.person(who.id), message=str(error))
                raise
            if is_new:
                self._tell_visit(visit)
        with suppress(StorageError):  # whoever was stuck here has found another way in, or has made room
            self._calls.withdraw(Reason.NOT_RECOGNISED, self.name)
        in_doubt = visit.guessed or visit.direction is Direction.BOTH
        return self._receipt(visit, means, asks=in_doubt)

    def ask_if_passing(self, person: Person) -> Reply:
        """Asks for a direction if they were in view at start-up, as they may not have moved since their last visit."""
        if self.direction is Direction.BOTH:
            try:
                last = self._last_visit(person)
            except StorageError:
                last = self._gallery.visits.record(person, direction=Direction.BOTH, kiosk=self.name, only_if="first")
            if last is not None:
                return self._receipt(last, Means.FACE, asks=True)
        return self.log(person, Means.FACE)

    def choose(self, receipt: Reply, direction: Direction) -> Reply:
        """Stores which way the visitor says that they are going."""
        visit, log = receipt.visit, self._gallery.visits
        assert visit is not None
        is_fresh = visit.kiosk == self.name and not visit.by_hand and time.time() - visit.at.timestamp() < CORRECTION_S
        with self._lock:
            if direction is visit.direction:
                visit = log.confirm(visit) if is_fresh else visit
            else:
                wrong = visit if is_fresh else None
                visit = log.record(visit.who, direction=direction, means=receipt.means, kiosk=self.name, replaces=wrong)
                if wrong is not None:
                    self.events.tell_visit("visit_removed", wrong)
                self._tell_visit(visit)
        return self._receipt(visit, receipt.means, asks=False)

    def refer(self, person: Person, means: Means, reason: Reason, *, is_passing: bool = True) -> Reply:
        """Tells the desk of someone who may not enter. They are still checked out, or a roll call would list them."""
        reply = Reply(Answer.SEE_THE_DESK)
        if self.direction is Direction.OUT:
            reply = self.log(person, means)
        elif self.direction is Direction.BOTH and is_passing:
            try:
                if self._is_leaving(person, reason):
                    reply = self.log(person, means)._replace(choices=())  # a guess stays flagged: they may not choose
            except StorageError:
                if reason is not Reason.NO_RULE:
                    visits = self._gallery.visits
                    visits.record(person, direction=Direction.BOTH, means=means, kiosk=self.name, only_if="leaving")
        return reply if reply.visit and reason is not Reason.MEMBERSHIP else self.tell_desk(reason, person, reply)

    def tell_desk(self, reason: Reason, person: Person | None = None, reply: Reply | None = None) -> Reply:
        """Calls the desk without being asked. The visitor's reply is the same whether the call is stored or not."""
        with suppress(StorageError):
            self._calls.call(reason, person, self.name)
        return reply or Reply(Answer.SEE_THE_DESK)

    def call_for_help(self) -> Reply:
        self.events.tell("help")
        self._calls.call(Reason.ASKED, kiosk=self.name)
        return Reply(Answer.DESK_CALLED if is_desk_open(self._gallery) else Answer.NO_DESK)

    def _tell_visit(self, visit: Visit) -> None:
        self._recent[_key(visit.who)] = visit
        self.events.tell_visit("visit" if visit.person else "guest", visit)

    def _receipt(self, visit: Visit, means: Means, *, asks: bool) -> Reply:
        """The reply for a logged visit. A two-way kiosk offers the other direction, or both if it `asks`."""
        offered = [way for way in (Direction.IN, Direction.OUT) if asks or way is not visit.direction]
        return Reply(Answer.LOGGED, visit, means, tuple(offered) if self.direction is Direction.BOTH else ())

    def _is_leaving(self, person: Person, reason: Reason) -> bool:
        """Whether to check them out. Not if they came in elsewhere and have no rule here: it may be an inner door."""
        last, doors = self._last_visit(person), doors_of(self._gallery)
        if reason is Reason.NO_RULE and last and not last.by_hand and doors.name_of(last.kiosk) != self.name:
            return False
        return self._gallery.visits.is_leaving(person, self.name)

    def _last_visit(self, person: Person) -> Visit | None:
        """Their newest visit within the longest stay. In an outage it raises at once."""
        if (outage := self._gallery.outage) is not None:
            raise StorageError(outage)
        since = clock.now() - timedelta(seconds=self._gallery.settings.longest_stay_s)
        return next(iter(self._gallery.visits.read(since=since, until=clock.now(), person=person, limit=1)), None)


def _key(who: Person | str) -> str:
    return who.id if isinstance(who, Person) else f"guest {checked_name(who).casefold()}"
