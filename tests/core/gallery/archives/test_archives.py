import tracemalloc
import zlib
from concurrent.futures import CancelledError

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import SidelongError
from core.gallery import DamagedError, StorageError, export_archive, import_archive, open_gallery
from core.gallery.archives.container import MAGIC, ArchiveKey, ArchiveRecord, write_archive
from core.gallery.storage import schema
from core.gallery.storage.packing import pack_arrays, pack_capture
from sensors.ip.saved import Connection, save_camera, saved_cameras
from tests.support.captures import enrol_noise, noise_capture
from tests.support.custody import PASSPHRASE, damage, files_limited_to, flipped, names
from tests.support.platforms import NO_SUCH_FILE, is_private

pytestmark = pytest.mark.usefixtures("quick_hashes")


@pytest.fixture
def archive(elsewhere, tmp_path):
    """Of the gallery `elsewhere`, with three people."""
    for seed, name in enumerate(["Augusta", "Bob", "Cy"]):
        elsewhere.visits.record(enrol_noise(elsewhere, name, seeds=(seed, 9), ref=str(seed)))
    elsewhere.change_settings(visit_retention_days=400)
    elsewhere.pin.set("4711")
    export_archive(elsewhere, tmp_path / "all.sidelong", PASSPHRASE)
    return tmp_path / "all.sidelong"


def test_saved_cameras_come_back_with_a_restore(local, elsewhere, tmp_path):
    camera = Connection("rtsps://admin@camera.invalid/main", "the camera's password", fingerprint="ab" * 32)
    save_camera(local, camera, "door")
    export_archive(local, tmp_path / "all", PASSPHRASE)
    assert "Restored: cameras." in import_archive(elsewhere, tmp_path / "all", PASSPHRASE).summary
    assert saved_cameras(elsewhere) == {"door": camera}


def test_everything_moves_to_a_machine_without_the_key_and_only_once(gallery, elsewhere, archive):
    assert b"Augusta" not in archive.read_bytes()
    assert is_private(archive)
    assert (
        import_archive(gallery, archive, PASSPHRASE).summary
        == "Imported: 3. The settings were restored. Restored: PIN."
    )
    assert import_archive(gallery, archive, PASSPHRASE).summary == "Imported: 0. Already here: 3."
    assert gallery.people() == elsewhere.people()
    assert gallery.visits.read() == elsewhere.visits.read()
    assert gallery.settings == elsewhere.settings
    assert set(elsewhere.audit()[1:]) < set(gallery.audit())
    assert elsewhere.audit()[0].action == "export"
    assert gallery.pin.unlock("4711")
    bob = gallery.find("Bob")
    np.testing.assert_array_equal(gallery.captures(bob)[bob.capture_ids[0]].frame.colour, noise_capture(1).frame.colour)


def test_a_gallery_in_use_keeps_its_settings_and_its_refs(local, archive):
    enrol_noise(local, "Dee", ref="1")
    (problem,) = import_archive(local, archive, PASSPHRASE).problems
    assert "Bob was left out" in problem
    assert names(local) == ["Augusta", "Cy", "Dee"]
    assert (local.settings.visit_retention_days, local.pin.is_set) == (90, False)


def test_an_erased_person_comes_back_only_when_asked_for(gallery, archive):
    import_archive(gallery, archive, PASSPHRASE)
    for name in ("Bob", "Cy"):
        gallery.erase(gallery.find(name).id)
    assert len(import_archive(gallery, archive, PASSPHRASE).erased) == 2
    assert (names(gallery), len(gallery.visits.read())) == (["Augusta"], 1)
    import_archive(gallery, archive, PASSPHRASE, only=["bob"])
    assert (names(gallery), len(gallery.visits.read())) == (["Augusta", "Bob"], 2)
    gallery.erase(gallery.find("Bob").id)
    assert names(gallery) == ["Augusta"]


def test_erasures_travel_so_that_an_older_archive_does_not_undo_them(local, elsewhere, archive, tmp_path):
    elsewhere.erase(elsewhere.find("Bob").id)
    export_archive(elsewhere, tmp_path / "newer", PASSPHRASE)
    for path in (tmp_path / "newer", archive):
        import_archive(local, path, PASSPHRASE)
    assert names(local) == ["Augusta", "Cy"]


def test_someone_erased_during_an_export_is_no_problem(local, elsewhere, archive):
    bob = elsewhere.find("Bob")
    exported = export_archive(elsewhere, archive, PASSPHRASE, progress=lambda done, _: done or elsewhere.erase(bob.id))
    assert (exported.people, exported.problems) == (2, [])


def test_one_person_s_archive_holds_nothing_of_the_others(local, elsewhere, archive):
    before, cy = archive.read_bytes(), elsewhere.find("Cy")
    for passphrase in (PASSPHRASE, "another passphrase"):
        with pytest.raises(SidelongError, match="one person cannot replace it"):
            export_archive(elsewhere, archive, passphrase, only=cy)
    assert archive.read_bytes() == before
    archive = archive.with_name("one.sidelong")
    for _ in range(2):
        export_archive(elsewhere, archive, PASSPHRASE, only=cy)
    import_archive(local, archive, PASSPHRASE)
    assert (names(local), len(local.visits.read()), local.pin.is_set) == (["Cy"], 1, False)
    assert {entry.person_id for entry in local.audit()} == {local.find("Cy").id, None}


def test_an_import_repairs_what_is_damaged_and_keeps_what_is_newer(gallery, location, archive):
    import_archive(gallery, archive, PASSPHRASE)
    augusta, bob, _ = gallery.people()
    augusta, bob = gallery.add_captures(augusta.id, [noise_capture()]), gallery.rename(bob.id, "Bobby")
    damage(gallery, schema.people, id=augusta.id)
    damage(gallery, schema.captures, id=bob.capture_ids[0])
    with open_gallery(location) as reopened:
        assert import_archive(reopened, archive, PASSPHRASE).repaired == 2
        assert reopened.people()[:2] == [augusta, bob]
        assert [len(reopened.captures(person)) for person in reopened.people()] == [3, 2, 2]


def test_an_import_reports_as_done_only_those_who_are_stored(local, archive):
    counts = []
    import_archive(local, archive, PASSPHRASE, progress=lambda done, _: counts.append((done, len(names(local)))))
    assert counts
    assert all(done == stored for done, stored in counts)


def test_a_stopped_import_can_be_run_again(local, elsewhere, archive, monkeypatch):
    monkeypatch.setattr("core.gallery.archives.importing.ROWS_PER_WRITE", 1)

    def stop_at_the_second(done, _):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        import_archive(local, archive, PASSPHRASE, progress=stop_at_the_second)
    assert names(local) == ["Augusta"]
    import_archive(local, archive, PASSPHRASE)
    assert local.visits.read() == elsewhere.visits.read()


def test_a_wrong_passphrase_or_file_is_named(local, archive, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8" * 50)
    (tmp_path / "newer").write_bytes(MAGIC + b"\0\x63" + bytes(100))
    for name, complaint in [("photo.jpg", "not a Sidelong"), ("newer", "a newer"), ("absent", NO_SUCH_FILE)]:
        with pytest.raises(SidelongError, match=f"{name}.*{complaint}"):
            import_archive(local, tmp_path / name, PASSPHRASE)
    with pytest.raises(SidelongError, match="passphrase is wrong"):
        import_archive(local, archive, PASSPHRASE.upper())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(where=st.floats(0, 1, exclude_max=True), cut=st.booleans())
def test_an_archive_that_is_cut_or_altered_anywhere_changes_nothing(local, archive, where, cut):
    content, spoilt = archive.read_bytes(), archive.with_name("spoilt")
    at = int(where * len(content))
    spoilt.write_bytes(content[:at] if cut else flipped(content, at))
    with pytest.raises(SidelongError, match="spoilt"):
        import_archive(local, spoilt, PASSPHRASE)
    assert local.people() == local.audit() == []


def test_salvage_takes_the_people_who_are_whole(local, archive):
    content = archive.read_bytes()
    archive.write_bytes(flipped(content, len(content) // 2)[:-5])
    assert len(import_archive(local, archive, PASSPHRASE, salvage=True).problems) == 2
    assert names(local) == ["Augusta", "Cy"]


def test_limits_refuse_in_little_memory(local, elsewhere, archive, monkeypatch):
    person = elsewhere.find("Bob").to_record()
    bomb = zlib.compress(pack_arrays({"colour": np.zeros((4000, 4000, 3), np.uint8)}), 1)
    write_archive(archive, ArchiveKey.of(PASSPHRASE), [ArchiveRecord("person", person, [bomb, bomb])])
    tracemalloc.start()
    try:
        with pytest.raises(DamagedError, match="damaged records"):
            import_archive(local, archive, PASSPHRASE)
        monkeypatch.setattr("core.gallery.archives.container.MAX_ARCHIVE_BYTES", archive.stat().st_size - 1)
        with pytest.raises(SidelongError, match="GB that an archive may be"):
            import_archive(local, archive, PASSPHRASE)
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("change", [{"name": "A" * 201}, {"name": 5}, {"id": "../x"}, {"captures": []}, {"consent": 0}])
def test_a_record_that_is_well_sealed_but_malformed_is_refused(local, elsewhere, tmp_path, change):
    record = ArchiveRecord("person", enrol_noise(elsewhere).to_record() | change, [pack_capture(noise_capture())])
    write_archive(tmp_path / "odd", ArchiveKey.of(PASSPHRASE), [record])
    with pytest.raises(DamagedError):
        import_archive(local, tmp_path / "odd", PASSPHRASE)


def test_an_export_never_spoils_the_file_that_is_there(local, elsewhere, archive):
    before, letter = archive.read_bytes(), archive.with_name("letter.txt")
    letter.write_text("Dear Ada")
    with pytest.raises(SidelongError, match="Did you mean to import"):
        export_archive(local, archive, PASSPHRASE)
    with pytest.raises(SidelongError, match="not an archive"):
        export_archive(elsewhere, letter, PASSPHRASE)
    elsewhere.add_captures(elsewhere.find("Cy").id, [noise_capture(seed, side_px=400) for seed in range(3)])
    with files_limited_to(2_000_000), pytest.raises(StorageError, match="Cannot write"):
        export_archive(elsewhere, archive, PASSPHRASE)
    assert set(archive.parent.iterdir()) == {archive, letter}
    assert archive.read_bytes() == before


def test_one_persons_archive_carries_the_removal_of_their_visits_alone(local, elsewhere, archive):
    import_archive(local, archive, PASSPHRASE)
    for visit in elsewhere.visits.read():
        elsewhere.remove_visit(visit)
    export_archive(elsewhere, archive.with_name("one"), PASSPHRASE, only=elsewhere.find("Cy"))
    for path in archive.with_name("one"), archive:
        import_archive(local, path, PASSPHRASE)
        assert sorted(visit.name for visit in local.visits.read()) == ["Augusta", "Bob"]


def test_an_import_says_that_it_left_out_a_renewal(local, elsewhere, archive):
    import_archive(local, archive, PASSPHRASE)
    elsewhere.renew(elsewhere.find("Cy").id)
    export_archive(elsewhere, archive, PASSPHRASE)
    assert "the archive differs: 1." in import_archive(local, archive, PASSPHRASE).summary
