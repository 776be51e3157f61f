"""One optimisation step, on whatever hardware there is."""

import copy
import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from yakusu.errors import YakusuError
from yakusu.models.base import Network
from yakusu.training.examples import Batch
from yakusu.training.loss import output_loss
from yakusu.training.optimiser import Optimiser
from yakusu.training.settings import Settings
from yakusu.training.team import Team


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively; emulating it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def expected_speed(device: torch.device) -> float:
    """Tokens a second, for sizing a run. Only the order of magnitude matters."""
    if device.type == "cuda":
        return 100_000
    return (6000 if fast_dtype(device) == torch.bfloat16 else 1500) * torch.get_num_threads() ** 0.8


class Objective(nn.Module):
    def __init__(self, network: Network, smoothing: float) -> None:
        super().__init__()
        self.network, self.smoothing = network, smoothing

    def forward(self, batch: Batch) -> Tensor:
        hidden = self.network(batch.source, batch.previous)
        return output_loss(hidden, self.network.output, batch.target, self.smoothing)


class Learner:
    def __init__(self, network: Network, settings: Settings, team: Team) -> None:
        self.network, self.team = network.to(team.device).eval(), team
        # A whole copy in bfloat16 spares the casts that autocast would make around each product.
        self.working = copy.deepcopy(self.network).to(fast_dtype(team.device)).train()
        self._objective: nn.Module = Objective(self.working, settings.label_smoothing)
        self._alone: Callable[[], AbstractContextManager[None]] = nullcontext
        if team.size > 1:
            self._objective = DistributedDataParallel(self._objective)
            self._alone = self._objective.no_sync
        self.optimiser = Optimiser(self.network, self.working, settings)

    def find_gradient(self, batches: Sequence[Batch]) -> tuple[Tensor, int]:
        """Of the loss per token over the team's batches. Returns our part of it, and the tokens."""
        (tokens,) = self.team.total([sum(batch.tokens for batch in batches)])
        total = torch.zeros((), device=self.team.device)
        for batch in batches:
            with nullcontext() if batch is batches[-1] else self._alone():
                loss = self._objective(batch.to(self.team.device)) / tokens
                (loss * self.team.size).backward()  # the team averages its gradients
            total += loss.detach()
        return total, int(tokens)

    def step(self, batches: Sequence[Batch], rate_factor: float) -> tuple[float, int]:
        part, tokens = self.find_gradient(batches)
        self.optimiser.step(rate_factor)
        # Read last, since that waits for a GPU, which would then idle while the update is queued.
        (loss,) = self.team.total([float(part)])
        _require_finite(math.isfinite(loss))
        return loss, tokens

    def weights(self) -> dict[str, Tensor]:
        """The weights, which are fit to be saved."""
        weights = self.network.state_dict()
        _require_finite(all(tensor.isfinite().all() for tensor in weights.values()))
        return weights


def _require_finite(finite: bool) -> None:
    if not finite:
        raise YakusuError(
            "the loss is no longer a number, so training stopped and kept its last good "
            "checkpoint; start again in a new folder, with a lower matrix_rate in --config"
        )
