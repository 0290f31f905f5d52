import time
from datetime import date, timedelta

import pytest

from core.errors import SidelongError
from core.gallery import Consent, Membership, OfflineError, maintain, open_gallery
from core.gallery.clock import DAY_S
from core.gallery.logs import Direction, Means
from core.gallery.retention.purge import trust_clock
from core.gallery.storage import database
from core.kiosk.health.report import read_health
from core.kiosk.reply import Answer
from tests.support.attending import Door
from tests.support.captures import enrol_noise, noise_capture

FLAT_BATTERY_S = -10_000 * DAY_S


@pytest.fixture
def set_clock(monkeypatch):
    real = time.time
    return lambda error_s: monkeypatch.setattr(time, "time", lambda: real() + error_s)


@pytest.fixture
def shared_gallery(server, monkeypatch):
    monkeypatch.setattr(database, "RECONNECT_PAUSE_S", 0)
    with open_gallery(server.emptied_database()) as opened:
        yield opened


@pytest.mark.parametrize("error_s", [3600, -2 * DAY_S, FLAT_BATTERY_S])
def test_a_kiosk_that_differs_from_the_server_admits_nobody_and_the_desk_hears(shared_gallery, set_clock, error_s):
    enrol_noise(shared_gallery, "Ada", ref="1")
    set_clock(error_s)
    shared_gallery.refresh()
    door = Door(shared_gallery, None, "in", name="Front", empty=False)
    assert door.badge("1").answer is Answer.OUT_OF_SERVICE
    assert not door.told("admit")
    door.service.events.follow_fault(shared_gallery.clock.fault)
    door.service.tick()
    set_clock(0)
    assert any("Front has a fault. This computer's clock" in each for each in read_health(shared_gallery).attention)
    assert door.badge("1").answer is Answer.LOGGED
    door.service.close()


def test_a_clock_that_is_set_during_an_outage_is_judged_afresh(shared_gallery, set_clock):
    set_clock(600)
    assert "clock" in " ".join(maintain(shared_gallery))
    with pytest.raises(SidelongError, match="ahead of"):
        trust_clock(shared_gallery)
    set_clock(0)
    assert not shared_gallery.clock.fault
    shared_gallery.refresh()
    set_clock(FLAT_BATTERY_S)
    assert "months behind" in shared_gallery.clock.fault


def test_a_little_drift_stops_nothing(shared_gallery, set_clock):
    set_clock(200)
    shared_gallery.refresh()
    assert shared_gallery.visits.record(enrol_noise(shared_gallery, "Ada"))


def test_a_flat_battery_dates_no_visit_and_no_consent(gallery, set_clock):
    ada = enrol_noise(gallery, "Ada")
    set_clock(FLAT_BATTERY_S)
    gallery.refresh()
    for change in lambda: gallery.renew(ada.id), lambda: enrol_noise(gallery, "Bo"), lambda: gallery.visits.record(ada):
        with pytest.raises(SidelongError, match="clock"):
            change()
    assert gallery.people() == [ada]


def test_a_clock_that_the_operator_confirms_is_right(local, set_clock):
    set_clock(-365 * DAY_S)
    assert local.clock.fault
    trust_clock(local)
    assert not local.clock.fault


def test_a_fast_kiosk_does_not_purge_early(shared_gallery, set_clock):
    ada = enrol_noise(shared_gallery, "Ada")
    shared_gallery.change_settings(visit_retention_days=3)
    shared_gallery.visits.record(ada)
    set_clock(6 * DAY_S)
    maintain(shared_gallery)
    assert len(shared_gallery.visits.read()) == 1


def test_sleep_counts_as_time_without_the_server(shared_gallery, server, set_clock):
    server.stop()
    set_clock(DAY_S)
    shared_gallery.refresh()
    server.start()
    assert shared_gallery.out_of_date


def test_a_step_back_during_an_outage_does_not_double_a_visit(shared_gallery, server, set_clock):
    ada = enrol_noise(shared_gallery, "Ada")
    server.stop()
    wrong = shared_gallery.visits.record(ada)
    set_clock(-30)
    shared_gallery.visits.record(ada, direction=Direction.OUT, means=Means.FACE, replaces=wrong)
    server.start()
    shared_gallery.refresh()
    assert [visit.direction for visit in shared_gallery.visits.read()] == [Direction.OUT]


def test_an_erasure_is_listed_even_if_the_server_goes_just_after_it(shared_gallery, server):
    ada = enrol_noise(shared_gallery, "Ada")
    shared_gallery.subscribe(server.stop)
    shared_gallery.erase(ada.id)
    server.start()
    assert ada.id in shared_gallery._erasures._own_list.read_text()


def test_a_commit_that_gets_no_answer_may_have_been_saved(shared_gallery, server):
    with pytest.raises(OfflineError, match="may have been saved"), shared_gallery._store.writing():
        server.stop()
    server.start()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs time zones that can be set")
@pytest.mark.parametrize(("own", "hours"), [("UTC", -8), ("Asia/Tokyo", 9), ("Atlantic/Reykjavik", 0)])
def test_only_a_machine_on_utc_takes_the_sites_time_zone(own, hours):
    try:
        with pytest.MonkeyPatch.context() as patch:
            for zone in "UTC", "JST-9", "America/Los_Angeles", "Europe/Berlin", own:
                patch.setenv("TZ", zone)
                time.tzset()
                patch.setattr("tzlocal.get_localzone_name", lambda zone=zone: zone if "/" in zone else "Etc/UTC")
                with open_gallery() as gallery:
                    gallery.offer_time_zone()
            assert -time.timezone / 3600 == hours
    finally:
        time.tzset()


def test_a_flat_battery_lets_in_nobody_whose_membership_has_ended(gallery, set_clock):
    ended, current = (Membership(until=date.today() + timedelta(days)) for days in (-2, 2))
    people = gallery.enrol("Ada", membership=ended), gallery.enrol("Bo", membership=current)
    set_clock(FLAT_BATTERY_S)
    assert [person.may_enter for person in people] == [False, True]


def test_a_slow_clock_does_not_renew_a_consent_into_the_past(local, calendar):
    local.change_settings(consent_term_days=30)
    ada = enrol_noise(local)
    calendar.days = -45
    with pytest.raises(SidelongError, match="would have expired already"):
        local.renew(ada.id)
    assert local.people() == [ada]


def test_a_slow_clock_stores_no_face_under_a_consent_that_has_expired(local, calendar):
    local.change_settings(consent_term_days=30)
    ada = local.enrol("Ada")
    calendar.days = -45
    with pytest.raises(SidelongError, match="would have expired already"):
        enrol_noise(local, "Bo")
    with pytest.raises(SidelongError, match="would have expired already"):
        local.add_captures(ada.id, [noise_capture(1)], Consent.given(local.settings))
    assert local.people() == [ada]
