"""Decides what a sheet's row may change. It cannot undo an erasure, a withdrawal or the desk's suspension."""

import re
from dataclasses import dataclass, field, replace

from core.enrolment.files import Remarks
from core.enrolment.identity import Match, Shared
from core.gallery import Gallery, Membership, Person, clock
from core.gallery.search import ref_key
from core.members.changes import Change
from core.members.doubts import Doubts
from core.members.listing import Answer, Listed, MemberList
from core.members.record import standing
from core.members.sheet.cells import ROUNDED_NUMBER

MERGE_THEM = "If they are one person, merge the two."
CAPTURE_THEM = "If they agree, capture them or add the picture to their record."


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
        self._listing, self._doubts = listing, Doubts(gallery, listing)

    def plan(self, listed: Listed, match: Match, *, has_photo: bool) -> Plan:
        plan = Plan(person=match.same_person)
        doubts = self._doubts.about_newcomer(listed, match, has_photo=has_photo)
        if plan.person is None and (reason := next(doubts, "")):
            may_be_renamed = match.shared is Shared.REF and self._doubts.may_be_renamed(listed)
            plan.answers = tuple(Answer) if may_be_renamed else (Answer.SOMEONE_NEW,)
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
            if not has_photo and not self._listing.is_typed and (erasure := self._doubts.erasure_of(listed.name)):
                plan.notes.append(f"Someone of this name was erased on {erasure}.")
        is_resumed = before.membership.suspended > after.membership.suspended
        if (is_resumed or plan.person is None) and not plan.is_held and not after.may_enter:
            plan.notes.append(f"{standing(after)}, so a kiosk sends them to the desk.")
        return plan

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
        elif not after.has_face and (reason := self._why_face_is_held(listed, plan, match)):
            plan.errors.append(f"{reason}, so the photo is not enrolled. {CAPTURE_THEM}")
        else:
            return True
        return False

    def _why_face_is_held(self, listed: Listed, plan: Plan, match: Match) -> str:
        if reason := next(self._doubts.about_photo(listed, match, plan.person, plan.leaver), ""):
            return reason
        if plan.person and listed.answer is not Answer.SOMEONE_NEW:
            reason = next(self._doubts.about_record(plan.person), "")
        if reason:
            plan.answers = (Answer.SOMEONE_NEW,)
        return reason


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
