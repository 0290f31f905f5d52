import shutil
import threading

import pytest

from core.gallery import MaintenanceThread, import_archive, last_backup_at, maintain, set_up_backups
from core.gallery.storage import schema
from tests.support.captures import enrol_noise
from tests.support.custody import PASSPHRASE, damage, files_under, names


@pytest.fixture
def folder(local, tmp_path, quick_hashes):
    local.visits.record(enrol_noise(local))
    local.change_settings(backups_kept=3)
    set_up_backups(local, tmp_path / "backups", PASSPHRASE)
    return tmp_path / "backups"


def serials(folder):
    return sorted(int(path.name.split("-")[2]) for path in folder.glob("sidelong-*"))


def test_a_backup_restores_with_the_passphrase_alone(local, folder, elsewhere, home):
    assert last_backup_at(local) is None
    assert maintain(local) == []
    assert last_backup_at(local) is not None
    assert PASSPHRASE.encode() not in b"".join(files_under(home).values())
    people, visits = local.people(), local.visits.read()
    local.close()
    shutil.rmtree(home)
    import_archive(elsewhere, next(folder.glob("*.sidelong")), PASSPHRASE)
    assert (elsewhere.people(), elsewhere.visits.read(), elsewhere.settings) == (people, visits, local.settings)
    assert "Set up backups again" in maintain(elsewhere)[0]


def test_one_is_made_each_day_and_the_oldest_go_whatever_the_clock_says(local, folder, calendar):
    (folder / "notes.txt").write_text("not ours")
    for calendar.days, expected in [(0, [1]), (0.5, [1]), (1.1, [1, 2]), (4000, [1, 2, 3]), (-9000, [2, 3, 4])]:
        maintain(local)
        assert serials(folder) == expected
    assert (folder / "notes.txt").exists()


def test_a_new_gallery_does_not_rotate_out_the_backups_of_a_lost_one(local, folder, elsewhere, calendar):
    maintain(local)
    (precious,) = folder.iterdir()
    elsewhere.change_settings(backups_kept=2)
    set_up_backups(elsewhere, folder, PASSPHRASE)
    warnings = []
    for calendar.days in range(0, 8, 2):
        warnings.append("".join(maintain(elsewhere)))
    assert precious.exists()
    assert serials(folder) == [1, 4, 5]
    assert (warnings[0], precious.name in warnings[-1]) == ("", True)


def test_the_last_complete_backup_outlasts_damage(local, folder, calendar):
    maintain(local)
    damage(local, schema.captures, person_id=local.find("Ada").id)
    for calendar.days in range(2, 12, 2):
        assert "lacks damaged records" in maintain(local)[0]
    assert serials(folder) == [1, 4, 5, 6]


def test_a_backup_that_was_cut_off_before_it_was_recorded_is_made_again(local, folder, calendar, monkeypatch):
    def refuse(*_):
        raise PermissionError

    calendar.days += 1.1
    with monkeypatch.context() as holding:
        holding.setattr("core.gallery.archives.backups.rename", refuse)
        assert "Cannot back up" in " ".join(maintain(local))
    assert not maintain(local)
    assert "incomplete" not in max(folder.glob("*.sidelong")).name


def test_a_new_passphrase_takes_effect_at_once(local, folder, elsewhere):
    maintain(local)
    set_up_backups(local, folder, "another passphrase")
    maintain(local)
    import_archive(elsewhere, max(folder.iterdir()), "another passphrase")
    assert names(elsewhere) == ["Ada"]


def test_a_missing_drive_is_reported(local, folder):
    folder.rmdir()
    assert "is missing" in maintain(local)[0]
    assert not folder.exists()


def test_a_backup_that_is_stopped_leaves_no_file(local, folder):
    stop = threading.Event()
    stop.set()
    assert maintain(local, stop) == []
    assert list(folder.iterdir()) == []


def test_the_maintenance_backs_up_as_soon_as_a_folder_is_set(local, tmp_path, quick_hashes):
    backed_up = threading.Event()
    local.subscribe(lambda: last_backup_at(local) and backed_up.set())
    with MaintenanceThread(local):
        set_up_backups(local, tmp_path, PASSPHRASE)
        assert backed_up.wait(30)
    assert serials(tmp_path) == [1]
    assert "maintenance" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(
    ("restored", "only", "left"), [(2, None, [4, 5, 6]), (1, None, [1, 2, 4, 5, 6]), (2, ["Ada"], [1, 2, 4, 5, 6])]
)
def test_backups_from_before_a_restore_rotate_out_unless_they_hold_more(
    local, folder, elsewhere, calendar, restored, only, left
):
    for calendar.days in 0, 2:
        maintain(local)
    import_archive(elsewhere, next(folder.glob(f"*-{restored:05}-*")), PASSPHRASE, only=only)
    elsewhere.change_settings(backups_kept=3)
    set_up_backups(elsewhere, folder, PASSPHRASE)
    calendar.days = 4
    assert (maintain(elsewhere), serials(folder)) == ([], [1, 2, 3])
    for calendar.days in 6, 8, 10:
        warnings = maintain(elsewhere)
    assert (serials(folder), bool(warnings)) == (left, 1 in left)


def test_a_trial_restore_deletes_none_of_the_running_gallerys_backups(local, folder, elsewhere):
    maintain(local)
    local.erase(local.called("Ada")[0].id)
    maintain(local)
    import_archive(elsewhere, next(folder.glob("*-00002-*")), PASSPHRASE)
    set_up_backups(elsewhere, folder, PASSPHRASE)
    elsewhere.change_settings(backups_kept=2)
    maintain(elsewhere)
    elsewhere.erase(elsewhere.enrol("Cy").id)
    maintain(elsewhere)
    assert serials(folder) == [1, 2, 3, 4]
