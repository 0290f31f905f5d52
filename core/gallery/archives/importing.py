"""Bringing an archive into a gallery. Each person arrives whole, and an import that was stopped can be run again."""

import time
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import select

from core.errors import StorageError
from core.gallery import clock
from core.gallery.access import Permission, require
from core.gallery.archives.backups import gallery_id_in_name, inherit_backups
from core.gallery.archives.container import ArchiveReader, ArchiveRecord
from core.gallery.archives.contents import Contents, read_contents, valid_records
from core.gallery.archives.exporting import Progress
from core.gallery.captures import PackedCapture, read_captures, write_captures
from core.gallery.decisions import Decision, Decisions
from core.gallery.erasures import decisions_beside, new_decision
from core.gallery.errors import DamagedError, RefTakenError
from core.gallery.gallery import Gallery
from core.gallery.person import Person, find_person
from core.gallery.site import FORMER_GALLERIES
from core.gallery.storage import schema
from core.gallery.storage.outbox import LOGS, write_log_records
from core.gallery.storage.packing import pack_thumbnail
from core.gallery.storage.store import Writer
from core.head.face import Face
from core.settings import Settings

ROWS_PER_WRITE = 100  # rows of people and captures: about 15 MB, so that no kiosk waits long for its turn
MAX_LABELS = 10
SITE_RECORD_NAMES = {"pin": "PIN", "destination mqtt": "MQTT", "destination webhook": "webhook", "doors": "door rules"}
SITE_RECORD_NAMES |= {"exported_time": "note of exported hours"}


class ErasedPerson(NamedTuple):
    person: Person
    erased_at: datetime


@dataclass
class Imported:
    """The result of an import. `erased` were skipped; `redone` counts the decisions applied here, by action."""

    added: int = 0
    repaired: int = 0
    present: int = 0
    differing: int = 0  # here already, with details, captures or a consent that are not the archive's
    erased: list[ErasedPerson] = field(default_factory=list)
    redone: Counter[str] = field(default_factory=Counter)
    restored: list[str] = field(default_factory=list)  # the site's records, by name
    unrestored: list[str] = field(default_factory=list)
    lacks_destinations: bool = False
    spared: list[Person] = field(default_factory=list)  # still here, though a list beside the archive removes them
    unknown_removals: int = 0  # erasures and withdrawals of people who are newer than the archive
    problems: list[str] = field(default_factory=list)

    def count_in(self, later: "Imported", chosen_ids: Container[str]) -> None:
        """Adds the result of a later import, which brought back some of the erased."""
        self.added += later.added
        self.erased = [each for each in self.erased if each.person.id not in chosen_ids]
        self.redone += later.redone
        self.problems += later.problems

    @property
    def needs_attention(self) -> bool:
        return any([self.erased, self.unrestored, self.lacks_destinations, self.spared, self.unknown_removals])

    @property
    def summary(self) -> str:
        counts = {
            "Repaired": self.repaired,
            "Already here": self.present,
            "Left out as erased": len(self.erased),
            "Erased here too": self.redone["erase"],
            "Merged as before": self.redone["merge"],
            "Without their face, as consent was withdrawn or ran out": self.redone["face"],
        }
        sentences = [f"Imported: {self.added}.", *(f"{label}: {count}." for label, count in counts.items() if count)]
        if self.differing:
            sentences.append(
                f"Left as they are here, though the archive differs: {self.differing}. To get the archive's records, "
                "import it into a new gallery."
            )
        if "settings" in self.restored:
            sentences.append("The settings were restored.")
        if others := [SITE_RECORD_NAMES.get(name, name) for name in self.restored if name != "settings"]:
            sentences.append(f"Restored: {', '.join(others)}.")
        if left := [SITE_RECORD_NAMES.get(name, name) for name in self.unrestored]:
            sentences.append(f"Not restored, as this gallery is in use: {', '.join(left)}.")
        if self.spared:
            labels = ", ".join(each.label for each in self.spared[:MAX_LABELS]) + ", …" * bool(self.spared[MAX_LABELS:])
            sentences.append(
                f"Kept, though erased or withdrawn in another copy of this gallery: {len(self.spared)} ({labels}). "
                "If they asked for that, do it here too."
            )
        if self.unknown_removals:
            sentences.append(
                f"Enrolled after this archive, and since erased or withdrawn: {self.unknown_removals}. A sheet would "
                "add their faces again, so remove their rows or import the newest backup too."
            )
        if self.lacks_destinations:
            sentences.append("An archive of this age holds no webhook or MQTT settings, so set those again.")
        return " ".join(sentences)


def import_archive(
    gallery: Gallery,
    path: Path,
    passphrase: str,
    *,
    only: Sequence[str] | None = None,
    salvage: bool = False,
    progress: Progress | None = None,
) -> Imported:
    """Adds an archive's people, and carries out the decisions that it, or a list beside it, records.

    `only` holds ids, refs or names in the archive, and is the one way to bring back people who were erased.
    A damaged archive changes nothing, unless `salvage` asks for what is whole in it.
    `progress` counts only people who have been stored.
    """
    require(Permission.IMPORT)
    reader = ArchiveReader(path, passphrase)
    contents = read_contents(reader)
    if contents.problems and not salvage:
        remedy = "Nothing was changed. Import it with the salvage option to take what is whole in it."
        raise DamagedError(" ".join([*contents.problems, remedy]))
    gallery.refresh()
    is_restore = only is None and not gallery.everyone
    imported, done, erasures = Imported(), 0, gallery._erasures
    origins = contents.origins or list(filter(None, [gallery_id_in_name(path)]))
    of_lost_gallery = erasures.listed_for_location(origins if gallery.everyone else ["*"])
    beside = decisions_beside(path, retired_ids=origins[1:])
    spared_ids = erasures.spared_from(beside)
    heeded = (each for each in beside if each.person_id not in spared_ids)
    decisions = erasures.combined_with(contents.decisions, heeded, of_lost_gallery)
    chosen = None if only is None else _chosen(contents, only, decisions)
    if chosen is None:
        imported.redone += erasures.carry_out(decisions)
    batches, removed = _PersonBatches(gallery, imported, decisions, chosen or {}), decisions.visit_ids
    try:
        for record, faces in valid_records(reader, imported.problems):
            if record.kind == "person":
                if progress:
                    progress(done - len(batches.waiting), len(contents.people))
                done += 1
                if chosen is None or record.content["id"] in chosen:
                    batches.take(record, faces)
            elif record.kind == "site" and chosen is None:
                if not gallery.everyone:
                    imported.restored = _restore_site(gallery, record.content)
                    imported.lacks_destinations = contents.lacks_destinations
                imported.unrestored = [
                    name
                    for name, value in sorted(record.content.items())
                    if name not in ("settings", "exported_time", *imported.restored) and value != gallery.site.get(name)
                ]
            elif record.kind in LOGS:
                batches.store()  # as a visit needs its person
                entries = [entry for entry in record.content if chosen is None or entry["person_id"] in chosen]
                with gallery._store.writing() as writer:
                    write_log_records(writer, record.kind, [each for each in entries if each["id"] not in removed])
    finally:
        batches.store()  # an import that is stopped keeps the people that it has read
    gallery.refresh()
    decisions = erasures.combined_with(decisions, _with_digests(gallery, decisions, contents.people))
    imported.redone += erasures.carry_out(decisions, among=chosen)
    kept_ids = set(map(decisions.kept_id, chosen or ()))
    erasures.keep(each for each in decisions if chosen is None or decisions.kept_id(each.person_id) in kept_ids)
    spared = filter(None, map(gallery.person, sorted(spared_ids)))
    imported.spared = [each for each in spared if beside.erasure_of(each.id) or beside.face_removal_due(each)]
    imported.unknown_removals = len(_unknown_removals(gallery, decisions, contents)) if is_restore else 0
    if is_restore and not imported.problems:
        inherit_backups(gallery, path)
    if chosen is None:
        former = dict.fromkeys(set(origins) - {gallery._store.gallery_id}, time.time())
        gallery.site.update(FORMER_GALLERIES, lambda earlier: (earlier or {}) | former)
    with gallery._changing() as writer:
        writer.audit("import archive", detail=imported.summary)
    with suppress(StorageError):  # maintenance tries again, and reports it
        erasures.update_lists()
    return imported


def _chosen(contents: Contents, whos: Sequence[str], decisions: Decisions) -> dict[str, str]:
    """Maps the ids of the named people's records, merged ones included, to the id of the record that was kept."""
    by_id = {person.id: person for person in contents.people}
    ends = {each: [step for step in decisions.merge_path(each) if step in by_id][-1] for each in by_id}
    wanted = {ends[(by_id.get(who) or find_person(contents.people, who)).id] for who in whos}
    return {person_id: end for person_id, end in ends.items() if end in wanted}


def _unknown_removals(gallery: Gallery, decisions: Decisions, contents: Contents) -> set[str]:
    """The ids of those who were erased or withdrew, and of whom no record or digest is left to hold a sheet's row."""
    known = {*gallery.everyone, *Decisions(contents.decisions).ids, *decisions.visit_ids}
    known.update(each.person_id for each in decisions if each.digests)
    return {each.person_id for each in decisions if each.action in ("erase", "withdraw")} - known


def _with_digests(gallery: Gallery, decisions: Decisions, people: Sequence[Person]) -> Iterator[Decision]:
    """Adds digests from the archive's records to the decisions, as the lists beside the backups have none."""
    for person in people:
        if (decision := decisions.on_record(person.id)) and decision.action != "bring back":
            yield decision.with_digests_of(person, gallery._store.digest_key)


class _PersonBatches:
    """Stores an archive's people in batches, as each write waits for the disk."""

    def __init__(self, gallery: Gallery, imported: Imported, decisions: Decisions, chosen: Mapping[str, str]) -> None:
        self._gallery, self._imported, self._decisions, self._chosen = gallery, imported, decisions, chosen
        self._merged_here, self._here_before = gallery._erasures.stored(), gallery.everyone
        self.waiting: list[tuple[Person, dict[str, PackedCapture]]] = []

    def take(self, record: ArchiveRecord, faces: Sequence[Face]) -> None:
        archived, gallery = Person.from_record(record.content, self._gallery.clock), self._gallery
        person = self._decisions.without_removed_face(archived)
        packed = map(PackedCapture, record.attachments, map(pack_thumbnail, faces))
        captures = dict(zip(person.capture_ids, packed, strict=True)) if person.has_face else {}
        if (current := gallery.person(person.id)) and person.has_face and _never_had_a_face(current):
            _give_first_face(gallery, person, captures, self._imported)
        elif person.id in gallery.everyone or person.id in gallery.damaged_ids:
            with self._reporting_ref_clash(person):
                _repair(gallery, person, captures, self._imported)
        elif any(each in self._here_before for each in self._merged_here.merge_path(person.id)):
            self._imported.present += 1
        elif (erasure := self._decisions.erasure_of(person.id)) and person.id not in self._chosen:
            self._imported.erased.append(ErasedPerson(person, clock.moment(erasure.time_s)))
        else:
            self._imported.redone["face"] += archived.has_face and not person.has_face
            self.waiting.append((person, captures))
        if sum(1 + len(theirs) for _, theirs in self.waiting) >= ROWS_PER_WRITE:
            self.store()

    def store(self) -> None:
        waiting, self.waiting = self.waiting, []
        if waiting:
            with self._gallery._store.writing() as writer:
                for person, captures in waiting:
                    with self._reporting_ref_clash(person):
                        self._add(writer, person, captures)

    def _add(self, writer: Writer, person: Person, captures: Mapping[str, PackedCapture]) -> None:
        decisions, stored = self._decisions, writer.decision(person.id, "record")
        if writer.connection.scalar(select(schema.people.c.id).filter_by(id=person.id)) is not None:
            self._imported.present += 1
            return
        if stored and stored.action == "erase" and decisions.lacks(stored):  # erased since the import began
            self._imported.erased.append(ErasedPerson(person, clock.moment(stored.time_s)))
            return
        holder = self._gallery.with_ref(person.ref) if person.ref else None
        if holder and decisions.kept_id(holder.id) == decisions.kept_id(person.id):
            person = replace(person, ref=None)  # the merge that follows leaves the ref with the kept record
        person, badge_problems = self._checking_badge(person)
        writer.add_person(person)  # first, as it refuses a ref before it writes anything
        self._imported.problems += badge_problems
        writer.connection.execute(schema.tombstones.delete().filter_by(id=person.id))
        write_captures(writer, person.id, captures)
        writer.audit("import", person.id)
        if self._chosen.get(person.id) == person.id and (erasure := decisions.erasure_of(person.id)):
            last_s = max(erasure.time_s, (decisions.on_record(person.id) or erasure).time_s)
            writer.keep_decision(new_decision(writer, person.id, "bring back", not_before_s=last_s + 0.001))
            writer.audit("bring back", person.id)
            if withdrawal := decisions.withdrawal_of(person.id):  # it may be under the id that they were merged into
                writer.keep_decision(withdrawal._replace(person_id=person.id))
        self._imported.added += 1

    def _checking_badge(self, person: Person) -> tuple[Person, list[str]]:
        """Returns the person to store, and a problem to report if someone here has their badge number.

        Someone who was erased loses the number. Otherwise both keep it, as either may hold the card.
        """
        kept_id, number = self._decisions.kept_id, person.badge_number
        rivals = self._gallery._roster.badge_rivals(person)
        holder = next((each for each in rivals if kept_id(each.id) != kept_id(person.id)), None)
        if holder is None:
            return person, []
        if person.membership.badge and self._decisions.erasure_of(person.id):
            unbadged = replace(person, membership=replace(person.membership, badge=None))
            return unbadged, [f"{person.name} needs a new badge number, as {holder.label} has {number} now."]
        return person, [
            f"{person.name} and {holder.label} both have badge {number}. Change one, or it works for neither."
        ]

    @contextmanager
    def _reporting_ref_clash(self, person: Person) -> Iterator[None]:
        try:
            yield
        except RefTakenError as error:
            self._imported.problems.append(f"{person.name} was left out. {error}")


def _repair(gallery: Gallery, archived: Person, packed: Mapping[str, PackedCapture], imported: Imported) -> None:
    """Restores a damaged record or damaged captures from the archive. Newer details and removals are kept."""
    current = gallery.person(archived.id)
    person = current or archived
    lost = (set(person.capture_ids) & packed.keys()) - read_captures(gallery._store, person).keys()
    if current is not None and not lost:
        imported.present += 1
        imported.differing += _details(current) != _details(archived)
        return
    with gallery._store.writing() as writer:
        person = archived if current is None else writer.person(person.id)
        lost &= set(person.capture_ids)
        theirs = schema.captures.delete().filter_by(person_id=person.id)
        writer.connection.execute(theirs.where(schema.captures.c.id.in_(lost)))
        write_captures(writer, person.id, {capture_id: packed[capture_id] for capture_id in lost})
        # Where the record itself was lost, captures newer than the archive are still in their rows.
        stored = list(writer.connection.scalars(select(schema.captures.c.id).filter_by(person_id=person.id)))
        if person.consent is None:  # the consent to those was lost with the record
            writer.connection.execute(theirs)
            stored = []
        writer.change_person(person, capture_ids=tuple(dict.fromkeys([*person.capture_ids, *stored])))
        writer.audit("repair", person.id)
    imported.repaired += 1


def _give_first_face(
    gallery: Gallery, archived: Person, packed: Mapping[str, PackedCapture], imported: Imported
) -> None:
    with gallery._store.writing() as writer:
        person = writer.person(archived.id)
        if _never_had_a_face(person):  # unless another program was quicker
            write_captures(writer, person.id, packed)
            person = writer.change_person(person, capture_ids=archived.capture_ids, consent=archived.consent)
            writer.audit("repair", person.id)
    imported.repaired += 1
    imported.differing += _details(person) != _details(archived)


def _never_had_a_face(person: Person) -> bool:
    return not (person.has_face or person.face_removed)


def _details(person: Person) -> tuple[object, ...]:
    consent_end = person.consent.expires_at if person.consent else None
    return person.name, person.ref, person.membership, set(person.capture_ids), consent_end


def _restore_site(gallery: Gallery, site: Mapping[str, Any]) -> list[str]:
    """Restores the site records and settings that this gallery has not set itself. Returns their names."""
    defaults, here = asdict(Settings()), asdict(gallery.settings)
    archived = asdict(Settings.from_record(site.get("settings", {})))
    changes = {name: value for name, value in archived.items() if value != here[name] == defaults[name]}
    if changes:
        gallery.change_settings(**changes)
    missing = [name for name in sorted(site) if name != "settings" and gallery.site.get(name) is None]
    doors = gallery.site.get("doors")
    if doors and site.get("doors") and not (doors["rules"] or doors["closed_days"] or doors["accepted"]):
        # A new machine's kiosk is often named before the restore, and no rule at all would let everyone in.
        site = {**site, "doors": site["doors"] | {"renamed": site["doors"].get("renamed", {}) | doors["renamed"]}}
        missing.append("doors")
    for name in missing:
        gallery.site.put(name, site[name], audit=(f"restore {SITE_RECORD_NAMES.get(name, name)}", ""))
    return ["settings"] * bool(changes) + [name for name in missing if site[name]]
