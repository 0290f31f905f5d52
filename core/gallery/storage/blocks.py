"""Copies of many people's records or templates under one seal, so that a large gallery starts with few, long reads.

A row is padded to a page and lies among its person's captures, so reading everyone's rows means a seek for each. The
blocks are only a cache. The write that changes or erases someone deletes their block, and whoever is in no block is
read from their rows until it is packed again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

import msgspec
from sqlalchemy import Connection, bindparam, func, select

from core.errors import StorageError
from core.gallery.errors import DamagedError
from core.gallery.storage import schema
from core.gallery.storage.database import Database
from core.gallery.storage.vault import Place, Vault, read_record

PEOPLE_PER_BLOCK = 256  # a few hundred kilobytes, which hold up other writers only briefly
MAX_TEMPLATE_BYTES = 12_000  # fits a brief `fused` template of twenty captures, without its shape
LEAST_WANTED_PER_BLOCK = 16  # with fewer wanted from each block, reading their rows is quicker
RECORDS = "records"


class Entry(msgspec.Struct, array_like=True, gc=False):
    """One row's decrypted content, with the capture ids that the person had when it was packed."""

    person_id: str
    capture_ids: tuple[str, ...]
    content: bytes


_DECODER = msgspec.msgpack.Decoder(list[Entry])
_blocks, _seats = schema.blocks.c, schema.seats.c
_LAST_SEAT = select(func.coalesce(func.max(_seats.number), -1))
_SEAT_OF = select(_seats.number).filter_by(person_id=bindparam("person_id"))
_DELETE = schema.blocks.delete().filter_by(number=bindparam("number"))


def template_subject(method: str, stamp: str) -> str:
    return f"{method} {stamp}"


def template_place(person_id: str, method: str, stamp: str, capture_ids: Sequence[str]) -> Place:
    return "template", person_id, method, stamp, *capture_ids


def seat(connection: Connection, person_id: str) -> int | None:
    """Gives a newcomer the next seat: their number in order of arrival. Returns the block that this fills, if any."""
    number: int = connection.execute(_LAST_SEAT).scalar_one() + 1
    connection.execute(schema.seats.insert(), {"person_id": person_id, "number": number})
    return number // PEOPLE_PER_BLOCK if (number + 1) % PEOPLE_PER_BLOCK == 0 else None


def drop(connection: Connection, person_id: str) -> None:
    """Deletes every block that holds anything of this person."""
    if (number := connection.scalar(_SEAT_OF, {"person_id": person_id})) is not None:
        connection.execute(_DELETE, {"number": number // PEOPLE_PER_BLOCK})


def unpacked(database: Database) -> list[int]:
    """The numbers of the blocks that are full but not stored."""
    full = (database.value(_LAST_SEAT) + 1) // PEOPLE_PER_BLOCK
    packed = {row.number for row in database.rows(select(_blocks.number).filter_by(subject=RECORDS))}
    return [number for number in range(full) if number not in packed]


def pack(connection: Connection, vault: Vault, number: int) -> None:
    """Stores one block, without damaged rows. Call it within a write, so that nobody is erased meanwhile."""
    if connection.scalar(select(_blocks.number).filter_by(number=number, subject=RECORDS)) is not None:
        return
    people, templates, first = schema.people.c, schema.templates.c, number * PEOPLE_PER_BLOCK
    seated = select(_seats.person_id).where(_seats.number.between(first, first + PEOPLE_PER_BLOCK - 1))
    entries = defaultdict[str, list[Entry]](list, {RECORDS: []})
    query = select(people.id, people.sealed).where(people.id.in_(seated)).order_by(people.sequence)
    for person_id, sealed in connection.execute(query):
        with suppress(DamagedError):
            record = vault.open(sealed, ("person", person_id))
            entries[RECORDS].append(Entry(person_id, tuple(read_record(record)["captures"]), record))
    captures = {entry.person_id: entry.capture_ids for entry in entries[RECORDS]}
    small = templates.person_id.in_(captures), func.length(templates.sealed) <= MAX_TEMPLATE_BYTES
    for person_id, method, stamp, sealed in connection.execute(select(schema.templates).where(*small)):
        with suppress(DamagedError):
            packed = vault.open(sealed, template_place(person_id, method, stamp, captures[person_id]))
            entries[template_subject(method, stamp)].append(Entry(person_id, captures[person_id], packed))
    for subject, held in entries.items():
        sealed = vault.seal(msgspec.msgpack.encode(held), _place(subject, number))
        connection.execute(schema.blocks.insert(), {"number": number, "subject": subject, "sealed": sealed})


def read(database: Database, vault: Vault, subject: str, wanted: Collection[str]) -> Iterator[Entry]:
    """Yields the blocks' entries for `wanted`, if they are many. The caller reads the others from their rows."""
    if len(wanted) < PEOPLE_PER_BLOCK:
        return
    with suppress(StorageError):  # as a format-1 gallery that may only be read has no blocks
        numbers = sorted(row.number for row in database.rows(select(_blocks.number).filter_by(subject=subject)))
        if len(wanted) < min(LEAST_WANTED_PER_BLOCK, PEOPLE_PER_BLOCK) * len(numbers):
            return
        query = select(_blocks.number, _blocks.sealed).filter_by(subject=subject)
        for number, sealed in database.rows_among(query, _blocks.number, numbers, batch=8):
            with suppress(DamagedError):
                entries = _DECODER.decode(vault.open(sealed, _place(subject, number)))
                yield from (entry for entry in entries if entry.person_id in wanted)


def _place(subject: str, number: int) -> Place:
    return "block", subject, str(number)
