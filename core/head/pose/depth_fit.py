"""The pose and size of a head, from fitting the mean head to depth."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

import numpy as np

from core.frame import Array, Frame
from core.head.depth import DepthMap
from core.head.geometry import SKULL_CENTRE_MM, HeadPose, line_of_sight, turn
from core.head.pose.faceness import faceness, is_upright
from core.head.pose.icp import Alignment, align
from core.head.pose.mean_shape import COARSE_SPACING_MM, FINE_SPACING_MM, mean_shape

START_YAWS_DEG = (-90, -60, -30, 0, 30, 60, 90)
START_PITCHES_DEG = (-30, 0, 30)
START_DROPS_MM = (-25, 15, 55)  # hair and hats move a blob's centre up from the skull's
SKULL_RADIUS_MM = 85.0
FINALISTS = 10
MIN_ROUGH_AGREEMENT = 0.55
PROFILE_HANDICAP = 0.2  # of agreement: the mean head's smooth side fits a flat face better than its front does
SAME_MINIMUM_MM = 15.0
DOUBTFUL_FACENESS, CERTAIN_FACENESS = 4.0, 8.0
RETRY_TURNS_DEG = (-60, -30, 0, 30, 60)

COARSE_REACHES_MM = np.array([40.0, 35, 30, 25, 20, 15, 12, 10])
FINE_REACHES_MM = np.array([14.0, 12, 10, 9, 8, 8, 8, 8])
FOLLOW_REACHES_MM = np.array([30.0, 22, 16, 12, 10])
POLISH_REACHES_MM = np.array([10.0, 9, 8, 8, 8])

# Log odds of evidence from outside the depth picture.
DETECTED_FACENESS = 6.0
FOLLOWED_FACENESS = 2.0
CONFIRMED_FACENESS = 3.0


def fit_blob(frame: Frame, blob_mm: Array, confirms: Callable[[HeadPose], bool] = lambda _: False) -> HeadPose | None:
    """From cold: the head whose near side is at `blob_mm`, or None if that is no face.

    A face that is much flatter than the mean one fits poorly, and is accepted only if the caller `confirms` it.
    """
    centre_mm = blob_mm * (1 + SKULL_RADIUS_MM / np.linalg.norm(blob_mm))
    sight = line_of_sight(centre_mm)
    starts = [HeadPose(sight @ start.rotation, centre_mm + sight @ start.translation_mm) for start in _starts()]
    pose, odds = _best_fit(
        DepthMap.around(frame, centre_mm), starts, prior=CONFIRMED_FACENESS, handicap=PROFILE_HANDICAP
    )
    return pose if pose and (odds > 0 or confirms(pose)) else None


def fit_detected(frame: Frame, starts: Sequence[HeadPose]) -> HeadPose | None:
    """From a few rough guesses at a face that the colour detector has seen."""
    return _best_fit(DepthMap.around(frame, starts[0].skull_centre_mm), starts, prior=DETECTED_FACENESS)[0]


def fit_following(frame: Frame, previous: HeadPose) -> HeadPose | None:
    """From where the head was a moment ago."""
    depth = DepthMap.around(frame, previous.skull_centre_mm)
    rough = align(mean_shape(COARSE_SPACING_MM), depth, previous, reaches_mm=FOLLOW_REACHES_MM, rigid=True)
    fit = align(mean_shape(FINE_SPACING_MM), depth, rough.pose, reaches_mm=POLISH_REACHES_MM)
    if faceness(depth, fit) > DOUBTFUL_FACENESS:
        return fit.pose
    # After a quick turn the fit can settle on a cheek, and would stay there for as long as the head is still.
    centre_mm, yaw_deg = previous.skull_centre_mm, previous.yaw_deg
    turned = [HeadPose.from_angles(centre_mm, yaw_deg + by, scale=previous.scale) for by in RETRY_TURNS_DEG]
    return _best_fit(depth, [fit.pose, *turned], prior=FOLLOWED_FACENESS)[0]


def _best_fit(
    depth: DepthMap, starts: Sequence[HeadPose], *, prior: float, handicap: float = 0.0
) -> tuple[HeadPose | None, float]:
    """The most face-like fit, if its log odds and the `prior` add up to more than 0; and its log odds."""
    coarse, fine = mean_shape(COARSE_SPACING_MM), mean_shape(FINE_SPACING_MM)
    rough = [align(coarse, depth, start, reaches_mm=COARSE_REACHES_MM, rigid=True) for start in starts]
    best, best_faceness = None, -prior
    for finalist in _finalists(rough, handicap):
        fit = align(fine, depth, finalist, reaches_mm=FINE_REACHES_MM)
        if (odds := faceness(depth, fit)) > best_faceness:
            best, best_faceness = fit.pose, odds
        if best_faceness > CERTAIN_FACENESS:
            break
    return best and align(fine, depth, best, reaches_mm=FINE_REACHES_MM).pose, best_faceness


def _finalists(fits: list[Alignment], handicap: float) -> list[HeadPose]:
    """The best few plausible poses that have not fallen into the same minimum. A profile loses `handicap`."""
    chosen: list[HeadPose] = []
    plausible = (fit for fit in fits if fit.agreement >= MIN_ROUGH_AGREEMENT)
    for pose, _ in sorted(plausible, key=lambda fit: handicap * abs(fit.pose.yaw_deg) / 90 - fit.agreement):
        if (
            len(chosen) < FINALISTS
            and all(_gap_mm(pose, other) > SAME_MINIMUM_MM for other in chosen)
            and is_upright(pose)
        ):
            chosen.append(pose)
    return chosen


def _gap_mm(one: HeadPose, other: HeadPose) -> float:
    noses, skulls = one.translation_mm - other.translation_mm, one.skull_centre_mm - other.skull_centre_mm
    return float(np.sqrt(max(noses @ noses, skulls @ skulls)))


@cache
def _starts() -> list[HeadPose]:
    """Poses about a skull at the origin."""
    rotations = [turn(yaw, pitch) for yaw, pitch in product(START_YAWS_DEG, START_PITCHES_DEG)]
    return [HeadPose(r, (0, drop, 0) - r @ SKULL_CENTRE_MM) for r, drop in product(rotations, START_DROPS_MM)]
