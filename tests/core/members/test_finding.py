from dataclasses import replace
from datetime import date, timedelta

import pytest

from core.enrolment.review import Review
from core.gallery import Consent, Membership, temporary_gallery
from core.gallery.person import searchable
from core.gallery.search import matches, words_of
from core.members.filters import Filter
from tests.support.captures import enrol_noise, noise_capture


@pytest.fixture
def gallery():
    with temporary_gallery() as made:
        yield made


def test_search_ignores_accents_case_and_word_order(gallery):
    text = searchable(gallery.enrol("Zoë O’Neil-Müller Łoś", ref="M-17", membership=Membership(("Straße",))))
    for typed in "muller", "MÜLLER zoe", "Mu\u0308ller, Zoë", "oneil", "o'neil", "los m-17", "strasse":
        assert matches(words_of(typed), text), typed
    assert not matches(words_of("zoe miller"), text)


def test_each_filter_picks_its_people(gallery):
    consent, today = Consent.given(gallery.settings), date.today()
    for name, days in {"Ends": 5, "Ended": -5, "Stays": 90}.items():
        enrol_noise(gallery, name, membership=Membership(until=today + timedelta(days=days)))
    gallery.enrol("Lapses", [noise_capture()], replace(consent, expires_at=consent.given_at + timedelta(days=3)))
    gallery.enrol("Müller, Jo", membership=Membership(suspended=True))
    similar = {enrol_noise(gallery, "Similar").id: ()}
    reviews = {enrol_noise(gallery, "Jo Muller").id: Review(("too dark",), {}, similar)}
    picked = {
        each: sorted(gallery.person(id_).name for id_ in each.reasons(gallery.people(), reviews)) for each in Filter
    }
    assert picked == {
        "no-face": ["Müller, Jo"],
        "weak": ["Jo Muller"],
        "duplicate": ["Jo Muller", "Müller, Jo"],
        "look-alike": ["Jo Muller", "Similar"],
        "expiring": ["Ends", "Lapses"],
        "barred": ["Ended", "Müller, Jo"],
    }
