import io
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from core.frame import Box, Frame
from core.head.face import Face
from core.head.geometry import SKULL_CENTRE_MM, turn
from core.head.model import KEYPOINTS_MM
from core.views.pictures import marked
from core.views.rendering import render_views
from core.views.whole.blank import COLUMNS, ROWS, blank
from core.views.whole.head import BUST, views_of, whole_head
from core.views.whole.mesh import glb_of
from core.views.whole.shape import DETECTOR_BIAS_MM
from sensors.simulator import CAST, still
from tests.figures.whole_heads import points_of, wholeness
from tests.support.captures import noise_capture

BEARDED, BOBBED, BALD = CAST[:3]


@cache
def face_of(person, yaw_deg=0):
    return Face(*still(person, yaw_deg, distance_mm=600), fitted_to_depth=True).head_region()


def photograph_of(person):
    face = face_of(person)
    return Face(Frame(face.frame.colour.copy(), None, face.frame.intrinsics), face.pose)


@cache
def head_of(person, *yaws_deg):
    return whole_head([face_of(person, yaw_deg) for yaw_deg in yaws_deg or (0,)])


def radii_mm(head):
    return np.linalg.norm(head.points_mm - SKULL_CENTRE_MM, axis=-1)


@pytest.mark.parametrize("captures", [lambda: [face_of(BOBBED)], lambda: [photograph_of(BEARDED)]])
def test_every_view_is_one_piece_without_holes_and_a_profile_is_no_sliver(captures):
    faulty, profile_share = wholeness(whole_head(captures()))
    assert faulty == 0
    assert profile_share > 0.8


@given(st.integers(1, ROWS - 2), st.integers(1, COLUMNS - 2), st.floats(40, 200))
def test_a_point_on_a_vertexs_ray_is_placed_at_that_vertex(row, column, radius_mm):
    place = blank().place_of(SKULL_CENTRE_MM + radius_mm * blank().rays[row, column])
    assert place == pytest.approx((row, column), abs=0.02)


@given(st.floats(-180, 180), st.floats(-60, 60))
def test_a_views_depth_gives_back_the_head_from_any_side(yaw_deg, pitch_deg):
    head, rotation = head_of(BALD), turn(yaw_deg, pitch_deg)
    view = head.view(rotation)
    points_mm = points_of(BUST, view.depth_mm, rotation)[view.depth_mm > 0]
    row, column = np.rint(blank().place_of(points_mm)).astype(int)
    gaps_mm = np.linalg.norm(points_mm - SKULL_CENTRE_MM, axis=1) - radii_mm(head)[row, column]
    assert np.median(np.abs(gaps_mm)) < 0.6
    assert not view.depth_mm[[0, -1]].any() and not view.depth_mm[:, [0, -1]].any()  # noqa: PT018


def test_only_what_faced_the_camera_counts_as_seen_and_the_rest_is_hatched():
    front, side, back = (head_of(BEARDED).view(turn(yaw_deg)) for yaw_deg in (0, 90, 180))
    shares = [view.seen.sum() / (view.depth_mm > 0).sum() for view in (front, side, back)]
    assert shares[0] > 0.6 > 0.4 > shares[1] > 0.1 > 0.001 > shares[2]
    changed = (marked(side, (0, 0, 0)) != side.colour).any(axis=-1)
    assert changed[(side.depth_mm > 0) & ~side.seen].mean() > 0.5
    assert changed[side.seen].mean() < 0.1


def test_a_side_view_brings_its_own_colours_and_lends_them_to_the_other_side():
    single, swept = head_of(BEARDED), head_of(BEARDED, 70, 0)
    x, y, z = np.moveaxis(blank().points_mm, -1, 0)
    sideburn = (np.abs(y - 25) < 6) & (np.abs(z - 92) < 5)  # bearded, and out of sight from the front
    shown, hidden = sideburn & (x < 0), sideburn & (x > 0)
    brightness = [head.texture[::2, ::2][side].mean() for head in (single, swept) for side in (shown, hidden)]
    assert max(brightness[2:]) < 0.7 * min(brightness[:2])
    assert swept.seen[shown].mean() > 0.9 > 0.1 > swept.seen[hidden].mean()
    assert np.array_equal(swept.texture, head_of(BEARDED, 0, 70).texture)


def test_hair_goes_on_round_the_back_and_a_bald_head_stays_bald():
    back, below_ear = blank().points_mm[..., 2] > 205, blank().below_ears
    bobbed, bald = (head_of(person).texture[::2, ::2].mean(axis=-1) for person in (BOBBED, BALD))
    assert max(bobbed[back].mean(), np.median(bobbed[below_ear])) < 0.5 * bobbed[blank().cheeks].mean()
    assert bald[back].mean() == pytest.approx(bald[blank().cheeks].mean(), rel=0.25)
    assert radii_mm(head_of(BOBBED))[back].mean() > radii_mm(head_of(BALD))[back].mean() + 2


def test_no_background_is_painted_onto_a_photographs_head():
    frame, pose = still(BALD, distance_mm=600, noise=0)
    colour = np.where(frame.depth_mm[..., None] > 900, np.array([0, 255, 0], np.uint8), frame.colour)
    head = whole_head([Face(Frame(colour, None, frame.intrinsics), pose).head_region()])
    assert head.estimated
    assert np.mean(head.texture[..., 1] > head.texture[..., 0]) < 0.001


def test_no_padding_is_painted_onto_the_scalp_of_a_tight_crop():
    face = photograph_of(BALD)
    face.frame.colour[: round(face.to_pixels(np.array([0, -75.0, 40]))[1])] = 128
    texture = whole_head([face]).texture.astype(int)
    assert np.mean(texture[..., 0] - texture[..., 2] < 15) < 0.02  # skin is redder than it is blue


def test_thick_hair_does_not_widen_a_photographs_cheeks():
    head, (x, y, z) = whole_head([photograph_of(BEARDED)]), np.moveaxis(blank().points_mm, -1, 0)
    out_mm = radii_mm(head) - blank().radius_mm
    assert out_mm[y < -110].mean() > 6
    assert out_mm[(np.abs(y) < 15) & (np.abs(x) > 55) & (z < 75)].max() < 1


def test_overexposed_skin_is_not_filled_in_yellow():
    face = photograph_of(BEARDED)
    face.frame.colour[:] = np.clip(face.frame.colour * (1.5, 1.5, 1.2), 0, 255)
    red, green, blue = whole_head([face]).texture[::2, ::2][blank().below_ears].mean(axis=0)
    assert green < (red + blue) / 2 + 3


def test_a_dark_throat_leaves_no_streaks_on_the_neck():
    face = photograph_of(BALD)
    face.frame.colour[round(face.to_pixels(np.array([0, 90.0, 70]))[1]) :] = (12, 10, 10)
    brightness = whole_head([face]).texture[::2, ::2].mean(axis=-1)
    assert brightness[blank().points_mm[..., 1] > 98].min() > 0.6 * brightness[blank().cheeks].mean()


def test_coarse_depth_that_has_lost_the_nose_still_gives_one():
    frame, pose = still(BALD, distance_mm=1800, noise=0)
    flattened_mm = np.where(frame.depth_mm > 0, np.maximum(frame.depth_mm, pose.translation_mm[2] + 12), 0)
    head = whole_head([Face(replace(frame, depth_mm=flattened_mm.astype(np.float32)), pose, fitted_to_depth=True)])
    _, y, z = head.points_mm[:, COLUMNS // 2].T
    assert z[np.abs(y - 28) < 4].mean() - z.min() > 9


def test_a_photographs_landmarks_move_the_features():
    face = photograph_of(BALD)
    usual_mm = KEYPOINTS_MM + np.pad(DETECTOR_BIAS_MM, ((0, 0), (0, 1)))
    wide_mm = usual_mm + np.array([[-4, 0, 0], [4, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]])
    usual, wide = (whole_head([replace(face, keypoints_px=face.to_pixels(mm))]) for mm in (usual_mm, wide_mm))
    eye = np.linalg.norm(blank().points_mm - KEYPOINTS_MM[1], axis=-1) < 5
    assert (wide.points_mm - usual.points_mm)[eye].mean(axis=0) == pytest.approx((3, 0, 0), abs=0.7)


def _half(face):
    return replace(face, frame=face.frame.cropped(Box(0, 0, face.frame.intrinsics.width // 2, 1000)))


def _tight(face):
    return replace(face, frame=face.frame.cropped(Box.about(face.to_pixels(np.zeros(3)), 30)))


@pytest.mark.parametrize(
    "capture",
    [
        noise_capture,
        lambda: noise_capture(depth=False),
        lambda: _half(face_of(BALD)),
        lambda: _tight(photograph_of(BALD)),
        lambda: face_of(BALD, 90),
        lambda: replace(face_of(BALD), frame=replace(face_of(BALD).frame, depth_mm=0 * face_of(BALD).frame.depth_mm)),
    ],
)
def test_a_poor_capture_still_gives_a_head(capture):
    assert np.abs(radii_mm(whole_head([capture()])) - blank().radius_mm).max() < 60


def test_the_paper_preset_keeps_the_papers_rendering():
    for shown, paper in zip(views_of([face_of(BALD)], "paper"), render_views([face_of(BALD)]), strict=True):
        assert np.array_equal(shown.colour, paper.colour)


def test_the_mesh_is_closed_upright_in_metres_and_textured():
    head = head_of(BEARDED)
    mesh = trimesh.load_mesh(io.BytesIO(glb_of(head)), "glb", process=False)
    picture = np.asarray(mesh.visual.material.baseColorTexture)

    def texel_at(vertex):
        u, v = mesh.visual.uv[vertex]
        return picture[int((1 - v) * len(picture)), int(u * picture.shape[1])]

    nose, crown = mesh.vertices[:, 2].argmax(), mesh.vertices[:, 1].argmax()
    assert np.abs(mesh.vertices[nose]).max() < 0.01
    assert texel_at(nose)[:3].mean() > 120 > 70 > texel_at(crown)[:3].mean()
    assert (texel_at(nose)[3], texel_at(mesh.vertices[:, 2].argmin())[3]) == (255, 0)
    solid = trimesh.Trimesh(mesh.vertices, mesh.faces)
    assert solid.is_watertight
    assert 0.003 < solid.volume < 0.006  # positive, so it faces outwards
