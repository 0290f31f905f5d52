"""The aligned face and its patches (sections 2.3 and 2.4 of the rendering paper)."""

import cv2
import numpy as np

from core.frame import Array, Box
from core.head.model import EYE_LEVEL_MM, MOUTH_LEVEL_MM
from core.views.rendering import Canvas, View

FACE_SIZE_PX = 60
EYE_TO_MOUTH_PX = 30
PATCH_SIZE_PX = 10
PATCH_STEP_PX = 5
PATCHES_ACROSS = (FACE_SIZE_PX - PATCH_SIZE_PX) // PATCH_STEP_PX + 1
MIN_SEEN_SHARE = 0.7

# Every face has the same vertical distance from eyes to mouth here, as it has in head coordinates.
ALIGNED = Canvas(FACE_SIZE_PX, FACE_SIZE_PX, (MOUTH_LEVEL_MM - EYE_LEVEL_MM) / EYE_TO_MOUTH_PX)


def patch_shares(mask: Array) -> Array:
    """The share of each patch of an aligned face, row by row, that a mask covers."""
    shares = cv2.blur(mask.astype(np.float32), (PATCH_SIZE_PX, PATCH_SIZE_PX), anchor=(0, 0))
    corners = slice(0, PATCHES_ACROSS * PATCH_STEP_PX, PATCH_STEP_PX)
    return shares[corners, corners].ravel()


def usable_patches(seen: Array) -> Array:
    """Which patches of an aligned face are mostly in sight."""
    return patch_shares(seen) > MIN_SEEN_SHARE - 1e-3


def selected_patches(view: View, centre_px: Array | None = None) -> list[Box]:
    """The patches that matching can use, in a view's pixels. The head's centre is at the canvas's, or as given."""
    zoom = ALIGNED.mm_per_px / view.canvas.mm_per_px
    left, top = (view.canvas.centre_px if centre_px is None else centre_px) + 0.5 - zoom * FACE_SIZE_PX / 2
    centres = zoom * (np.arange(FACE_SIZE_PX) + 0.5)
    usable = usable_patches(view.seen[np.ix_((top + centres).astype(int), (left + centres).astype(int))])
    corners = np.argwhere(usable.reshape(PATCHES_ACROSS, -1))[:, ::-1] * PATCH_STEP_PX * zoom + (left, top)
    size = round(PATCH_SIZE_PX * zoom)
    return [Box(x, y, x + size, y + size) for x, y in corners.round().astype(int).tolist()]
