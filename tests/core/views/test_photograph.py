import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.head.face import Face
from core.head.geometry import turn
from core.views.alignment import ALIGNED, patch_shares
from core.views.photograph import aligned_photograph, interpolated, patches_at
from core.views.rendering import View, render
from core.views.surface import bare_head, surface_of
from sensors.simulator import CAST, still


def view_of(row, yaw_deg):
    levels = np.array([row], np.uint8)
    return View(np.dstack([levels] * 3), levels.astype(np.float32), yaw_deg, "rendered", ALIGNED)


@pytest.mark.parametrize(
    ("yaw_deg", "filled"),
    [(0, [0, 10, 20, 30, 40, 0]), (60, [10, 10, 20, 30, 40, 0]), (-60, [0, 10, 20, 30, 40, 40])],
)
def test_holes_are_bridged_and_only_the_back_of_the_head_is_continued(yaw_deg, filled):
    assert interpolated(view_of([0, 10, 0, 0, 40, 0], yaw_deg))[0, :, 0].tolist() == filled


@given(st.lists(st.integers(0, 255), min_size=1, max_size=20), st.sampled_from([-30, 0, 30]))
def test_interpolation_keeps_what_was_seen_and_invents_nothing_brighter(row, yaw_deg):
    view = view_of(row, yaw_deg)
    colour = interpolated(view)
    assert (colour[view.seen] == view.colour[view.seen]).all()
    assert colour.max() == max(row)


def test_a_profile_has_fewer_patches_and_some_of_them_straddle_its_outline():
    on_head = patch_shares(render(bare_head(), turn(90), ALIGNED).seen)
    assert 20 < patches_at(90).sum() < patches_at(0).sum()
    assert (on_head[patches_at(90)] < 0.5).any()
    assert (patches_at(90).reshape(11, 11) == patches_at(-90).reshape(11, 11)[:, ::-1]).all()


def test_a_tilted_profiles_photograph_has_the_outline_of_the_view_from_a_frontal_capture():
    front, side = (Face(*still(CAST[0], *angles), fitted_to_depth=True) for angles in ((0,), (90, 10, 5)))
    pictures = aligned_photograph(side), interpolated(render(surface_of(front), turn(90), ALIGNED))
    one, other = (picture.any(axis=2)[5:50, ::-1].argmax(axis=1) for picture in pictures)
    assert one.min() > 0
    assert np.abs(one - other).mean() < 1
