from datetime import date, timedelta

import pytest

from core.errors import SidelongError
from core.gallery import Consent, Membership, export_archive, import_archive, maintain
from tests.support.captures import enrol_noise
from tests.support.custody import PASSPHRASE, polled


def test_someone_without_a_face_is_whole_and_in_no_index(gallery, elsewhere, tmp_path, quick_hashes):
    membership = Membership(("Staff", "yoga; staff"), date(2031, 5, 1), suspended=True)
    ada = gallery.enrol("Ada", ref="A7", membership=membership)
    assert ada.membership.groups == ("Staff", "yoga")
    assert (gallery.captures(ada), gallery.thumbnail(ada), ada.expired, maintain(gallery)) == ({}, None, False, [])
    assert not any(gallery.matchable().update())
    assert export_archive(gallery, tmp_path / "all", PASSPHRASE).problems == []
    assert import_archive(elsewhere, tmp_path / "all", PASSPHRASE).problems == []
    assert elsewhere.people() == [ada]


def test_a_first_face_needs_consent(local, elsewhere):
    faces = list(elsewhere.captures(enrol_noise(elsewhere)).values())
    ada, matchable = local.enrol("Ada"), local.matchable()
    for store in (lambda: local.add_captures(ada.id, faces), lambda: local.enrol("Bo", faces)):
        with pytest.raises(SidelongError, match="not consented"):
            store()
    consent = Consent.given(local.settings)
    assert local.add_captures(ada.id, faces, consent).consent == consent
    assert [person.id for person in polled(local, matchable).changed] == [ada.id]


def test_membership_holds_through_its_last_day(local):
    today = date.today()
    terms = [Membership(), Membership(until=today + timedelta(1)), Membership(until=today - timedelta(1))]
    people = [local.enrol("Ada", membership=each) for each in [*terms, Membership(suspended=True)]]
    assert [person.may_enter for person in people] == [True, True, False, False]


def test_a_ref_is_looked_up_as_text(local):
    ada = local.enrol("Ada", ref="a7")
    assert (local.with_ref(" A7\n"), local.with_ref("Ada"), local.with_ref(ada.id)) == (ada, None, None)
    bo = local.enrol("Bo", ref="007")
    assert (local.with_ref("7"), local.with_ref("007")) == (None, bo)


def test_a_date_that_was_wrong_for_a_while_ends_no_membership(local, calendar):
    ada, bo = (local.enrol("A", membership=Membership(until=date.today() + timedelta(days))) for days in (2, -2))
    calendar.days = 5
    local.visits.record(bo)
    local.refresh()
    assert not ada.may_enter
    calendar.days = 0
    local.refresh()
    assert (ada.may_enter, bo.may_enter) == (True, False)
