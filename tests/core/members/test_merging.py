from datetime import date

import pytest

from core.enrolment.review import Reviews
from core.errors import SidelongError
from core.gallery import Consent, Membership
from core.head.face import Face
from core.members.filters import Filter
from core.members.merging import Merge
from sensors.simulator import CAST, still
from tests.support.live import portrait, recogniser_knowing


@pytest.fixture
def recogniser():
    with recogniser_knowing() as made:
        yield made


def enrol(recogniser, name, *faces, **details):
    person = recogniser.gallery.enrol(name, faces, Consent.given(recogniser.gallery.settings), **details)
    recogniser.refresh()
    return person


def test_a_duplicate_is_found_and_once_merged_is_named_again(recogniser):
    gallery, probe = recogniser.gallery, still(CAST[0], seed=2)[0]
    keep = enrol(recogniser, "Ada", portrait(CAST[0]), ref="1", membership=Membership(("Staff",)))
    again = Face(*still(CAST[0], seed=1), fitted_to_depth=True)
    other = enrol(recogniser, "Aad", again, ref="11", membership=Membership(("Gym",), date(2040, 1, 1), True))
    enrol(recogniser, "Bo", portrait(CAST[1]))
    visits = {gallery.visits.record(person).id for person in (keep, other)}
    reviews = Reviews(recogniser)

    def duplicates():
        reviews.make(reviews.load(gallery.people())[1])
        return Filter.DUPLICATE.reasons(gallery.people(), Reviews(recogniser).load(gallery.people())[0])

    assert duplicates() == {keep.id: "Same face as Aad (ref 11)", other.id: "Same face as Ada (ref 1)"}
    assert recogniser.identify(probe)[1].name is None

    merged = Merge.planned(gallery, keep, other).carry_out(gallery)
    recogniser.refresh()
    assert (merged.id, merged.ref, len(gallery.captures(merged))) == (keep.id, "1", 2)
    assert merged.membership == Membership(("Gym", "Staff"), date(2040, 1, 1), True)
    assert {visit.id for visit in gallery.visits.read(person=merged)} == visits
    assert (gallery.person(other.id), duplicates()) == (None, {})
    assert recogniser.identify(probe)[1].name == "Ada"
    assert "merge" in [entry.action for entry in gallery.audit()]


def test_two_faces_are_never_merged_and_nobody_with_themselves(recogniser):
    ada, bo = (enrol(recogniser, "Ada", portrait(person)) for person in CAST[:2])
    with pytest.raises(SidelongError, match="not merged"):
        Merge.planned(recogniser.gallery, ada, bo)
    with pytest.raises(SidelongError, match="the one record"):
        Merge.planned(recogniser.gallery, ada, ada)


def test_a_record_without_a_face_takes_the_face_and_its_consent(recogniser):
    listed, captured = enrol(recogniser, "Ada Byron", ref="1"), enrol(recogniser, "Ada", portrait(CAST[0]))
    merge = Merge.planned(recogniser.gallery, listed, captured)
    assert "The face of Ada will be named Ada Byron." in merge.summary
    merged = merge.carry_out(recogniser.gallery)
    assert (merged.consent, len(merged.capture_ids)) == (captured.consent, 1)


def test_the_summary_names_a_badge_that_stops_working(recogniser):
    keep, other = enrol(recogniser, "Bo", ref="1040"), enrol(recogniser, "Bo L", membership=Membership(badge="77"))
    assert "badge is 77, and 1040 stops working" in Merge.planned(recogniser.gallery, keep, other).summary


def test_a_change_while_the_operator_thinks_stops_the_merge(recogniser):
    gallery, one, other = recogniser.gallery, enrol(recogniser, "Ada"), enrol(recogniser, "Aad")
    merge = Merge.planned(gallery, one, other)
    gallery.add_captures(other.id, [portrait(CAST[0])], Consent.given(gallery.settings))
    with pytest.raises(SidelongError, match="just been changed"):
        merge.carry_out(gallery)
    assert len(gallery.people()) == 2
