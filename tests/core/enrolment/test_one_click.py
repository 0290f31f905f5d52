from dataclasses import replace

import numpy as np
import pytest

from core.enrolment import OneClickCapture, add_to_person, enrol_person
from core.enrolment.merging import merge_depth
from core.enrolment.review import Review
from core.errors import SidelongError
from core.gallery import Consent
from core.head.face import Face
from sensors.files import read_frame
from sensors.simulator import CAST, Actor, still
from tests.support.live import Stage, portrait, recogniser_knowing, shown_names

A, B = CAST[:2]


def test_merging_a_moving_head_cuts_the_noise_in_its_depth():
    with recogniser_knowing() as recogniser:
        faces = [recogniser.find(still(A, 1.5 * n, distance_mm=900 + 4 * n, seed=n)[0])[0] for n in range(5)]
    truth = replace(faces[0], frame=still(A, distance_mm=900, noise=0)[0]).head_region()

    def error_mm(face):
        depth_mm, true_mm = (each.frame.depth_mm[truth.box_px.slices] for each in (face, truth))
        return np.median(np.abs(depth_mm - true_mm)[(depth_mm > 0) & (true_mm > 0)])

    assert error_mm(merge_depth(faces[0], faces[1:])) < 0.7 * error_mm(faces[0].head_region())


def test_one_click_enrols_a_stranger_who_is_then_named_and_familiar():
    with recogniser_knowing(B) as recogniser:
        stage = Stage(recogniser)
        clicked, *following = stage.show(Actor(A), frames=5)
        capture = OneClickCapture(clicked)
        for scene in following:
            assert not capture.done
            capture.add(scene)
        assert capture.done
        captures = capture.captures()
        assert Review.of(recogniser, captures).duplicates == {}
        person_id = enrol_person(recogniser, A.name, captures, Consent.given(recogniser.gallery.settings))
        assert shown_names(stage.show(Actor(A), frames=3))[-1] == A.name
        assert list(Review.of(recogniser, [portrait(A)]).duplicates) == [person_id]
        add_to_person(recogniser, recogniser.gallery.person(person_id), [portrait(A)])
        assert (recogniser.status.ready, recogniser.status.people) == (True, 2)


@pytest.mark.parametrize("enrolled", [(A, A), (A, B, A)])
def test_a_twin_is_familiar_though_no_verdict_would_name_them(enrolled):
    with recogniser_knowing(*enrolled) as recogniser:
        duplicates = Review.of(recogniser, [portrait(A)]).duplicates
        assert {recogniser.gallery.person(each).name for each in duplicates} == {A.name}


@pytest.mark.parametrize("next_in_view", [(Actor(B),), ()])
def test_two_people_are_never_mixed(next_in_view):
    with recogniser_knowing() as recogniser:
        stage = Stage(recogniser)
        capture = OneClickCapture(stage.show(Actor(A))[0])
        with pytest.raises(SidelongError, match="nothing was saved"):
            capture.add(stage.show(*next_in_view)[0])


def test_a_poor_frame_cannot_be_clicked():
    with recogniser_knowing() as recogniser, pytest.raises(SidelongError, match="Turned"):
        OneClickCapture(Stage(recogniser).show(Actor(A, 40))[0])


def test_the_mannequin_can_be_captured_when_it_faces_the_camera(shared):
    with recogniser_knowing() as recogniser:
        frames = {n: read_frame(shared / f"data/mannequin/frame-{n:03}_color.png") for n in (20, 51, 52, 53, 54, 85)}
        ready = [n for n, frame in frames.items() if Stage(recogniser).frame(frame).guidance.ok]
    assert ready == [51, 52, 53, 54]


def test_a_photograph_is_kept_as_it_is():
    frame, pose = still(A)
    face = Face(replace(frame, depth_mm=None), pose)
    merged = merge_depth(face, [face])
    assert merged.frame.depth_mm is None
    assert np.array_equal(merged.frame.colour, face.head_region().frame.colour)
