import cv2
import pytest

from core.gallery import open_gallery
from sensors.simulator import Actor
from tests.support.commands import json_lines, run
from ui.benchmark import comparisons, features, papers, population, simulation
from ui.benchmark.features import Feature
from ui.benchmark.peer import bgr
from ui.commands import bench
from ui.commands.bench import report


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(simulation, "STAY_S", 1)
    monkeypatch.setattr(simulation, "TURN_DEG", 30)
    monkeypatch.setattr(population, "MODELS_FOR_GENERATED", 1)
    monkeypatch.setattr(comparisons, "ENROLMENTS", 1)
    monkeypatch.setattr(papers, "PAPER_PEOPLE", 2)
    monkeypatch.setattr(papers, "CROWD", 2)


@pytest.fixture
def frames(tmp_path):
    for number in range(5):
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), bgr(simulation.draw(Actor(simulation.person(9)), number=number)))
    (tmp_path / "list.csv").write_text("name,file,role\nAda,0.jpg,enrol\nAda,1.jpg,probe\nAda,2.jpg,probe\n")
    return tmp_path


def verdicts(part, figures, label):
    return [line.split()[-1] for line in report.PARTS[part](figures) if label in line]


def test_each_comparison_is_measured_and_reported(models, frames):
    given = "--source", frames, "--photographs", frames / "list.csv"
    only = [word for name in report.PARTS if name != "gallery-size" for word in ("--only", name)]
    (figures,) = json_lines("bench", "--people", 2, "--visits", 1, *given, *only)
    assert figures["frame_ms"] == pytest.approx(sum(figures["stage_ms"].values()), rel=0.3)
    assert min(figures[key] for key in ("peer_frame_ms", "peak_mb", "enrolment_ms", "start_up_s")) > 0
    assert (figures["frames_to_name"], figures["wrong_frames"]) == (3, 0)
    assert [figures["recording"][key] for key in ("frames", "named_share", "wrong_frames")] == [5, 0.6, 0]
    assert [(each["count"], each["named_share"]) for each in figures["photographs"]] == [(2, 1)]
    strangers, crowd = figures["strangers"], figures["crowd"]
    assert (strangers["faces_per_frame"], strangers["named_share"], strangers["wrong_frames"]) == (1, 0, 0)
    assert (crowd["faces_per_frame"], crowd["wrong_frames"]) == (pytest.approx(4, abs=0.2), 0)
    assert crowd["named_share"] > 0.5
    presets = figures["literal_search"]["presets"]
    assert presets["tuned"]["rank1_share"] == presets["paper"]["same_first_share"] == 1
    with open_gallery() as own:
        assert own.people() == []

    slow = figures | {"frames_to_name": None, "start_up_s": 5 * figures["start_up_s"]}
    figures |= {"small_gallery": figures, "large_gallery": slow}
    assert verdicts("live", figures, "slowest") == ["met"]
    assert verdicts("gallery-size", figures, "slowest") == ["MISSED"]
    assert verdicts("gallery-size", figures, "against 2 people") == ["met", "MISSED"]
    assert all(len(list(lines(figures))) > 4 for lines in report.PARTS.values())


def test_features_are_chosen_by_name_and_one_that_fails_says_why(models, monkeypatch):
    rows = Feature("a-bad", "people show Nobody --gallery {empty}"), Feature("a-log", "visits --gallery {visited}", 9)
    monkeypatch.setattr(features, "FEATURES", (*rows, Feature("other", "--version")))
    result = run("bench", "--only", "a-", "--only", "start-models", exits=1)
    lines = [line.split() for line in result.stdout.splitlines()[-3:]]
    assert [line[0] for line in lines] == ["a-bad", "a-log", "start-models"]
    assert (lines[0][-1], lines[1][-1]) == ("FAILED", "met")
    assert "Nobody" in result.stderr
    assert "a-log" in run("bench", "--only", "nothing", exits=2).stderr


def test_bad_input_is_refused_before_anything_is_measured(models, tmp_path, monkeypatch):
    monkeypatch.setattr(bench, "against_peer", pytest.fail)
    (tmp_path / "torn.mp4").write_bytes(b"no video")
    assert "torn.mp4" in run("bench", "--source", tmp_path / "torn.mp4", exits=1).stderr
    assert "a recording" in run("bench", "--source", "simulator", exits=1).stderr
    assert "no pictures" in run("bench", "--photographs", tmp_path, exits=1).stderr


def test_without_the_model_files_it_says_how_to_get_them():
    assert "models download" in run("bench", exits=1).stderr
