"""Writing everyone, or one person, to an archive. Templates are left out: any release can make them again."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from core.errors import SidelongError, StorageError
from core.gallery.access import Permission, require
from core.gallery.archives.container import ArchiveKey, ArchiveReader, ArchiveRecord, is_archive, write_archive
from core.gallery.archives.contents import ARCHIVED_SITE_RECORDS
from core.gallery.captures import read_captures
from core.gallery.decisions import Decision, Decisions, removed_visit_id
from core.gallery.gallery import Gallery
from core.gallery.logs import log_records
from core.gallery.person import Person
from core.gallery.site import FORMER_GALLERIES
from core.gallery.storage import schema
from core.runtime.outputs import check_output

Progress = Callable[[int, int], object]  # people done, and in all; it may raise to cancel

ENTRIES_PER_RECORD = 500


@dataclass
class Exported:
    people: int = 0
    problems: list[str] = field(default_factory=list)


def export_archive(
    gallery: Gallery, path: Path, passphrase: str, *, only: Person | None = None, progress: Progress | None = None
) -> Exported:
    """Writes everyone with the logs and settings, or `only` one person with their visits."""
    require(Permission.EXPORT)
    replaces = check_output(path, replace=True)
    if replaces:
        if not is_archive(path):
            raise SidelongError(f"{path} exists and is not an archive. Choose another name.")
        if not gallery.people():
            raise SidelongError(f"Nobody is enrolled, so the archive {path} was left alone. Did you mean to import it?")
        if only is not None and not _holds_one_person(path, passphrase):
            raise SidelongError(
                f"{path} may hold a whole gallery, so one person cannot replace it. Choose another name."
            )
    exported = Exported()

    def records() -> Iterator[ArchiveRecord]:
        yield from gallery_records(gallery, exported, only=only, progress=progress)
        if replaces and exported.problems:
            raise SidelongError(
                f"The gallery has damaged records, so the archive {path} was left alone. "
                "Import it to repair them, or choose another name."
            )

    write_archive(path.resolve(), ArchiveKey.of(passphrase), records())
    gallery.record_act("export", only.id if only else None, f"people: {exported.people}")
    return exported


def _holds_one_person(path: Path, passphrase: str) -> bool:
    """Whether an archive is known to hold one person. A whole gallery's begins with its settings."""
    try:
        first = next(ArchiveReader(path, passphrase).records(), None)
    except SidelongError:
        return False
    return first is not None and first.kind == "person"


def gallery_records(
    gallery: Gallery, exported: Exported, *, only: Person | None = None, progress: Progress | None = None
) -> Iterator[ArchiveRecord]:
    """Yields an archive's records, and counts people and problems in `exported`. The gallery is not locked."""
    people = gallery.people()
    if gallery.outage is not None:
        raise StorageError(gallery.outage)
    if only is None:
        exported.problems += [f"The record of {damaged} is damaged." for damaged in sorted(gallery.damaged_ids)]
        site = gallery.site.starting_with("").items()
        archived = {name: value for name, value in site if name.partition(" ")[0] in ARCHIVED_SITE_RECORDS}
        yield ArchiveRecord("site", {name: value for name, value in archived.items() if value is not None})
        yield ArchiveRecord("origins", [gallery._store.gallery_id, *(gallery.site.get(FORMER_GALLERIES) or ())])
    else:
        people = [only]
    for done, person in enumerate(people):
        if progress:
            progress(done, len(people))
        yield from _person_record(gallery, person, exported)
    theirs = [] if only is None else [schema.visits.c.person_id == only.id]
    yield from _batches("visit", log_records(gallery._store, "visit", *theirs))
    if only is None:
        yield from _batches("audit", log_records(gallery._store, "audit"))
    decisions = gallery._erasures.stored()
    yield from _batches("decision", decisions if only is None else _decisions_about(gallery, only, decisions))


def _decisions_about(gallery: Gallery, person: Person, decisions: Decisions) -> list[Decision]:
    """The decisions on this person's records and visits. Only the audit log says whose a removed visit was."""
    ids = {person.id}
    for entry in log_records(gallery._store, "audit") if decisions.visit_ids else ():
        if (visit_id := removed_visit_id(entry)) and decisions.kept_id(entry["person_id"]) == person.id:
            ids.add(visit_id)
    return [each for each in decisions if decisions.kept_id(each.person_id) in ids]


def _person_record(gallery: Gallery, person: Person, exported: Exported) -> Iterator[ArchiveRecord]:
    captures = read_captures(gallery._store, person)
    if len(captures) < len(person.capture_ids):
        gallery.refresh()
        current = gallery.person(person.id)
        if current != person:  # changed or erased since the export began
            yield from _person_record(gallery, current, exported) if current else ()
            return
        exported.problems.append(f"{person.id} has damaged captures, which are left out.")
    exported.people += 1
    kept = replace(person, capture_ids=tuple(captures), consent=person.consent if captures else None)
    yield ArchiveRecord("person", kept.to_record(), list(captures.values()))


def _batches(kind: str, entries: Iterable[Any]) -> Iterator[ArchiveRecord]:
    entries = iter(entries)
    while batch := list(islice(entries, ENTRIES_PER_RECORD)):
        yield ArchiveRecord(kind, batch)
