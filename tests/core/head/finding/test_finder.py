from dataclasses import replace

import numpy as np
import pytest

from core.errors import SidelongError
from core.frame import Frame, Intrinsics
from core.head.finding.detector import FaceDetector
from core.head.finding.finder import FaceFinder
from core.head.model import LANDMARKS_MM
from core.models.files import model_paths
from sensors.files import read_frame
from sensors.simulator import CAST, Actor, Attack, SimulatedScene, render, still
from tests.support.props import Hand, Wall

IN_DEPTH = FaceFinder(None)


@pytest.mark.parametrize(
    "angles", [(0, 0, 0), (-90, 0, 0), (90, 0, 0), (-55, 10, -8), (35, -20, 10), (0, 25, 0), (70, -10, 0)]
)
def test_a_known_pose_comes_back_from_depth_alone(angles):
    frame, truth = still(CAST[0], *angles)
    (face,) = IN_DEPTH.find(frame)
    assert (face.pose.yaw_deg, face.pose.pitch_deg, face.pose.roll_deg) == pytest.approx(angles, abs=6)
    assert np.linalg.norm(face.pose.to_camera(LANDMARKS_MM) - truth.to_camera(LANDMARKS_MM), axis=1).max() < 12


def test_the_head_centre_is_50_mm_behind_the_nose_tip_even_when_the_chin_is_nearer():
    frame, truth = still(CAST[0], 0, 30)
    (face,) = IN_DEPTH.find(frame)
    assert np.linalg.norm(face.nose_tip_mm - truth.translation_mm) < 12
    np.testing.assert_allclose(face.head_centre_mm - face.nose_tip_mm, 50 * truth.rotation[:, 2], atol=6)


def test_a_head_is_followed_into_profile_and_lost_when_it_leaves():
    (face,) = IN_DEPTH.find(still(CAST[1])[0])
    for yaw_deg in range(10, 91, 10):
        face = IN_DEPTH.follow(still(CAST[1], yaw_deg, seed=yaw_deg)[0], face)
        assert face.pose.yaw_deg == pytest.approx(yaw_deg, abs=6)
    assert IN_DEPTH.follow(render(SimulatedScene()), face) is None


@pytest.mark.parametrize(("before_deg", "after_deg"), [(45, 0), (-45, 0), (0, 50), (70, 10)])
def test_a_turn_between_two_frames_leaves_no_wrong_pose(before_deg, after_deg):
    (face,) = IN_DEPTH.find(still(CAST[0], before_deg)[0])
    assert IN_DEPTH.follow(still(CAST[0], after_deg)[0], face).pose.yaw_deg == pytest.approx(after_deg, abs=6)


def test_two_people_are_found_nearest_first_and_a_known_one_is_left_out():
    frame = render(
        SimulatedScene((Actor(CAST[0], distance_mm=1100, x_mm=-250), Actor(CAST[1], distance_mm=800, x_mm=170)))
    )
    near, far = IN_DEPTH.find(frame)
    assert near.pose.skull_centre_mm[0] > 0 > far.pose.skull_centre_mm[0]
    (other,) = IN_DEPTH.find(frame, [near])
    assert other.pose.skull_centre_mm[0] < 0


@pytest.mark.parametrize(
    "subjects", [(), (Wall(),), (Hand(),), (Actor(CAST[0], yaw_deg=180),)], ids=["room", "wall", "hand", "back"]
)
def test_other_things_are_no_faces(subjects):
    assert IN_DEPTH.find(render(SimulatedScene(subjects))) == []


def test_a_ball_of_a_heads_size_is_no_face():
    lens = Intrinsics(320, 240, 300, 300, 159.5, 119.5)
    across2 = np.square(lens.point_cloud(np.full((240, 320), 700, np.float32))[..., :2] / (80, 110)).sum(axis=-1)
    depth_mm = np.where(across2 < 1, 700 - 95 * np.sqrt(np.maximum(1 - across2, 0)), 2500).astype(np.float32)
    assert IN_DEPTH.find(Frame(np.zeros((240, 320, 3), np.uint8), depth_mm, lens)) == []


@pytest.mark.parametrize(("capture", "yaw_deg"), [("67c304e1_27", 0), ("67c304e1_13", 10), ("0a459caf_13", 12)])
def test_a_flat_face_is_found_in_depth_alone(shared, capture, yaw_deg):
    (face,) = IN_DEPTH.find(read_frame(shared / f"data/infrared/{capture}_color.png"))
    assert face.pose.yaw_deg == pytest.approx(yaw_deg, abs=6)


def test_real_bottles_are_no_faces(shared):
    assert IN_DEPTH.find(read_frame(shared / "data/no-face/bottles_color.png")) == []


def test_a_frame_without_any_depth_readings_has_no_faces():
    frame = still(CAST[0])[0]
    assert IN_DEPTH.find(replace(frame, depth_mm=np.zeros_like(frame.depth_mm))) == []


def test_a_photograph_without_the_model_files_says_how_to_get_them():
    with pytest.raises(SidelongError, match="sidelong models download"):
        IN_DEPTH.find(Frame.photograph(still(CAST[0])[0].colour))


@pytest.mark.usefixtures("models")
def test_the_detector_finds_a_print_but_depth_does_not_call_it_a_head():
    finder = FaceFinder(FaceDetector(model_paths()[0]))
    assert [face.fitted_to_depth for face in finder.find(still(CAST[0], 40)[0])] == [True]
    assert [face.fitted_to_depth for face in finder.find(still(CAST[0], attack=Attack.FLAT_PRINT)[0])] == [False]


def test_the_head_region_keeps_the_face_and_drops_the_rest():
    (face,) = IN_DEPTH.find(still(CAST[0], distance_mm=900)[0])
    region = face.head_region()
    assert region.frame.colour.size < face.frame.colour.size / 4
    assert region.frame.colour.base is None
    np.testing.assert_allclose(region.nose_tip_mm, face.nose_tip_mm, atol=0.5)


@pytest.mark.parametrize("person", ["007", "024", "041"])
@pytest.mark.parametrize("turn_deg", [90, 180, 270])
def test_a_face_that_is_nearly_as_plain_upside_down_is_still_turned_upright(models, shared, person, turn_deg):
    upright = read_frame(shared / "data" / "london" / f"{person}_03.jpg")
    face = FaceFinder.using(model_paths()).find_main(upright.rotated(turn_deg))
    np.testing.assert_array_equal(face.frame.colour, upright.colour)


def test_a_subject_on_their_side_is_taken_and_not_an_upright_bystander(models, shared):
    subject, bystander = (read_frame(shared / f"data/london/00{number}_03.jpg") for number in (1, 2))
    colour = subject.rotated(90).colour.copy()
    colour[:160, :160] = bystander.colour[::3, ::3]
    finder, frame = FaceFinder.using(model_paths()), replace(subject, colour=colour)
    (upright,) = finder.find(frame)
    main, other = finder.find_upright(frame)
    assert main.px_per_mm > 2 * upright.px_per_mm
    x, y = other.landmarks_px.mean(axis=0).round().astype(int)
    assert (x < 160, y > 320) == (True, True)  # the bystander's corner, turned with the picture


def test_a_face_that_is_also_found_upside_down_is_turned(models, shared):
    finder, frame = FaceFinder.using(model_paths()), read_frame(shared / "data/lfw/398b4c76_1.jpg")
    np.testing.assert_array_equal(finder.find_upright(frame.rotated(180))[0].frame.colour, frame.colour)
