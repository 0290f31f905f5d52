from dataclasses import replace

import cv2
import numpy as np
import pytest

from core.frame import Box
from core.head.face import Face
from core.inspection.display import probe_picture, upright_rotation
from core.inspection.explanation import Subject, reasons_for
from core.views.rendering import VIEW_YAWS_DEG
from core.views.whole.head import BUST
from sensors.simulator import CAST, still


def face_of(person, *angles_deg, **options):
    return Face(*still(person, *angles_deg, **options), fitted_to_depth=True)


@pytest.fixture(scope="module")
def subjects():
    return {"own": Subject([face_of(CAST[2])]), "other": Subject([face_of(CAST[4])])}


def test_likeness_peaks_at_the_faces_yaw_and_for_its_owner(subjects):
    face = face_of(CAST[2], 35, seed=1)
    own, other = (reasons_for(face, subjects, who) for who in subjects)
    assert VIEW_YAWS_DEG[np.nanargmax(own.likeness["own"])] == pytest.approx(35, abs=5)
    assert np.nanmax(own.likeness["own"]) > np.nanmax(own.likeness["other"])
    assert np.nanmedian(own.patch_distances) < 0.7 * np.nanmedian(other.patch_distances)
    assert own.window.window.left + own.window.window.right < 220  # turned right, the texture's left half shows


def with_eye_changed(face, change):
    colour, eye = face.frame.colour.copy(), Box.about(face.to_pixels(np.array([32.0, -30, 37])), 20 * face.px_per_mm)
    colour[eye.slices] = change(colour[eye.slices])
    return replace(face, frame=replace(face.frame, colour=colour))


def test_the_heat_map_leaves_out_what_is_covered(subjects):
    distances = reasons_for(with_eye_changed(face_of(CAST[2], seed=1), lambda _: 200), subjects, "own").patch_distances
    assert np.isnan(distances[2:4, 7:9]).all()
    assert np.isfinite(distances[6:9, 2:5]).all()


def test_the_heat_map_points_at_what_has_changed(subjects):
    face = face_of(CAST[2], seed=1)
    turned = with_eye_changed(face, lambda eye: cv2.resize(np.rot90(eye), eye.shape[1::-1]))
    plain, patched = (reasons_for(each, subjects, "own") for each in (face, turned))
    worse = patched.patch_distances - plain.patch_distances
    assert np.nanmean(worse[1:4, 7:9]) > max(5, 2 * np.nanmean(worse[6:, :5]))
    assert patched.heat_map[40:80, 160:190].mean() > plain.heat_map[40:80, 160:190].mean() + 40


def test_a_leaning_probe_is_laid_over_the_head_for_the_wipe(subjects):
    face = face_of(CAST[2], 25, -8, 15, distance_mm=900)
    view = subjects["own"].head.view(upright_rotation(face))
    middle = Box.about(BUST.project(np.array([[-20.0, -10, 30]]), upright_rotation(face))[0, :2], 26).slices
    around = tuple(slice(each.start - 8, each.stop + 8) for each in middle)
    fit = cv2.matchTemplate(probe_picture(face, BUST, (0, 0, 0))[around], view.colour[middle], cv2.TM_CCOEFF_NORMED)
    assert np.unravel_index(fit.argmax(), fit.shape) == pytest.approx((8, 8), abs=2)
