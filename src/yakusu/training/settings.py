"""What to train and how: presets, fitted to the corpus and the budget, then a config file."""

import tomllib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from yakusu.config import ModelConfig
from yakusu.errors import YakusuError
from yakusu.files import decode

PRESETS = {
    "transformer": ModelConfig(),
    "lstm": ModelConfig("lstm", inner_width=512, encoder_layers=1, decoder_layers=1),
    "lstm-attention": ModelConfig(
        "lstm-attention", inner_width=512, encoder_layers=1, decoder_layers=1
    ),
}

_SHARES = ("dropout", "label_smoothing", "weight_decay")


@dataclass(frozen=True)
class Settings:
    model: ModelConfig
    batch_tokens: int = 1024
    # Each batch has one length, so a step adds up several.
    batches_per_step: int = 2
    matrix_rate: float = 0.01
    embedding_rate: float = 0.005
    # Adam steps at the full rate along any gradient above this, however faint.
    embedding_epsilon: float = 1e-8
    weight_decay: float = 0.03
    warmup_steps: int = 40
    dropout: float = 0.0
    label_smoothing: float = 0.1
    vocabulary_sample: int = 100_000
    # Copies of each pair. In all but the first, the Japanese is cut into subwords at random.
    subword_samples: int = 1

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(ModelConfig(**fields.pop("model")), **fields)

    def overridden(self, changes: dict[str, Any]) -> Self:
        """With the values of a config file, whose keys are these fields and the model's."""
        own, model = asdict(self), asdict(self.model)
        del own["model"]
        model = {key: value for key, value in model.items() if type(value) is int}  # its sizes
        for key, value in changes.items():
            table = model if key in model else own
            if key not in table:
                raise YakusuError(f"--config: {key} is not one of {', '.join([*model, *own])}")
            fits = type(value) in (int, type(table[key]))
            if not (fits and (0 <= value < 1 if key in _SHARES else value > 0)):
                raise YakusuError(f"--config: {key} cannot be {value!r}")
            table[key] = type(table[key])(value)
        if model["width"] % (2 * model["heads"]) or model["cache_heads"] not in (1, model["heads"]):
            raise YakusuError(
                "--config: width must be a multiple of twice heads, and cache_heads 1 or heads"
            )
        return replace(self, model=replace(self.model, **model), **own)


def read_config(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes(), str(path)))
    except tomllib.TOMLDecodeError as error:
        raise YakusuError(f"{path} is not TOML: {error}") from None


def choose(
    model: ModelConfig, corpus_tokens: float, budget_tokens: float, gpu: bool = False
) -> Settings:
    """Settings for a run that will meet about `budget_tokens` of a corpus of `corpus_tokens`."""
    settings = Settings(model, vocabulary_sample=int(min(max(budget_tokens / 60, 8000), 200_000)))
    distinct = min(corpus_tokens, budget_tokens)
    if distinct < 400_000:
        model = replace(model, source_vocabulary=4000, target_vocabulary=2500)
    if budget_tokens < 1_500_000:
        settings = replace(settings, batch_tokens=512, warmup_steps=20)
    elif budget_tokens > 20_000_000 and distinct > 2_000_000:
        model = replace(model, source_vocabulary=16_000, target_vocabulary=8000)
        if model.architecture == "transformer":
            model = replace(model, encoder_layers=6)
        settings = replace(
            settings, batch_tokens=2048, batches_per_step=3, matrix_rate=0.008, embedding_rate=0.004
        )
    if model.architecture != "transformer":
        settings = replace(settings, embedding_rate=0.01)
    if gpu and budget_tokens > 20_000_000:
        settings = replace(settings, batch_tokens=8192, batches_per_step=2)
    epochs = budget_tokens / corpus_tokens
    if epochs >= 12:
        copies = 6 if corpus_tokens < 10_000_000 else 1  # each takes its time and memory
        settings = replace(settings, dropout=0.1 if epochs < 30 else 0.2, subword_samples=copies)
    return replace(settings, model=model)


def for_adapting(model: ModelConfig, corpus_tokens: float, budget_tokens: float) -> Settings:
    """Gentler settings, for weights that already translate."""
    settings = choose(model, corpus_tokens, budget_tokens)
    return replace(
        settings,
        model=model,
        matrix_rate=0.0007,
        embedding_rate=0.001,
        # Every word that the new corpus lacks has a faint gradient towards never being written,
        # and following it is most of what a model would forget.
        embedding_epsilon=1e-4,
        weight_decay=0.0,
        subword_samples=1,
    )
