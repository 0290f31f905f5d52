from datetime import date, timedelta

import pytest

from core.attendance.checking import log_by_hand
from core.attendance.hours import hours_by_period
from core.attendance.today import read_today
from core.gallery import Membership, open_gallery
from core.gallery.logs import Direction, Means
from core.kiosk.reply import Answer
from core.members.changes import Change, change_people
from tests.support.attending import Door
from tests.support.kiosk import track, webcam_track

IN, OUT = Direction.IN, Direction.OUT
FIRST_DAY = date(date.today().year + 1, 6, 1)  # no clock changes in June


@pytest.fixture
def ada(gallery):
    return gallery.enrol("Ada", ref="A-1")


def ways(gallery):
    return [visit.direction for visit in reversed(gallery.visits.read())]


def work(gallery, clock, person, hours):
    """Passes a two-way kiosk at these hours from the first midnight, answering nothing. Gives each day's report."""
    door = Door(gallery, clock)
    for hour in hours:
        clock.set(FIRST_DAY + timedelta(hour // 24), hour % 24)
        door.face(person)
        door.wait(1)
    clock.now_s += 2 * 86_400
    return [(round(row.hours), bool(row.flagged)) for day in hours_by_period(gallery) for row in day.rows()][::-1]


@pytest.mark.parametrize(
    ("start", "length", "first"), [(8, 9, 0), (8, 9, 1), (8, 9, 4), (21, 9, 2), (22, 8, 5), (7, 12, 2), (14, 8, 2)]
)
@pytest.mark.parametrize("slip", ["missed", "doubled"])
def test_one_missed_or_doubled_visit_spoils_one_stay_and_is_flagged(gallery, ada, clock, start, length, first, slip):
    hours = [24 * day + start + end for day in range(5) for end in (0, length)]
    hours[first : first + 1] = [] if slip == "missed" else [hours[first], hours[first] + 0.1]
    report = work(gallery, clock, ada, hours)
    assert sum(flagged for _, flagged in report) == 1
    assert all(hours in (0, length) for hours, _ in report)
    assert sum(hours for hours, _ in report) >= 4 * length


@pytest.mark.parametrize("day", [(8, 12, 13, 17), (7, 11, 16, 20)])
@pytest.mark.parametrize("missed", [0, 2, 3])
def test_a_missed_visit_spoils_one_half_of_a_day_with_a_break(gallery, ada, clock, day, missed):
    hours = [24 * number + hour for number in range(6) for hour in day]
    del hours[4 * len(day) + missed]
    assert work(gallery, clock, ada, hours) == [*[(8, False)] * 4, (4, True), (8, False)]


def test_a_return_from_a_break_whose_start_was_missed_is_asked_about(gallery, ada, clock):
    work(gallery, clock, ada, [24 * day + hour for day in range(4) for hour in (8, 12, 13, 17)])
    door = Door(gallery, clock)
    for hour in 8, 13:
        clock.set(FIRST_DAY + timedelta(7), hour)
        receipt = door.face(ada)
    assert receipt.choices == (IN, OUT)


def test_a_rota_of_early_late_and_night_shifts_is_not_flagged(gallery, ada, clock):
    starts = [6, 6, 6, 14, 14, 14, 22, 22]
    hours = [24 * day + start + end for day, start in enumerate(starts) for end in (0, 8)]
    assert work(gallery, clock, ada, hours) == [(8, False)] * 8


@pytest.mark.parametrize(("answer", "row"), [(None, (15, True)), (OUT, (15, False)), (IN, (0, True))])
def test_an_unusually_long_stay_is_asked_about_and_flagged_until_confirmed(gallery, ada, clock, answer, row):
    door = Door(gallery, clock)
    for hour in 7, 22:
        clock.set(FIRST_DAY, hour)
        receipt = door.face(ada)
    assert (receipt.visit.direction, receipt.choices) == (OUT, (IN, OUT))
    door.choose(answer)
    assert work(gallery, clock, ada, []) == [row]
    assert len(door.told("visit_removed")) == (answer is IN)


@pytest.mark.parametrize("direction", ["in", "both"])
@pytest.mark.parametrize("means", ["face", "badge"])
def test_whoever_is_checked_out_at_the_desk_and_comes_straight_back_is_here(gallery, ada, clock, direction, means):
    door = Door(gallery, clock, direction)
    come = (lambda: door.face(ada)) if means == "face" else (lambda: door.badge(ada.ref))
    come()
    door.wait(10)
    log_by_hand(gallery, ada, OUT, None)
    for _ in range(2):
        door.wait(10)
        assert come().visit.direction is IN
    assert (ways(gallery), len(read_today(gallery).here)) == ([IN, OUT, IN], 1)


@pytest.mark.parametrize(
    ("direction", "across", "towards", "logged"),
    [("both", 60, 0, []), ("both", 0, 100, [OUT]), ("out", 60, 0, [OUT])],
    ids=["past a two-way kiosk", "straight at it", "past an exit"],
)
def test_only_a_two_way_kiosk_leaves_out_whoever_walks_past(gallery, ada, clock, direction, across, towards, logged):
    gallery.visits.record(ada)
    clock.now_s += 7200
    door = Door(gallery, clock, direction)
    for step in range(9):
        clock.now_s += 0.1
        door.see(track(1, ada, x_mm=across * (step - 4), distance_mm=1150 - towards * step))
    assert ways(gallery) == [IN, *logged]


def test_a_gate_and_then_a_door_go_the_same_way(gallery, ada, clock):
    for name in "gate", "door":
        Door(gallery, clock, name=name).face(ada)
    assert ways(gallery) == [IN, IN]


def test_a_restart_asks_whoever_stands_there_and_checks_nobody_out(gallery, ada, clock):
    Door(gallery, clock).face(ada)
    clock.now_s += 600
    door = Door(gallery, clock, empty=False)
    assert door.face(ada).choices == (IN, OUT)
    door.wait(5)
    door.face(ada)
    assert ways(gallery) == [IN]
    door.choose(OUT)
    assert ways(gallery) == [IN, OUT]


def test_offline_a_double_scan_is_one_visit_and_the_visitor_can_say_which_way(tmp_path, clock):
    with open_gallery(tmp_path / "g.db") as gallery:
        gallery.enrol("Ada", ref="1"), gallery.enrol("Bo", ref="2")
        door = Door(gallery, clock)
        (tmp_path / "g.db").rename(tmp_path / "away.db")
        for number in "112":
            assert door.badge(number).choices == (IN, OUT)
            clock.now_s += 2
        door.choose(OUT)
        (tmp_path / "away.db").rename(tmp_path / "g.db")
        gallery.refresh()
        assert door.badge("1").visit.direction is IN
        assert [(visit.name, visit.direction) for visit in gallery.visits.read()] == [("Bo", OUT), ("Ada", IN)]


def test_a_queue_of_valid_badges_is_never_slowed_even_by_guesses_at_the_keypad(gallery, clock):
    door = Door(gallery, clock)
    for number in range(20):
        gallery.enrol("Member", ref=f"b{number}")
    guesses = [door.badge(str(guess), Means.NUMBER).answer for guess in [*range(10), "b1"]]
    assert guesses == [Answer.SEE_THE_DESK] * 10 + [Answer.TOO_MANY_TRIES]
    for number in range(20):
        assert door.badge(f"b{number}").answer is Answer.LOGGED
        door.wait(1.5)
    assert ways(gallery) == [IN] * 20


def test_a_two_way_kiosk_lets_a_suspended_member_out_and_never_in(gallery, clock):
    door = Door(gallery, clock)
    gallery.visits.record(gallery.enrol("Bo", ref="1041", membership=Membership(suspended=True)), means=Means.HAND)
    for answer in Answer.LOGGED, Answer.SEE_THE_DESK:
        door.wait(3600)
        reply = door.badge("1041")
        assert (reply.answer, reply.choices) == (answer, ())
    assert ways(gallery) == [IN, OUT]


@pytest.mark.parametrize(("start", "missed"), [(7, 0), (19, 2)])
def test_the_rest_between_twelve_hour_shifts_is_not_counted_unflagged(gallery, ada, clock, start, missed):
    hours = [24 * day + start + end for day in range(4) for end in (0, 12)]
    report = work(gallery, clock, ada, hours[:missed] + hours[missed + 1 :])
    assert {flagged for hours, flagged in report if hours} == {True}


def test_someone_who_may_not_enter_is_not_checked_out_by_a_restart_nor_unflagged_after_a_long_stay(gallery, ada, clock):
    clock.set(FIRST_DAY, 7)
    Door(gallery, clock).face(ada)
    change_people(gallery, [ada.id], Change(suspended=True))
    clock.set(FIRST_DAY, 9)
    Door(gallery, clock, empty=False).face(gallery.person(ada.id))
    assert ways(gallery) == [IN]
    assert work(gallery, clock, gallery.person(ada.id), [22]) == [(15, True)]


def test_a_touch_meant_for_the_buttons_before_changes_nothing(gallery, ada, clock):
    door = Door(gallery, clock)
    door.badge("A-1")
    door.attendant.choose(OUT)
    assert ways(gallery) == [IN]
    door.choose(OUT)
    door.attendant.choose(IN)
    assert ways(gallery) == [OUT]


def test_a_face_on_a_frozen_picture_does_not_swallow_a_check_out(gallery, ada, clock):
    gallery.change_settings(kiosk_asks_for_turn=False)
    door = Door(gallery, clock)
    for _ in range(600):
        clock.now_s += 1
        door.see(webcam_track(1, ada))
    door.badge("A-1")
    assert ways(gallery) == [IN, OUT]


@pytest.mark.parametrize(("blind_s", "logged"), [(1, [IN, OUT]), (3600, [IN])])
def test_a_hiccup_on_an_empty_scene_is_no_restart(gallery, ada, clock, blind_s, logged):
    door = Door(gallery, clock)
    door.face(ada)
    door.wait(3600)
    door.attendant.stand_down()
    door.wait(blind_s)
    door.face(ada)
    assert ways(gallery) == logged
