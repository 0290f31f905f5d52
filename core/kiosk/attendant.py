"""Every decision about a visitor: whom to greet, what to log, and when to call the desk."""

import logging
import math
import time
from collections.abc import Callable
from functools import partial

from core.attendance import Reason
from core.gallery import Gallery, Person
from core.gallery.logs import Means
from core.head.face import Face
from core.kiosk.presence import Presence
from core.kiosk.rate_limit import RateLimit
from core.kiosk.reception import Display, Reception, Stage
from core.kiosk.register import Register
from core.kiosk.reply import Answer, Reply
from core.recognition.tracks import Scene

REPLY_S = 3.5
STUCK_S = 2.0  # whoever only glances at the kiosk has moved on by then
STUCK = Stage.UNKNOWN, Stage.UNSURE, Stage.NOT_TURNED

# Runs work that may wait for the database, and passes its reply to a callback on the caller's thread.
Background = Callable[[Callable[[], Reply | None], Callable[[Reply], None] | None], object]

log = logging.getLogger(__name__)


class Attendant:
    """The kiosk's state. One thread calls it, except for `accepts`. It calls `changed` when a reply comes or goes.

    `reply` answers a number, a guest or the bell, and is shown in place of the `display`.
    """

    def __init__(self, gallery: Gallery, register: Register, run: Background, changed: Callable[[], None]) -> None:
        self.reception = Reception(gallery)
        self.reply: Reply | None = None
        self._gallery, self._register, self._run, self._changed = gallery, register, run, changed
        self._visiting, self._referred = Presence(), Presence()
        self._numbers, self._guests, self._calls = RateLimit(), RateLimit(), RateLimit()
        self._greeted: tuple[str, int] | None = None
        self._receipts: dict[str, Reply] = {}  # by person, for their last visit
        self._is_typing = self._is_locked_out = self._is_stuck = False
        self._reply_ends_s = self._call_desk_s = math.inf

    @property
    def display(self) -> Display:
        return self.reception.display

    @property
    def receipt(self) -> Reply:
        """What became of the visit of the person who is being greeted."""
        return self._receipts.get(self.display.person.id if self.display.person else "", Reply())

    @property
    def is_comparing(self) -> bool:
        """False while someone who has chosen to do without face recognition uses the kiosk."""
        return self.reply is None and not self._is_typing

    def accepts(self, face: Face) -> bool:
        return self.is_comparing and self.reception.accepts(face)

    def see(self, scene: Scene, now_s: float) -> None:
        for presence in self._visiting, self._referred:
            presence.follow({track.id for track in scene.tracks}, now_s)
        if self.is_comparing:
            self._follow(self.reception.see(scene, now_s), now_s)
            self._log_arrival(self.display, now_s)

    def attend_to_nobody(self) -> None:
        self._greeted = None
        self.reception.reset()
        self._follow(self.display, time.monotonic())

    def set_typing(self, is_typing: bool) -> None:
        self._is_typing = is_typing
        if is_typing:
            self.attend_to_nobody()

    def tick(self, now_s: float) -> None:
        """Ends a reply that has been shown for long enough."""
        if self.reply is not None and now_s >= self._reply_ends_s:
            self.reply = None
            self._changed()

    def take_number(self, means: Means, number: str) -> None:
        """The reply comes before the number is looked up, so neither its words nor its timing can tell anything."""
        if self._allows(self._numbers):
            self._say(Reply(Answer.THANKED_OFFLINE if self._gallery.outage else Answer.THANKED))
            self._run(partial(self._register.take_number, number, means), None)

    def take_guest(self, name: str) -> None:
        if self._allows(self._guests):
            self._work(partial(self._register.log_guest, name))

    def call_for_help(self) -> None:
        if self._allows(self._calls):
            self._work(partial(self._register.call_for_help, Reason.ASKED))

    def _follow(self, display: Display, now_s: float) -> None:
        self._register.events.follow(display)
        was_stuck, self._is_stuck = self._is_stuck, display.stage in STUCK
        if self._is_stuck and not was_stuck:
            self._call_desk_s = now_s + STUCK_S
        if self._is_stuck and now_s >= self._call_desk_s:
            self._call_desk_s = math.inf
            self._run(self._register.report_stuck, None)

    def _log_arrival(self, display: Display, now_s: float) -> None:
        person, track_id, gap_s = display.person, display.track_id, self._gallery.settings.visit_gap_s
        refused = display.refused
        if refused and track_id is not None and self._referred.arrives(refused.id, track_id, now_s, gap_s=gap_s):
            self._run(partial(self._register.refer, refused, Means.FACE), None)
        if person is None or track_id is None:
            self._greeted = None
        elif self._greeted != (person.id, track_id):
            self._greeted = person.id, track_id
            if self._visiting.arrives(person.id, track_id, now_s, gap_s=gap_s):
                self._receipts[person.id] = Reply()
                self._run(partial(self._register.log_member, person, Means.FACE), partial(self._take_receipt, person))

    def _take_receipt(self, person: Person, receipt: Reply) -> None:
        self._receipts[person.id] = receipt
        if receipt.answer is Answer.FAILED:
            log.error("A visit was not logged. %s", receipt.cause)
            self._visiting.forget(person.id)
        self._changed()

    def _allows(self, limit: RateLimit) -> bool:
        """Whether another try is allowed. If not, the visitor is told why, and the desk once for each run of tries."""
        if self._gallery.out_of_date:
            self._say(Reply(Answer.OUT_OF_SERVICE))
            return False
        if wait_s := limit.take(time.monotonic()):
            self._say(Reply(Answer.TOO_MANY_TRIES, wait_s=wait_s))
            if not self._is_locked_out:
                self._run(partial(self._register.call_for_help, Reason.LOCKED_OUT), None)
        self._is_locked_out = bool(wait_s)
        return not wait_s

    def _work(self, work: Callable[[], Reply]) -> None:
        self._say(Reply())
        self._run(work, self._say)

    def _say(self, reply: Reply) -> None:
        self.reply, self._reply_ends_s = reply, time.monotonic() + REPLY_S
        self.attend_to_nobody()
        self._changed()
