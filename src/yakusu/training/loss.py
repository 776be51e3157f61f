"""The output layer and its cross-entropy in one pass.

The logits are by far the largest tensor of a step. Here they exist for one chunk of tokens at a
time, and turn into their own gradient while still in the processor's cache.
"""

from typing import Any

import torch
from torch import Tensor

from yakusu.text.vocabulary import PAD


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, hidden: Tensor, weight: Tensor, bias: Tensor, target: Tensor, smoothing: float
    ) -> Tensor:
        # hidden [N, D], weight [V, D], bias [V], target [N]
        chunk = 512 if hidden.is_cpu else 65_536
        real = (target != PAD).to(hidden)[:, None]
        weight_grad = torch.zeros_like(weight)
        bias_grad = torch.zeros_like(bias, dtype=torch.float32)
        hidden_grads, losses = [], []
        for x, gold, counts in zip(*(t.split(chunk) for t in (hidden, target, real)), strict=True):
            grad = (x @ weight.T).add_(bias).softmax(1)  # [chunk, V]
            # Not `scatter_`, which on a CPU takes all of a bfloat16 tensor through fp32.
            cells = torch.arange(len(x), device=x.device)[:, None], gold[:, None]
            probability = grad[cells].float()
            losses.append(-(probability.clamp_min(1e-30).log() * counts).sum())
            grad[cells] = (probability - (1 - smoothing)).to(grad)
            grad.sub_(smoothing / len(weight))
            hidden_grads.append((grad @ weight) * counts)
            weight_grad.addmm_(grad.T, x * counts)
            bias_grad += (counts.T @ grad)[0]
        ctx.save_for_backward(torch.cat(hidden_grads), weight_grad, bias_grad)
        return torch.stack(losses).sum()

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        return (*(grad * scale for grad in ctx.saved_tensors), None, None)


def output_loss(hidden: Tensor, layer: torch.nn.Linear, target: Tensor, smoothing: float) -> Tensor:
    """The summed negative log-likelihood of `target` [B, T], given hidden [B, T, D].

    The value is the plain likelihood, which is what a learning curve should show; the gradient is
    that of the label-smoothed loss.
    """
    return _OutputLoss.apply(
        hidden.flatten(0, 1), layer.weight, layer.bias, target.flatten(), smoothing
    )
