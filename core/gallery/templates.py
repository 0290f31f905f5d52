"""Templates: a cache of what a method makes of a person's captures."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from sqlalchemy import bindparam, select

from core.gallery.errors import DamagedError, NoSuchPersonError
from core.gallery.person import Person
from core.gallery.storage import blocks, schema
from core.gallery.storage.packing import pack_arrays, unpack_arrays
from core.gallery.storage.store import Store, Writer
from core.gallery.storage.vault import Place
from core.matching.protocol import DETAIL, Template, in_brief

# A template takes from a kilobyte to a megabyte, so the first few that are read tell how many to read at once.
FIRST_BATCH, LARGEST_BATCH, BATCH_BYTES = 64, 1000, 4_000_000
_DELETE = schema.templates.delete().filter_by(person_id=bindparam("person_id"), method=bindparam("method"))


class TemplateKind(NamedTuple):
    """A method and its version `stamp`. A person has one template per method; an old stamp counts as missing."""

    method: str
    stamp: str


class Templates:
    def __init__(self, store: Store) -> None:
        self._store = store

    def load(
        self, kind: TemplateKind, people: Iterable[Person], *, brief: bool = False
    ) -> Iterator[tuple[Person, Template]]:
        """Yields the valid, up-to-date templates of these people. Anyone who is not yielded needs a new one."""
        for found in self._batches(kind, people):
            detailed = [] if brief else [person for person, template in found if DETAIL in template]
            yield from (each for each in found if brief or DETAIL not in each[1])
            yield from self.load_detailed(kind, detailed)

    def load_detailed(self, kind: TemplateKind, people: Sequence[Person]) -> Iterator[tuple[Person, Template]]:
        """The whole templates of those people whose template has a `DETAIL`."""
        return self._read(_detailed(kind), people)

    def save(self, kind: TemplateKind, described: Iterable[tuple[Person, Template]]) -> None:
        """Stores templates, except of anyone who was erased, or whose captures changed, while they were made."""
        described = list(described)
        with self._store.writing() as writer:
            for person, template in described:
                with suppress(NoSuchPersonError, DamagedError):
                    if writer.person(person.id).capture_ids == person.capture_ids:
                        write_template(writer, person, kind, template)
                        blocks.drop(writer.connection, person.id)

    def _batches(self, kind: TemplateKind, people: Iterable[Person]) -> Iterator[Sequence[tuple[Person, Template]]]:
        """Batches of templates without their `DETAIL`: first from the blocks, and the rest from their rows."""
        unread, store = {person.id: person for person in people}, self._store
        packed = (
            (unread.pop(entry.person_id), unpack_arrays(entry.content))
            for entry in blocks.read(store.database, store.vault, blocks.template_subject(*kind), unread)
            if entry.capture_ids == unread[entry.person_id].capture_ids
        )
        found: Sequence[tuple[Person, Template]]
        while found := list(islice(packed, LARGEST_BATCH)):
            yield found
        rest, count = iter(unread.values()), FIRST_BATCH
        while batch := list(islice(rest, count)):
            yield (found := list(self._read(kind, batch)))
            if found:
                size_bytes = sum(array.nbytes for array in found[0][1].values())
                count = min(max(BATCH_BYTES // max(size_bytes, 1), FIRST_BATCH), LARGEST_BATCH)

    def _read(self, kind: TemplateKind, people: Sequence[Person]) -> Iterator[tuple[Person, Template]]:
        wanted, columns = {person.id: person for person in people}, schema.templates.c
        query = select(columns.person_id, columns.sealed).filter_by(method=kind.method, stamp=kind.stamp)
        rows = self._store.database.rows_among(query, columns.person_id, list(wanted), batch=LARGEST_BATCH)
        for person_id, sealed in rows:
            with suppress(DamagedError):
                packed = self._store.vault.open(sealed, _place(wanted[person_id], kind))
                yield wanted[person_id], unpack_arrays(packed)


def write_template(writer: Writer, person: Person, kind: TemplateKind, template: Template) -> None:
    """Stores a template without its large `DETAIL`, and whole in a second row that a large gallery's start skips."""
    versions = {kind: in_brief(template)} | ({_detailed(kind): template} if DETAIL in template else {})
    keys = [{"person_id": person.id, "method": each.method} for each in (kind, _detailed(kind))]
    rows = [
        {
            "person_id": person.id,
            **each._asdict(),
            "sealed": writer.store.vault.seal(pack_arrays(version), _place(person, each)),
        }
        for each, version in versions.items()
    ]
    writer.connection.execute(_DELETE, keys)
    writer.connection.execute(schema.templates.insert(), rows)


def _detailed(kind: TemplateKind) -> TemplateKind:
    return kind._replace(method=f"{kind.method}, {DETAIL}")


def _place(person: Person, kind: TemplateKind) -> Place:
    return blocks.template_place(person.id, *kind, person.capture_ids)
