"""Erasures, merges and face removals, recorded so that no restore undoes them. They hold no name or face."""

import hmac
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from core.gallery import clock
from core.gallery.person import Id, Person, UnixTime
from core.gallery.search import name_key, ref_key

# These are also the audit log's words. A purge is how formats 1 and 2 erased someone whose consent had run out.
Action = Literal["erase", "purge", "merge", "bring back", "withdraw", "lapse"]
FACE_ACTIONS = "withdraw", "lapse"
ERASING_ACTIONS = "erase", "purge"
DIGEST_CHARACTERS = 16  # 64 bits: among a million people, no two are likely to share a digest


class Decision(NamedTuple):
    """One erasure, merge or face removal. Of two with the same person and `subject`, the later one counts.

    A withdrawal takes any face that was consented to up to `time_s`. A lapse's time is that of the agreement that
    ran out, so it spares a consent that was renewed elsewhere.
    """

    person_id: Id  # or the id of a visit that was removed
    action: Action
    time_s: UnixTime
    kept_id: Id | None = None  # for a merge: the record that was kept
    dropped_captures: tuple[Id, ...] = ()  # for a merge: the captures that were not moved
    # Keyed digests of the ref and name, which identify a sheet's row as theirs. The key is stored with them, as a
    # restored gallery has a new key of its own.
    digest_key: str = ""
    digests: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return self.action if self.action in FACE_ACTIONS else "record"

    def supersedes(self, other: "Decision | None") -> bool:
        return other is None or (self.time_s, bool(self.digests)) > (other.time_s, bool(other.digests))

    def has_name(self, name: str) -> bool:
        return _digest(self.digest_key, f"name {name_key(name)}") in self.digests

    def with_digests_of(self, person: Person, key: str) -> "Decision":
        texts = [f"name {name}" for name in person.name_keys]
        texts += [_ref_text(person.ref)] if person.ref else [f"no ref {name}" for name in person.name_keys]
        texts += map(_ref_text, person.former_refs)
        return self._replace(digest_key=key, digests=tuple(_digest(key, text) for text in texts))


class Decisions:
    """The latest decision on each subject, out of any number of sources."""

    def __init__(self, *sources: Iterable[Decision]) -> None:
        self._latest: dict[tuple[str, str], Decision] = {}
        for decision in (each for source in sources for each in source):
            if self.lacks(decision):
                self._latest[decision.person_id, decision.subject] = decision
        self._withdrawals: dict[str, Decision] = {}  # by kept id: they hold for every record of that person
        for decision in self:
            if decision.action == "withdraw":
                kept_id = self.kept_id(decision.person_id)
                if decision.supersedes(self._withdrawals.get(kept_id)):
                    self._withdrawals[kept_id] = decision

    def __iter__(self) -> Iterator[Decision]:
        return iter(self._latest.values())

    @property
    def ids(self) -> set[str]:
        """The id of every record that a decision names."""
        return {each for decision in self for each in (decision.person_id, decision.kept_id) if each}

    @property
    def visit_ids(self) -> set[str]:
        """The ids of the visits that were removed."""
        return {each for each in self.ids if each.startswith("v")}

    def lacks(self, decision: Decision) -> bool:
        """True if the decision is newer than the one held for the same person and subject."""
        return decision.supersedes(self._latest.get((decision.person_id, decision.subject)))

    def on_record(self, person_id: str) -> Decision | None:
        return self._latest.get((person_id, "record"))

    def merge_path(self, person_id: str) -> list[str]:
        """This id, the one that it was merged into, and so on. Two sites may have merged a pair in opposite ways."""
        path = [person_id]
        while (decision := self.on_record(path[-1])) and decision.kept_id and decision.kept_id not in path:
            path.append(decision.kept_id)
        return path

    def kept_id(self, person_id: str) -> str:
        return self.merge_path(person_id)[-1]

    def erasure_of(self, person_id: str) -> Decision | None:
        """The erasure of this record, or of the one that it was merged into."""
        decision = self.on_record(self.kept_id(person_id))
        return decision if decision and decision.action in ERASING_ACTIONS else None

    def withdrawal_of(self, person_id: str) -> Decision | None:
        return self._withdrawals.get(self.kept_id(person_id))

    def face_removal_due(self, person: Person) -> Decision | None:
        """The withdrawal or lapse that has yet to be applied to this record, if any."""
        withdrawal, lapse = self.withdrawal_of(person.id), self._latest.get((person.id, "lapse"))
        if (consent := person.consent) is None:
            return None if person.face_removed else withdrawal or lapse
        if withdrawal and consent.given_at.timestamp() <= withdrawal.time_s:
            return withdrawal
        return lapse if lapse and person.expired and consent.agreed_at.timestamp() <= lapse.time_s else None

    def without_removed_face(self, person: Person) -> Person:
        if (removal := self.face_removal_due(person)) is None:
            return person
        return replace(person, capture_ids=(), consent=None, face_removed=removal.action)


class Former(NamedTuple):
    """A record that was erased or merged into another."""

    at: datetime
    kept_id: str | None  # the one that it was merged into; None if it was erased
    same_name: bool  # false if only the ref matched


class FormerPeople:
    """Tells whether a name and ref were those of someone who has been erased or merged away. It cannot list them."""

    def __init__(self, decisions: Decisions, people: Mapping[str, Person]) -> None:
        self._decisions, self._people = decisions, people
        self._by_key = defaultdict[str, dict[str, list[Decision]]](dict)
        for decision in decisions:
            for digest in decision.digests:
                self._by_key[decision.digest_key].setdefault(digest, []).append(decision)

    def find(self, name: str, ref: str | None) -> Former | None:
        """Matches by ref, or by name if either side has no ref. Prefers one with this name, and then the latest."""
        texts = [_ref_text(ref), f"no ref {name_key(name)}"] if ref else [f"name {name_key(name)}"]
        found = (
            each for text in texts for key, known in self._by_key.items() for each in known.get(_digest(key, text), ())
        )
        if (decision := max(found, key=lambda each: (each.has_name(name), each.time_s), default=None)) is None:
            return None
        kept = (each for each in self._decisions.merge_path(decision.person_id) if each in self._people)
        return Former(clock.moment(decision.time_s), next(kept, None), decision.has_name(name))


def from_audit_log(erased_ids: Collection[str], entries: Iterable[Mapping[str, Any]]) -> list[Decision]:
    """Rebuilds the decisions of formats 1 and 2 from their erased ids and the audit log's times and merges."""
    found = [Decision(person_id, "erase", 0.0) for person_id in erased_ids]
    for entry in entries:
        person_id, action, time_s = entry["person_id"], entry["action"], round(entry["time_s"], 6)
        if action in (ERASING_ACTIONS if person_id in erased_ids else ["bring back"]) and person_id:
            found.append(Decision(person_id, action, time_s))
        elif visit_id := removed_visit_id(entry):
            found.append(Decision(visit_id, "erase", time_s))
        elif action == "merge" and (other := re.match(r"from (\w+);", entry["detail"])) and other[1] in erased_ids:
            # A little later than the erasure that was logged with it, even by a coarse clock.
            found.append(Decision(other[1], "merge", round(time_s + 0.001, 6), person_id))
    return list(Decisions(found))


def removed_visit_id(entry: Mapping[str, Any]) -> str | None:
    """The id of the visit whose removal an audit entry records, or None for any other entry."""
    found = re.search(r"\bv[0-9a-f]{16}$", entry["detail"]) if entry["action"] == "remove visit" else None
    return found[0] if found else None


def _ref_text(ref: str) -> str:
    return f"ref {ref_key(ref)}"


def _digest(key: str, text: str) -> str:
    return hmac.digest(key.encode(), text.encode(errors="replace"), "sha256").hex()[:DIGEST_CHARACTERS]
