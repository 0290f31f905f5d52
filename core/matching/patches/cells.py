"""Describes each cell of an aligned face with a small network of our own, which `tests/fitting/cell_network.py` fits.

A cell's description is a vector. Its length says how much the cell counts, and is 0 where no face was seen.
"""

from functools import cache
from typing import NamedTuple, Self

import cv2
import numpy as np

from core.frame import Array
from core.models.runtime import CompiledGraph, load_network
from core.runtime.jit import compiled
from core.views.alignment import FACE_SIZE_PX
from resources import RESOURCES

NETWORK_FILE = RESOURCES / "calibration" / "cells.onnx"
FULL_LENGTH = 127  # a vector is kept in signed bytes
PRIOR_CELLS = 0.5  # counted as disagreeing, so that a few shared cells cannot make two faces alike


class Cells(NamedTuple):
    """`vectors` is (cells, features), row by row. `covered` marks the pixels of sunglasses, a hat or a mask."""

    vectors: Array
    covered: Array

    @classmethod
    def of(cls, colour: Array, seen: Array) -> Self:
        vectors, log_odds = _graph()(np.dstack([colour, seen])[None].astype(np.float32))
        covered = cv2.resize(log_odds[0, 0], seen.shape) > 0
        return cls(np.rint(FULL_LENGTH * vectors[0]).astype(np.int8), covered)


@compiled
def cell_distance(one: Array, other: Array) -> float:
    """One less the cells' mean cosine, in which a cell's weight is the product of its two lengths."""
    agreement, weight = 0.0, PRIOR_CELLS * FULL_LENGTH**2
    for cell in range(len(one)):
        product = own_square = other_square = np.float32(0)
        for feature in range(one.shape[1]):
            a, b = np.float32(one[cell, feature]), np.float32(other[cell, feature])
            product, own_square, other_square = product + a * b, own_square + a * a, other_square + b * b
        agreement, weight = agreement + float(product), weight + np.sqrt(own_square * other_square)
    return 1 - agreement / weight


@cache
def _graph() -> CompiledGraph:
    return load_network(NETWORK_FILE, (1, FACE_SIZE_PX, FACE_SIZE_PX, 4))
