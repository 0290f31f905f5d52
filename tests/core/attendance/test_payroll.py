from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from core.attendance.checking import log_by_hand, remove_by_hand
from core.attendance.payroll import HoursReport, unexported_hours
from core.attendance.periods import Period
from core.attendance.stays import Stay
from core.errors import SidelongError
from core.gallery import Membership
from core.gallery.logs import Direction, Means
from core.members.changes import Change, change_people

TODAY = date.today()


def work(gallery, person, day, hours=None, *, start=9, out_by=Means.FACE):
    at = datetime.combine(day, time(start)).astimezone()
    gallery.visits.record(person, at=at)
    if hours:
        gallery.visits.record(person, direction=Direction.OUT, at=at + timedelta(hours=hours), means=out_by)


def totals(report):
    return [(row.span.label, row.hours, row.flagged) for each in report.periods() for row in each.rows()]


@given(st.sampled_from(Period), st.dates(date(1971, 1, 1), date(3000, 1, 1)))
def test_a_period_is_exactly_the_days_with_its_label(by, day):
    (first, last), one = by.around(day), timedelta(days=1)
    assert [by.label(each) == by.label(day) for each in (first - one, first, last, last + one)] == [0, 1, 1, 0]
    assert by.around(day, back=1)[1] == first - one


def test_weeks_and_months_add_up_the_stays_that_began_in_them(gallery, ada):
    for day, hours, start in (27, 8, 9), (29, 8, 22), (30, None, 9), (31, 4, 22):  # from a Friday
        work(gallery, ada, date(2024, 12, day), hours, start=start)
    work(gallery, ada, date(2025, 1, 2))
    work(gallery, ada, date(2025, 1, 3), 1.5)
    assert totals(HoursReport(gallery, by=Period.WEEK)) == [("2025-W01", 5.5, 2), ("2024-W52", 16, 0)]
    assert totals(HoursReport(gallery, by=Period.MONTH)) == [("2025-01", 1.5, 1), ("2024-12", 20, 1)]
    (part,) = HoursReport(gallery, date(2024, 12, 28), date(2024, 12, 30), Period.MONTH).periods()
    assert (part.span[1:], part.hours, part.flagged) == ((date(2024, 12, 28), date(2024, 12, 30), False), 8, 1)


def test_a_period_that_retention_has_cut_into_says_so(gallery, ada):
    work(gallery, ada, TODAY - timedelta(days=90), 2)
    work(gallery, ada, TODAY - timedelta(days=1), 2)
    assert [row.note for each in HoursReport(gallery, by=Period.MONTH).periods() for row in each.rows()] == [
        "",
        "partly past retention",
    ]


@pytest.mark.parametrize("by", [Period.DAY, Period.WEEK])
def test_the_workbook_has_real_times_the_groups_and_what_was_entered_by_hand(gallery, tmp_path, by):
    eva, day = gallery.enrol("Eva", membership=Membership(("Bar", "Staff"))), date(2024, 6, 3)
    work(gallery, eva, day, 2)
    work(gallery, eva, day, 8, start=22, out_by=Means.HAND)
    HoursReport(gallery, day, day, by).export(tmp_path / "hours.xlsx")
    rows, stays = (
        [dict(zip(table[0], row, strict=True)) for row in table[1:]]
        for table in (list(page.values) for page in load_workbook(tmp_path / "hours.xlsx"))
    )
    assert [(row["hours"], row["groups"], row["by_hand"], row["flagged"]) for row in rows] == [(10, "Bar, Staff", 1, 0)]
    assert rows[0][by] == (datetime(2024, 6, 3) if by is Period.DAY else "2024-W23")
    assert [(each["in"], each["out"], each["by_hand"]) for each in stays] == [
        (datetime(2024, 6, 3, 9), datetime(2024, 6, 3, 11), None),
        (datetime(2024, 6, 3, 22), datetime(2024, 6, 4, 6), "out"),
    ]


def test_hours_that_retention_will_take_are_warned_of_until_they_are_exported(gallery, ada, tmp_path):
    eva, old = gallery.enrol("Eva", membership=Membership(("Staff",))), TODAY - timedelta(days=85)
    work(gallery, eva, old - timedelta(days=1))
    work(gallery, eva, TODAY - timedelta(days=60), 8)
    assert unexported_hours(gallery) == ""
    for person, day in (eva, old), (ada, old + timedelta(days=1)):
        work(gallery, person, day, 8)
    assert f"deleted from {TODAY + timedelta(days=5)}" in unexported_hours(gallery)
    for partial in {"text": "Eva"}, {"only_flagged": True}, {"group": "Staff", "first": old + timedelta(days=1)}:
        HoursReport(gallery, **partial).export(tmp_path / "hours.csv")
        assert f"Hours of {old} " in unexported_hours(gallery)
    HoursReport(gallery, old, old, group="staff").export(tmp_path / "hours.csv")
    assert unexported_hours(gallery) == ""
    HoursReport(gallery, old, old).export(tmp_path / "hours.csv")
    assert f"Hours of {old + timedelta(days=1)} were" in unexported_hours(gallery)
    gallery.change_settings(hours_warning_days=0)
    assert unexported_hours(gallery) == ""


def test_a_day_that_is_corrected_after_its_export_is_warned_of_again(gallery, ada, tmp_path):
    day = TODAY - timedelta(days=85)
    for each, hours in (day - timedelta(days=1), 8), (day, None), (day + timedelta(days=1), 8):
        work(gallery, ada, each, hours)
    HoursReport(gallery).export(tmp_path / "hours.csv")
    assert not unexported_hours(gallery)
    log_by_hand(gallery, ada, Direction.OUT, f"{day} 18:00")
    assert unexported_hours(gallery).startswith(f"Hours of {day} were")
    HoursReport(gallery).export(tmp_path / "hours.csv")
    extra, _ = log_by_hand(gallery, ada, Direction.OUT, f"{day} 17:00")
    assert unexported_hours(gallery).startswith(f"Hours of {day} were")
    HoursReport(gallery).export(tmp_path / "hours.csv")
    remove_by_hand(gallery, extra)
    assert unexported_hours(gallery).startswith(f"Hours of {day} were")


@pytest.mark.parametrize("moves_between_exports", [False, True])
def test_a_move_between_groups_is_warned_of_only_if_both_exports_missed_it(gallery, tmp_path, moves_between_exports):
    day, people = TODAY - timedelta(days=85), []
    for name, group in ("Ann", "A"), ("Bob", "B"), ("Cy", "B"):
        people.append(gallery.enrol(name, membership=Membership((group,))))
        work(gallery, people[-1], day, 8)
    for group in "AB":
        HoursReport(gallery, by=Period.MONTH, group=group).export(tmp_path / "hours.csv")
        if moves_between_exports == (group == "A"):
            change_people(gallery, [people[2].id], Change(groups=("A",)))
    assert gallery.person(people[2].id).membership.groups == ("A",)
    assert bool(unexported_hours(gallery)) == moves_between_exports


@pytest.mark.parametrize("later", ["check-out", "merge", "longer stays", "erasure"])
def test_hours_that_arise_after_their_days_export_are_warned_of(gallery, ada, tmp_path, later):
    day, twin, eva = TODAY - timedelta(days=85), gallery.enrol("Ada L"), gallery.enrol("Eva")
    start = datetime.combine(day, time(22)).astimezone()
    work(gallery, eva, day, 8)
    work(gallery, ada, day, 17 if later == "longer stays" else None, start=22)
    gallery.visits.record(twin, direction=Direction.OUT, at=start + timedelta(hours=1))
    HoursReport(gallery).export(tmp_path / "hours.csv")
    assert not unexported_hours(gallery)
    {
        "check-out": lambda: gallery.visits.record(ada, direction=Direction.OUT, at=start + timedelta(hours=8)),
        "merge": lambda: gallery.merge(ada, twin),
        "longer stays": lambda: gallery.change_settings(longest_stay_hours=18),
        "erasure": lambda: gallery.erase(eva.id),
    }[later]()
    assert bool(unexported_hours(gallery)) == (later != "erasure")


def test_a_correction_is_refused_only_if_it_fits_none_of_its_days_flagged_stays(gallery, ada):
    day = TODAY - timedelta(days=3)
    stays = [Stay(None, datetime.combine(day, time(hour)).timestamp()) for hour in (12, 17)]
    with pytest.raises(SidelongError, match="give the day before"):
        log_by_hand(gallery, ada, Direction.IN, f"{day} 22:00", completing=stays)
    for when in f"{day} 13:00", f"{day + timedelta(days=1)} 22:00":
        assert log_by_hand(gallery, ada, Direction.IN, when, completing=stays)[1]
