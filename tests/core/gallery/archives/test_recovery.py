"""What a machine still holds of a lost gallery reaches the gallery that is restored in its place."""

import shutil
from contextlib import contextmanager

import pytest

from core.gallery import export_archive, import_archive, open_gallery
from core.gallery.archives.backups import set_up_backups
from core.gallery.logs import Direction
from core.gallery.retention.maintenance import maintain
from tests.support.captures import enrol_noise
from tests.support.custody import PASSPHRASE, names


@pytest.fixture
def archive(local, tmp_path):
    """Holds Ada and Bob, without visits."""
    for name in "Ada", "Bob":
        enrol_noise(local, name)
    export_archive(local, tmp_path / "site", PASSPHRASE)
    return tmp_path / "site"


def lose(gallery):
    file = gallery._store.database.location.file
    return file.rename(file.with_name("aside"))


@contextmanager
def restored(location, *archives):
    with open_gallery(location) as gallery:
        for archive in archives:
            import_archive(gallery, archive, PASSPHRASE)
        gallery.refresh()
        yield gallery


def visit_ids(gallery):
    return [visit.id for visit in gallery.visits.read()]


def test_a_waiting_visit_reaches_a_restore_and_the_gallery_that_comes_back(local, archive, tmp_path):
    ada, aside = local.find("Ada"), lose(local)
    visit = local.visits.record(ada)
    with restored(tmp_path / "new", archive) as new:
        assert visit_ids(new) == [visit.id]
    aside.rename(local.label)
    local.refresh()
    assert visit_ids(local) == [visit.id]


def test_it_reaches_a_restore_of_a_restore(local, archive, elsewhere, tmp_path):
    ada, _ = local.find("Ada"), lose(local)
    visit = local.visits.record(ada)
    import_archive(elsewhere, archive, PASSPHRASE)
    export_archive(elsewhere, tmp_path / "second", PASSPHRASE)
    with restored(tmp_path / "new", tmp_path / "second") as new:
        assert visit_ids(new) == [visit.id]


def test_it_waits_for_the_archive_that_has_its_person(local, archive, tmp_path):
    eve = enrol_noise(local, "Eve")
    export_archive(local, tmp_path / "newer", PASSPHRASE)
    lose(local)
    visit = local.visits.record(eve)
    with restored(tmp_path / "new", archive) as new:
        assert visit_ids(new) == []
    with restored(tmp_path / "new", tmp_path / "newer") as new:
        assert visit_ids(new) == [visit.id]


def test_a_running_kiosk_hands_it_over_though_the_old_key_is_lost(local, archive):
    ada, _ = local.find("Ada"), lose(local)
    local.key_file.unlink()
    visit = local.visits.record(ada)
    with restored(local.label, archive) as new:
        local.refresh()
        assert visit_ids(new) == [visit.id]


def test_a_running_kiosk_hands_it_to_a_second_restore_of_the_same_archive(local, archive):
    ada, _ = local.find("Ada"), lose(local)
    with restored(local.label, archive) as first:
        lose(first)
        visit = first.visits.record(ada)
        with restored(local.label, archive) as second:
            first.refresh()
            assert visit_ids(second) == [visit.id]


def test_a_gallery_that_was_not_imported_gets_nothing(local):
    lose(local)
    local.visits.record("A guest")
    with open_gallery(local.label) as unrelated:
        local.refresh()
        assert (local.outage, visit_ids(unrelated)) == (None, [])


def test_maintenance_brings_it_once_its_person_has_been_imported_alone(local, archive, tmp_path):
    eve = enrol_noise(local, "Eve")
    export_archive(local, tmp_path / "eve", PASSPHRASE, only=eve)
    lose(local)
    visit = local.visits.record(eve)
    with restored(tmp_path / "new", archive, tmp_path / "eve") as new:
        maintain(new)
        new.refresh()
        assert visit_ids(new) == [visit.id]


def test_corrections_are_taken_over_after_what_they_replace(local, archive, tmp_path):
    ada, _ = local.find("Ada"), lose(local)
    wrong = [local.visits.record(ada, direction=Direction.OUT) for _ in range(6)]
    right = [local.visits.record(ada, replaces=each) for each in wrong]
    with open_gallery(tmp_path / "new") as new:
        paths = new._outbox.left_by([local._store.gallery_id])
    assert [path.stem.partition("-")[2] for path in paths] == [each.id for each in wrong + right]


def test_once_removed_it_reaches_no_later_restore_nor_does_the_one_it_replaced(local, archive, tmp_path):
    ada, _ = local.find("Ada"), lose(local)
    local.visits.record(ada, replaces=local.visits.record(ada, direction=Direction.OUT))
    with restored(tmp_path / "new", archive) as new:
        new.remove_visit(*new.visits.read())
        export_archive(new, tmp_path / "second", PASSPHRASE)
    with restored(tmp_path / "newer", tmp_path / "second") as newer:
        assert visit_ids(newer) == []


def test_its_file_goes_when_retention_ends(local, archive, calendar, tmp_path):
    lose(local)
    local.visits.record("A guest")
    calendar.days = local.settings.visit_retention_days + 1
    with restored(tmp_path / "new", archive) as new:
        assert (visit_ids(new), list(local.state_folder.glob("outbox/*"))) == ([], [])


def test_a_program_that_keeps_running_deletes_it_too(local, archive, calendar, tmp_path):
    lose(local)
    local.visits.record("A guest")
    with restored(tmp_path / "new", archive) as new:
        for calendar.days in range(0, local.settings.visit_retention_days + 10, 5):
            maintain(new)
    assert [*local.state_folder.glob("outbox/*"), *new.state_folder.glob("taken-over/*")] == []


def backed_up(gallery, folder):
    set_up_backups(gallery, folder, PASSPHRASE)
    maintain(gallery)
    return next(folder.glob(f"sidelong-{gallery._store.gallery_id}-*"))


def test_clearing_a_gallery_after_a_move_erases_nobody_from_its_successor(local, archive, tmp_path):
    old_backup = backed_up(local, tmp_path / "backups")
    with restored(tmp_path / "server", old_backup) as server:
        backup = backed_up(server, tmp_path / "backups")
        local.erase(*local.everyone)
        for each in backup, old_backup:
            import_archive(server, each, PASSPHRASE)
            assert names(server) == ["Ada", "Bob"]
    with restored(tmp_path / "another server", backup) as another:
        assert names(another) == ["Ada", "Bob"]


def test_the_list_of_a_copy_of_the_file_takes_nothing_from_the_original(local, archive, tmp_path):
    visit, backup = local.visits.record(local.find("Ada")), backed_up(local, tmp_path / "backups")
    with open_gallery(shutil.copy(local.label, tmp_path / "copy")) as copy:
        copy.erase(copy.find("Bob").id)
        copy.remove_visit(visit)
    assert "in another copy of this gallery: 1 (Bob" in import_archive(local, backup, PASSPHRASE).summary
    assert (names(local), visit_ids(local)) == (["Ada", "Bob"], [visit.id])


def test_a_listed_erasure_holds_though_the_new_gallery_is_in_use(local, archive):
    local.erase(local.find("Bob").id)
    lose(local)
    with open_gallery(local.label) as new:
        new.enrol("Cy")
        import_archive(new, archive, PASSPHRASE)
        assert names(new) == ["Ada", "Cy"]


def test_a_kiosk_redoes_an_erasure_that_the_restoring_machine_never_knew(local, archive, tmp_path):
    local.erase(local.find("Bob").id)
    lose(local)
    out_of_sight = local.state_folder.rename(tmp_path / "state of the kiosk")
    with restored(local.label, archive) as new:
        assert names(new) == ["Ada", "Bob"]
        out_of_sight.rename(local.state_folder)
        local.refresh()
        assert names(new) == ["Ada"]
