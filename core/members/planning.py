"""Decides what a sheet's row may change. It cannot undo an erasure, a withdrawal or the desk's suspension."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from core.enrolment.files import Remarks
from core.enrolment.identity import Match, Shared
from core.enrolment.spelling import is_respelling
from core.gallery import Gallery, Membership, Person, clock
from core.gallery.search import name_key, ref_key
from core.members.changes import Change
from core.members.listing import Answer, Listed, MemberList
from core.members.record import iso_day, standing
from core.members.sheet.cells import ROUNDED_NUMBER

MERGE_THEM = "If they are one person, merge the two."
CAPTURE_THEM = "If they agree, capture them or add the picture to their record."
SORTED_ALONE = "Check that the names were not sorted apart from their rows."
FACE_REMOVED = {"withdraw": "has withdrawn their face", "lapse": "let their consent lapse"}


@dataclass(kw_only=True)
class Plan(Remarks):
    """What a row will do: change `person`, add someone, or nothing if it `is_held`. `errors` say what is blocked."""

    is_held: bool = False
    answers: tuple[Answer, ...] = ()  # those that would release the row
    person: Person | None = None
    change: Change = field(default_factory=Change)
    takes_photo: bool = False
    leaver: Person | None = None  # who gives up the row's ref


class Planner:
    def __init__(self, gallery: Gallery, listing: MemberList) -> None:
        self._gallery, self._listing, self._former = gallery, listing, gallery.former_people()
        # A manifest lists pictures and not the membership, so it need not have everyone, nor a picture only once.
        rows = [] if listing.needs_faces else [each for each in listing.people if not each.skipped]
        names = {person.name.casefold() for person in gallery.everyone.values()}
        lists_members = 2 * sum(each.name.casefold() in names for each in rows) > len(rows)  # and not only joiners
        self._listed_refs = {ref_key(each.ref) for each in rows if each.ref and lists_members}
        holders = ((gallery.with_ref(each.ref or ""), each.name) for each in listing.people)
        self._displaced = {holder.name.casefold() for holder, name in holders if holder and not holder.is_called(name)}
        pictured = {(file, name_key(each.name)) for each in rows for file in each.files}
        self._names_with_file = Counter(file for file, _ in pictured)
        self._past_holders, self._once_called = (defaultdict[str, list[Person]](list) for _ in range(2))
        for person in gallery.everyone.values():
            for ref in person.former_refs:
                self._past_holders[ref_key(ref)].append(person)
            for name in person.name_keys if person.face_removed else person.former_names:
                self._once_called[name].append(person)

    def plan(self, listed: Listed, match: Match, *, has_photo: bool) -> Plan:
        plan = Plan(person=match.same_person)
        if plan.person is None and (reason := self._why_held(listed, match, has_photo=has_photo)):
            plan.answers = tuple(Answer) if self._may_be_renamed(listed, match) else (Answer.SOMEONE_NEW,)
            if listed.answer not in plan.answers:
                return replace(plan, is_held=True, errors=[reason])
            if listed.answer is Answer.RENAMED:
                plan.person = match.person
            elif match.shared is Shared.REF:
                plan.leaver = match.person
        plan.change = replace(listed.membership, by_sheet=True)
        _spare_badge(plan)
        if plan.person is not None:
            self._plan_change(plan, plan.person, listed)
        before = plan.person or Person("", listed.name, None, None, clock.now(), ())
        after = replace(before, membership=plan.change.membership(before.membership))
        plan.takes_photo = self._may_take_photo(plan, listed, after, match, has_photo=has_photo)
        if plan.person is None and self._listing.needs_faces and not plan.takes_photo:
            plan.is_held = True
        elif plan.person is None:
            plan.notes += filter(None, [listed.doubt, _resemblance_note(listed, match, has_photo=has_photo)])
            if not has_photo and not self._listing.is_typed and (erasure := self._erasure_of(listed.name, None)):
                plan.notes.append(f"Someone of this name was erased on {erasure}.")
        is_resumed = before.membership.suspended > after.membership.suspended
        if (is_resumed or plan.person is None) and not plan.is_held and not after.may_enter:
            plan.notes.append(f"{standing(after)}, so a kiosk sends them to the desk.")
        return plan

    def _may_be_renamed(self, listed: Listed, match: Match) -> bool:
        """One answer covers all of a sheet's renames, so it must leave out an erased name and one from another row."""
        if match.shared is not Shared.REF:
            return False
        return not (self._erasure_of(listed.name, listed.ref) or listed.name.casefold() in self._displaced)

    def _erasure_of(self, name: str, ref: str | None) -> str:
        """The day on which a record of this name was erased, or ""."""
        former = self._former.find(name, ref)
        return iso_day(former.at) if former and former.same_name and former.kept_id is None else ""

    def _why_held(self, listed: Listed, match: Match, *, has_photo: bool) -> str:
        if match.person and match.shared is Shared.REF:
            clash = f"Ref {listed.ref} is {match.person.name}, not {listed.name}."
            for namesake in self._gallery.called(listed.name):
                return f"{clash} {namesake.label} is here too. {SORTED_ALONE}"
            if erasure := self._erasure_of(listed.name, listed.ref):
                return f"{clash} This row's record was erased on {erasure}. Remove the row, unless this is someone new."
            return f"{clash} Is that a new name, or someone new?"
        if match.person and match.shared is Shared.SIMILAR_REF:
            return f"Ref {listed.ref} looks like that of {match.person.label}. Correct it, unless this is someone new."
        if self._listing.is_typed:
            return ""
        if (former := self._former.find(listed.name, listed.ref)) is None:
            renumbered = self._why_renumbered(listed) if has_photo else ""
            return renumbered or self._why_misplaced(listed, match, has_photo=has_photo)
        kept = self._gallery.person(former.kept_id) if former.kept_id else None
        fate = f"merged into {kept.label}" if kept else "erased"
        whose = "This row's record" if former.same_name else f"The last record with ref {listed.ref}"
        return f"{whose} was {fate} on {iso_day(former.at)}. Remove the row, unless this is someone new."

    def _why_misplaced(self, listed: Listed, match: Match, *, has_photo: bool) -> str:
        """The row is of someone who is here, but has another ref, a name that they gave up, or another's face."""
        for holder in self._past_holders[ref_key(listed.ref or "")]:
            if is_respelling(holder.name, listed.name):
                return f"{holder.label} no longer has ref {listed.ref}. Correct the row, unless this is someone new."
        for holder in self._once_called.get(key := name_key(listed.name), ()):
            if key in holder.former_names and not (listed.ref and holder.ref):
                return f"{holder.label} was called {listed.name}. Correct the row, unless this is someone new."
        if match.person and match.shared is Shared.FACE and not match.person.is_called(listed.name):
            for namesake in self._gallery.called(listed.name):
                return f"The photo shows {match.person.label}, and {namesake.label} is here too. {SORTED_ALONE}"
        for namesake in self._gallery.called(listed.name) if listed.ref and self._listed_refs else ():
            has_another_face = has_photo and namesake.has_face and match.shared is Shared.NAME
            is_unlisted = namesake.ref and ref_key(namesake.ref) not in self._listed_refs
            if is_unlisted and not has_another_face and not namesake.membership_ended:
                return f"{namesake.label} is here, and no row has that ref. Correct one, unless this is someone new."
        return ""

    def _why_renumbered(self, listed: Listed) -> str:
        """The row has the name of someone whose face was removed, so it may be theirs under another ref."""
        remedy = "Remove the row, unless this is someone new." if listed.ref else "Give the row a ref."
        for namesake in *self._gallery.called(listed.name), *self._once_called.get(name_key(listed.name), ()):
            if namesake.face_removed:
                return f"{namesake.label} {FACE_REMOVED[namesake.face_removed]}. {remedy}"
        erasure = self._erasure_of(listed.name, None)
        return erasure and f"Someone of this name was erased on {erasure}. {remedy}"

    def _plan_change(self, plan: Plan, person: Person, listed: Listed) -> None:
        """Adds the row's name and ref to the plan, ignoring letter case, and keeps a suspension by the desk."""
        name = None if person.is_called(listed.name) else listed.name
        plan.change = replace(plan.change, name=name, ref=None if person.ref else listed.ref)
        if person.ref and listed.ref and person.ref.casefold() != listed.ref.casefold():
            plan.notes.append(f"Ref {listed.ref} is taken for their ref {person.ref}, which stays.")
        if plan.change.suspended is False and _suspended_at_the_desk(person.membership):
            plan.change = replace(plan.change, suspended=None)
            plan.errors.append(f"The desk suspended {person.name}, and a sheet cannot lift that. Resume them there.")

    def _may_take_photo(self, plan: Plan, listed: Listed, after: Person, match: Match, *, has_photo: bool) -> bool:
        """True if the photo may be enrolled, or else notes why not. `after` is the person with the row applied."""
        if listed.declined and after.has_face:
            plan.notes.append(f"{listed.declined}, but a face is enrolled. If they object, withdraw it.")
        elif listed.declined and listed.files:
            plan.notes.append(f"{listed.declined}, so the photo was not opened.")
        elif not has_photo or self._listing.is_typed:
            return has_photo
        elif after.membership_ended or listed.has_left:
            if self._listing.needs_faces or not after.has_face:
                plan.notes.append("The membership has ended, so the photo is not enrolled.")
        elif not after.has_face and (reason := self._why_face_is_held(listed, after, plan, match)):
            plan.errors.append(f"{reason}, so the photo is not enrolled. {CAPTURE_THEM}")
        else:
            return True
        return False

    def _why_face_is_held(self, listed: Listed, person: Person, plan: Plan, match: Match) -> str:
        """Why the photo might be an old one, of the ref's earlier holder or of a removed face. Empty if it is not."""
        if any(self._names_with_file[file] > 1 for file in listed.files):
            return "A row with another name has the same photo"
        holders = [plan.leaver, *self._past_holders[ref_key(listed.ref or "")]]
        others = [each for each in holders if each and each.id != person.id]
        namesakes = [] if plan.person else self._gallery.called(listed.name)
        for each in person, *others, *(each for each in namesakes if not (each.ref and listed.ref)):
            if each.face_removed:
                return f"{each.name} {FACE_REMOVED[each.face_removed]}"
        for holder in others:
            if not holder.has_face or holder.expired:
                return f"Ref {listed.ref} was that of {holder.name}, whose face is not here to compare"
            if match.shared is Shared.FACE and match.person and match.person.id == holder.id:
                return f"This is {holder.name}, who had ref {listed.ref}"
        if match.shared is Shared.SIMILAR_REF and match.person:
            return f"This may be {match.person.label}"
        if plan.person and listed.answer is not Answer.SOMEONE_NEW and (reason := self._why_added_again(plan.person)):
            plan.answers = (Answer.SOMEONE_NEW,)
            return reason
        former = self._former.find(listed.name, listed.ref)
        return "Someone with this ref or name was erased" if former and former.kept_id is None else ""

    def _why_added_again(self, person: Person) -> str:
        """A row without its photo may have added a record for someone whose face had been removed under another ref."""
        for namesake in self._once_called.get(name_key(person.name), ()):
            if namesake.face_removed and namesake.enrolled_at < person.enrolled_at:
                return f"{namesake.label} {FACE_REMOVED[namesake.face_removed]}"
        former = self._former.find(person.name, None)
        was_erased = former and former.kept_id is None and former.at < person.enrolled_at
        return "Someone of this name was erased" if was_erased else ""


def _spare_badge(plan: Plan) -> None:
    """Leaves out a badge number that a spreadsheet has spoilt, or that the desk has replaced."""
    before = plan.person.membership if plan.person else Membership()
    if not (badge := plan.change.badge) or badge == before.badge:
        return
    if ROUNDED_NUMBER.fullmatch(badge) or _is_rounded_from(badge, before.badge or ""):
        plan.errors.append(f"A spreadsheet has rounded the badge to {badge}. Type it again, as text.")
    elif ref_key(badge) in map(ref_key, before.replaced_badges):
        plan.errors.append(f"The desk replaced badge {badge}, and a sheet cannot undo that. Correct the row.")
    elif before.badge and len(badge) < len(before.badge) and ref_key(badge) == ref_key(before.badge):
        plan.notes.append(f"Badge {badge} is taken for their badge {before.badge}, which stays.")
    else:
        return
    plan.change = replace(plan.change, badge=None)


def _is_rounded_from(number: str, original: str) -> bool:
    zeros = len(number) - len(number.rstrip("0"))
    are_long = all(re.fullmatch(r"[0-9]{12,30}", each) for each in (number, original))  # shorter ones are shown whole
    return are_long and zeros >= 3 and abs(int(number) - int(original)) < 10**zeros and int(number) != int(original)


def _suspended_at_the_desk(membership: Membership) -> bool:
    return membership.suspended and not membership.suspended_by_sheet


def _resemblance_note(listed: Listed, match: Match, *, has_photo: bool) -> str:
    """A note that the newcomer shares a face or a name with someone, or ""."""
    if match.person and match.shared is Shared.FACE:
        return f"{listed.name} has a familiar face: it matches {match.person.label}. {MERGE_THEM}"
    if match.person is None or match.shared is not Shared.NAME:
        return ""
    if not (match.person.has_face and has_photo):
        return f"{match.person.label} has the same name. {MERGE_THEM}"
    return "" if listed.ref else f"Someone with another face is also called {listed.name}. They are now two people."
