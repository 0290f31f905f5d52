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

# Left alone, some processors would round to 16 bits.
SETTINGS = {"ENABLE_CPU_PINNING": False, "INFERENCE_PRECISION_HINT": "f32"}
MAX_STREAMS = 4  # each is compiled apart, so more would slow the start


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
    concurrent: bool = False,
    edit: Callable[[Graph], None] = lambda _: None,
    edit_inputs: Sequence[Path] = (),
) -> "CompiledGraph":
    """The network in an ONNX file, ready to call. It is compiled once on each machine, and then read from the cache.

    `edit` changes the graph first, and `edit_inputs` are the files that decide how. A call gets one thread, since a
    frame's networks are too small to share out. Calls take turns unless `concurrent`, which pays only for a large
    network: it moves them from core to core, and out of the processor's cache.
    """
    streams = min(os.cpu_count() or 1, MAX_STREAMS) if concurrent else 1

    def compile_afresh() -> bytes:
        edit(graph := read_graph(path, input_shape))
        return bytes(CompiledGraph(graph).model.export_model().getvalue())

    name = f"{path.stem}-{'x'.join(map(str, input_shape))}.network"
    return CompiledGraph(cached(name, [path, Path(__file__), *edit_inputs, _machine()], compile_afresh), streams)


class CompiledGraph:
    """A graph, or the export of a compiled one, that can be called from any thread, by `streams` of them at once."""

    def __init__(self, graph: Graph | bytes, streams: int = 1) -> None:
        load = _core().import_model if isinstance(graph, bytes) else _core().compile_model
        self.model = load(graph, "CPU", SETTINGS | {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": streams})
        # Not one for each thread: Python 3.11 crashes if a request is freed with a QThread's local storage.
        self._idle_requests: list[openvino.InferRequest] = []

    def __call__(self, tensor: Array) -> list[Array]:
        """Every output, in the graph's order."""
        try:
            request = self._idle_requests.pop()
        except IndexError:
            request = self.model.create_infer_request()
        request.set_input_tensor(openvino.Tensor(tensor))
        request.infer()
        outputs = [output.data.copy() for output in request.output_tensors]
        self._idle_requests.append(request)
        return outputs


def _machine() -> str:
    """Whatever besides the graph decides how it is compiled."""
    processor = [_core().get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
    return repr((openvino.get_version(), processor, os.environ.get("ONEDNN_MAX_CPU_ISA")))


@cache
def _core() -> openvino.Core:
    return openvino.Core()
