import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from core.errors import SidelongError
from core.gallery import Newcomer, OvertakenError, open_gallery
from core.gallery.storage import schema
from tests.support.captures import enrol_noise
from tests.support.custody import files_under, names
from tests.support.platforms import IS_WINDOWS, is_private


@pytest.mark.parametrize(("key", "complaint"), [(None, "missing"), ("ab" * 32, "wrong"), ("", "wrong"), ("é", "wrong")])
def test_a_missing_or_wrong_key_changes_nothing(location, home, key, complaint):
    with open_gallery(location) as gallery:
        enrol_noise(gallery)
    key_file, right = gallery.key_file, gallery.key_file.read_bytes()
    key_file.unlink() if key is None else key_file.write_text(key)
    before = files_under(home)
    with pytest.raises(SidelongError, match=complaint) as refusal:
        open_gallery(location)
    assert str(key_file) in str(refusal.value)
    assert files_under(home) == before
    key_file.write_bytes(right)
    with open_gallery(location) as gallery:
        assert names(gallery) == ["Ada"]


def test_the_key_is_apart_and_only_the_owner_reads_either(local):
    enrol_noise(local)
    key_file, folder = local.key_file, local._store.database.location.file.parent
    assert folder not in key_file.parents
    assert all(map(is_private, [key_file, *folder.iterdir()]))
    (copy := key_file.with_name("copy")).write_bytes(key_file.read_bytes())
    copy.chmod(0o644)
    copy.replace(key_file)
    open_gallery().close()
    assert is_private(key_file)


def test_a_second_gallery_does_not_take_the_first_one_s_key(local, tmp_path):
    enrol_noise(local)
    with open_gallery(tmp_path) as second, open_gallery() as first:
        assert (names(first), names(second)) == (["Ada"], [])


def test_a_newer_format_is_refused_untouched(gallery, location, home):
    with gallery._store.writing() as writer:
        writer.connection.execute(schema.header.update().values(format_version=schema.FORMAT_VERSION + 1))
    with pytest.raises(SidelongError, match="upgraded"):
        enrol_noise(gallery)
    gallery.close()
    before = files_under(home)
    with pytest.raises(SidelongError, match="newer"):
        open_gallery(location)
    assert files_under(home) == before


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear Ada, " * 100)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.execute("CREATE TABLE people (name)")
    before = files_under(tmp_path)
    for path in before:
        with pytest.raises(SidelongError, match="not a Sidelong gallery"):
            open_gallery(path)
    assert files_under(tmp_path) == before


def test_any_path_can_hold_a_gallery(tmp_path):
    path = tmp_path / ("accueil é #1" if IS_WINDOWS else "accueil é #1?") / "visages 100%.db"
    open_gallery(str(path)).close()
    assert path.stat().st_size > 0


def test_an_empty_database_or_a_missing_file_is_no_gallery_and_stays_so(location, tmp_path, home):
    for _ in range(2):
        with pytest.raises(SidelongError, match="There is no gallery at"):
            open_gallery(location or tmp_path / "absent.db", create=False)
    assert not files_under(home)
    assert not files_under(tmp_path)


@pytest.mark.parametrize("size_bytes", [0, 1, 100, 4096, 20_000])
def test_a_gallery_that_is_cut_short_is_refused_and_gets_no_new_key(local, home, size_bytes):
    enrol_noise(local)
    os.truncate(local._store.database.location.file, size_bytes)
    before = files_under(home)
    with pytest.raises(SidelongError, match=r"cut short|damaged"):
        open_gallery()
    local.refresh()
    assert local.outage
    assert files_under(home) == before


def test_commits_in_a_write_ahead_log_are_kept_when_the_gallery_leaves_that_mode(local, tmp_path):
    file = local._store.database.location.file
    with closing(sqlite3.connect(file)) as released:
        released.execute("PRAGMA journal_mode = WAL")
        released.execute("SELECT * FROM people").fetchall()
        enrol_noise(local)
        with open_gallery() as beside_it:
            assert names(beside_it) == ["Ada"]
        for suffix in ("", "-wal"):  # as a kill leaves them
            shutil.copy(f"{file}{suffix}", tmp_path)
    with open_gallery(tmp_path) as gallery, gallery._store.database.transaction() as connection:
        assert names(gallery) == ["Ada"]
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "delete"


def test_an_enrolment_is_overtaken_only_by_a_namesake_that_it_could_not_see(gallery):
    ada = enrol_noise(gallery, "Ada")
    as_of, captures = gallery.sequence(), list(gallery.captures(ada).values())
    enrol_noise(gallery, "Bob")
    with pytest.raises(OvertakenError):
        gallery.enrol_many([Newcomer("BOB", captures, ada.consent)], as_of=as_of)
    gallery.enrol_many([Newcomer("Ada", captures, ada.consent)], as_of=as_of)
    assert names(gallery) == ["Ada", "Ada", "Bob"]
