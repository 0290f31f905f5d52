import cmath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.frame import Frame
from core.head.crops import as_complex
from core.head.face import Face
from core.head.model import KEYPOINTS_MM
from core.head.pose.network import placement_near
from core.head.pose.placement import Placement, from_afar
from sensors.simulator import still

FRAME = Frame.photograph(np.zeros((1500, 2000, 3), np.uint8))
placements = st.builds(
    Placement,
    st.builds(complex, st.floats(900, 1100), st.floats(650, 850)),
    st.builds(cmath.rect, st.floats(0.3, 1), st.floats(-0.7, 0.7)),
    st.floats(-90, 90),
    st.floats(-40, 40),
)


@given(placements)
def test_a_placement_survives_the_trip_through_a_pose(placement):
    assert Placement.of(Face(FRAME, placement.pose(FRAME.intrinsics))) == pytest.approx(placement, abs=1e-6)


@given(placements)
def test_the_distant_view_agrees_with_the_camera(placement):
    through_lens = as_complex(Face(FRAME, placement.pose(FRAME.intrinsics)).to_pixels(KEYPOINTS_MM))
    seen_mm = as_complex(from_afar(KEYPOINTS_MM, placement.yaw_deg, placement.tilt_deg))
    assert np.abs(through_lens - (placement.middle_px + placement.px_per_mm * seen_mm)).max() < 0.5


@given(placements)
def test_a_move_is_in_the_heads_own_millimetres(start):
    moved = start.moved(3, 4, 0, 90)
    assert (moved.middle_px - start.middle_px) / start.px_per_mm == pytest.approx(3 + 4j)
    assert moved[1:] == pytest.approx((1j * start.px_per_mm, start.yaw_deg, start.tilt_deg))


@pytest.mark.parametrize("angles_deg", [(-75, 0, 0), (0, -25, 0), (40, 10, 10), (75, 0, 30), (75, 0, -30)])
def test_the_network_comes_from_different_guesses_to_the_true_placement(angles_deg):
    frame, pose = still(2001, *angles_deg)
    truth = Placement.of(Face(frame, pose))
    guesses = (truth.moved(*step)._replace(yaw_deg=0, tilt_deg=0) for step in [(15, 18, 15, 25), (-15, -18, -15, -25)])
    first, second = (placement_near(frame.colour, guess) for guess in guesses)
    assert abs((first.middle_px - second.middle_px) / truth.px_per_mm) < (5 if angles_deg[2] in (30, -30) else 2)
    assert abs((first.middle_px - truth.middle_px) / truth.px_per_mm) < 8  # this head is not the mean one
    assert abs(cmath.phase(first.px_per_mm / truth.px_per_mm)) < 0.1
    assert first[2:] == pytest.approx(truth[2:], abs=9)


def test_the_network_treats_left_and_right_alike_and_sees_no_face_in_a_wall():
    frame, pose = still(2002, 55, 10)
    guess, last_px = Placement.of(Face(frame, pose)), frame.intrinsics.width - 1

    def mirrored(each):
        return Placement(last_px - each.middle_px.conjugate(), each.px_per_mm.conjugate(), -each.yaw_deg, each.tilt_deg)

    other = placement_near(frame.colour[:, ::-1].copy(), mirrored(guess))
    assert list(mirrored(other)) == pytest.approx(list(placement_near(frame.colour, guess)), abs=2)
    assert placement_near(frame.colour, guess._replace(middle_px=60 + 60j)) is None
