"""The paper's search, in which a person's best view wins, with the geodesic taken only where it can change the winner.

The log-Euclidean distance is cheap and never longer than the geodesic, so Eq. 6 with it bounds every view from below.
"""

from collections.abc import Mapping

import numpy as np

from core.frame import Array
from core.matching.patches.comparison import Comparison, comparison, likeness_of
from core.matching.patches.covariance import logarithms
from core.matching.patches.description import Description
from core.matching.patches.distance import MIN_SHARED_PATCHES, face_distance
from core.matching.patches.parameters import PatchParameters
from core.matching.patches.probe import PatchProbe
from core.matching.patches.template import nearest_capture
from core.matching.protocol import Likeness, Template
from core.runtime.jit import compiled


class PackedViews:
    """One person's descriptors in every view, as the bound needs them: 0.9 MB for 37 views."""

    def __init__(self, template: Template, parameters: PatchParameters) -> None:
        self.template = template
        views = [_view_of(template, yaw_deg, parameters) for yaw_deg in parameters.view_yaws_deg]
        usable, logs, counts = zip(*(_parts(view, parameters) for view in views), strict=True)
        self.parts = np.array(usable), np.array(logs), np.array(counts)


def search_all_views(probe: PatchProbe, people: Mapping[str, PackedViews]) -> Likeness:
    """Rank everybody. The leader's distance is exact; those who cannot win get their bound plus its usual error."""
    own = _parts(probe.picture, probe.parameters)
    everyone = list(people.values())
    bounds = [_bounds(probe, own, person) for person in everyone]
    comparisons = [
        _at_view(probe, person, each.argmin(), each.min()) for person, each in zip(everyone, bounds, strict=True)
    ]
    slack: dict[int, float] = {}
    while (leader := int(np.argmin([each.distance for each in comparisons]))) not in slack and np.isfinite(
        bounds[leader].min()
    ):
        comparisons[leader] = _best_view(probe, everyone[leader], bounds[leader])
        slack[leader] = comparisons[leader].distance - bounds[leader].min()
    usual_slack = max(float(np.mean(list(slack.values()))), 0) if slack else 0
    comparisons = [
        each if place in slack else each._replace(distance=each.distance + usual_slack)
        for place, each in enumerate(comparisons)
    ]
    return likeness_of(list(people), comparisons, np.ones(len(people)))


def _view_of(template: Template, yaw_deg: float, parameters: PatchParameters) -> Description:
    return Description.gallery_view(nearest_capture(template, yaw_deg).surface, yaw_deg, parameters)


def _best_view(probe: PatchProbe, person: PackedViews, bounds: Array) -> Comparison:
    best, shortest = 0, np.inf
    for view in np.argsort(bounds):
        if bounds[view] >= shortest:
            break
        drawn = _view_of(person.template, probe.parameters.view_yaws_deg[view], probe.parameters)
        if (distance := face_distance(probe.picture, drawn, probe.parameters)) < shortest:
            best, shortest = view, distance
    return _at_view(probe, person, best, shortest)


def _at_view(probe: PatchProbe, person: PackedViews, view: int | np.intp, distance: float) -> Comparison:
    yaw_deg = probe.parameters.view_yaws_deg[view]
    return comparison(probe, nearest_capture(person.template, yaw_deg), float(distance), float(yaw_deg))


def _parts(view: Description, parameters: PatchParameters) -> tuple[Array, Array, Array]:
    """Usable patches, covariance logarithms and histograms. A descriptor that is not in use has no columns."""
    return (
        view.usable,
        logarithms(view.covariances) if parameters.uses_covariance else np.empty((len(view.usable), 0), np.float32),
        view.histograms if parameters.uses_lbp else np.empty((len(view.usable), 0), np.uint8),
    )


def _bounds(probe: PatchProbe, own: tuple[Array, Array, Array], person: PackedViews) -> Array:
    parameters = probe.parameters
    bounds = _log_euclidean_eq6(*own, *person.parts, parameters.lambda_covariance, parameters.lambda_lbp)
    if parameters.nearest_view_only:
        gaps_deg = np.abs(np.array(parameters.view_yaws_deg) - probe.face.pose.yaw_deg)
        bounds[gaps_deg > gaps_deg.min()] = np.inf
    return np.where(bounds < 0, np.inf, bounds)


@compiled
def _log_euclidean_eq6(
    usable: Array,
    logs: Array,
    counts: Array,
    views_usable: Array,
    views_logs: Array,
    views_counts: Array,
    lambda_covariance: float,
    lambda_lbp: float,
) -> Array:
    """Eq. 6's lower bound for each view; −1 where it shares too few patches with the probe, as fastmath has no inf."""
    bounds = np.empty(len(views_usable))
    for view in range(len(bounds)):
        total, shared = 0.0, 0
        for patch in range(len(usable)):
            if not (usable[patch] and views_usable[view, patch]):
                continue
            squares = chi_square = np.float32(0)
            for index in range(logs.shape[1]):
                squares += (logs[patch, index] - views_logs[view, patch, index]) ** 2
            for index in range(counts.shape[1]):
                a, b = np.float32(counts[patch, index]), np.float32(views_counts[view, patch, index])
                chi_square += (a - b) * (a - b) / max(a + b, np.float32(1))
            total += np.sqrt(squares) / lambda_covariance + chi_square / (2 * lambda_lbp)
            shared += 1
        bounds[view] = total / shared if shared >= MIN_SHARED_PATCHES else -1
    return bounds
