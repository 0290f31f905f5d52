import json
import os
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core.errors import SidelongError
from sensors.files import layout, pictures_in, read_frame
from sensors.files.intrinsics import read_intrinsics
from tests.support.files import gradient, save_capture, save_depth, wall

OPEN3D = {"width": 64, "height": 48, "intrinsic_matrix": [60.0, 0.0, 0.0, 0.0, 61.0, 0.0, 31.5, 23.5, 1.0]}


@pytest.fixture
def capture(tmp_path):
    return save_capture(tmp_path, "a", wall())


def assert_is_the_wall(frame):
    assert frame.intrinsics == wall().intrinsics
    assert frame.depth_mm.dtype == np.float32
    np.testing.assert_allclose(frame.depth_mm, 700)
    np.testing.assert_array_equal(frame.colour, gradient())


def edit_intrinsics(capture, **changes):
    path = capture.with_name("intrinsics.json")
    fields = json.loads(path.read_text()) | changes
    path.write_text(json.dumps({key: value for key, value in fields.items() if value is not None}))


def test_a_capture_comes_back_as_it_was_saved(capture):
    assert_is_the_wall(read_frame(capture))


def test_letter_case_and_the_colour_format_do_not_matter(capture, tmp_path):
    Image.open(capture).save(tmp_path / "A_Color.BMP")
    capture.unlink()
    (tmp_path / "a_depth.png").rename(tmp_path / "a_DEPTH.PNG")
    (tmp_path / "intrinsics.json").rename(tmp_path / "Intrinsics.JSON")
    assert_is_the_wall(read_frame(tmp_path / "A_Color.BMP"))


def test_captures_that_differ_only_in_case_keep_their_own_depth(capture, tmp_path):
    other = save_capture(tmp_path, "A", wall(900))
    if not other.samefile(capture):
        assert [read_frame(path).depth_mm.max() for path in (capture, other)] == [700, 900]


def test_the_depth_unit_is_applied_and_saturation_is_a_hole(capture):
    depth = np.full((48, 64), 7000)
    depth[0, :2] = 0, 65535
    save_depth(capture.with_name("a_depth.png"), depth)
    edit_intrinsics(capture, depth_unit_m=0.0001)
    assert read_frame(capture).depth_mm[0, :3] == pytest.approx([0, 0, 700])


@pytest.mark.parametrize(
    ("name", "fields", "stored"), [("intrinsics.json", {}, 700), ("intrinsic.json", {"depth_scale": 4000}, 2800)]
)
def test_open3d_folders_and_intrinsics(tmp_path, monkeypatch, name, fields, stored):
    for folder in ("color", "Depth"):
        (tmp_path / folder).mkdir()
    Image.fromarray(gradient()).save(tmp_path / "color/000.png")
    save_depth(tmp_path / "Depth/000.png", np.full((48, 64), stored))
    (tmp_path / name).write_text(json.dumps(OPEN3D | fields), encoding="utf-8-sig")
    [path] = pictures_in(tmp_path)
    assert_is_the_wall(read_frame(path))
    monkeypatch.chdir(path.parent)
    assert_is_the_wall(read_frame(path.relative_to(path.parent)))
    with pytest.raises(SidelongError, match="depth half"):
        read_frame(tmp_path / "Depth/000.png")
    (tmp_path / "Depth/000.png").unlink()
    with pytest.raises(SidelongError, match=r"000.png is missing"):
        read_frame(path)


def test_a_capture_that_lacks_its_depth_is_no_photograph(capture, tmp_path):
    for name in ("b_color.png", "holiday.png"):
        Image.fromarray(gradient()).save(tmp_path / name)
    assert read_frame(tmp_path / "holiday.png").depth_mm is None
    with pytest.raises(SidelongError, match=r"b_color.png: .*b_depth.png is missing"):
        read_frame(tmp_path / "b_color.png")
    (tmp_path / "a_depth.png").rename(tmp_path / "a-depth.png")
    with pytest.raises(SidelongError, match=r"a_depth.png is missing"):
        read_frame(capture)


@pytest.mark.parametrize(
    ("depth", "cause"),
    [
        (gradient(), "colourised"),
        (gradient()[..., 0], "8-bit"),
        (np.full((24, 32), 700, np.uint16), "32x24 but a_color.png is 64x48"),
        (np.full((48, 64), 70, np.uint16), "unit is implausible.* 0.07 m"),
        (np.full((48, 64), 7000, np.uint16), "unit is implausible.* 7 m"),
    ],
)
def test_unusable_depth_is_named(capture, depth, cause):
    Image.fromarray(depth).save(capture.with_name("a_depth.png"))
    with pytest.raises(SidelongError, match=f"a_depth.png: .*{cause}"):
        read_frame(capture)


def test_cut_depth_missing_intrinsics_and_the_wrong_half_are_named(capture):
    depth = capture.with_name("a_depth.png")
    with pytest.raises(SidelongError, match="depth half"):
        read_frame(depth)
    depth.write_bytes(depth.read_bytes()[:60])
    with pytest.raises(SidelongError, match=r"a_depth.png: .*cut short"):
        read_frame(capture)
    capture.with_name("intrinsics.json").unlink()
    with pytest.raises(SidelongError, match=r"intrinsics.json is missing"):
        read_frame(capture)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"fx": None}, "fx is missing"),
        ({"fy": "long"}, "fy must be a number"),
        ({"cx": float("nan")}, "cx must be a number"),
        ({"fx": 0}, "above 0"),
        ({"fx": 1.93}, "must be in pixels"),
        ({"cx": 0.5, "cy": 0.5}, "must be in pixels"),
        ({"cx": 960, "cy": 540}, "far outside the picture"),
        ({"fy": 600}, "differ too much"),
        ({"width": 60}, "describes a 60x48 camera"),
        ({"depth_unit_m": 1}, "implausible"),
        ({"depth_unit_m": 1e300}, "implausible"),
        ({"intrinsic_matrix": [60, 0, 31.5, 0, 61, 23.5, 0, 0, 1]}, "Open3D's order"),
    ],
)
def test_bad_intrinsics_are_named(capture, changes, cause):
    edit_intrinsics(capture, **changes)
    with pytest.raises(SidelongError, match=cause) as raised:
        read_frame(capture)
    assert "intrinsics.json" in str(raised.value)


@given(key=st.sampled_from([*OPEN3D, "depth_scale"]), value=st.none() | st.floats() | st.text() | st.lists(st.floats()))
def test_any_value_in_the_intrinsics_is_refused_or_makes_a_camera(tmp_path_factory, key, value):
    path = tmp_path_factory.getbasetemp() / "intrinsics.json"
    path.write_text(json.dumps(OPEN3D | {key: value}))
    with suppress(SidelongError):
        intrinsics, unit_mm = read_intrinsics(path)
        assert min(intrinsics.width, intrinsics.height, intrinsics.fx, unit_mm) > 0


def test_a_folder_is_listed_once_until_it_changes(tmp_path, monkeypatch):
    paths = [save_capture(tmp_path, number, wall()) for number in range(20)]
    os.utime(tmp_path, (0, 0))
    listed, list_folder = [], layout.FolderListing
    monkeypatch.setattr(layout, "FolderListing", lambda folder: listed.append(folder) or list_folder(folder))
    for path in paths:
        read_frame(path)
    assert listed == [tmp_path]
    assert_is_the_wall(read_frame(save_capture(tmp_path, "new", wall())))
