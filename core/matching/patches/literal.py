"""The exhaustive search, as the reference for the fast ones in the benchmark and the tests."""

from collections.abc import Mapping

import numpy as np

from core.head.face import Face
from core.matching.patches.comparison import Comparison, comparison, likeness_of
from core.matching.patches.description import Description
from core.matching.patches.distance import face_distance
from core.matching.patches.parameters import PatchParameters
from core.matching.patches.probe import PatchProbe
from core.matching.patches.registered import RegisteredProbe
from core.matching.patches.template import StoredCapture, nearest_capture
from core.matching.protocol import Likeness, Template

Views = dict[int, tuple[StoredCapture, Description]]


class LiteralSearch:
    """Takes the full distance, geodesic included, to every view of everybody. Views are described only once."""

    def __init__(self, templates: Mapping[str, Template], parameters: PatchParameters) -> None:
        self._parameters = parameters
        self._views = {person_id: self._views_of(template) for person_id, template in templates.items()}

    def compare(self, face: Face) -> Likeness:
        probe = (RegisteredProbe if self._parameters.tuned else PatchProbe)(face, self._parameters)
        comparisons = [self._best_view(probe, views) for views in self._views.values()]
        return likeness_of(list(self._views), comparisons, np.ones(len(comparisons)))

    def _views_of(self, template: Template) -> Views:
        captures = {yaw_deg: nearest_capture(template, yaw_deg) for yaw_deg in self._parameters.view_yaws_deg}
        return {
            yaw_deg: (capture, Description.gallery_view(capture.surface, yaw_deg, self._parameters))
            for yaw_deg, capture in captures.items()
        }

    def _best_view(self, probe: PatchProbe, views: Views) -> Comparison:
        def distance_at(yaw_deg: int) -> float:
            capture, view = views[yaw_deg]
            shape = view if probe.shares_depth_with(capture) else None
            return face_distance(probe.picture_for(capture), view, self._parameters, shape=shape)

        distance, yaw_deg = min((distance_at(yaw_deg), yaw_deg) for yaw_deg in views)
        return comparison(probe, views[yaw_deg][0], distance, float(yaw_deg))
