"""Asking a recognised visitor to turn their head, where there is no depth to show that they are there in person."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple

from core.head.checks.turn import Side, Turn
from core.recognition.tracks import TrackedFace

# Time enough to read the words and turn slowly, and waits that a member's one mistake hardly feels.
TIME_TO_TURN_S = 5.0
FIRST_WAIT_S = 3.0
LONGEST_WAIT_S = 120.0
FORGET_AFTER_S = 600.0
MIRRORED_AFTER = 3  # turns the other way in a row; one member's mistake is seldom made three times
FACING_DEG = 30.0  # a turn is asked for from the front, give or take the error of a yaw from colour


class Prompt(NamedTuple):
    """One request to turn. `asked_s` tells it from the next; `retry_in_s` is above 0 once it has failed."""

    side: Side
    asked_s: float
    progress: float = 0.0
    retry_in_s: float = 0.0


@dataclass
class _Attempt:
    """One try at the turn. Walking off counts as failing, so that nobody can draw a new side for free."""

    number: int
    side: Side
    asked_s: float
    ends_s: float

    @property
    def retry_s(self) -> float:
        return self.ends_s + min(FIRST_WAIT_S * 2.0 ** min(self.number - 1, 16), LONGEST_WAIT_S)


def random_side() -> Side:
    return secrets.choice(list(Side))


class Challenge:
    """Asks for turns and judges them. Failures count by person, so a photograph of one holds up no other."""

    def __init__(self) -> None:
        self._attempts: dict[str, _Attempt] = {}
        self._turn, self._wrong_turns = Turn(), 0
        self._turning: tuple[int, str] | None = None
        self._passed: tuple[int, str] | None = None

    @property
    def seems_mirrored(self) -> bool:
        """Whether visitors keep turning the other way, as they seem to if the camera sends a mirror image."""
        return self._wrong_turns >= MIRRORED_AFTER

    def has_passed(self, track: TrackedFace, person_id: str) -> bool:
        return self._passed == (track.id, person_id)

    def interrupt(self) -> None:
        """Forgets the turn in progress, as the face has gone or lost its name."""
        self._turning = None

    def follow(self, track: TrackedFace, person_id: str, now_s: float) -> Prompt | None:
        """The prompt to show on this frame. None if they have passed, or have yet to face the camera."""
        if self.has_passed(track, person_id) or (attempt := self._attempt_of(track, person_id, now_s)) is None:
            return None
        if now_s < attempt.ends_s:
            if self._turning != (track.id, person_id):
                self._turning, self._turn = (track.id, person_id), Turn()
            self._turn.add(track.face)
            if (side := self._turn.completed) is None:
                return Prompt(attempt.side, attempt.asked_s, self._turn.progress(attempt.side))
            self._wrong_turns = 0 if side is attempt.side else self._wrong_turns + 1
            if side is attempt.side:
                self._passed = self._turning
                del self._attempts[person_id]
                return None
            attempt.ends_s = now_s  # or a video that turns both ways would always pass
        return Prompt(attempt.side, attempt.asked_s, retry_in_s=attempt.retry_s - now_s)

    def _attempt_of(self, track: TrackedFace, person_id: str, now_s: float) -> _Attempt | None:
        self._attempts = {who: each for who, each in self._attempts.items() if now_s - each.ends_s < FORGET_AFTER_S}
        last = self._attempts.get(person_id)
        if last is not None and now_s < last.retry_s:
            return last
        if abs(track.face.pose.yaw_deg) > FACING_DEG:
            return None
        self.interrupt()
        number = 1 if last is None else last.number + 1
        self._attempts[person_id] = _Attempt(number, random_side(), now_s, now_s + TIME_TO_TURN_S)
        return self._attempts[person_id]
