import cmath

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.head.crops import as_complex, as_points
from core.head.model import LANDMARKS_MM
from core.head.pose.placement import Placement, from_afar
from core.matching.fused.alignment import TRAINING_KEYPOINTS_PX, keypoint_crop, levelled_crop


@given(st.builds(cmath.rect, st.floats(0.8, 2.5), st.floats(-3, 3)))
def test_keypoints_land_where_the_network_saw_them_in_training(step):
    keypoints_px = as_points(step * (TRAINING_KEYPOINTS_PX - (56 + 70j)) + (200 + 200j))
    picture = np.zeros((400, 400, 3), np.uint8)
    for x, y in keypoints_px.round().astype(int).tolist():
        cv2.circle(picture, (x, y), round(4 * abs(step)), (255, 255, 255), -1)
    columns, rows = as_points(TRAINING_KEYPOINTS_PX).round().astype(int).T
    crop = keypoint_crop(picture, keypoints_px)
    assert crop[rows, columns].min() > 200 > 20 > crop.mean()


def landmark_in_crop(landmark_mm, placement):
    seen_mm = as_complex(from_afar(landmark_mm, placement.yaw_deg, placement.tilt_deg))
    x, y = as_points(placement.middle_px + placement.px_per_mm * seen_mm).round().astype(int).tolist()
    picture = cv2.circle(np.zeros((900, 900, 3), np.uint8), (x, y), round(3 * abs(placement.px_per_mm)), (255,) * 3, -1)
    moments = cv2.moments(levelled_crop(picture, placement)[..., 0])
    return complex(moments["m10"], moments["m01"]) / moments["m00"]


@given(st.builds(cmath.rect, st.floats(0.8, 3), st.floats(-3, 3)), st.floats(50, 90), st.sampled_from([-30, 30]))
def test_a_tilted_profile_is_cut_nearly_as_a_level_one_whichever_way_it_looks(px_per_mm, yaw_deg, tilt_deg):
    """The near eye's outer corner, which such a tilt moves by 11 pixels or more against the head's middle."""
    level = landmark_in_crop(LANDMARKS_MM[0], Placement(450 + 450j, 1, yaw_deg, 0))
    right = landmark_in_crop(LANDMARKS_MM[0], Placement(450 + 450j, px_per_mm, yaw_deg, tilt_deg))
    left = landmark_in_crop(LANDMARKS_MM[3], Placement(450 + 450j, px_per_mm, -yaw_deg, tilt_deg))
    assert abs(right - left) < 1.5
    assert abs(right - level) < 6
