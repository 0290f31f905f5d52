"""A quick first pass over everybody, by LBP in one of a few fixed views."""

from collections.abc import Sequence

import numpy as np

from core.frame import Array
from core.jit import compiled
from core.matching.patches.all_views import described
from core.matching.patches.description import MIN_SHARED_PATCHES
from core.matching.patches.recipe import recipe_for
from core.matching.patches.template import nearest_capture
from core.matching.protocol import Template
from core.views.surface import Surface

INDEX_YAWS_DEG = np.array([-70, -45, -20, 0, 20, 45, 70])
ROOT_STEPS = 25  # square roots of counts up to 100 fit a byte


def index_entry(template: Template) -> Array:
    return np.array([_sketch(nearest_capture(template, yaw).surface, yaw) for yaw in INDEX_YAWS_DEG])


def likeliest_first(surface: Surface, yaw_deg: float, entries: Sequence[Array]) -> Array:
    """The order of `entries` by their likeness to a probe."""
    view = int(np.abs(INDEX_YAWS_DEG - yaw_deg).argmin())
    probe = _sketch(surface, INDEX_YAWS_DEG[view])
    return np.argsort([_hellinger(probe, entry[view]) for entry in entries], kind="stable")


def _sketch(surface: Surface, yaw_deg: float) -> Array:
    """Square roots of each usable patch's histogram, and zeros for the others."""
    view = described(surface, yaw_deg, recipe_for("lbp", "tuned"))
    sketch: Array = np.rint(ROOT_STEPS * np.sqrt(view.histograms, dtype=np.float32) * view.usable[:, None])
    return sketch.astype(np.uint8)


@compiled
def _hellinger(one: Array, other: Array) -> float:
    """The mean squared distance over the patches that both show. Histograms that share no bin are as good as none."""
    overlap = shared = 0
    for patch in range(len(one)):
        product = np.int32(0)
        for index in range(one.shape[1]):
            product = np.int32(product + np.int32(one[patch, index]) * np.int32(other[patch, index]))
        overlap += int(product)
        shared += int(product > 0)
    return 1 - overlap / (shared * 100 * ROOT_STEPS**2) if shared >= MIN_SHARED_PATCHES else 1.0
