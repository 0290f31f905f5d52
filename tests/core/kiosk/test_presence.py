from core.kiosk.presence import Presence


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
