"""A face that was found in a frame."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np

from core.frame import Array, Box, Frame
from core.head.depth import DepthMap, clean_depth
from core.head.geometry import SKULL_CENTRE_MM, HeadPose
from core.head.model import LANDMARKS_MM, mean_head

HEAD_CENTRE_OFFSET_MM = 50.0  # δ in Eq. 1 of the rendering paper
NOSE_SEARCH_RADIUS_MM = 15.0
HEAD_REGION_RADIUS_MM = 165.0
HEAD_REGION_MAX_PX = 400


@dataclass(frozen=True, eq=False)
class Face:
    """A frame and the pose of one head in it. A capture in the gallery is a face cut down by `head_region`.

    `fitted_to_depth` says that the pose comes from depth that is shaped like a head. Otherwise it comes from the colour
    detector, and assumes a head of mean size. `keypoints_px` (5, 2) are that detector's eyes, nose and mouth corners,
    if it has looked at this very frame.
    """

    frame: Frame
    pose: HeadPose
    fitted_to_depth: bool = False
    keypoints_px: Array | None = None
    confidence: float = 1.0

    def to_pixels(self, head_mm: Array) -> Array:
        pixels = cv2.perspectiveTransform(np.asarray(head_mm, float).reshape(1, -1, 3), self._camera_matrix)
        return pixels.reshape(*head_mm.shape[:-1], 2)

    @cached_property
    def _camera_matrix(self) -> Array:
        """From head coordinates to pixels, as one projective 3x4 matrix."""
        lens, pose = self.frame.intrinsics, self.pose
        pinhole = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        matrix: Array = pinhole @ np.column_stack([pose.scale * pose.rotation, pose.translation_mm])
        return matrix

    @property
    def landmarks_px(self) -> Array:
        """The eye and mouth corners, in the order of `LANDMARKS_MM`, hidden ones included."""
        return self.to_pixels(LANDMARKS_MM)

    @property
    def px_per_mm(self) -> float:
        """Pixels across a millimetre of the mean head: the resolution that recognition has to work with."""
        return self.frame.intrinsics.fy * self.pose.scale / float(self.pose.skull_centre_mm[2])

    @property
    def off_frontal_deg(self) -> float:
        """How far the face is from looking straight into the lens."""
        return float(np.hypot(self.pose.yaw_deg, self.pose.pitch_deg))

    @cached_property
    def box_px(self) -> Box:
        """Around the face from brow to chin. It may reach past the frame."""
        return Box.around(self.to_pixels(_sparse_face_mm()))

    @cached_property
    def head_box_px(self) -> Box:
        """Around the whole head with its hair, inside the frame."""
        box = Box.about(self.to_pixels(SKULL_CENTRE_MM), HEAD_REGION_RADIUS_MM * self.px_per_mm)
        return box.within(self.frame.intrinsics.width, self.frame.intrinsics.height)

    @cached_property
    def clean_head(self) -> Frame:
        """The head's box, with its depth filtered and the background's depth removed."""
        crop = self.frame.cropped(self.head_box_px)
        if crop.depth_mm is None or not self.fitted_to_depth:
            return replace(crop, depth_mm=None)
        near = np.abs(crop.depth_mm - self.pose.skull_centre_mm[2]) < HEAD_REGION_RADIUS_MM
        return replace(crop, depth_mm=clean_depth(crop.depth_mm * near, px_per_mm=self.px_per_mm))

    @cached_property
    def nose_tip_mm(self) -> Array:
        """The measured point that stands out furthest near the fitted nose; a chin or a cap may be nearer the lens."""
        if not self.fitted_to_depth:
            return self.pose.translation_mm
        box = Box.about(self.to_pixels(np.zeros(3)), NOSE_SEARCH_RADIUS_MM * self.px_per_mm)
        depth_mm, lens = DepthMap.sampled(self.frame, box, 1.0)
        points = self.pose.to_head(lens.point_cloud(clean_depth(depth_mm, px_per_mm=self.px_per_mm)).reshape(-1, 3))
        points = points[np.linalg.norm(points, axis=1) < NOSE_SEARCH_RADIUS_MM]
        if not len(points):
            return self.pose.translation_mm
        return self.pose.to_camera(points[points[:, 2] < points[:, 2].min() + 1].mean(axis=0))

    @property
    def head_centre_mm(self) -> Array:
        """Eq. 1, along the head's own z axis so that it holds in any pose."""
        centre: Array = self.nose_tip_mm + HEAD_CENTRE_OFFSET_MM * self.pose.rotation[:, 2]
        return centre

    def head_region(self, *, max_px: float = HEAD_REGION_MAX_PX) -> "Face":
        """This face without the rest of the scene, at no more detail than recognition can use."""
        crop = self.frame.cropped(self.head_box_px)
        crop = crop.shrunk(max_px / max(crop.colour.shape[:2]))
        keypoints_px = self.keypoints_px
        if keypoints_px is not None:
            keypoints_px = crop.intrinsics.project(self.frame.intrinsics.deproject(keypoints_px, 1.0))
        return replace(self, frame=crop, keypoints_px=keypoints_px)


@cache
def _sparse_face_mm() -> Array:
    points_mm: Array = mean_head().points_mm[mean_head().is_face][::16].copy()
    return points_mm


def most_frontal(faces: Iterable[Face]) -> Face:
    return min(faces, key=lambda face: face.off_frontal_deg)
