"""The search with no short cut, which the benchmark and the tests hold the fast ones against."""

from collections.abc import Mapping

import numpy as np

from core.head.face import Face
from core.head.pose import turn
from core.matching.patches.comparison import Comparison, Search, comparison
from core.matching.patches.description import Description
from core.matching.patches.distance import face_distance
from core.matching.patches.probe import Probe
from core.matching.patches.recipe import Recipe
from core.matching.patches.strangers import StrangerModel
from core.matching.patches.template import StoredCapture, nearest_capture
from core.matching.protocol import Score, Template

Views = dict[int, tuple[StoredCapture, Description]]


class LiteralSearch:
    """The recipe's whole distance, geodesic included, to every view of everybody. Views are described only once."""

    def __init__(self, templates: Mapping[str, Template], recipe: Recipe) -> None:
        self._recipe, self._strangers = recipe, StrangerModel.of(recipe)
        self._views = {person_id: self._views_of(template) for person_id, template in templates.items()}

    def rank(self, face: Face) -> list[Score]:
        probe = Probe(face, self._recipe)
        comparisons = [self._best_view(probe, views) for views in self._views.values()]
        return self._strangers.ranking(Search(list(self._views), comparisons, np.ones(len(comparisons))))

    def _views_of(self, template: Template) -> Views:
        captures = {yaw_deg: nearest_capture(template, yaw_deg) for yaw_deg in self._recipe.view_yaws_deg}
        return {
            yaw_deg: (capture, Description.of(capture.surface, turn(yaw_deg), self._recipe))
            for yaw_deg, capture in captures.items()
        }

    def _best_view(self, probe: Probe, views: Views) -> Comparison:
        def distance_at(yaw_deg: int) -> float:
            capture, view = views[yaw_deg]
            shape = view if probe.shares_depth_with(capture) else None
            return face_distance(probe.turned_towards(capture.yaw_deg)[1], view, self._recipe, shape=shape)

        distance, yaw_deg = min((distance_at(yaw_deg), yaw_deg) for yaw_deg in views)
        return comparison(probe, views[yaw_deg][0], distance, float(yaw_deg))
