"""Nobody who was erased comes back, whatever is restored, unless the operator names them."""

import shutil

import pytest

from core.gallery import export_archive, import_archive, maintain, open_gallery, set_up_backups, temporary_gallery
from core.gallery.storage import schema
from tests.support.captures import enrol_noise
from tests.support.custody import PASSPHRASE, files_under, names

pytestmark = pytest.mark.usefixtures("quick_hashes")


@pytest.fixture
def folder(local, tmp_path):
    """Holds one backup, of Ada and Bob with a visit each."""
    for name in ("Ada", "Bob"):
        local.visits.record(enrol_noise(local, name))
    set_up_backups(local, tmp_path / "backups", PASSPHRASE)
    maintain(local)
    return tmp_path / "backups"


def restored(backup):
    with temporary_gallery() as fresh:
        import_archive(fresh, backup, PASSPHRASE)
        assert [visit.person.name for visit in fresh.visits.read()][::-1] == names(fresh)
        return names(fresh)


def test_every_backup_honours_a_later_erasure_at_once(local, folder):
    local.erase(local.find("Bob").id)
    (older,) = folder.glob("*.sidelong")
    assert restored(older) == ["Ada"]
    assert b"Bob" not in next(folder.glob("erased-*")).read_bytes()


def test_an_erasure_makes_a_backup_due_which_stands_alone(local, folder, tmp_path):
    local.erase(local.find("Bob").id)
    for _ in range(2):
        assert maintain(local) == []
    _, newest = sorted(folder.glob("*.sidelong"))
    assert restored(tmp_path / shutil.copy(newest, tmp_path)) == ["Ada"]


def test_an_erasure_while_the_drive_is_away_is_listed_when_it_is_back(local, folder):
    (older,) = folder.glob("*.sidelong")
    away = folder.rename(folder.with_name("away"))
    local.erase(local.find("Bob").id)
    away.rename(folder)
    maintain(local)
    assert restored(older) == ["Ada"]


def test_a_run_of_erasures_does_not_push_out_earlier_days(local, folder, calendar):
    (first,) = folder.glob("*.sidelong")
    local.change_settings(backups_kept=5)
    calendar.days = 2
    for _ in range(6):
        local.erase(enrol_noise(local, "Cy").id)
        maintain(local)
    assert first.exists()


def test_a_newer_archive_erases_here_too_but_not_someone_brought_back_since(gallery, elsewhere, tmp_path):
    _, bob = enrol_noise(elsewhere, "Ada"), enrol_noise(elsewhere, "Bob")
    export_archive(elsewhere, tmp_path / "older", PASSPHRASE)
    elsewhere.erase(bob.id)
    export_archive(elsewhere, tmp_path / "newer", PASSPHRASE)
    import_archive(gallery, tmp_path / "older", PASSPHRASE)
    assert "Erased here too: 1." in import_archive(gallery, tmp_path / "newer", PASSPHRASE).summary
    assert names(gallery) == ["Ada"]
    import_archive(gallery, tmp_path / "older", PASSPHRASE, only=["Bob"])
    import_archive(gallery, tmp_path / "newer", PASSPHRASE)
    assert names(gallery) == ["Ada", "Bob"]


def test_someone_brought_back_stays_through_a_restart_and_a_restore(local, folder):
    (backup,) = folder.glob("*.sidelong")
    local.erase(local.find("Bob").id)
    import_archive(local, backup, PASSPHRASE, only=["Bob"])
    with open_gallery() as reopened:
        assert names(reopened) == restored(backup) == ["Ada", "Bob"]


def test_a_lapse_elsewhere_spares_someone_who_renewed_here(local, elsewhere, tmp_path, calendar):
    elsewhere.change_settings(consent_term_days=1, consent_grace_days=2)
    ada, _ = enrol_noise(elsewhere, "Ada"), enrol_noise(elsewhere, "Bob")
    export_archive(elsewhere, tmp_path / "older", PASSPHRASE)
    import_archive(local, tmp_path / "older", PASSPHRASE)
    local.change_settings(consent_term_days=100)
    local.renew(ada.id)
    for calendar.days in (1.5, 3, 4):
        maintain(elsewhere)
    export_archive(elsewhere, tmp_path / "newer", PASSPHRASE)
    import_archive(local, tmp_path / "newer", PASSPHRASE)
    assert [person.has_face for person in elsewhere.people() + local.people()] == [False, False, True, False]


def test_an_older_copy_of_the_file_undoes_no_erasure_and_a_scratch_copy_causes_none(local, tmp_path):
    ada, bob = enrol_noise(local, "Ada"), enrol_noise(local, "Bob")
    file = local._store.database.location.file
    copy = shutil.copy(file, tmp_path / "copy.db")
    with open_gallery(shutil.copy(file, tmp_path / "scratch.db")) as scratch:
        scratch.erase(ada.id)
    local.erase(bob.id)
    shutil.copy(copy, file)
    assert names(local) == ["Ada"]
    shutil.copy(copy, file)
    with open_gallery() as reopened:
        assert list(reopened.everyone) == [ada.id]


def test_a_restore_in_place_of_a_lost_gallery_undoes_no_erasure(tmp_path):
    file, archive = tmp_path / "site.db", tmp_path / "all.sidelong"
    with open_gallery(file, create=True) as lost:
        _, eve = (enrol_noise(lost, name) for name in ("Ada", "Eve"))
        export_archive(lost, archive, PASSPHRASE)
        lost.erase(eve.id)
    file.unlink()
    with open_gallery(file, create=True) as restored:
        import_archive(restored, archive, PASSPHRASE)
        assert [each.name for each in restored.people()] == ["Ada"]


def test_an_erasure_in_a_restore_drill_spares_the_gallery_that_is_put_back(tmp_path):
    file, archive = tmp_path / "site.db", tmp_path / "all.sidelong"
    with open_gallery(file, create=True) as real:
        ada = enrol_noise(real, "Ada")
        export_archive(real, archive, PASSPHRASE)
    aside = file.rename(tmp_path / "aside.db")
    with open_gallery(file, create=True) as drill:
        import_archive(drill, archive, PASSPHRASE)
        drill.erase(ada.id)
    aside.replace(file)
    with open_gallery(file) as real:
        assert names(real) == ["Ada"]


def test_a_trial_restores_erasure_reaches_neither_the_live_gallery_nor_its_backups(local, folder, elsewhere):
    (backup,) = folder.glob("*.sidelong")
    import_archive(elsewhere, backup, PASSPHRASE)
    elsewhere.erase(elsewhere.find("Bob").id)
    maintain(elsewhere)
    import_archive(local, backup, PASSPHRASE)
    assert names(local) == restored(backup) == ["Ada", "Bob"]


def test_a_restored_gallery_lists_its_erasures_once_backups_are_resumed(folder, elsewhere, monkeypatch):
    (backup,) = folder.glob("*.sidelong")
    import_archive(elsewhere, backup, PASSPHRASE)
    elsewhere.erase(elsewhere.find("Bob").id)
    set_up_backups(elsewhere, folder, PASSPHRASE)
    monkeypatch.setattr("core.gallery.retention.maintenance.back_up_if_due", lambda *_, **__: ["The disk is full."])
    maintain(elsewhere)
    assert restored(backup) == ["Ada"]


def test_a_restore_tells_of_removed_faces_that_it_knows_too_little_of_to_keep_from_a_sheet(local, folder, elsewhere):
    (backup,) = folder.glob("*.sidelong")
    local.erase(local.find("Bob").id, enrol_noise(local, "Cy").id)
    local.withdraw(local.find("Ada").id, enrol_noise(local, "Di").id)
    assert "erased or withdrawn: 2. A sheet" in import_archive(elsewhere, backup, PASSPHRASE).summary


def test_an_erasure_after_restoring_from_before_a_merge_holds_for_the_kept_record(local, folder, elsewhere, tmp_path):
    (backup,) = folder.glob("*.sidelong")
    local.merge(enrol_noise(local, "Bob B"), local.find("Bob"))
    export_archive(local, tmp_path / "newer", PASSPHRASE)
    import_archive(elsewhere, backup, PASSPHRASE)
    elsewhere.erase(elsewhere.find("Bob").id)
    import_archive(elsewhere, tmp_path / "newer", PASSPHRASE)
    assert names(elsewhere) == ["Ada"]


def test_a_listener_that_fails_leaves_no_face_in_the_files(local, home):
    ada = enrol_noise(local)
    salt = local._store.database.rows(schema.captures.select())[0].sealed[-16:]
    local.subscribe(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        local.erase(ada.id)
    assert salt not in b"".join(files_under(home).values())
