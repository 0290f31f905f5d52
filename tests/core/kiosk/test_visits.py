from core.kiosk import Presence, log_once
from tests.support.captures import enrol_noise
from tests.support.custody import Calendar


def test_a_visit_lasts_until_they_have_been_away_for_the_gap():
    presence = Presence()
    assert presence.arrives("ada", 1, 0, gap_s=60)
    presence.follow({1}, 500)  # still there, perhaps turned away
    presence.follow(set(), 501)
    assert not presence.arrives("ada", 2, 550, gap_s=60)
    assert presence.arrives("bo", 3, 551, gap_s=60)
    presence.follow({3}, 600)
    assert presence.arrives("ada", 4, 611, gap_s=60)


def test_without_a_gap_a_broken_track_is_still_one_visit():
    presence = Presence()
    assert [presence.arrives("ada", number, at_s, gap_s=0) for number, at_s in enumerate((0, 1, 9))] == [1, 0, 1]


def test_a_visit_that_was_not_logged_is_tried_again():
    presence = Presence()
    presence.arrives("ada", 1, 0, gap_s=60)
    presence.forget("ada")
    presence.follow({1}, 1)
    assert presence.arrives("ada", 2, 2, gap_s=60)


def test_neither_a_restart_nor_the_desk_logs_a_visit_twice(gallery, ada, monkeypatch):
    calendar, namesake = Calendar(monkeypatch), enrol_noise(gallery, "Ada")
    visit, is_new = log_once(gallery, ada)
    assert is_new
    assert log_once(gallery, ada) == log_once(gallery, ada, by_hand=True) == (visit, False)
    assert log_once(gallery, namesake)[1]
    calendar.days = 0.01
    assert log_once(gallery, ada, by_hand=True)[1]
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
