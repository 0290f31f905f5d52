from datetime import date, timedelta

import pytest

from core.gallery import StorageError, go_without_backups, maintain
from core.gallery.logs import Means
from core.kiosk.health.kiosks import retire_kiosk
from core.kiosk.health.pulse import Pulse, is_desk_open
from core.kiosk.health.report import read_health
from tests.support.attending import Door

TOMORROW = date.today() + timedelta(1)


def run_for(door, minutes):
    for _ in range(minutes):
        door.wait(60)
        door.service.tick()


def test_a_fault_over_midnight_shows_on_both_days_and_a_kiosk_that_is_killed_is_silent(gallery, clock):
    clock.set(TOMORROW, 23.9)
    door = Door(gallery, clock, name="Front", empty=False)
    door.service.tick()
    run_for(door, 2)
    door.service.events.follow_fault("Stalled.")
    run_for(door, 1)
    door.service.events.follow_fault("Unplugged.")
    run_for(door, 5)
    assert read_health(gallery).attention == ["The kiosk Front has a fault. Unplugged."]
    door.service.events.follow_fault("")
    run_for(door, 3)
    health = read_health(gallery)
    days = [(day.up_in_words, day.faults_in_words) for day in health.days]
    assert days == [("00:00-00:05", ["00:00-00:02 Unplugged."]), ("23:54-24:00", ["23:56-24:00 Unplugged."])]
    assert health.attention == []
    clock.now_s += 180
    assert "silent since" in read_health(gallery).attention[0]
    retire_kiosk(gallery, "front")
    assert read_health(gallery).attention == []
    gallery.change_settings(visit_retention_days=1)
    clock.now_s += 2 * 86_400
    maintain(gallery)
    assert gallery.pulses.since(0) == []


def test_counts_outlast_an_outage_and_list_who_types_their_number(gallery, ada, clock, monkeypatch):
    def refuse(_):
        raise StorageError("Away.")

    gallery.enrol("No face", ref="2")
    go_without_backups(gallery)
    clock.set(TOMORROW, 9)
    door = Door(gallery, clock, "in")
    with monkeypatch.context() as outage:
        outage.setattr(gallery.pulses, "save", refuse)
        for _ in range(3):
            door.badge(ada.ref, Means.NUMBER), door.badge("2", Means.NUMBER)
            run_for(door, 2)
    door.face(ada), door.badge("9")
    door.service.close()
    health = read_health(gallery)
    assert health.days[0].counts == {"number": 6, "face": 1, "admit": 1, "number_unknown": 1}
    assert (health.fallbacks, health.attention, health.kiosks[0].word) == ([(ada, 3, 4)], [], "stopped")


@pytest.mark.parametrize("closed", [True, False])
def test_a_desk_is_open_until_it_closes_or_falls_silent(gallery, clock, closed):
    assert not is_desk_open(gallery)
    (desk := Pulse(gallery, None)).save()
    assert is_desk_open(gallery)
    desk.save(stopped=closed)
    clock.now_s += 0 if closed else 90
    assert not is_desk_open(gallery)
