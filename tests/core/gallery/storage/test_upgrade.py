"""The released samples' rows, in the released tables, on each engine."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import Double, MetaData, create_engine, inspect, select

from core.errors import StorageError
from core.gallery import maintain, open_gallery
from core.gallery.storage import blocks, schema
from core.gallery.storage.database import Database
from core.gallery.storage.location import Location
from core.runtime.home import key_folder
from tests.support.custody import names, packed_ids

PEOPLE = ["Simulated Zoë", "Simulated 李雷"]


@pytest.fixture(params=["format-1", "format-2"])
def released(request, location, tmp_path):
    sample = Path(__file__).parents[1] / request.param
    key_folder().mkdir()
    shutil.copy(next(sample.glob("*.key")), key_folder())
    copy = shutil.copy(sample / "gallery.db", tmp_path)
    if location is None:
        return copy
    with (
        closing(sqlite3.connect(copy)) as file,
        create_engine("sqlite://", creator=lambda: file).connect() as source,
        closing(Database(Location.parse(location))) as database,
        database.creating() as target,
    ):
        tables = MetaData()
        tables.reflect(source)
        for column in (column for table in tables.sorted_tables for column in table.c):
            column.type = Double() if column.name.endswith("_s") else column.type.as_generic()
        tables.create_all(target)
        for table in tables.sorted_tables:
            for row in source.execute(table.select()):
                target.execute(table.insert(), row._asdict())
    return location


def layout(location):
    with closing(Database(Location.parse(location))) as database, database.transaction() as connection:
        found = inspect(connection)
        tables = {
            name: (
                {(column["name"], column["nullable"]) for column in found.get_columns(name)},
                {tuple(index["column_names"]) for index in found.get_indexes(name)} - {("ref_digest",), ("number",)},
            )
            for name in found.get_table_names()
        }
        return connection.scalar(select(schema.header.c.format_version)), tables


def test_an_upgraded_gallery_is_laid_out_as_a_new_one(released, tmp_path):
    with open_gallery(released) as gallery:
        assert all(person.may_enter and gallery.captures(person) for person in map(gallery.find, PEOPLE))
        assert [(visit.person.name, visit.kiosk) for visit in gallery.visits.read()[-2:]] == [
            (name, "desk") for name in PEOPLE[::-1]
        ]
        gallery.erase(gallery.find("007").id)
        left = gallery._store.database.rows(
            select(schema.visits.c["direction", "kiosk_digest"]).filter_by(person_id=gallery.find(PEOPLE[1]).id)
        )
        assert left == [("in", schema.kiosk_digest(gallery._store.vault, "desk"))]
    open_gallery(tmp_path / "new.db").close()
    assert layout(released) == layout(tmp_path / "new.db")


def test_maintenance_packs_the_people_of_an_upgraded_gallery(released, monkeypatch):
    monkeypatch.setattr(blocks, "PEOPLE_PER_BLOCK", 2)
    with open_gallery(released) as gallery:
        maintain(gallery)
        assert packed_ids(gallery) == {gallery.find(name).id for name in PEOPLE}


def test_an_upgrade_that_is_cut_short_changes_nothing_and_is_done_again(released, monkeypatch):
    before, create_all = layout(released), schema.TABLES.create_all

    def cut_short(connection):
        create_all(connection)
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(schema.TABLES, "create_all", cut_short)
        with open_gallery(released) as gallery:
            assert set(names(gallery)) >= set(PEOPLE)
            with pytest.raises(StorageError, match=r"disk is full.*could not be upgraded"):
                gallery.former_people()
            with pytest.raises(StorageError, match=r"disk is full.*could not be upgraded"):
                gallery.enrol("Ada")
            assert layout(released) == before
            patch.undo()
            gallery.enrol("Ada")
    assert layout(released)[0] == schema.FORMAT_VERSION
