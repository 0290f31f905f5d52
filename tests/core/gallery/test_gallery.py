import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sqlalchemy import select

from core.errors import SidelongError
from core.frame import Frame
from core.gallery import (
    Consent,
    DamagedError,
    Newcomer,
    NoSuchPersonError,
    StorageError,
    TemplateKind,
    open_gallery,
    temporary_gallery,
)
from core.gallery.storage import schema
from core.head.face import Face
from core.head.geometry import HeadPose
from core.matching.protocol import DETAIL
from tests.support.captures import enrol_noise, noise_capture
from tests.support.custody import damage, files_limited_to, files_under, names, polled

TEMPLATE_KIND = TemplateKind("lbp", "kind 1")
TEMPLATE = {"values": np.arange(6.0).reshape(2, 3)}


def described(gallery, kind=TEMPLATE_KIND):
    return [person.name for person, _ in gallery.templates.load(kind, gallery.people())]


def test_a_person_survives_a_restart_whole(gallery, location):
    faces = [noise_capture(1), noise_capture(2, depth=False)]
    newcomer = Newcomer("李雷", faces, Consent.given(gallery.settings), "007", {TEMPLATE_KIND: TEMPLATE})
    (person,) = gallery.enrol_many([newcomer])
    with open_gallery(location) as reopened:
        assert reopened.people() == [person]
        for stored, face in zip(reopened.captures(person).values(), faces, strict=True):
            np.testing.assert_array_equal(stored.frame.colour, face.frame.colour, strict=True)
            np.testing.assert_array_equal(stored.frame.depth_mm, face.frame.depth_mm, strict=True)
            np.testing.assert_array_equal(stored.pose.rotation, face.pose.rotation)
            np.testing.assert_array_equal(stored.landmarks_px, face.landmarks_px)
            assert (stored.fitted_to_depth, stored.confidence) == (face.fitted_to_depth, face.confidence)
        np.testing.assert_allclose(stored.keypoints_px, faces[1].keypoints_px)
        np.testing.assert_equal(list(reopened.templates.load(TEMPLATE_KIND, [person])), [(person, TEMPLATE)])
        assert reopened.thumbnail(person).shape == (128, 128, 3)


def test_only_the_head_is_kept_of_a_whole_scene(local):
    scene = Frame.photograph(np.zeros((480, 640, 3), np.uint8))
    face = Face(scene, HeadPose.from_angles(np.array([0.0, 0.0, 3000.0]), 0))
    (stored,) = local.captures(local.enrol("Ada", [face], Consent.given(local.settings))).values()
    assert max(stored.frame.colour.shape) < 160


def test_no_name_ref_or_picture_is_stored_in_the_clear(gallery):
    person = enrol_noise(gallery, "Augusta King", ref="badge-77", templates={TEMPLATE_KIND: TEMPLATE})
    gallery.visits.record(person)
    rows = [row for table in schema.TABLES.sorted_tables for row in gallery._store.database.rows(select(table))]
    stored = b"".join(cell if isinstance(cell, bytes) else str(cell).encode() for row in rows for cell in row)
    assert person.id.encode() in stored
    for secret in (b"Augusta", b"badge-77", b"JFIF", b"colour", TEMPLATE["values"].tobytes()):
        assert secret not in stored


def test_a_name_may_be_shared_but_a_ref_may_not(gallery):
    first, second = enrol_noise(gallery, "Иван", ref="1"), enrol_noise(gallery, "Иван", ref="2")
    with pytest.raises(SidelongError, match="already belongs"):
        enrol_noise(gallery, "Пётр", ref="1")
    assert gallery.people() == [first, second]
    gallery.erase(first.id)
    assert enrol_noise(gallery, "Пётр", ref="1").ref == "1"


def test_a_batch_with_a_bad_newcomer_stores_nobody(gallery):
    good = Newcomer("Ada", [noise_capture()], Consent.given(gallery.settings))
    with pytest.raises(SidelongError, match="not consented"):
        gallery.enrol_many([good, good._replace(consent=None)])
    assert gallery.people() == gallery.audit() == []


def test_a_template_lasts_until_the_recipe_or_the_captures_change(gallery):
    person = enrol_noise(gallery, templates={TEMPLATE_KIND: TEMPLATE})
    gallery.rename(person.id, "Augusta")
    assert described(gallery) == ["Augusta"]
    assert described(gallery, TEMPLATE_KIND._replace(stamp="kind 2")) == []
    grown = gallery.add_captures(person.id, [noise_capture(1)])
    gallery.templates.save(TEMPLATE_KIND, [(person, TEMPLATE)])  # a rebuild that began before the change
    assert gallery._store.database.rows(select(schema.templates)) == []
    gallery.templates.save(TEMPLATE_KIND, [(grown, TEMPLATE)])
    assert described(gallery) == ["Augusta"]
    shrunk = gallery.remove_capture(person.id, person.capture_ids[0])
    assert described(gallery) == []
    assert list(gallery.captures(shrunk)) == [grown.capture_ids[1]]
    with pytest.raises(SidelongError, match="only capture"):
        gallery.remove_capture(person.id, shrunk.capture_ids[0])


def test_erasure_takes_every_row_and_late_writers_add_none(gallery):
    person = enrol_noise(gallery, templates={TEMPLATE_KIND: TEMPLATE})
    gallery.visits.record(person)
    gallery.erase(person.id)
    gallery.templates.save(TEMPLATE_KIND, [(person, TEMPLATE)])
    gallery.visits.record(person)
    with pytest.raises(NoSuchPersonError):
        gallery.add_captures(person.id, [noise_capture()])
    with pytest.raises(NoSuchPersonError):
        gallery.captures(person)
    for table in (schema.people, schema.captures, schema.templates, schema.visits):
        assert gallery._store.database.rows(select(table)) == []
    assert gallery.person(person.id) is gallery.thumbnail(person) is None
    assert [(entry.action, entry.person_id) for entry in gallery.audit()] == [
        ("erase", person.id),
        ("enrol", person.id),
    ]


def test_erasure_leaves_nothing_in_the_files_that_the_key_could_open(local, home):
    def ends_of_blobs(person):
        columns = [(schema.people.c.sealed, schema.people.c.id)]
        columns += [
            (column, column.table.c.person_id) for column in (*schema.captures.c[2:], schema.templates.c.sealed)
        ]
        queries = [select(blob).where(owner == person.id) for blob, owner in columns]
        return [row[0][-16:] for query in queries for row in local._store.database.rows(query)]

    templates = {TEMPLATE_KIND: TEMPLATE | {DETAIL: np.ones(9)}}
    people = [enrol_noise(local, seeds=(seed,), templates=templates) for seed in range(30)]
    salts = {person.id: ends_of_blobs(person) for person in people}
    for person in people[::2]:
        salts[person.id] += ends_of_blobs(local.rename(person.id, "Augusta"))
    with open_gallery():  # as a window would, this keeps the journal from going when the eraser closes
        for person in people[:-1]:
            local.erase(person.id)
        on_disk = b"".join(files_under(home).values())
    assert any(salt in on_disk for salt in salts.pop(people[-1].id))
    assert not any(salt in on_disk for theirs in salts.values() for salt in theirs)


def test_damaged_records_do_not_lock_out_the_rest(gallery, location):
    ada, bob, cy = (enrol_noise(gallery, name, seeds=(1, 2), templates={TEMPLATE_KIND: TEMPLATE}) for name in "ABC")
    damage(gallery, schema.people, id=ada.id)
    damage(gallery, schema.captures, id=bob.capture_ids[0])
    damage(gallery, schema.templates, person_id=bob.id)
    with open_gallery(location) as reopened:
        assert reopened.people() == [bob, cy]
        assert reopened.damaged_ids == {ada.id}
        assert list(reopened.captures(bob)) == [bob.capture_ids[1]]
        assert described(reopened) == ["C"]
        reopened.erase(ada.id)
        assert not reopened.damaged_ids


def test_a_damaged_page_costs_one_person():
    with open_gallery() as gallery:
        people = [enrol_noise(gallery, name) for name in "ABC"]
        ((sealed,),) = gallery._store.database.rows(select(schema.people.c.sealed).filter_by(id=people[1].id))
    file = gallery._store.database.location.file
    content = bytearray(file.read_bytes())
    page = content.index(sealed[-40:]) // 4096 + 1
    start = content.index(sealed[:40])
    link = content.index(page.to_bytes(4), start)
    content[link : link + 4] = b"\x7f\xff\xff\xff"  # the row now continues on a page that does not exist
    file.write_bytes(content)
    with open_gallery() as reopened:
        assert names(reopened) == ["A", "C"]
        assert reopened.damaged_ids == {people[1].id}


def test_a_face_moved_under_another_name_does_not_open(gallery):
    ada, bob = enrol_noise(gallery, "Ada"), enrol_noise(gallery, "Bob", seeds=(1,))
    with gallery._store.writing() as writer:
        face = writer.connection.scalar(select(schema.captures.c.sealed).filter_by(person_id=bob.id))
        writer.connection.execute(schema.captures.update().filter_by(person_id=ada.id).values(sealed=face))
    with pytest.raises(DamagedError):
        gallery.captures(ada)


def test_a_full_disk_loses_nothing_and_leaves_no_half_person(local):
    ada = enrol_noise(local)
    large = [noise_capture(seed, side_px=400) for seed in range(4)]
    with files_limited_to(2_000_000), pytest.raises(StorageError, match="could not be read or written"):
        local.enrol("Bob", large, Consent.given(local.settings))
    assert local.people() == [ada]
    assert len(local._store.database.rows(select(schema.captures.c.id))) == 1
    assert len(local.captures(local.enrol("Bob", large, Consent.given(local.settings)))) == 4


def test_writers_that_start_together_share_one_gallery_and_a_follower_misses_none(location):
    def enrol_some(writer):
        with open_gallery(location) as own:
            return [enrol_noise(own, f"{writer} {number}").id for number in range(6)]

    with ThreadPoolExecutor(3) as pool:
        jobs = [pool.submit(enrol_some, writer) for writer in range(3)]
        with open_gallery(location) as gallery:
            matchable, seen = gallery.matchable(), []
            for job in jobs:
                seen += polled(gallery, matchable).changed
                job.result()
            seen += polled(gallery, matchable).changed
    assert sorted(person.id for person in seen) == sorted(person_id for job in jobs for person_id in job.result())


def test_a_follower_sees_what_another_process_does(gallery, location):
    ada, bob = enrol_noise(gallery, "Ada"), enrol_noise(gallery, "Bob")
    matchable = gallery.matchable()
    assert len(polled(gallery, matchable).changed) == 2
    assert not any(polled(gallery, matchable))
    program = (
        f"from core.gallery import open_gallery; other = open_gallery({location!r}); other.erase({ada.id!r}); "
        f"other.rename({bob.id!r}, 'Robert'); other.change_settings(method='p2ca'); other.close()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    changed, removed = polled(gallery, matchable)
    assert ([person.name for person in changed], removed) == (["Robert"], [ada.id])
    assert gallery.settings.method == "p2ca"


def test_a_listener_hears_of_a_change_once_it_shows(local):
    heard = []
    unsubscribe = local.subscribe(lambda: heard.append(len(local.everyone)))
    local.erase(enrol_noise(local).id)
    unsubscribe()
    enrol_noise(local)
    assert heard == [1, 0]


def test_changes_of_settings_add_up_and_are_audited(gallery, location):
    with open_gallery(location) as other:
        gallery.change_settings(false_match_rate=0.0001)
        other.change_settings(consent_notice="May we?", preset="tuned")
        with pytest.raises(SidelongError, match="consent_term_days"):
            other.change_settings(consent_term_days=0)
        assert (other.settings.false_match_rate, other.settings.consent_notice) == (0.0001, "May we?")
    assert [entry.detail for entry in gallery.audit()] == ["consent_notice", "false_match_rate: 0.001 to 0.0001"]


def test_what_only_a_later_release_knows_locks_nobody_out_and_is_kept(local):
    later = {"method": "eigenfaces", "preset": "quick", "colour": "green"}
    with local._store.writing() as writer:
        writer.set_site_record("settings", later)
    with open_gallery() as older:
        assert older.change_settings(backups_kept=5).preset == "tuned"
        assert older._roster.site["settings"].items() >= (later | {"backups_kept": 5}).items()


def test_a_temporary_gallery_has_no_key_on_the_disk_and_leaves_nothing(home):
    with temporary_gallery() as gallery:
        enrol_noise(gallery)
        file = gallery._store.database.location.file
        assert all(path.name.startswith(file.name) for path, content in files_under(file.parent).items() if content)
    assert not file.parent.exists()
    assert list(home.iterdir()) == []
