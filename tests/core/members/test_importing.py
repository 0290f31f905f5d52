from dataclasses import replace
from datetime import date
from functools import cache

import pytest

from core.enrolment.files import FileEnrolment
from core.errors import SidelongError
from core.gallery import Consent, Membership
from core.members.account import account, summary
from core.members.changes import Change, change_people
from core.members.importing import MemberImport
from core.members.listing import Answer, Listed, MemberList
from core.members.merging import Merge
from sensors.simulator import CAST, still
from tests.support.live import enrol_portrait, recogniser_knowing

ADA = "Ada Byron", "1", 1


@cache
def frame_called(stem):
    """ "0" and "0 again" are two pictures of one person."""
    if not stem[0].isdigit():
        raise SidelongError("there is no such file.")
    return still(CAST[int(stem[0])], seed=len(stem))[0]


class Office:
    def __init__(self, recogniser, folder):
        self.recogniser, self.gallery, self._folder = recogniser, recogniser.gallery, folder

    def importer(self, *rows, needs_faces=False, is_typed=False, **details):
        people = [replace(self._listed(line, *row), **details) for line, row in enumerate(rows, 2)]
        self.listing = MemberList(people, needs_faces, is_typed)
        return MemberImport(FileEnrolment(self.recogniser, lambda path: frame_called(path.name)), self.listing)

    def run(self, *rows, **options):
        return list(self.importer(*rows, **options).run(Consent.given(self.gallery.settings, attested=True)))

    def foretold(self, *rows, **options):
        """The outcomes of an import, which its preview must give too."""
        foreseen = outcomes(self.importer(*rows, **options).preview())
        assert outcomes(self.run(*rows, **options)) == foreseen
        return foreseen

    def people(self):
        return [(person.name, person.ref, len(person.capture_ids)) for person in self.gallery.people()]

    def _listed(self, line, name, ref=None, photo=None, change=None):
        if photo and photo[0].isdigit():
            (self._folder / photo).touch()
        return Listed(name, ref, [self._folder / photo] if photo else [], change or Change(), [line])


@pytest.fixture
def office(tmp_path):
    with recogniser_knowing() as recogniser:
        yield Office(recogniser, tmp_path)


def outcomes(results):
    return [result.outcome for result in results]


def test_the_preview_stores_nothing_and_foretells_the_import_and_its_repeat(office):
    office.gallery.enrol("Cy", ref="3")
    staff = Change(groups=["Staff"], until=date(2099, 1, 31))
    rows = ("Ada", "1", "0", staff), ("Bo", "2", "missing"), ("Cy", "3", "1"), ("", "4"), ("Di",)
    for expected in ["added", "added", "changed", "refused", "added"], [*["unchanged"] * 3, "refused", "unchanged"]:
        before = office.people()
        assert outcomes(office.importer(*rows).preview()) == expected
        assert office.people() == before
        assert outcomes(results := office.run(*rows)) == expected
        assert [bool(result.errors) for result in results] == [False, True, False, True, False]
    assert office.people() == [("Ada", "1", 1), ("Bo", "2", 0), ("Cy", "3", 1), ("Di", None, 0)]
    ada, bo, cy, _ = office.gallery.people()
    assert (ada.membership, bo.consent, cy.consent.attested) == (Membership(("Staff",), date(2099, 1, 31)), None, True)
    assert office.recogniser.identify(frame_called("1 again"))[1].name == "Cy"


@pytest.mark.parametrize(
    ("name", "photo", "answer", "outcome", "expected"),
    [
        ("Ada Biron", None, None, "changed", [("Ada Biron", "1", 1)]),
        ("Ada Lovelace", None, None, "held", [ADA]),
        ("Mary Shelley", "0", None, "held", [ADA]),
        ("Ada Byron", "1", None, "refused", [ADA]),
        ("Ada Lovelace", "0 again", Answer.RENAMED, "changed", [("Ada Lovelace", "1", 2)]),
        ("Ada Lovelace", "1", Answer.RENAMED, "refused", [ADA]),
        ("Mary", "1", Answer.SOMEONE_NEW, "added", [("Ada Byron", None, 1), ("Mary", "1", 1)]),
        ("Mary", "0 again", Answer.SOMEONE_NEW, "added", [("Ada Byron", None, 1), ("Mary", "1", 0)]),
    ],
)
def test_a_ref_never_puts_one_persons_name_on_anothers_face(office, name, photo, answer, outcome, expected):
    office.run(("Ada Byron", "1", "0"))
    assert outcomes(office.run((name, "1", photo), answer=answer)) == [outcome]
    assert office.people() == expected
    office.run((name, "1", photo), answer=answer)
    assert office.people() == expected


@pytest.mark.parametrize("remove", ["erase", "withdraw"])
def test_a_leavers_photo_is_not_enrolled_for_the_next_holder_once_their_face_has_gone(office, remove):
    office.run(("Ada", "1", "0"))
    office.run(("Bo", "1", "0"), answer=Answer.SOMEONE_NEW)
    getattr(office.gallery, remove)(office.gallery.find("Ada").id)
    assert office.foretold(("Bo", "1", "0")) == ["held"]
    assert not office.gallery.find("Bo").has_face


def test_nor_is_the_photo_of_a_leaver_who_declined(office):
    office.run(("Ada", "1", "0"), declined="They said no")
    assert office.run(("Bo", "1", "0"), answer=Answer.SOMEONE_NEW)[0].errors
    assert office.foretold(("Bo", "1", "0")) == ["held"]
    assert office.people() == [("Ada", None, 0), ("Bo", "1", 0)]


def test_nor_is_a_photo_under_a_ref_that_differs_only_by_its_zeros(office):
    office.run(("Ada", "001", "0"))
    assert office.run(("Bo", "1", "0"), answer=Answer.SOMEONE_NEW)[0].errors
    assert office.people() == [("Ada", "001", 1), ("Bo", "1", 0)]


def test_a_ref_that_the_desk_took_away_is_remembered(office):
    office.run(("Ada", "001", "0"), ("Bo", "2", "1"))
    for old, new in ("001", "91"), ("2", "92"):
        change_people(office.gallery, [office.gallery.find(old).id], Change(ref=new))
    assert office.foretold(("Ada", "001", "0")) == ["held"]
    office.run(("Cy", "1", "0"), ("Di", "2", "2"))
    assert office.people() == [("Ada", "91", 1), ("Bo", "92", 1), ("Cy", "1", 0), ("Di", "2", 1)]


@pytest.mark.parametrize("remove", ["erase", "withdraw"])
@pytest.mark.parametrize("refs", [(None, "1"), ("1", None), ("1", "2")])
def test_a_removed_face_stays_away_when_the_sheet_gains_loses_or_changes_its_refs(office, refs, remove):
    office.run(("Ada", refs[0], "0"))
    getattr(office.gallery, remove)(office.gallery.find("Ada").id)
    before = office.people()
    assert office.foretold(("Ada", refs[1], "0")) == ["held"]
    assert office.people() == before


@pytest.mark.parametrize("remove", ["erase", "withdraw"])
def test_a_namesake_of_a_removed_face_is_enrolled_on_the_operators_word(office, remove):
    office.run(("Ada", "1", "0"))
    getattr(office.gallery, remove)(office.gallery.find("Ada").id)
    assert office.foretold(("Ada", "2", "1"), answer=Answer.SOMEONE_NEW) == ["added"]
    assert office.foretold(("Ada", "2", "1")) == ["unchanged"]
    assert ("Ada", "2", 1) in office.people()


@pytest.mark.parametrize("refs", [("1", "2"), (None, None)])
def test_a_name_column_that_was_sorted_alone_is_held_with_that_cause(office, refs):
    office.run(*zip(("Bo", "Ada"), refs, "01", strict=True))
    before, results = office.people(), office.run(*zip(("Ada", "Bo"), refs, "01", strict=True))
    assert [(each.outcome, "sorted" in each.errors[0]) for each in results] == [("held", True)] * 2
    assert office.people() == before


def test_a_member_without_a_face_is_not_renamed_either_and_keeps_what_is_hers(office):
    office.gallery.visits.record(ada := office.gallery.enrol("Ada", ref="1", membership=Membership(suspended=True)))
    assert office.foretold(("Bo", "1", None, Change(groups=["Gym"]))) == ["held"]
    assert office.gallery.people() == [ada]
    assert office.foretold(("Bo", "1"), answer=Answer.SOMEONE_NEW) == ["added"]
    assert [(each.name, each.may_enter) for each in office.gallery.people()] == [("Ada", False), ("Bo", True)]
    assert [visit.name for visit in office.gallery.visits.read()] == ["Ada"]


def test_a_ref_that_has_lost_its_zeros_makes_no_second_record(office):
    office.run(("Ada", "0007"), ("Bo", "0008"))
    rows = ("Ada", "7", None, Change(groups=["Gym"])), ("Cy", "8")
    assert office.foretold(*rows, answer=Answer.RENAMED) == ["changed", "held"]
    assert office.foretold(*rows, answer=Answer.SOMEONE_NEW) == ["unchanged", "added"]
    assert office.people() == [("Ada", "0007", 0), ("Bo", "0008", 0), ("Cy", "8", 0)]


@pytest.mark.parametrize(
    "details", [{"membership": Change(until=date(2020, 1, 31))}, {"has_left": True}, {"declined": "They said no"}]
)
def test_no_face_is_enrolled_after_the_membership_or_without_consent(office, details):
    for outcome in "added", "unchanged":
        assert office.foretold(("Ada", "1", "0"), **details) == [outcome]
    assert office.foretold(("Bo", "2", "0"), needs_faces=True, **details) == ["skipped"]
    assert office.people() == [("Ada", "1", 0)]


def test_an_old_sheet_undoes_no_erasure_withdrawal_merge_or_suspension(office):
    gallery, active = office.gallery, Change(suspended=False)
    rows = ("Ada", "1", "0"), ("Bo", "2", "1"), ("Cy", "3"), ("Cy", "33"), ("Di", "4", None, active), ("Ed",)
    office.run(*rows)
    gallery.erase(gallery.find("1").id, gallery.find("Ed").id)
    gallery.withdraw(gallery.find("2").id)
    Merge.planned(gallery, gallery.find("3"), gallery.find("33")).carry_out(gallery)
    change_people(gallery, [gallery.find("4").id], Change(suspended=True))
    before = gallery.people()
    assert office.foretold(*rows, answer=Answer.RENAMED) == ["held", "held", "unchanged", "held", "held", "held"]
    assert gallery.people() == before
    for _ in range(2):  # the photo may still be that of the ref's erased holder
        office.run(("Flo", "1", "0"), answer=Answer.SOMEONE_NEW)
        assert not gallery.find("Flo").has_face
    assert outcomes(office.run(("Bo", "2", "1"), is_typed=True)) == ["changed"]


def test_a_sheet_lifts_its_own_suspension(office):
    for suspended in True, False, True, False:
        office.run(("Ada", "1", None, Change(suspended=suspended)))
        assert office.gallery.find("1").membership.suspended is suspended


def test_a_wrong_photo_does_not_hold_up_a_suspension(office):
    office.run(("Ada", "1", "0"))
    (result,) = office.run(("Ada", "1", "1", Change(suspended=True)))
    assert (result.changes, len(result.errors)) == (["Suspended."], 1)
    assert office.people() == [("Ada", "1", 1)]


def test_a_first_face_is_not_one_that_is_someone_elses(office):
    office.run(("Ada", "1", "0"), ("Bo", "2"))
    assert "shows Ada (ref 1)" in office.run(("Bo", "2", "0 again"))[0].errors[0]
    assert office.people() == [("Ada", "1", 1), ("Bo", "2", 0)]


def test_someone_from_the_camera_gets_their_ref_by_face_and_a_namesake_does_not(office):
    enrol_portrait(office.recogniser, CAST[0], "Ada")
    assert outcomes(office.run(("Ada", "7", "1"), ("Ada", "8", "0 again"))) == ["added", "changed"]
    assert office.people() == [("Ada", "8", 2), ("Ada", "7", 1)]
    assert "Give a ref" in office.run(("Ada", None, None, Change(suspended=True)))[0].errors[0]


def test_a_mistyped_ref_is_pointed_out_before_and_after(office):
    rows = ("Ada", "1", "0"), ("Ada", "11", "0"), ("Bo", "2"), ("Bo", "22")
    foreseen = [" ".join(result.notes)[:24] for result in office.importer(*rows).preview()]
    assert foreseen == ["", "Row 2 has the same photo", "", "Row 4 has the same name,"]
    results = office.run(*rows)
    assert "matches Ada (ref 1)" in results[1].notes[0]
    assert "Bo (ref 2) has the same name" in results[3].notes[0]


def test_an_import_that_stops_accounts_for_the_rest(office):
    importer, results = office.importer(("Ada", "1"), ("Bo", "2"), ("Cy", "3", "0"), ("Di", "4")), []
    for result in importer.run(Consent.given(office.gallery.settings), is_stopped=lambda: bool(results)):
        results.append(result)
    assert summary(account(office.listing, results)) == "4 rows: 2 added, 2 not reached"
    assert office.people() == [("Ada", "1", 0), ("Bo", "2", 0)]


def test_a_ref_that_is_taken_meanwhile_holds_up_nobody_else(office, monkeypatch):
    enrol_many = office.gallery.enrol_many

    def after_a_rival(newcomers, **options):
        monkeypatch.setattr(office.gallery, "enrol_many", enrol_many)
        office.gallery.enrol("Rival", ref="2")
        return enrol_many(newcomers, **options)

    monkeypatch.setattr(office.gallery, "enrol_many", after_a_rival)
    assert outcomes(office.run(("Ada", "1"), ("Bo", "2"), ("Cy", "3"))) == ["added", "held", "added"]


@pytest.mark.parametrize(("ref", "badge"), [("2", "77"), ("77", None)])
def test_two_new_rows_cannot_share_a_badge_number(office, ref, badge):
    rows = ("Ada", "1", None, Change(badge="77")), ("Bo", ref, None, Change(badge=badge))
    for results in office.importer(*rows).preview(), office.run(*rows):
        assert outcomes(results) == ["added", "refused"]
        assert results[1].errors == ["'77' is already the badge number of Ada (ref 1)."]
    assert office.gallery.with_badge("77").name == "Ada"


def test_the_preview_knows_which_badge_numbers_the_rows_above_set_free(office):
    office.run(("Ada", "1", None, Change(badge="77")), ("Bo", "2"))
    takes, gives_up = ("Bo", "2", None, Change(badge="77")), ("Ada", "1", None, Change(badge="78"))
    assert office.foretold(takes) == ["held"]
    assert office.foretold(gives_up, takes) == ["changed", "changed"]


def test_a_new_ref_that_differs_from_the_row_above_only_in_letter_case_is_held(office):
    assert outcomes(office.run(("Ada", "ab1"), ("Bo", "AB1"), ("Cy", "3"))) == ["added", "held", "added"]


@pytest.mark.parametrize("remove", ["erase", "withdraw"])
@pytest.mark.parametrize("listed_as", ["Ada Byron", "Byron, Ada", "King Ada"])
def test_a_removed_face_stays_away_under_a_former_name_or_another_order_of_words(office, remove, listed_as):
    (result,) = office.run(("Ada Byron", None, "0"))
    office.gallery.rename(result.person_id, "Ada King")
    getattr(office.gallery, remove)(result.person_id)
    assert office.foretold((listed_as, None, "0")) == ["held"]


def test_a_taken_badge_number_does_not_keep_a_leaver_active(office):
    office.run(("Ada", "1", None, Change(badge="77")), ("Bo", "2", None, Change(badge="78")))
    assert office.foretold(("Bo", "2", None, Change(badge="77", suspended=True))) == ["changed"]
    assert office.gallery.with_badge("78").membership.suspended
    assert office.gallery.with_badge("77").name == "Ada"


@pytest.mark.parametrize("remove", ["erase", "withdraw"])
def test_a_removed_face_stays_away_after_a_renumbered_sheet_ran_without_its_photos(office, remove):
    (result,) = office.run(("Ada", "1", "0"))
    getattr(office.gallery, remove)(result.person_id)
    office.run(("Ada", "M1"), answer=Answer.SOMEONE_NEW)
    assert office.foretold(("Ada", "M1", "0")) == ["held"]
    assert not any(person.has_face for person in office.gallery.people())
    assert office.foretold(("Ada", "M1", "1"), answer=Answer.SOMEONE_NEW) == ["changed"]


def test_an_old_sheet_without_refs_adds_nobody_under_a_former_name_which_no_record_shows(office):
    ada = office.gallery.rename(office.gallery.enrol("Ada Byron").id, "Ada King")
    assert office.foretold(("Ada Byron",)) == ["held"]
    assert "byron" not in str(ada.to_record()).casefold()


def test_an_old_sheet_adds_nobody_whose_name_and_ref_have_both_changed(office):
    change_people(office.gallery, [office.gallery.enrol("Ada Byron", ref="1").id], Change(name="Ada King", ref="3"))
    assert office.foretold(("Ada Byron", "1")) == ["held"]


def test_accepting_renames_gives_nobody_an_erased_or_another_members_name(office):
    office.gallery.erase(office.gallery.enrol("Ada", ref="1").id)
    for name, ref in ("Bo", "1"), ("Cy", "2"), ("Di", "3"), ("Eve Old", "4"):
        office.gallery.enrol(name, ref=ref)
    rows = ("Ada", "1"), ("Di", "2"), ("Cy", "3"), ("Eve Hart", "4")
    assert office.foretold(*rows, answer=Answer.RENAMED) == ["held", "held", "held", "changed"]
    assert office.foretold(("Di", "3"), ("Di", "4"), answer=Answer.RENAMED) == ["unchanged", "changed"]


def test_one_photo_in_two_peoples_rows_goes_to_neither(office):
    office.foretold(("Ada", "1", "0"), ("Cy", "2", "0"))
    assert office.people() == [("Ada", "1", 0), ("Cy", "2", 0)]


def test_members_under_numbers_from_another_column_are_not_added_again(office):
    office.run(("Ada", "1"), ("Bo", "2"))
    assert office.foretold(("Ada", "P-71"), ("Bo", "2"), ("Bo", "3")) == ["held", "unchanged", "added"]
    assert office.foretold(("Ada", "4"), ("Cy", "5"), ("Di", "6")) == ["added"] * 3


@pytest.mark.parametrize("spoilt", ["123456789012", "123457000000", "1.23E+11", "5001"])
def test_a_spoilt_or_replaced_badge_is_left_out_and_the_rest_of_the_row_applies(office, spoilt):
    office.run(("Ada", "1", None, Change(badge="5001")))
    change_people(office.gallery, [office.gallery.find("1").id], Change(badge="00123456789012"))
    office.run(("Ada", "1", None, Change(badge=spoilt, suspended=True)))
    membership = office.gallery.find("1").membership
    assert (membership.badge, membership.suspended) == ("00123456789012", True)


def test_a_newcomer_whose_badge_is_taken_costs_the_leaver_nothing(office):
    office.run(("Ada", "1", None, Change(badge="5001")))
    office.run(("Bo", "1", None, Change(badge="5001")), answer=Answer.SOMEONE_NEW)
    assert office.people() == [("Ada", "1", 0)]


@pytest.mark.parametrize("name", ["Byron, Ada", "BYRON Ada", "Adá Byron"])
def test_another_form_of_a_members_name_makes_no_second_record_without_a_word(office, name):
    office.run(("Ada Byron", "1"))
    (result,) = office.run((name,))
    assert result.errors[0].startswith(f"Ada Byron (ref 1) is here, and may be {name}.")
    assert office.people() == [("Ada Byron", "1", 0)]
    office.run((name,), answer=Answer.SOMEONE_NEW)
    assert office.foretold((name,)) == ["unchanged"]


def test_a_name_in_another_order_is_someone_else_when_both_have_refs(office):
    office.run(("Li Wei", "1"))
    assert office.foretold(("Wei Li", "2")) == ["added"]


def test_one_new_members_name_on_anothers_photo_is_held(office):
    results = office.run(("Ann", "1", "0"), ("Bo", "2", "1"), ("Ann", "3", "1 again"))
    assert outcomes(results) == ["added", "added", "held"]


def test_a_badge_number_that_a_later_row_sets_free_is_given_in_the_same_import(office):
    office.run(("Ada", "1", None, Change(badge="77")), ("Bo", "2", None, Change(badge="78")), ("Cy", "3"))
    badges = ("Di", "4", "77"), ("Ada", "1", "78"), ("Bo", "2", "3"), ("Cy", "3", "79")
    rows = [(name, ref, None, Change(badge=badge)) for name, ref, badge in badges]
    assert sorted(office.foretold(*rows)) == ["added", "changed", "changed", "changed"]
    assert [person.badge_number for person in office.gallery.people()] == ["78", "3", "79", "77"]


def test_a_later_row_that_is_held_sets_no_badge_number_free_and_nor_does_a_swap(office):
    office.run(("Ada", "1", None, Change(badge="77")), ("Bo", "2", None, Change(badge="78")))
    for name, badge in ("Mary", "79"), ("Bo", "77"):
        rows = ("Ada", "1", None, Change(badge="78")), (name, "2", None, Change(badge=badge))
        assert office.foretold(*rows) == ["held", "held"]
    assert [person.badge_number for person in office.gallery.people()] == ["77", "78"]


def test_a_row_that_repeats_its_own_badge_number_stays_ahead_of_a_namesakes(office):
    office.run(("Ada", None, None, Change(badge="10")))
    office.run(("Ada", None, None, Change(badge="10", suspended=True)), ("Ada", "5", None, Change(badge="20")))
    assert {each.badge_number: each.membership.suspended for each in office.gallery.people()} == {
        "10": True,
        "20": False,
    }


def test_an_import_that_stops_accounts_for_a_row_that_was_taken_early(office):
    office.run(("Ada", "1", None, Change(badge="77")))
    importer = office.importer(("Bo", "2", "0", Change(badge="77")), ("Ada", "1", None, Change(badge="")))
    results = []
    for result in importer.run(Consent.given(office.gallery.settings), is_stopped=lambda: bool(results)):
        results.append(result)
    rows = account(office.listing, results)
    assert [(row.name, row.outcome) for row in rows] == [("Bo", "not reached"), ("Ada", "changed")]


@pytest.mark.parametrize(("other_ref", "is_held"), [("8", False), ("0007", True), ("007", True)])
def test_a_photo_under_the_ref_with_zeros_is_held_if_another_members_ref_fits(office, other_ref, is_held):
    ada = office.gallery.enrol("Ada Byron", ref="7")
    office.gallery.enrol("Bo Chen", ref=other_ref)
    office.run(("Ada Byron", "7", "0007"))
    assert office.gallery.person(ada.id).has_face != is_held
