"""One scale for every method's scores.

A score of s means that about one stranger in 10**s would do as well against this gallery. The threshold for an
accepted rate of false matches per attempt is therefore -log10(rate), whatever the method or the gallery's size.
"""

import json
from typing import Any

import numpy as np
from scipy.special import log_ndtr

from core.frame import Array
from resources import RESOURCES

CALIBRATIONS = RESOURCES / "calibration"


def load_calibration(name: str) -> Any:
    """The constants that a method's script in `scripts/` has fitted."""
    return json.loads((CALIBRATIONS / f"{name}.json").read_text(encoding="utf-8"))


def threshold_for(false_match_rate: float) -> float:
    return -float(np.log10(false_match_rate))


def attempt_score(deviates: Array, gallery_size: int) -> Array:
    """Scores from deviates that are standard normal when a stranger is compared with one enrolled person.

    A stranger gets a chance at everyone, so the expected number of people whom they match this well is the tail's
    probability times the gallery's size. Below 0 the score only ranks.
    """
    scores: Array = -(log_ndtr(-np.asarray(deviates, np.float64)) + np.log(gallery_size)) / np.log(10)
    return scores


def cohort_deviates(similarities: Array, *, mean: float, spread: float, weight: float) -> Array:
    """Standardise one face's similarities to the gallery against its similarities to everyone but the leader.

    A face that resembles everybody, as a blurred one or a relative in a family's gallery does, then stands out from
    nobody. `mean` and `spread` describe strangers in general; they count as `weight` people and so carry a small
    gallery. A second person who is as close as the leader is held back, or neither would stand out.
    """
    others = np.delete(similarities, similarities.argmax())
    if len(others):
        others = np.minimum(
            others, (weight * mean + len(others) * np.median(others)) / (weight + len(others)) + 3 * spread
        )
    count = weight + len(others)
    centre = (weight * mean + others.sum()) / count
    variance = (weight * spread**2 + np.square(others - centre).sum()) / count
    deviates: Array = (similarities - centre) / np.sqrt(variance)
    return deviates
