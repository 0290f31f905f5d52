"""A whole head's shape: the blank, bent smoothly to what was measured, with the measured detail on top.

The bend is a Gaussian process over the directions from the skull's centre. Its covariance ties each side of the head to
the other, and all the scalp together, which is how the unseen cheek and the back of the hair get their shape.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
import scipy  # loads each submodule on first use, so that the window starts sooner

from core.frame import Array
from core.head.geometry import SKULL_CENTRE_MM
from core.head.model import KEYPOINTS_MM, MIRRORED_ORDER
from core.views.whole.blank import COLUMNS, ROWS, blank, blurred, normals_of, ramp
from core.views.whole.sighting import HAIR_REACH_MM, Sighting, padding_of

# Set by eye on London, RAP3DF and the simulator.
NODE_STEP = 6  # the process is solved on every sixth vertex, for speed
BENDS = ((3.0, 25.0), (2.5, 9.0))  # standard deviation in mm, and reach in degrees
HAIR_SD_MM, HAIR_BEND = 12.0, (6.0, 12.0)
SYMMETRY = 0.85  # the correlation of a bend with its mirror image
NODE_ERROR_MM = 1.2
SKIN_REACH_MM = 22.0  # a point further than this from the blank's skin is a collar, a hand or noise
OUTLINE_REACH_MM = (-12.0, 5.0)  # of a photograph's cheek or jaw from the blank's; further out is hair behind it
OUTLINE_WEIGHT = 0.3
SAMPLES_PER_MM = 0.75
NOSE_CENTRE_MM, NOSE_HALF_SIZE_MM = (0, -10), (20, 30)  # (x, y)
COARSE_PX_PER_MM = (0.6, 0.45)
FRONTAL_DEG = 20.0
# Where YuNet puts a frontal face's keypoints, from where the mean head has them; measured on London.
DETECTOR_BIAS_MM = np.array([[-2.4, 0], [2.4, 0], [0, 9.2], [-4.1, 0], [4.1, 0]])
LANDMARK_REACH_MM, MAX_SHIFT_MM = 22.0, 6.0
LANDMARK_NOISE = 0.3  # the detector's variance, as a share of the variance between people

_NODE_ROWS, _NODE_COLUMNS = (
    np.arange(0, count + NODE_STEP - 1, NODE_STEP).clip(max=count - 1) for count in (ROWS, COLUMNS)
)
_NODES = np.ix_(_NODE_ROWS, _NODE_COLUMNS)


def fitted_radii(sightings: Sequence[Sighting], long_hair: bool) -> tuple[Array, Array]:
    """Each vertex's distance from the skull's centre: without the blank's ears, and how far those stand out."""
    base = blank()
    hair = base.long_hair if long_hair else base.short_hair
    bare_ears = 0.0 if long_hair else 1.0
    with_depth = [each for each in sightings if each.frame.depth_mm is not None]
    measured = [_measured(each, hair) for each in with_depth] or [_outlined(each, hair) for each in sightings]
    total, weight = np.sum(measured, axis=0) * (1 - base.near_ear * bare_ears) * (1 - base.neck)
    bend_mm = _bend(total, weight, hair) * (1 - base.neck)
    if not with_depth:
        # An outline is mostly hair. A cheek that widened with it would be painted with the ear and hair beside it.
        bend_mm = np.minimum(bend_mm, bend_mm * ramp(blurred(hair, 9), 0.2, 0.95))
        return base.radius_mm + bend_mm, base.ear_mm * bare_ears
    radius_mm = base.radius_mm + bend_mm
    detail_mm, trust = _detail(with_depth, measured, radius_mm, hair)
    return radius_mm + detail_mm, base.ear_mm * bare_ears * (1 - trust)


def landmark_shifts(sighting: Sighting) -> Array:
    """How far each vertex must move to bring the blank's eyes, nose and mouth under those of a frontal photograph."""
    points_mm, keypoints_px = blank().points_mm, sighting.keypoints_px
    if sighting.frame.depth_mm is not None or keypoints_px is None or abs(sighting.pose.yaw_deg) > FRONTAL_DEG:
        return np.zeros_like(points_mm)
    pose, lens = sighting.pose, sighting.frame.intrinsics
    found_mm = pose.to_head(lens.deproject(keypoints_px, pose.to_camera(KEYPOINTS_MM)[:, 2]))
    gaps_mm = (found_mm - KEYPOINTS_MM)[:, :2] - DETECTOR_BIAS_MM
    gaps_mm = np.clip((gaps_mm + gaps_mm[MIRRORED_ORDER] * (-1, 1)) / 2, -MAX_SHIFT_MM, MAX_SHIFT_MM)
    among, pulls = (
        np.exp(-0.5 * (scipy.spatial.distance.cdist(each, KEYPOINTS_MM) / LANDMARK_REACH_MM) ** 2)
        for each in (KEYPOINTS_MM, points_mm.reshape(-1, 3))
    )
    shifts_mm = pulls @ scipy.linalg.solve(among + LANDMARK_NOISE * np.eye(len(among)), gaps_mm)
    return np.pad(shifts_mm, ((0, 0), (0, 1))).reshape(points_mm.shape).astype(np.float32)


def _measured(sighting: Sighting, hair: Array) -> Array:
    """How far the depth stands out from the blank at each vertex, as a weighted total and its weight."""
    frame, base = sighting.frame, blank()
    assert frame.depth_mm is not None
    size = [max(round(side * SAMPLES_PER_MM / sighting.px_per_mm), 2) for side in frame.depth_mm.shape[::-1]]
    whole = cv2.resize((frame.depth_mm > 0).astype(np.float32), size) > 0.999
    cloud = frame.intrinsics.resized(*size).point_cloud(cv2.resize(frame.depth_mm, size))
    normals = np.cross(*np.gradient(cloud, axis=(0, 1)))[whole]
    cloud = cloud[whole]
    facing = np.abs((normals * cloud).sum(axis=1)) / (np.linalg.norm(normals, axis=1) * cloud[:, 2] + 1e-6)
    head_mm = sighting.pose.to_head(cloud)
    row, column = base.place_of(head_mm)
    vertex = np.rint(row).astype(int) * COLUMNS + np.rint(column).astype(int)
    blank_mm = scipy.ndimage.map_coordinates(base.radius_mm, [row, column], order=1)
    out_mm = np.linalg.norm(head_mm - SKULL_CENTRE_MM, axis=1) - blank_mm
    reach_mm = SKIN_REACH_MM + (HAIR_REACH_MM - SKIN_REACH_MM) * blurred(hair, 8).ravel()[vertex]
    weight = ramp(facing, 0.15, 0.6) * ramp(out_mm - reach_mm, 0, -6) * ramp(out_mm, -SKIN_REACH_MM, 6 - SKIN_REACH_MM)
    # Past the blank's own outline, depth shows mostly its own error at an edge, unless hair hangs there.
    hanging = ramp(blurred(hair, 8), 0.05, 0.3) * ramp(base.points_mm[..., 1], -60, -25)
    weight *= np.maximum(ramp(sighting.facing(base.points_mm, base.normals), 0.0, 0.3), hanging).ravel()[vertex]
    # Coarse depth flattens the nose, so there the blank's is kept.
    on_nose = ramp(np.linalg.norm((head_mm[:, :2] - NOSE_CENTRE_MM) / NOSE_HALF_SIZE_MM, axis=1), 1.3, 1)
    weight *= 1 - on_nose * ramp(sighting.px_per_mm, *COARSE_PX_PER_MM)
    sums = [np.bincount(vertex, each, ROWS * COLUMNS).reshape(ROWS, COLUMNS) for each in (weight * out_mm, weight)]
    return np.array(sums, np.float32)


def _outlined(sighting: Sighting, hair: Array) -> Array:
    """As `_measured`, for a photograph: at the blank's outline, how much further out the person's own lies."""
    base = blank()
    centre_px = sighting.to_pixels(SKULL_CENTRE_MM[None, None])[0, 0]
    rim = np.abs(sighting.facing(base.points_mm, base.normals)) < 0.1
    spokes_px = sighting.to_pixels(base.points_mm)[rim] - centre_px
    if not rim.any():
        return np.zeros((2, ROWS, COLUMNS), np.float32)
    steps = np.linspace(0.7, 1.6, 91, dtype=np.float32)
    along_px = centre_px + steps[:, None] * spokes_px[:, None]
    bare, person = (
        cv2.remap((mask.astype(np.uint8) + 1) * ~padding_of(sighting.frame), along_px, None, cv2.INTER_NEAREST)
        for mask in (sighting.depth_of(base.points_mm)[1] > 0, sighting.person)
    )
    blank_ends, person_ends = ((inside == 2).cumprod(axis=1).sum(axis=1).clip(max=90) for inside in (bare, person))
    out_mm = base.radius_mm[rim] * (steps[person_ends] - steps[blank_ends])
    in_frame = person[np.arange(len(person)), person_ends] > 0
    reach_mm = OUTLINE_REACH_MM[1] + (HAIR_REACH_MM - OUTLINE_REACH_MM[1]) * hair[rim] * (1 - base.near_ear[rim])
    usable = in_frame & (steps[blank_ends] < 1.03) & (out_mm > OUTLINE_REACH_MM[0]) & (out_mm < reach_mm)
    sums = np.zeros((2, ROWS, COLUMNS), np.float32)
    sums[:, rim] = OUTLINE_WEIGHT * usable * np.array([out_mm, np.ones_like(out_mm)])
    return sums


def _bend(total: Array, weight: Array, hair: Array) -> Array:
    """The Gaussian process's estimate of the head's distance from the blank, at every vertex."""
    total, weight = (blurred(each, NODE_STEP / 2.5)[_NODES].ravel() for each in (total, weight))
    known = weight > 0.02
    of_skin, of_hair = _covariances()
    # Hair is thickest on top, and a hairline is a gentle slope.
    scalp = (blurred(hair, 7) * (0.45 + 0.55 * ramp(blank().points_mm[..., 1], -40, -130)))[_NODES].ravel()
    covariance = of_skin[:, known] + of_hair[:, known] * scalp[:, None] * scalp[known]
    noise = np.diag((NODE_ERROR_MM * (1 + scalp[known])) ** 2 / np.minimum(weight[known], 1))
    bend_mm = covariance @ scipy.linalg.solve(covariance[known] + noise, total[known] / weight[known], assume_a="pos")
    spline = scipy.interpolate.RectBivariateSpline(_NODE_ROWS, _NODE_COLUMNS, bend_mm.reshape(len(_NODE_ROWS), -1))
    smooth: Array = spline(np.arange(ROWS), np.arange(COLUMNS)).astype(np.float32)
    return smooth


@cache
def _covariances() -> tuple[Array, Array]:
    """Between all nodes: of the skull's shape, and of the hair's thickness where there is hair."""
    rays = blank().rays[_NODES].reshape(-1, 3)
    direct, mirrored = (np.degrees(scipy.spatial.distance.cdist(rays, rays * (side, 1, 1))) for side in (1, -1))

    def bend(sd_mm: float, reach_deg: float) -> Array:
        # Matérn 3/2, which unlike a Gaussian does not swing wide past the last measurement.
        near, far = ((1 + gap / reach_deg) * np.exp(-gap / reach_deg) for gap in (direct, mirrored))
        covariance: Array = sd_mm**2 * (near + SYMMETRY * far)
        return covariance

    return bend(*BENDS[0]) + bend(*BENDS[1]), HAIR_SD_MM**2 + bend(*HAIR_BEND)


def _detail(
    sightings: Sequence[Sighting], measured: Sequence[Array], radius_mm: Array, hair: Array
) -> tuple[Array, Array]:
    """The measured depth less the smooth shape, where it faced a camera, and the confidence in that from 0 to 1."""
    base = blank()
    points_mm = base.points(blurred(radius_mm, 4))
    normals = normals_of(points_mm)
    squarely = np.array([ramp(each.facing(points_mm, normals), 0.3, 0.7) for each in sightings])
    total, weight = (np.array(measured) * squarely[:, None]).sum(axis=0) * (1 - base.neck)
    total -= weight * (radius_mm - base.radius_mm)
    # Coarse depth is mostly noise at the scale of the lips, so the blank's are kept.
    sigma = max(1.5, 1.2 / max(each.px_per_mm for each in sightings))
    fine, coarse = (blurred(total, s) / (blurred(weight, s) + 0.12) for s in (sigma, 2.5 * sigma))
    # Fine detail is kept about the nose, the mouth and the ears. Cheeks and hair have none that depth can show.
    features = np.maximum(base.features, base.near_ear * (1 - hair))
    return (coarse + (fine - coarse) * features) * (1 - 0.7 * hair), ramp(blurred(weight, 4), 0.1, 0.5)
