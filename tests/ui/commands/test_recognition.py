"""`enrol`, `identify` and `watch`, as a user runs them."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from app import main
from core.enrolment.review import Review
from core.gallery import open_gallery
from core.gallery.storage import schema
from sensors.simulator import CAST, Actor, Attack, SimulatedScene, render, still
from tests.support.commands import json_lines, run
from tests.support.custody import Calendar, damage
from tests.support.files import save_capture
from ui.commands.console.terminal import printable

A, B, STRANGER = CAST[:3]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, front = tmp_path_factory.mktemp("captures é"), still(A)[0]
    frames = {
        "a": front,
        "a-side": still(A, -30, seed=1)[0],
        "b": still(B)[0],
        "stranger": still(STRANGER)[0],
        "dark": replace(front, colour=(front.colour * 0.15).astype(np.uint8)),
        "print": still(A, attack=Attack.FLAT_PRINT)[0],
        "two": render(SimulatedScene((Actor(A, x_mm=-190, distance_mm=800), Actor(B, x_mm=190, distance_mm=900)))),
        "room": render(SimulatedScene()),
    }
    return {name: save_capture(folder, name, frame) for name, frame in frames.items()}


def enrol(*arguments, exits=0):
    return run("enrol", "--consent", "a test", *arguments, exits=exits)


def enrolled():
    with open_gallery() as gallery:
        return [(person.name, person.ref, len(person.capture_ids)) for person in gallery.people()]


def test_identify_answers_every_file_in_order(files):
    name = "<b>李雷</b> =1+1"
    enrol("--name", name, files["a"])
    asked = [files["a-side"], "missing.png", files["stranger"], files["room"]]
    lines = json_lines("identify", *asked, exits=1)
    assert [line["file"] for line in lines] == [str(file) for file in asked]
    assert [(line["verdict"], line["name"], line["live"]) for line in lines] == [
        ("match", name, True),
        ("error", None, None),
        ("unknown", None, True),
        ("no_face", None, None),
    ]
    assert lines[0]["yaw"] == pytest.approx(-30, abs=5)
    assert lines[0]["candidates"][0].keys() == {"id", "name", "score"}
    assert "missing.png" in lines[1]["message"]
    assert f"match, {name}" in run("identify", "--method", "COV+LBP", files["a"]).stdout


def test_a_manifest_carries_on_past_bad_rows_and_can_be_run_again(files, tmp_path):
    rows = [("A", "a-side", 1), ("Nobody", "room", 2), ("Pair", "two", 3), ("A", "b", 4), ("A", "a", 1), ("", "a", "")]
    manifest = tmp_path / "people.csv"
    manifest.write_text("name,file,ref\n" + "".join(f"{n},{files[f]},{r}\n" for n, f, r in rows), encoding="utf-8")
    for _ in range(2):
        errors = enrol("--manifest", manifest, exits=1).stderr
        assert all(cause in errors for cause in ("no face", "more than one face", "line 7"))
        assert enrolled() == [("A", "1", 2), ("A", "4", 1)]
    with open_gallery() as gallery:
        person = gallery.find("1")
        assert (person.consent.attested, person.consent.notice) == (True, "a test")
        assert abs(next(iter(gallery.captures(person).values())).pose.yaw_deg) < 10


def test_a_dark_or_familiar_face_is_reported_and_enrolled(files):
    assert "dark" in enrol("--name", "Dark", files["dark"]).stderr
    enrol("--name", "B", files["b"])
    note = enrol("--name", "Twin", files["b"]).stderr.splitlines()[0]
    assert "familiar" in note
    assert not re.search("`|--", note)  # the window shows it too
    enrol("--add-to", "dark", files["a"])
    assert enrolled() == [("B", None, 1), ("Dark", None, 2), ("Twin", None, 1)]


def test_twins_can_be_enrolled_again_without_becoming_three(files):
    for name in "B", "Twin", "B", "Twin":
        enrol("--name", name, files["b"])
    assert enrolled() == [("B", None, 1), ("Twin", None, 1)]


@pytest.mark.parametrize(("ref", "rivals_file", "captures"), [(None, "a", 1), ("1", "a", 1), (None, "a-side", 2)])
def test_someone_whom_another_process_enrols_meanwhile_stays_one_person(files, monkeypatch, ref, rivals_file, captures):
    who, review = ["--name", "A", *(["--ref", ref] if ref else [])], Review.of

    def after_the_rival(recogniser, faces):
        monkeypatch.setattr(Review, "of", review)
        enrol(*who, files[rivals_file])
        return review(recogniser, faces)

    monkeypatch.setattr(Review, "of", after_the_rival)  # the last step before they are stored
    assert "stays one person" in enrol(*who, files["a"]).stderr
    assert enrolled() == [("A", ref, captures)]


@pytest.mark.parametrize("method", ["fused", "p2ca"])
def test_two_people_are_not_merged_under_one_name(shared, models, method):
    with open_gallery() as gallery:
        gallery.change_settings(method=method)
    front, smile, side, other = (shared / f"data/london/{n}.jpg" for n in ("003_03", "003_08", "003_01", "004_03"))
    refusal = enrol("--name", "A", front, other, side, exits=1).stderr
    assert all(words in refusal for words in ("not the person in", front.name, other.name))
    enrol("--name", "A", front, side)
    assert "not that of A" in enrol("--add-to", "A", other, exits=1).stderr
    assert "not be shown to be A" in enrol("--add-to", "A", shared / "data/london/004_01.jpg", exits=1).stderr
    enrol("--add-to", "A", smile)
    assert enrolled() == [("A", None, 3)]


def test_extra_views_name_no_stranger_and_nobody_is_enrolled_by_being_seen(shared, models):
    london = shared / "data/london"
    for person in "001", "002":
        enrol("--name", person, *(london / f"{person}_0{view}.jpg" for view in range(1, 6)))
    seen = [london / f"{person}_{view}.jpg" for person in ("001", "003", "004") for view in ("06", "07", "08")]
    assert [line["name"] for line in json_lines("identify", *seen)] == ["001"] * 3 + [None] * 6
    assert enrolled() == [("001", None, 5), ("002", None, 5)]


def test_nothing_is_added_of_someone_else_or_without_consent(files, monkeypatch):
    enrol("--name", "A", files["a"])
    enrol("--name", "B", files["b"])
    assert "shows B" in enrol("--add-to", "A", files["a-side"], files["b"], exits=1).stderr
    Calendar(monkeypatch).days = 366
    assert "expired" in enrol("--add-to", "A", files["a-side"], exits=1).stderr
    assert enrolled() == [("A", None, 1), ("B", None, 1)]


def test_enrolling_someone_again_adds_nobody_else_to_them(files):
    enrol("--name", "A", files["a"])
    enrol("--name", "B", files["b"])
    assert "shows B" in enrol("--name", "A", files["a"], files["b"], exits=1).stderr
    assert enrolled() == [("A", None, 1), ("B", None, 1)]


def test_a_new_capture_mends_someone_whose_only_one_is_damaged(files):
    enrol("--name", "A", files["a"])
    with open_gallery() as gallery:
        damage(gallery, schema.captures, person_id=gallery.find("A").id)
    enrol("--add-to", "A", files["a"])
    assert json_lines("identify", files["a-side"])[0]["name"] == "A"


def test_a_path_that_the_system_refuses_is_named():
    assert enrol("--manifest", "x" * 300, exits=1).stderr.startswith(f"Error: {'x' * 300}: ")


def test_a_name_that_the_output_cannot_encode_is_spelt_out(files):
    result = CliRunner(charset="cp1252").invoke(main, ["enrol", "--consent", "a", "--name", "Zoë 李", str(files["a"])])
    assert (result.exit_code, "Zoë \\u674e" in result.stdout) == (0, True)


def test_a_print_is_a_spoof_and_cannot_be_enrolled(files, models):
    enrol("--name", "A", files["a"])
    assert "spoof" in enrol("--name", "Print", files["print"], exits=1).stderr
    (line,) = json_lines("identify", files["print"])
    assert (line["verdict"], line["name"], line["live"]) == ("spoof", None, False)


def test_real_photographs_need_the_model_files_and_have_no_liveness(shared, monkeypatch):
    front, side, other = (shared / f"data/london/{stem}.jpg" for stem in ("001_03", "001_07", "002_03"))
    assert "models download" in enrol("--name", "A", front, exits=1).stderr
    monkeypatch.setenv("SIDELONG_MODELS", str(shared / "models"))
    enrol("--name", "A", front)
    assert [(line["name"], line["live"]) for line in json_lines("identify", side, other)] == [("A", None), (None, None)]


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 2)])
def test_a_sliver_of_a_picture_has_no_face(models, tmp_path, size):
    Image.new("RGB", size).save(tmp_path / "sliver.png")
    assert json_lines("identify", tmp_path / "sliver.png")[0]["verdict"] == "no_face"


@pytest.mark.parametrize("arguments", [[], ["--name", "A"], ["x.png"], ["--manifest", "a.csv", "--name", "A", "x.png"]])
def test_enrol_says_what_it_needs(arguments):
    assert "Give one of" in enrol(*arguments, exits=2).stderr


def test_gallery_means_the_same_before_and_after_the_command(files, tmp_path):
    run("--gallery", tmp_path / "other.db", "enrol", "--consent", "a test", "--name", "A", files["a"])
    assert json_lines("identify", "--gallery", tmp_path / "other.db", files["a"])[0]["name"] == "A"
    assert enrolled() == []


def test_watch_prints_each_change_of_verdict_and_carries_on_past_a_bad_frame(files, tmp_path):
    enrol("--name", "A", files["a"])
    scenes = [SimulatedScene((Actor(A),))] * 4 + [SimulatedScene((Actor(STRANGER),))] * 4 + [SimulatedScene()] * 2
    paths = [save_capture(tmp_path, f"{n:02}", render(scene, seed=n)) for n, scene in enumerate(scenes)]
    paths[-1].write_bytes(b"no picture")
    lines = json_lines("watch", "--source", tmp_path, exits=1)
    assert [(line["frame"], line["verdict"], line["name"]) for line in lines] == [
        (2, "match", "A"),
        (4, "no_face", None),
        (6, "unknown", None),
        (8, "no_face", None),
        (9, "error", None),
    ]
    assert lines[0]["track"] == lines[1]["track"] != lines[2]["track"]


def test_text_cannot_drive_the_terminal():
    assert printable("李雷 \x1b[2J\r\u202e\udc80") == "李雷 \\x1b[2J\\r\\u202e\\udc80"


def test_the_commands_load_without_qt():
    script = "import sys, app; app.main(['--help'], standalone_mode=False); sys.exit('PySide6' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[3], capture_output=True, check=False
    )
    assert (done.returncode, b"identify" in done.stdout) == (0, True)
