"""A member sheet and the records that come of it, on the command line."""

import csv
import zipfile
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from core.gallery import open_gallery
from sensors.files import read_frame
from sensors.simulator import CAST, still
from tests.support.captures import enrol_noise
from tests.support.commands import json_lines, run
from tests.support.files import save_capture, save_workbook


def listed(*arguments, keys=("name",)):
    return [tuple(person[key] for key in keys) for person in json_lines("people", "list", *arguments)]


def test_the_offices_workbook_is_imported_and_put_right(tmp_path):
    ada, bo = still(CAST[0])[0], still(CAST[1])[0]
    save_capture(tmp_path / "photos", "ada", ada)
    dark = save_capture(tmp_path, "late", replace(bo, colour=(bo.colour * 0.15).astype(np.uint8)))
    rows = [
        ["Members, January"],
        ["Member No", "First name", "Last name", "Photo", "Expires", "Locker"],
        [1040.0, "Ada", "Müller", "ada_color.png", datetime(2098, 1, 31), 3],
        [1041, "Bo", "Lind", "bo.jpg"],
        [1004, "Ada", "Müller", "ada_color.png"],
        [1041, "Bo", "Lind"],
    ]
    enrol = "enrol", "--consent", "Form 12", "--manifest", save_workbook(tmp_path / "members.xlsx", rows)
    assert "Would enrol Bo Lind" in run(*enrol, "--dry-run", exits=1).stdout
    assert listed() == []
    said = run(*enrol, exits=1).stderr
    assert all(words in said for words in ("Not used: Locker", "row 4: ", "4 rows: 3 added, 1 repeated"))
    assert sorted(listed("--filter", "duplicate", keys=["ref"])) == [("1004",), ("1040",)]

    assert "Nothing was merged" in run("people", "merge", "1040", "1004", exits=1).stderr
    run("people", "merge", "1040", "1004", "--yes")
    run("people", "set", "1040", "--until", "2099-12-31", "--group", "Gym")
    run("enrol", "--consent", "Form 13", "--add-to", "1041", dark)
    keys = "ref", "captures", "groups", "may_enter"
    assert listed(keys=keys) == [("1040", 1, ["Gym"], True), ("1041", 1, [], True)]
    assert (listed("--search", "muller ada"), listed("--filter", "weak")) == ([("Ada Müller",)], [("Bo Lind",)])
    assert "Form 13" in run("people", "show", "1041").stdout


def test_a_sheet_without_photos_needs_no_consent_and_its_columns_can_be_named(tmp_path):
    (sheet := tmp_path / "staff.csv").write_text("Key;Who\n7;Ada\n8;\n")
    assert "no column is known to hold names" in run("enrol", "--manifest", sheet, exits=1).stderr
    run("enrol", "--manifest", sheet, "--column", "Who=nonsense", exits=2)
    rows = json_lines("enrol", "--manifest", sheet, "--column", "who=name", "--column", "Key=ref", exits=1)
    assert [(row["row"], row["ref"], row["outcome"]) for row in rows] == [(2, "7", "added"), (3, "8", "refused")]
    assert listed(keys=["id", "consent"]) == [(rows[0]["id"], None)]
    assert "--consent" in run("enrol", "--name", "Bo", "bo.jpg", exits=2).stderr


def test_a_changed_name_waits_for_the_operators_answer(tmp_path):
    sheet = tmp_path / "members.csv"
    sheet.write_text("Ref,Name\n1,Mr John Smith\n2,Ada Byron\n")
    run("enrol", "--manifest", sheet)
    sheet.write_text("Ref,Name,Status\n1,Mr Peter Jones,Paid\n2,Ada Lovelace,Overdue\nTotal,2\n")
    enrol = "enrol", "--manifest", sheet, "--status", "paid=active", "--status", "Overdue=suspended"
    said = run(*enrol, exits=1).stderr
    assert all(words in said for words in ("--accept-renames", "--someone-new", "3 rows: 1 skipped, 2 held"))
    assert listed() == [("Ada Byron",), ("Mr John Smith",)]
    run(*enrol, "--accept-renames", "--someone-new", "1")
    people = [("Ada Lovelace", "2", False), ("Mr John Smith", None, True), ("Mr Peter Jones", "1", True)]
    assert listed(keys=["name", "ref", "may_enter"]) == people


def test_many_are_changed_or_erased_together_or_not_at_all():
    for ref, name in enumerate(["Ada", "Bo", "Cy"]):
        run("people", "add", name, "--ref", ref, "--group", "Gym")
    run("people", "set", "0", "Bo", "--suspend", "--leave", "gym")
    assert (listed("--filter", "barred"), listed("--group", "GYM")) == ([("Ada",), ("Bo",)], [("Cy",)])
    for refused in ["set", "Ada", "--ref", "1"], ["set", "Ada", "Bo", "--ref", "9"], ["erase", "Ada", "Di", "--yes"]:
        run("people", *refused, exits=1)
    run("people", "set", "Cy", "--ref", "22")
    assert listed(keys=["ref"]) == [("0",), ("1",), ("22",)]
    run("people", "erase", "Ada", "1", "--yes")
    assert listed() == [("Cy",)]


@pytest.mark.parametrize("has_face", [True, False])
def test_a_persons_copy_holds_their_data_and_nobody_elses(tmp_path, has_face):
    name, out = "=<b>Ada</b>", tmp_path / "ada.zip"
    with open_gallery() as gallery:
        ada = enrol_noise(gallery, name, seeds=[0] * has_face)
        for person in ada, ada, enrol_noise(gallery, "Somebody", seeds=[1]):
            gallery.visits.record(person)
        stored = [face.frame.colour for face in gallery.captures(ada).values()]
    run("people", "copy", ada.id, "--out", out)
    run("people", "copy", "Somebody", "--out", out, exits=1)
    with zipfile.ZipFile(out) as archive:
        archive.extractall(tmp_path)
    page, visits = (tmp_path.joinpath(file).read_text("utf-8-sig") for file in ("index.html", "visits.csv"))
    assert "&lt;b&gt;Ada" in page
    assert "Somebody" not in page + visits
    assert [f"'{name}" in row for row in csv.reader(visits.splitlines())] == [False, True, True]
    pictures = [read_frame(file).colour for file in tmp_path.glob("pictures/*/face_color.png")]
    assert np.array_equal(pictures, stored)
