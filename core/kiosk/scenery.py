"""Telling a poster from a visitor: its face never moves."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.frame import Array
from core.head.face import Face
from core.recognition.tracks import TrackedFace
from core.recognition.verdict import Outcome

SAME_SPOT_MM = 6.0  # more than the detector's noise moves a print, and less than a standing person sways
SAME_SIZE = 0.1
STILL_S = 3.0  # a face that is still for this long ranks behind those that move
SCENERY_S = 8.0  # a face that is still for this long is ignored; no visitor waits as long for an answer
GAP_S = 1.0  # the detector may miss any face for so long
HIDDEN_S = 600.0  # a poster is remembered for so long behind a queue


@dataclass
class _Spot:
    nose_px: Array
    px_per_mm: float
    seen_s: float
    still_s: float = 0.0

    def holds(self, face: Face) -> bool:
        moved_mm = np.linalg.norm(_nose_px(face) - self.nose_px) / self.px_per_mm
        return bool(moved_mm < SAME_SPOT_MM) and abs(face.px_per_mm / self.px_per_mm - 1) < SAME_SIZE


class Scenery:
    """Finds faces that never move, by position and not by track, as a poster's track breaks when someone passes.

    A head that depth shows to be solid is never taken for a poster. `still_s` may be called from any thread.
    """

    def __init__(self) -> None:
        self._spots: list[_Spot] = []

    def still_s(self, face: Face) -> float:
        """For how long a face has been seen in this very place."""
        return max((spot.still_s for spot in self._spots if spot.holds(face)), default=0.0)

    def follow(self, tracks: Iterable[TrackedFace], now_s: float) -> None:
        seen, unseen = [], list(self._spots)
        for track in tracks:
            face = track.face
            may_be_flat = not face.fitted_to_depth or track.verdict.outcome is Outcome.SPOOF
            if (index := next((index for index, spot in enumerate(unseen) if spot.holds(face)), None)) is not None:
                spot = unseen.pop(index)
                spot.still_s, spot.seen_s = spot.still_s + may_be_flat * min(now_s - spot.seen_s, GAP_S), now_s
                seen.append(spot)
            elif may_be_flat:
                seen.append(_Spot(_nose_px(face), face.px_per_mm, now_s))
        hidden = [spot for spot in unseen if now_s - spot.seen_s < (HIDDEN_S if spot.still_s >= SCENERY_S else GAP_S)]
        self._spots = sorted([*seen, *hidden], key=lambda spot: -spot.still_s)


def _nose_px(face: Face) -> Array:
    return face.to_pixels(np.zeros(3))
