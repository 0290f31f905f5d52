"""The fast descriptors and distances, against the paper's equations written out literally."""

import itertools
import math

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st

from core.matching.patches import PatchParameters
from core.matching.patches.covariance import geodesic, logarithms, patch_covariances, whiteners
from core.matching.patches.description import COVARIANCE_RIDGE, Description
from core.matching.patches.distance import face_distance
from core.matching.patches.lbp import chi_square, lbp_histograms
from core.matching.patches.parameters import parameters_for

CORNERS = list(itertools.product(range(0, 51, 5), repeat=2))
RING = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]
UNIFORM = [code for code in range(256) if sum((code >> i & 1) != (code >> (i + 1) % 8 & 1) for i in range(8)) <= 2]
seeds = st.integers(0, 10_000)


def picture(seed):
    return np.random.default_rng(seed).integers(0, 256, (60, 60)).astype(np.uint8)


def at(grey, x, y):
    return float(grey[min(max(y, 0), 59), min(max(x, 0), 59)])


def pixels(top, left):
    return itertools.product(range(left, left + 10), range(top, top + 10))


def literal_lbp(grey, top, left):
    counts = np.zeros(59)
    for x, y in pixels(top, left):
        code = sum(2**bit for bit, (dx, dy) in enumerate(RING) if at(grey, x + 2 * dx, y + 2 * dy) >= at(grey, x, y))
        counts[UNIFORM.index(code) if code in UNIFORM else 58] += 1
    return counts


def literal_covariance(grey, top, left):
    features = []
    for x, y in pixels(top, left):
        ix, iy = (at(grey, x + 1, y) - at(grey, x - 1, y)) / 2, (at(grey, x, y + 1) - at(grey, x, y - 1)) / 2
        ixx = at(grey, x + 1, y) - 2 * at(grey, x, y) + at(grey, x - 1, y)
        iyy = at(grey, x, y + 1) - 2 * at(grey, x, y) + at(grey, x, y - 1)
        features.append([x, y, abs(ix), abs(iy), math.hypot(ix, iy), abs(ixx), abs(iyy), math.atan2(abs(ix), abs(iy))])
    mean = np.mean(features, axis=0)
    return sum(np.outer(z - mean, z - mean) for z in features) / (len(features) - 1) + COVARIANCE_RIDGE * np.eye(8)


def literal_geodesic(x, y):
    """‖log_X(Y)‖ in the tangent space at X."""
    inverse_root = np.linalg.inv(scipy.linalg.sqrtm(x))
    return np.linalg.norm(scipy.linalg.funm(inverse_root @ y @ inverse_root, np.log, disp=False)[0])


def literal_chi_square(one, other):
    return sum((a - b) ** 2 / (a + b) for a, b in zip(one, other, strict=True) if a + b) / 2


def positive_definite(seed):
    roots = np.random.default_rng(seed).normal(size=(3, 8, 12))
    return roots @ roots.transpose(0, 2, 1)


@given(seeds, st.integers(0, 120))
def test_descriptors_are_the_literal_ones(seed, patch):
    grey = picture(seed)
    np.testing.assert_array_equal(lbp_histograms(grey, radius_px=2)[patch], literal_lbp(grey, *CORNERS[patch]))
    fast = patch_covariances(grey, ridge=COVARIANCE_RIDGE)[patch]
    np.testing.assert_allclose(fast, literal_covariance(grey, *CORNERS[patch]), atol=2e-3)


@given(seeds)
def test_the_geodesic_is_the_literal_one_and_a_metric_and_never_below_its_bound(seed):
    x, y, z = positive_definite(seed)

    def distance(one, other):
        return geodesic(whiteners(one), other)

    assert distance(x, y) == pytest.approx(literal_geodesic(x, y))
    assert distance(x, y) == pytest.approx(distance(y, x))
    assert distance(x, x) == pytest.approx(0, abs=1e-6)
    assert distance(x, z) <= distance(x, y) + distance(y, z)
    assert np.linalg.norm(logarithms(x) - logarithms(y)) <= distance(x, y)


@given(seeds)
def test_chi_square_is_the_literal_one(seed):
    one, other = lbp_histograms(picture(seed), radius_px=2)[[0, 60]]
    assert chi_square(one, other) == pytest.approx(literal_chi_square(one.astype(int), other.astype(int)), rel=1e-5)


@settings(max_examples=2)
@given(seeds)
def test_the_distance_is_equation_6_over_the_patches_that_both_faces_show(seed):
    depths = np.ones((2, 60, 60), np.float32)
    depths[0, :, 30:] = depths[1, 25:] = 0
    shared = [(top, left) for top, left in CORNERS if top <= 15 and left <= 20]
    faces = [Description(np.dstack([picture(seed + n)] * 3), depths[n], PatchParameters()) for n in (0, 1)]
    greys = [face.grey for face in faces]
    d1 = np.mean([literal_geodesic(*(literal_covariance(grey, *corner) for grey in greys)) for corner in shared])
    d2 = np.mean([literal_chi_square(*(literal_lbp(grey, *corner) for grey in greys)) for corner in shared])
    probability = math.exp(-face_distance(*faces, PatchParameters()))
    assert probability == pytest.approx(math.exp(-d1 / 1) * math.exp(-d2 / 10), rel=1e-3)


def test_a_flat_patch_has_a_finite_distance():
    flat, noisy = (patch_covariances(grey, ridge=COVARIANCE_RIDGE) for grey in (np.zeros((60, 60)), picture(0)))
    assert np.isfinite(geodesic(whiteners(flat), noisy)).all()


@settings(max_examples=10)
@given(seeds, st.integers(-2, 2), st.integers(-2, 2), st.floats(0.5, 1))
def test_the_tuned_distance_forgives_a_small_shift_and_dimmer_light(seed, down, across, gain):
    def described(grey):
        return Description(np.dstack([grey] * 3).astype(np.uint8), np.ones((60, 60), np.float32), tuned)

    tuned = parameters_for("cov+lbp", "tuned")
    own, moved = described(picture(seed)), described(gain * np.roll(picture(seed), (down, across), (0, 1)))
    # The paper's descriptors alone put only about 3 between these two.
    assert face_distance(own, moved, tuned) < face_distance(own, described(picture(seed + 1)), tuned) - 15
