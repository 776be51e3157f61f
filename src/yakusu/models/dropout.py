"""Dropout that is cheap on a CPU, where drawing a random number for each value is not."""

from functools import cache

import torch
from torch import Tensor, nn

_POOL = 1 << 22


@cache
def _noise(rate: float, dtype: torch.dtype) -> Tensor:
    kept = torch.rand(_POOL, generator=torch.Generator().manual_seed(0)) >= rate
    return (kept / (1 - rate)).to(dtype)


class Dropout(nn.Dropout):
    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.p):
            return x
        if not x.is_cpu or x.numel() > _POOL // 2:
            return super().forward(x)
        # A mask is a stretch of noise that was drawn once, from a random place in it.
        start = int(torch.randint(_POOL - x.numel(), ()))
        return x * _noise(self.p, x.dtype)[start : start + x.numel()].view(x.shape)
