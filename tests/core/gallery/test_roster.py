"""A running program follows a gallery that is replaced under it."""

import re
import shutil
from unittest.mock import patch

import pytest

from core.gallery import open_gallery
from core.gallery.errors import OfflineError
from tests.support.captures import enrol_noise
from tests.support.custody import names
from tests.support.platforms import NO_SUCH_FILE


def followed(gallery, matchable):
    gallery.refresh()
    matchable.update()
    return sorted(person.name for person in matchable.people.values())


@pytest.fixture(params=["copied over", "moved over", "pg_restore"])
def restorable(request, tmp_path):
    """A gallery's location, the way to save a copy of it, and the way to put that back."""
    copy = tmp_path / "copy"
    if request.param == "pg_restore":
        server = request.getfixturevalue("server")
        address = server.emptied_database()
        return (
            address,
            lambda: server.run("pg_dump", "-Fc", "-f", copy, "-d", address),
            lambda: server.run("pg_restore", "--clean", "-d", address, copy),
        )
    file, put = tmp_path / "gallery.db", shutil.copy if request.param == "copied over" else shutil.move
    return file, lambda: shutil.copy(file, copy), lambda: put(copy, file)


def test_a_server_that_is_half_restored_is_not_opened(server):
    address = server.emptied_database()
    open_gallery(address).close()
    server.run("psql", "-c", "ALTER TABLE visits DROP CONSTRAINT visits_person_id_fkey", "-d", address)
    with pytest.raises(OfflineError, match="not yet fully restored"):
        open_gallery(address)


@pytest.mark.parametrize("lost", ["a visit", "an enrolment"])
def test_an_erasure_after_a_restore_is_seen_and_visits_are_kept(restorable, lost):
    location, save, restore = restorable
    with open_gallery(location) as kiosk:
        ada, bob, matchable = enrol_noise(kiosk, "Ada"), enrol_noise(kiosk, "Bob"), kiosk.matchable()
        save()
        kiosk.visits.record(ada) if lost == "a visit" else enrol_noise(kiosk, "Cy")
        followed(kiosk, matchable)
        restore()
        with open_gallery(location) as desk:
            desk.erase(bob.id)  # which brings the sequence back to just what the kiosk last saw
        assert followed(kiosk, matchable) == ["Ada"]
        visit = kiosk.visits.record(ada)
        assert kiosk.outage is None
        with open_gallery(location) as desk:
            assert desk.visits.read() == [visit]


def test_another_gallery_in_its_place_is_opened_and_without_its_key_nobody_is_named(local, tmp_path):
    enrol_noise(local, "Ada")
    matchable = local.matchable()
    assert followed(local, matchable) == ["Ada"]
    with open_gallery(tmp_path / "other.db") as other:
        enrol_noise(other, "Bob")
    key = other.key_file.rename(tmp_path / "key")
    shutil.copy(tmp_path / "other.db", local._store.database.location.file)
    assert followed(local, matchable) == []
    assert "key is missing" in local.outage
    assert local.out_of_date
    key.rename(other.key_file)
    assert (followed(local, matchable), local.outage) == (["Bob"], None)
    assert not local.out_of_date
    enrol_noise(local, "Cy")
    assert names(local) == ["Bob", "Cy"]


def test_a_file_that_is_gone_for_a_while_is_a_fault_and_costs_no_visit(local, tmp_path):
    ada, file = enrol_noise(local), local._store.database.location.file
    shutil.move(file, tmp_path / "aside")
    visit = local.visits.record(ada)
    local.refresh()
    assert re.search(NO_SUCH_FILE, local.outage)
    shutil.move(tmp_path / "aside", file)
    local.refresh()
    assert (local.outage, local.visits.read()) == (None, [visit])


def test_another_kiosk_s_visit_costs_one_query_and_its_setting_arrives(gallery, location):
    ada = enrol_noise(gallery)
    gallery.change_settings(visit_gap_s=30)
    with open_gallery(location) as other:
        other.visits.record(ada)
        with patch.object(gallery._store.database, "rows", wraps=gallery._store.database.rows) as rows:
            gallery.refresh()
        assert rows.call_count == 1
        other.change_settings(visit_gap_s=40)
    gallery.refresh()
    assert gallery.settings.visit_gap_s == 40
