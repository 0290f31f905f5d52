import math
from dataclasses import replace

import pytest

from core.kiosk.reception import ONE_AT_A_TIME_HINT, PATIENCE_S, SETTLE_S, TURNED_HINT, Display, Reception, Stage
from core.kiosk.waiting_line import QUEUE_S
from core.kiosk.zone import ring_radius_px
from core.recognition.verdict import Outcome
from tests.support.captures import enrol_noise
from tests.support.custody import Calendar
from tests.support.kiosk import scene, track, webcam_track


@pytest.fixture
def reception(gallery):
    return Reception(gallery)


def after(reception, duration_s, *tracks, start_s=0.0):
    return [reception.see(scene(*tracks), start_s + step / 10) for step in range(round(10 * duration_s) + 1)][-1]


def test_it_greets_by_name_and_resets_at_once_when_they_leave(reception, ada):
    greeting = reception.see(scene(track(1, ada)), 0)
    assert (greeting.stage, greeting.person) == (Stage.GREETING, ada)
    assert reception.see(scene(), 0.03) == Display()


@pytest.mark.parametrize(
    ("place", "stage"),
    [({"distance_mm": 1300}, Stage.TOO_FAR), ({"x_mm": 330}, Stage.ASIDE), ({"distance_mm": 2500}, Stage.WAITING)],
)
def test_outside_the_zone_nobody_is_named_or_compared(reception, ada, place, stage):
    outside = track(1, ada, **place)
    assert reception.see(scene(outside), 0) == Display(
        stage, approaching=None if stage is Stage.WAITING else outside.face
    )
    assert not reception.accepts(outside.face)


def test_the_zone_follows_the_settings(reception, gallery):
    face = track(1, distance_mm=1300).face
    gallery.change_settings(kiosk_zone_far_mm=1400)
    assert reception.accepts(face)


@pytest.mark.parametrize("focal_px", [400, 615, 1280])
@pytest.mark.parametrize("far_mm", [800, 1200])
def test_without_depth_the_zone_is_the_guide_whatever_lens_is_assumed(reception, gallery, focal_px, far_mm):
    gallery.change_settings(kiosk_zone_far_mm=far_mm)
    faces = [webcam_track(1, distance_mm=mm, focal_px=focal_px).face for mm in range(400, 3000, 50)]
    accepted = [reception.accepts(face) for face in faces]
    assert accepted == [ring_radius_px(face) >= reception.zone.guide_radius_px(face.frame) for face in faces]
    assert set(accepted) == {True, False}


def test_only_whoever_is_attended_to_may_sway_past_the_edge(reception, ada):
    reception.see(scene(track(1, ada, distance_mm=1190)), 0)
    assert reception.see(scene(track(1, ada, distance_mm=1230)), 0.1).person == ada
    assert not reception.accepts(track(2, distance_mm=1230, x_mm=300).face)


def test_the_name_of_someone_behind_a_stranger_is_withheld(reception, ada):
    display = after(reception, 2, track(1, ada, distance_mm=1000, x_mm=200), track(2, Outcome.UNKNOWN))
    assert (display.stage, display.person, display.track_id) == (Stage.UNKNOWN, None, 2)


@pytest.mark.parametrize("seen", [track, webcam_track])
def test_whoever_queues_must_step_forward_when_the_face_before_them_is_lost(reception, gallery, ada, seen):
    gallery.change_settings(kiosk_asks_for_turn=False)
    waiting = seen(2, ada, distance_mm=900, x_mm=200)
    after(reception, 1, seen(1, Outcome.UNKNOWN, distance_mm=600), waiting)
    assert after(reception, 4, replace(waiting, id=3), start_s=1.1).stage is Stage.TOO_FAR
    assert reception.see(scene(seen(2, ada, distance_mm=740, x_mm=200)), 5.2).person == ada


def test_someone_who_comes_into_view_behind_the_queue_does_not_pass_it(reception, ada):
    waiting = track(2, distance_mm=850, x_mm=100)
    after(reception, 1, track(1, distance_mm=600), waiting)
    assert reception.see(scene(waiting, track(3, ada, distance_mm=1150, x_mm=-100)), 1.1).stage is Stage.TOO_FAR


def test_whoever_steps_up_as_the_visitor_leaves_need_not_come_as_near(reception, ada):
    after(reception, 2, track(1, distance_mm=600), track(2, distance_mm=1000, x_mm=200))
    for step in range(1, 6):
        reception.see(scene(track(1, distance_mm=600), track(2, distance_mm=1000 - 50 * step, x_mm=200)), 2 + step / 10)
    assert reception.see(scene(track(2, ada, distance_mm=750, x_mm=200)), 2.6).person == ada


@pytest.mark.parametrize(
    ("front_mm", "behind_mm", "waited_s", "then_mm", "then_s"),
    [(700, 1000, 1, 1000, QUEUE_S + 2), (300, 500, 1, 500, 2), (700, 1000, 0.2, 1000, 0.3), (600, 800, 1, 1100, 2)],
    ids=["still there later", "near enough", "behind a passer-by", "somebody else"],
)
def test_who_need_not_step_forward(reception, ada, front_mm, behind_mm, waited_s, then_mm, then_s):
    after(reception, waited_s, track(1, distance_mm=front_mm), track(2, distance_mm=behind_mm, x_mm=100))
    assert reception.see(scene(track(2, ada, distance_mm=then_mm, x_mm=100)), then_s).person == ada


@pytest.mark.parametrize(("distance_mm", "hint"), [(720, ONE_AT_A_TIME_HINT), (1000, "")])
def test_a_pair_side_by_side_is_asked_to_come_one_at_a_time_and_a_queue_is_not(reception, ada, distance_mm, hint):
    display = reception.see(scene(track(1, ada, x_mm=-120), track(2, x_mm=120, distance_mm=distance_mm)), 0)
    assert (display.person, display.hint) == (ada, hint)


def test_someone_nearer_but_outside_the_zone_takes_nobodys_turn(reception, ada):
    assert reception.see(scene(track(1, distance_mm=500, x_mm=240), track(2, ada)), 0).person == ada


def test_two_side_by_side_do_not_swap_until_one_steps_forward(reception, gallery, ada):
    other = enrol_noise(gallery, "Bo")
    greeted = [
        reception.see(scene(track(1, ada, x_mm=-120), track(2, other, x_mm=120, distance_mm=distance_mm)), 0).person
        for distance_mm in (710, 690, 660, 600)
    ]
    assert greeted == [ada, ada, ada, other]


def test_a_stranger_is_sent_to_the_desk_after_a_moment_and_the_words_hold_still(reception):
    assert after(reception, SETTLE_S / 2, track(1, Outcome.UNKNOWN)).stage is Stage.CHECKING
    assert reception.see(scene(track(1, Outcome.UNKNOWN)), SETTLE_S).stage is Stage.UNKNOWN
    assert reception.see(scene(track(1)), SETTLE_S + 0.1).stage is Stage.UNKNOWN


def test_a_turned_face_is_first_asked_to_look_at_the_camera(reception):
    display = after(reception, 3, track(1, Outcome.UNKNOWN, yaw_deg=70))
    assert (display.stage, display.hint) == (Stage.CHECKING, TURNED_HINT)


def test_guidance_that_does_not_help_ends_at_the_desk_even_if_the_track_keeps_breaking(reception):
    displays = [
        reception.see(scene(track(step, hint="Too dark.")), step / 2) for step in range(int(2 * PATIENCE_S) + 1)
    ]
    assert {(each.stage, each.hint) for each in displays[:-1]} == {(Stage.CHECKING, "Too dark.")}
    assert displays[-1].stage is Stage.UNSURE
    assert reception.see(scene(track(99)), 2 * PATIENCE_S).stage is Stage.CHECKING


def test_a_long_greeting_uses_up_none_of_the_next_persons_patience(reception, ada):
    after(reception, 10, track(1, ada))
    assert after(reception, 2, track(2), start_s=10.1).stage is Stage.CHECKING


def test_a_picture_is_turned_away(reception):
    assert reception.see(scene(track(1, Outcome.SPOOF)), 0).stage is Stage.SPOOF


def test_the_erased_and_the_expired_are_not_greeted_on_an_older_verdict(reception, gallery, ada, monkeypatch):
    other = enrol_noise(gallery, "Bo")
    gallery.erase(other.id)
    assert reception.see(scene(track(1, other)), 0).person is None
    Calendar(monkeypatch).days = 400
    assert reception.see(scene(track(2, ada)), 0).person is None


def test_it_idles_unless_someone_is_near(reception):
    reception.see(scene(track(1, distance_mm=1500)), 0)
    assert not reception.is_idle(1)
    reception.see(scene(track(1, distance_mm=3000)), 3)
    assert reception.is_idle(3)


def test_a_poster_gives_way_to_a_member_and_is_then_ignored_even_after_being_hidden(reception, gallery, ada):
    gallery.change_settings(kiosk_asks_for_turn=False)
    poster, member = webcam_track(1, Outcome.UNKNOWN, distance_mm=600, x_mm=100), webcam_track(2, ada, x_mm=-150)
    assert after(reception, 2, poster).stage is Stage.UNKNOWN
    assert after(reception, 2, poster, member, start_s=2).person == ada
    assert after(reception, 5, poster, start_s=4) == Display()
    after(reception, 1, member, start_s=100)
    assert reception.see(scene(replace(poster, id=3)), 102) == Display()
    assert reception.is_idle(104)
    assert not reception.accepts(poster.face)


def test_nobody_queues_behind_a_poster(reception, gallery, ada):
    gallery.change_settings(kiosk_asks_for_turn=False)
    poster = webcam_track(1, Outcome.UNKNOWN, distance_mm=600, x_mm=100)
    member = webcam_track(2, ada, distance_mm=900, x_mm=-150)
    assert after(reception, 4, poster, member).person == ada
    assert reception.see(scene(member), 4.1).person == ada


def test_a_picture_that_depth_shows_up_is_ignored_in_the_end_and_a_still_person_never(reception, ada):
    assert after(reception, 9, track(1, Outcome.SPOOF, x_mm=100)) == Display()
    assert after(reception, 20, track(2, Outcome.UNKNOWN), track(3, ada, distance_mm=900), start_s=9).track_id == 2


def test_a_stranger_who_sways_keeps_their_turn(reception, ada):
    for step in range(200):
        stranger = webcam_track(1, Outcome.UNKNOWN, x_mm=8 * math.sin(step / 5))
        assert (
            reception.see(
                scene(stranger, webcam_track(2, ada, distance_mm=900, x_mm=150 + step % 9)), step / 10
            ).track_id
            == 1
        )
