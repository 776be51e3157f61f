"""A network's shape, as a model folder records it."""

from dataclasses import dataclass

# The longest token sequence, on either side, that a model can read or write.
MAX_TOKENS = 512


@dataclass(frozen=True)
class ModelConfig:
    architecture: str = "transformer"  # or "lstm", "lstm-attention"
    source_vocabulary: int = 8000
    target_vocabulary: int = 6000
    width: int = 256  # of the embeddings, and of the Transformer throughout
    inner_width: int = 1024  # of the Transformer's feed-forward layers, or the LSTM's state
    encoder_layers: int = 3
    decoder_layers: int = 2
    heads: int = 4
    # Heads of keys and values in the decoder's self-attention. With one (multi-query
    # attention), a beam has a quarter of the cache to reorder at each step.
    cache_heads: int = 1
    # Where an imported Marian model differs from our own Transformers.
    post_norm: bool = False  # a norm after each residual sum, not before each branch
    activation: str = "relu"  # or "silu", "gelu"
    scaled_embeddings: bool = True  # by the square root of the width
    starts_with_pad: bool = False  # the decoder's first input, in place of EOS
