import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.frame import Frame, Intrinsics
from core.head.face import Face
from core.head.geometry import SKULL_CENTRE_MM, HeadPose, turn
from core.head.model import LANDMARKS_MM, bearing_deg, mean_head

places = st.tuples(st.floats(-400, 400), st.floats(-300, 300), st.floats(300, 2000)).map(np.array)
angles = st.tuples(st.floats(-110, 110), st.floats(-60, 60), st.floats(-50, 50))


@given(places, angles, st.floats(0.8, 1.2))
def test_a_pose_gives_back_its_angles_anywhere_in_the_picture(centre_mm, degrees, scale):
    pose = HeadPose.from_angles(centre_mm, *degrees, scale)
    assert (pose.yaw_deg, pose.pitch_deg, pose.roll_deg) == pytest.approx(degrees, abs=1e-6)
    np.testing.assert_allclose(pose.skull_centre_mm, centre_mm, atol=1e-6)
    np.testing.assert_allclose(pose.to_head(pose.to_camera(LANDMARKS_MM)), LANDMARKS_MM, atol=1e-6)


def test_positive_angles_are_right_up_and_clockwise():
    nose, crown = np.array([0, 0, -1]), np.array([0, -1, 0])
    assert (turn(30) @ nose)[0] > 0
    assert (turn(0, 30) @ nose)[1] < 0
    assert (turn(0, 0, 30) @ crown)[0] > 0


def test_the_mean_head_has_its_nose_at_the_origin_and_its_landmarks_on_the_skin():
    head = mean_head()
    foremost = head.points_mm.reshape(-1, 3)[head.points_mm[..., 2].argmin()]
    assert np.linalg.norm(foremost) < 4
    radii_mm = np.linalg.norm(LANDMARKS_MM - SKULL_CENTRE_MM, axis=1)
    np.testing.assert_allclose(head.radius_mm(*bearing_deg(LANDMARKS_MM)), radii_mm, atol=4)
    assert (np.sum(head.normals * (head.points_mm - SKULL_CENTRE_MM), axis=-1) > 0).all()


@given(places, angles, st.floats(0.8, 1.2))
def test_a_face_projects_points_as_its_pose_and_lens_do_in_turn(centre_mm, degrees, scale):
    lens, pose = Intrinsics(64, 48, 600, 590, 30, 25), HeadPose.from_angles(centre_mm, *degrees, scale)
    face = Face(Frame(np.zeros((48, 64, 3), np.uint8), None, lens), pose)
    for points_mm in LANDMARKS_MM, LANDMARKS_MM[0], mean_head().points_mm[:3, :5]:
        np.testing.assert_allclose(face.to_pixels(points_mm), lens.project(pose.to_camera(points_mm)), atol=1e-6)
