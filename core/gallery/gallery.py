"""`Gallery`, the interface through which the rest of the program reads and changes stored people."""

import math
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, replace
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import select

from core.errors import SidelongError, StorageError
from core.frame import Array
from core.gallery import clock, erasures
from core.gallery.access import Permission, may, require, require_for_groups
from core.gallery.attempts import Attempts
from core.gallery.captures import PackedCapture, check_capture_count, read_captures, read_thumbnail, write_captures
from core.gallery.clock import DAY_S, TrustedClock, longest_step_s
from core.gallery.decisions import Decision, Decisions, FormerPeople
from core.gallery.erasures import Erasures, new_decision
from core.gallery.errors import DamagedError, NoSuchPersonError, OvertakenError
from core.gallery.listing import Listing
from core.gallery.logs import AuditEntry, Visit, VisitLog, log_records
from core.gallery.matchable import Matchable
from core.gallery.person import (
    Consent,
    Membership,
    Person,
    checked_groups,
    checked_name,
    checked_ref,
    find_person,
    new_id,
    tidied,
)
from core.gallery.pin import Pin
from core.gallery.pulses import Pulses
from core.gallery.roster import Roster
from core.gallery.site import FORMER_GALLERIES, SiteRecords
from core.gallery.staff import Staff
from core.gallery.storage import schema
from core.gallery.storage.database import Database
from core.gallery.storage.deliveries import Deliveries
from core.gallery.storage.location import Location
from core.gallery.storage.outbox import Outbox
from core.gallery.storage.packing import unpack_capture
from core.gallery.storage.store import Store, Writer, audit_record
from core.gallery.templates import TemplateKind, Templates, write_template
from core.gallery.time_zone import adopt_time_zone, check_time_zone, own_time_zone
from core.head.face import Face
from core.matching.protocol import Template
from core.runtime import home
from core.settings import Settings

KEEP_TIME_EVERY_S = 900.0  # longer than maintenance's period, so that maintenance usually keeps the time
DEFAULT_GALLERY_MARK = "has-gallery"
PEOPLE_AT_ONCE = 200  # people in one write, so that no kiosk waits long for its turn


class Newcomer(NamedTuple):
    """Someone to be enrolled. Without captures they need no consent, and none is kept."""

    name: str
    captures: Sequence[Face] = ()
    consent: Consent | None = None
    ref: str | None = None
    templates: Mapping[TemplateKind, Template] = {}  # made beforehand, so that no kiosk has to make them
    membership: Membership = Membership()


class Gallery(AbstractContextManager["Gallery"]):
    """The people, with their captures, logs and settings. Safe to use from several threads and processes.

    A change is atomic, audited and on the disk when it returns.
    The properties and `person` answer from memory, as of the last change, `refresh` or `people`.
    The attributes with an underscore are private to this package: its archives and retention use them too.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.label = store.database.location.label  # the file or address, without any password
        self._roster = Roster(store)
        self._outbox = Outbox(store)
        self.templates = Templates(store)
        self.visits = VisitLog(store, self._roster, self._outbox)
        self.deliveries = Deliveries(store)
        self.pulses = Pulses(store)
        self.clock = store.clock
        self.site = SiteRecords(self._roster, self._changing)
        attempts = Attempts(store.state_folder, self.record_act)
        self.pin = Pin(self.site, attempts, self._refresh_unless_away)
        self.staff = Staff(self.site, attempts, self._refresh_unless_away)
        self.removals = 0  # counts the erasures, merges and removals made through this object
        self._erasures = Erasures(store, self._roster)
        self._listeners: dict[object, Callable[[], None]] = {}
        self._recovered_at: object = None  # the roster's `comparisons` and the former galleries, at the last recovery
        self._time_kept_s = 0.0
        self._recover_and_keep_time()

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.database.close()

    @property
    def state_folder(self) -> Path:
        """The folder for this machine's own files about this gallery."""
        return self._store.state_folder

    @property
    def key_file(self) -> Path:
        return self._store.key_file

    @property
    def everyone(self) -> Mapping[str, Person]:
        """A snapshot of all people, by id."""
        return self._roster.people

    @property
    def damaged_ids(self) -> frozenset[str]:
        """The ids of the people whose records cannot be decrypted."""
        return self._roster.damaged_ids

    @property
    def settings(self) -> Settings:
        return self._roster.settings

    @property
    def outage(self) -> str | None:
        """The reason why the database is unreachable, or None."""
        return self._store.database.outage or self._roster.fault

    @property
    def out_of_date(self) -> bool:
        """True after `offline_minutes` of outage, or while a replacement cannot be opened. Nobody is then matched."""
        return self._roster.too_old

    def refresh(self) -> None:
        """Reads other processes' changes, and stores queued log entries. It does not raise during an outage."""
        if self._roster.refresh():
            self._recover_and_keep_time()
            self._outbox.send()

    def _refresh_unless_away(self) -> None:
        if self._store.database.outage is None:
            self._roster.refresh()

    def sequence(self) -> int:
        """The sequence number of the latest write by any process."""
        return int(self._store.database.value(select(schema.header.c.sequence)))

    def keep_time(self) -> TrustedClock:
        """Advances the trusted time towards the system clock, and stores it."""
        header, now_s = schema.header, min(time.time(), self.clock.site_time_s())  # a fast clock must not purge early
        with self._store.writing() as writer:
            before = TrustedClock(writer.connection.scalar(select(header.c.clock_seen_s)) or 0.0, writer.trusted_s)
            after = before.advanced(now_s, leap_s=longest_step_s(self.settings))
            writer.connection.execute(header.update().values(clock_seen_s=now_s, clock_trusted_s=after.trusted_s))
        self.clock.follow(after.trusted_s)
        return after

    def _recover_and_keep_time(self) -> None:
        """After a restore, redoes erasures and takes over waiting visits. Even a program that only reads keeps time."""
        adopt_time_zone(self.settings.time_zone)
        with suppress(StorageError):  # it is tried again
            if (state := (self._roster.comparisons, self.site.get(FORMER_GALLERIES))) != self._recovered_at:
                self._erasures.redo()
                self._take_over_waiting_entries()
                self._recovered_at = state
            now_s = time.time()
            if min(now_s - self.clock.trusted_s, abs(now_s - self._time_kept_s)) > KEEP_TIME_EVERY_S:
                self._time_kept_s = now_s
                self.keep_time()

    def _take_over_waiting_entries(self) -> None:
        if (former_ids := self.site.get(FORMER_GALLERIES)) and (paths := self._outbox.left_by(former_ids)):
            self._erasures.keep(self._erasures.combined_with())  # only this machine may know that a visit was removed
            kept_since_s = min(time.time(), self.clock.trusted_s) - self.settings.visit_retention_days * DAY_S
            self._outbox.take_over(paths, kept_since_s=kept_since_s)

    def matchable(self) -> Matchable:
        return Matchable(self._roster)

    def changed_since(self, revision: int) -> tuple[int, dict[str, Person | None]]:
        """The current revision, and the people changed after `revision` (None if removed). 0 gives everyone."""
        return self._roster.changed_since(revision)

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], object]:
        """Calls `listener` after each change made through this object, on its thread. Returns an unsubscriber."""
        ticket = object()
        self._listeners[ticket] = listener
        return lambda: self._listeners.pop(ticket, None)

    def people(self) -> list[Person]:
        """Refreshes, and lists everyone by name, including those whose consent has expired."""
        self.refresh()
        return sorted(self._roster.people.values(), key=lambda person: (person.name.casefold(), person.enrolled_at))

    def person(self, person_id: str) -> Person | None:
        return self._roster.with_id(person_id)

    def with_ref(self, ref: str) -> Person | None:
        """The person with this ref, from memory. Names and ids do not match."""
        return self._roster.with_ref(tidied(ref))

    def with_badge(self, number: str) -> Person | None:
        """The person with this badge number, from memory. Without a badge number, their ref serves as one."""
        holders = self._roster.with_badge(tidied(number))
        return holders[0] if len(holders) == 1 else None

    def former_people(self) -> FormerPeople:
        """A look-up of the people who have been erased or merged into another record."""
        self.refresh()
        return FormerPeople(self._erasures.stored(), self.everyone)

    def called(self, name: str) -> list[Person]:
        """The people of this name in any letter case, oldest first, from memory."""
        return self._roster.called(name)

    def find(self, who: str) -> Person:
        """The person with this id, ref or name. An ambiguous name is refused."""
        self.refresh()
        return find_person(self._roster.people.values(), who)

    def captures(self, person: Person) -> dict[str, Face]:
        """Reads a person's captures by id, oldest first, skipping damaged ones. Raises if all are damaged."""
        packed = read_captures(self._store, person)
        if person.has_face and not packed:
            self.refresh()
            if self.person(person.id) is None:
                raise NoSuchPersonError
            raise DamagedError(f"The captures of {person.id} are damaged. Import a backup, or add a new capture.")
        return {capture_id: unpack_capture(content) for capture_id, content in packed.items()}

    def thumbnail(self, person: Person, capture_id: str | None = None) -> Array | None:
        """A square RGB picture of the first capture, or of the one named; None if it cannot be had."""
        if self.outage is not None or not person.has_face:
            return None
        return read_thumbnail(self._store, person.id, capture_id or person.capture_ids[0])

    def audit(self, *, limit: int | None = None) -> list[AuditEntry]:
        """The audit log, newest first."""
        return [AuditEntry.from_record(record) for record in islice(log_records(self._store, "audit"), limit)]

    def record_act(self, action: str, person_id: str | None = None, detail: str = "") -> None:
        """Audits something that changes nothing here, such as an export. The entry waits if the database is away."""
        self._outbox.post("audit", audit_record(action, person_id, detail))

    def enrol(
        self,
        name: str,
        captures: Sequence[Face] = (),
        consent: Consent | None = None,
        *,
        ref: str | None = None,
        membership: Membership | None = None,
    ) -> Person:
        """Stores one new person, without templates."""
        newcomer = Newcomer(name, captures, consent, ref, membership=membership or Membership())
        return self.enrol_many([newcomer])[0]

    def enrol_many(self, newcomers: Sequence[Newcomer], *, as_of: int | None = None) -> list[Person]:
        """Stores several new people in one transaction. It blocks other writers, so pass a few hundred at most.

        `as_of` is the store's sequence when the caller found that they are not here yet. If someone of their name has
        been stored since, `OvertakenError` says to look again.
        """
        packed = {face: PackedCapture.of(face) for face in {face for new in newcomers for face in new.captures}}
        added = Listing()  # the roster does not hold them until the write has ended
        with self._changing() as writer:
            unseen = [] if as_of is None else writer.people_changed_after(as_of)
            for new in newcomers:
                check_capture_count(len(new.captures))
                captures = {new_id("c"): packed[face] for face in new.captures}
                name, ref = checked_name(new.name), checked_ref(new.ref)
                if any(other.is_called(name) for other in unseen):
                    raise OvertakenError(f"{name} has just been enrolled elsewhere.")
                consent = self._required(new.consent, name) if captures else None
                groups, badge = checked_groups(new.membership.groups), checked_ref(new.membership.badge)
                require_for_groups(groups, self.site.get("doors"))
                membership = replace(new.membership, groups=groups, badge=badge)
                person = Person(new_id("p"), name, ref, consent, clock.now(), tuple(captures), self.clock, membership)
                self._roster.check_badge(person)
                added.check_badge(person)
                writer.add_person(person)
                write_captures(writer, person.id, captures)
                for kind, template in new.templates.items():
                    write_template(writer, person, kind, template)
                writer.audit("enrol", person.id, "attested by the operator" if consent and consent.attested else "")
                added.change({person.id: person})
        return list(added.people.values())

    def add_captures(
        self, person_id: str, captures: Sequence[Face], consent: Consent | None = None, *, as_seen: Person | None = None
    ) -> Person:
        """Adds captures to a person. `consent` is required and recorded only with their first face.

        `as_seen` is the record that the captures were checked against. If it has gained others, nothing is added.
        """
        added = {new_id("c"): PackedCapture.of(face) for face in captures}
        known = self.person(person_id)
        withdrawal = self._erasures.stored().withdrawal_of(person_id) if known and known.face_removed else None
        with self._changing() as writer:
            person = writer.person(writer.current_id(person_id) or person_id)
            person_id = person.id
            if as_seen and not set(person.capture_ids) <= set(as_seen.capture_ids):
                raise SidelongError(f"{person.name} has just been given a face elsewhere. Add this one again.")
            require_for_groups(person.membership.groups, self.site.get("doors"))
            check_capture_count(len(person.capture_ids) + len(added))
            if added and not person.has_face:
                consent = self._required(consent, person.name)
                if withdrawal and consent.given_at <= (withdrawn_at := clock.moment(withdrawal.time_s)):
                    # The clock was set back. By its date, the withdrawal would take this face too.
                    consent = replace(consent, given_at=withdrawn_at + timedelta(milliseconds=1))
                person = writer.change_person(person, consent=consent, face_removed="")
                writer.audit("consent", person_id, "attested by the operator" if consent.attested else "")
            write_captures(writer, person_id, added)
            writer.audit("add captures", person_id, " ".join(added))
            return writer.change_person(person, capture_ids=(*person.capture_ids, *added))

    def remove_capture(self, person_id: str, capture_id: str) -> Person:
        with self._changing() as writer:
            person = writer.person(person_id)
            require_for_groups(person.membership.groups, self.site.get("doors"))
            kept = tuple(other for other in person.capture_ids if other != capture_id)
            if not kept:
                raise SidelongError("This is the person's only capture. Add another first, or withdraw their face.")
            writer.connection.execute(schema.captures.delete().filter_by(person_id=person_id, id=capture_id))
            writer.audit("remove capture", person_id, capture_id)
            return writer.change_person(person, capture_ids=kept)

    def rename(self, person_id: str, name: str) -> Person:
        with self._changing() as writer:
            writer.audit("rename", person_id)
            return writer.change_person(writer.person(person_id).with_name(checked_name(name)))

    def edit_people(self, person_ids: Sequence[str], edit: Callable[[Person], tuple[Person, Collection[str]]]) -> int:
        """Changes names, refs and memberships. Returns how many people were altered.

        `edit` gets each record as it is stored, and returns the new one with the audit log's words for the changes.
        """

        def apply(writer: Writer, person_id: str) -> bool:
            before = writer.person(person_id)
            after, acts = edit(before)
            if after == before:
                return False
            if set(acts) - {"rename", "suspend"}:
                require_for_groups(after.membership.groups, self.site.get("doors"))
            if after.badge_number != before.badge_number:
                self._roster.check_badge(after)
            writer.change_person(before.with_ref(after.ref).with_name(after.name), membership=after.membership)
            for act in acts:
                writer.audit(act, person_id)
            return True

        return self._for_each(person_ids, apply)

    def renew(self, *person_ids: str) -> int:
        """Starts a new term of consent, attested by the operator. Returns how many had a consent to renew."""
        self._check_clock_for_consent()

        def renew(writer: Writer, person_id: str) -> bool:
            person = writer.person(person_id)
            if person.consent is not None:
                writer.change_person(person, consent=person.consent.renewed(self.settings))
                writer.audit("renew", person_id)
            return person.consent is not None

        return self._for_each(person_ids, renew)

    def erase(self, *person_ids: str) -> int:
        """Erases people, with their captures, templates and visits. Returns how many."""
        require(Permission.ERASE)
        stored = self._erasures.stored()

        def erase(writer: Writer, person_id: str) -> bool:
            erasures.erase(writer, new_decision(writer, person_id, "erase"))
            if (kept_id := stored.kept_id(person_id)) != person_id and kept_id not in self.everyone:
                # Restored from before a merge. A newer backup holds them under the kept record.
                writer.keep_decision(new_decision(writer, kept_id, "erase"))
            return True

        with self._removing():
            return self._for_each(person_ids, erase)

    def withdraw(self, *person_ids: str) -> int:
        """Erases their faces, and keeps their records and visits. Returns how many had a face."""
        require(Permission.ERASE)

        def withdraw(writer: Writer, person_id: str) -> bool:
            person = writer.person(person_id)
            given_s = person.consent.given_at.timestamp() if person.consent else 0.0
            erasures.remove_face(writer, person, new_decision(writer, person_id, "withdraw", not_before_s=given_s))
            return person.has_face

        with self._removing():
            return self._for_each(person_ids, withdraw)

    def remove_visit(self, visit: Visit) -> None:
        """Takes a wrong visit, or a guest's, out of the log for good. This is audited."""
        with self._removing(), self._changing() as writer:
            erasures.erase_visit(writer, visit)

    def with_withdrawals_applied(self, keep: Person, other: Person) -> tuple[Person, Person]:
        """The two records before a merge: a withdrawal by either removes the earlier faces of both."""
        decisions = Decisions(self._erasures.stored(), [Decision(other.id, "merge", math.inf, keep.id)])
        return decisions.without_removed_face(keep), decisions.without_removed_face(other)

    def merge(
        self, keep: Person, other: Person, *, dropped_captures: Collection[str] = (), repeats: Collection[str] = ()
    ) -> Person:
        """Moves the other's captures and visits to `keep`, as well as whatever arrives for it later.

        `repeats` are captures that `keep` has too. Unlike the dropped ones, they move when the merge is done again
        after a restore, since the restored `keep` may lack them.
        """
        require(Permission.MERGE)
        stored = self._erasures.stored()
        with self._removing(), self._changing() as writer:
            if [writer.person(each.id) for each in (keep, other)] != [keep, other]:
                raise SidelongError("One of the two has just been changed, so they were not merged. Try again.")
            decision = new_decision(writer, other.id, "merge")
            decision = decision._replace(kept_id=keep.id, dropped_captures=tuple(dropped_captures))
            return erasures.merge(writer, keep.id, decision, Decisions(stored, [decision]), repeats)

    def _for_each(self, person_ids: Sequence[str], act: Callable[[Writer, str], bool]) -> int:
        """Applies `act` to each person in batches, and counts True results. Among several, skips the erased."""
        person_ids, count = list(dict.fromkeys(person_ids)), 0
        for start in range(0, len(person_ids), PEOPLE_AT_ONCE):
            with self._changing() as writer:
                for person_id in person_ids[start : start + PEOPLE_AT_ONCE]:
                    try:
                        count += act(writer, person_id)
                    except NoSuchPersonError:
                        if len(person_ids) == 1:
                            raise
        return count

    @contextmanager
    def _removing(self) -> Iterator[None]:
        """Wraps writes that store decisions, and then copies those to the lists outside the database."""
        self.removals += 1
        try:
            yield
        finally:
            with suppress(StorageError):  # maintenance tries again, and reports it
                self._erasures.update_lists()

    def offer_time_zone(self) -> None:
        """Makes this machine's zone the site's, if that has none. Call it where the site is run from."""
        if not self.settings.time_zone and may(Permission.SETTINGS) and (zone := own_time_zone()):
            self.change_settings(time_zone=zone)

    def change_settings(self, **changes: Any) -> Settings:
        """Saves only the named settings, so that two operators do not undo each other's changes."""
        require(Permission.SETTINGS)
        check_time_zone(changes.get("time_zone", ""))
        with self._changing() as writer:
            try:
                stored = writer.site_record("settings") or {}
            except DamagedError:
                stored = asdict(self.settings)
            before = Settings.from_record(stored)
            after = replace(before, **changes)
            writer.set_site_record("settings", asdict(after) | stored | changes)  # keeps what a later release set
            for name, value in changes.items():
                if value != getattr(before, name):
                    shown = name if name == "consent_notice" else f"{name}: {getattr(before, name)!r} to {value!r}"
                    writer.audit("change setting", detail=shown)
        return after

    @contextmanager
    def _changing(self) -> Iterator[Writer]:
        """A write transaction, after which the roster is refreshed and the listeners are called."""
        with self._store.writing() as writer:
            yield writer
        self._roster.refresh()
        for listener in tuple(self._listeners.values()):
            listener()

    def _required(self, consent: Consent | None, name: str) -> Consent:
        if consent is None:
            raise SidelongError(f"{name} has not consented to face recognition, so no face was stored.")
        self._check_clock_for_consent()
        return consent

    def _check_clock_for_consent(self) -> None:
        self.clock.require_right()
        if Consent.given(self.settings).expires_at <= self.clock.now():
            raise SidelongError(
                "The consent would have expired already, as this computer's clock is behind the gallery's last use. "
                "Set it or, if it is right, run `sidelong maintain --trust-clock`."
            )


def open_gallery(location: str | Path | None = None, *, create: bool = True) -> Gallery:
    """Opens a SQLite file or postgresql:// address.

    The default, this user's gallery, is created on its first use even without `create`. If it is missing later it may
    only be away, and an empty one in its place would turn every member away.
    """
    keys, state = home.key_folder(), home.state_folder()
    is_first_use = location is None and not (state / DEFAULT_GALLERY_MARK).exists()
    with ExitStack() as on_failure:
        database = on_failure.enter_context(closing(Database(Location.parse(location))))
        gallery = Gallery(Store(database, key_folder=keys, state_folder=state, create=create or is_first_use))
        on_failure.pop_all()
    if is_first_use:
        with suppress(OSError):
            (state / DEFAULT_GALLERY_MARK).touch(0o600)
    return gallery
