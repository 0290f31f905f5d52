import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core.head.face import Face
from core.head.geometry import HeadPose
from core.matching.calibration import threshold_for
from core.matching.p2ca import P2caMatcher
from core.matching.p2ca.lookup import PAPER_TABLE
from core.matching.registry import Variant
from core.settings import PRESETS
from sensors.simulator import CAST, Lighting, still

THRESHOLD = threshold_for(0.001)
FIVE_VIEWS_DEG = (0, -45, 45, -90, 90)


@cache
def face(person, yaw_deg=0, seed=0, **options):
    return Face(*still(CAST[person], yaw_deg, seed=seed, **options), fitted_to_depth=True).head_region()


def probe(person, yaw_deg, **options):
    return face(person, yaw_deg, seed=1, pitch_deg=4, distance_mm=780, **options)


@cache
def template(person, yaws_deg, preset):
    return P2caMatcher(preset).describe([face(person, yaw_deg) for yaw_deg in yaws_deg])


def knowing(people, yaws_deg=FIVE_VIEWS_DEG, preset="tuned"):
    scorer = Variant.named("p2ca", preset).scorer()
    scorer.update({str(person): template(person, yaws_deg, preset) for person in people})
    return scorer


@pytest.mark.parametrize("yaw_deg", [-90, -30, 0, 60])
def test_five_views_rank_a_person_first_from_any_side_and_tell_the_pose(yaw_deg):
    scorer = knowing(range(4))
    for person in range(4):
        leader, runner_up = scorer.rank(probe(person, yaw_deg), limit=2)
        assert (leader.person_id, leader.view_yaw_deg) == (str(person), yaw_deg)
        assert leader.value > runner_up.value


def test_a_strong_side_light_and_a_camera_without_depth_change_nothing():
    lit = probe(2, 30, lighting=Lighting.SIDE)
    photograph = Face(replace(lit.frame, depth_mm=None), lit.pose)
    assert knowing(range(4)).rank(photograph, limit=1)[0].person_id == "2"


@pytest.mark.parametrize("yaws_deg", [(0,), FIVE_VIEWS_DEG])
@pytest.mark.parametrize("people", [1, 3])
def test_the_enrolled_pass_the_threshold_and_strangers_do_not(people, yaws_deg):
    scorer = knowing(range(people), yaws_deg)
    assert scorer.rank(probe(0, 0), limit=1)[0].value > THRESHOLD
    for stranger in range(people, 4):
        assert all(scorer.rank(probe(stranger, yaw), limit=1)[0].value < THRESHOLD for yaw in (-90, -30, 0, 60))


def test_the_offset_corrects_a_pose_that_was_fitted_wrongly():
    true = probe(0, 30)
    wrong = Face(true.frame, HeadPose.from_angles(true.pose.skull_centre_mm, 39, 4, scale=true.pose.scale))
    assert knowing(range(4)).rank(wrong, limit=1)[0].view_yaw_deg == 30


@pytest.mark.parametrize("preset", PRESETS)
def test_nothing_is_left_of_someone_who_is_erased(preset):
    scorer = knowing(range(3), preset=preset)
    scorer.update({}, ["1", "never enrolled"])
    never_knew = knowing([0, 2], preset=preset)
    assert scorer.rank(probe(1, 0), limit=5) == never_knew.rank(probe(1, 0), limit=5)
    assert scorer.matcher.explain(probe(1, 0), "1") is None
    scorer.update({}, ["0", "2"])
    assert scorer.rank(probe(1, 0), limit=5) == []
    assert pickle.dumps(scorer.matcher) == pickle.dumps(knowing([], preset=preset).matcher)


def test_the_explanation_shows_the_window_moving_against_the_yaw():
    scorer = knowing(range(4))
    left, front, right = (scorer.matcher.explain(probe(1, yaw_deg), "1") for yaw_deg in (-30, 0, 60))
    assert left.window.left > front.window.left > right.window.left
    assert (front.texture.shape, front.picture.shape, front.texture.dtype) == ((122, 220), (122, 100), np.uint8)
    assert front.offset == front.window.left
    assert front.offset in front.offsets[front.distances == front.distances.min()]
    assert abs(front.offset - front.crop.left - 60) <= 2
    assert front.distances.min() < scorer.matcher.explain(probe(1, 0), "2").distances.min()


def test_the_paper_preset_crops_by_table_1_and_tries_every_offset():
    explanation = knowing(range(4), preset="paper").matcher.explain(probe(1, 0), "1")
    assert (explanation.crop.left, explanation.crop.right) == PAPER_TABLE[explanation.pose_deg]
    assert explanation.offsets.tolist() == list(range(220 - explanation.crop.width + 1))
