"""Every decision about a visitor: whom to greet, what to log, and when to call the desk."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from core.attendance.checking import repeat_gap_s
from core.attendance.help_calls import Reason
from core.gallery import Gallery, Person
from core.gallery.logs import Direction, Means
from core.head.face import Face
from core.kiosk.presence import Presence, Reader
from core.kiosk.rate_limit import RateLimit
from core.kiosk.reception import Display, Reception, Stage
from core.kiosk.register import Register
from core.kiosk.reply import Answer, Reply
from core.kiosk.zone import Place
from core.recognition.tracks import Scene

REPLY_S = 3.5
CHOICE_S = 1.75  # extra time for each button that a reply offers
REACTION_S = 0.6  # a touch this soon after the buttons changed was meant for the ones before
STUCK_S = 2.0  # the wait before the desk is called; someone who only glances has left by then
STUCK = Stage.UNKNOWN, Stage.UNSURE, Stage.NOT_TURNED
WAKING_S = 2.0  # a face found this soon after the first frame counts as in view at start-up

# Runs work that may wait for the database, and passes its reply to a callback on the caller's thread.
Background = Callable[[Callable[[], Any], Callable[[Reply], None] | None], object]

log = logging.getLogger(__name__)


class Attendant:
    """The kiosk's state. One thread calls it, except for `accepts`. It calls `changed` when a reply comes or goes.

    `reply` answers a number, a guest or the bell, and is shown in place of the `display`.
    """

    def __init__(self, gallery: Gallery, register: Register, run: Background, changed: Callable[[], None]) -> None:
        self.reception, self.display = Reception(gallery), Display()
        self.reply: Reply | None = None
        self._last_said = Reply()
        self._gallery, self._register, self._run, self._changed = gallery, register, run, changed
        self._presence, self._reader = Presence(), Reader()
        self._limits = {means: RateLimit() for means in (Means.NUMBER, Means.BADGE, Means.GUEST, None)}
        self._named: tuple[str, int | None, Stage] | None = None
        self._receipts: dict[str, Reply] = {}  # by person id, for those who are on a visit
        self._is_typing = self._is_locked_out = self._is_stuck = False
        self._reply_ends_s = self._call_desk_s = self._awake_s = math.inf
        self._offered_s, self._blind_since_s = -math.inf, math.inf
        self._there_at_start: set[int] = set()  # the ids of tracks that were in view at start-up

    @property
    def receipt(self) -> Reply:
        """The result of logging the visit of the person who is being attended to."""
        return self._receipts.get(self._named[0] if self._named else "", Reply())

    @property
    def choices(self) -> tuple[Direction, ...]:
        """The directions that the visitor may now `choose`."""
        return (self.reply or self.receipt).choices

    @property
    def is_comparing(self) -> bool:
        """False while someone who has chosen to do without face recognition uses the kiosk."""
        return self.reply is None and not self._is_typing

    def accepts(self, face: Face) -> bool:
        return self.is_comparing and self.reception.accepts(face)

    def see(self, scene: Scene, now_s: float) -> None:
        track_ids = {track.id for track in scene.tracks}
        if now_s - self._blind_since_s > repeat_gap_s(self._gallery):
            self._awake_s = math.inf
        self._awake_s, self._blind_since_s = min(self._awake_s, now_s + WAKING_S), math.inf
        self._there_at_start = track_ids if now_s < self._awake_s else self._there_at_start & track_ids
        self._presence.follow(track_ids, now_s)
        if self.reply is not None:
            zone = self.reception.zone
            near_ids = [track.id for track in scene.tracks if zone.place_of(track.face) is Place.INSIDE]
            if self._reader.is_replaced(near_ids, track_ids, now_s):  # they would take it, and its buttons, for theirs
                self._end_reply()
        if self.is_comparing:
            # Elsewhere a visit too many is only a repeat, but a two-way kiosk would turn it the other way.
            needs_pause = self._register.direction is Direction.BOTH
            self._follow(self.reception.see(scene, now_s, needs_pause=needs_pause), now_s)

    def stand_down(self) -> None:
        """Resets the display while the camera gives no pictures.

        It then starts afresh, unless nobody was at the kiosk and the pictures are soon back.
        """
        now_s = time.monotonic()
        if self.display.face or self._there_at_start or now_s < self._awake_s:
            self._awake_s = math.inf
        self._blind_since_s = min(self._blind_since_s, now_s)
        self._presence.follow((), 0.0)
        self._attend_to_nobody()

    def set_typing(self, is_typing: bool) -> None:
        self._is_typing = is_typing
        if is_typing:
            self._attend_to_nobody()

    def tick(self, now_s: float) -> None:
        """Ends a reply that has been shown for long enough."""
        if self.reply is not None and now_s >= self._reply_ends_s:
            self._end_reply()

    def take_number(self, means: Means, number: str) -> None:
        """Handles a typed number or a badge. Unknown ones count to a rate limit, past which none is looked up."""
        if not self._allows(means):
            return
        register, gallery = self._register, self._gallery
        person = gallery.with_badge(number) if means is Means.BADGE else gallery.with_ref(number)
        if person is None:
            self._limits[means].count(time.monotonic())
            register.events.tell("number_unknown", means=means.value)
            self._run_and_reply(partial(register.tell_desk, Reason.UNKNOWN_NUMBER))
        elif reason := register.refusal(person):
            register.events.tell("refused", person, means=means.value, reason=reason)
            self._run_and_reply(partial(register.refer, person, means, reason))
        else:
            register.admit(person, means.value)
            receipt = self._receipts.get(person.id, Reply())
            # Someone who was in view at start-up has been asked which way they go, and not logged.
            has_stayed = self._presence.tracks_of(person.id) - self._there_at_start
            has_stayed -= self.reception.scenery_ids  # such as their face on a frozen picture
            same_as = receipt.visit if has_stayed and not receipt.was_refused else None
            self._run_and_reply(partial(register.log, person, means, same_as=same_as))

    def take_guest(self, name: str) -> None:
        if self._allows(Means.GUEST):
            self._limits[Means.GUEST].count(time.monotonic())
            self._run_and_reply(partial(self._register.log, " ".join(name.split()), Means.GUEST))

    def call_for_help(self) -> None:
        if self._allows(None):
            self._limits[None].count(time.monotonic())
            self._run_and_reply(self._register.call_for_help)

    def choose(self, direction: Direction) -> None:
        """Handles a press of the arriving or the leaving button."""
        if direction not in self.choices or time.monotonic() < self._offered_s + REACTION_S:
            return
        work = partial(self._register.choose, self.reply or self.receipt, direction)
        if self.reply is not None:
            self._run_and_reply(work)
        elif self._named is not None:
            self._get_receipt(self._named[0], work, Reply())

    def _attend_to_nobody(self) -> None:
        self.reception.reset()
        self._follow(Display(), time.monotonic())

    def _follow(self, display: Display, now_s: float) -> None:
        """Acts on a new display. A refusal needs the same liveness proof as a greeting, so a photo cannot reveal it."""
        if display.person is not None and (reason := self._register.refusal(display.person)):
            display = replace(display, stage=Stage.REFUSED, person=None, refused=display.person, reason=reason)
        was_live_by, self.display = self.display.live_by, display
        self._register.events.follow(display)
        was_stuck, self._is_stuck = self._is_stuck, display.stage in STUCK
        if self._is_stuck and not was_stuck:
            self._call_desk_s = now_s + STUCK_S
        if self._is_stuck and now_s >= self._call_desk_s:
            self._call_desk_s = math.inf
            self._run(partial(self._register.tell_desk, Reason.NOT_RECOGNISED), None)
        person, before = display.person or display.refused, self._named
        self._named = (person.id, display.track_id, display.stage) if person else None
        if display.person is not None and (self._named, display.live_by) != (before, was_live_by):
            self._register.admit(display.person, display.live_by)
        if person is not None and display.track_id is not None and self._named != before:
            self._log_or_refer(person, display.track_id, now_s)

    def _log_or_refer(self, person: Person, track_id: int, now_s: float) -> None:
        """Logs or refers a named visitor. A repeat is looked up again, as the desk may have checked them out."""
        if self._presence.arrives(person.id, track_id, now_s, gap_s=repeat_gap_s(self._gallery)):
            self._receipts = {who: each for who, each in self._receipts.items() if who in self._presence}
            self._receipts.pop(person.id, None)
        before, register = self._receipts.get(person.id), self._register
        was_referred = before is not None and before.was_refused
        if (reason := self.display.reason) is not None:
            if not was_referred:
                is_passing = track_id not in self._there_at_start
                refer = partial(register.refer, person, Means.FACE, reason, is_passing=is_passing)
                self._get_receipt(person.id, refer, Reply(was_refused=True))
        elif before is None and track_id in self._there_at_start:
            self._get_receipt(person.id, partial(register.ask_if_passing, person), Reply())
        elif before is None or was_referred or before.answer is not Answer.WORKING:
            same_as = None if before is None or was_referred else before.visit
            self._get_receipt(person.id, partial(register.log, person, Means.FACE, same_as=same_as), Reply())

    def _get_receipt(self, person_id: str, work: Callable[[], Reply], pending: Reply) -> None:
        def take(receipt: Reply) -> None:
            if receipt.answer is Answer.FAILED:
                log.error("A visit was not logged. %s", receipt.cause)
            if self._receipts.get(person_id) is pending:
                self._receipts[person_id] = receipt._replace(was_refused=pending.was_refused)
                self._offered_s = time.monotonic()
                self._changed()

        self._receipts[person_id] = pending
        self._run(work, take)

    def _allows(self, means: Means | None) -> bool:
        """Whether another try is allowed. If not, the visitor is told why, and the desk once for each run of tries."""
        if self._gallery.out_of_date or (means and self._gallery.clock.fault):
            self._show_reply(Reply(Answer.OUT_OF_SERVICE))
            return False
        if wait_s := self._limits[means].wait_s(time.monotonic()):
            self._show_reply(Reply(Answer.TOO_MANY_TRIES, wait_s=wait_s))
            if not self._is_locked_out:
                self._register.events.tell("rate_limited")
                self._run(partial(self._register.tell_desk, Reason.LOCKED_OUT), None)
        self._is_locked_out = bool(wait_s)
        return not wait_s

    def _run_and_reply(self, work: Callable[[], Reply]) -> None:
        """Runs `work` in the background and shows its reply, unless a later reply has been shown meanwhile."""
        pending = Reply()
        self._show_reply(pending)
        self._run(work, lambda reply: self._show_reply(reply) if self._last_said is pending else None)

    def _show_reply(self, reply: Reply) -> None:
        self.reply, self._last_said, self._reader = reply, reply, Reader()
        self._offered_s = time.monotonic()
        self._reply_ends_s = self._offered_s + REPLY_S + CHOICE_S * len(reply.choices)
        self._attend_to_nobody()
        self._changed()

    def _end_reply(self) -> None:
        self.reply = None
        self._changed()
