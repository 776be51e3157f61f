"""The training loop: steps, validation, checkpoints, and stopping when asked."""

import itertools
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor

from yakusu.models.base import Network
from yakusu.processes import handling
from yakusu.training.budget import Budget, rate_factor
from yakusu.training.examples import Batch
from yakusu.training.learner import Learner
from yakusu.training.monitor import Monitor
from yakusu.training.run_folder import RunFolder
from yakusu.training.settings import Settings

CHECKPOINT_SECONDS = 120
_VALIDATIONS = 10
_VALIDATION_SHARE = 0.03  # of a timed run, at most
_GROWTHS = 10
# Dev BLEU is noisy, so an earlier checkpoint must beat the last one clearly to replace it.
_CLEARLY_BETTER = 0.5


@contextmanager
def _deferred_signals() -> Iterator[threading.Event]:
    """Turn Ctrl-C and SIGTERM into an event, so that a step is never cut in half."""
    asked = threading.Event()
    with (
        handling(signal.SIGINT, lambda *_: asked.set()),
        handling(signal.SIGTERM, lambda *_: asked.set()),
    ):
        yield asked


@dataclass
class Trainer:
    run: RunFolder
    learner: Learner
    settings: Settings
    budget: Budget
    validate: Callable[[Network], float]
    monitor: Monitor
    seed: int
    from_scratch: bool = True

    def __post_init__(self) -> None:
        self.position, saved = self.run.load()
        self.budget.spent_before = self.position.seconds
        self._best: dict[str, Tensor] = saved.get("best", {})
        self._losses: list[float] = []
        self._saved_at = self._next_validation = time.monotonic()
        if saved:
            self.learner.network.load_state_dict(saved["weights"])
            self.learner.optimiser.restore(saved.get("optimiser", {}))
            self.monitor.say(f"Resuming at step {self.position.step:,}.")

    def train(self, batches: Iterator[Batch]) -> None:
        """Spend the budget on `batches`, which start where the checkpoint left off."""
        position, team = self.position, self.learner.team
        if position.step == 0:
            position.first_step_at = self.budget.seconds
        with _deferred_signals() as asked_to_stop, self.monitor.running():
            weights = sum(weight.numel() for weight in self.learner.network.parameters())
            self.monitor.say(f"Training with {weights / 1e6:.1f} million weights on {team.device}.")
            while True:
                # The team agrees on both, so that its members stop on the same step.
                progress, stopping = team.greatest([self._progress(), asked_to_stop.is_set()])
                # A budget that preparation used up still gets one step, and so a model.
                if stopping or (progress >= 1 and position.step):
                    break
                self._step(
                    list(itertools.islice(batches, self._batches_per_step(progress))), progress
                )
                if team.leads and self._validation_is_due():
                    self.record()
                if team.leads and time.monotonic() - self._saved_at > CHECKPOINT_SECONDS:
                    self.save()
            if team.leads:
                validated = position.history and position.history[-1]["step"] == position.step
                if not (stopping or validated):
                    self.record()
                self.save()
        if stopping:
            self.monitor.say("Stopped and saved. The same command resumes.")
            raise KeyboardInterrupt

    def chosen(self) -> tuple[Network, float]:
        """The network to ship, and its dev BLEU. This ends the training."""
        last = self.position.history[-1]["bleu"]
        if self.position.best_bleu <= last + _CLEARLY_BETTER:
            return self.learner.network, last
        step = next(
            row["step"] for row in self.position.history if row["bleu"] >= self.position.best_bleu
        )
        self.monitor.say(f"Keeping the weights of step {step:,}, which did best on the dev set.")
        self.learner.network.load_state_dict(self._best)
        return self.learner.network, self.position.best_bleu

    def record(self) -> None:
        """Validate, log, and remember the weights if they are the best so far."""
        position, weights = self.position, self.learner.weights()
        started = time.monotonic()
        bleu = self.validate(self.learner.network)
        self._next_validation = started + (time.monotonic() - started) / _VALIDATION_SHARE
        row = {"step": position.step, "tokens": position.tokens, "bleu": bleu}
        if self._losses:
            row["loss"] = sum(self._losses) / len(self._losses)
            self._losses.clear()
        position.history.append(row | {"seconds": self.budget.seconds})
        self.monitor.validated(position.history[-1])
        if bleu > position.best_bleu:
            position.best_bleu = bleu
            self._best = {name: tensor.clone() for name, tensor in weights.items()}

    def save(self) -> None:
        self.position.seconds = self.budget.seconds
        weights, optimiser = self.learner.weights(), self.learner.optimiser.state()
        self.run.save(
            self.position, {"weights": weights, "optimiser": optimiser, "best": self._best}
        )
        self._saved_at = time.monotonic()

    def _batches_per_step(self, progress: float) -> int:
        """Small steps teach most early on, and large ones cost less and are steadier later."""
        most = self.settings.batches_per_step
        return min(1 + int(progress * _GROWTHS), most) if self.from_scratch else most

    def _step(self, batches: list[Batch], progress: float) -> None:
        position = self.position
        # Seeding each step gives a resumed run the dropout of an unbroken one.
        torch.manual_seed(hash((self.seed, position.step, self.learner.team.rank)))
        factor = rate_factor(position.step, progress, self.settings.warmup_steps)
        loss, tokens = self.learner.step(batches, factor)
        self._losses.append(loss)
        position.step += 1
        position.batches += len(batches) * self.learner.team.size
        position.tokens += tokens
        self.monitor.stepped(progress, position.step, loss)

    def _progress(self) -> float:
        return self.budget.progress(self.position.step, self.position.first_step_at)

    def _validation_is_due(self) -> bool:
        """At each tenth of the budget; less often in a short run, or where it is slow."""
        if self.budget.minutes and time.monotonic() < self._next_validation:
            return False
        last = self.position.history[-1] if self.position.history else {"step": 0, "seconds": 0}
        then = self.budget.progress(int(last["step"]), self.position.first_step_at, last["seconds"])
        now = self._progress()
        new_tenth = int(now * _VALIDATIONS) > int(then * _VALIDATIONS)
        return new_tenth and now < 1 and self.position.step - last["step"] >= 100
