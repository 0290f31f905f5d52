"""Makes a network compute in 8-bit integers, which takes a half to a quarter of the time."""

from typing import Any

import numpy as np

from core.frame import Array
from core.models.runtime import Graph, operations

DEPTHWISE = "GroupConvolution"
LAYER_TYPES = ("Convolution", DEPTHWISE, "MatMul")
# How much of the difference between channels' ranges moves into the weights (SmoothQuant, Xiao et al. 2023). Of 0 to 1,
# this kept SFace's embeddings closest to the exact ones.
SMOOTHING = 0.7


def quantise(graph: Graph, ranges: Array) -> None:
    """Round, in place, every layer's input to the steps of its `ranges`, and its weights to their own.

    `ranges` (2, channels) are the least and the greatest value that each channel of each layer takes in.
    `tests/fitting/sface_ranges.py` measures them.
    """
    layers = weighted_layers(graph)
    ends = np.cumsum([channels_in(layer.input_value(0).shape) for layer in layers])
    for layer, (least, greatest) in zip(layers, np.split(ranges, ends[:-1], axis=1), strict=True):
        source, weights = layer.input_value(0), layer.input_value(1).get_node().get_data()
        per_channel = (1, -1, 1, 1)[: len(source.shape)]
        least, greatest = least.reshape(per_channel), greatest.reshape(per_channel)
        reach = np.abs(weights).max(axis=tuple(range(1, weights.ndim)), keepdims=True)
        if layer.get_type_name() == DEPTHWISE:
            rounded = _rounded(source, least, greatest, 1.0, levels=256)
        else:
            # A layer that mixes its channels needs one step for them all.
            scales = np.maximum(greatest - least, 1e-3 * (greatest - least).max()) ** SMOOTHING
            weights = weights * scales
            rounded = _rounded(source, (least / scales).min(), (greatest / scales).max(), scales, levels=256)
            # Only seven bits are used: without VNNI, a processor adds pairs of products in 16 bits, and overflows.
            reach = 2 * np.abs(weights).max(axis=tuple(range(1, weights.ndim)), keepdims=True)
        layer.input(0).replace_source_output(rounded)
        layer.input(1).replace_source_output(
            _rounded(_constant(weights), -reach - 1e-12, reach + 1e-12, 1.0, levels=255)
        )


def weighted_layers(graph: Graph) -> list[Any]:
    layers = (node for node in graph.get_ordered_ops() if node.get_type_name() in LAYER_TYPES)
    return [layer for layer in layers if layer.input_value(1).get_node().get_type_name() == "Constant"]


def channels_in(shape: Any) -> int:
    """The number of channels in a layer's input. A flat input has one."""
    return int(shape[1]) if len(shape) == 4 else 1


def _rounded(source: Any, least: Array, greatest: Array, scales: Array | float, *, levels: int) -> Any:
    """A node that divides the source by `scales`, and rounds it to even steps from `least` to `greatest`."""
    limits = least * scales, greatest * scales, least, greatest
    return operations.fake_quantize(source, *map(_constant, limits), levels).output(0)


def _constant(values: Array) -> Any:
    return operations.constant(np.asarray(values, np.float32))
