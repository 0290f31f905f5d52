"""Changes to the details of one member or of many."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from core.errors import SidelongError
from core.gallery import Gallery, Membership, Person, checked_name
from core.gallery.person import checked_groups, checked_ref


@dataclass(frozen=True)
class Change:
    """An edit to someone's details. None leaves a field as it is; "" clears a ref, badge or end date."""

    name: str | None = None
    ref: str | None = None
    groups: Sequence[str] | None = None
    join: Sequence[str] = ()
    leave: Sequence[str] = ()
    until: date | Literal[""] | None = None
    suspended: bool | None = None
    badge: str | None = None
    by_sheet: bool = False

    def membership(self, before: Membership) -> Membership:
        left = {group.casefold() for group in checked_groups(self.leave)}
        groups = checked_groups([*(before.groups if self.groups is None else self.groups), *self.join])
        suspended = before.suspended if self.suspended is None else self.suspended
        by_sheet = before.suspended_by_sheet
        if self.suspended is not None:  # a sheet that repeats the desk's suspension does not make it its own
            by_sheet = suspended and self.by_sheet and (by_sheet or not before.suspended)
        badge, replaced = before.badge if self.badge is None else checked_ref(self.badge), before.replaced_badges
        if badge != before.badge and not self.by_sheet:
            replaced = tuple(each for each in (*replaced, before.badge) if each and each != badge)
        return Membership(
            tuple(group for group in groups if group.casefold() not in left),
            before.until if self.until is None else self.until or None,
            suspended,
            by_sheet,
            badge,
            replaced,
        )

    def applied_to(self, person: Person) -> Person:
        """The record as this change would leave it."""
        name = person.name if self.name is None else checked_name(self.name)
        ref = person.ref if self.ref is None else checked_ref(self.ref)
        return replace(person, name=name, ref=ref, membership=self.membership(person.membership))

    def differences(self, person: Person) -> dict[str, str]:
        """Describes each thing that the change would alter, keyed by the audit log's name for the action."""
        new = self.applied_to(person)
        before, after = person.membership, new.membership
        acts = {
            "rename": new.name != person.name and f"Renamed from {person.name} to {new.name}.",
            "change ref": new.ref != person.ref and f"Ref: {new.ref or 'none'} (was {person.ref or 'none'}).",
            "change badge": after.badge != before.badge
            and f"Badge: {after.badge or 'the ref'} (was {before.badge or 'the ref'}).",
            "change groups": after.groups != before.groups and f"Groups: {', '.join(after.groups) or 'none'}.",
            "change membership": after.until != before.until
            and f"Member until: {after.until or 'no end'} (was {before.until or 'no end'}).",
            "suspend": after.suspended > before.suspended and "Suspended.",
            "resume": after.suspended < before.suspended and "No longer suspended.",
        }
        return {act: words for act, words in acts.items() if words}


def change_people(gallery: Gallery, person_ids: Sequence[str], change: Change) -> int:
    """Applies a change to these people. Returns how many it altered."""
    if len(person_ids) > 1 and (change.name is not None or change.ref or change.badge):
        raise SidelongError("A name, ref or badge is given to one person at a time.")
    return gallery.edit_people(person_ids, lambda person: (change.applied_to(person), change.differences(person)))
