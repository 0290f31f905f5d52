from datetime import datetime, timedelta

from core.attendance.checking import log_by_hand, log_once
from core.attendance.today import read_today
from core.gallery import maintain, open_gallery
from core.gallery.logs import Direction, Means
from core.gallery.storage.directions import next_passage
from tests.support.captures import enrol_noise
from tests.support.custody import Calendar


def test_neither_a_restart_nor_the_desk_logs_a_visit_twice(gallery, ada, monkeypatch):
    calendar, namesake = Calendar(monkeypatch), enrol_noise(gallery, "Ada")
    visit, is_new = log_once(gallery, ada)
    assert is_new
    assert log_once(gallery, ada) == log_once(gallery, ada, means=Means.HAND) == (visit, False)
    assert log_once(gallery, namesake)[1]
    calendar.days = 0.01
    assert log_once(gallery, ada, means=Means.HAND)[1]
    assert not log_once(gallery, ada)[1]
    assert len(gallery.visits.read()) == 3


def test_another_kiosk_logs_a_visit_of_its_own(gallery, ada, monkeypatch):
    log_once(gallery, ada)
    monkeypatch.setattr("socket.gethostname", lambda: "side door")
    assert log_once(gallery, ada)[1]


def test_a_visit_dated_by_a_wrong_clock_hides_no_later_one(gallery, ada, monkeypatch):
    calendar = Calendar(monkeypatch)
    calendar.days = 300
    log_once(gallery, ada)
    calendar.days = 0
    assert log_once(gallery, ada)[1]


def test_a_two_way_kiosk_checks_out_whoever_is_here_and_nobody_from_yesterday(gallery, ada, monkeypatch):
    calendar, logged = Calendar(monkeypatch), []
    for calendar.days in 0, 0.0001, 0.3, 0.4, 1.4, 1.5:
        visit, is_new = log_once(gallery, ada, direction=Direction.BOTH, means=Means.BADGE)
        logged.append((visit.direction, is_new))
    assert logged == [("in", True), ("in", False), ("out", True), ("in", True), ("in", True), ("out", True)]


def test_someone_who_turns_round_at_once_is_checked_out(gallery, ada):
    log_once(gallery, ada)
    assert log_once(gallery, ada, direction=Direction.OUT)[1]
    assert log_once(gallery, ada)[1]


def test_two_way_visits_that_waited_out_an_outage_get_their_directions_in_order(tmp_path, monkeypatch):
    calendar = Calendar(monkeypatch)
    with open_gallery(tmp_path / "g.db") as gallery:
        ada = gallery.enrol("Ada")
        log_once(gallery, ada)
        (tmp_path / "g.db").rename(tmp_path / "away.db")
        for calendar.days in 0.1, 0.2, 0.3, 0.4:
            assert log_once(gallery, ada, direction=Direction.BOTH)[0].direction is Direction.BOTH
        log_by_hand(gallery, "Grace Guest", Direction.IN, None)
        (tmp_path / "away.db").rename(tmp_path / "g.db")
        gallery.refresh()
        assert [visit.direction for visit in gallery.visits.read(person=ada)] == ["in", "out", "in", "out", "in"]
        assert gallery.audit()[0].action == "add visit"


def test_a_guest_signs_in_and_out_by_name_which_is_stored_sealed_and_purged(tmp_path, monkeypatch):
    calendar = Calendar(monkeypatch)
    with open_gallery(tmp_path / "g.db") as gallery:
        here = []
        for calendar.days, name in (0, "Grace Guest"), (0.01, "Other"), (0.02, " grace GUEST"):
            log_once(gallery, name, direction=Direction.BOTH, means=Means.GUEST)
            here.append([each.name for each in read_today(gallery).here])
        assert here == [["Grace Guest"], ["Grace Guest", "Other"], ["Other"]]
        assert b"Grace" not in (tmp_path / "g.db").read_bytes()
        gallery.change_settings(visit_retention_days=1)
        calendar.days = 2
        maintain(gallery)
        assert gallery.visits.read() == []


def test_the_roll_call_keeps_a_missing_check_out_apart_and_then_drops_it(gallery, ada, monkeypatch):
    calendar, seen = Calendar(monkeypatch), []
    log_once(gallery, ada)
    for calendar.days in 15.9 / 24, 16.1 / 24, 2:
        today = read_today(gallery)
        seen.append((len(today.here), len(today.in_doubt)))
    assert seen == [(1, 0), (0, 1), (0, 0)]


def test_a_check_out_long_after_the_check_in_still_shows_that_they_left(gallery, ada, monkeypatch):
    calendar = Calendar(monkeypatch)
    log_once(gallery, ada)
    calendar.days = 20 / 24
    log_once(gallery, ada, direction=Direction.OUT)
    assert read_today(gallery).in_doubt == []


def test_a_gate_and_a_door_minutes_apart_are_one_passage(gallery, ada, monkeypatch):
    calendar, logged = Calendar(monkeypatch), []
    for minutes, kiosk in (0, "gate"), (2, "door"), (480, "door"), (482, "gate"), (484, "gate"):
        calendar.days = minutes / (24 * 60)
        logged.append(log_once(gallery, ada, direction=Direction.BOTH, kiosk=kiosk)[0].direction)
    assert logged == ["in", "in", "out", "out", "in"]


def test_a_longer_night_does_not_invert_a_night_worker_who_never_answers():
    passages, start = [], datetime(2026, 6, 1, 19)
    for night in range(10):
        for hours in 0, 13 if night == 6 else 12:
            time_s = (start + timedelta(days=night, hours=hours)).timestamp()
            passages.append(next_passage(passages, time_s, longest_stay_s=16 * 3600, repeat_s=60))
    assert [each.is_in for each in passages] == [True, False] * 10
