"""The learnt cells, and what they do about things that are worn."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.head.face import Face
from core.head.model import EYE_LEVEL_MM
from core.matching.patches.cells import PRIOR_CELLS, Cells, cell_distance
from core.matching.patches.description import Description
from core.matching.patches.parameters import parameters_for
from core.matching.patches.template import matching_surface
from sensors.simulator import CAST, still

TUNED = parameters_for("cov+lbp", "tuned")
EYES_MM = np.array([(-32, EYE_LEVEL_MM, 25), (32, EYE_LEVEL_MM, 25)])


@cache
def face_of(who, *, in_sunglasses=False):
    face = Face(*still(CAST[who]), fitted_to_depth=True)
    colour, half_sizes_px = face.frame.colour.copy(), [round(mm * face.px_per_mm) for mm in (29, 22)]
    for eye_px in face.to_pixels(EYES_MM).round().astype(int).tolist() * in_sunglasses:
        cv2.ellipse(colour, eye_px, half_sizes_px, 0, 0, 360, (20, 20, 25), cv2.FILLED)
    return replace(face, frame=replace(face.frame, colour=colour)).head_region()


def described(face):
    return Description.of(matching_surface(face), np.eye(3), TUNED)


@given(st.integers(0, 10_000))
def test_the_distance_is_one_less_the_weighted_mean_cosine(seed):
    one, other = pair = np.random.default_rng(seed).integers(-25, 26, (2, 225, 24), np.int8)
    lengths = np.linalg.norm(pair / 127, axis=-1)
    cosines = (pair / 127).prod(axis=0).sum(axis=-1) / lengths.prod(axis=0)
    mean = np.average([*cosines, 0], weights=[*lengths.prod(axis=0), PRIOR_CELLS])
    assert cell_distance(one, other) == pytest.approx(1 - mean, abs=1e-5)
    assert cell_distance(other, one) == pytest.approx(1 - mean, abs=1e-5)


def test_an_empty_picture_is_like_nobody():
    empty = Cells.of(np.zeros((60, 60, 3), np.uint8), np.zeros((60, 60), bool))
    assert cell_distance(empty.vectors, described(face_of(0)).cells.vectors) == 1


def test_sunglasses_are_left_out_and_the_rest_of_the_face_is_not():
    plain, shaded = described(face_of(0)), described(face_of(0, in_sunglasses=True))
    columns, rows = TUNED.canvas.project(EYES_MM, np.eye(3))[:, :2].round().astype(int).T
    assert plain.bare[rows, columns].all()
    assert not shaded.bare[rows, columns].any()
    assert (shaded.bare == plain.bare)[rows[0] + 16 :].mean() > 0.98
