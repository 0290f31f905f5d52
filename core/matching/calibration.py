"""The one calibration, which turns any method's likeness into a score.

A pair score of s means that one impostor in 10**s is as like that one person. A stranger has a chance at everyone, so
the score is the pair score less log10 of the gallery's size: about one stranger in 10**score would do as well.
`core.evaluation.calibrating` fits it.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.frame import Array
from core.matching.protocol import Likeness, Statistics

HALF_COHORT = 4.0  # a cohort of this many is trusted by half
COHORT_CLIP = 2.5  # in spreads from the cohort's median, so that a twin does not raise its level
# Two strangers' photographs in one pose, light and camera are alike to a degree that differs from site to site. This
# covers the most uniform of the public sets, and fades to nothing at the gap.
SAME_POSE_MARGIN, SAME_POSE_GAP_DEG = 1.3, 45.0

OUTDATED = "The calibration is from another version of Sidelong. Run `sidelong calibrate` again, or with --forget."


def threshold_for(false_match_rate: float) -> float:
    """The score at which that share of strangers get a name, whatever the method or the gallery's size."""
    return -float(np.log10(false_match_rate))


@dataclass(frozen=True, eq=False)
class Calibration:
    """How impostors' likenesses fall, as peaks over a threshold.

    An impostor's likeness is about `mean` · conditions, give or take `spread`. The tail of the rest begins at
    `onset` · terms and has the scale exp(`log_scale` · terms), where the terms are the conditions and the cohort's.
    `excesses` over the onset, in that scale, were observed as seldom as `pair_scores` say. `statistics` are the
    method's own, and `fitted_on` says in words whom all this came from.
    """

    mean: Array
    spread: float
    onset: Array
    log_scale: Array
    excesses: Array
    pair_scores: Array
    statistics: Statistics
    fitted_on: str

    def with_caution(self, times: float) -> Self:
        """A copy that aims at this many times fewer false matches. An ordinary impostor stays an ordinary one."""
        return replace(self, pair_scores=self.pair_scores - np.log10(times) * np.minimum(self.pair_scores, 1))

    def pair_scores_of(self, likeness: Likeness) -> Array:
        """Each person's pair score, capped so that their final score is no better than if they were enrolled alone.

        A cohort from other cameras is no measure of the one member who was enrolled before this one.
        """
        pair_scores, people = self._against_cohort(likeness), likeness.cohort.sum()
        if people:
            margins = SAME_POSE_MARGIN * np.maximum(1 - (likeness.pose_gaps_deg / SAME_POSE_GAP_DEG) ** 2, 0)
            alone = self._against_cohort(likeness._replace(cohort=0 * likeness.cohort)) - margins
            pair_scores = np.minimum(pair_scores, alone + np.log10(people))
        return pair_scores

    def _against_cohort(self, likeness: Likeness) -> Array:
        """Uncapped pair scores. Past the observed tail they go on in a straight line, which is cautious."""
        excesses = scaled_excesses(*residuals_and_terms(likeness, self.mean, self.spread), self.onset, self.log_scale)
        known, scores = self.excesses, self.pair_scores
        below = np.minimum(excesses - known[0], 0) * (scores[1] - scores[0]) / (known[1] - known[0])
        above = np.maximum(excesses - known[-1], 0) * (scores[-1] - scores[-3]) / (known[-1] - known[-3])
        pair_scores: Array = np.interp(excesses, known, scores) + below + above
        return pair_scores


def scaled_excesses(residuals: Array, terms: Array, onset: Array, log_scale: Array) -> Array:
    """How far each residual stands above the tail's onset, in the tail's scale."""
    excesses: Array = (residuals - terms @ onset) / np.exp(terms @ log_scale)
    return excesses


def residuals_and_terms(likeness: Likeness, mean: Array, spread: float) -> tuple[Array, Array]:
    """How far each likeness stands above an impostor's, in spreads, and the terms that shape the tail of that.

    A probe that resembles everybody, as at a site with one light and camera, has a high level among the cohort, which
    is everyone but the leader. That is taken off in full. A low level, and the scatter that pictures from mixed sources
    give, count only as far as the cohort's size can be trusted.
    """
    conditions = np.column_stack([np.ones(len(likeness.values)), likeness.conditions])
    residuals = (likeness.values - conditions @ mean) / spread
    weights = np.where(np.arange(len(residuals)) == residuals.argmax(), 0.0, likeness.cohort)
    level = scatter = trust = 0.0
    if weights.any():
        middle = np.median(residuals[weights > 0])
        level = float(np.average(np.clip(residuals, middle - COHORT_CLIP, middle + COHORT_CLIP), weights=weights))
        scatter = float(np.sqrt(np.cov(residuals, aweights=weights, ddof=0)))
        size = weights.sum() ** 2 / np.square(weights).sum()
        trust = size / (size + HALF_COHORT)
    cohort_terms = np.broadcast_to([min(level, 0) * trust, trust, trust**2, scatter * trust], (len(residuals), 4))
    return residuals - max(level, 0), np.hstack([conditions, cohort_terms])
