"""Storing and reading captures, from which every view and template can be made again."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

from sqlalchemy import select

from core.errors import SidelongError, StorageError
from core.frame import Array
from core.gallery.errors import DamagedError
from core.gallery.person import MAX_CAPTURES, Person
from core.gallery.storage import schema
from core.gallery.storage.packing import pack_capture, pack_thumbnail, unpack_thumbnail
from core.gallery.storage.store import Store, Writer
from core.head.face import Face

log = logging.getLogger(__name__)


class PackedCapture(NamedTuple):
    content: bytes
    thumbnail: bytes

    @classmethod
    def of(cls, face: Face) -> Self:
        """Packs only the face's head region, so that no bystander is stored."""
        head = face.head_region()
        return cls(pack_capture(head), pack_thumbnail(head))


def check_capture_count(count: int) -> None:
    if count > MAX_CAPTURES:
        raise SidelongError(f"A person may have at most {MAX_CAPTURES} captures; this would make {count}.")


def write_captures(writer: Writer, person_id: str, captures: Mapping[str, PackedCapture]) -> None:
    vault = writer.store.vault
    for capture_id, capture in captures.items():
        row = {
            "person_id": person_id,
            "id": capture_id,
            "thumbnail": vault.seal(capture.thumbnail, ("thumbnail", person_id, capture_id)),
            "sealed": vault.seal(capture.content, ("capture", person_id, capture_id)),
        }
        writer.connection.execute(schema.captures.insert(), row)


def move_captures(writer: Writer, from_id: str, to_id: str, capture_ids: Sequence[str]) -> list[str]:
    """Copies captures to another person. Returns the ids of those that were not damaged."""
    vault, moved = writer.store.vault, []
    for capture_id in capture_ids:
        for row in writer.connection.execute(select(schema.captures).filter_by(person_id=from_id, id=capture_id)).all():
            with suppress(DamagedError):
                content = vault.open(row.sealed, ("capture", from_id, capture_id))
                thumbnail = vault.open(row.thumbnail, ("thumbnail", from_id, capture_id))
                write_captures(writer, to_id, {capture_id: PackedCapture(content, thumbnail)})
                moved.append(capture_id)
    return moved


def read_captures(store: Store, person: Person) -> dict[str, bytes]:
    """Reads a person's packed captures by id, oldest first, skipping damaged ones."""
    columns, found = schema.captures.c, {}
    query = select(columns.id, columns.sealed).filter_by(person_id=person.id)
    for capture_id, sealed in store.database.rows_among(query, columns.id, person.capture_ids, batch=16):
        try:
            found[capture_id] = store.vault.open(sealed, ("capture", person.id, capture_id))
        except DamagedError:
            log.warning("Capture %s of %s is damaged.", capture_id, person.id)
    return {capture_id: found[capture_id] for capture_id in person.capture_ids if capture_id in found}


def read_thumbnail(store: Store, person_id: str, capture_id: str) -> Array | None:
    query = select(schema.captures.c.thumbnail).filter_by(person_id=person_id, id=capture_id)
    with suppress(StorageError):
        if sealed := store.database.value(query):
            return unpack_thumbnail(store.vault.open(sealed, ("thumbnail", person_id, capture_id)))
    return None
