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
