from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.frame import Frame
from core.head.checks.liveness import Liveness, check_liveness
from core.head.face import Face
from core.head.finding.detector import FaceDetector
from core.head.finding.finder import FaceFinder
from core.head.geometry import HeadPose
from core.models.files import model_paths
from sensors.simulator import CAST, Actor, Attack, Lighting, still
from sensors.simulator.mesh import Mesh, ellipsoid
from sensors.simulator.props import sheet
from sensors.simulator.room import empty_room
from sensors.simulator.stereo import capture
from tests.figures.liveness import attacks, tally_attacks, tally_real

PAPER = np.full((8, 6, 3), 180)
LAMP = Lighting.NATURAL.lamp


def real_face(*args, **kwargs):
    return Face(*still(CAST[2], *args, **kwargs), fitted_to_depth=True)


def taken_for_a_head(mesh, actor, *, sunk_mm=25, noise=1, seed=0, worn=False):
    """The worst case: the finder has fitted a head right onto this surface, which lies `sunk_mm` behind its nose."""
    frame, pose = empty_room(Lighting.NATURAL), actor.pose
    mesh.draw(frame, HeadPose(pose.rotation, pose.to_camera(np.array([0, 0, sunk_mm]))), LAMP)
    if worn:
        actor.draw(frame, LAMP)
    return Face(capture(frame, seed=seed, noise=noise), pose, fitted_to_depth=True)


@pytest.mark.parametrize("yaw_deg", range(-90, 91, 15))
@pytest.mark.parametrize(("distance_mm", "noise"), [(450, 1), (1200, 1), (700, 3)])
def test_a_turning_head_stays_live(yaw_deg, distance_mm, noise):
    liveness = check_liveness(real_face(yaw_deg, distance_mm=distance_mm, noise=noise))
    assert (liveness, liveness.live, liveness.hint) == (Liveness.LIVE, True, "")


@given(
    radius_mm=st.sampled_from([np.inf, 200, 100, 70, -150]),
    axis_deg=st.integers(0, 179),
    yaw_deg=st.integers(-40, 40),
    distance_mm=st.integers(480, 1300),
    noise=st.sampled_from([0, 1, 3]),
)
def test_no_sheet_is_live_however_it_is_bent(radius_mm, axis_deg, yaw_deg, distance_mm, noise):
    paper = sheet(PAPER, 210, bend_radius_mm=radius_mm, bend_axis_deg=axis_deg)
    face = taken_for_a_head(paper, Actor(CAST[2], yaw_deg, distance_mm=distance_mm), noise=noise, seed=axis_deg)
    assert check_liveness(face).live is False


def test_a_picture_on_a_balloon_is_a_spoof():
    balloon = Mesh.from_grid(ellipsoid(np.array([0, 0, 95]), np.array([85, 125, 95]), steps=40), PAPER)
    assert check_liveness(taken_for_a_head(balloon, Actor(CAST[2]), sunk_mm=15)) is Liveness.SPOOF


@pytest.mark.parametrize("sunk_mm", [12, 18, 23])
def test_a_nose_through_a_print_does_not_make_it_live(sunk_mm):
    face = taken_for_a_head(sheet(PAPER, 210, bend_radius_mm=100), Actor(CAST[2]), sunk_mm=sunk_mm, worn=True)
    assert check_liveness(face).live is False


def test_real_faces_with_a_low_nose_and_shallow_eye_sockets_are_live(shared, models):
    finder = FaceFinder(FaceDetector(model_paths().detector))
    files = sorted((shared / "data/infrared").glob("*_color.png"))[::3]
    real = sum(tally_real(finder, files).values(), Counter())
    assert real["SPOOF"] == 0
    assert real["LIVE"] >= 0.97 * real.total()


def test_a_doll_with_a_faces_relief_is_a_spoof():
    face = real_face()
    doll = replace(face, frame=replace(face.frame, depth_mm=face.frame.depth_mm * 0.45), fitted_to_depth=False)
    assert check_liveness(doll) is Liveness.SPOOF


@pytest.mark.parametrize("attack", Attack)
def test_the_simulators_attacks_are_called_spoofs(models, attack):
    (face,) = FaceFinder(FaceDetector(model_paths().detector)).find(still(CAST[0], 10, attack=attack)[0])
    liveness = check_liveness(face)
    assert (liveness, liveness.live) == (Liveness.SPOOF, False)


@pytest.mark.parametrize(("distance_mm", "noise"), [(2000, 3), (3500, 1)])
def test_a_distant_face_is_asked_to_come_closer(distance_mm, noise):
    frame, pose = still(CAST[2], distance_mm=2000, noise=noise)
    pose = replace(pose, translation_mm=pose.translation_mm * distance_mm / 2000)
    liveness = check_liveness(Face(frame, pose, fitted_to_depth=True))
    assert (liveness, liveness.live) == (Liveness.TOO_FAR, False)
    assert "closer" in liveness.hint


@pytest.mark.parametrize("rows", [slice(None), slice(200, None)])
def test_a_face_full_of_holes_is_neither_live_nor_a_spoof(rows):
    face = real_face()
    face.frame.depth_mm[rows] = 0
    liveness = check_liveness(face)
    assert (liveness, liveness.live) == (Liveness.TOO_LITTLE_DEPTH, False)
    assert liveness.hint


def test_a_face_that_depth_did_not_confirm_is_not_live():
    assert check_liveness(replace(real_face(), fitted_to_depth=False)).live is False


def test_without_depth_liveness_is_unchecked():
    face = real_face()
    liveness = check_liveness(Face(Frame.photograph(face.frame.colour), face.pose))
    assert (liveness, liveness.live) == (Liveness.UNCHECKED, None)


def test_real_frames_are_live_and_their_prints_are_not(shared, models):
    finder = FaceFinder(FaceDetector(model_paths().detector))
    files = sorted((shared / "data/rap3df").glob("*_color.png"))
    real = sum(tally_real(finder, files[::5]).values(), Counter())
    printed = sum(tally_attacks(finder, attacks(files, trials=2, seed=0)).values(), Counter())
    assert real["LIVE"] >= 0.95 * real.total()
    assert printed["LIVE"] == 0
    assert printed["SPOOF"] >= 0.75 * printed.total()
