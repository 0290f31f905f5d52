"""Logging each visit once, however often the face is lost and found during it."""

from collections.abc import Collection


class Presence:
    """Which enrolled people are on a visit. It ends once they have been out of view for the gap."""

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
