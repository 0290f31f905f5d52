"""Computes one method's rates and curves from its attempts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from core.evaluation.rates import Rate, rate
from core.evaluation.trial import RANKS, Answer, Attempt
from core.frame import Array
from core.matching.calibration import threshold_for
from core.matching.p2ca.lookup import pose_class

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

MAX_YAW_LABELS = 19  # one every 10°; more distinct angles than that are taken for measurements, and binned
MAX_GROUPS = 50
MAX_DET_POINTS = 200
PROMISED_RATES = (0.1, 0.01, 0.001, 0.0001)
NO_YAW = "no face"


@dataclass(frozen=True)
class Figures:
    """The rates for a set of probes, each None if it had no data. A failed enrolment or detection is a miss."""

    probes: int  # of members and strangers together
    rank1: Rate | None  # with everyone enrolled, the right person heads the ranking
    named: Rate | None  # with half enrolled, one of them gets their own name
    missed: Rate | None  # with half enrolled, one of them does not
    false: Rate | None  # a stranger gets a name
    wrong: Rate | None  # in either gallery, an enrolled person gets another's name


@dataclass(frozen=True)
class DetPoint:
    """The two errors, in per cent, if a first score above the threshold alone decided."""

    threshold: float
    false: float
    missed: float


@dataclass(frozen=True)
class Promise:
    """The `observed` rate of false matches, at the threshold that should give `promised` per cent.

    `named` is at the threshold that really admits that many, which is how two systems are compared fairly.
    """

    promised: float
    observed: Rate | None
    named: Rate | None


@dataclass(frozen=True)
class Metrics:
    """One method's figures. `cmc` gives, for rank 1, 2 and so on, how often the right person is at least that high.

    `worst_groups` names the group with the most `false` matches and the one with the most `missed`, if any has some.
    """

    overall: Figures
    by_yaw: dict[str, Figures]
    by_group: dict[str, Figures]
    worst_groups: dict[str, str]
    by_lighting: dict[str, Figures]
    cmc: list[Rate | None]
    det: list[DetPoint]
    promises: list[Promise]


def measure(attempts: Sequence[Attempt], gallery_size: int) -> Metrics:
    ranks = [(each.sample.person, each.whole.rank or np.inf) for each in attempts if each.whole]
    groups = _figures_by_label(attempts, lambda attempt: attempt.sample.group)
    return Metrics(
        overall=figures(attempts),
        by_yaw={label: figures(some) for label, some in by_yaw(attempts, lambda attempt: attempt.yaw_deg).items()},
        by_group=groups,
        worst_groups=worst_groups(groups),
        by_lighting=_figures_by_label(attempts, lambda attempt: attempt.sample.lighting),
        cmc=[rate((person, rank <= top + 1) for person, rank in ranks) for top in range(min(RANKS, gallery_size))],
        det=det_curve([each.member for each in attempts if each.member], [a.stranger for a in attempts if a.stranger]),
        promises=promises(attempts),
    )


def figures(attempts: Sequence[Attempt]) -> Figures:
    known = [(each.sample.person, each.whole, each.member) for each in attempts if each.whole and each.member]
    return Figures(
        probes=len(attempts),
        rank1=rate((person, whole.rank == 1) for person, whole, _ in known),
        named=rate((person, member.is_right_name) for person, _, member in known),
        missed=rate((person, not member.is_right_name) for person, _, member in known),
        false=rate((each.sample.person, each.stranger.is_other_name) for each in attempts if each.stranger),
        wrong=rate((person, whole.is_other_name or member.is_other_name) for person, whole, member in known),
    )


def worst_groups(groups: dict[str, Figures]) -> dict[str, str]:
    worst = {}
    for error in "false", "missed":
        shares = {label: each.count / each.of for label in groups if (each := getattr(groups[label], error))}
        if any(shares.values()):
            worst[error] = max(shares, key=shares.__getitem__)
    return worst


def promises(attempts: Sequence[Attempt]) -> list[Promise]:
    """Compares observed with promised false match rates, for each rate that there are enough strangers to test."""
    strangers = [(each.sample.person, _first_score(each.stranger)) for each in attempts if each.stranger]
    members = [(each.sample.person, each.member) for each in attempts if each.member]
    kept = []
    for share in (share for share in PROMISED_RATES if len(strangers) * share >= 1):
        bar = np.quantile([score for _, score in strangers], 1 - share, method="higher")
        observed = rate((person, score >= threshold_for(share)) for person, score in strangers)
        named = rate((person, answer.rank == 1 and _first_score(answer) > bar) for person, answer in members)
        kept.append(Promise(100 * share, observed, named))
    return kept


def _first_score(answer: Answer) -> float:
    return -np.inf if answer.score is None else answer.score


def det_curve(members: Sequence[Answer], strangers: Sequence[Answer]) -> list[DetPoint]:
    """The DET curve: a point at each stranger's score, thinned if there are many. Empty without both kinds."""
    impostors = np.sort([answer.score for answer in strangers if answer.score is not None])
    genuine = np.sort([answer.score for answer in members if answer.score is not None and answer.rank == 1])
    if not members or not len(impostors):
        return []
    from_top = np.unique(np.geomspace(1, len(impostors), MAX_DET_POINTS).round().astype(int))
    thresholds = np.unique(impostors[-from_top])
    false = 100 * _count_above(impostors, thresholds) / len(strangers)
    missed = 100 - 100 * _count_above(genuine, thresholds) / len(members)
    return [DetPoint(*point) for point in np.column_stack([thresholds, false, missed]).round(4).tolist()]


def by_yaw(items: Sequence[Item], yaw_deg: Callable[[Item], float | None]) -> dict[str, list[Item]]:
    """Groups items by yaw, in order: by the set's own labels if they are few, or else by the nearest of nine poses."""
    angles = {angle for angle in map(yaw_deg, items) if angle is not None}
    are_labels = len(angles) <= MAX_YAW_LABELS and all(float(angle).is_integer() for angle in angles)
    classes = {angle: angle if are_labels else pose_class(angle) for angle in angles}
    groups = grouped(items, lambda item: np.inf if (angle := yaw_deg(item)) is None else classes[angle])
    return {NO_YAW if angle == np.inf else str(int(angle)): groups[angle] for angle in sorted(groups)}


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict[Key, list[Item]](list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _figures_by_label(attempts: Sequence[Attempt], label: Callable[[Attempt], str]) -> dict[str, Figures]:
    """The figures for each label's attempts. Empty if there is only one label, or more than `MAX_GROUPS`."""
    groups = grouped(attempts, label)
    names = sorted(groups) if 1 < len(groups) <= MAX_GROUPS else []
    return {name or "unlabelled": figures(groups[name]) for name in names}


def _count_above(ascending: Array, thresholds: Array) -> Array:
    return len(ascending) - np.searchsorted(ascending, thresholds, side="right")
