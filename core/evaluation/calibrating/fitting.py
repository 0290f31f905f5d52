"""The statistics of the fit: from impostors' likenesses to a `Calibration`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from core.errors import SidelongError
from core.frame import Array
from core.matching.calibration import Calibration, residuals_and_terms, scaled_excesses
from core.matching.protocol import Likeness, Statistics

TAIL_SHARE = 0.02  # of impostor pairs: rare enough to be the tail, and common enough to show every condition's effect
MIN_TAIL_PAIRS = 30  # beyond the last observed point, so that a few twins or wrong labels do not decide it
PAIRS_PER_CELL = 20_000  # drawn for the regressions
SMOOTHING = 0.05  # of the quantile regression's corner, in spreads
RIDGE = 1e-4  # keeps a condition that the data lacks from having any effect
SCALE_PRIOR_PAIRS = 20  # does the same for the scale of a tail that holds few pairs, which chance would shape
BODY_SCORES = (0.01, 0.1, 0.3)


class Impostors(NamedTuple):
    """Strangers' attempts at galleries of one kind and size. The fit aims at `caution` times too few false matches."""

    likenesses: Sequence[Likeness]
    weight: float = 1.0
    caution: float = 1.0


def fit_calibration(
    cells: Sequence[Impostors], *, caution: float, statistics: Statistics, fitted_on: str
) -> Calibration:
    """Fits the mean by least squares, the tail's onset by quantile regression, and its scale by likelihood."""
    sizes = np.array([sum(len(each.values) for each in cell.likenesses) for cell in cells], int)
    if sizes.sum() < MIN_TAIL_PAIRS / TAIL_SHARE:
        raise SidelongError(f"Only {sizes.sum():,} pairs of faces could be compared, which is too few to calibrate on.")
    rng = np.random.default_rng(0)
    drawn = [rng.permutation(size)[:PAIRS_PER_CELL] for size in sizes]
    counts = [len(rows) for rows in drawn]
    weights = np.repeat([cell.weight for cell in cells], counts) / np.repeat(counts, counts)
    weights /= weights.sum()

    def sample_of(table_of: Callable[[Likeness], Array]) -> Array:
        """The rows of the drawn pairs. A cell at a time, as all pairs together take several times the memory."""
        tables = (np.concatenate([table_of(each) for each in cell.likenesses]) for cell in cells)
        return np.concatenate([table[rows] for table, rows in zip(tables, drawn, strict=True)])

    values = sample_of(lambda each: each.values)
    conditions = np.column_stack([np.ones(len(values)), sample_of(lambda each: each.conditions)])
    weighted = conditions.T * weights
    mean = np.linalg.solve(weighted @ conditions + RIDGE * np.eye(len(weighted)), weighted @ values)
    spread = float(np.sqrt(weights @ (values - conditions @ mean) ** 2))
    if not spread > 1e-9:
        raise SidelongError("Every pair of faces came out equally alike, so there is nothing to calibrate.")

    table = sample_of(lambda each: np.column_stack(residuals_and_terms(each, mean, spread)))
    residuals, terms = table[:, 0], table[:, 1:]
    shares = TAIL_SHARE / np.repeat([cell.caution for cell in cells], counts)
    onset = _quantile_regression(terms, residuals, weights, shares)
    excesses = residuals - terms @ onset
    in_tail = excesses > 0
    log_scale = _exponential_regression(terms[in_tail], excesses[in_tail], weights[in_tail])

    pair_scores = np.array([*BODY_SCORES, *np.arange(0.5, np.log10(sizes.sum() / MIN_TAIL_PAIRS), 0.5)])
    parts = (residuals_and_terms(each, mean, spread) for cell in cells for each in cell.likenesses)
    scaled = np.concatenate([scaled_excesses(*part, onset, log_scale) for part in parts])
    observed = np.quantile(scaled, 1 - 10**-pair_scores)
    calibration = Calibration(mean, spread, onset, log_scale, observed, pair_scores, statistics, fitted_on)
    return calibration.with_caution(caution)


def _quantile_regression(terms: Array, values: Array, weights: Array, shares: Array) -> Array:
    """The line that `shares` of the values pass."""

    def loss(line: Array) -> tuple[float, Array]:
        above = (values - terms @ line) / SMOOTHING
        total = SMOOTHING * weights @ (np.logaddexp(0, above) / shares - above) + RIDGE * line[1:] @ line[1:]
        return total, (weights * (1 - expit(above) / shares)) @ terms + 2 * RIDGE * np.append(0, line[1:])

    line: Array = minimize(loss, np.quantile(values, 1 - TAIL_SHARE) * np.eye(terms.shape[1])[0], jac=True).x
    return line


def _exponential_regression(terms: Array, excesses: Array, weights: Array) -> Array:
    """The logarithm of the mean excess. Its ridge is firmer, since an error here grows all along the tail."""
    weights, ridge = weights / weights.sum(), max(30 * RIDGE, SCALE_PRIOR_PAIRS / len(weights))

    def loss(line: Array) -> tuple[float, Array]:
        scaled = excesses / np.exp(terms @ line)
        total = weights @ (terms @ line + scaled) + ridge * line[1:] @ line[1:]
        return total, (weights * (1 - scaled)) @ terms + 2 * ridge * np.append(0, line[1:])

    line: Array = minimize(loss, np.log(weights @ excesses) * np.eye(terms.shape[1])[0], jac=True).x
    return line
