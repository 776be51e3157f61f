"""Recording what a network's methods do, as an ONNX graph.

`torch.onnx.export` takes seconds a graph, copies the weights into each, and leaves shape
arithmetic at every step. The networks use few operations, so each is translated here directly,
with int8 products in place of the linear layers. A layer with no calibrated range is scaled row
by row as it runs.

The keys and values that the encoder hands over are int8 too. Every step reads them all, and in
floats they would crowd the weights out of the processor's cache.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from onnx import ModelProto, TensorProto, helper
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from yakusu.models.calibration import Ranges
from yakusu.models.graph import Graph
from yakusu.runtime.weights import SCALE

_TYPES = {torch.int64: TensorProto.INT64, torch.float32: TensorProto.FLOAT}
_ELEMENTWISE = {
    "add": "Add", "sub": "Sub", "eq": "Equal", "__eq__": "Equal",
    "relu_": "Relu", "sigmoid": "Sigmoid", "tanh": "Tanh", "gelu": "Gelu",
}  # fmt: skip
_ALIASES = {"__getitem__": "index", "__ne__": "ne", "long": "to"}


def trace(
    network: nn.Module,
    method: Callable[[], Mapping[str, Tensor]],
    inputs: Mapping[str, Tensor],
    graph: Graph,
    ranges: Ranges,
) -> ModelProto:
    """The graph of `method`, which reads the example `inputs` and the network's weights."""
    named = [*network.named_parameters(), *network.named_buffers(), *inputs.items()]
    with torch.no_grad(), _Recorder(graph, named, ranges) as recorder:
        results = method()
    ports = [
        helper.make_tensor_value_info(
            name, TensorProto.INT8 if name in ranges.memory else _TYPES[x.dtype], [None] * x.ndim
        )
        for name, x in inputs.items()
    ]
    return graph.finish(ports, [recorder.output(*result) for result in results.items()])


class _Recorder(TorchFunctionMode):
    """Each `lower_` method takes an operation's result and arguments, and returns ONNX names."""

    def __init__(self, graph: Graph, named: list[tuple[str, Tensor]], ranges: Ranges) -> None:
        super().__init__()
        self.graph, self.ranges = graph, ranges
        self.node, self.constant = graph.node, graph.constant
        self._names = {tensor: name for name, tensor in named}  # tensors hash by identity

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        results = result if isinstance(result, tuple) else (result,)
        if results and isinstance(results[0], Tensor):
            op = _ALIASES.get(func.__name__, func.__name__)
            if op in _ELEMENTWISE:
                names = self._elementwise(_ELEMENTWISE[op], *args)
            else:
                names = getattr(self, f"lower_{op}")(result, *args, **(kwargs or {}))
            self._names |= zip(results, [names] if isinstance(names, str) else names, strict=True)
        return result

    def name(self, tensor: Tensor) -> str:
        return self._names[tensor]

    def output(self, name: str, tensor: Tensor) -> str:
        if name not in self.ranges.memory:
            return self.name(tensor)
        zero = self.constant(0, np.int8)
        return self.node("QuantizeLinear", self.name(tensor), self._memory_scale(name), zero)

    def lower_linear(self, _: Tensor, x: Tensor, weight: Tensor, bias: Tensor | None) -> str:
        stored, offset = self.name(weight), [] if bias is None else [self.name(bias)]
        matrix = self.node("Transpose", stored)  # folded when the graph is loaded
        if stored not in self.ranges.inputs:
            product = self._product(self.name(x), matrix, stored)
            return self.node("Add", product, *offset) if offset else product
        source = self.name(x)
        if relu := self.graph.made_by(source, "Relu"):
            source = relu.input[0]  # with zero as the lowest level, quantising clips anyway
        levels, scale, zero = self._quantised(source, *self.ranges.inputs[stored])
        operands = (levels, matrix, scale, stored + SCALE, zero, "", *offset)
        return self.node("MatMulIntegerToFloat", *operands)

    def lower_silu(self, _: Tensor, x: Tensor, **__: Any) -> str:
        return self.node("QuickGelu", self.name(x), alpha=1.0)  # x times sigmoid(alpha x)

    def lower_embedding(self, _: Tensor, ids: Tensor, table: Tensor, **__: Any) -> str:
        return self._rows(table, self.name(ids))

    def lower_layer_norm(
        self, _: Tensor, x: Tensor, __: Any, weight: Tensor, bias: Tensor, eps: float
    ) -> str:
        return self.node("LayerNormalization", *map(self.name, (x, weight, bias)), epsilon=eps)

    def lower_run_lstm(
        self, _: Any, x: Tensor, inward: Tensor, recurrent: Tensor, state: None
    ) -> list[str]:
        units = recurrent.shape[1]
        # PyTorch's gates are input, forget, cell, output; ONNX's are input, output, forget, cell.
        order = self.constant(np.arange(4 * units).reshape(4, -1)[[0, 3, 1, 2]].reshape(1, -1))
        steps = self.node("Transpose", self.name(x), perm=[1, 0, 2])
        weights = (self._rows(inward, order), self._rows(recurrent, order))
        outputs, *last = self.graph.nodes(3, "LSTM", steps, *weights, hidden_size=units)
        outputs = self.node("Squeeze", outputs, self.constant([1]))
        last = [self.node("Squeeze", part, self.constant([0])) for part in last]
        return [self.node("Transpose", outputs, perm=[1, 0, 2]), *last]

    def lower_matmul(self, _: Tensor, a: Tensor, b: Tensor) -> str:
        if (part := self.name(b)) in self.ranges.memory:
            # Pairs of products must fit in 16 bits without VNNI. Weights that sum to one do, and
            # anything else keeps to the lower half of its levels.
            low, high = self.ranges.inputs[part]
            limits = (
                (0, 1) if self.graph.made_by(self.name(a), "Softmax") else (low, 2 * high - low)
            )
            levels, scale, zero = self._quantised(self.name(a), *limits)
            operands = (levels, part, scale, self._memory_scale(part), zero)
            return self.node("MatMulIntegerToFloat", *operands)
        turned = self.graph.made_by(self.name(b), "Transpose")
        if turned and list(turned.attribute[0].ints) == [0, 1, 3, 2]:
            return self.node("FusedMatMul", self.name(a), turned.input[0], transB=1)
        return self.node("FusedMatMul", self.name(a), self.name(b), transB=0)

    def lower_mul(self, _: Tensor, a: Tensor, b: Tensor | float) -> str:
        product = self.graph.made_by(self.name(a), "FusedMatMul")
        if product and isinstance(b, float) and len(product.attribute) == 1:
            return self.node("FusedMatMul", *product.input, transB=product.attribute[0].i, alpha=b)
        return self._elementwise("Mul", a, b)

    def lower_ne(self, _: Tensor, a: Tensor, b: int) -> str:
        return self.node("Not", self._elementwise("Equal", a, b))

    def lower_softmax(self, _: Tensor, x: Tensor, axis: int) -> str:
        return self.node("Softmax", self.name(x), axis=axis)

    def lower_log_softmax(self, _: Tensor, x: Tensor, axis: int) -> str:
        return self.node("LogSoftmax", self.name(x), axis=axis)

    def lower_cumsum(self, _: Tensor, x: Tensor, axis: int) -> str:
        return self.node("CumSum", self.name(x), self.constant(axis))

    def lower_to(self, result: Tensor, x: Tensor, *_: Any) -> str:
        return self.node("Cast", self.name(x), to=_TYPES[result.dtype])

    def lower_index(self, _: Tensor, x: Tensor, index: Tensor | tuple[slice, ...]) -> str:
        if isinstance(index, Tensor):
            return self.node("Gather", self.name(x), self.name(index))
        starts = [part.start or 0 for part in index]
        ends = [2**62 if part.stop is None else part.stop for part in index]
        return self.node("Slice", self.name(x), self.constant(starts), self.constant(ends))

    def lower_flip(self, _: Tensor, x: Tensor, axis: int) -> str:
        start_end_axis_step = (self.constant([value]) for value in (-1, -(2**62), axis, -1))
        return self.node("Slice", self.name(x), *start_end_axis_step)

    def lower_cat(self, _: Tensor, parts: Sequence[Tensor], axis: int) -> str:
        return self.node("Concat", *map(self.name, parts), axis=axis)

    def lower_chunk(self, _: Any, x: Tensor, count: int, axis: int) -> list[str]:
        return self.graph.nodes(count, "Split", self.name(x), axis=axis, num_outputs=count)

    def lower_transpose(self, _: Tensor, x: Tensor, first: int, second: int) -> str:
        order = list(range(x.ndim))
        order[first], order[second] = second, first
        return self.node("Transpose", self.name(x), perm=order)

    def lower_unsqueeze(self, _: Tensor, x: Tensor, axis: int) -> str:
        return self.node("Unsqueeze", self.name(x), self.constant([axis]))

    def lower_squeeze(self, _: Tensor, x: Tensor, axis: int) -> str:
        return self.node("Squeeze", self.name(x), self.constant([axis]))

    # In a shape, 0 keeps a size and -1 takes what is left; only the last axis has a fixed size.
    def lower_unflatten(self, result: Tensor, x: Tensor, axis: int, _: Any) -> str:
        return self._reshape(x, [0] * axis + list(result.shape[axis:]))

    def lower_flatten(self, result: Tensor, x: Tensor, first: int, last: int = -1) -> str:
        return self._reshape(x, [0] * first + [-1] + list(result.shape[first + 1 :]))

    def _quantised(self, x: str, low: float, high: float) -> tuple[str, str, str]:
        """Levels, their scale and their zero. A fixed scale keeps a batch's sentences apart."""
        step = max(high - low, 1e-6) / 255
        scale, zero = self.constant(step, np.float32), self.constant(round(-low / step), np.uint8)
        return self.node("QuantizeLinear", x, scale, zero), scale, zero

    def _memory_scale(self, part: str) -> str:
        return self.constant(self.ranges.memory[part] / 127, np.float32)

    def _product(self, x: str, matrix: str, stored: str) -> str:
        if not self._is_int8(stored):
            return self.node("MatMul", x, matrix)
        one, zero = self.constant(1, np.float32), self.constant(128, np.uint8)
        largest = self.node("ReduceMax", self.node("Abs", x), self.constant([-1]))
        steps = self.node("Max", largest, self.constant(1e-6, np.float32))
        steps = self.node("Div", steps, self.constant(127, np.float32))  # [..., 1]
        levels = self.node("QuantizeLinear", self.node("Div", x, steps), one, zero)
        product = self.node("MatMulIntegerToFloat", levels, matrix, one, stored + SCALE, zero)
        return self.node("Mul", product, steps)

    def _reshape(self, x: Tensor, shape: list[int]) -> str:
        return self.node("Reshape", self.name(x), self.constant(shape))

    def _elementwise(self, op: str, first: Tensor, *others: Tensor | float) -> str:
        dtype = np.float32 if first.is_floating_point() else np.int64
        names = (self.name(x) if isinstance(x, Tensor) else self.constant(x, dtype) for x in others)
        return self.node(op, self.name(first), *names)

    def _rows(self, table: Tensor, ids: str) -> str:
        stored = self.name(table)
        rows = self.node("Gather", stored, ids)
        if not self._is_int8(stored):
            return rows
        scales = self.node("Unsqueeze", stored + SCALE, self.constant([1]))
        floats = self.node("Cast", rows, to=TensorProto.FLOAT)
        return self.node("Mul", floats, self.node("Gather", scales, ids))

    def _is_int8(self, stored: str) -> bool:
        return stored + SCALE in self.graph.tensors
