import csv
import json
import re
import shutil

import pytest

from sensors.simulator import CAST, SimulatedScene, render, still
from tests.support.commands import json_lines, run
from tests.support.files import save_capture

NAMES = ("<b>O'Neil</b>", "=1+1", "李雷")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder for each of three people, and one for an empty room."""
    folder = tmp_path_factory.mktemp("people")
    for place in range(3):
        for yaw_deg in (0, 30, -45):
            save_capture(folder / f"p{place}", f"at{yaw_deg}", still(CAST[place], yaw_deg)[0])
    save_capture(folder / "room", "empty", render(SimulatedScene()))
    return folder


def manifest(folder, name, rows):
    with (folder / name).open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("file", "name", "role", "yaw"), *rows])
    return folder / name


def views(place, role, *yaws_deg):
    return [(f"p{place}/at{yaw_deg}_color.png", NAMES[place], role, yaw_deg) for yaw_deg in yaws_deg]


def scores_in(out):
    with (out / "probe-scores.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_a_strangers_missing_file_is_not_counted_as_turned_away(folder, tmp_path):
    rows = [*views(0, "enrol", 0), *views(0, "probe", 30), *views(1, "stranger", 0), ("gone.png", "X", "stranger", 0)]
    options = "--method", "p2ca", "--no-experiments", "--out", tmp_path / "out"
    (figures,) = json_lines("evaluate", manifest(folder, "gone.csv", rows), *options, exits=1)
    assert figures["methods"]["p2ca"]["metrics"]["overall"]["false"]["of"] == 1


def test_it_writes_three_files_with_both_papers_tables_and_names_stay_text(folder, tmp_path, home):
    rows = [row for place in range(3) for row in (*views(place, "enrol", 0), *views(place, "probe", 30, -45))]
    rows += [("room/empty_color.png", "Nobody", "enrol", 0), ("<b>gone.png", NAMES[0], "probe", 30)]
    (figures,) = json_lines("evaluate", manifest(folder, "all.csv", rows), "--out", tmp_path / "out", exits=1)

    assert (len(figures["faults"]), len(figures["refusals"])) == (1, 1)
    assert figures == json.loads((tmp_path / "out/evaluation.json").read_text())
    assert list(figures["methods"]) == ["cov+lbp", "p2ca"]
    assert (figures["people"], figures["failed_to_enrol"]["count"], figures["failed_to_find"]["count"]) == (4, 1, 1)
    for result in figures["methods"].values():
        overall = result["metrics"]["overall"]
        assert (overall["rank1"]["count"], overall["rank1"]["of"], overall["wrong"]["count"]) == (6, 7, 0)
    tables = {table["title"]: table for paper in figures["experiments"].values() for table in paper}
    assert tables["Table 3: which descriptor"]["rows"]["Both (Eq. 6), dense poses"]["30°"]["of"] == 4
    assert [row["within one class"]["count"] for row in tables["Pose accuracy"]["rows"].values()][1:] == [6, 6]

    page = (tmp_path / "out/evaluation.html").read_text(encoding="utf-8")
    assert all(text in page for text in (*tables, ">tuned</th>", "rap3df", "&lt;b&gt;gone.png"))
    assert "<b>gone" not in page
    assert "have no depth" not in page
    assert "the file could not be read" in page
    assert {address[:14] for address in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:image/svg", "#faults"}
    scores = scores_in(tmp_path / "out")
    assert len(scores) == 2 * (7 * 3 - 1)  # the missing file is no stranger
    assert {row["name"] for row in scores} == {NAMES[0], "'=1+1", NAMES[2]}
    assert not any(home.iterdir())


@pytest.mark.parametrize("method", ["cov+lbp", "p2ca"])
def test_its_scores_are_those_of_identify(folder, tmp_path, method):
    enrolled = [*views(0, "enrol", 0, -45), *views(1, "enrol", 0)]
    probes = [*views(0, "probe", 30), *views(1, "probe", -45), *views(2, "probe", 0)]
    listing = manifest(folder, "some.csv", enrolled + probes)
    run("evaluate", listing, "--method", method, "--no-experiments", "--out", tmp_path)
    run("enrol", "--consent", "yes", "--manifest", manifest(folder, "enrolled.csv", enrolled))
    lines = json_lines("identify", "--method", method, *(folder / probe[0] for probe in probes))

    whole = [row for row in scores_in(tmp_path) if row["gallery"] == "everyone" or row["name"] == NAMES[2]]
    assert [row["first"].removeprefix("'") for row in whole] == [line["candidates"][0]["name"] for line in lines]
    expected = [line["candidates"][0]["score"] for line in lines]
    assert [float(row["first_score"]) for row in whole] == pytest.approx(expected, abs=1e-3)


def test_the_report_counts_members_and_strangers_among_the_probes_at_each_yaw(folder, tmp_path):
    rows = [*views(0, "enrol", 0), *views(0, "probe", 30, -45), *views(1, "stranger", 30), *views(2, "stranger", 30)]
    run("evaluate", manifest(folder, "mixed.csv", rows), "--method", "p2ca", "--no-experiments", "--out", tmp_path)
    page = (tmp_path / "evaluation.html").read_text(encoding="utf-8")
    assert "Probes</th><td>1</td><td>3</td></tr>" in page


def test_in_a_folder_of_people_the_most_frontal_picture_is_enrolled(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("evaluate", folder, "--method", "p2ca", "--no-experiments")
    (out,) = tmp_path.glob("evaluation-*")
    probed = {row["file"].replace("\\", "/") for row in scores_in(out) if row["name"] == "p1"}
    assert probed == {"p1/at30_color.png", "p1/at-45_color.png"}
    assert re.search(r"p2ca +tuned +85\.7 \(", result.stdout)
    assert "no face was found" in result.stderr


def test_one_simulated_person_is_labelled_as_such_and_has_no_strangers(tmp_path):
    (figures,) = json_lines("evaluate", "simulator:1", "--method", "p2ca", "--preset", "paper", "--out", tmp_path)
    metrics = figures["methods"]["p2ca"]["metrics"]
    assert (figures["probes"], len(metrics["by_lighting"]), metrics["overall"]["false"]) == (27, 3, None)
    page = (tmp_path / "evaluation.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("These people are simulated", ">paper</th>", "Rank-1 by lighting"))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (views(0, "enrol", 0), "has no probes"),
        (views(0, "probe", 0), "No row has the role enrol"),
        ([("room/empty_color.png", "Nobody", "enrol", 0)], "no face was found"),
    ],
)
def test_a_set_with_nothing_to_measure_says_why_and_writes_nothing(folder, tmp_path, rows, cause):
    assert cause in run("evaluate", manifest(folder, "bad.csv", rows), "--out", tmp_path / "out", exits=1).stderr
    assert not (tmp_path / "out").exists()


def test_what_cannot_work_is_refused_before_the_long_part(folder, tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write into" in run("evaluate", "simulator", "--out", tmp_path / "file/out", exits=1).stderr
    assert "model files" in run("evaluate", "simulator", "--method", "fused", exits=1).stderr
    assert "1<=x<=1000" in run("evaluate", "simulator:0", exits=2).stderr
    assert "goes with the simulator" in run("evaluate", folder, "--five-views", exits=2).stderr


def test_a_report_on_photographs_says_beside_the_papers_figures_that_they_have_no_depth(shared, models, tmp_path):
    rows = [(shared / f"data/london/{who}_0{view}.jpg", who, "", "") for who in ("001", "002") for view in (3, 4)]
    (figures,) = json_lines("evaluate", manifest(tmp_path, "two.csv", rows), "--method", "cov+lbp", "--out", tmp_path)
    assert figures["without_depth"] == 4
    assert "4 of these pictures have no depth" in (tmp_path / "evaluation.html").read_text(encoding="utf-8")


def test_a_command_that_uses_one_method_refuses_two():
    assert "uses one method" in run("identify", "--method", "lbp", "--method", "p2ca", "a.png", exits=2).stderr


def test_p2ca_knows_real_people_in_a_second_sitting(shared, models, tmp_path):
    with (shared / "data/pointing04/five-views.csv").open() as stream:
        rows = [row for row in csv.DictReader(stream) if row["name"] < "05"]
    kept = [(shared / "data/pointing04" / row["file"], row["name"], row["role"], row["yaw"]) for row in rows]
    (figures,) = json_lines(
        "evaluate", manifest(tmp_path, "four.csv", kept), "--method", "p2ca", "--no-experiments", "--out", tmp_path
    )
    overall = figures["methods"]["p2ca"]["metrics"]["overall"]
    assert overall["rank1"]["percent"] > 90
    assert overall["false"]["count"] == overall["wrong"]["count"] == 0


def test_the_results_of_earlier_runs_are_not_taken_for_people(folder, tmp_path, monkeypatch):
    for person in "p0", "p1":
        shutil.copytree(folder / person, tmp_path / "people" / person)
    monkeypatch.chdir(tmp_path / "people")
    for options in [], ["--out", "results/second"], ["--out", "p0"], ["--out", "last"]:
        (figures,) = json_lines("evaluate", ".", "--method", "p2ca", "--no-experiments", *options)
        assert (figures["people"], figures["faults"]) == (2, [])
