"""An ONNX graph under construction, whose weights stay in the folder's safetensors file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

_CONTRIBUTED = {"FusedMatMul", "Gelu", "MatMulIntegerToFloat", "QuickGelu"}
_TYPES = {"I8": TensorProto.INT8, "F32": TensorProto.FLOAT}


def stored_tensors(path: Path) -> dict[str, TensorProto]:
    """A reference to each tensor of a safetensors file, which ONNX calls external data."""
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_size))
    tensors = {}
    for name, entry in header.items():
        start, end = entry["data_offsets"]
        tensor = TensorProto(name=name, dims=entry["shape"], data_type=_TYPES[entry["dtype"]])
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": path.name, "offset": 8 + header_size + start, "length": end - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        tensors[name] = tensor
    return tensors


class Graph:
    def __init__(self, stored: dict[str, TensorProto]) -> None:
        self.tensors = dict(stored)
        self.makers: dict[str, NodeProto] = {}  # by the name of each output
        self._known: dict[str, Any] = {}

    def constant(self, value: Any, dtype: type = np.int64) -> str:
        array: np.ndarray = np.asarray(value, dtype)
        name = self._known.setdefault(f"{array.dtype}{array.tolist()}", f"c{len(self._known)}")
        self.tensors[name] = numpy_helper.from_array(array, name)
        return name

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        return self.nodes(1, op, *inputs, **attributes)[0]

    def nodes(self, count: int, op: str, *inputs: str, **attributes: Any) -> list[str]:
        """The outputs of an operation. Asking twice for the same one adds it once."""
        key = repr((op, inputs, attributes))
        if key not in self._known:
            outputs = self._known[key] = [f"{op}{len(self.makers) + i}" for i in range(count)]
            domain = "com.microsoft" if op in _CONTRIBUTED else ""
            node = helper.make_node(op, inputs, outputs, domain=domain, **attributes)
            self.makers |= dict.fromkeys(outputs, node)
        return self._known[key]

    def made_by(self, name: str, op: str) -> NodeProto | None:
        maker = self.makers.get(name)
        return maker if maker and maker.op_type == op else None

    def finish(self, inputs: Sequence[ValueInfoProto], results: Sequence[str]) -> ModelProto:
        """The model that computes `results`, without the nodes that they do not need."""
        outputs: list[str] = []
        for name in results:
            while name in outputs:
                name = self.node("Identity", name)
            outputs.append(name)
        needed, nodes = set(outputs), []
        for name, node in reversed(self.makers.items()):
            if name == node.output[0] and needed.intersection(node.output):
                needed.update(node.input)
                nodes.append(node)
        graph = helper.make_graph(
            nodes[::-1],
            "yakusu",
            inputs,
            [helper.make_tensor_value_info(name, self._type(name), None) for name in outputs],
            [tensor for name, tensor in self.tensors.items() if name in needed],
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def _type(self, result: str) -> int:
        return TensorProto.INT8 if self.made_by(result, "QuantizeLinear") else TensorProto.FLOAT
