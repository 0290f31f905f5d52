"""The last pixel or two of alignment, from the pictures themselves (Lucas-Kanade with an affine warp)."""

import cv2
import numpy as np

from core.frame import Array
from core.matching.patches.description import Description
from core.views.alignment import FACE_SIZE_PX

BLUR_SIGMA_PX = 1.3
ITERATIONS = 5
# Resistance to stretching, which would otherwise bend a stranger's face into the probe's, and to shifting.
STIFFNESS = np.array([0.06, 0.06, 0.01] * 2)

_MIDDLE = (FACE_SIZE_PX - 1) / 2
_SAMPLES = np.s_[::2, ::2]
_Y, _X = (np.indices((FACE_SIZE_PX, FACE_SIZE_PX)) - _MIDDLE) / _MIDDLE
_CENTRED = np.array([[1 / _MIDDLE, 0, -1], [0, 1 / _MIDDLE, -1], [0, 0, 1]])


def nudge_onto(probe: Description, view: Description) -> Array:
    """The 2x3 matrix that takes the view's pixels to where the probe shows the same thing."""
    target, moving = (cv2.GaussianBlur(picture.grey, (0, 0), BLUR_SIGMA_PX) for picture in (probe, view))
    both = (probe.seen & view.seen)[_SAMPLES]
    x, y = _X[_SAMPLES][both], _Y[_SAMPLES][both]
    across, down = (cv2.Sobel(target, -1, *order, scale=1 / 8)[_SAMPLES][both] for order in ((1, 0), (0, 1)))
    jacobian = np.array([across * x, across * y, across, down * x, down * y, down])
    prior = STIFFNESS * (across @ across + 1)
    inverse, change = np.linalg.inv(jacobian @ jacobian.T + np.diag(prior)), np.zeros(6)
    warp = np.eye(2, 3)
    for _ in range(ITERATIONS):
        error = (cv2.warpAffine(moving, warp, moving.shape) - target)[_SAMPLES][both]
        change += inverse @ (jacobian @ error - prior * change)
        warp = np.eye(2, 3) + change.reshape(2, 3) @ _CENTRED
    return warp
