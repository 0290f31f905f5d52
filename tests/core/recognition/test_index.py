from unittest.mock import patch

import numpy as np
import pytest
from sqlalchemy import select

from core.gallery import OfflineError, TemplateKind, open_gallery
from core.gallery.storage import schema
from core.matching.protocol import DETAIL, Matcher
from core.matching.scorer import Score
from core.recognition import index as indexing
from core.recognition.index import GalleryIndex
from tests.support.captures import enrol_noise, noise_capture
from tests.support.custody import Calendar, damage


class PixelMatcher(Matcher):
    """Compares pixels, so that these tests are about the bookkeeping alone."""

    def __init__(self):
        self.people, self.described, self.matcher = {}, 0, self

    def describe(self, captures):
        self.described += 1
        return {"pixels": np.array([capture.frame.colour for capture in captures]), DETAIL: captures[0].frame.colour}

    def fetch_details_from(self, source):
        self.fetch = source

    def update(self, added, removed=()):
        self.people = {key: value for key, value in (self.people | added).items() if key not in removed}

    def rank(self, face, *, limit, **_):
        found = [key for key, each in self.people.items() if (each["pixels"] == face.frame.colour).all((1, 2, 3)).any()]
        return [Score(key, 9, 0) for key in found[:limit]]


@pytest.fixture
def gallery():
    with open_gallery() as gallery:
        for seed, name in enumerate("abc"):
            enrol_noise(gallery, name, seeds=[seed])
        yield gallery


def caught_up(index):
    index.pull()
    while index.build():
        index.pull()
    return index


def opened(gallery, stamp="1"):
    matcher = PixelMatcher()
    return caught_up(GalleryIndex(gallery, matcher, TemplateKind("pixels", stamp))), matcher


def who(index, seed):
    return [candidate.name for candidate in index.rank(noise_capture(seed), limit=5, threshold=3)]


def test_people_are_described_once_and_again_only_for_a_new_stamp(gallery):
    runs = [opened(gallery, stamp) for stamp in "112"]
    assert [matcher.described for _, matcher in runs] == [3, 0, 3]
    assert all(who(index, 1) == ["b"] for index, _ in runs)


def test_a_renaming_needs_no_new_template(gallery):
    index, matcher = opened(gallery)
    gallery.rename(gallery.find("a").id, "z")
    assert (who(caught_up(index), 0), matcher.described) == (["z"], 3)


def test_an_erased_person_is_unranked_at_once_and_then_leaves_the_matcher(gallery):
    index, matcher = opened(gallery)
    erased = gallery.find("a").id
    gallery.erase(erased)
    assert who(index, 0) == []
    index.pull()
    assert erased not in matcher.people.keys() | index.indexed.joined.keys()


def test_someone_erased_while_being_described_does_not_come_back(gallery):
    matcher = PixelMatcher()
    index, erased = GalleryIndex(gallery, matcher, TemplateKind("pixels", "1")), gallery.find("a").id
    index.pull()

    def describe_slowly(captures):
        gallery.erase(erased)
        index.pull()
        return PixelMatcher().describe(captures)

    with patch.object(matcher, "describe", describe_slowly):
        assert index.build(erased)
    assert matcher.people == {}


def test_an_old_template_serves_on_after_a_capture_is_added_but_not_after_one_is_removed(gallery):
    index, _ = opened(gallery)
    person = gallery.add_captures(gallery.find("a").id, [noise_capture(7)])
    index.pull()
    assert (who(index, 0), who(index, 7), who(caught_up(index), 7)) == (["a"], [], ["a"])
    gallery.remove_capture(person.id, person.capture_ids[1])
    index.pull()
    assert (who(index, 7), who(caught_up(index), 0)) == ([], ["a"])


def test_an_expired_person_is_not_matched_until_renewed(gallery, monkeypatch):
    index, _ = opened(gallery)
    Calendar(monkeypatch).days = gallery.settings.consent_term_days + 1
    assert who(caught_up(index), 0) == []
    gallery.renew(gallery.find("a").id)
    assert (who(caught_up(index), 0), who(index, 1)) == (["a"], [])


def test_a_damaged_template_is_made_again_and_a_damaged_capture_costs_one_person(gallery):
    opened(gallery)
    for name in "ab":
        damage(gallery, schema.templates, person_id=gallery.find(name).id)
    damage(gallery, schema.captures, person_id=gallery.find("b").id)
    index, _ = opened(gallery)
    assert [who(index, seed) for seed in range(3)] == [["a"], [], ["c"]]
    assert (index.unusable, index.waiting) == (1, 0)


@pytest.mark.parametrize("step", ["load", "save"])
def test_an_outage_half_way_loses_nobody(gallery, step):
    with patch.object(gallery.templates, step, side_effect=OfflineError("away")):
        index, _ = opened(gallery)
    assert who(caught_up(index), 2) == ["c"]


def test_a_small_gallery_is_held_in_detail_and_a_damaged_detail_is_made_again(gallery):
    opened(gallery)
    damage(gallery, schema.templates, person_id=gallery.find("b").id, method=f"pixels, {DETAIL}")
    _, matcher = opened(gallery)
    assert matcher.described == 1
    assert [template[DETAIL].size > 0 for template in matcher.people.values()] == [True] * 3


def test_a_large_gallery_makes_a_damaged_detail_again_once_it_is_missed(gallery, monkeypatch):
    monkeypatch.setattr(indexing, "MAX_PEOPLE_IN_DETAIL", 2)
    opened(gallery)
    b = gallery.find("b").id
    damage(gallery, schema.templates, person_id=b, method=f"pixels, {DETAIL}")
    index, matcher = opened(gallery)
    assert matcher.fetch([b]) == {}
    caught_up(index)
    assert (list(matcher.fetch([b])), matcher.described) == ([b], 1)


def test_a_large_gallery_fetches_details_except_of_the_erased_and_during_an_outage(gallery, monkeypatch):
    monkeypatch.setattr(indexing, "MAX_PEOPLE_IN_DETAIL", 2)
    a, b = gallery.find("a").id, gallery.find("b").id
    for _, matcher in opened(gallery), opened(gallery):  # built, then loaded
        assert [template[DETAIL].size for template in matcher.people.values()] == [0] * 3
        np.testing.assert_equal(
            matcher.fetch([b])[b][DETAIL], gallery.captures(gallery.find("b")).popitem()[1].frame.colour
        )
    gallery.erase(a)
    assert list(matcher.fetch([a, b])) == [b]
    assert a not in {row.person_id for row in gallery._store.database.rows(select(schema.templates))}
    with patch.object(gallery._store.database, "rows", side_effect=OfflineError("away")):
        assert matcher.fetch([b]) == {}
