"""Keeps those who queue out of the zone, or one would be logged whenever the visitor before them looked away."""

import math
from collections import deque
from collections.abc import Iterable

from core.head.face import Face
from core.kiosk.presence import STEPPING_UP_S
from core.kiosk.zone import Place, Zone

BEHIND_RATIO = 1.2  # someone this many times as far away as the visitor is queueing
EDGE_SHARE = 0.87  # of their distance: beyond where the visitor stands, and further from them than anyone sways
NEAREST_EDGE_MM = 600.0  # nobody is asked to come closer than this
QUEUE_S = 10.0  # after this, whoever still stands there wants the kiosk


class WaitingLine:
    """Draws the zone's far edge in to just before the first who waits, so that they must step forward."""

    def __init__(self) -> None:
        self._edges = deque[tuple[float, float]]()  # when someone was seen waiting, and the edge before them
        self.edge_mm = math.inf

    def note(self, zone: Zone, visitor: Face, faces: Iterable[Face], now_s: float) -> None:
        """Looks for a queue behind the visitor. `zone` is the site's whole one."""
        distances = [zone.relative_distance(face) for face in faces if zone.place_of(face) is not Place.ASIDE]
        if behind := [each for each in distances if each > BEHIND_RATIO * zone.relative_distance(visitor)]:
            self._edges.append((now_s, max(EDGE_SHARE * min(behind) * zone.far_mm, NEAREST_EDGE_MM)))
            while now_s - self._edges[0][0] > STEPPING_UP_S:
                self._edges.popleft()
            # Not the newest, which would run ahead of someone who steps up.
            self.edge_mm = max(edge_mm for _, edge_mm in self._edges)

    def expire(self, now_s: float) -> None:
        if self._edges and now_s - self._edges[-1][0] > QUEUE_S:
            self.edge_mm = math.inf
