"""Picking out the members who need attention, each with the reason."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from enum import StrEnum
from typing import TYPE_CHECKING

from core.gallery import Person, clock
from core.gallery.search import words_of
from core.members.record import consent_end, standing

if TYPE_CHECKING:
    from core.enrolment.review import Review

EXPIRING_DAYS = 30  # most members come in at least once meanwhile

Reasons = dict[str, str]  # by id


class Filter(StrEnum):
    NO_FACE = "no-face"
    WEAK = "weak"
    DUPLICATE = "duplicate"
    LOOKALIKE = "look-alike"
    EXPIRING = "expiring"
    BARRED = "barred"

    @property
    def needs_reviews(self) -> bool:
        return self in (Filter.WEAK, Filter.DUPLICATE, Filter.LOOKALIKE)

    def reasons(self, people: Sequence[Person], reviews: Mapping[str, "Review"]) -> Reasons:
        """The people whom this filter picks, each with the reason."""
        if self is Filter.DUPLICATE:
            same = {id_: each.duplicates for id_, each in reviews.items()}
            return _namesakes(people) | _paired(people, "Same face as", same)
        if self is Filter.LOOKALIKE:
            alike = {id_: [*each.lookalikes, *each.duplicates] for id_, each in reviews.items()}
            return _paired(people, "Looks like", alike)
        if self is Filter.WEAK:
            flaws = {person.id: reviews[person.id].flaws for person in people if person.id in reviews}
            return {id_: f"Face is {', '.join(found)}" for id_, found in flaws.items() if found}
        if self is Filter.NO_FACE:
            return {person.id: "No face" for person in people if not person.has_face}
        if self is Filter.BARRED:
            return {person.id: standing(person) for person in people if not person.may_enter}
        return _expiring(people)


def _expiring(people: Iterable[Person]) -> Reasons:
    horizon, reasons = clock.now() + timedelta(days=EXPIRING_DAYS), Reasons()
    last_day = horizon.astimezone().date()
    for person in people:
        if (until := person.membership.until) and until <= last_day and not person.membership_ended:
            reasons[person.id] = f"Membership ends {until}"
        elif person.consent and person.consent.expires_at <= horizon:
            reasons[person.id] = f"Consent {'expired' if person.expired else 'expires'} {consent_end(person)}"
    return reasons


def _namesakes(people: Iterable[Person]) -> Reasons:
    """Flags people who share a name with someone who has no face. Two faces are compared by their reviews instead."""
    by_name, reasons = defaultdict[frozenset[str], list[Person]](list), Reasons()
    for person in people:
        by_name[frozenset(words_of(person.name))].append(person)
    for namesakes in by_name.values():
        if namesakes[1:] and (faceless := next((each for each in namesakes if not each.has_face), None)):
            other = next(each for each in namesakes if each is not faceless)
            for each in namesakes:
                reasons[each.id] = f"Same name as {(other if each is faceless else faceless).label}"
    return reasons


def _paired(people: Iterable[Person], relation: str, others: Mapping[str, Iterable[str]]) -> Reasons:
    """Gives a reason to both people of each pair, whichever one's review found it."""
    by_id = {person.id: person for person in people}
    pairs = [(one, other) for one in others for other in others[one] if one in by_id and other in by_id]
    return {one: f"{relation} {by_id[other].label}" for pair in pairs for one, other in (pair, pair[::-1])}
