import numpy as np
import pytest

from core.frame import Frame
from sensors.simulator.room import LENS
from sensors.simulator.stereo import capture


def measured(depth_mm, *, grey=150, seed=0, noise=1):
    depth_mm = np.broadcast_to(depth_mm, (480, 640)).astype(np.float32)
    return capture(Frame(np.full((480, 640, 3), grey, np.uint8), depth_mm, LENS), seed=seed, noise=noise).depth_mm


@pytest.mark.parametrize(
    ("distance_mm", "noise", "rms_mm"), [(500, 1, 0.9), (800, 1, 2.4), (1200, 1, 5.4), (800, 3, 7.2)]
)
def test_noise_grows_with_distance_as_a_d435s_does(distance_mm, noise, rms_mm):
    depth_mm = measured(distance_mm, noise=noise)
    assert depth_mm[depth_mm > 0].std() == pytest.approx(rms_mm, rel=0.12)
    assert depth_mm[depth_mm > 0].mean() == pytest.approx(distance_mm, abs=0.3)


def test_noise_is_correlated_between_neighbours_and_between_frames():
    def correlation(one, other):
        both = (one > 0) & (other > 0)
        return np.corrcoef(one[both], other[both])[0, 1]

    first, second = measured(1000), measured(1000, seed=1)
    assert correlation(first[:, 2:], first[:, :-2]) > 0.6
    assert abs(correlation(first[:, 40:], first[:, :-40])) < 0.1
    assert 0.2 < correlation(first, second) < 0.4


def test_a_near_object_casts_a_shadow_on_its_left_only():
    depth_mm = measured(np.where((np.arange(640) >= 300) & (np.arange(640) < 400), 600, 2000))
    holes = (depth_mm == 0).mean(axis=0) > 0.9
    assert holes[:300].sum() == pytest.approx(LENS.fx * 50 * (1 / 600 - 1 / 2000), abs=3)
    assert holes[300:].sum() == 0


def test_dark_surfaces_have_more_holes_and_very_near_ones_no_depth():
    assert 0 < (measured(800) == 0).mean() < 0.005 < (measured(800, grey=20) == 0).mean()
    assert not measured(150).any()
