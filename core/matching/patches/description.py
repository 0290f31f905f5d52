"""An aligned face's patch descriptors."""

from functools import cached_property
from typing import Self

import cv2
import numpy as np

from core.frame import Array
from core.head.geometry import turn
from core.matching.patches.cells import Cells
from core.matching.patches.covariance import patch_covariances, whiteners
from core.matching.patches.lbp import lbp_histograms
from core.matching.patches.parameters import PatchParameters
from core.views.alignment import PATCH_SIZE_PX, usable_patches
from core.views.photograph import interpolated, patches_at
from core.views.rendering import render
from core.views.surface import Surface, smoothed_within

COVARIANCE_RIDGE = 0.1
LBP_RADIUS_PX = 2  # as in Ahonen et al., whom the paper cites
NOISE_SIGMA_PX = 0.8  # a photograph has sensor noise, which a stretched view lacks
BLACK_LEVEL = 8.0  # added before the logarithm, so that noise in shadows stays small
LIGHTING_SIGMA_PX = 2.0  # anything coarser is mostly light, or what all faces share
CONTRAST_FLOOR, GRADIENT_FLOOR = 0.02, 8.0  # so that noise on even skin is not raised to full strength
NORMALISED_GREY_LEVELS = 30.0  # a face's usual contrast, so that the features keep their scale beside x and y


class Description:
    """A 60x60 picture and its descriptors, each of which is computed on first use."""

    def __init__(self, colour: Array, depth_mm: Array, parameters: PatchParameters) -> None:
        self.depth_mm, self.seen = depth_mm, depth_mm > 0
        self._colour, self._parameters = colour, parameters

    @classmethod
    def of(cls, surface: Surface, rotation: Array, parameters: PatchParameters) -> Self:
        return cls.drawn(surface, parameters.canvas.project(surface.points_mm, rotation), parameters)

    @classmethod
    def gallery_view(cls, surface: Surface, yaw_deg: float, parameters: PatchParameters) -> Self:
        """One of the 5° views. With the paper's settings it is interpolated, and its yaw alone selects its patches."""
        if parameters.tuned:
            return cls.of(surface, turn(yaw_deg), parameters)
        view = render(surface, turn(yaw_deg), parameters.canvas)
        description = cls(interpolated(view), view.depth_mm, parameters)
        description.usable = patches_at(yaw_deg)
        return description

    @classmethod
    def drawn(cls, surface: Surface, vertices: Array, parameters: PatchParameters) -> Self:
        return cls(*surface.draw(vertices, parameters.canvas.width, parameters.canvas.height), parameters)

    @cached_property
    def bare(self) -> Array:
        """The pixels that show the face itself. What is worn over it would make strangers alike."""
        bare: Array = self.seen & ~self.cells.covered if self._parameters.has_added_factors else self.seen
        return bare

    @cached_property
    def usable(self) -> Array:
        return usable_patches(self.bare)

    @cached_property
    def grey(self) -> Array:
        grey = cv2.cvtColor(self._colour, cv2.COLOR_RGB2GRAY).astype(np.float32)
        if self._parameters.tuned:
            return _normalised(grey, self.seen)
        return cv2.GaussianBlur(grey, (0, 0), NOISE_SIGMA_PX)

    @cached_property
    def inside(self) -> Array:
        """The bare pixels whose neighbours are all bare too."""
        return cv2.erode(self.bare.astype(np.uint8), np.ones((3, 3))) > 0

    @cached_property
    def directions(self) -> Array:
        """Each inside pixel's gradient (x, y), scaled to about unit length unless the skin is even."""
        across, down = cv2.Sobel(self.grey, -1, 1, 0), cv2.Sobel(self.grey, -1, 0, 1)
        scales = self.inside / (cv2.magnitude(across, down) + GRADIENT_FLOOR)
        return np.asarray(cv2.merge([across * scales, down * scales]))

    @cached_property
    def histograms(self) -> Array:
        return lbp_histograms(self.grey, radius_px=LBP_RADIUS_PX)

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self._colour, self.seen)

    @cached_property
    def covariances(self) -> Array:
        # Second derivatives of normalised detail are mostly noise unless it is smoothed.
        grey = cv2.GaussianBlur(self.grey, (0, 0), 1.0) if self._parameters.tuned else self.grey
        return patch_covariances(grey, ridge=COVARIANCE_RIDGE)

    @cached_property
    def whiteners(self) -> Array:
        return whiteners(self.covariances)

    @cached_property
    def entropy(self) -> float:
        """The mean entropy of the usable patches' histograms, which moves the distance to everybody alike."""
        return float(_ENTROPY_OF_COUNT[self.histograms[self.usable]].sum(axis=-1).mean())


_SHARES = np.arange(1, PATCH_SIZE_PX**2 + 1) / PATCH_SIZE_PX**2
_ENTROPY_OF_COUNT = np.append(0, -_SHARES * np.log(_SHARES))


def _normalised(grey: Array, seen: Array) -> Array:
    """Detail over local contrast, which leaves out the light's level and slope, and makes no edge at the outline."""
    logarithm = np.log(grey + BLACK_LEVEL)
    detail = logarithm - smoothed_within(logarithm, seen, sigma_px=LIGHTING_SIGMA_PX)
    contrast = np.sqrt(smoothed_within(detail**2, seen, sigma_px=2 * LIGHTING_SIGMA_PX) + CONTRAST_FLOOR**2)
    normalised: Array = NORMALISED_GREY_LEVELS * detail / contrast * seen
    return normalised
