"""Checking someone in or out at a kiosk or by hand, once for each time that they pass."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from core.attendance.local_time import day_of, typed_time
from core.attendance.payroll import forget_export
from core.attendance.stays import Stay
from core.errors import SidelongError
from core.gallery import Gallery, Person, StorageError, checked_name, clock
from core.gallery.logs import Direction, Means, Visit, kiosk_name
from core.gallery.roster import CLOCK_SKEW_S

MIN_GAP_S = 5.0  # the least repeat gap, so that a broken track never counts as a new visit


def repeat_gap_s(gallery: Gallery) -> float:
    """Seconds within which a second check-in counts as a repeat of the first."""
    return max(gallery.settings.visit_gap_s, MIN_GAP_S)


def log_once(
    gallery: Gallery,
    who: Person | str,
    *,
    direction: Direction = Direction.IN,
    means: Means = Means.FACE,
    kiosk: str | None = None,
    known: Visit | None = None,
) -> tuple[Visit, bool]:
    """Logs a visit unless it repeats a recent one. Returns the visit and whether it is new.

    The log may already hold a visit from before a restart, or from the desk. One at another kiosk is no repeat.
    `known` is a visit that this one would repeat. It is returned unless a later visit has the other direction.
    """
    kiosk, now, gap_s = kiosk or kiosk_name(), clock.now(), repeat_gap_s(gallery)
    earlier = [known] if known else []
    if known is not None:
        gap_s = max(gap_s, (now - known.at).total_seconds() + 1)
        direction = known.direction if direction is Direction.BOTH else direction
    if gallery.outage is None:
        with suppress(StorageError):
            gallery.refresh()  # stores the visits that are waiting
            earlier = _visits_near(gallery, who, now, within_s=gap_s)
    for visit in earlier:
        if direction not in (visit.direction, Direction.BOTH):
            break
        if means is Means.HAND or visit.by_hand or visit.kiosk == kiosk or (known and visit.id == known.id):
            return visit, False
    return gallery.visits.record(who, direction=direction, means=means, kiosk=kiosk), True


def log_by_hand(
    gallery: Gallery, who: Person | str, direction: Direction, when: str | None, *, completing: Sequence[Stay] = ()
) -> tuple[Visit, bool]:
    """Logs an operator's check-in or check-out, now or at the typed time `when`. This is audited.

    `completing` are flagged stays that it is meant for. A time on their day that fits none of them is refused.
    """
    if when is None:
        return log_once(gallery, who, direction=direction, means=Means.HAND)
    now = clock.now()
    at = typed_time(when, day_of(now.timestamp()))
    if at > now + timedelta(seconds=CLOCK_SKEW_S):
        raise SidelongError(f"{at.astimezone():%Y-%m-%d %H:%M} is in the future. For another day, give the day too.")
    _check_side(at.timestamp(), direction, completing)
    for visit in _visits_near(gallery, who, at, within_s=0.001):
        if visit.direction is not direction:  # two opposite visits at one time would have no order
            raise SidelongError(f"{visit.name} was checked {visit.direction} at that very time. Give another.")
        return visit, False
    visit = gallery.visits.record(who, direction=direction, means=Means.HAND, at=at)
    forget_export(gallery, visit)
    return visit, True


def remove_by_hand(gallery: Gallery, visit: Visit) -> None:
    gallery.remove_visit(visit)
    forget_export(gallery, visit)


def _check_side(at_s: float, direction: Direction, stays: Sequence[Stay]) -> None:
    """Raises if a check-out comes before all of its day's lone check-ins, or a check-in after all lone check-outs."""
    same_day = [stay for stay in stays if day_of(stay.start_s) == day_of(at_s)]
    lone_ins = [stay.start_s for stay in same_day if stay.out_s is None]
    lone_outs = [stay.start_s for stay in same_day if stay.in_s is None]
    if direction is Direction.OUT and lone_ins and at_s < min(lone_ins):
        raise SidelongError("That is before this stay's check-in. For a night shift, give the next day.")
    if direction is Direction.IN and lone_outs and at_s > max(lone_outs):
        raise SidelongError("That is after this stay's check-out. For a night shift, give the day before.")


def _visits_near(gallery: Gallery, who: Person | str, at: datetime, *, within_s: float) -> list[Visit]:
    """The visits of this person or guest within `within_s` of a moment, newest first."""
    since, until = at - timedelta(seconds=within_s), at + timedelta(seconds=within_s)
    if isinstance(who, Person):
        return gallery.visits.read(since=since, until=until, person=who)
    name, visits = checked_name(who).casefold(), gallery.visits.of_guests(since.timestamp(), until.timestamp())
    return [visit for visit in reversed(visits) if visit.name.casefold() == name]
