from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from core.head.finding.finder import FaceFinder
from core.matching.calibration import threshold_for
from core.matching.patches import LiteralSearch
from core.matching.patches.description import Description
from core.matching.patches.nudge import nudge_onto
from core.matching.patches.parameters import parameters_for
from core.matching.registry import Variant
from core.views.alignment import ALIGNED
from sensors.files import read_frame
from sensors.simulator import CAST, still
from tests.support.captures import aligned_face

THRESHOLD = threshold_for(0.001)


@cache
def face_of(who, yaw_deg=0, distance_mm=700):
    frame, _ = still(CAST[who], yaw_deg, distance_mm=distance_mm, seed=abs(yaw_deg))
    return FaceFinder(None).find(frame)[0].head_region()


def scorer_for(descriptors="cov+lbp", preset="tuned"):
    return Variant.named(descriptors, preset).scorer()


def knowing(people, *settings, seen_as=lambda face: face):
    scorer = scorer_for(*settings)
    scorer.update({str(who): scorer.matcher.describe([seen_as(face_of(who))]) for who in people})
    return scorer


def grey(face):
    colour = cv2.cvtColor(cv2.cvtColor(face.frame.colour, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    return replace(face, frame=replace(face.frame, colour=colour))


@pytest.mark.parametrize("preset", ["tuned", "paper"])
def test_one_frontal_capture_is_ranked_first_from_any_side(preset):
    scorer = knowing(range(4), "cov+lbp", preset)
    for yaw_deg in -90, -60, 30, 90:
        best, *_ = scorer.rank(face_of(0, yaw_deg), limit=2)
        assert best.person_id == "0"
        assert best.view_yaw_deg == pytest.approx(yaw_deg, abs=5 if preset == "tuned" else 15)


@pytest.mark.parametrize("seen_as", [lambda face: face, grey], ids=["colour", "grey"])
def test_with_one_person_enrolled_they_are_named_and_strangers_are_not(seen_as):
    scorer = knowing([0], seen_as=seen_as)
    assert scorer.rank(seen_as(face_of(0, 15, 800)), limit=1)[0].value > THRESHOLD
    strangers = [face_of(who) for who in range(1, 6)] + [face_of(2, 30), face_of(3, 0, 1500)]
    assert max(scorer.rank(seen_as(face), limit=1)[0].value for face in strangers) < THRESHOLD


def test_the_shortlist_finds_one_person_among_a_thousand_and_a_stranger_stays_unknown():
    scorer = knowing([0])
    others = [scorer.matcher.describe([face_of(who)]) for who in (1, 2, 3)]
    scorer.update({f"copy {number}": others[number % 3] for number in range(999)})
    ranking = scorer.rank(face_of(0, 30), limit=5)
    assert (ranking[0].person_id, ranking[0].value > THRESHOLD) == ("0", True)
    assert scorer.rank(face_of(4), limit=1)[0].value < THRESHOLD


@pytest.mark.parametrize("descriptors", ["cov+lbp", "lbp", "cov"])
def test_the_papers_search_has_the_literal_leader_and_their_literal_distance(descriptors):
    scorer, parameters = scorer_for(descriptors, "paper"), parameters_for(descriptors, "paper")
    templates = {str(who): scorer.matcher.describe([face_of(who)]) for who in range(4)}
    scorer.update(templates)
    literal = LiteralSearch(templates, parameters)
    for face in (face_of(0, -60), face_of(2, 30), face_of(4), face_of(0, 90)):
        (fast,), exact = scorer.matcher.compare(scorer.matcher.observe(face)), literal.compare(face)
        leader = exact.values.argmax()
        assert (fast.values.argmax(), fast.view_yaws_deg[leader]) == (leader, exact.view_yaws_deg[leader])
        assert fast.values[leader] == pytest.approx(exact.values[leader])


def test_the_tuned_search_has_the_literal_leader():
    scorer = scorer_for()
    templates = {str(who): scorer.matcher.describe([face_of(who)]) for who in range(4)}
    scorer.update(templates)
    literal = LiteralSearch(templates, parameters_for("cov+lbp", "tuned"))
    for face in (face_of(0, -90), face_of(2, 30)):
        assert scorer.rank(face, limit=1)[0].person_id == str(literal.compare(face).values.argmax())


def test_a_known_shift_is_nudged_back():
    view, parameters = aligned_face(face_of(0), ALIGNED), parameters_for("lbp", "tuned")
    moved = (np.roll(picture, (1, -2), axis=(0, 1)) for picture in (view.colour, view.depth_mm))
    warp = nudge_onto(Description(view.colour, view.depth_mm, parameters), Description(*moved, parameters))
    np.testing.assert_allclose(warp @ (30, 30, 1), (32, 29), atol=0.3)


def test_a_real_head_is_named_near_profile_and_real_strangers_are_not(shared):
    def real(path):
        return FaceFinder(None).find(read_frame(path))[0]

    scorer = scorer_for()
    scorer.update({"mannequin": scorer.matcher.describe([real(shared / "data/mannequin/frame-053_color.png")])})
    assert scorer.rank(real(shared / "data/mannequin/frame-010_color.png"), limit=1)[0].value > THRESHOLD
    strangers = sorted((shared / "data/rap3df").glob("*_front_color.png"))
    assert max(scorer.rank(real(path), limit=1)[0].value for path in strangers) < THRESHOLD
