"""Pairing check-ins with check-outs: the one rule behind who is here and everyone's hours."""

from collections.abc import Iterator, Mapping
from itertools import groupby, repeat
from math import isnan
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.gallery.logs import VisitColumns
from core.gallery.storage.directions import REPEAT_S


class Stay(NamedTuple):
    """From a check-in to a check-out, in Unix seconds. One that was not logged is None, and is never guessed."""

    in_s: float | None
    out_s: float | None

    @property
    def start_s(self) -> float:
        """The time of the check-in or, if there is none, of the check-out."""
        return (self.out_s or 0.0) if self.in_s is None else self.in_s

    @property
    def duration_s(self) -> float:
        return 0.0 if self.in_s is None or self.out_s is None else self.out_s - self.in_s


class Stays(NamedTuple):
    """Many stays as columns, by person and then by time. A person is a number, and NaN is what was not logged."""

    who: Array
    in_s: Array
    out_s: Array
    is_guess: Array  # the check-out is a kiosk's guess

    def where(self, chosen: Array) -> "Stays":
        return Stays(*(column[chosen] for column in self))

    def by_person(self) -> Iterator[tuple[int, list[Stay]]]:
        """Yields each person's number with their stays."""
        rows = zip(self.who.tolist(), self.in_s.tolist(), self.out_s.tolist(), strict=True)
        for who, theirs in groupby(rows, itemgetter(0)):
            stays = [Stay(None if isnan(in_s) else in_s, None if isnan(out_s) else out_s) for _, in_s, out_s in theirs]
            yield who, stays


def pair_up(visits: VisitColumns, numbers: Mapping[str, int], longest_stay_s: float) -> Stays:
    """Pairs visits into stays, for the people in `numbers`, which maps each id to an index.

    A check-out ends the check-in just before it, if that is at most `longest_stay_s` old. A visit that repeats the
    one before it within `REPEAT_S` adds nothing.
    """
    who = np.fromiter(map(numbers.get, visits.whose, repeat(-1)), np.int64)
    order = np.lexsort((visits.time_s, who))[np.count_nonzero(who < 0) :]
    who, time_s, is_in = who[order], visits.time_s[order], visits.is_in[order]

    counts = (_gaps_s(who, time_s) > REPEAT_S) | (is_in != np.roll(is_in, 1))
    who, time_s, is_in = who[counts], time_s[counts], is_in[counts]
    is_guess = visits.is_guess[order][counts]

    ends_a_stay = ~is_in & np.roll(is_in, 1) & (_gaps_s(who, time_s) <= longest_stay_s)
    paired_out_s = np.roll(np.where(ends_a_stay, time_s, np.nan), -1)
    in_s, out_s = np.where(is_in, time_s, np.nan), np.where(is_in, paired_out_s, time_s)
    return Stays(who, in_s, out_s, np.roll(ends_a_stay & is_guess, -1)).where(~ends_a_stay)


def _gaps_s(who: Array, time_s: Array) -> Array:
    """The time since each person's visit before, which is infinite for their first."""
    return np.where(np.diff(who, prepend=-1) == 0, np.diff(time_s, prepend=0), np.inf)
