"""Runs ONNX networks on the processor, through OpenVINO."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import TypeAlias

from core.errors import SidelongError
from core.frame import Array

# OpenVINO imports its model converter if it can, and the converter reports to Intel. Nothing of ours may.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino  # noqa: E402
import openvino.opset13 as operations  # noqa: E402
import openvino.passes  # noqa: E402

__all__ = ["CompiledGraph", "Graph", "operations", "read_graph"]

Graph: TypeAlias = openvino.Model

# Left alone, some processors would round to 16 bits.
SETTINGS = {"ENABLE_CPU_PINNING": False, "INFERENCE_PRECISION_HINT": "f32"}
MAX_STREAMS = 4  # a choice: each is compiled apart, so more would slow the start


def read_graph(path: Path, input_shape: tuple[int, ...]) -> Graph:
    """The network in an ONNX file, with its weights unpacked. A size of -1 may differ from call to call."""
    try:
        graph = _core().read_model(path.read_bytes())
        # Some exporters list the weights as inputs too.
        graph = Graph(graph.get_results(), [each for each in graph.get_parameters() if each.output(0).target_inputs])
        graph.reshape(list(input_shape))
    except RuntimeError as error:
        shape = "x".join(map(str, input_shape))
        raise SidelongError(f"{path} is not an ONNX network with one input of {shape}, whole in one file.") from error
    passes = openvino.passes.Manager()
    passes.register_pass(openvino.passes.ConstantFolding())
    passes.run_passes(graph)
    return graph


class CompiledGraph:
    """A graph made ready to be called, from any thread.

    A call gets one thread, since a frame's networks are too small to share out. Calls take turns unless `concurrent`,
    which pays only for a large network: it moves them from core to core, and out of the cache.
    """

    def __init__(self, graph: Graph, *, concurrent: bool = False) -> None:
        streams = min(os.cpu_count() or 1, MAX_STREAMS) if concurrent else 1
        threads = {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": streams}
        self._model = _core().compile_model(graph, "CPU", SETTINGS | threads)
        # Not one for each thread: Python 3.11 crashes if a request is freed with a QThread's local storage.
        self._idle_requests: list[openvino.InferRequest] = []

    def __call__(self, tensor: Array) -> list[Array]:
        """Every output, in the graph's order."""
        try:
            request = self._idle_requests.pop()
        except IndexError:
            request = self._model.create_infer_request()
        request.set_input_tensor(openvino.Tensor(tensor))
        request.infer()
        outputs = [output.data.copy() for output in request.output_tensors]
        self._idle_requests.append(request)
        return outputs


@cache
def _core() -> openvino.Core:
    return openvino.Core()
