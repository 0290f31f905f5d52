"""A site brings a network, and calibrates it."""

import csv
from dataclasses import replace

import pytest

from core.evaluation.calibrating import populations
from core.matching.calibration_files import SHIPPED, file_name, packed_calibration, read_calibration, site_folder
from core.matching.registry import Variant
from core.runtime.private_files import write_private_file
from tests.support.commands import json_lines, run
from tests.support.networks import write_network


@pytest.fixture
def london(models, shared, monkeypatch):
    monkeypatch.setattr("ui.commands.calibrate.SIMULATED_SEEDS", range(1000, 1001))
    monkeypatch.setattr(populations, "DERIVED_PEOPLE", 4)
    return shared / "data/london"


def manifest_of(london, tmp_path, *, people):
    """Of the last people of the set, so that the first are new to the calibration."""
    with (london / "single.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["file"][4:6] in ("03", "07", "10")]
    path = tmp_path / "site.csv"
    path.write_text(
        "name,file,role\n" + "".join(f"{r['name']},{london / r['file']},{r['role']}\n" for r in rows[-3 * people :])
    )
    return path


def names_for(london, *stems):
    return [line["name"] for line in json_lines("identify", *(london / f"{stem}.jpg" for stem in stems))]


def test_sface_under_another_description_names_nobody_until_it_is_calibrated(london, models, tmp_path):
    run("enrol", "--consent", "a test", "--name", "A", london / "001_03.jpg")
    (sface,) = models.glob("*sface*.onnx")
    assert "BGR, (level - 0) / 1, and answers with 128" in run("models", "add", sface, "--channels", "bgr").stdout
    (line,) = json_lines("identify", london / "001_03.jpg")
    assert (line["verdict"], "calibrate" in line["hint"], line["candidates"][0]["score"] <= 0) == (
        "unknown",
        True,
        True,
    )

    assert "on 52 people of" in run("calibrate", manifest_of(london, tmp_path, people=52)).stdout
    assert names_for(london, "001_08", "001_07", "002_03", "003_08") == ["A", "A", None, None]
    run("calibrate", "--forget", "--method", "p2ca")
    assert names_for(london, "001_08") == ["A"]
    assert "names nobody" in run("calibrate", "--forget").stderr
    assert names_for(london, "001_08") == [None]
    run("models", "remove")
    assert names_for(london, "001_08") == ["A"]


def test_a_network_that_knows_nothing_of_faces_can_be_calibrated_and_names_no_stranger(london, tmp_path):
    assert (
        "(level - 127.5) / 127.5, and answers with 48"
        in run("models", "add", write_network(tmp_path / "n.onnx")).stdout
    )
    assert "n.onnx" in run("models", "status").stdout
    run("calibrate", manifest_of(london, tmp_path, people=52))
    run("enrol", "--consent", "a test", "--name", "A", london / "001_03.jpg")
    strangers = [f"00{person}_0{view}" for person in (2, 3, 4) for view in (3, 7)]
    assert names_for(london, *strangers) == [None] * 6
    own, *others = json_lines("identify", *(london / f"{stem}.jpg" for stem in ("001_03", *strangers)))
    assert "hint" not in own  # which an uncalibrated network gives
    assert own["candidates"][0]["score"] > max(each["candidates"][0]["score"] for each in others)


def test_an_outdated_calibration_is_replaced_as_its_error_advises(london, tmp_path):
    run("enrol", "--consent", "a test", "--name", "A", london / "001_03.jpg")
    name = file_name(Variant.named().key)
    shipped = read_calibration(SHIPPED / name)
    write_private_file(site_folder() / name, packed_calibration(replace(shipped, mean=shipped.mean[:-1])))
    assert "calibrate" in run("identify", london / "001_08.jpg", exits=1).output
    run("calibrate", manifest_of(london, tmp_path, people=52))
    assert names_for(london, "001_08") == ["A"]


def test_a_set_whose_names_have_slipped_by_a_person_is_refused(london, tmp_path):
    path = manifest_of(london, tmp_path, people=52)
    heading, *rows = (line.split(",") for line in path.read_text().splitlines())
    slipped = [[row[0] if row[2] == "enrol" else rows[place - 3][0], *row[1:]] for place, row in enumerate(rows)]
    path.write_text("\n".join(map(",".join, [heading, *slipped])))
    assert "Look for wrong names" in run("calibrate", path, exits=1).stderr
    assert not site_folder().exists()


def test_too_little_data_is_refused_with_the_amount_that_is_needed(london, tmp_path):
    refusal = run("calibrate", manifest_of(london, tmp_path, people=10), exits=1).stderr
    assert all(words in refusal for words in ("at least 50 people", "100 further pictures", "are 10 and 20"))
    assert not site_folder().exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"side_px": 224}, "1x3x112x112"),
        ({"length": 5000}, "5,000 numbers"),
        ({"weight": 0}, "the same"),
        (None, "not an"),
    ],
)
def test_an_unfit_network_is_refused_and_changes_nothing(models, tmp_path, options, cause):
    path = tmp_path / "n.onnx"
    write_network(path, **options) if options else path.write_text("<html>")
    assert cause in run("models", "add", path, exits=1).stderr
    assert "No network" in run("models", "remove").stdout
