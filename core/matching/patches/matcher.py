"""The people that `cov+lbp` knows, and the search among them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.head.face import Face
from core.matching.calibration import attempt_score
from core.matching.patches.all_views import AllViewsProbe, RenderedViews
from core.matching.patches.comparison import NO_COMPARISON, Comparison
from core.matching.patches.recipe import Recipe, recipe_for
from core.matching.patches.registered import RegisteredProbe
from core.matching.patches.shortlist import index_entry, likeliest_first
from core.matching.patches.strangers import StrangerModel
from core.matching.patches.template import packed
from core.matching.protocol import Score, Template

SHORTLISTS = (3, 18)  # the longer one is tried if the shorter has no decisive leader
DECISIVE_SCORE = 4.0
COHORT = 3


class Search(NamedTuple):
    """People in the order that they were tried, their comparisons, and how many people each stands for."""

    people: list[str]
    comparisons: list[Comparison]
    cohort: Array


class PatchMatcher:
    """`recipe` replaces the preset's, for the paper's experiments."""

    stamp = "surfaces 3"

    def __init__(self, descriptors: str = "cov+lbp", preset: str = "tuned", *, recipe: Recipe | None = None) -> None:
        self._recipe = recipe or recipe_for(descriptors, preset)
        self._strangers = StrangerModel.of(self._recipe)
        self._templates: dict[str, Template] = {}
        self._views: dict[str, RenderedViews] = {}

    def describe(self, captures: Sequence[Face]) -> Template:
        template = packed(captures)
        return {**template, "index": index_entry(template)}

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        for person_id in [*removed, *added]:
            self._templates.pop(person_id, None)
            self._views.pop(person_id, None)
        self._templates.update(added)

    def rank(self, face: Face, *, limit: int) -> list[Score]:
        return self._scores(self.search(face))[:limit] if self._templates else []

    def rank_exhaustively(self, face: Face) -> list[Score]:
        """The literal search that the benchmark compares with: the geodesic distance to every view of everybody."""
        return self._scores(self._search_all_views(face, prune=False))

    def search(self, face: Face) -> Search:
        """The distances behind `rank`."""
        if not self._recipe.registered:
            return self._search_all_views(face, prune=True)
        probe, everyone = RegisteredProbe(face, self._recipe), list(self._templates)
        order = likeliest_first(probe.surface, face.pose.yaw_deg, [each["index"] for each in self._templates.values()])
        people, comparisons = [everyone[index] for index in order], [NO_COMPARISON] * len(order)
        for length in SHORTLISTS:
            cohort = _standing_for(len(people), length)
            for place in np.flatnonzero(cohort):
                if comparisons[place] is NO_COMPARISON:
                    comparisons[place] = probe.compare(self._templates[people[place]])
            if attempt_score(self._strangers.deviates(comparisons, cohort).max(), len(people)) > DECISIVE_SCORE:
                break
        return Search(people, comparisons, cohort)

    def _search_all_views(self, face: Face, *, prune: bool) -> Search:
        for person_id in self._templates.keys() - self._views.keys():
            self._views[person_id] = RenderedViews(self._templates[person_id], self._recipe)
        probe, people = AllViewsProbe(face, self._recipe), list(self._templates)
        comparisons = [probe.compare(self._views[person_id], prune=prune) for person_id in people]
        return Search(people, comparisons, np.ones(len(people)))

    def _scores(self, search: Search) -> list[Score]:
        deviates = self._strangers.deviates(search.comparisons, search.cohort)
        values = attempt_score(deviates, len(search.people))
        return [
            Score(search.people[place], float(values[place]), search.comparisons[place].view_yaw_deg)
            for place in np.argsort(-deviates, kind="stable")
        ]


def _standing_for(people: int, shortlist: int) -> Array:
    """1 on the shortlist. Past it, the middle one of each slice of the first pass's order stands for that slice."""
    weights = (np.arange(people) < shortlist).astype(float)
    for places in np.array_split(np.arange(shortlist, people), COHORT):
        weights[places[len(places) // 2 :][:1]] = len(places)
    return weights
