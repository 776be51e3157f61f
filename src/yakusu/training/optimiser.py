"""Muon for the matrices and AdamW for the rest."""

from collections import defaultdict

import torch
from torch import Tensor, nn

from yakusu.training.settings import Settings

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_NEWTON_SCHULZ_STEPS = 4


def orthogonalise(matrices: Tensor) -> Tensor:
    """Push the singular values of each matrix in [K, rows, columns] towards one."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if tall else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    a, b, c = _NEWTON_SCHULZ
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if tall else x


class Optimiser:
    """Updates fp32 weights from the gradients of a working copy, which may be in bfloat16.

    `torch.optim.Muon` takes one matrix at a time and always in bfloat16, which is very slow on a
    processor without it. This one stacks matrices of a shape, in the working copy's type.
    """

    def __init__(self, master: nn.Module, working: nn.Module, settings: Settings) -> None:
        self._settings = settings
        self._twins = dict(zip(master.parameters(), working.parameters(), strict=True))
        self._stacks: dict[str, list[nn.Parameter]] = defaultdict(list)
        self._others = []
        for name, weight in master.named_parameters():
            if weight.ndim == 2 and "embedding" not in name:
                self._stacks["x".join(map(str, weight.shape))].append(weight)
            else:
                self._others.append(weight)
        self._momenta = {
            shape: torch.zeros_like(torch.stack(list(stack)))
            for shape, stack in self._stacks.items()
        }
        self._adam = torch.optim.AdamW(
            self._others,
            betas=(0.9, 0.98),
            eps=settings.embedding_epsilon,
            weight_decay=0,
            fused=True,
        )

    @torch.no_grad()
    def step(self, rate_factor: float) -> None:
        rate = self._settings.matrix_rate * rate_factor
        for shape, stack in self._stacks.items():
            gradients = torch.stack([self._gradient(weight) for weight in stack])
            momentum = self._momenta[shape].mul_(_MOMENTUM).add_(gradients)
            updates = orthogonalise(gradients.add_(momentum.to(gradients), alpha=_MOMENTUM))
            aspect = max(1, updates.shape[1] / updates.shape[2]) ** 0.5
            for weight, update in zip(stack, updates, strict=True):
                weight.mul_(1 - rate * self._settings.weight_decay).sub_(
                    update, alpha=rate * aspect
                )
        for weight in self._others:
            weight.grad = self._gradient(weight).float()
        self._adam.param_groups[0]["lr"] = self._settings.embedding_rate * rate_factor
        self._adam.step()
        self.refresh()

    @torch.no_grad()
    def refresh(self) -> None:
        """Bring the working copy up to date."""
        for weight, twin in self._twins.items():
            twin.copy_(weight)
            weight.grad = twin.grad = None

    def state(self) -> dict[str, Tensor]:
        state = {f"muon.{shape}": momentum for shape, momentum in self._momenta.items()}
        for index, moments in self._adam.state_dict()["state"].items():
            state |= {f"adam.{index}.{name}": value for name, value in moments.items()}
        return state

    def restore(self, state: dict[str, Tensor]) -> None:
        adam = self._adam.state_dict()
        for key, value in state.items():
            owner, *names = key.split(".")
            if owner == "muon":
                self._momenta[names[0]].copy_(value)
            else:
                adam["state"].setdefault(int(names[0]), {})[names[1]] = value
        self._adam.load_state_dict(adam)
        self.refresh()

    def _gradient(self, weight: nn.Parameter) -> Tensor:
        gradient = self._twins[weight].grad
        assert gradient is not None
        return gradient
