from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from core.enrolment import capture_from, enrol_person
from core.frame import Frame
from core.gallery import Consent
from core.head.checks.continuity import Appearance
from core.recognition.verdict import Candidate, Outcome, decide
from sensors.files import read_frame
from sensors.simulator import CAST, Actor, Attack, still
from tests.support.live import Stage, enrol_portrait, recogniser_knowing, shown_names

A, B, STRANGER = CAST[:3]


@pytest.fixture
def recogniser():
    with recogniser_knowing(A, B) as recogniser:
        yield recogniser


@pytest.fixture
def stage(recogniser):
    return Stage(recogniser)


def turn_to(stage, person, yaw_deg):
    return [stage.show(Actor(person, float(yaw)))[0] for yaw in np.arange(0, yaw_deg + 1, 4)]


def test_a_name_comes_on_the_third_frame_and_holds_into_profile(stage):
    scenes = stage.show(Actor(A), frames=3) + turn_to(stage, A, 88) + stage.show(Actor(A, 88), frames=12)
    assert shown_names(scenes) == [None, None] + [A.name] * (len(scenes) - 2)
    assert len({scene.tracks[0].id for scene in scenes}) == 1
    assert scenes[-1].tracks[0].face.pose.yaw_deg == pytest.approx(88, abs=6)


@pytest.mark.parametrize(("successor", "yaw_deg"), [(STRANGER, 0), (B, 0), (STRANGER, 80)])
def test_a_name_never_passes_to_whoever_takes_the_place_between_two_frames(stage, successor, yaw_deg):
    before = stage.show(Actor(A), frames=3) + turn_to(stage, A, yaw_deg)
    after = stage.show(Actor(successor, yaw_deg), frames=8)
    assert shown_names(before)[-1] == A.name
    assert A.name not in shown_names(after)
    assert shown_names(after)[-1] == (B.name if successor is B else None)
    assert after[-1].tracks[0].id != before[-1].tracks[0].id


def test_a_swap_in_profile_that_the_appearance_misses_loses_the_name_at_the_next_observation(stage):
    assert shown_names(stage.show(Actor(A), frames=3) + turn_to(stage, A, 80))[-1] == A.name
    with patch.object(Appearance, "change_from", return_value=0.0):
        after = stage.show(Actor(STRANGER, 80), frames=15)
    assert len({scene.tracks[0].id for scene in after}) == 1
    assert shown_names(after)[10:] == [None] * 5


@pytest.mark.parametrize(("yaws_deg", "name"), [((0, 0, 0), None), ((4, 8, 12), A.name)])
def test_a_sudden_change_needs_a_full_match_unless_the_head_was_turning(stage, recogniser, yaws_deg, name):
    named = stage.show(Actor(A), frames=3)[-1].tracks[0].verdict.person
    for yaw_deg in yaws_deg[:-1]:
        stage.show(Actor(A, yaw_deg))
    weak = decide([replace(named, score=2.9)], threshold=recogniser.status.threshold, live=True)
    with (
        patch.object(Appearance, "change_from", return_value=0.038),
        patch.object(recogniser, "judge", return_value=weak),
    ):
        assert shown_names(stage.show(Actor(A, yaws_deg[-1]))) == [name]


def test_a_name_does_not_pass_to_a_print_of_its_owner(models):
    with recogniser_knowing(A) as recogniser:
        stage = Stage(recogniser)
        assert shown_names(stage.show(Actor(A), frames=3))[-1] == A.name
        scenes = stage.show(Actor(A, attack=Attack.FLAT_PRINT), frames=6)
    assert not any(shown_names(scenes))
    assert scenes[-1].tracks[0].verdict.outcome is Outcome.SPOOF
    assert not scenes[-1].guidance.ok


def test_a_name_does_not_pass_between_real_faces_on_a_plain_camera(models, shared):
    first, *others = (read_frame(path) for path in sorted((shared / "data/london").glob("*_03.jpg"))[:4])
    with recogniser_knowing() as recogniser:
        enrol_person(
            recogniser, "first", [capture_from(recogniser.finder, first)[0]], Consent.given(recogniser.gallery.settings)
        )
        for other in others:
            stage = Stage(recogniser)
            assert shown_names([stage.frame(frame) for frame in [first] * 3 + [other] * 2]) == [
                None,
                None,
                "first",
                None,
                None,
            ]


def test_a_name_does_not_pass_between_two_profiles_that_look_alike(models, shared):
    front, own, other = (read_frame(shared / f"data/london/{name}.jpg") for name in ("016_03", "016_05", "027_05"))
    with recogniser_knowing() as recogniser:
        captures = [capture_from(recogniser.finder, frame)[0] for frame in (front, own)]
        enrol_person(recogniser, "own", captures, Consent.given(recogniser.gallery.settings))
        stage = Stage(recogniser)
        names = shown_names([stage.frame(frame) for frame in [own] * 5 + [other] * 12])
    assert names == [None] * 2 + ["own"] * 3 + [None] * 12


def test_each_of_two_faces_has_its_own_evidence_and_a_newcomer_is_named_within_ten_frames(stage):
    left, right = Actor(A, x_mm=-190, distance_mm=800), Actor(B, x_mm=190, distance_mm=900)
    stage.show(left, frames=7)
    scene = stage.show(left, right, frames=10)[-1]
    assert [track.verdict.name for track in scene.tracks] == [A.name, B.name]
    assert "Two faces" in scene.guidance.text
    assert [track.verdict.name for track in stage.show(right)[0].tracks] == [B.name]


def test_two_faces_never_carry_one_name(stage):
    twins = Actor(A, x_mm=-190, distance_mm=800), Actor(A, x_mm=190, distance_mm=800)
    scenes = stage.show(*twins, frames=6)
    assert [track.verdict.candidates[0].name for track in scenes[-1].tracks] == [A.name, A.name]
    assert all([track.verdict.name for track in scene.tracks].count(A.name) < 2 for scene in scenes)


def test_a_settled_face_is_ranked_three_times_a_second_and_not_more(stage, recogniser):
    stage.show(Actor(A), frames=3)
    with patch.object(recogniser, "judge", wraps=recogniser.judge) as judge:
        stage.show(Actor(A), frames=30)
    assert judge.call_count == 3


@pytest.mark.parametrize(("behind", "poses"), [(STRANGER, 6), (B, 18)])
def test_only_a_stranger_behind_the_nearest_face_is_posed_less_often(stage, recogniser, behind, poses):
    actors = Actor(A, x_mm=-190, distance_mm=800), Actor(behind, x_mm=190, distance_mm=1000)
    stage.show(*actors, frames=3)
    with patch.object(recogniser, "follow", wraps=recogniser.follow) as follow:
        scenes = stage.show(*actors, frames=18)
    assert follow.call_count == pytest.approx(18 + poses, abs=1)
    assert len({tuple(track.id for track in scene.tracks) for scene in scenes}) == 1
    assert stage.show(actors[0], Actor(B, x_mm=190, distance_mm=1000), frames=6)[-1].tracks[1].verdict.name == B.name


def test_a_still_room_is_seldom_searched_and_an_arrival_is_seen_at_once(stage, recogniser):
    stage.show(frames=20)
    with patch.object(recogniser, "find", wraps=recogniser.find) as find:
        stage.show(frames=100)
    assert find.call_count == 1
    assert shown_names(stage.show(Actor(A), frames=3))[-1] == A.name


def test_a_turning_visitors_shoulders_seldom_cause_a_search(stage, recogniser):
    stage.show(Actor(A), frames=20)
    with patch.object(recogniser, "find", wraps=recogniser.find) as find:
        turn_to(stage, A, 88)
    assert find.call_count == 1


def test_the_next_frame_shows_a_renaming_an_erasure_and_an_enrolment(stage, recogniser):
    person = stage.show(Actor(A), frames=3)[-1].tracks[0].verdict.person
    recogniser.gallery.rename(person.id, "Renamed")
    assert shown_names(stage.show(Actor(A))) == ["Renamed"]
    recogniser.gallery.erase(person.id)
    verdict = stage.show(Actor(A))[0].tracks[0].verdict
    assert verdict.name is None
    assert [candidate.name for candidate in verdict.candidates] == [B.name]
    assert stage.show(Actor(A), frames=3)[-1].tracks[0].verdict.outcome is Outcome.UNKNOWN
    enrol_portrait(recogniser, A)
    assert shown_names(stage.show(Actor(A), frames=3))[-1] == A.name


def test_a_reset_forgets_who_was_in_view(stage):
    stage.show(Actor(A), frames=3)
    first = stage.show(Actor(A))[0].tracks[0]
    stage.tracker.reset()
    again = stage.show(Actor(A))[0].tracks[0]
    assert (first.verdict.name, again.verdict.name) == (A.name, None)
    assert again.id != first.id


def test_a_face_whose_depth_is_lost_is_no_longer_named(stage):
    stage.show(Actor(A), frames=3)
    frame = still(A)[0]
    blind = replace(frame, depth_mm=np.zeros_like(frame.depth_mm))
    assert shown_names([stage.frame(blind) for _ in range(10)])[1:] == [None] * 9


def test_the_noise_of_a_dim_room_does_not_break_a_track(stage):
    frame, random = still(A, distance_mm=1000)[0], np.random.default_rng(0)
    colours = (np.clip(0.4 * frame.colour + random.normal(0, 6, frame.colour.shape), 0, 255) for _ in range(6))
    scenes = [stage.frame(replace(frame, colour=colour.astype(np.uint8))) for colour in colours]
    assert len({scene.tracks[0].id for scene in scenes}) == 1


def test_a_face_outside_the_zone_is_never_compared(stage):
    stage.tracker.set_zone(lambda face: False)
    assert stage.show(Actor(A), frames=4)[-1].tracks[0].verdict.candidates == ()
    stage.tracker.set_zone(None)
    assert shown_names(stage.show(Actor(A), frames=3))[-1] == A.name


def test_stepping_out_of_the_zone_does_not_renew_a_strangers_chances(stage, recogniser):
    person_id = next(iter(recogniser.indexed.joined))

    def names_on(score):
        verdict = decide([Candidate(person_id, "Enrolled", score, 0)], threshold=recogniser.status.threshold)
        with patch.object(recogniser, "judge", return_value=verdict):
            return shown_names(stage.show(Actor(STRANGER), frames=3))

    for _ in range(8):
        names_on(0.0)
    stage.tracker.set_zone(lambda face: False)
    stage.show(Actor(STRANGER))
    stage.tracker.set_zone(None)
    assert names_on(3.5) == [None] * 3
    stage.tracker.reset()
    assert names_on(3.5)[-1] == "Enrolled"


@pytest.mark.parametrize(("x_mm", "frames", "name"), [(-300, 3, None), (-300, 2, "Enrolled"), (300, 3, "Enrolled")])
def test_a_new_track_pays_only_for_chances_used_in_the_same_place(stage, recogniser, x_mm, frames, name):
    person_id = next(iter(recogniser.indexed.joined))

    def last_name(actor, score, frames):
        verdict = decide([Candidate(person_id, "Enrolled", score, 0)], threshold=recogniser.status.threshold)
        with patch.object(recogniser, "judge", return_value=verdict):
            return shown_names(stage.show(actor, frames=frames))[-1]

    last_name(Actor(STRANGER, x_mm=-300, distance_mm=1000), 0.0, frames)
    stage.show(frames=3)
    assert last_name(Actor(A, x_mm=x_mm, distance_mm=1000), 3.5, frames=6) == name


@pytest.mark.parametrize(("score_in_turn", "live"), [(2.8, True), (0.0, None)])
def test_a_turn_counts_for_whoever_was_favoured_during_it_though_not_yet_named(models, score_in_turn, live):
    with recogniser_knowing(A, B) as recogniser:
        stage, person_id = Stage(recogniser), next(iter(recogniser.indexed.joined))
        for score, yaws_deg in (score_in_turn, range(48, 0, -4)), (9.0, [0] * 14):
            verdict = decide([Candidate(person_id, "Enrolled", score, 0)], threshold=recogniser.status.threshold)
            with patch.object(recogniser, "judge", return_value=verdict):
                scenes = [stage.frame(Frame.webcam(still(A, yaw_deg)[0].colour)) for yaw_deg in yaws_deg]
    assert (scenes[-1].tracks[0].verdict.name, scenes[-1].tracks[0].verdict.live) == ("Enrolled", live)
