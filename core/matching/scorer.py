"""A method joined to its calibration: the ranking of a gallery for one face."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.errors import SidelongError
from core.frame import Array
from core.head.face import Face
from core.matching.calibration import OUTDATED, Calibration
from core.matching.protocol import Likeness, Matcher, Template

# A method's costlier stages are skipped for a leader this far past both the threshold and the runner-up.
DECISIVE_MARGIN = 1.5
# They are also skipped for one this far under the threshold. On the public sets no name is lost by it.
HOPELESS_MARGIN = 2.0
# Someone in any gallery reaches this by chance. One who does no better is no rival to a name that is being kept.
CHANCE_SCORE = 0.0


class Score(NamedTuple):
    """How well one person matches a face. `value` is on the scale of `core.matching.calibration`."""

    person_id: str
    value: float
    view_yaw_deg: float


class Scorer:
    """Ranks a gallery by calibrated scores. Without a calibration no score is above 0, so nobody is named."""

    def __init__(self, matcher: Matcher, calibration: Calibration | None) -> None:
        self.matcher, self.calibration = matcher, calibration
        self._people: set[str] = set()

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        removed = set(removed)
        self.matcher.update(added, removed)
        self._people -= removed
        self._people.update(added)

    def rank(
        self,
        face: Face,
        *,
        limit: int,
        threshold: float = math.inf,
        without: str = "",
        expected: str = "",
        quick: bool = False,
    ) -> list[Score]:
        """The `limit` likeliest people, best first. Given the `threshold` for a name, a clear case takes less work.

        The person `without` is left out before scoring, so that a second record of theirs is not taken for the cohort.
        The person `expected` is compared in full, however many others look more alike at first.
        A `quick` ranking is of one frame of several, which are ranked together in a doubtful case.
        """
        if not self._people:
            return []
        probe = self.matcher.observe_quickly(face) if quick else self.matcher.observe_as(face, expected)
        return self.rank_probe(probe, limit=limit, threshold=threshold, without=without, expected=expected)

    def rank_together(self, faces: Sequence[Face], *, limit: int, threshold: float) -> list[Score]:
        """As `rank`, for several frames of one face. Empty if the method cannot combine them."""
        probe = self.matcher.observe_together(faces)
        return [] if probe is None else self.rank_probe(probe, limit=limit, threshold=threshold)

    def rank_probe(
        self, probe: object, *, limit: int, threshold: float = math.inf, without: str = "", expected: str = ""
    ) -> list[Score]:
        """As `rank`, for a face that the method has observed already."""
        ranking: list[Score] = []
        for answer in self.matcher.compare(probe) if self._people else ():
            likeness = answer.without(without)
            if not len(likeness.people):
                continue
            values = self._scores(likeness)
            ranking = [
                Score(likeness.people[row], float(values[row]), float(likeness.view_yaws_deg[row]))
                for row in np.argsort(-values, kind="stable")[: max(limit, 2)]
            ]
            rivals = [
                each.value for each in ranking[1:] if ranking[0].person_id != expected or each.value > CHANCE_SCORE
            ]
            if ranking[0].value - DECISIVE_MARGIN > max([threshold, *rivals]):
                break
            if ranking[0].value + HOPELESS_MARGIN < threshold < math.inf and not likeness.is_provisional:
                break
        return ranking[:limit]

    def _scores(self, likeness: Likeness) -> Array:
        if self.calibration is None:
            pair_scores: Array = likeness.values - likeness.values.max()
        elif likeness.conditions.shape[1] + 1 != len(self.calibration.mean):
            raise SidelongError(OUTDATED)
        else:
            pair_scores = self.calibration.pair_scores_of(likeness)
        return pair_scores - math.log10(len(self._people))
