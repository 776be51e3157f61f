"""Running a model folder's graphs with ONNX Runtime."""

import os
from collections.abc import Sequence
from pathlib import Path

from yakusu.hardware import meanwhile
from yakusu.runtime.folder import ENCODER_GRAPH, STEP_GRAPH
from yakusu.runtime.stepper import MEMORY, NetworkStepper, Tensors
from yakusu.search.types import Ints

# ONNX Runtime's official builds report usage over the network unless told not to, and the
# variable counts only if it is set before the import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Cores are used for separate batches, which scales far better than splitting small products.
    options.intra_op_num_threads = 1
    # Shapes change at every step, so planning memory for them is wasted work.
    options.enable_mem_pattern = False
    # The graphs are already fused, and the runtime's own SkipLayerNormalization is slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    # Nor should quantising be moved about, which only adds a round trip through floats.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class OnnxStepper(NetworkStepper):
    def __init__(self, folder: Path, threads: int = 1) -> None:
        step = meanwhile(lambda: _session(folder / STEP_GRAPH), threads)
        self._encoder, self._step = _session(folder / ENCODER_GRAPH), step()
        self._inputs = [port.name for port in self._step.get_inputs()]
        self._outputs = [port.name for port in self._step.get_outputs()]
        self._memory_count = sum(name.startswith(MEMORY) for name in self._inputs)

    def encode(self, source: Ints) -> tuple[Tensors, Tensors]:
        tensors = self._encoder.run(None, {"source": source})
        return tensors[: self._memory_count], tensors[self._memory_count :]

    def advance(self, indices: Sequence[Ints], memory: Tensors, state: Tensors) -> Tensors:
        feed = dict(zip(self._inputs, (*indices, *memory, *state), strict=True))
        return self._step.run(self._outputs, feed)
