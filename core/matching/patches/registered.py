"""The tuned comparison: a person's own surface, drawn at the probe's pose and registered on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from core.frame import Array
from core.head.depth import DepthMap
from core.head.face import Face
from core.head.geometry import turn
from core.matching.patches.comparison import Comparison, comparison, likeness_of
from core.matching.patches.description import Description
from core.matching.patches.distance import face_distance
from core.matching.patches.nudge import nudge_onto
from core.matching.patches.parameters import PatchParameters
from core.matching.patches.probe import PatchProbe
from core.matching.patches.template import StoredCapture, matching_surface
from core.matching.protocol import Likeness
from core.views.rendering import nearest_view_yaw_deg

TURNED_BACK = 0.4  # of the probe's yaw from a capture's, so that the two pictures share the stretching
TURN_STEP_DEG = 10  # so that most of a gallery shares one drawing of the probe


class RegisteredProbe(PatchProbe):
    def __init__(self, face: Face, parameters: PatchParameters) -> None:
        super().__init__(face, parameters)
        self.surface = matching_surface(face)
        self._pictures: dict[int, tuple[Array, Description]] = {}
        self._comparisons: dict[str, Comparison] = {}

    def picture_for(self, capture: StoredCapture) -> Description:
        return self._turned_towards(capture)[1]

    def likeness_to(self, people: Sequence[str], capture_of: Callable[[str], StoredCapture], cohort: Array) -> Likeness:
        """Compares with these people, each only once however often it is asked. `cohort` is as in a `Likeness`."""
        for person_id in people:
            if person_id not in self._comparisons:
                self._comparisons[person_id] = self._compare(capture_of(person_id))
        return likeness_of(people, [self._comparisons[person_id] for person_id in people], cohort)

    def _turned_towards(self, capture: StoredCapture) -> tuple[Array, Description]:
        """The rotation at which the two meet, and the probe drawn in it."""
        pose = self.face.pose
        steps = round(TURNED_BACK * (capture.yaw_deg - pose.yaw_deg) / TURN_STEP_DEG)
        if steps not in self._pictures:
            rotation = turn(pose.yaw_deg + steps * TURN_STEP_DEG, pose.pitch_deg)
            self._pictures[steps] = rotation, Description.of(self.surface, rotation, self.parameters)
        return self._pictures[steps]

    def _compare(self, capture: StoredCapture) -> Comparison:
        pose, surface, parameters = self.face.pose, capture.surface, self.parameters
        rotation, own = self._turned_towards(capture)
        vertices, shape = parameters.canvas.project(surface.points_mm, rotation), None
        if self.shares_depth_with(capture):
            points_mm = capture.rigid_surface.laid_on(self._depth, replace(pose, scale=capture.scale), onto=pose)
            laid_on = parameters.canvas.project(points_mm, rotation)
            shape = Description.drawn(surface, laid_on, parameters)
            # The mean head fits a flat face badly, and the person's own surface fits coarse depth badly.
            vertices = (vertices + laid_on) / 2
        nudge = np.eye(3, 4)  # depth stays as it is
        nudge[:2, [0, 1, 3]] = nudge_onto(own, Description.drawn(surface, vertices, parameters))
        view = Description.drawn(surface, cv2.transform(vertices, nudge), parameters)
        distance = face_distance(own, view, parameters, shape=shape)
        compared = comparison(self, capture, distance, nearest_view_yaw_deg(pose.yaw_deg))
        if not parameters.has_added_factors or np.isinf(distance):
            return compared
        # The less of a face is left to compare, the more strangers pass by chance.
        covered_share = 1 - (own.bare & view.bare).sum() / (own.seen & view.seen).sum()
        return compared._replace(conditions=(*compared.conditions, covered_share))

    @cached_property
    def _depth(self) -> DepthMap:
        return DepthMap.around(self.face.frame, self.face.pose.skull_centre_mm)
