"""Erasing people and visits, removing faces and merging records, so that no restore undoes it.

Each is stored as a `Decision`. Those are lost with the database that holds them, so they are also listed outside it:
in this machine's state folder, and beside the daily backups. A line of a list is a random id, a Unix time and an
action; a merge adds the kept id and the captures that it dropped.
"""

import hashlib
import os
import re
import time
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import get_args

from sqlalchemy import select

from core.gallery.captures import move_captures
from core.gallery.decisions import Action, Decision, Decisions
from core.gallery.errors import DamagedError, NoSuchPersonError
from core.gallery.logs import Visit, audit_fields, logged_among, move_visits
from core.gallery.person import MAX_CAPTURES, Person
from core.gallery.roster import Roster
from core.gallery.site import FORMER_GALLERIES
from core.gallery.storage import schema
from core.gallery.storage.outbox import remove_visit
from core.gallery.storage.store import Store, Writer
from core.runtime.private_files import file_errors, flush_to_disk, make_private_folder

ID = "[a-z][0-9a-f]{16}"
LINE = re.compile(rf"^({ID}) (\d+\.\d+) ({'|'.join(get_args(Action))})((?: {ID})*)\s*$", re.MULTILINE)


def erase(writer: Writer, decision: Decision) -> None:
    """Deletes a record, damaged or not, with its captures, templates and visits."""
    with suppress(DamagedError):
        decision = decision.with_digests_of(writer.person(decision.person_id), writer.store.digest_key)
    writer.delete_person(decision.person_id)
    writer.keep_decision(decision)
    writer.audit("erase", decision.person_id)


def erase_visit(writer: Writer, visit: Visit) -> None:
    if remove_visit(writer, visit.id):
        writer.keep_decision(new_decision(writer, visit.id, "erase"))
        writer.audit("remove visit", *audit_fields(visit))


def remove_face(writer: Writer, person: Person, decision: Decision) -> None:
    """Deletes someone's captures, templates and consent. Their record and visits stay."""
    writer.connection.execute(schema.captures.delete().filter_by(person_id=person.id))
    writer.change_person(person, capture_ids=(), consent=None, face_removed=decision.action)
    writer.keep_decision(decision)
    writer.audit(decision.action, person.id)


def merge(
    writer: Writer, keep_id: str, decision: Decision, decisions: Decisions, repeats: Collection[str] = ()
) -> Person:
    """Moves the captures and visits of the decision's record to the kept one. `decisions` include this one."""
    keep, other = writer.person(keep_id), writer.person(decision.person_id)
    if removal := decisions.face_removal_due(keep):
        remove_face(writer, keep, removal)
    keep, other = decisions.without_removed_face(keep), decisions.without_removed_face(other)
    unwanted = {*decision.dropped_captures, *repeats, *keep.capture_ids}
    wanted = [each for each in other.capture_ids if each not in unwanted]
    moved = move_captures(writer, other.id, keep.id, wanted[: MAX_CAPTURES - len(keep.capture_ids)])
    visits = move_visits(writer, other.id, keep.id)
    writer.delete_person(other.id)
    writer.keep_decision(decision.with_digests_of(other, writer.store.digest_key))
    writer.audit("merge", keep.id, f"from {other.id}; captures: {len(moved)}; visits: {visits}")
    merged = keep.merged_with(other, moved)
    return writer.change_person(merged, capture_ids=merged.capture_ids)


def decisions_beside(archive: Path, *, retired_ids: Collection[str]) -> Decisions:
    """Reads the decision lists in an archive's folder, of any gallery but those that the archive's own replaced."""
    paths = archive.resolve().parent.glob(f"erased-{'?' * 16}.txt")
    return Decisions(*(_read_list(path) for path in paths if path.stem[-16:] not in retired_ids))


class Erasures:
    def __init__(self, store: Store, roster: Roster) -> None:
        self._store, self._roster = store, roster

    def stored(self) -> Decisions:
        """The gallery's own decisions, without any that are damaged."""
        found = []
        for row in self._store.database.rows(select(schema.decisions)):
            with suppress(DamagedError):
                found.append(self._store.open_decision(row.person_id, row.subject, row.sealed))
        return Decisions(found)

    def combined_with(self, *sources: Iterable[Decision]) -> Decisions:
        """Combines the gallery's decisions with those in this machine's list and in `sources`."""

        def is_outdated(decision: Decision) -> bool:
            """True for a purge of someone whose consent has been renewed here."""
            person = self._roster.with_id(decision.person_id)
            return decision.action == "purge" and person is not None and not person.expired

        news = Decisions(self._listed(), *sources)
        return Decisions(self.stored(), (each for each in news if not is_outdated(each)))

    def listed_for_location(self, gallery_ids: Iterable[str]) -> Decisions:
        """This machine's decisions for these galleries from when they were at this location. "*" is any gallery."""
        lists = (self._store.state_folder.parent.glob(f"{each}/{self._own_list.name}") for each in gallery_ids)
        return Decisions(*map(_read_list, chain(*lists)))

    def spared_from(self, listed: Decisions) -> set[str]:
        """The ids here that lists beside an archive must not change, as those may be from a copy that was cleared.

        A gallery without backups of its own is still being restored, and takes the lists whole.
        """
        here = {*filter(self._is_here, listed.ids), *logged_among(self._store, listed.visit_ids)}
        return here if self._has_backups else set()

    def update_lists(self) -> None:
        """Appends the gallery's new decisions, from any machine, to the lists outside the database."""
        own, self._store.unlisted = self._store.unlisted, []
        if own:  # from memory first, as the server may have gone just after the commit
            self._add_to_lists(Decisions(own))
        self._add_to_lists(self.stored())

    def _add_to_lists(self, decisions: Decisions) -> None:
        lists, backups = [self._own_list], self._roster.settings.backup_folder
        if backups and self._has_backups and Path(backups).is_dir():
            lists.append(Path(backups, f"erased-{self._store.gallery_id}.txt"))
        for path in lists:
            listed = Decisions(_read_list(path))
            if news := [each for each in decisions if listed.lacks(each._replace(digests=()))]:
                _append(path, news)

    def redo(self) -> None:
        """Applies this machine's listed decisions again, if restoring an older copy of the gallery undid them."""
        listed = self._listed()

        def is_undone(person_id: str) -> bool:
            if listed.erasure_of(person_id) or listed.kept_id(person_id) != person_id:
                return self._is_here(person_id)
            person = self._roster.with_id(person_id)
            return person is not None and listed.face_removal_due(person) is not None

        # This runs at every start, so the gallery is read only if need be.
        if any(map(is_undone, listed.ids)) or logged_among(self._store, listed.visit_ids):
            self.carry_out(self.combined_with())

    def carry_out(self, decisions: Decisions, *, among: Collection[str] | None = None) -> Counter[str]:
        """Applies the decisions to everyone here, or to the ids in `among`. Returns counts by action."""
        here = sorted(filter(self._is_here, decisions.ids if among is None else decisions.ids.intersection(among)))
        if among is None:
            self._redo_visit_erasures(decisions)
        done = Counter[str]()
        for step in self._redo_erasure, self._redo_merge, self._redo_face_removal:
            before = done.total()
            for person_id in here:
                with suppress(NoSuchPersonError, DamagedError):
                    done.update(filter(None, [step(decisions, person_id)]))
            if done.total() > before:
                self._roster.refresh()
        return done

    def keep(self, decisions: Iterable[Decision]) -> None:
        """Stores the decisions that the gallery lacks, so that they also apply to later imports."""
        if news := list(filter(self.stored().lacks, decisions)):
            with self._store.writing() as writer:
                for decision in news:
                    writer.keep_decision(decision)

    def _redo_visit_erasures(self, decisions: Decisions) -> None:
        if logged := logged_among(self._store, decisions.visit_ids):
            with self._store.writing() as writer:
                for decision in decisions:
                    if decision.person_id in logged:
                        remove_visit(writer, decision.person_id)
                        writer.keep_decision(decision)

    def _redo_erasure(self, decisions: Decisions, person_id: str) -> str | None:
        if (erasure := decisions.erasure_of(person_id)) is None:
            return None
        with self._store.writing() as writer:
            erase(writer, decisions.on_record(person_id) or erasure)
        return "erase"

    def _redo_merge(self, decisions: Decisions, person_id: str) -> str | None:
        """Merges the record into the kept one. If that is not in the gallery, the record stays."""
        decision, path = decisions.on_record(person_id), decisions.merge_path(person_id)
        keep_id = next(filter(self._roster.with_id, reversed(path[1:])), None)
        if decision is None or keep_id is None:
            return None
        with self._store.writing() as writer:
            merge(writer, keep_id, decision, decisions)
        return "merge"

    def _redo_face_removal(self, decisions: Decisions, person_id: str) -> str | None:
        if (person := self._roster.with_id(person_id)) is None or not decisions.face_removal_due(person):
            return None
        with self._store.writing() as writer:
            person = writer.person(person_id)  # they may just have consented again
            if removal := decisions.face_removal_due(person):
                remove_face(writer, person, removal)
        return "face" if removal and person.has_face else "note"

    def _listed(self) -> Decisions:
        """This machine's decisions for this gallery, and for those that it was restored from."""
        return self.listed_for_location([self._store.gallery_id, *self._roster.site.get(FORMER_GALLERIES, ())])

    @property
    def _has_backups(self) -> bool:
        """False for a trial restore, which only inherits the live gallery's folder."""
        return "backup" in self._roster.site or self._store.backup_key_file.exists()

    @property
    def _own_list(self) -> Path:
        """This machine's list. It is per location, so that erasing in a scratch copy spares the original."""
        place = hashlib.sha256(os.fsencode(self._store.database.location.label)).hexdigest()[:16]
        return self._store.state_folder / f"erased-{place}.txt"

    def _is_here(self, person_id: str) -> bool:
        return self._roster.with_id(person_id) is not None or person_id in self._roster.damaged_ids


def new_decision(writer: Writer, person_id: str, action: Action, *, not_before_s: float = 0.0) -> Decision:
    """Makes a decision dated now, or just after the last one on its subject if the clock was set back."""
    decision = Decision(person_id, action, 0.0)
    last = writer.decision(person_id, decision.subject)
    return decision._replace(time_s=round(max(time.time(), not_before_s, last.time_s + 0.001 if last else 0.0), 6))


def _read_list(path: Path) -> list[Decision]:
    """Reads a list of decisions. The last line on a subject counts, and incomplete lines are skipped."""
    with file_errors("read", path):
        text = path.read_text("utf-8-sig", "replace") if path.exists() else ""
    last = {}
    for person_id, time_s, action, more in LINE.findall(text):
        kept_id, *dropped = more.split() or [None]
        if (action == "merge") == (kept_id is not None):
            decision = Decision(person_id, action, float(time_s), kept_id, tuple(dropped))
            last[person_id, decision.subject] = decision
    return list(last.values())


def _append(path: Path, decisions: Iterable[Decision]) -> None:
    lines = [
        " ".join(
            filter(None, [each.person_id, f"{each.time_s:.6f}", each.action, each.kept_id, *each.dropped_captures])
        )
        for each in decisions
    ]
    make_private_folder(path.parent)
    with file_errors("write", path), open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write("".join(f"\n{line}" for line in lines).encode())
        flush_to_disk(file)
