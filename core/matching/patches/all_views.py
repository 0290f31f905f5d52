"""The paper's search: the probe against every rendered view of a person, and the best view wins."""

from functools import cached_property

import numpy as np

from core.frame import Array
from core.head.face import Face
from core.head.pose import turn
from core.matching.patches.comparison import NO_COMPARISON, Comparison, conditions_of
from core.matching.patches.covariance import logarithms
from core.matching.patches.description import MIN_SHARED_PATCHES, Description, patch_distance, pooled
from core.matching.patches.lbp import chi_square
from core.matching.patches.recipe import Recipe
from core.matching.patches.template import matching_surface, nearest_capture
from core.matching.protocol import Template
from core.views.alignment import ALIGNED
from core.views.rendering import render
from core.views.surface import Surface


def described(surface: Surface, yaw_deg: float, recipe: Recipe) -> Description:
    view = render(surface, turn(yaw_deg), ALIGNED)
    return Description(view.colour, view.depth_mm, recipe)


class RenderedViews:
    """One person at each of the recipe's yaws."""

    def __init__(self, template: Template, recipe: Recipe) -> None:
        self.template = template
        self.yaws_deg = np.array((0,) if recipe.probe_to_front else recipe.view_yaws_deg)
        self.views = [described(nearest_capture(template, yaw).surface, yaw, recipe) for yaw in self.yaws_deg]
        self.usable = np.array([view.usable for view in self.views])

    @cached_property
    def histograms(self) -> Array:
        return np.array([view.histograms for view in self.views])

    @cached_property
    def logarithms(self) -> Array:
        return np.array([logarithms(view.covariances) for view in self.views])


class AllViewsProbe:
    def __init__(self, face: Face, recipe: Recipe) -> None:
        self._face, self._recipe = face, recipe
        self._probe = described(matching_surface(face), 0 if recipe.probe_to_front else face.pose.yaw_deg, recipe)
        self._logarithms = logarithms(self._probe.covariances)

    def compare(self, person: RenderedViews, *, prune: bool = True) -> Comparison:
        """Pruning skips only views that cannot win, so the answer is the same without it."""
        bounds = self._lower_bounds(person) if prune else np.zeros(len(person.views))
        if self._recipe.nearest_view_only:
            gaps_deg = np.abs(person.yaws_deg - self._face.pose.yaw_deg)
            bounds[gaps_deg > gaps_deg.min()] = np.inf
        best, shortest = None, np.inf
        for index in np.argsort(bounds):
            if bounds[index] >= shortest:
                break
            if (distance := patch_distance(self._probe, person.views[index], self._recipe)) < shortest:
                best, shortest = index, distance
        if best is None:
            return NO_COMPARISON
        yaw_deg = float(person.yaws_deg[best])
        capture = nearest_capture(person.template, yaw_deg)
        return Comparison(shortest, yaw_deg, conditions_of(self._face, self._probe, capture))

    def _lower_bounds(self, person: RenderedViews) -> Array:
        """Eq. 6 with the log-Euclidean distance, which is cheap and never longer than the geodesic."""
        recipe, shared = self._recipe, person.usable & self._probe.usable
        per_patch = np.zeros(shared.shape)
        if recipe.uses_covariance:
            per_patch += np.linalg.norm(person.logarithms - self._logarithms, axis=-1) / recipe.lambda_covariance
        if recipe.uses_lbp:
            per_patch += chi_square(self._probe.histograms, person.histograms) / recipe.lambda_lbp
        usable = (distances[patches] for distances, patches in zip(per_patch, shared, strict=True))
        return np.array([pooled(each, recipe) if len(each) >= MIN_SHARED_PATCHES else np.inf for each in usable])
