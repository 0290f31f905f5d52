"""Picks the face that the kiosk attends to, and decides what the screen shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from core.attendance.help_calls import Reason
from core.gallery import Gallery, Person
from core.head.face import Face
from core.kiosk.challenge import TIME_TO_TURN_S, Challenge, Prompt
from core.kiosk.presence import Pause
from core.kiosk.scenery import SCENERY_S, STILL_S, Scenery
from core.kiosk.waiting_line import WaitingLine, is_behind
from core.kiosk.zone import Place, Zone, distance_mm
from core.recognition.tracks import Scene, TrackedFace
from core.recognition.verdict import Outcome

OVERTAKE_MM = 80.0  # of two people side by side, the one being attended to keeps their turn
SETTLE_S = 1.0  # someone who is still walking up is often named a moment later
PATIENCE_S = 6.0
ABSENCE_S = 1.0  # after a shorter absence, the wait for a verdict goes on
IDLE_AFTER_S = 2.0
TURNED_DEG = 30.0
TURNED_HINT = "Look straight at the camera."
ONE_AT_A_TIME_HINT = "Come up one at a time."


class Stage(Enum):
    WAITING = auto()
    TOO_FAR = auto()
    ASIDE = auto()
    CHECKING = auto()
    TURN = auto()
    NOT_TURNED = auto()
    GREETING = auto()
    UNKNOWN = auto()
    UNSURE = auto()  # neither a name nor a stranger, for too long
    SPOOF = auto()
    REFUSED = auto()  # recognised, but may not enter here now


SENT_TO_DESK = frozenset({Stage.UNKNOWN, Stage.UNSURE, Stage.SPOOF, Stage.REFUSED})


@dataclass(frozen=True)
class Display:
    """The state that the screen shows. It holds no ranking, and names only the `person` who is being greeted.

    `track_id` and `face` are set while someone is being attended to. `others` are there to be hidden.
    `approaching` is the nearest face outside the zone, while nobody is inside. `live_by` says what showed the person
    to be there: "depth", "turn" or nothing. `refused` and its `reason` are for the desk alone.
    """

    stage: Stage = Stage.WAITING
    track_id: int | None = None
    face: Face | None = None
    person: Person | None = None
    hint: str = ""
    others: tuple[Face, ...] = ()
    approaching: Face | None = None
    prompt: Prompt | None = None
    live_by: str | None = None
    refused: Person | None = None
    reason: Reason | None = None


class Reception:
    """Turns scenes into displays. One thread calls it, except for `accepts`. It remembers no stranger who has gone."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery
        self.display = Display()
        self.challenge, self._scenery = Challenge(), Scenery()
        self.scenery_ids: set[int] = set()  # of the tracks that are taken for posters
        self._was_named = False
        self._noticed_s = self._attended_s = -math.inf
        self._unnamed_since_s = self._track_since_s = 0.0
        self._line, self._pause = WaitingLine(), Pause()

    @property
    def zone(self) -> Zone:
        return Zone.of(self._gallery.settings, self.display.face)

    def accepts(self, face: Face) -> bool:
        """Whether the tracker may compare this face with the gallery: it is in the zone, and no poster."""
        return self.zone.place_of(face) is Place.INSIDE and self._scenery.still_s(face) < SCENERY_S

    def is_idle(self, now_s: float) -> bool:
        return now_s - self._noticed_s > IDLE_AFTER_S

    def reset(self) -> None:
        self._attend_to_nobody(Display())

    def see(self, scene: Scene, now_s: float, *, needs_pause: bool = False) -> Display:
        """With `needs_pause`, someone who is walking past is not greeted."""
        zone = self.zone
        self._scenery.follow(scene.tracks, now_s)
        self.scenery_ids = {track.id for track in scene.tracks if self._scenery.still_s(track.face) >= SCENERY_S}
        visitors = [track for track in scene.tracks if track.id not in self.scenery_ids]
        places = [(track, zone.place_of(track.face)) for track in sorted(visitors, key=self._rank)]
        near = [(track, place) for track, place in places if place is not Place.AWAY]
        if near:
            self._noticed_s = now_s
        inside = [track for track, place in near if place is Place.INSIDE]
        if inside and self._is_behind_poster(inside[0], inside[1:]):
            self._line = WaitingLine()  # it was no queue
        if inside and not self._line.is_waiting(inside[0].face, now_s):
            self._attend_to_first(inside, scene, now_s, needs_pause=needs_pause)
        elif inside:
            self._attend_to_nobody(Display(Stage.TOO_FAR, approaching=inside[0].face, hint=ONE_AT_A_TIME_HINT))
        elif near:
            nearest, place = near[0]
            self._pause.follow(nearest.face, now_s)
            stage = Stage.ASIDE if place is Place.ASIDE else Stage.TOO_FAR
            self._attend_to_nobody(Display(stage, approaching=nearest.face))
        else:
            self._attend_to_nobody(Display())
        return self.display

    def _attend_to_nobody(self, display: Display) -> None:
        self.display, self._was_named = display, False
        self.challenge.interrupt()

    def _attend_to_first(self, tracks: Sequence[TrackedFace], scene: Scene, now_s: float, *, needs_pause: bool) -> None:
        track, *others = tracks
        has_paused = self._pause.follow(track.face, now_s)
        is_answered = track.id == self.display.track_id and self.display.stage is not Stage.CHECKING
        self.display = self._attend(track, scene, now_s, is_passing=needs_pause and not (has_paused or is_answered))
        if self.display.person and not all(is_behind(each.face, track.face) for each in others):
            self.display = replace(self.display, hint=ONE_AT_A_TIME_HINT)
        self._line.follow(track.face, self.display.others, now_s)

    def _is_behind_poster(self, track: TrackedFace, others: Sequence[TrackedFace]) -> bool:
        return any(is_behind(track.face, each.face) and self._scenery.still_s(each.face) >= STILL_S for each in others)

    def _rank(self, track: TrackedFace) -> tuple[bool, bool, float]:
        """A sort key: the nearest first, but faces that may be posters last, and among those the unnamed last."""
        is_still = self._scenery.still_s(track.face) >= STILL_S
        rank_mm = distance_mm(track.face) - OVERTAKE_MM * (track.id == self.display.track_id)
        return is_still, is_still and track.verdict.person is None, rank_mm

    def _attend(self, track: TrackedFace, scene: Scene, now_s: float, *, is_passing: bool) -> Display:
        verdict = track.verdict
        person = None if verdict.person is None else self._gallery.person(verdict.person.id)
        if person is not None and person.expired:
            person = None
        if track.id != self.display.track_id or self._was_named:
            self._track_since_s = now_s
        if self._was_named or now_s - self._attended_s > ABSENCE_S:
            self._unnamed_since_s = now_s
        self._attended_s, self._was_named = now_s, person is not None
        others = tuple(other.face for other in scene.tracks if other is not track)
        display = Display(Stage.CHECKING, track.id, track.face, others=others)
        if person is not None:
            return display if is_passing else self._with_a_name(display, track, person, now_s)
        self.challenge.interrupt()
        stage, hint = self._without_a_name(track, now_s)
        prompt = self.display.prompt
        if stage is Stage.CHECKING and prompt and not prompt.retry_in_s and now_s - prompt.asked_s < TIME_TO_TURN_S:
            return replace(display, stage=Stage.TURN, prompt=prompt._replace(progress=0.0))  # so as not to flicker
        return replace(display, stage=stage, hint=hint)

    def _with_a_name(self, display: Display, track: TrackedFace, person: Person, now_s: float) -> Display:
        """Greets them once depth or a turn of the head has shown that they are there in person."""
        greeting = replace(display, stage=Stage.GREETING, person=person)
        if track.face.frame.depth_mm is not None:
            return replace(greeting, live_by="depth" if track.verdict.live else None)
        if not self._gallery.settings.kiosk_asks_for_turn:
            return greeting
        if prompt := self.challenge.follow(track, person.id, now_s):
            return replace(display, stage=Stage.NOT_TURNED if prompt.retry_in_s else Stage.TURN, prompt=prompt)
        if self.challenge.has_passed(track, person.id):
            return replace(greeting, live_by="turn")
        return replace(display, hint=TURNED_HINT)

    def _without_a_name(self, track: TrackedFace, now_s: float) -> tuple[Stage, str]:
        """The stage and hint for an unnamed face. UNKNOWN and UNSURE last until a match, so they do not flicker."""
        verdict, before = track.verdict, self.display
        if verdict.outcome is Outcome.SPOOF:
            return Stage.SPOOF, ""
        turned = abs(track.face.pose.yaw_deg) > TURNED_DEG
        hint = verdict.hint or (TURNED_HINT if turned else "")
        if before.track_id == track.id and before.stage in (Stage.UNKNOWN, Stage.UNSURE):
            return before.stage, hint
        if verdict.outcome is Outcome.UNKNOWN and not turned and now_s - self._track_since_s >= SETTLE_S:
            return Stage.UNKNOWN, hint
        if now_s - self._unnamed_since_s >= PATIENCE_S:  # however often their track has broken meanwhile
            return Stage.UNSURE, hint
        return Stage.CHECKING, hint
