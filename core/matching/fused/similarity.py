"""How alike a probe and the members are, beyond how alike such faces are anyway.

Two faces can share a camera, an outfit, a poor picture or a group that the network tells apart less well. The gallery
shows this, and so does a short embedding. The constants were measured on the public sets, clean and spoilt in software.
"""

from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.matching.fused.compensation import SIDE_YAW_DEG, Compensation, drawn_share
from core.matching.fused.crowding import crowding, rivalry
from core.matching.fused.embedding import unit

COHORT = 512  # a larger gallery is stood for by an even sample of this many
CENTRING_PRIOR = 4.0  # the gallery's mean is drawn towards 0 as if this many more people stood there
# How alike one site's people can be, in colour and in grey or infrared. More would come from twins.
MAX_SITE_COSINE, MAX_GREY_SITE_COSINE = 0.15, 0.27
PRIOR_PAIRS = 3.0  # a site counts as that alike until it has more pairs than this to show otherwise
FULL_TURN_DEG = 75.0
FADING = 0.4  # the share of what two frontal faces have in common that is gone when one makes a full turn
FULL_CLARITY, Z_PER_CLARITY = 0.96, 8.0
Z_PER_PROBE_CLARITY, PROBE_CLARITIES = 2.0, (0.88, 1.15)  # a narrow range, so that a poor picture gains little
# Within one pose, and across a full turn. Smaller powers leave groups of look-alikes over the promised rate.
CROWDING_POWERS = (1.0, 0.45)


class Seen(NamedTuple):
    """One face or many: the compensated unit vector, the size of the yaw, the clarity, and the tilt's steepness."""

    vector: Array
    yaw_deg: Array
    clarity: Array
    steepness: Array
    is_grey: bool = False


class Similarity:
    """The gallery in one kind of view. All that it derives is kept in memory only, until the gallery next changes."""

    def __init__(self, members: Seen, compensation: Compensation) -> None:
        self._members, self._compensation, self._size = members, compensation, len(members.vector)
        self._total, self._others = members.vector.sum(axis=0), np.float32(self._size - 1 + CENTRING_PRIOR)
        self.mean, self._uncentred = self._total / self._others, CENTRING_PRIOR / self._others
        self._cohort = np.linspace(0, self._size - 1, min(self._size, COHORT)).round().astype(int)
        self._cohort_vectors = self._centred(self._cohort)
        self._crowding = np.full(self._size, np.nan, np.float32)

    def z_scores(self, probe: Seen, shortlist: Array) -> Array:
        """The probe's z-score against each shortlisted member. An impostor's is about standard normal at any site."""
        rows = np.union1d(shortlist, self._cohort)
        gaps_deg = probe.yaw_deg - self._members.yaw_deg[rows]
        # A member's side vector also holds their more frontal captures. Their front vector has none to hold.
        turned = np.clip((gaps_deg if probe.yaw_deg > SIDE_YAW_DEG else np.abs(gaps_deg)) / FULL_TURN_DEG, 0, 1)
        turned = np.maximum(turned, probe.steepness - self._members.steepness[rows])  # a steep tilt hides as much
        z_scores = self._cosines(probe, rows, turned) / self._compensation.spread
        in_cohort, listed = np.searchsorted(rows, self._cohort), np.searchsorted(rows, shortlist)
        probe_crowding = np.maximum(crowding(z_scores[in_cohort], skip=1), rivalry(z_scores, self._size))
        scales = (probe_crowding * self._crowding_of(shortlist)) ** np.interp(turned[listed], (0, 1), CROWDING_POWERS)
        scaled: Array = (z_scores[listed] - _clarity_cost(probe.clarity, self._members.clarity[shortlist])) / scales
        return scaled

    def conditions(self, probe: Seen, shortlist: Array) -> Array:
        """How far both faces are turned, and two terms for how little a small gallery could be centred."""
        both_turned, uncentred = np.minimum(self._members.yaw_deg[shortlist], probe.yaw_deg) / 90, self._uncentred
        return np.column_stack(np.broadcast_arrays(both_turned, uncentred, 4 * uncentred * (1 - uncentred)))

    def _cosines(self, probe: Seen, rows: Array, turned: Array) -> Array:
        """Cosines about the mean of everyone else, which takes out the site's light, camera and kind of people.

        A member v and the probe p become v - m and p - km, where m is the others' mean and k fades with the turn.
        Making both for every row is slow, so only their dot products are worked out: `m_p` is m · p, and so on.
        """
        p, mean, drawn, own_share = probe.vector, self.mean, self._compensation.drawn, 1 / self._others
        fixed = np.array([p, mean, drawn, self._compensation.along_traits(p)], np.float32)
        v_p, v_mean, v_drawn, shared_traits = fixed @ self._members.vector[rows].T
        m_p, m_drawn, m_v = mean @ p - own_share * v_p, mean @ drawn - own_share * v_drawn, v_mean - own_share
        m_m, k = mean @ mean - own_share * (v_mean + m_v), 1 - FADING * turned
        member_lengths, probe_lengths = np.sqrt(1 - 2 * m_v + m_m), np.sqrt(1 - 2 * k * m_p + k**2 * m_m)
        centred = (v_p - m_p - k * (m_v - m_m)) / (member_lengths * probe_lengths)
        both_drawn = drawn_share((v_drawn - m_drawn) / member_lengths)
        both_drawn *= drawn_share((p @ drawn - k * m_drawn) / probe_lengths)
        # Centring on a few people leaves in what any group might share, and some of what the site's own pairs show.
        left_in = shared_traits + (1 - turned) * self._site_cosines(probe, rows)
        cosines: Array = centred - both_drawn - self._uncentred * left_in
        return cosines

    def _site_cosines(self, probe: Seen, rows: Array) -> Array:
        """The mean cosine of the gallery's pairs. Two side views get no prior, as the calibration charges for them."""
        most = MAX_GREY_SITE_COSINE if probe.is_grey else MAX_SITE_COSINE
        prior = most * np.interp(self._members.yaw_deg[rows], (0, 90), (1, 0))
        pairs, summed = self._size * (self._size - 1), self._total @ self._total - self._size
        cosines: Array = np.clip((summed + PRIOR_PAIRS * prior) / (pairs + PRIOR_PAIRS), 0, most)
        return cosines

    def _crowding_of(self, rows: Array) -> Array:
        if len(unknown := rows[np.isnan(self._crowding[rows])]):
            z_scores = self._centred(unknown) @ self._cohort_vectors.T / self._compensation.spread
            # Each row loses one value: its own, or its lowest if it is not in the cohort.
            z_scores[unknown[:, None] == self._cohort] = -np.inf
            self._crowding[unknown] = crowding(np.sort(z_scores, axis=1)[:, 1:])
        known: Array = self._crowding[rows]
        return known

    def _centred(self, rows: Array) -> Array:
        """Each of these members less the mean of the others."""
        return unit(self._members.vector[rows] * (1 + 1 / self._others) - self.mean)


def _clarity_cost(probe: Array, members: Array) -> Array:
    """A penalty in z-scores: two unclear faces look alike to the network, and a clear probe should match well."""
    both_unclear = np.maximum(FULL_CLARITY - np.maximum(members, probe), 0)
    cost: Array = Z_PER_CLARITY * both_unclear + Z_PER_PROBE_CLARITY * (np.clip(probe, *PROBE_CLARITIES) - 1)
    return cost
