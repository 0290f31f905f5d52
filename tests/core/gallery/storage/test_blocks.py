from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from sqlalchemy import select

from core.gallery import DamagedError, Gallery, TemplateKind, maintain
from core.gallery.storage import blocks, schema
from core.gallery.storage.vault import SALT_BYTES
from tests.support.captures import enrol_noise, noise_capture
from tests.support.custody import damage, packed_ids

KIND = TemplateKind("numbers", "1")
TEMPLATES = blocks.template_subject(*KIND)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "PEOPLE_PER_BLOCK", 2)


def five_people(gallery):
    """Two blocks, and one person in none."""
    return [enrol_noise(gallery, str(n), templates={KIND: {"value": np.array([n])}}) for n in range(5)]


def at_start(gallery):
    started = Gallery(gallery._store)
    people = started.people()
    return people, {person.name: int(each["value"][0]) for person, each in started.templates.load(KIND, people)}


def test_a_start_opens_the_rows_only_of_those_in_no_block(gallery):
    people, vault = five_people(gallery), gallery._store.vault
    with patch.object(vault, "open", wraps=vault.open) as opening:
        assert at_start(gallery) == (people, {str(n): n for n in range(5)})
    rows = [call.args[1][:2] for call in opening.call_args_list if call.args[1][0] != "block"]
    assert rows == [("person", people[4].id), ("template", people[4].id)]


def test_an_erasure_takes_the_copies_with_it_and_maintenance_packs_the_others_again(gallery):
    ids = [person.id for person in five_people(gallery)]
    gallery.erase(ids[0])
    assert packed_ids(gallery) == packed_ids(gallery, TEMPLATES) == set(ids[2:4])
    assert at_start(gallery)[1] == {str(n): n for n in range(1, 5)}
    maintain(gallery)
    assert packed_ids(gallery) == packed_ids(gallery, TEMPLATES) == set(ids[1:4])
    assert blocks.unpacked(gallery._store.database) == []


def test_an_erasure_leaves_no_salt_of_their_blocks_in_the_file(local):
    people, file = five_people(local), Path(local.label)
    salts = [row.sealed[-SALT_BYTES:] for row in local._store.database.rows(select(schema.blocks).filter_by(number=0))]
    assert [salt in file.read_bytes() for salt in salts] == [True, True]
    local.erase(people[1].id)
    assert [salt in file.read_bytes() for salt in salts] == [False, False]


def test_a_start_sees_every_change(local):
    people = five_people(local)
    local.rename(people[0].id, "Zero")
    local.templates.save(KIND, [(people[2], {"value": np.array([20])})])
    assert at_start(local)[1] == {"Zero": 0, "1": 1, "2": 20, "3": 3, "4": 4}
    maintain(local)
    local.add_captures(people[3].id, [noise_capture(1)])
    assert at_start(local)[1] == {"Zero": 0, "1": 1, "2": 20, "4": 4}


def test_a_template_is_not_given_for_other_captures_or_another_stamp(local):
    people = five_people(local)
    changed = local.add_captures(people[0].id, [noise_capture(1)])
    local.templates.save(KIND, [(changed, {"value": np.array([9])})])
    maintain(local)
    assert {person for person, _ in local.templates.load(KIND, people)} == set(people[1:])
    assert not list(local.templates.load(KIND._replace(stamp="2"), people))


def test_a_damaged_block_loses_nobody(local):
    five_people(local)
    before = at_start(local)
    damage(local, schema.blocks, number=0, subject=blocks.RECORDS)
    damage(local, schema.blocks, number=1, subject=TEMPLATES)
    assert at_start(local) == before


def test_a_damaged_row_is_not_packed_and_is_still_reported(local):
    first = enrol_noise(local, "Ada")
    damage(local, schema.people, id=first.id)
    second = enrol_noise(local, "Bob")
    assert packed_ids(local) == {second.id}
    assert Gallery(local._store).damaged_ids == {first.id}


def test_an_enrolment_stands_though_its_block_cannot_be_packed(local):
    with patch.object(blocks, "pack", side_effect=DamagedError("A page is damaged.")):
        people = five_people(local)
    assert (at_start(local)[0], blocks.unpacked(local._store.database)) == (people, [0, 1])
