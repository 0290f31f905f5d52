"""Merging a few frames of one head in 3-D, to cut the noise in its depth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.frame import Array
from core.head.face import Face

SAME_SURFACE_MM = 12.0
MIN_WEIGHT = 0.3  # of one measurement, for a pixel to count as covered
MIN_FRAMES_TO_FILL_A_HOLE = 2


def merge_depth(anchor: Face, others: Sequence[Face]) -> Face:
    """The anchor's head region, its depth averaged with that of the others as their poses carry it over.

    The colour stays the anchor's own, because a blink or a smile between frames would smear it.
    """
    region = anchor.head_region()
    own_mm = region.frame.depth_mm
    if own_mm is None or not anchor.fitted_to_depth:
        return region
    layers = np.array([own_mm, *(_reprojected_depth(region, other) for other in others if other.fitted_to_depth)])
    measured = layers > 0
    counts = measured.sum(axis=0)
    ordered = np.sort(np.where(measured, layers, np.inf), axis=0)
    middle_mm = np.take_along_axis(ordered, np.maximum(counts - 1, 0)[None] // 2, axis=0)[0]
    agree = measured & (np.abs(layers - np.where(own_mm > 0, own_mm, middle_mm)) < SAME_SURFACE_MM)
    votes = agree.sum(axis=0)
    merged_mm = (layers * agree).sum(axis=0) / np.maximum(votes, 1)
    merged_mm[(own_mm == 0) & (votes < MIN_FRAMES_TO_FILL_A_HOLE)] = 0
    return replace(region, frame=replace(region.frame, depth_mm=merged_mm.astype(np.float32)))


def _reprojected_depth(anchor: Face, other: Face) -> Array:
    """Reprojects the other frame's depth so that its head lies where the anchor's does."""
    head = other.head_region().frame
    own_mm, lens = anchor.frame.depth_mm, anchor.frame.intrinsics
    assert head.depth_mm is not None
    assert own_mm is not None
    near = other.clean_head.depth_mm
    assert near is not None
    on_head = (head.depth_mm > 0) & (head.depth_mm < near.max() + SAME_SURFACE_MM)
    points_mm = head.intrinsics.point_cloud(head.depth_mm)[on_head]
    # The head is rigid, so the two fits' slightly different sizes are left out.
    points_mm = anchor.pose.to_camera(replace(other.pose, scale=anchor.pose.scale).to_head(points_mm))
    points_mm = points_mm[points_mm[:, 2] > 1]

    pixels = lens.project(points_mm)
    corner = np.floor(pixels).astype(int)
    inside = ((corner >= 0) & (corner < (lens.width - 1, lens.height - 1))).all(axis=1)
    corner, fraction, depth_mm = corner[inside], (pixels - corner)[inside], points_mm[inside, 2]
    totals, weights = np.zeros(own_mm.size), np.zeros(own_mm.size)
    for step in (0, 0), (1, 0), (0, 1), (1, 1):
        at = (corner + step) @ (1, lens.width)
        there_mm = own_mm.ravel()[at]
        weight = np.where(step, fraction, 1 - fraction).prod(axis=1)
        weight *= (there_mm == 0) | (np.abs(there_mm - depth_mm) < SAME_SURFACE_MM)
        totals += np.bincount(at, weight * depth_mm, own_mm.size)
        weights += np.bincount(at, weight, own_mm.size)
    return np.where(weights > MIN_WEIGHT, totals / np.maximum(weights, MIN_WEIGHT), 0).reshape(own_mm.shape)
