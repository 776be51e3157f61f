"""A run's state on disk, in the `training` folder inside its model folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from yakusu.errors import YakusuError
from yakusu.files import written_whole
from yakusu.runtime.folder import write_lexicon
from yakusu.text.lexicon import Lexicon
from yakusu.text.vocabulary import Vocabularies
from yakusu.training.examples import Examples
from yakusu.training.settings import Settings

FORMAT = 2
_LOCK = "yakusu.lock"
# Format 1 named the bundled model by its checksum, as it does any other.
_FIRST_BUNDLED = 3788795194

# Groups of named tensors: "weights", "optimiser" and "best".
Tensors = dict[str, dict[str, Tensor]]


@dataclass
class Position:
    """How far a run has come."""

    step: int = 0
    batches: int = 0
    tokens: int = 0
    seconds: float = 0.0
    first_step_at: float = 0.0
    best_bleu: float = -1.0
    history: list[dict[str, float]] = field(default_factory=list)


class RunFolder:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.path = out / "training"
        self._plan = self.path / "run.json"
        self._examples = self.path / "examples.safetensors"
        self._checkpoint = self.path / "checkpoint.safetensors"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the folder for this process, if it is new, empty or a run's."""
        if self.out.exists() and not self.path.joinpath(_LOCK).exists():
            fresh = self.out.is_dir() and all(p == self.path for p in self.out.rglob("*"))
            if not (fresh or self._is_run()):
                raise YakusuError(f"{self.out} is not this run's folder; choose a new --out")
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / _LOCK)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise YakusuError(f"another run is training into {self.out}") from None
        try:
            for draft in self.path.glob(".*.part"):
                if draft.is_file():
                    draft.unlink()
            yield
        except OSError as error:
            raise YakusuError(
                f"cannot write in {self.out}: {error.strerror}; "
                "the same command resumes from the last checkpoint"
            ) from None
        finally:
            lock.release()

    @property
    def has_checkpoint(self) -> bool:
        return self._checkpoint.exists()

    def _is_run(self) -> bool:
        return self._plan.exists() and self._examples.exists()

    def begin(
        self,
        identity: dict[str, Any],
        settings: Settings,
        vocabularies: Vocabularies,
        examples: Examples,
        lexicon: Lexicon | None = None,
    ) -> None:
        vocabularies.write(self.path)
        write_lexicon(self.path, lexicon)
        examples.save(self._examples)
        # Written last: a run has begun only once everything that it resumes from is there.
        plan = {"format": FORMAT, "identity": identity, "settings": asdict(settings)}
        with written_whole(self._plan) as draft:
            draft.write_text(json.dumps(plan, indent=2))

    def settings(self, identity: dict[str, Any]) -> Settings | None:
        """The settings that this run began with, or None if it has not begun."""
        if not self._plan.exists():
            return None
        with self._reading(self._plan):
            plan = json.loads(self._plan.read_bytes())
            if plan["format"] > FORMAT:
                raise YakusuError(f"{self.out} was trained by a newer yakusu; upgrade to resume it")
            for what, value in identity.items():
                stored = plan["identity"].get(what)
                if stored != value and (stored, value) != (_FIRST_BUNDLED, "bundled"):
                    raise YakusuError(
                        f"{self.out} holds a run whose {what} differs; choose a new --out"
                    )
            return Settings.from_json(plan["settings"])

    def data(self) -> tuple[Vocabularies, Examples]:
        with self._reading(self.path):
            return Vocabularies.read(self.path), Examples.load(self._examples)

    def save(self, position: Position, tensors: Tensors) -> None:
        flat = {
            f"{group}/{name}": tensor.cpu().clone()  # a copy, as tied weights may not be shared
            for group, members in tensors.items()
            for name, tensor in members.items()
        }
        with written_whole(self._checkpoint) as draft:
            draft.write_bytes(save(flat, {"position": json.dumps(asdict(position))}))
        with written_whole(self.path / "log.jsonl") as draft:
            draft.write_text("".join(json.dumps(row) + "\n" for row in position.history))

    def load(self) -> tuple[Position, Tensors]:
        tensors: Tensors = {}
        if not self.has_checkpoint:
            return Position(), tensors
        with self._reading(self._checkpoint), safe_open(self._checkpoint, "pt") as file:
            for key in file.keys():  # noqa: SIM118
                group, name = key.split("/")
                tensors.setdefault(group, {})[name] = file.get_tensor(key).clone()
            return Position(**json.loads(file.metadata()["position"])), tensors

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (SafetensorError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise YakusuError(f"{path} is damaged ({error}); choose a new --out") from None
