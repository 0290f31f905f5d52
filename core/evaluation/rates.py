"""Rates whose intervals treat people, not pictures, as the samples."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

CONFIDENCE = 0.95
DRAWS = 2000


@dataclass(frozen=True)
class Rate:
    """A share with its interval, in per cent: `count` out of `of` tries, made by this many `people`."""

    percent: float
    low: float
    high: float
    count: int
    of: int
    people: int


def rate(outcomes: Iterable[tuple[str, bool]]) -> Rate | None:
    """The share of True among (person, outcome) pairs, with its interval. None if there are no pairs.

    The interval is a Bayesian bootstrap over people. As in Jeffreys' interval, half a person to whom it always happens
    and half a person to whom it never does are added, so that a perfect record does not claim certainty.
    """
    pairs = list(outcomes)
    if not pairs:
        return None
    person = np.unique([name for name, _ in pairs], return_inverse=True)[1]
    hits, tries = np.bincount(person, [hit for _, hit in pairs]), np.bincount(person)
    # People with the same record are drawn together, which keeps a large set quick.
    records, alike = np.unique(np.column_stack([hits, tries]), axis=0, return_counts=True)
    records = np.vstack([records, (tries.mean(), tries.mean()), (0, tries.mean())])
    drawn = np.random.default_rng(0).gamma([*alike, 0.5, 0.5], size=(DRAWS, len(records))) @ records
    low, high = np.quantile(drawn[:, 0] / drawn[:, 1], [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    share = hits.sum() / len(pairs)
    percent, low, high = (round(100 * float(value), 2) for value in (share, min(low, share), max(high, share)))
    return Rate(percent, low, high, int(hits.sum()), len(pairs), len(tries))
