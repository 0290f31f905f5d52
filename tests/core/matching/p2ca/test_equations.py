"""The fast code against literal versions of the paper's equations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.matching.p2ca import sliding
from core.matching.p2ca.space import FaceSpace

seeds = st.integers(0, 2**16)


def random_textures(count, seed=0):
    rng = np.random.default_rng(seed)
    return (rng.integers(-127, 128, (count, 122, 220)) * np.linspace(0.2, 1, 122)[:, None] ** 3).astype(np.int8)


def space_of(textures):
    space = FaceSpace(21)
    for texture in textures:
        space.add(texture)
    return space


def literal_eq_2(r, r_i, j):
    p, m = r.shape
    return sum((r[el, k] - r_i[el + j, k]) ** 2 for k in range(m) for el in range(p))


def literal_strips(r_i, pictures, offsets, floor):
    def correlation(stretch, shift, step, start):
        a = pictures[stretch, shift, start : start + sliding.STRIP_COLUMNS]
        b = r_i[offsets[step] + start :][: len(a)]
        return (a * b).sum() / np.sqrt(((a**2).sum() + floor * len(a)) * ((b**2).sum() + floor * len(a)))

    def near(middle, slack, count):
        return range(max(middle - slack, 0), min(middle + slack + 1, count))

    def best_nearby(shift, step, start):
        return max(
            correlation(stretch, other_shift, other_step, start)
            for stretch in range(stretches)
            for other_shift in near(shift, sliding.SLACK_STEPS, shifts)
            for other_step in near(step, sliding.SLACK_STEPS, len(offsets))
        )

    stretches, shifts, width, _ = pictures.shape
    starts = range(0, width, sliding.STRIP_COLUMNS)
    return [
        max(np.mean([best_nearby(shift, step, start) for start in starts]) for shift in range(shifts))
        for step in range(len(offsets))
    ]


def test_the_space_holds_the_leading_eigenvectors_of_the_covariance():
    textures = random_textures(4).astype(float)
    average = textures.mean(axis=0)
    scatter = sum((a - average) @ (a - average).T for a in textures) + average @ average.T
    vectors = space_of(textures).vectors
    leading = np.sort(np.linalg.eigvalsh(scatter))[::-1][:21]
    assert vectors.T @ scatter @ vectors == pytest.approx(np.diag(leading), abs=1e-5 * leading[0])


def test_eq_1():
    textures = random_textures(3)
    space = space_of(textures)
    for a, features in zip(textures, space.project(textures), strict=True):
        for k in range(21):
            assert features[:, k] == pytest.approx(a.T.astype(float) @ space.vectors[:, k], abs=1e-3)


def test_taking_someone_out_leaves_the_very_space_that_never_knew_them():
    first, erased, last = random_textures(3)
    space = space_of([first, erased, last])
    before = space.vectors
    space.remove(erased)
    assert not np.array_equal(space.vectors, before)
    assert np.array_equal(space.vectors, space_of([last, first]).vectors)
    assert np.array_equal(space.average, space_of([last, first]).average)


@given(seeds, st.integers(1, 12), st.integers(1, 4))
def test_eq_2(seed, p, m):
    rng = np.random.default_rng(seed)
    gallery, r = rng.normal(size=(3, 12, m)).astype(np.float32), rng.normal(size=(p, m)).astype(np.float32)
    expected = [[literal_eq_2(r, r_i, j) for j in range(12 - p + 1)] for r_i in gallery]
    assert sliding.sliding_distances(gallery, r) == pytest.approx(np.array(expected), abs=1e-3)


@given(seeds)
def test_the_direct_match_is_the_euclidean_distance(seed):
    probe, *gallery = np.random.default_rng(seed).normal(size=(4, 9, 3)).astype(np.float32)
    expected = [np.linalg.norm(probe - r_i) ** 2 for r_i in gallery]
    assert sliding.sliding_distances(np.array(gallery), probe)[:, 0] == pytest.approx(expected, abs=1e-3)


@given(st.integers(0, 2), st.integers(0, 120))
def test_a_piece_of_a_texture_is_found_where_it_was_cut(person, offset):
    textures = random_textures(3)
    space = space_of(textures)
    distances = sliding.sliding_distances(space.project(textures), space.project(textures[person, :, offset:][:, :100]))
    assert np.unravel_index(distances.argmin(), distances.shape) == (person, offset)


@pytest.mark.parametrize("strips", [1, 3])
def test_eq_2_in_strips(strips):
    rng, width, offsets = np.random.default_rng(strips), strips * sliding.STRIP_COLUMNS, np.arange(3, 12, 2)
    gallery = rng.normal(size=(2, width + 15, 3)).astype(np.float32)
    pictures = rng.normal(size=(2, 5, width, 3)).astype(np.float32)
    expected = [literal_strips(r_i, pictures, offsets, 0.4) for r_i in gallery]
    assert sliding.strip_correlations(gallery, pictures, offsets, 0.4) == pytest.approx(np.array(expected), abs=1e-5)
