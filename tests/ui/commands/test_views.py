import numpy as np
import pytest
import trimesh
from PIL import Image

from core.gallery import open_gallery
from sensors.simulator import CAST, still
from tests.support.commands import run
from tests.support.files import save_capture


@pytest.fixture
def capture(tmp_path):
    return save_capture(tmp_path, "a", still(CAST[0])[0])


def read(folder, *stems):
    return [np.array(Image.open(folder / f"{stem}.png")) for stem in stems]


def test_a_folder_gets_whole_heads_with_masks_of_what_was_seen_and_is_not_replaced_unasked(capture, tmp_path):
    out = tmp_path / "each.2"
    run("views", capture, "--out", out)
    assert len(list(out.iterdir())) == 3 * 37
    front, side, mask, colour = read(out, "yaw+00_depth", "yaw-90_depth", "yaw-90_mask", "yaw-90_color")
    assert (side > 0).sum() > (front > 0).sum()
    assert np.array_equal(colour.any(axis=-1), side > 0)
    assert side[mask > 0].all()
    assert 0.1 < (mask > 0).sum() / (side > 0).sum() < 0.5

    assert "left alone" in run("views", capture, "--out", out, "--preset", "paper", exits=1).stderr
    assert np.array_equal(*read(out, "yaw-90_depth"), side)
    run("views", capture, "--out", out, "--preset", "paper", "--yes")
    depth, mask = read(out, "yaw-45_depth", "yaw-45_mask")
    assert depth.shape == (208, 176)
    assert np.array_equal(depth > 0, mask > 0)


def test_a_member_without_a_face_is_refused_and_no_export_is_audited(tmp_path):
    run("people", "add", "Ada")
    assert "Ada has no face" in run("views", "Ada", "--out", tmp_path / "sheet.png", exits=1).stderr
    with open_gallery() as gallery:
        assert [entry.action for entry in gallery.audit()] == ["enrol"]


def test_a_persons_sheet_and_mesh_are_audited(capture, tmp_path):
    run("enrol", "--consent", "a test", "--name", "A", capture)
    run("views", "A", "--out", tmp_path / "sheet.png")
    run("views", "A", "--out", tmp_path / "head.GLB")
    assert read(tmp_path, "sheet")[0][..., 0].size > 37 * 256 * 288
    assert 0.15 < trimesh.load_mesh(tmp_path / "head.GLB").extents.min() < 0.2
    with open_gallery() as gallery:
        assert [entry.action for entry in gallery.audit(limit=2)] == ["export views"] * 2


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("a_color.png", (), "left alone"),
        ("head.obj", (), "a mesh as GLB"),
        ("sheet.pdf", (), "saved as PNG"),
        ("head.3ds", (), "a mesh as GLB"),
        ("sheet.jpg", (), "saved as PNG"),
        ("head.glb", ("--preset", "paper"), "makes no mesh"),
    ],
)
def test_a_wrong_output_is_refused_and_nothing_is_written(capture, tmp_path, name, options, complaint):
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert complaint in run("views", capture, "--out", tmp_path / name, *options, exits=1).stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
