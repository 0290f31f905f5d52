"""Infers whether a visit to a two-way kiosk is a check-in or a check-out.

Simply alternating would invert every later direction after one missed visit. So a stay is compared with the
person's usual hours and breaks, and one that does not fit them is taken for a missed visit or marked as a guess.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

HOUR_S = 3600.0
HISTORY_S = 21 * 24 * HOUR_S  # covers a whole rota of three shifts
SHORT_STAY_S = 10 * HOUR_S  # shorter than the rest between two working days
FIRST_STAY_S = 12.5 * HOUR_S  # replaces SHORT_STAY_S until usual hours are known, to allow a twelve-hour day
OVERTIME_S = 2.5 * HOUR_S
OFFICE_DAY = 8.0, 18.0  # the hours that are assumed until there are usual ones
BREAK_S = 6 * HOUR_S  # covers a split shift, and is shorter than any rest between shifts
NEAR_HOURS = 1.5
SAME_HOURS = 0.5  # less than a lunch break, so that its two ends are told apart
HABIT_STAYS = 3
REPEAT_S = 300.0  # time enough to pass a gate and then a door, or one kiosk twice


class Passage(NamedTuple):
    """One visit: when, which way, and whether that way is only a guess, about which the visitor is asked."""

    time_s: float
    is_in: bool
    is_guess: bool = False


def next_passage(earlier: Sequence[Passage], time_s: float, *, longest_stay_s: float, repeat_s: float) -> Passage:
    """Infers a visit's direction from `earlier` ones, oldest first. One within `repeat_s` repeats the last."""
    open_s = time_s - earlier[-1].time_s if earlier else float("inf")
    if open_s <= repeat_s:
        return earlier[-1]._replace(time_s=time_s)
    usual = [
        (came.time_s, left.time_s)
        for came, left in pairwise(earlier)
        if came.is_in and not left.is_in and not left.is_guess and left.time_s - came.time_s <= longest_stay_s
    ]
    hours = [(_hour(in_s), _hour(out_s)) for in_s, out_s in usual] or [OFFICE_DAY]
    to_arrival, to_leaving = (_hours_to_nearest(_hour(time_s), each) for each in zip(*hours, strict=True))
    breaks = [(left_s, back_s) for (_, left_s), (back_s, _) in pairwise(usual) if back_s - left_s < BREAK_S]
    starts_s, ends_s = [start_s for start_s, _ in breaks], [end_s for _, end_s in breaks]
    if open_s > longest_stay_s or not earlier[-1].is_in:
        may_be_leaving = len(usual) >= HABIT_STAYS and to_leaving < NEAR_HOURS < to_arrival / 2
        may_begin_break = open_s > BREAK_S and _count_near(time_s, starts_s) >= HABIT_STAYS
        return Passage(time_s, is_in=True, is_guess=may_be_leaving or may_begin_break)
    like_breaks = min(_count_near(earlier[-1].time_s, starts_s), _count_near(time_s, ends_s))
    if earlier[-1].is_guess and like_breaks >= HABIT_STAYS:
        return Passage(time_s, is_in=True, is_guess=True)  # the doubtful arrival was the start of a break
    leavings = _count_near(time_s, (out_s for _, out_s in usual), SAME_HOURS)
    if _count_near(time_s, ends_s, SAME_HOURS) >= HABIT_STAYS * (1 + leavings):
        return Passage(time_s, is_in=False, is_guess=True)  # the start of the break may have been missed
    if open_s <= (SHORT_STAY_S if usual else FIRST_STAY_S):
        may_be_rest = to_arrival < to_leaving or any(each.is_guess for each in earlier)
        return Passage(time_s, is_in=False, is_guess=open_s > SHORT_STAY_S and may_be_rest)
    guessed_outs_s = [each.time_s for each in earlier if each.is_guess and not each.is_in]
    if not usual and _count_near(time_s, guessed_outs_s) >= HABIT_STAYS:
        return Passage(time_s, is_in=False, is_guess=True)  # they never answer, so guesses are all that is known
    longest_usual_s = max((out_s - in_s for in_s, out_s in usual), default=SHORT_STAY_S)
    if to_arrival < to_leaving or open_s > 2 * longest_usual_s:
        return Passage(time_s, is_in=True, is_guess=True)
    return Passage(time_s, is_in=False, is_guess=open_s > longest_usual_s + OVERTIME_S)


def _count_near(time_s: float, others_s: Iterable[float], hours: float = NEAR_HOURS) -> int:
    """How many of the others were at about this time of day."""
    return sum(_hours_to_nearest(_hour(time_s), [_hour(other_s)]) < hours for other_s in others_s)


def _hour(time_s: float) -> float:
    local = datetime.fromtimestamp(time_s)
    return local.hour + local.minute / 60


def _hours_to_nearest(hour: float, others: Iterable[float]) -> float:
    return min(abs((hour - other + 12) % 24 - 12) for other in others)
