"""The face to be identified, as the paper compares it: one picture, whoever it meets."""

from functools import cached_property

import numpy as np

from core.head.face import Face
from core.matching.patches.description import Description
from core.matching.patches.parameters import PatchParameters
from core.matching.patches.template import StoredCapture, matching_surface
from core.views.photograph import aligned_photograph, interpolated
from core.views.rendering import render


class PatchProbe:
    def __init__(self, face: Face, parameters: PatchParameters) -> None:
        self.face, self.parameters = face, parameters

    @cached_property
    def picture(self) -> Description:
        """The photograph, all of whose patches are usable; or, for Table 1, its surface turned to the front."""
        if self.parameters.probe_to_front:
            view = render(matching_surface(self.face), np.eye(3), self.parameters.canvas)
            return Description(interpolated(view), view.depth_mm, self.parameters)
        colour = aligned_photograph(self.face)
        return Description(colour, np.ones(colour.shape[:2], np.float32), self.parameters)

    def picture_for(self, _capture: StoredCapture) -> Description:
        """The picture that is compared with a capture's views."""
        return self.picture

    def shares_depth_with(self, capture: StoredCapture) -> bool:
        return self.face.fitted_to_depth and not capture.surface.estimated
