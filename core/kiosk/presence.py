"""Keeps track of who is at the kiosk, even when the tracker loses their face and finds it again."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from core.head.face import Face

PAUSE_S, PAUSE_MM = 0.3, 80.0  # someone who moves further across the picture in this time is walking past
STEPPING_UP_S = 1.5  # the least that one visitor takes to replace another; one who glances away is back sooner


class Presence:
    """The enrolled people whose visit is still going on. It ends once they have been out of view for `gap_s`."""

    def __init__(self) -> None:
        self._seen_s: dict[str, float] = {}
        self._by_track: dict[int, str] = {}

    def follow(self, track_ids: Collection[int], now_s: float) -> None:
        """Keeps a named person's visit going for as long as their track lasts, even if it loses the name."""
        self._by_track = {track_id: who for track_id, who in self._by_track.items() if track_id in track_ids}
        self._seen_s.update(dict.fromkeys(self._by_track.values(), now_s))

    def arrives(self, person_id: str, track_id: int, now_s: float, *, gap_s: float) -> bool:
        """Note that they have been named. True if that begins a visit."""
        self._seen_s = {who: at_s for who, at_s in self._seen_s.items() if now_s - at_s <= gap_s}
        is_new = person_id not in self._seen_s
        self._seen_s[person_id], self._by_track[track_id] = now_s, person_id
        return is_new

    def tracks_of(self, person_id: str) -> set[int]:
        return {track_id for track_id, who in self._by_track.items() if who == person_id}

    def __contains__(self, person_id: str) -> bool:
        return person_id in self._seen_s


class Pause:
    """Tells a visitor who has stopped at the kiosk, or is coming towards it, from one who walks past."""

    def __init__(self) -> None:
        self._from_mm = np.zeros(3)
        self._since_s = self._seen_s = -math.inf

    def follow(self, face: Face, now_s: float) -> bool:
        """Takes the nearest face on each frame. True if it has not moved across the picture for `PAUSE_S`."""
        across_mm, _, towards_mm = self._from_mm - face.pose.skull_centre_mm
        if abs(across_mm) > max(PAUSE_MM, towards_mm) or now_s - self._seen_s > STEPPING_UP_S:
            self._from_mm, self._since_s = face.pose.skull_centre_mm, now_s
        self._seen_s = now_s
        return now_s - self._since_s >= PAUSE_S


class Reader:
    """Follows the visitor who is reading a reply, so that it can be cleared before the next one steps up."""

    def __init__(self) -> None:
        self._track_id: int | None = None
        self._others: set[int] = set()
        self._near_at_first: set[int] = set()
        self._first_s = self._seen_s = 0.0

    def is_replaced(self, near_ids: Sequence[int], all_ids: Collection[int], now_s: float) -> bool:
        """True once they have gone and someone else stands there. `near_ids` are in the zone, the nearest first."""
        if not near_ids:
            return False
        if self._track_id is None:
            self._track_id, self._near_at_first, self._first_s = near_ids[0], set(near_ids), now_s
        # The visitor before them may still have been the nearest when they held up their badge.
        if now_s - self._first_s <= STEPPING_UP_S and near_ids[0] in self._near_at_first:
            self._track_id, self._others = near_ids[0], set()
        elif self._track_id not in near_ids:
            if near_ids[0] in self._others or now_s - self._seen_s > STEPPING_UP_S:
                return self._track_id not in all_ids
            self._track_id = near_ids[0]
        self._others |= set(all_ids) - {self._track_id}
        self._seen_s = now_s
        return False
