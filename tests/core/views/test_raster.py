import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.measure import grid_points_in_poly

from core.views.raster import draw_triangles, grid_triangles

SIZE = 16
RED, BLUE = np.full((2, 2, 3), (200, 0, 0), np.uint8), np.full((2, 2, 3), (0, 0, 200), np.uint8)


def blank():
    return np.zeros((SIZE, SIZE), np.float32), np.zeros((SIZE, SIZE, 3), np.uint8)


def draw_square(canvas, depths, texture, light=(1, 0), triangles=None):
    """A square over the whole canvas, with these depths at its corners."""
    uv = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], np.float32)
    vertices = np.column_stack([uv * SIZE - 0.5, np.broadcast_to(depths, 4)]).astype(np.float32)
    triangles = grid_triangles(2, 2) if triangles is None else triangles
    draw_triangles(vertices, triangles, uv, np.full((4, 2), light, np.float32), texture, *canvas)
    return canvas


def test_a_texture_drawn_at_its_own_size_comes_back_without_cracks():
    texture = np.random.default_rng(0).integers(0, 256, (SIZE, SIZE, 3), np.uint8)
    _, colour = draw_square(blank(), 500, texture)
    np.testing.assert_array_equal(colour, texture)


@pytest.mark.parametrize("order", [1, -1])
def test_crossing_surfaces_each_show_where_they_are_nearer(order):
    canvas = blank()
    for depths, texture in [([400, 600, 400, 600], RED), (500, BLUE)][::order]:
        depth, colour = draw_square(canvas, depths, texture)
    assert (colour[:, :8] == RED[0, 0]).all()
    assert (colour[:, 8:] == BLUE[0, 0]).all()
    np.testing.assert_allclose(depth[3], np.minimum(400 + 200 * (np.arange(SIZE) + 0.5) / SIZE, 500), atol=1e-3)


def test_bright_light_saturates_and_does_not_wrap_round():
    _, colour = draw_square(blank(), 500, RED, light=(2, 10))
    assert (colour == (255, 10, 10)).all()


def test_back_faces_and_what_is_behind_the_lens_are_not_drawn():
    assert not draw_square(blank(), 500, RED, triangles=grid_triangles(2, 2)[:, ::-1].copy())[0].any()
    assert not draw_square(blank(), [500, -5, 500, 500], RED)[0].any()


@given(st.integers(0, 10_000))
def test_any_triangle_covers_exactly_the_pixels_inside_it(seed):
    corners = np.random.default_rng(seed).uniform(-10, SIZE + 10, (3, 2))
    vertices = np.column_stack([corners, np.ones(3)]).astype(np.float32)
    both_windings, pairs = np.array([[0, 1, 2], [2, 1, 0]], np.int32), np.ones((3, 2), np.float32)
    depth, colour = blank()
    draw_triangles(vertices, both_windings, pairs, pairs, RED, depth, colour)
    np.testing.assert_array_equal(depth > 0, grid_points_in_poly(depth.shape, corners[:, ::-1]))
