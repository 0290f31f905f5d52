"""`watch` on the sources that people really have."""

import numpy as np
import pytest
from PIL import Image

from core.head.face import Face
from sensors.simulator import CAST, Actor, SimulatedScene, render, still
from tests.support.commands import json_lines, run
from tests.support.files import save_capture


@pytest.fixture
def webcam_frames(shared, models):
    """A real webcam's frames of someone who is enrolled as Ada."""
    run("enrol", "--consent", "Public data", "--name", "Ada", shared / "data/nuaa/04/live-1-0/00.jpg")
    return [np.asarray(Image.open(path)) for path in sorted((shared / "data/nuaa/04/live-3-6").glob("*.jpg"))[:6]]


def save_all(folder, pictures):
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(folder / f"{number}.bmp")
    return folder


def test_black_frames_between_good_ones_still_give_a_name_and_darkness_clears_it(webcam_frames, tmp_path):
    black = webcam_frames[0] * 0
    mixed = [each for frame in webcam_frames for each in (frame, black, black)]
    lines = json_lines("watch", "--source", save_all(tmp_path, mixed + [black] * 30))
    named, cleared = (line for line in lines if line["track"] == min(each["track"] for each in lines))
    assert (named["name"], cleared["verdict"]) == ("Ada", "no_face")
    assert named["frame"] % 3 == 0
    assert len(mixed) < cleared["frame"] < len(mixed) + 20


def test_a_recording_that_gives_no_verdict_says_so(webcam_frames, tmp_path):
    assert "sidelong identify" in run("watch", "--source", save_all(tmp_path, webcam_frames[:1])).stderr


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_sideways_webcam_is_pointed_out_and_works_once_rotated(webcam_frames, tmp_path, degrees):
    save_all(tmp_path, [np.rot90(frame, degrees // 90) for frame in webcam_frames])
    unturned = run("watch", "--source", tmp_path)
    assert unturned.stderr.count(f"--rotate {degrees}.") == 1
    assert "Ada" not in unturned.stdout
    turned = run("--rotate", degrees, "watch", "--source", tmp_path)
    assert ("match, Ada" in turned.stdout, turned.stderr) == (True, "")


def test_a_sideways_depth_camera_gives_a_live_match_once_rotated(tmp_path):
    run("enrol", "--consent", "Simulated", "--name", "Ada", save_capture(tmp_path, "one", still(CAST[0])[0]))
    (folder := tmp_path / "frames").mkdir()
    for number in range(5):
        save_capture(folder, str(number), render(SimulatedScene((Actor(CAST[0]),)), seed=number).rotated(-90))
    [line] = json_lines("watch", "--source", folder, "--rotate", 90)
    assert (line["name"], line["live"]) == ("Ada", True)


def test_a_line_is_printed_when_a_turn_shows_that_someone_is_live(models, tmp_path):
    Image.fromarray(render(SimulatedScene((Actor(CAST[0]),))).colour).save(tmp_path / "one.png")
    run("enrol", "--consent", "Simulated", "--name", "Ada", tmp_path / "one.png")
    (folder := tmp_path / "frames").mkdir()
    yaws = [0] * 6 + list(range(0, 55, 3)) + [54] * 4
    save_all(folder, [render(SimulatedScene((Actor(CAST[0], yaw),))).colour for yaw in yaws])
    lines = json_lines("watch", "--source", folder)
    assert [(line["name"], line["live"]) for line in lines] == [("Ada", None), ("Ada", True)]


@pytest.mark.parametrize(("enlarged", "turned_deg"), [(1, 0), (5, 0), (1, 90), (5, 180), (1, 270)])
def test_the_box_is_in_the_pixels_of_the_users_own_picture(models, tmp_path, enlarged, turned_deg):
    actor = Actor(CAST[0], x_mm=150, y_mm=-40)
    frame = render(SimulatedScene((actor,)))
    marked = np.zeros(frame.colour.shape[:2], np.uint8)
    marked[Face(frame, actor.pose).box_px.slices] = 255
    turned = (Image.fromarray(each).rotate(turned_deg, expand=True) for each in (frame.colour, marked))
    picture, marked = (each.resize((enlarged * each.width, enlarged * each.height), Image.NEAREST) for each in turned)
    (folder := tmp_path / "frames").mkdir()
    for number in range(3):
        picture.save(folder / f"{number}.jpg", quality=95)
    left, top, right, bottom = marked.getbbox()
    expected = pytest.approx([left, top, right - left, bottom - top], abs=15 * enlarged)
    assert json_lines("identify", folder / "0.jpg")[0]["box"] == expected
    assert json_lines("watch", "--source", folder, "--rotate", turned_deg)[0]["box"] == expected
