"""Runs ONNX networks on the processor, through OpenVINO."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

from core.errors import SidelongError
from core.frame import Array
from core.runtime.cache import cached

# OpenVINO imports its model converter if it can, and the converter reports to Intel. Nothing of ours may.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino  # noqa: E402
import openvino.opset13 as operations  # noqa: E402
import openvino.passes  # noqa: E402

__all__ = ["CompiledGraph", "Graph", "load_network", "operations", "read_graph"]

Graph: TypeAlias = openvino.Model

SETTINGS = {
    "INFERENCE_PRECISION_HINT": "f32",  # left alone, some processors would round to 16 bits
    "INFERENCE_NUM_THREADS": 1,  # a frame's networks are too small to share out
    "NUM_STREAMS": 1,
    "ENABLE_CPU_PINNING": False,
}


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


def load_network(
    path: Path,
    input_shape: tuple[int, ...],
    *,
    edit: Callable[[Graph], None] = lambda _: None,
    edit_inputs: Sequence[Path] = (),
) -> "CompiledGraph":
    """The network in an ONNX file, ready to call. It is compiled once on each machine, and then read from the cache.

    `edit` changes the graph first, and `edit_inputs` are the files that decide how.
    """

    def compile_afresh() -> bytes:
        edit(graph := read_graph(path, input_shape))
        return bytes(_compiled(graph).export_model().getvalue())

    name = f"{path.stem}-{'x'.join(map(str, input_shape))}.network"
    return CompiledGraph(cached(name, [path, Path(__file__), *edit_inputs, _machine()], compile_afresh))


class CompiledGraph:
    """A graph, or the export of a compiled one, that runs on whichever thread calls it.

    Threads that call at once each get a copy. OpenVINO's own streams would move every call to another core, and out of
    the processor's cache.
    """

    def __init__(self, graph: Graph | bytes) -> None:
        self._graph = graph
        # Not one for each thread: Python 3.11 crashes if a request is freed with a QThread's local storage.
        self._idle_requests = [_compiled(graph).create_infer_request()]

    def __call__(self, tensor: Array) -> list[Array]:
        """Every output, in the graph's order."""
        try:
            request = self._idle_requests.pop()
        except IndexError:
            request = _compiled(self._graph).create_infer_request()
        request.set_input_tensor(openvino.Tensor(tensor))
        outputs = list(request.infer().to_tuple())
        self._idle_requests.append(request)
        return outputs


def _compiled(graph: Graph | bytes) -> openvino.CompiledModel:
    load = _core().import_model if isinstance(graph, bytes) else _core().compile_model
    return load(graph, "CPU", SETTINGS)


def _machine() -> str:
    """Whatever besides the graph decides how it is compiled."""
    processor = [_core().get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
    return repr((openvino.get_version(), processor, os.environ.get("ONEDNN_MAX_CPU_ISA")))


@cache
def _core() -> openvino.Core:
    return openvino.Core()
