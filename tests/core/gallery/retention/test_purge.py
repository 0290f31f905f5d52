import pytest

from core.gallery import Consent, maintain, open_gallery, trust_clock
from core.gallery.storage import schema
from core.settings import Settings
from tests.support.captures import enrol_noise, noise_capture
from tests.support.custody import damage, polled


def with_faces(gallery):
    return [person.name for person in gallery.people() if person.has_face]


def live_until(day, gallery, calendar, *, step=5):
    warnings = []
    while calendar.days < day:
        calendar.days = min(calendar.days + step, day)
        warnings = maintain(gallery)
    return warnings


def test_consent_expires_can_be_renewed_and_is_purged_after_its_grace(gallery, calendar):
    gallery.change_settings(consent_term_days=10, visit_retention_days=15, consent_notice="May we?")
    ada, bob = enrol_noise(gallery, "Ada"), enrol_noise(gallery, "Bob")
    assert (ada.consent.notice, (ada.consent.expires_at - ada.consent.given_at).days) == ("May we?", 10)
    gallery.visits.record(ada)
    matchable = gallery.matchable()
    polled(gallery, matchable)
    live_until(11, gallery, calendar)
    assert set(polled(gallery, matchable).removed) == {ada.id, bob.id}
    assert len(gallery.visits.read()) == 1
    gallery.renew(ada.id)
    assert polled(gallery, matchable).changed == [gallery.person(ada.id)]
    live_until(39, gallery, calendar)
    assert (with_faces(gallery), gallery.visits.read()) == (["Ada", "Bob"], [])
    assert live_until(41, gallery, calendar) == []
    assert with_faces(gallery) == ["Ada"]
    assert gallery.audit()[0][1:3] == ("lapse", bob.id)
    assert (gallery.find("Bob").face_removed, gallery.find("Bob").may_enter) == ("lapse", True)


@pytest.mark.parametrize("wrong_days", [4000, -15000])
def test_a_wrong_clock_deletes_nothing_and_is_reported(local, calendar, wrong_days):
    local.visits.record(enrol_noise(local))
    matchable = local.matchable()
    calendar.days = wrong_days
    (warning,) = live_until(wrong_days + 20, local, calendar)
    assert "clock" in warning
    polled(local, matchable)
    calendar.days = 41
    maintain(local)
    polled(local, matchable)
    assert (len(matchable.people), len(local.visits.read())) == (1, 1)


@pytest.mark.parametrize("set_back_to", [0, -4000])
def test_a_clock_that_is_set_back_revives_no_consent(local, calendar, set_back_to):
    local.change_settings(consent_term_days=2)
    enrol_noise(local)
    matchable = local.matchable()
    polled(local, matchable)
    calendar.days = 3
    open_gallery().close()  # any command will do
    calendar.days = set_back_to
    polled(local, matchable)
    assert not matchable.people
    with open_gallery() as reopened:
        assert reopened.find("Ada").expired


def test_one_kiosk_with_a_wrong_clock_purges_nobody_however_often_it_tries(gallery, calendar):
    gallery.change_settings(consent_term_days=1, consent_grace_days=7)
    enrol_noise(gallery)
    for calendar.days in [0, 4000] * 10:
        maintain(gallery)
    assert with_faces(gallery) == ["Ada"]


def test_someone_enrolled_under_a_clock_in_the_past_gets_a_whole_grace_period(local, calendar):
    calendar.days = -80
    local.enrol("Ada", [noise_capture(1)], Consent.given(Settings(consent_term_days=1)))
    calendar.days = 0
    live_until(29, local, calendar)
    assert with_faces(local) == ["Ada"]
    live_until(31, local, calendar)
    assert with_faces(local) == []


def test_purging_catches_up_by_itself_after_a_long_shutdown(local, calendar):
    local.change_settings(consent_term_days=1)
    enrol_noise(local)
    calendar.days = 40
    assert "held back" in maintain(local)[0]
    assert with_faces(local) == ["Ada"]
    assert live_until(80, local, calendar) == []
    assert with_faces(local) == []


def test_the_operator_can_vouch_for_the_clock(local, calendar):
    enrol_noise(local)
    calendar.days = 400
    trust_clock(local)
    assert maintain(local) == []
    assert with_faces(local) == []


def test_damaged_settings_do_not_shorten_retention(local, calendar):
    local.change_settings(visit_retention_days=1000)
    local.visits.record(enrol_noise(local))
    damage(local, schema.site, id="settings")
    calendar.days = 200
    trust_clock(local)
    with open_gallery() as reopened:
        assert "settings are damaged" in maintain(reopened)[0]
        assert len(reopened.visits.read()) == 1
        reopened.change_settings(visit_retention_days=1000)
        assert maintain(reopened) == []
