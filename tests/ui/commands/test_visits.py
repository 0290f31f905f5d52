import csv
from datetime import date, datetime, timedelta

import pytest
from openpyxl import load_workbook

from core.gallery import Membership, open_gallery
from tests.support.commands import json_lines, run

DAY = date.today() - timedelta(days=5)


@pytest.fixture(autouse=True)
def people(gallery):
    gallery.enrol("=Ada", ref="007")
    gallery.enrol("Bo", ref="8")


def test_a_missing_check_out_is_flagged_until_it_is_corrected_by_hand(gallery):
    run("visits", "add", "007", "--at", f"{DAY} 09:00")
    assert [(line["hours"], line["missing_check_out"]) for line in json_lines("visits", "--hours")] == [(0, True)]
    assert "09:00-?  (missing check-out)" in run("visits", "--hours").stdout
    (wrong,) = json_lines("visits", "add", "007", "--out", "--at", f"{DAY}T19:30")
    assert "--yes" in run("visits", "remove", wrong["visit"], exits=1).stderr
    run("visits", "remove", wrong["visit"], "--yes")
    for outcome in "is checked out", "already":
        assert outcome in run("visits", "add", "007", "--out", "--at", f"{DAY} 17:30").stdout
    (line,) = json_lines("visits", "--hours", "--since", DAY, "--until", DAY, "--find", "ada")
    assert (line["day"], line["name"], line["hours"], line["missing_check_out"]) == (str(DAY), "=Ada", 8.5, False)
    assert [entry.action for entry in gallery.audit(limit=4)] == ["add visit", "remove visit", "add visit", "add visit"]
    assert json_lines("visits", "--hours", "--find", "Bo") == []


def test_hours_are_added_up_by_week_and_month():
    for arguments in ["2024-01-30 09:00"], ["2024-01-30 17:30", "--out"], ["2024-02-01 09:00"]:
        run("visits", "add", "Bo", "--at", *arguments)
    lines = [*json_lines("visits", "--hours", "--by", "week"), *json_lines("visits", "--hours", "--by", "month")]
    assert [(line["name"], line["period"], line["hours"], line["flagged"]) for line in lines] == [
        ("Bo", "2024-W05", 8.5, 1),
        ("Bo", "2024-02", 0, 1),
        ("Bo", "2024-01", 8.5, 0),
    ]
    said = run("visits", "--hours", "--by", "week").stderr
    assert all(words in said for words in ("8.50 hours", "still flagged: 1", "2024-01-30 were never exported"))


def test_who_is_here(gallery, tmp_path):
    for arguments in ["007"], ["Bo"], ["Grace Guest", "--guest"], ["Bo", "--out"]:
        run("visits", "add", *arguments)
    assert [(line["name"], line["ref"]) for line in json_lines("visits", "--here")] == [
        ("=Ada", "007"),
        ("Grace Guest", None),
    ]
    assert [line["still_here"] for line in json_lines("visits", "--hours")] == [True, False]
    assert "Grace" not in run("audit").stdout
    run("visits", "--here", "--csv", tmp_path / "roll.csv")
    with (tmp_path / "roll.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["'=Ada", "Grace Guest"]


def test_in_a_workbook_text_is_text_and_hours_are_numbers(gallery, tmp_path):
    run("visits", "add", "007", "--at", f"{DAY} 09:00")
    run("visits", "add", "007", "--at", f"{DAY} 10:15", "--out")
    run("visits", "--hours", "--export", tmp_path / "hours.xlsx")
    day, name, ref, _, hours, *_ = load_workbook(tmp_path / "hours.xlsx").active[2]
    assert (day.value, hours.value) == (datetime(*DAY.timetuple()[:3]), 1.25)
    assert [(cell.value, cell.data_type) for cell in (name, ref)] == [("=Ada", "s"), ("007", "s")]
    assert gallery.audit()[0].action == "export hours"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["add", "Nobody"], 1, "Nobody has"),
        (["add", "Bo", "--at", "2999-01-01 09:00"], 1, "in the future"),
        (["add", "Bo", "--at", ""], 1, "not a time"),
        (["add", " ", "--guest"], 1, "empty"),
        (["remove", "v0", "--yes"], 1, "No visit"),
        (["--here", "--hours"], 2, "takes neither"),
        (["--by", "week"], 2, "goes with --hours"),
        (["--since", "2024-01-01", "add", "Bo"], 2, "go after"),
    ],
)
def test_a_slip_is_refused_and_logs_nothing(gallery, arguments, code, cause):
    assert cause in run("visits", *arguments, exits=code).stderr
    assert gallery.visits.read() == []


def test_a_group_is_matched_whole(gallery):
    for name, groups in ("Sam Stafford", ()), ("Eva", ("Staff",)), ("Ivo", ("Staff kitchen",)):
        gallery.enrol(name, membership=Membership(groups))
        run("visits", "add", name)
    for report in [], ["--hours"], ["--find", "staff"]:
        assert [line["name"] for line in json_lines("visits", *report, "--group", "STAFF")] == ["Eva"]
    assert "group called 'Staf'" in run("visits", "--hours", "--group", "Staf", exits=1).stderr


def test_the_log_has_the_visits_that_an_outage_left_waiting(tmp_path):
    with open_gallery(path := tmp_path / "g.db") as gallery:
        cy = gallery.enrol("Cy")
        path.rename(tmp_path / "away.db")
        gallery.visits.record(cy)
    (tmp_path / "away.db").rename(path)
    assert [line["name"] for line in json_lines("visits", "--gallery", path)] == ["Cy"]
