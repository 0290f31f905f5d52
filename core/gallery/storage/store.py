"""Opens or creates a gallery's database with its key, and provides the write transaction."""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import msgspec
from filelock import FileLock
from sqlalchemy import Connection, Table, inspect, select

from core.errors import SidelongError, StorageError
from core.gallery.access import audited_operator
from core.gallery.clock import GalleryClock
from core.gallery.decisions import Decision
from core.gallery.errors import DamagedError, NoSuchPersonError, OfflineError, RefTakenError
from core.gallery.person import MAX_NAME_CHARACTERS, Id, Person, UnixTime, new_id
from core.gallery.storage import blocks, schema
from core.gallery.storage.database import Database
from core.gallery.storage.upgrade import upgrade
from core.gallery.storage.vault import Vault, create_key, read_key, wrong_key
from core.runtime.private_files import file_errors, make_private_folder

KEY_CHECK = "\0key check"  # no ref can hold this text
NO_GALLERY = "There is no gallery at {}. Check the spelling, or enrol or import someone to make one."


class VisitRecord(TypedDict):
    id: Id
    time_s: UnixTime
    person_id: str | None
    kiosk: str
    by_hand: NotRequired[bool]  # format 1, which has none of the fields below
    direction: NotRequired[Literal["in", "out"]]
    means: NotRequired[Literal["face", "badge", "number", "guest", "hand"]]
    guessed: NotRequired[Literal[True]]  # a two-way kiosk guessed the direction
    inferred: NotRequired[tuple[float, float]]  # the longest stay and the repeat gap by which it settled the direction
    only_if: NotRequired[Literal["leaving", "first"]]
    guest: NotRequired[Annotated[str, msgspec.Meta(max_length=MAX_NAME_CHARACTERS)]]  # a name, if there is no person


class AuditRecord(TypedDict):
    id: Id
    time_s: UnixTime
    person_id: str | None
    action: str
    detail: str
    operator: str


class Store:
    """Opens or makes a gallery, and writes to it. A gallery that cannot be opened is left as it is.

    A key file is made only with a new gallery, and not if `vault` supplies a key in memory. Key and state files are
    named after the gallery's id, so those of two galleries never collide.
    """

    def __init__(
        self, database: Database, *, key_folder: Path, state_folder: Path, create: bool, vault: Vault | None = None
    ) -> None:
        self.database, self.clock = database, GalleryClock()
        self.unlisted: list[Decision] = []  # committed here, and not yet copied to the lists outside the database
        self._key_folder, self._state_folder = key_folder, state_folder
        self.former_vaults: dict[str, Vault] = {}  # by id, of the galleries that were replaced while this one ran
        if self._is_empty(database.table_names()):
            if not create:
                raise SidelongError(NO_GALLERY.format(database.location.label))
            lock = make_private_folder(state_folder) / "creating.lock"
            with file_errors("lock", lock), FileLock(lock):
                self._create(vault)
        self._load_key_and_upgrade(vault)

    @property
    def key_file(self) -> Path:
        return self._key_folder / f"{self.gallery_id}.key"

    @property
    def backup_key_file(self) -> Path:
        """Exists only on the machine that makes the daily backups."""
        return self.key_file.with_suffix(".backup")

    @property
    def state_folder(self) -> Path:
        return self._state_folder / self.gallery_id

    @property
    def digest_key(self) -> str:
        """The key for digests of former members. Unlike the gallery's key, it may be put in an archive."""
        return self.vault.digest("\0former people")[:32]

    def reopen(self) -> None:
        """Switches to the gallery that is now at this location, as after a restore. Its key must be here."""
        self.former_vaults[self.gallery_id] = self.vault
        self._load_key_and_upgrade(self.vault)

    def former_vault(self, gallery_id: str) -> Vault:
        """The key of an earlier gallery. A kiosk that has run since then holds it even if the file is lost."""
        return self.former_vaults.get(gallery_id) or read_key(self.key_file.with_stem(gallery_id))

    def _load_key_and_upgrade(self, vault: Vault | None) -> None:
        if self.database.location.file is None:
            self._refuse_half_restored()
        version = _checked_version(self.database)
        ((gallery_id, key_check),) = self.database.rows(select(schema.header.c.gallery_id, schema.header.c.key_check))
        if not str(gallery_id).isalnum():
            raise DamagedError(f"The header of the gallery at {self.database.location.label} is damaged.")
        if vault is None or vault.digest(KEY_CHECK) != key_check:
            key_file = self._key_folder / f"{gallery_id}.key"
            vault = read_key(key_file)
            if vault.digest(KEY_CHECK) != key_check:
                raise wrong_key(key_file)
        self.vault: Vault = vault  # first: once the id is set, another thread may write with it
        self.gallery_id: str = gallery_id
        self.database.leave_write_ahead_log()
        if version < schema.FORMAT_VERSION:
            with suppress(StorageError):  # one that cannot be written is still read, and a write says what is wrong
                upgrade(self.database, vault)

    def _refuse_half_restored(self) -> None:
        """Raises until pg_restore has added the foreign keys, without which an erasure would leave rows behind."""
        with self.database.transaction() as connection:
            is_whole = inspect(connection).get_foreign_keys(schema.visits.name)
        if not is_whole:
            label = self.database.location.label
            raise OfflineError(
                f"The gallery at {label} is not yet fully restored. If the restore has ended, repeat it."
            )

    def _is_empty(self, tables: list[str]) -> bool:
        if tables and schema.header.name not in tables:
            label = self.database.location.label
            raise SidelongError(f"{label} holds a database that is not a Sidelong gallery. Nothing was changed.")
        return not tables

    def _create(self, vault: Vault | None) -> None:
        """Creates the tables and the key, unless another process or machine has just done so."""
        if not self._is_empty(self.database.table_names()):
            return
        with self.database.creating() as connection:
            if not self._is_empty(inspect(connection).get_table_names()):
                return
            gallery_id, now_s = secrets.token_hex(8), time.time()
            schema.TABLES.create_all(connection, checkfirst=False)
            vault = vault or create_key(self._key_folder / f"{gallery_id}.key")
            header = schema.header.insert().values(
                format_version=schema.FORMAT_VERSION,
                gallery_id=gallery_id,
                key_check=vault.digest(KEY_CHECK),
                sequence=0,
                clock_seen_s=now_s,
                clock_trusted_s=now_s,
            )
            connection.execute(header)

    @contextmanager
    def writing(self) -> Iterator["Writer"]:
        """An exclusive write transaction: atomic, and on the disk when it ends."""
        if self.database.upgrade_fault:
            upgrade(self.database, self.vault)
        header = schema.header.c
        ours = (header.format_version == schema.FORMAT_VERSION) & (header.gallery_id == self.gallery_id)
        step = schema.header.update().where(ours).values(sequence=header.sequence + 1)
        with self.database.transaction(writing=True) as connection:
            if not connection.execute(step).rowcount:
                raise StorageError("The gallery has just been upgraded or replaced, so nothing was saved. Try again.")
            sequence, trusted_s = connection.execute(select(header.sequence, header.clock_trusted_s)).one()
            writer = Writer(connection, self, sequence, trusted_s)
            yield writer
        self.unlisted += writer.decisions
        with suppress(StorageError):  # the write stands, and maintenance tries again
            self.pack_blocks(writer.filled_blocks)

    def pack_blocks(self, numbers: Iterable[int]) -> None:
        """Packs each block in a write of its own. One with a row on a damaged page of the file is left unpacked."""
        for number in numbers:
            with suppress(DamagedError), self.writing() as writer:
                blocks.pack(writer.connection, self.vault, number)

    def open_person(self, person_id: str, sealed: bytes) -> Person:
        return Person.from_record(self.vault.open_record(sealed, ("person", person_id)), self.clock)

    def open_decision(self, person_id: str, subject: str, sealed: bytes) -> Decision:
        return msgspec.convert(self.vault.open_record(sealed, ("decision", person_id, subject)), Decision)

    def log_row(self, kind: str, record: dict[str, Any]) -> dict[str, Any]:
        """The row for a visit or an audit entry."""
        row = {"id": record["id"], "time_s": record["time_s"]}
        if kind == "visit":
            direction = record.get("direction", "in")
            row |= {"person_id": record["person_id"], "means": record.get("means")}
            row["direction"] = schema.GUESSED_OUT if direction == "out" and "guessed" in record else direction
            row["kiosk_digest"] = schema.kiosk_digest(self.vault, record["kiosk"])
        return row | {"sealed": self.vault.seal_record(record, (kind, record["id"]), shreddable="guest" in record)}


@dataclass(frozen=True)
class Writer:
    """The operations of one write transaction."""

    connection: Connection
    store: Store
    sequence: int
    trusted_s: float
    filled_blocks: list[int] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    def person(self, person_id: str) -> Person:
        """Reads a record within this write, so that it includes other processes' changes."""
        sealed = self.connection.scalar(select(schema.people.c.sealed).where(schema.people.c.id == person_id))
        if sealed is None:
            raise NoSuchPersonError
        return self.store.open_person(person_id, sealed)

    def current_id(self, person_id: str) -> str | None:
        """This id, or that of the record that it was merged into. None if neither is here."""
        tried = set()
        while self.connection.scalar(select(schema.people.c.id).filter_by(id=person_id)) is None:
            tried.add(person_id)
            decision = self.decision(person_id, "record")
            if decision is None or decision.kept_id is None or decision.kept_id in tried:
                return None
            person_id = decision.kept_id
        return person_id

    def people_changed_after(self, sequence: int) -> list[Person]:
        people = schema.people.c
        rows = self.connection.execute(select(people.id, people.sealed).where(people.sequence > sequence))
        return [self.store.open_person(*row) for row in rows]

    def add_person(self, person: Person) -> None:
        row = self._person_row(person) | {"id": person.id, "kept_since_s": self.trusted_s}
        self.connection.execute(schema.people.insert(), row)
        if (filled := blocks.seat(self.connection, person.id)) is not None:
            self.filled_blocks.append(filled)

    def change_person(self, person: Person, **changes: Any) -> Person:
        person = replace(person, **changes)
        row = self._person_row(person)
        if "consent" in changes:
            row["kept_since_s"] = self.trusted_s
        self.connection.execute(schema.people.update().where(schema.people.c.id == person.id), row)
        blocks.drop(self.connection, person.id)
        if "capture_ids" in changes:
            self.connection.execute(schema.templates.delete().where(schema.templates.c.person_id == person.id))
        return person

    def delete_person(self, person_id: str) -> None:
        """Deletes a person and leaves a tombstone. The database also deletes their captures, templates and visits."""
        blocks.drop(self.connection, person_id)
        if not self.connection.execute(schema.people.delete().where(schema.people.c.id == person_id)).rowcount:
            raise NoSuchPersonError
        self.connection.execute(schema.tombstones.insert(), {"id": person_id, "sequence": self.sequence})

    def decision(self, person_id: str, subject: str) -> Decision | None:
        query = select(schema.decisions.c.sealed).filter_by(person_id=person_id, subject=subject)
        with suppress(DamagedError):
            if (sealed := self.connection.scalar(query)) is not None:
                return self.store.open_decision(person_id, subject, sealed)
        return None

    def keep_decision(self, decision: Decision) -> None:
        """Stores a decision, unless a later one on its subject is stored."""
        if decision.supersedes(self.decision(decision.person_id, decision.subject)):
            self.replace_row(schema.decisions, schema.decision_row(self.store.vault, decision, self.sequence))
            self.decisions.append(decision)

    def site_record(self, name: str) -> Any:
        sealed = self.connection.scalar(select(schema.site.c.sealed).where(schema.site.c.id == name))
        return None if sealed is None else self.store.vault.open_record(sealed, (name,))

    def set_site_record(self, name: str, record: Any) -> None:
        for key, value in (name, record), (schema.SITE_MARK, self.sequence):
            self.replace_row(schema.site, {"id": key, "sealed": self.store.vault.seal_record(value, (key,))})

    def replace_row(self, table: Table, row: dict[str, Any]) -> None:
        """Inserts a row in place of any that has its primary key."""
        self.connection.execute(table.delete().where(*(key == row[key.name] for key in table.primary_key)))
        self.connection.execute(table.insert(), row)

    def audit(self, action: str, person_id: str | None = None, detail: str = "") -> None:
        """Logs an act in the same transaction as the act, so that neither is stored without the other."""
        record = audit_record(action, person_id, detail)
        self.connection.execute(schema.audit.insert(), self.store.log_row("audit", record))

    def _person_row(self, person: Person) -> dict[str, Any]:
        vault, people = self.store.vault, schema.people.c
        ref_digest = None if person.ref is None else vault.digest(person.ref)
        if ref_digest is not None:
            holder = self.connection.scalar(select(people.id).where(people.ref_digest == ref_digest))
            if holder not in (None, person.id):
                raise RefTakenError(f"The ref {person.ref!r} already belongs to {holder}.")
        sealed = vault.seal_record(person.to_record(), ("person", person.id), shreddable=True)
        return {"sequence": self.sequence, "ref_digest": ref_digest, "sealed": sealed}


def audit_record(action: str, person_id: str | None = None, detail: str = "") -> dict[str, Any]:
    """A new audit entry. `detail` must hold no name, not even in a file's name: the entry outlives an erasure."""
    entry = {"action": action, "person_id": person_id, "detail": detail, "operator": audited_operator()}
    return {"id": new_id("a"), "time_s": time.time(), **entry}


def _checked_version(database: Database) -> int:
    """Reads the format version, and raises if it is newer than this program's."""
    label, versions = database.location.label, database.rows(select(schema.header.c.format_version))
    if len(versions) != 1 or not isinstance(version := versions[0].format_version, int):
        raise DamagedError(f"The header of the gallery at {label} is damaged.")
    if version > schema.FORMAT_VERSION:
        raise SidelongError(
            f"The gallery at {label} has format version {version}, which is newer than this Sidelong reads "
            f"({schema.FORMAT_VERSION}). Upgrade Sidelong. Nothing was changed."
        )
    return version
