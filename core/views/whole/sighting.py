"""One capture, prepared for shaping and colouring a whole head."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes

from core.frame import Array, Frame
from core.head.depth import DepthMap
from core.head.face import Face
from core.head.geometry import HeadPose
from core.views.registration import RigidSurface
from core.views.surface import surface_of
from core.views.whole.blank import blank, draw_grid

# Set by eye on London and the simulator.
MAX_PX_PER_MM = 1.3  # as fine as the texture
CUTOUT_PX_PER_MM = 0.3
HAIR_REACH_MM = 45.0  # the most that hair is taken to stand out from the skull
USUAL_HAIR_MM = 22.0  # where GrabCut starts
SCALP_MARGIN_MM = 8.0  # a bald head may be this much smaller than the blank
CUTOUT_FLOOR_MM = 75.0  # y; lower down are the shoulders, whose skin would teach GrabCut that skin is background


@dataclass(frozen=True, eq=False)
class Sighting:
    """The head's part of a frame, with clean depth if it has any, and the pixels that show the person."""

    frame: Frame
    pose: HeadPose
    px_per_mm: float
    person: Array
    keypoints_px: Array | None = None

    def to_pixels(self, head_mm: Array) -> Array:
        return self._projected(head_mm)[..., :2]

    def sample(self, picture: Array, head_mm: Array) -> Array:
        """Sample a picture of this frame's size at a grid of points; 0 outside it."""
        return cv2.remap(picture.astype(np.float32), self.to_pixels(head_mm), None, cv2.INTER_LINEAR)

    def facing(self, head_mm: Array, normals: Array) -> Array:
        """The cosine between each normal and the line to the lens."""
        sight = self.pose.to_head(np.zeros(3)).astype(np.float32) - head_mm
        cosines: Array = np.einsum("...k,...k", sight, normals) / np.sqrt(np.einsum("...k,...k", sight, sight))
        return cosines

    def depth_of(self, head_mm: Array) -> tuple[Array, Array]:
        """The depth of each vertex of a grid, and the depth picture that the grid would give in this frame."""
        vertices = self._projected(head_mm)
        return vertices[..., 2], draw_grid(vertices, self.frame.intrinsics)[1]

    def _projected(self, head_mm: Array) -> Array:
        """A grid of points as (x px, y px, depth mm). OpenCV does this several times faster than `Face.to_pixels`."""
        lens, pose = self.frame.intrinsics, self.pose
        camera = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        matrix = camera @ np.column_stack([pose.scale * pose.rotation, pose.translation_mm])
        vertices: Array = cv2.transform(head_mm.astype(np.float32), matrix)
        vertices[..., :2] /= np.maximum(vertices[..., 2:], 1)
        return vertices


def sightings_of(captures: Sequence[Face]) -> list[Sighting]:
    """The most frontal first. Other captures with depth are registered to that one, so that their features coincide."""
    first, *others = sorted(captures, key=lambda face: (not face.fitted_to_depth, abs(face.pose.yaw_deg)))
    if first.fitted_to_depth and others:
        surface = RigidSurface(surface_of(first))
        others = [_laid_on(surface, first.pose.scale, face) if face.fitted_to_depth else face for face in others]
    return [_sighting_of(face) for face in (first, *others)]


def _laid_on(surface: RigidSurface, scale: float, face: Face) -> Face:
    depth = DepthMap.around(face.frame, face.pose.skull_centre_mm)
    return replace(face, pose=surface.pose_on(depth, replace(face.pose, scale=scale)))


def _sighting_of(face: Face) -> Sighting:
    frame, px_per_mm = face.clean_head.shrunk(MAX_PX_PER_MM / face.px_per_mm), min(face.px_per_mm, MAX_PX_PER_MM)
    if frame.depth_mm is None:
        keypoints_px = face.keypoints_px
        if keypoints_px is not None:
            keypoints_px = frame.intrinsics.project(face.frame.intrinsics.deproject(keypoints_px, 1.0))
        return Sighting(frame, face.pose, px_per_mm, _cut_out(frame, face.pose, px_per_mm), keypoints_px)
    measured = cv2.morphologyEx((frame.depth_mm > 0).astype(np.uint8), cv2.MORPH_CLOSE, _disc(5 * px_per_mm))
    # Colour that was registered to depth is pure black where its camera could not see.
    return Sighting(frame, face.pose, px_per_mm, binary_fill_holes(measured) & frame.colour.any(axis=-1))


def _cut_out(frame: Frame, pose: HeadPose, px_per_mm: float) -> Array:
    """The person in a photograph, by GrabCut from where the blank stands."""
    px_per_mm, factor = min(px_per_mm, CUTOUT_PX_PER_MM), CUTOUT_PX_PER_MM / px_per_mm
    small = Sighting(frame.shrunk(factor), pose, px_per_mm, np.empty(0))
    bare = (small.depth_of(blank().points_mm)[1] > 0).astype(np.uint8)
    labels = np.full(bare.shape, cv2.GC_BGD, np.uint8)
    labels[cv2.dilate(bare, _disc(1.5 * HAIR_REACH_MM * px_per_mm)) > 0] = cv2.GC_PR_BGD
    with_hair = blank().points(blank().radius_mm + USUAL_HAIR_MM * blank().short_hair)
    labels[small.depth_of(with_hair)[1] > 0] = cv2.GC_PR_FGD
    labels[cv2.erode(bare, _disc(14 * px_per_mm)) > 0] = cv2.GC_FGD
    # The scalp is surely the person's, which teaches GrabCut the colour of their hair.
    scalp_px = small.to_pixels(blank().points(blank().radius_mm - SCALP_MARGIN_MM))[blank().short_hair > 0.99]
    labels[tuple(np.rint(scalp_px).astype(int).clip(0, np.array(bare.shape[::-1]) - 1).T[::-1])] = cv2.GC_FGD
    floor = max(int(small.to_pixels(np.array([[[0, CUTOUT_FLOOR_MM, 60.0]]]))[0, 0, 1]), 0)
    if 0.05 < (bare[:floor].mean() if floor else 0) < 0.95:  # it needs samples of both kinds
        cv2.setRNGSeed(0)
        cv2.grabCut(
            small.frame.colour[:floor], labels[:floor], (0, 0, 0, 0), np.empty(0), np.empty(0), 2, cv2.GC_INIT_WITH_MASK
        )
    labels[floor:] = np.where(cv2.erode(bare, _disc(7 * px_per_mm))[floor:], cv2.GC_FGD, cv2.GC_BGD)
    person = binary_fill_holes(np.isin(labels, (cv2.GC_FGD, cv2.GC_PR_FGD))).astype(np.float32)
    smooth: Array = cv2.resize(cv2.GaussianBlur(person, (0, 0), 0.8), frame.colour.shape[1::-1]) > 0.5
    return smooth


def _disc(radius_px: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(round(radius_px), 1) + 1,) * 2)
