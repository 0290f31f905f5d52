from collections import Counter
from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.attendance.hours import hours_by_period
from core.attendance.local_time import typed_time
from core.attendance.stays import pair_up
from core.errors import SidelongError
from core.gallery import temporary_gallery
from core.gallery.logs import Direction, VisitColumns

HOUR_S = 3600
LONDON = ZoneInfo("Europe/London")
# Each zone with a day on which its clock changed: by an hour, by half an hour, at midnight, and by a whole day.
CHANGES = [
    ("Europe/London", date(2024, 3, 31)),
    ("America/New_York", date(2024, 11, 3)),
    ("Australia/Lord_Howe", date(2024, 4, 7)),
    ("America/Santiago", date(2024, 9, 8)),
    ("America/Havana", date(2024, 11, 3)),
    ("Pacific/Apia", date(2011, 12, 30)),
]


@pytest.mark.parametrize(
    ("visits", "stays"),
    [
        ("in 9, out 12, in 13, out 17", [(9, 12), (13, 17)]),
        ("in 9, in 13, out 17", [(9, None), (13, 17)]),
        ("in 9, out 12, out 17", [(9, 12), (None, 17)]),
        ("in 9, out 25", [(9, 25)]),
        ("in 9, out 26", [(9, None), (None, 26)]),
        ("in 9, in 9.05, out 17, out 17.05", [(9, 17)]),
        ("out 8, in 9", [(None, 8), (9, None)]),
    ],
)
def test_a_missing_end_is_never_guessed(visits, stays):
    ways, hours = zip(*map(str.split, visits.split(",")), strict=True)
    # The same visits by someone before her, after her and erased must change nothing.
    whose = [who for who in ("abe", "ada", "bo", "erased") for _ in ways]
    is_in = np.tile(np.array(ways) == "in", 4)
    logged = VisitColumns(whose, np.tile(np.array(hours, float) * HOUR_S, 4), is_in, np.zeros_like(is_in))
    paired = pair_up(logged, {"abe": 0, "ada": 1, "bo": 2}, 16 * HOUR_S)
    found = [(who, stay) for who, theirs in paired.by_person() for stay in theirs]
    assert found == [(who, tuple(end and end * HOUR_S for end in stay)) for who in range(3) for stay in stays]


@pytest.mark.parametrize(("day", "hours"), [(date(2024, 3, 30), 7), (date(2024, 6, 1), 8), (date(2024, 10, 26), 9)])
def test_a_night_shift_counts_the_hours_that_passed_on_the_day_that_it_began(gallery, ada, day, hours):
    for direction, typed in (Direction.IN, f"{day} 22:00"), (Direction.OUT, f"{day + timedelta(1)} 06:00"):
        gallery.visits.record(ada, direction=direction, at=typed_time(typed, day, LONDON))
    for period in (None, None), (day, day), (date.min, date.max):
        (row,) = [row for each in hours_by_period(gallery, *period, zone=LONDON) for row in each.rows()]
        assert (row.span.first, row.hours, row.flagged) == (day, hours, False)
    assert list(hours_by_period(gallery, day + timedelta(1), zone=LONDON)) == []


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.sampled_from(CHANGES),
    st.lists(st.tuples(st.integers(10, 1200), st.integers(10, 960), st.booleans()), min_size=4, max_size=8),
)
def test_every_shift_is_counted_once_whatever_the_clock_does(change, shifts):
    zone, at = ZoneInfo(change[0]), datetime(*change[1].timetuple()[:3], tzinfo=UTC) - timedelta(days=1)
    minutes, forgotten = Counter(), set()
    with temporary_gallery() as gallery, patch("core.attendance.hours.DAYS_AT_ONCE", 2):
        ada = gallery.enrol("Ada")
        for rest_minutes, shift_minutes, checks_out in shifts:
            at += timedelta(minutes=rest_minutes)
            day = gallery.visits.record(ada, at=at).at.astimezone(zone).date()
            at += timedelta(minutes=shift_minutes)
            minutes[day] += shift_minutes * checks_out
            if checks_out:
                gallery.visits.record(ada, direction=Direction.OUT, at=at)
            else:
                forgotten.add(day)
        days = list(hours_by_period(gallery, zone=zone))
    rows = [row for each in days for row in each.rows()]
    assert [(each.hours, each.flagged) for each in days] == [(pytest.approx(row.hours), row.flagged) for row in rows]
    assert [(row.span.first, round(60 * row.hours)) for row in rows] == sorted(minutes.items(), reverse=True)
    assert {row.span.first for row in rows if row.flagged} == forgotten


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.sampled_from(CHANGES), st.integers(-48, 96))
def test_a_time_read_off_the_clock_means_that_moment_or_is_refused_with_both_readings(change, half_hours):
    zone = ZoneInfo(change[0])
    at = datetime(*change[1].timetuple()[:3], tzinfo=UTC) + timedelta(minutes=30 * half_hours)
    local = at.astimezone(zone)
    exact = local.isoformat(" ", "minutes")
    assert typed_time(exact, date.min, zone) == at
    if local.replace(fold=0).utcoffset() == local.replace(fold=1).utcoffset():
        assert typed_time(f"{local.hour}:{local:%M}", local.date(), zone) == at
    else:
        with pytest.raises(SidelongError, match="ambiguous") as refusal:
            typed_time(f"{local:%Y-%m-%dT%H:%M}", date.min, zone)
        assert exact in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2024-03-31 01:30", "put forward"),
        ("0001-01-01 00:00", "out of range"),
        *((text, "not a time") for text in ("", "2024-03-01", "25:00", "5:30 pm", "2024-02-30 09:00", "1/2/2024 9:00")),
    ],
)
def test_a_time_that_is_none_is_refused_with_its_cause(text, cause):
    with pytest.raises(SidelongError, match=cause):
        typed_time(text, date(2024, 1, 1), LONDON)


def test_a_span_of_time_is_not_taken_for_a_time_with_an_offset():
    with pytest.raises(SidelongError, match="span of time"):
        typed_time("2026-12-14 09:00-17:00", date.min, LONDON)
    assert typed_time("2026-12-14T09:00-05:00", date.min, LONDON) == datetime(2026, 12, 14, 14, tzinfo=UTC)
