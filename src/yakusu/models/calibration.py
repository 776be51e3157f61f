"""The ranges of a network's activations, from which its int8 scales are fixed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor
from torch.overrides import TorchFunctionMode

from yakusu.engine import Engine
from yakusu.models.base import Network
from yakusu.models.stepper import TorchStepper
from yakusu.runtime.stepper import MEMORY, Tensors
from yakusu.search.types import Ints, Request, Strategy
from yakusu.text.vocabulary import Vocabularies


@dataclass
class Ranges:
    # The least and the greatest of what is multiplied by each weight or part of the memory.
    inputs: dict[str, tuple[float, float]] = field(default_factory=dict)
    # The greatest magnitude in each of those parts.
    memory: dict[str, float] = field(default_factory=dict)


def calibrate(network: Network, vocabularies: Vocabularies, samples: Sequence[Request]) -> Ranges:
    with _Observer(network) as observer:
        Engine(observer, vocabularies).search(samples, Strategy(width=1, margin=0))
    return observer.ranges


class _Observer(TorchStepper, TorchFunctionMode):
    """A stepper that looks at the operands of each product."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self.ranges = Ranges()
        self._weights = {id(weight): name for name, weight in network.named_parameters()}
        self._memory: dict[int, str] = {}

    def advance(self, indices: Sequence[Ints], memory: Tensors, state: Tensors) -> Tensors:
        self._memory = {id(part): f"{MEMORY}{index}" for index, part in enumerate(memory)}
        results = super().advance(indices, memory, state)
        self._memory = {}
        return results

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__ == "linear" and (name := self._weights.get(id(args[1]))):
            self._widen(name, args[0])
        elif func.__name__ == "matmul" and (name := self._memory.get(id(args[1]))):
            self._widen(name, args[0])
            largest = float(args[1].abs().max())
            self.ranges.memory[name] = max(self.ranges.memory.get(name, 1e-6), largest)
        return func(*args, **(kwargs or {}))

    def _widen(self, name: str, x: Tensor) -> None:
        low, high = self.ranges.inputs.get(name, (0.0, 0.0))
        self.ranges.inputs[name] = min(low, float(x.min())), max(high, float(x.max()))
