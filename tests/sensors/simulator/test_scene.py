from itertools import combinations

import numpy as np
import pytest

from core.head.face import Face
from core.head.finding.detector import FaceDetector
from core.head.finding.finder import FaceFinder
from core.models.files import model_paths
from sensors.simulator import CAST, Actor, Attack, Lighting, SimulatedPerson, SimulatedScene, render, still
from sensors.simulator.figure import figure_of
from sensors.simulator.person import HairStyle
from tests.support.props import Hand, Wall


def test_a_seed_always_gives_the_same_frame():
    first, _ = still(3, 20, seed=5)
    figure_of.cache_clear()
    again, _ = still(3, 20, seed=5)
    np.testing.assert_array_equal(first.colour, again.colour)
    np.testing.assert_array_equal(first.depth_mm, again.depth_mm)
    assert (still(3, 20, seed=6)[0].depth_mm != first.depth_mm).mean() > 0.5


def test_people_differ_in_shape_and_colouring_and_are_labelled_as_simulated():
    for (one, pose), (other, _) in combinations([still(person, noise=0) for person in CAST], 2):
        face = Face(one, pose).box_px.slices
        assert np.median(np.abs(one.depth_mm[face] - other.depth_mm[face])) > 1
        assert np.abs(one.colour[face].astype(int) - other.colour[face]).mean() > 10
    assert [CAST[0].name, SimulatedPerson(7).name] == ["Simulated A", "Simulated 7"]


@pytest.mark.parametrize("style", HairStyle)
def test_the_ground_truth_is_the_pose_of_the_head_that_is_drawn(style):
    person = next(SimulatedPerson(seed) for seed in range(200) if SimulatedPerson(seed).traits.hair_style is style)
    actor = Actor(person, 20 * style.value - 80, pitch_deg=10, roll_deg=-8, distance_mm=800, x_mm=150, y_mm=-30)
    (face,) = FaceFinder(None).find(render(SimulatedScene((actor,))))
    angles = face.pose.yaw_deg, face.pose.pitch_deg, face.pose.roll_deg
    assert angles == pytest.approx((actor.yaw_deg, 10, -8), abs=8)
    assert np.linalg.norm(face.pose.translation_mm - actor.pose.translation_mm) < 12


def test_positive_yaw_points_the_nose_to_the_right():
    frame, _ = still(CAST[2], 90, noise=0)
    columns = np.flatnonzero((frame.depth_mm[:290] < 1000).any(axis=0))
    nose_px = frame.intrinsics.project(Actor(CAST[2], 90).pose.translation_mm)[0]
    assert nose_px > 400
    assert columns.max() == pytest.approx(nose_px, abs=7)


@pytest.mark.parametrize("yaw_deg", [-90, -45, 0, 45, 90])
def test_a_detector_trained_on_real_people_finds_the_cast(models, yaw_deg):
    detector = FaceDetector(model_paths().detector)
    assert all(len(detector.detect(still(person, yaw_deg)[0])) == 1 for person in CAST[::2])


def test_side_light_falls_on_one_cheek_and_leaves_depth_alone():
    def balance(frame):
        return frame.colour[235:265, 350:370].mean() / frame.colour[235:265, 270:290].mean()

    frames = {lighting: still(CAST[2], lighting=lighting, noise=0)[0] for lighting in Lighting}
    assert balance(frames[Lighting.SIDE]) > 1.5
    assert 0.8 < balance(frames[Lighting.NATURAL]) < 1.2
    assert 0.8 < balance(frames[Lighting.FRONTAL]) < 1.2
    np.testing.assert_array_equal(frames[Lighting.SIDE].depth_mm, frames[Lighting.NATURAL].depth_mm)


def test_two_people_are_both_there():
    scene = SimulatedScene((Actor(CAST[0], x_mm=-170, distance_mm=800), Actor(CAST[1], x_mm=200, distance_mm=1000)))
    places = [face.pose.skull_centre_mm[0] for face in FaceFinder(None).find(render(scene))]
    assert places == pytest.approx([-170, 200], abs=15)


@pytest.mark.parametrize(("subjects", "middle_mm"), [((), 2700), ((Hand(),), 534), ((Wall(yaw_deg=20),), 800)])
def test_the_room_a_hand_and_a_wall_are_seen_and_are_no_face(subjects, middle_mm):
    frame = render(SimulatedScene(subjects))
    assert np.median(frame.depth_mm[230:250, 310:330]) == pytest.approx(middle_mm, rel=0.02)
    assert not FaceFinder(None).find(frame)


@pytest.mark.parametrize("attack", Attack)
def test_an_attack_is_straight_from_top_to_bottom(attack):
    depth_mm = still(CAST[0], attack=attack, noise=0)[0].depth_mm[180:300, 275:365]
    assert np.ptp(depth_mm, axis=0).max() < 0.1
    assert (np.ptp(depth_mm) > 5) == (attack is Attack.CURVED_PRINT)
