"""The Transformer, laid out so that CTranslate2 can run the same weights."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from yakusu.config import MAX_TOKENS, ModelConfig
from yakusu.models.base import Network, Rows, Step, Tensors, attend, padding_bias
from yakusu.models.dropout import Dropout
from yakusu.text.vocabulary import EOS, PAD

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": Tensor.relu_,
    "silu": nn.functional.silu,
    "gelu": nn.functional.gelu,
}


def sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.cat([angles.sin(), angles.cos()], 1)


def split_heads(x: Tensor, heads: int) -> Tensor:
    return x.unflatten(2, (heads, -1)).transpose(1, 2)  # [B, T, D] -> [B, H, T, E]


def join_heads(x: Tensor) -> Tensor:
    return x.transpose(1, 2).flatten(2)  # [B, H, T, E] -> [B, T, D]


def fused_context(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    keys, values = (part.expand(-1, queries.shape[1], -1, -1) for part in (keys.mT, values))
    # Not cuDNN's kernel, which is built anew for each shape, and batches have hundreds.
    with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        return join_heads(nn.functional.scaled_dot_product_attention(queries, keys, values, bias))


class Block(nn.Module):
    """A residual branch: the subclass's own work and a projection back, with a norm at one end."""

    def __init__(self, config: ModelConfig, inner_width: int, dropout: float) -> None:
        super().__init__()
        self.norm, self.post_norm = nn.LayerNorm(config.width), config.post_norm
        self.out = nn.Linear(inner_width, config.width)
        self.dropout = Dropout(dropout)
        # Each layer starts as the identity, which lets a high learning rate begin at once.
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def read(self, x: Tensor) -> Tensor:
        return x if self.post_norm else self.norm(x)

    def add(self, x: Tensor, branch: Tensor) -> Tensor:
        x = x + self.dropout(self.out(branch))
        return self.norm(x) if self.post_norm else x


class FeedForward(Block):
    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__(config, config.inner_width, dropout)
        self.inner = nn.Linear(config.width, config.inner_width)
        self.activate = ACTIVATIONS[config.activation]

    def forward(self, x: Tensor) -> Tensor:
        return self.add(x, self.activate(self.inner(self.read(x))))


class Attention(Block):
    def __init__(self, config: ModelConfig, key_heads: int, dropout: float) -> None:
        super().__init__(config, config.width, dropout)
        self.heads, self.key_heads = config.heads, key_heads
        self.head_width = config.width // config.heads
        self.scale = self.head_width**-0.5
        self.query = nn.Linear(config.width, config.width)
        self.key = nn.Linear(config.width, key_heads * self.head_width)
        self.value = nn.Linear(config.width, key_heads * self.head_width)

    def remember(self, x: Tensor) -> Tensors:
        """[B, S, D] -> keys [B, H, E, S] and values [B, H, S, E]."""
        keys, values = (split_heads(part(x), self.key_heads) for part in (self.key, self.value))
        return [keys.transpose(2, 3), values]

    def look(self, queries: Tensor, memory: Tensors, bias: Tensor) -> tuple[Tensor, Tensor]:
        keys, values = memory
        context, weights = attend(split_heads(queries, self.heads), keys, values, bias, self.scale)
        return join_heads(context), weights

    def context(self, queries: Tensor, memory: Tensors, bias: Tensor) -> Tensor:
        """`look` without the weights, which a GPU's fused kernel never has to store."""
        if queries.is_cpu:
            return self.look(queries, memory, bias)[0]
        keys, values = memory
        return fused_context(split_heads(queries, self.heads), keys, values, bias)


class SelfAttention(Attention):
    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        normed = self.read(x)
        return self.add(x, self.context(self.query(normed), self.remember(normed), bias))

    def step(self, x: Tensor, cache: Tensors) -> tuple[Tensor, Tensors]:
        """x [N, D]; the cache holds keys and values, each [N, key heads, steps, E]."""
        normed = self.read(x)
        # Heads that share keys stand where a sequence's positions would: [N, key heads, G, E].
        shape = (self.key_heads, -1, self.head_width)
        keys, values = (
            torch.cat([past, part(normed).unflatten(1, shape)], 2)
            for past, part in zip(cache, (self.key, self.value), strict=True)
        )
        queries = self.query(normed).unflatten(1, shape)
        context, _ = attend(queries, keys.transpose(2, 3), values, None, self.scale)
        return self.add(x, context.flatten(1)), [keys, values]


class CrossAttention(Attention):
    def forward(self, x: Tensor, memory: Tensors, bias: Tensor) -> Tensor:
        return self.add(x, self.context(self.query(self.read(x)), memory, bias))

    def step(self, x: Tensor, rows: Rows, memory: Tensors, bias: Tensor) -> tuple[Tensor, Tensor]:
        context, weights = self.look(rows.spread(self.query(self.read(x))), memory, bias)
        return self.add(x, rows.collect(context)), weights


class EncoderLayer(nn.Module):
    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__()
        self.attention = SelfAttention(config, config.heads, dropout)
        self.feed_forward = FeedForward(config, dropout)


class DecoderLayer(nn.Module):
    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__()
        self.attention = SelfAttention(config, config.cache_heads, dropout)
        self.cross_attention = CrossAttention(config, config.heads, dropout)
        self.feed_forward = FeedForward(config, dropout)


class Transformer(Network):
    def __init__(self, config: ModelConfig, dropout: float = 0.0) -> None:
        super().__init__(config, dropout)
        self.positions = nn.Buffer(sinusoids(MAX_TOKENS, config.width))
        self.encoder = nn.ModuleList(
            EncoderLayer(config, dropout) for _ in range(config.encoder_layers)
        )
        self.decoder = nn.ModuleList(
            DecoderLayer(config, dropout) for _ in range(config.decoder_layers)
        )
        last_norm = nn.Identity if config.post_norm else nn.LayerNorm
        self.encoder_norm, self.decoder_norm = last_norm(config.width), last_norm(config.width)
        if isinstance(self.decoder_norm, nn.LayerNorm):
            # With identity layers and a tied output, a new decoder would be sure that each token
            # follows itself. Mixed signs cancel that, and save hundreds of steps.
            self.decoder_norm.weight.data[::2] *= -1

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        (bias, *memory), _ = self.encode(source)
        positions = torch.arange(previous.shape[1], device=previous.device)
        no_peeking = ((positions > positions[:, None]) * -1e9).to(bias)  # [T, T]
        x = self._embed_target(previous, positions)
        for index, layer in enumerate(self._layers()):
            x = layer.attention(x, no_peeking)
            x = layer.cross_attention(x, memory[2 * index : 2 * index + 2], bias)
            x = layer.feed_forward(x)
        return self.decoder_norm(x)

    def encode(self, source: Tensor) -> tuple[Tensors, Tensors]:
        x = self._embed(self.source_embedding(source), (source != PAD).long().cumsum(1) - 1)
        bias = padding_bias(source, x)
        for layer in self.encoder:
            x = layer.feed_forward(layer.attention(x, bias))  # type: ignore[operator]
        x = self.encoder_norm(x)
        memory = [part for layer in self._layers() for part in layer.cross_attention.remember(x)]
        empty_cache = memory[1][:, : self.config.cache_heads, :0]
        return [bias, *memory], [empty_cache] * len(memory)

    def step(
        self, tokens: Tensor, position: Tensor, rows: Rows, memory: Tensors, state: Tensors
    ) -> Step:
        bias, *memory = memory
        x = self._embed_target(tokens, position)
        caches = []
        for index, layer in enumerate(self._layers()):
            own = slice(2 * index, 2 * index + 2)
            x, cache = layer.attention.step(x, state[own])
            x, weights = layer.cross_attention.step(x, rows, memory[own], bias)
            x = layer.feed_forward(x)
            caches += cache
        return Step(self.decoder_norm(x), caches, weights)

    def _embed_target(self, tokens: Tensor, positions: Tensor) -> Tensor:
        if self.config.starts_with_pad:
            tokens = tokens * (tokens != EOS).long()  # EOS is read only at the start, and PAD is 0
        return self._embed(self.target_embedding(tokens), positions)

    def _embed(self, embedded: Tensor, positions: Tensor) -> Tensor:
        scale = self.config.width**0.5 if self.config.scaled_embeddings else 1.0
        return self.dropout(embedded * scale + self.positions[positions])

    def _layers(self) -> list[DecoderLayer]:
        return [layer for layer in self.decoder if isinstance(layer, DecoderLayer)]
