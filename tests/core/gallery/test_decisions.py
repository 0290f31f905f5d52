"""Withdrawals, merges and mistaken erasures, through backups and restores."""

import shutil
from dataclasses import replace

import pytest

from core.errors import SidelongError
from core.gallery import (
    Consent,
    Membership,
    export_archive,
    import_archive,
    maintain,
    open_gallery,
    set_up_backups,
)
from core.gallery.decisions import Decision, from_audit_log
from core.gallery.storage import schema
from core.members.erasing import erasure_warning
from core.members.merging import Merge
from tests.support.captures import enrol_noise, noise_capture
from tests.support.commands import run
from tests.support.custody import PASSPHRASE, files_under, names

pytestmark = pytest.mark.usefixtures("quick_hashes")


@pytest.fixture
def backup(local, tmp_path):
    """Of Ada Lind, who has a ref and no face, of her double Ada with a face, and of Bob; with a visit each."""
    for person in local.enrol("Ada Lind", ref="007"), enrol_noise(local, "Ada"), enrol_noise(local, "Bob", ref="8"):
        local.visits.record(person)
    set_up_backups(local, tmp_path / "backups", PASSPHRASE)
    maintain(local)
    return next((tmp_path / "backups").glob("*.sidelong"))


def state(gallery):
    return {
        person.name: (len(gallery.captures(person)), len(gallery.visits.read(person=person)))
        for person in gallery.people()
    }


def test_a_withdrawn_face_is_in_no_file_and_comes_back_with_no_restore(local, backup, elsewhere, home, tmp_path):
    file = local._store.database.location.file
    older = shutil.copy(file, tmp_path / "older.db")
    bob = local.find("Bob")
    salts = [
        row.sealed[-16:] for row in local._store.database.rows(schema.captures.select().filter_by(person_id=bob.id))
    ]
    run("people", "withdraw", "8", exits=1)
    run("people", "withdraw", "8", "--yes")
    assert salts[0] not in b"".join(files_under(home).values())
    import_archive(local, backup, PASSPHRASE)
    import_archive(elsewhere, backup, PASSPHRASE, only=["Bob"])
    assert state(local)["Bob"] == state(elsewhere)["Bob"] == (0, 1)
    shutil.copy(older, file)
    with open_gallery() as reopened:
        assert reopened.find("Bob") == replace(bob, capture_ids=(), consent=None, face_removed="withdraw")


def test_a_new_consent_outlasts_the_withdrawal_even_by_a_clock_that_was_set_back(local, backup, elsewhere, calendar):
    bob = local.find("Bob")
    local.withdraw(bob.id)
    calendar.days = -1
    assert not local.add_captures(bob.id, [noise_capture(5)], Consent.given(local.settings)).face_removed
    maintain(local)
    import_archive(elsewhere, max(backup.parent.glob("*.sidelong")), PASSPHRASE)
    with open_gallery() as reopened:
        assert state(reopened)["Bob"] == state(elsewhere)["Bob"] == (1, 1)


def test_a_backup_from_before_a_merge_restores_the_face_and_the_visits(local, backup, elsewhere):
    double = local.find("Ada")
    local.merge(local.find("007"), double)
    local.visits.record(double)  # as from a kiosk that had not heard
    assert import_archive(local, backup, PASSPHRASE).summary == (
        "Imported: 0. Already here: 3. Left as they are here, though the archive differs: 1. To get the archive's "
        "records, import it into a new gallery."
    )
    assert state(local) == {"Ada Lind": (1, 3), "Bob": (1, 1)}
    import_archive(elsewhere, backup, PASSPHRASE)
    assert state(elsewhere) == {"Ada Lind": (1, 2), "Bob": (1, 1)}
    assert elsewhere.former_people().find("Ada", None).kept_id == local.find("007").id


def test_a_backup_from_before_the_kept_record_was_made_loses_nobody(local, backup, elsewhere):
    local.merge(local.enrol("Robert"), local.find("Bob"))
    import_archive(elsewhere, backup, PASSPHRASE)
    assert state(elsewhere)["Bob"] == (1, 1)
    maintain(local)
    assert import_archive(elsewhere, max(backup.parent.glob("*.sidelong")), PASSPHRASE).problems == []
    assert elsewhere.people() == local.people()
    assert state(elsewhere)["Robert"] == (1, 1)


def test_what_a_merge_dropped_stays_dropped(local, elsewhere, tmp_path):
    keep, other = enrol_noise(local, "Ada"), enrol_noise(local, "Aad", seeds=(1, 2))
    set_up_backups(local, tmp_path, PASSPHRASE)
    maintain(local)
    merged = local.merge(keep, other, dropped_captures=other.capture_ids[1:])
    import_archive(elsewhere, next(tmp_path.glob("*.sidelong")), PASSPHRASE)
    assert elsewhere.find("Ada").capture_ids == merged.capture_ids == (*keep.capture_ids, other.capture_ids[0])


@pytest.mark.parametrize("keeps_the_face", [True, False])
def test_a_merge_does_not_undo_a_withdrawal(local, backup, elsewhere, keeps_the_face):
    local.withdraw(local.find("007").id)
    merge = Merge.planned(local, *(local.find("007"), local.find("Ada"))[:: -1 if keeps_the_face else 1])
    assert "has since withdrawn their face: 1" in merge.summary
    merged = merge.carry_out(local)
    import_archive(elsewhere, backup, PASSPHRASE)
    assert state(local)[merged.name] == state(elsewhere)[merged.name] == (0, 2)


def test_erasing_everyone_is_deliberate_and_can_be_undone_by_choice(local, backup, monkeypatch):
    monkeypatch.setenv("SIDELONG_PASSPHRASE", PASSPHRASE)
    local.merge(local.find("007"), local.find("Ada"))
    before, cy = state(local), local.enrol("Cy")
    maintain(local)  # this one has Cy, but the next of the day takes its place
    assert "cannot be undone" in erasure_warning(local, [cy.id])
    refused = run("people", "erase", "007", "8", "Cy", input="y\n", exits=1)
    assert "Restoring a backup leaves them out" in refused.stderr
    assert "gone for good: 1" in refused.stderr
    run("people", "erase", "007", "8", "Cy", input="3\n")
    assert "--with-erased" in run("people", "import", backup).stderr
    assert names(local) == []
    run("people", "import", backup, "--only", "007")
    assert names(local) == ["Ada Lind"]
    said = run("people", "import", backup, "--with-erased").stdout
    assert said.startswith("Brought back Bob (ref 8).\nImported: 1.")
    assert "Left out" not in said
    assert state(local) == before
    assert [entry.action for entry in local.audit()].count("bring back") == 2
    assert local.former_people().find("Bob", "8") is None


def test_a_former_member_s_row_is_known_again_after_any_restore(local, backup, elsewhere, home, tmp_path):
    local.erase(local.find("007").id, local.find("Ada").id, local.enrol("Grace Hopper", ref="M-1").id)
    import_archive(elsewhere, backup, PASSPHRASE)
    assert elsewhere.former_people().find("Ada Lind", "7").same_name
    export_archive(local, tmp_path / "newer", PASSPHRASE)
    import_archive(elsewhere, tmp_path / "newer", PASSPHRASE)
    for gallery in local, elsewhere:
        find = gallery.former_people().find
        assert [find(*row).same_name for row in [("Hopper, Grace", None), ("Eve", "m-1"), ("Ada", "9")]] == [1, 0, 1]
        assert find("Grace Hopper", "M-2") is find("Eve", None) is None
        assert not any(word in repr(list(gallery._erasures.stored())) for word in ("Grace", "hopper", "M-1"))


def test_the_merges_and_removed_visits_of_earlier_formats_are_read_from_the_audit_log():
    kept, merged, erased = (f"p{number:016}" for number in range(3))
    entries = [
        {"action": "merge", "person_id": kept, "time_s": 5.0, "detail": f"from {merged}; captures: 1; visits: 0"},
        {"action": "erase", "person_id": merged, "time_s": 5.0, "detail": ""},
        {"action": "erase", "person_id": kept, "time_s": 1.0, "detail": ""},
        {"action": "bring back", "person_id": kept, "time_s": 2.0, "detail": ""},
        {"action": "remove visit", "person_id": None, "time_s": 3.0, "detail": f"out at 2026-05-04T12:00, v{7:016}"},
    ]
    assert sorted(from_audit_log({merged, erased}, entries)) == [
        Decision(kept, "bring back", 2.0),
        Decision(merged, "merge", 5.001, kept),
        Decision(erased, "erase", 0.0),
        Decision(f"v{7:016}", "erase", 3.0),
    ]


def test_a_restore_keeps_the_destinations(local, elsewhere, tmp_path):
    run("destinations", "set", "mqtt", "--address", "mqtt://127.0.0.1:1")
    export_archive(local, tmp_path / "all", PASSPHRASE)
    assert "Restored: MQTT." in import_archive(elsewhere, tmp_path / "all", PASSPHRASE).summary
    assert elsewhere.site.get("destination mqtt") == local.site.get("destination mqtt")


def test_a_badge_number_names_one_person(local):
    ada, bob = local.enrol("Ada", ref="1", membership=Membership(badge="B7")), local.enrol("Bob", ref="2")
    assert [local.with_badge(number) for number in ("b7", "1", "2")] == [ada, None, bob]
    for details in {"ref": "B7"}, {"membership": Membership(badge="2")}:
        with pytest.raises(SidelongError, match="already the badge number"):
            local.enrol("Cy", **details)


def test_someone_brought_back_does_not_get_a_badge_number_that_was_given_away(local, tmp_path):
    ada = local.enrol("Ada", ref="1", membership=Membership(badge="77"))
    export_archive(local, tmp_path / "all", PASSPHRASE)
    local.erase(ada.id)
    bob = local.enrol("Bob", membership=Membership(badge="77"))
    (problem,) = import_archive(local, tmp_path / "all", PASSPHRASE, only=["Ada"]).problems
    assert problem.startswith("Ada needs a new badge number")
    assert (local.with_badge("77"), local.with_badge("1").id) == (bob, ada.id)


def test_a_reissued_badge_does_not_name_its_former_holder_after_two_imports(local, elsewhere, tmp_path):
    ada = local.enrol("Ada", membership=Membership(badge="77"))
    export_archive(local, tmp_path / "old", PASSPHRASE)
    local.edit_people([ada.id], lambda person: (replace(person, membership=Membership(badge="78")), []))
    local.enrol("Bob", membership=Membership(badge="77"))
    export_archive(local, tmp_path / "new", PASSPHRASE)
    import_archive(elsewhere, tmp_path / "old", PASSPHRASE)
    (problem,) = import_archive(elsewhere, tmp_path / "new", PASSPHRASE).problems
    assert ("both have badge 77" in problem, elsewhere.with_badge("77")) == (True, None)


def test_a_newer_archive_after_an_older_gives_a_first_face_and_says_what_else_differs(local, elsewhere, tmp_path):
    fay, gus = local.enrol("Fay"), local.enrol("Gus")
    export_archive(local, tmp_path / "old", PASSPHRASE)
    for person in fay, gus:
        local.add_captures(person.id, [noise_capture(1)], Consent.given(local.settings))
    local.rename(fay.id, "Faye")
    export_archive(local, tmp_path / "new", PASSPHRASE)
    import_archive(elsewhere, tmp_path / "old", PASSPHRASE)
    elsewhere.withdraw(gus.id)
    assert "the archive differs: 1." in import_archive(elsewhere, tmp_path / "new", PASSPHRASE).summary
    assert [(each.name, len(elsewhere.captures(each))) for each in elsewhere.people()] == [("Fay", 1), ("Gus", 0)]


def test_a_removed_visit_comes_back_with_no_restore(local, backup, elsewhere, tmp_path):
    local.visits.record("Grace Guest")
    export_archive(local, archive := backup.with_name("copy.archive"), PASSPHRASE)
    file = local._store.database.location.file
    older = shutil.copy(file, tmp_path / "older.db")
    for visit in local.visits.read(text="grace") + local.visits.read(text="bob"):
        local.remove_visit(visit)
    for gallery in local, elsewhere:
        import_archive(gallery, archive, PASSPHRASE)
        assert {visit.name for visit in gallery.visits.read()} == {"Ada", "Ada Lind"}
    maintain(local)
    assert max(backup.parent.glob("*.sidelong")) != backup
    shutil.copy(older, file)
    with open_gallery() as reopened:
        assert {visit.name for visit in reopened.visits.read()} == {"Ada", "Ada Lind"}
