"""Templates: a cache of what a method makes of a person's captures."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import select

from core.gallery import schema
from core.gallery.errors import DamagedError, NoSuchPersonError
from core.gallery.packing import pack_arrays, unpack_arrays
from core.gallery.person import Person
from core.gallery.store import Store, Writer
from core.gallery.vault import Place
from core.matching.protocol import Template

READ_BATCH = 64  # a template may take a megabyte


class Recipe(NamedTuple):
    """A person has one template for each `method`. One with another `stamp` counts as missing."""

    method: str
    stamp: str


class Templates:
    def __init__(self, store: Store) -> None:
        self._store = store

    def load(self, recipe: Recipe, people: Iterable[Person]) -> Iterator[tuple[Person, Template]]:
        """Those that are up to date and whole, a few at a time. Whoever is left out needs describing again."""
        wanted, columns = {person.id: person for person in people}, schema.templates.c
        query = select(columns.person_id, columns.sealed).filter_by(method=recipe.method, stamp=recipe.stamp)
        rows = self._store.database.rows_among(query, columns.person_id, list(wanted), batch=READ_BATCH)
        for person_id, sealed in rows:
            try:
                packed = self._store.vault.open(sealed, _place(wanted[person_id], recipe))
            except DamagedError:
                continue
            yield wanted[person_id], unpack_arrays(packed)

    def save(self, recipe: Recipe, described: Iterable[tuple[Person, Template]]) -> None:
        """Drops the template of anyone who was erased, or whose captures changed, while it was being made."""
        described = list(described)
        with self._store.writing() as writer:
            for person, template in described:
                with suppress(NoSuchPersonError, DamagedError):
                    if writer.person(person.id).capture_ids == person.capture_ids:
                        write_template(writer, person, recipe, template)


def write_template(writer: Writer, person: Person, recipe: Recipe, template: Template) -> None:
    sealed = writer.store.vault.seal(pack_arrays(template), _place(person, recipe))
    key = {"person_id": person.id, "method": recipe.method}
    writer.connection.execute(schema.templates.delete().filter_by(**key))
    writer.connection.execute(schema.templates.insert(), key | {"stamp": recipe.stamp, "sealed": sealed})


def _place(person: Person, recipe: Recipe) -> Place:
    return "template", person.id, *recipe, *person.capture_ids
