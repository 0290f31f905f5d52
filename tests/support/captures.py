"""Captures of noise: enough for storage, which never looks at a face."""

import numpy as np

from core.frame import Frame, Intrinsics
from core.gallery import Consent, Newcomer
from core.head.face import Face
from core.head.geometry import HeadPose, turn
from core.views.rendering import PORTRAIT, render
from core.views.surface import surface_of


def noise_capture(seed=0, *, side_px=48, depth=True):
    random = np.random.default_rng(seed)
    lens = Intrinsics(side_px, side_px, 2.5 * side_px, 2.5 * side_px, side_px / 2, side_px / 2)
    colour = random.integers(0, 256, (side_px, side_px, 3), np.uint8)
    depth_mm = random.uniform(600, 800, (side_px, side_px)).astype(np.float32) if depth else None
    pose = HeadPose.from_angles(np.array([0.0, 0.0, 700.0]), random.uniform(-20, 20), scale=1.05)
    keypoints_px = None if depth else random.uniform(0, side_px, (5, 2))
    return Face(Frame(colour, depth_mm, lens, 1.5), pose, depth, keypoints_px, 0.75).head_region()


def enrol_noise(gallery, name="Ada", *, seeds=(0,), **options):
    faces = [noise_capture(seed) for seed in seeds]
    return gallery.enrol_many([Newcomer(name, faces, Consent.given(gallery.settings), **options)])[0]


def aligned_face(face, canvas=PORTRAIT):
    """The face at its own yaw, upright, and on the same scale as the rendered views."""
    return render(surface_of(face), turn(face.pose.yaw_deg), canvas)
