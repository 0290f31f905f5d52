"""What the cell network is shown: pairs of aligned faces in one pose, each misplaced and spoilt in its own way."""

from typing import NamedTuple

import cv2
import numpy as np

from core.head.geometry import turn
from core.matching.patches.parameters import TUNED_CANVAS
from core.views.alignment import FACE_SIZE_PX
from core.views.rendering import render
from core.views.surface import smoothed_within

FRONTAL_DEG = 30
# The least and greatest yaw of a batch's probes, and the yaw at which they meet a frontal capture.
POSES_DEG = (0, 22, 0), (18, 58, 22), (52, 120, 45)
ONE_PICTURE_SHARE = 0.3  # of the pairs, which brings in the many people who have only one
COVERED_SHARE = 0.15  # of the pictures, whoever they show, so that a cover says nothing of who is who
# The middle (x, y) and the half sizes, in head millimetres, of glasses, a hat, a mask and anything else.
COVERS_MM = (32, -30, 26, 19), (0, -88, 100, 38), (0, 45, 70, 48), (30, -5, 22, 22)
ROWS, COLUMNS = np.indices((FACE_SIZE_PX, FACE_SIZE_PX), np.float32)


class Subject(NamedTuple):
    """One person's `StoredCapture`s, and how often they are drawn, relative to others."""

    captures: list
    weight: float

    def pairs(self, least_deg, greatest_deg):
        """Each probe in this range of yaw, with each other capture that is frontal."""
        probes = [each for each in self.captures if least_deg <= abs(each.yaw_deg) < greatest_deg]
        return [(probe, front) for probe in probes for front in self.fronts if front is not probe]

    @property
    def fronts(self):
        return [each for each in self.captures if abs(each.yaw_deg) < FRONTAL_DEG]


class Camera(NamedTuple):
    blur_px: float
    gamma: float
    noise: float
    grey_mix: np.ndarray | None  # mostly red, which is the nearest to infrared

    @classmethod
    def random(cls, rng):
        grey_mix = rng.dirichlet([3, 1, 0.5]).astype(np.float32) if rng.random() < 0.15 else None
        return cls(rng.uniform(0, 1.1), rng.lognormal(0, 0.2), rng.uniform(0, 3), grey_mix)


class Cover(NamedTuple):
    """Something worn: a rounded shape on one side of the face, or on both."""

    middle_mm: np.ndarray
    half_sizes_mm: np.ndarray
    colour: np.ndarray
    is_mirrored: bool

    @classmethod
    def random(cls, rng):
        kind = rng.choice(len(COVERS_MM), p=(0.4, 0.2, 0.15, 0.25))
        middle_mm, half_sizes_mm = np.reshape(COVERS_MM[kind], (2, 2))
        middle_mm = rng.normal(middle_mm, 25 if kind == len(COVERS_MM) - 1 else 3)
        colour = 255 * rng.random() ** 2 * rng.lognormal(0, 0.3, 3)
        return cls(middle_mm, half_sizes_mm * rng.lognormal(0, 0.15, 2), colour, rng.random() < 0.8)

    def put_on(self, picture, points_mm, rng):
        x, y = points_mm[..., 0], points_mm[..., 1]
        offsets_mm = np.dstack([np.abs(x) if self.is_mirrored else x, y]) - rng.normal(self.middle_mm, 2)
        reach = np.abs(offsets_mm / self.half_sizes_mm / rng.lognormal(0, 0.08, 2)) ** rng.uniform(2, 4)
        covered = (reach.sum(axis=-1) < 1) & (picture[..., 3] > 0)
        colour = self.colour if rng.random() < 0.5 else self.random(rng).colour
        pattern = np.exp(0.4 * rng.random() ** 2 * _field(rng.integers(3, 30), rng))
        clearness = max(rng.uniform(-0.2, 0.15), 0)  # as of tinted glass
        picture[covered, :3] = (clearness * picture[..., :3] + colour * pattern)[covered].clip(0, 255)
        picture[..., 4] = covered


class Batches:
    """Called with a seed, gives the probes and then the views of `size` different people.

    Each is (60, 60, 5): the colour, what was seen and what is covered.
    """

    def __init__(self, subjects, size):
        self._subjects, self._size = [each for each in subjects if each.fronts], size
        self._pairs = [[each.pairs(*pose[:2]) for each in self._subjects] for pose in POSES_DEG]
        weights = np.array([each.weight for each in self._subjects]) * [list(map(bool, each)) for each in self._pairs]
        self._chances = weights / weights.sum(axis=1, keepdims=True)

    def __call__(self, seed):
        rng, people = np.random.default_rng(seed), len(self._subjects)
        kind = rng.integers(len(POSES_DEG))
        meeting_deg = POSES_DEG[kind][2]
        # Most pictures share a camera, so that it says nothing of who is who.
        pose_deg, camera = rng.normal((meeting_deg, 0), (6, 16)), Camera.random(rng)
        paired = rng.choice(people, round(self._size * (1 - ONE_PICTURE_SHARE)), replace=False, p=self._chances[kind])
        alone = rng.choice(np.delete(np.arange(people), paired), self._size - len(paired), replace=False)
        cover = Cover.random(rng)

        def shown(capture, side, harshness):
            picture = _drawn(capture, pose_deg, side, cover if rng.random() < COVERED_SHARE else None, rng)
            return _spoilt(picture, camera, harshness, rng)

        rows = []
        for person in paired:
            pair = _any(self._pairs[kind][person], rng)
            side = np.sign(pair[0].yaw_deg) if meeting_deg else _any((-1, 1), rng)
            rows.append([shown(capture, side, 0) for capture in pair])
        for person in alone:
            front = _any(self._subjects[person].fronts, rng)
            rows.append([shown(front, side, 1) for side in rng.choice((-1, 1), 2)])
        return np.concatenate(np.swapaxes(rows, 0, 1))[:, :, :: _any((-1, 1), rng)].copy()


def _any(items, rng):
    return items[rng.integers(len(items))]


def _drawn(capture, pose_deg, side, cover, rng):
    """A picture a few degrees off the pose. One side is mirrored, so that all face the same way."""
    yaw_deg, pitch_deg = rng.normal(pose_deg, 3)
    view = render(capture.surface, rotation := turn(side * yaw_deg, pitch_deg), TUNED_CANVAS)
    picture = np.dstack([view.colour, view.seen, 0 * view.seen]).astype(np.float32)
    if cover is not None:
        cover.put_on(picture, TUNED_CANVAS.deproject(view.depth_mm, rotation), rng)
    return picture[:, :: int(side)].copy()


def _spoilt(picture, camera, harshness, rng):
    """A `harshness` of 1 stands in for what differs between two pictures, in a pair that is made from one."""
    flow = _field(5, rng, 2) * (0.25 + 0.35 * harshness) + 0.6 * rng.standard_normal(2, np.float32)
    picture = cv2.remap(picture, COLUMNS + flow[..., 0], ROWS + flow[..., 1], cv2.INTER_LINEAR)
    colour, seen = picture[..., :3], picture[..., 3] > 0.9
    if rng.random() < 0.5:  # the ragged outline that depth gives
        seen &= cv2.GaussianBlur(picture[..., 3], (0, 0), 3) + 0.12 * _field(14, rng)[..., 0] > rng.uniform(0.5, 0.8)
    if rng.random() < 0.15 + 0.3 * harshness:  # an expression, hair or a shadow
        (left, top), (width, height) = rng.integers(0, 50, 2), rng.integers(8, 26, 2)
        other = (
            np.roll(colour, rng.integers(-6, 7, 2), (0, 1)) if rng.random() < 0.6 else colour * rng.uniform(0.2, 1.6)
        )
        colour[top : top + height, left : left + width] = other[top : top + height, left : left + width]
    light = np.exp(0.2 * _field(3, rng) + 0.1 * harshness * _field(7, rng) + rng.normal(0, 0.2))
    colour = _photographed(colour, seen, light, camera if rng.random() < 0.7 else Camera.random(rng), rng)
    return np.dstack([colour, seen, picture[..., 4]]) * seen[..., None]


def _photographed(colour, seen, light, camera, rng):
    colour = 255 * light * cv2.pow(colour / 255, camera.gamma * rng.lognormal(0, 0.12))
    colour = smoothed_within(colour, seen, sigma_px=max(camera.blur_px * rng.uniform(0.7, 1.3), 0.1))
    colour += camera.noise * (0.7 * _field(40, rng) + 0.5 * _field(20, rng, 3))
    if camera.grey_mix is not None:
        colour[:] = (colour @ camera.grey_mix)[..., None]
    return np.rint(colour.clip(0, 255))


def _field(knots, rng, channels=1):
    """Smooth noise of about unit size, with this many independent values across."""
    values = rng.standard_normal((knots, knots, channels), np.float32)
    return np.atleast_3d(cv2.resize(values, (FACE_SIZE_PX, FACE_SIZE_PX), interpolation=cv2.INTER_CUBIC))
