"""One capture, prepared for shaping and colouring a whole head."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import scipy  # loads each submodule on first use, so that the window starts sooner

from core.frame import Array, Frame
from core.head.depth import DepthMap
from core.head.face import Face
from core.head.geometry import HeadPose
from core.head.model import on_face
from core.views.registration import RigidSurface
from core.views.surface import surface_of
from core.views.whole.blank import blank, draw_grid

# Set by eye on London and the simulator.
MAX_PX_PER_MM = 1.3  # as fine as the texture
CUTOUT_PX_PER_MM = 0.3
HAIR_REACH_MM = 45.0  # the most that hair is taken to stand out from the skull
USUAL_HAIR_MM = 22.0  # where GrabCut starts
SCALP_MARGIN_MM = 8.0  # a bald head may be this much smaller than the blank
PADDING_LEVELS = 2.0  # the standard deviation of a row of padding, after JPEG
BACKDROP_LEVELS = 20  # how far a plain backdrop varies in colour
PERSON_LABELS = cv2.GC_FGD, cv2.GC_PR_FGD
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

    def inside_mm(self, head_mm: Array) -> Array:
        """How far inside the person's outline each point of a grid appears."""
        inside_px = cv2.distanceTransform(np.pad(self.person, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        return self.sample(inside_px - 0.5, head_mm) / self.px_per_mm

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
    """Prepares captures, the most frontal first. Others with depth are registered to that one."""
    first, *others = sorted(captures, key=lambda face: (not face.fitted_to_depth, abs(face.pose.yaw_deg)))
    if first.fitted_to_depth and others:
        surface = RigidSurface(surface_of(first))
        others = [_laid_on(surface, first.pose.scale, face) if face.fitted_to_depth else face for face in others]
    return [_sighting_of(face) for face in (first, *others)]


def padding_of(frame: Frame) -> Array:
    """The pixels of any plain bars that were added round a tightly cropped photograph."""
    grey = cv2.cvtColor(frame.colour, cv2.COLOR_RGB2GRAY)
    plain_rows, plain_columns = (grey.std(axis=axis) < PADDING_LEVELS for axis in (1, 0))
    padding: Array = plain_rows[:, None] | plain_columns
    return padding


def _laid_on(surface: RigidSurface, scale: float, face: Face) -> Face:
    depth = DepthMap.around(face.frame, face.pose.skull_centre_mm)
    return replace(face, pose=surface.pose_on(depth, replace(face.pose, scale=scale)))


def _sighting_of(face: Face) -> Sighting:
    frame, px_per_mm = face.clean_head.shrunk(MAX_PX_PER_MM / face.px_per_mm), min(face.px_per_mm, MAX_PX_PER_MM)
    if frame.depth_mm is None:
        keypoints_px = face.keypoints_px
        if keypoints_px is not None:
            keypoints_px = frame.intrinsics.project(face.frame.intrinsics.deproject(keypoints_px, 1.0))
        person = _cut_out(frame, face.pose, px_per_mm) & ~padding_of(frame)
        return Sighting(frame, face.pose, px_per_mm, person, keypoints_px)
    measured = cv2.morphologyEx((frame.depth_mm > 0).astype(np.uint8), cv2.MORPH_CLOSE, _disc(5 * px_per_mm))
    # Colour that was registered to depth is pure black where its camera could not see.
    return Sighting(frame, face.pose, px_per_mm, scipy.ndimage.binary_fill_holes(measured) & frame.colour.any(axis=-1))


def _cut_out(frame: Frame, pose: HeadPose, px_per_mm: float) -> Array:
    """The person in a photograph, by GrabCut from where the blank stands."""
    px_per_mm, factor = min(px_per_mm, CUTOUT_PX_PER_MM), CUTOUT_PX_PER_MM / px_per_mm
    small = Sighting(frame.shrunk(factor), pose, px_per_mm, np.empty(0))
    bare = (small.depth_of(blank().points_mm)[1] > 0).astype(np.uint8)
    labels = _first_labels(small, bare)
    floor = max(int(small.to_pixels(np.array([[[0, CUTOUT_FLOOR_MM, 60.0]]]))[0, 0, 1]), 0)
    if floor and 0.05 < np.isin(labels[:floor], PERSON_LABELS).mean() < 0.95:  # it needs samples of both kinds
        cv2.setRNGSeed(0)
        colour = small.frame.colour[:floor]
        cv2.grabCut(colour, labels[:floor], (0, 0, 0, 0), np.empty(0), np.empty(0), 2, cv2.GC_INIT_WITH_MASK)
    labels[floor:] = np.where(cv2.erode(bare, _disc(7 * px_per_mm))[floor:], cv2.GC_FGD, cv2.GC_BGD)
    person = scipy.ndimage.binary_fill_holes(np.isin(labels, PERSON_LABELS)).astype(np.float32)
    smooth: Array = cv2.resize(cv2.GaussianBlur(person, (0, 0), 0.8), frame.colour.shape[1::-1]) > 0.5
    return smooth


def _first_labels(sighting: Sighting, bare: Array) -> Array:
    """GrabCut's starting labels, from `bare`, the mask of the blank in the picture."""
    base, colour, px_per_mm = blank(), sighting.frame.colour, sighting.px_per_mm
    labels = np.full(bare.shape, cv2.GC_BGD, np.uint8)

    def mark_as_person(points_mm: Array, where: Array) -> None:
        x, y = np.rint(sighting.to_pixels(points_mm)[where]).astype(int).clip(0, np.array(bare.shape[::-1]) - 1).T
        labels[y, x] = cv2.GC_FGD

    labels[cv2.dilate(bare, _disc(1.5 * HAIR_REACH_MM * px_per_mm)) > 0] = cv2.GC_PR_BGD
    labels[sighting.depth_of(base.points(base.radius_mm + USUAL_HAIR_MM * base.short_hair))[1] > 0] = cv2.GC_PR_FGD
    labels[cv2.erode(bare, _disc(14 * px_per_mm)) > 0] = cv2.GC_FGD
    # Marking the scalp teaches GrabCut the colour of the hair.
    mark_as_person(base.points(base.radius_mm - SCALP_MARGIN_MM), base.short_hair > 0.99)
    # A head can be smaller than its pose says, so before a plain backdrop only the face may have that colour.
    edges = np.s_[: len(colour) // 2 + 1, [0, -1]]
    like_backdrop = np.abs(colour - np.median(colour[edges], axis=(0, 1))).max(axis=-1) < BACKDROP_LEVELS
    if like_backdrop[edges].mean() > 0.85:
        labels[like_backdrop & (labels != cv2.GC_BGD)] = cv2.GC_PR_BGD
        mark_as_person(base.points(base.radius_mm - 14), on_face(base.points_mm))
    labels[padding_of(sighting.frame)] = cv2.GC_BGD
    return labels


def _disc(radius_px: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(round(radius_px), 1) + 1,) * 2)
