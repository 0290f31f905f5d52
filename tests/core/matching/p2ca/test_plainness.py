import cv2
import numpy as np
import pytest

from core.matching.p2ca.plainness import TYPICALITY_RANGE, column_sums, plainness

AVERAGE, OTHER = np.random.default_rng(0).normal(0, 40, (2, 122, 100)).astype(np.float32)


def of_pairs(probe, *members):
    return plainness(column_sums(probe, AVERAGE), np.array([column_sums(each, AVERAGE) for each in members]))


def test_a_pair_is_as_typical_as_its_less_typical_face():
    half_seen = AVERAGE * (np.arange(100) < 50)
    assert TYPICALITY_RANGE * of_pairs(AVERAGE, 3 * AVERAGE, half_seen, OTHER)[0] == pytest.approx([1, 1, 0], abs=0.03)
    assert TYPICALITY_RANGE * of_pairs(OTHER, AVERAGE)[0] == pytest.approx([0], abs=0.03)


def test_a_pair_lacks_grain_only_if_both_faces_are_smooth():
    smooth = cv2.GaussianBlur(OTHER, (0, 0), 3)
    both, one = of_pairs(smooth, smooth, OTHER)[1]
    assert both < 0.2 * one
    assert of_pairs(OTHER, smooth)[1] == pytest.approx([one])


def test_blank_pictures_give_numbers():
    assert np.isfinite(of_pairs(0 * OTHER, 0 * OTHER)).all()
