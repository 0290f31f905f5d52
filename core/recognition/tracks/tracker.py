"""The live pipeline: a pose on every frame, and a search or a ranking only when one is needed."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from core.frame import Array, Frame
from core.head.checks.continuity import SAME_FACE_CHANGE, Appearance
from core.head.checks.turn import Turn
from core.head.face import Face
from core.head.geometry import SKULL_CENTRE_MM
from core.recognition.recogniser import Recogniser
from core.recognition.tracks.evidence import Evidence, Observation, Standard
from core.recognition.tracks.scene import Scene, TrackedFace
from core.recognition.tracks.search_schedule import SearchSchedule
from core.recognition.verdict import Outcome, Verdict, one_face_each
from core.runtime.stopwatch import Stopwatch

MAX_TRACKS = 8
# A change of appearance is sudden if it is several times that face's usual one, or above `SAME_FACE_CHANGE`. It breaks
# the track if it is more than noise and an unsteady pose can cause. A turn of the head raises both limits.
SUDDEN_FACTOR = 3.0
MIN_SUDDEN_CHANGE = 0.01
USUAL_CHANGE_WEIGHT = 0.3  # of the newest frame, in a running mean
BREAK_CHANGE = 0.04
CHANGE_PER_DEG = 0.002
TURNING_DEG = 3.0  # from one frame to the next; a still head's pose wavers by less
MAX_TURN_DEG_PER_S = 150.0
MAX_FRAME_GAP_S = 0.6  # in a longer gap, anyone could have stepped in
REST_S = 0.11  # how long a stranger behind the nearest face may go without a new pose
COAST_S = 0.25
SAME_HEAD_MM = 70.0
# A new track may be a stranger's old one starting again, if that ended this recently and this near.
RESTART_MEMORY_S, RESTART_REACH_MM = 5.0, 500.0

_track_ids = count(1)


@dataclass
class _Subject:
    """All that is known of the person on a track. A break in the track starts it afresh."""

    evidence: Evidence
    id: int = field(default_factory=lambda: next(_track_ids))
    turn: Turn = field(default_factory=Turn)
    turning_as: str | None = None  # the person whom the face has been taken for since `turn` began
    turned_as: set[str | None] = field(default_factory=set)

    def follow_turn(self, face: Face) -> None:
        """Tracks the head's turn, for the person favoured throughout, or one's own could vouch for a photograph."""
        person_id = self.evidence.favoured_id
        if person_id != self.turning_as:
            self.turn, self.turning_as = Turn(), person_id
        if person_id not in self.turned_as:
            self.turn.add(face)
            if self.turn.completed:
                self.turned_as.add(person_id)

    @property
    def verdict(self) -> Verdict:
        verdict = self.evidence.verdict
        has_turned = self.turned_as and (verdict.person is None or verdict.person.id in self.turned_as)
        return replace(verdict, live=True) if has_turned and verdict.live is None else verdict


@dataclass(eq=False)
class _Track:
    """`face` is in the newest frame, unless it is resting. `appearance` is from `found_s`, when it was last posed."""

    subject: _Subject
    face: Face
    appearance: Appearance
    found_s: float
    usual_change: float = 0.0
    turned_deg: float = 0.0
    has_changed: bool = False  # suddenly, on this frame
    is_steady: bool = True  # it has not, or was already turning
    is_broken: bool = False

    def wants_observation(self, next_frame_s: float, revision: int) -> bool:
        return self.subject.evidence.wants_observation(next_frame_s, revision, self.face.pose.yaw_deg)

    def may_rest(self, next_frame_s: float) -> bool:
        """Whether this frame can be skipped: the face is a steady stranger's, and was posed a moment ago."""
        is_stranger = self.subject.evidence.verdict.outcome is Outcome.UNKNOWN
        is_coasting = self.found_s < self.face.frame.time_s
        return is_stranger and not self.has_changed and not is_coasting and next_frame_s - self.found_s <= REST_S


class Tracker:
    """Turns frames into scenes. One thread calls it."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._zone: Callable[[Face], bool] | None = None
        self.stopwatch = Stopwatch()
        self.reset()

    def reset(self) -> None:
        """Forget everyone in view, after a camera's fault or a change of source."""
        self._tracks: list[_Track] = []
        self._unnamed_endings: deque[tuple[float, Array]] = deque()  # when and where
        self._search_schedule = SearchSchedule()
        self._last: Frame | None = None

    def set_zone(self, accepts: Callable[[Face], bool] | None) -> None:
        """Faces outside the zone are followed, and never compared with the gallery."""
        self._zone = accepts

    def process(self, frame: Frame) -> Scene:
        gap_s = 0.0 if self._last is None else frame.time_s - self._last.time_s
        if self._last is not None and (gap_s < 0 or frame.intrinsics != self._last.intrinsics):
            self.reset()
            gap_s = 0.0
        self._last = frame
        standard = Standard(self._recogniser.status.threshold, *self._recogniser.indexed)
        next_frame_s = frame.time_s + gap_s
        wanted = [track for track in self._tracks if track.wants_observation(next_frame_s, standard.revision)]
        resting = [track for track in self._tracks[1:] if track not in wanted and track.may_rest(next_frame_s)]
        self._locate(frame, resting, is_busy=bool(wanted))
        for track in self._tracks:
            evidence = track.subject.evidence
            if track in resting:
                continue
            if self._zone is not None and not self._zone(track.face):
                evidence.withdraw()
                continue
            due = track.wants_observation(next_frame_s, standard.revision)
            if due or track.has_changed or track.found_s < frame.time_s:
                with self.stopwatch("look"):
                    self._observe(track, standard)
            if frame.depth_mm is None:
                track.subject.follow_turn(track.face)
        verdicts = one_face_each([track.subject.verdict for track in self._tracks])
        tracks = zip(self._tracks, verdicts, strict=True)
        return Scene(frame, tuple(TrackedFace(track.subject.id, track.face, verdict) for track, verdict in tracks))

    def _locate(self, frame: Frame, resting: list[_Track], *, is_busy: bool) -> None:
        """Move each track but the resting ones to this frame, end those that are gone, and start new ones."""
        with self.stopwatch("follow"):
            follow = self._recogniser.follow
            followed = [
                (track, track.face if track in resting else follow(frame, track.face)) for track in self._tracks
            ]
        faces = [face for _, face in followed if face is not None]
        fresh: list[Face] = []
        with self.stopwatch("search"):
            if self._search_schedule.is_search_due(frame, faces, is_busy=is_busy) or len(faces) < len(followed):
                fresh = self._recogniser.find(frame, known=faces)
        self._tracks = []
        with self.stopwatch("continuity"):
            for track, face in followed:
                face = face or next((each for each in fresh if _is_same_head(each, track.face)), None)
                if (track in resting or self._advance(track, frame, face)) and not self._is_tracked(track.face):
                    self._tracks.append(track)
                else:
                    self._note_ending(track)
            for face in fresh:
                if len(self._tracks) < MAX_TRACKS and not self._is_tracked(face):
                    self._tracks.append(_Track(self._new_subject(face), face, Appearance.of(face), frame.time_s))
        self._tracks.sort(key=lambda track: -track.face.px_per_mm / track.face.pose.scale)

    def _advance(self, track: _Track, frame: Frame, face: Face | None) -> bool:
        """Moves a track to its new face, and measures how much that changed. False if the track ends.

        A face that the finder misses for a moment stays where it was, if the picture there has not changed.
        """
        before, track.face = track.face, face or replace(track.face, frame=frame, keypoints_px=None)
        appearance = Appearance.of(track.face)
        gap_s = frame.time_s - track.found_s
        change = appearance.change_from(track.appearance)
        was_turning, track.turned_deg = track.turned_deg > TURNING_DEG, _turned_deg(before, track.face, gap_s)
        from_turning = CHANGE_PER_DEG * track.turned_deg
        sudden_change = min(max(SUDDEN_FACTOR * track.usual_change, MIN_SUDDEN_CHANGE), SAME_FACE_CHANGE + from_turning)
        if change >= sudden_change:  # it may be the fit that has jumped, and not the face
            change = min(change, Appearance.of(replace(before, frame=frame)).change_from(track.appearance))
        track.is_broken = gap_s > MAX_FRAME_GAP_S or change >= BREAK_CHANGE + from_turning
        same_fit = track.face.fitted_to_depth == before.fitted_to_depth
        track.has_changed = change >= sudden_change or not same_fit or track.is_broken
        track.is_steady = not track.has_changed or (was_turning and not track.is_broken)
        if face is None:
            return change < SAME_FACE_CHANGE and gap_s <= COAST_S
        track.usual_change += USUAL_CHANGE_WEIGHT * (min(change, SAME_FACE_CHANGE) - track.usual_change)
        track.appearance, track.found_s = appearance, frame.time_s
        return True

    def _observe(self, track: _Track, standard: Standard) -> None:
        face, held = track.face, track.subject.evidence.verdict
        threshold = track.subject.evidence.threshold(standard, steady=track.is_steady)
        named_id = held.person.id if held.person else ""
        seen = self._recogniser.judge(face, threshold=threshold, expected=named_id, quick=not named_id)
        confirmed = seen.person is not None and seen.person.id == named_id
        if track.is_broken and not (confirmed or seen.outcome is held.outcome is Outcome.SPOOF):
            self._note_ending(track)
            track.subject = self._new_subject(face)
        observation = Observation(seen, face.frame.time_s, face.pose.yaw_deg, track.is_steady, face)
        track.subject.evidence.add(observation, standard)

    def _is_tracked(self, face: Face) -> bool:
        return any(_is_same_head(face, track.face) for track in self._tracks)

    def _note_ending(self, track: _Track) -> None:
        if track.subject.evidence.has_used_a_chance:
            self._unnamed_endings.append((track.face.frame.time_s, track.face.pose.skull_centre_mm))

    def _new_subject(self, face: Face) -> _Subject:
        """A new subject, less the chances just used in this place, or a broken track would give a stranger more."""
        while self._unnamed_endings and face.frame.time_s - self._unnamed_endings[0][0] > RESTART_MEMORY_S:
            self._unnamed_endings.popleft()
        here_mm = face.pose.skull_centre_mm
        restarts = sum(math.dist(here_mm, place_mm) < RESTART_REACH_MM for _, place_mm in self._unnamed_endings)
        return _Subject(Evidence(chances_used=restarts, rank_together=self._recogniser.rank_together))


def _turned_deg(before: Face, now: Face, gap_s: float) -> float:
    """How far the head has turned, up to what a head can turn in `gap_s`."""
    turned_deg = float(np.hypot(now.pose.yaw_deg - before.pose.yaw_deg, now.pose.pitch_deg - before.pose.pitch_deg))
    return min(turned_deg, MAX_TURN_DEG_PER_S * gap_s)


def _is_same_head(one: Face, other: Face) -> bool:
    apart_px = np.linalg.norm(one.to_pixels(SKULL_CENTRE_MM) - other.to_pixels(SKULL_CENTRE_MM))
    return bool(apart_px < SAME_HEAD_MM * min(one.px_per_mm, other.px_per_mm))
