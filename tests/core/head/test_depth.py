import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.head.depth import clean_depth


@given(st.integers(0, 1000))
def test_holes_and_edges_do_not_bleed_into_surfaces(seed):
    depth_mm = np.full((40, 40), 700, np.float32)
    depth_mm[:, 20:] = 1500
    depth_mm[np.random.default_rng(seed).random(depth_mm.shape) < 0.3] = 0
    assert set(np.unique(clean_depth(depth_mm, px_per_mm=1).round())) <= {0, 700, 1500}


def test_spikes_and_pinholes_go_and_a_large_hole_stays():
    depth_mm = np.full((40, 40), 700, np.float32)
    depth_mm[5, 5], depth_mm[10, 10], depth_mm[20:30, 20:30] = 400, 0, 0
    clean = clean_depth(depth_mm, px_per_mm=1)
    np.testing.assert_allclose([clean[5, 5], clean[10, 10]], 700, atol=0.01)
    assert not clean[21:29, 21:29].any()


def test_noise_shrinks():
    depth_mm = np.random.default_rng(0).normal(700, 3, (60, 60)).astype(np.float32)
    assert clean_depth(depth_mm, px_per_mm=0.8).std() < 1
