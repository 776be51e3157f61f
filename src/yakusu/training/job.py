"""A whole run: from pairs to a model folder."""

import hashlib
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch

from yakusu.corpus.table import Pair
from yakusu.errors import YakusuError
from yakusu.hardware import usable_cores
from yakusu.models import build
from yakusu.models.device import find_device
from yakusu.models.storage import load_network
from yakusu.runtime.folder import BUNDLED, ModelFolder, read_lexicon
from yakusu.text.lexicon import Lexicon
from yakusu.text.vocabulary import Vocabularies
from yakusu.training.budget import Budget
from yakusu.training.curve import draw_curve
from yakusu.training.examples import Examples
from yakusu.training.learner import Learner, expected_speed
from yakusu.training.monitor import Monitor
from yakusu.training.preparation import Corpus, Preparation, clean, distilled, hold_out
from yakusu.training.publishing import publish
from yakusu.training.run_folder import RunFolder
from yakusu.training.settings import PRESETS, Settings, choose, for_adapting, read_config
from yakusu.training.team import Team, joined
from yakusu.training.trainer import Trainer
from yakusu.training.tuning import tune_process
from yakusu.training.validation import dev_bleu
from yakusu.translator import Translator

_DEV_PAIRS = 400
_MOST_VALIDATED = 600
_CHARACTERS_PER_TOKEN = 4


@dataclass
class Job:
    corpora: Sequence[Corpus]
    out: Path
    budget: Budget
    preset: str | None = None
    dev: Sequence[Pair] = ()
    start_from: str | None = None
    teacher: str | None = None
    config: Path | None = None
    threads: int | None = None
    device: str = "auto"
    seed: int = 1
    dropped: Counter[str] = field(default_factory=Counter)  # rows that reading already dropped

    def run(self) -> list[dict[str, float]]:
        """Train, or resume, and write the model. Returns the learning curve. A job runs once."""
        tune_process()
        identity, folder = self._identity(), RunFolder(self.out)
        self._held_out = self._hold_out()
        with joined(find_device(self.device)) as team:
            torch.set_num_threads(self.threads or max(usable_cores() // team.neighbours, 1))
            self._monitor = Monitor(quiet=not team.leads)
            with folder.claimed() if team.leads else nullcontext():
                if team.leads and not self._has_begun(folder, identity):
                    prepared, lexicon = self._prepare(identity, team), self._lexicon()
                    self._let_go_of_text()  # first, since saving copies the examples
                    folder.begin(identity, *prepared, lexicon)
                    del prepared
                team.wait()
                settings = folder.settings(identity)
                assert settings
                self._let_go_of_text()
                return self._train(folder, settings, team)

    @cached_property
    def _base(self) -> ModelFolder | None:
        return ModelFolder.open(self.start_from) if self.start_from else None

    @cached_property
    def _teacher(self) -> ModelFolder | None:
        return ModelFolder.open(self.teacher) if self.teacher else None

    def _hold_out(self) -> Sequence[Pair]:
        if self.dev:
            return self.dev
        pairs = [pair for corpus in self.corpora for pair in corpus.pairs]
        return hold_out(pairs, min(_DEV_PAIRS, len(pairs) // 20), self.seed)

    def _identity(self) -> dict[str, Any]:
        """What must stay the same for a start to resume an earlier one."""
        preset = self._base.config.architecture if self._base else self.preset or "transformer"
        if preset not in PRESETS:
            raise YakusuError(f"--preset must be one of {', '.join(PRESETS)}, not {preset!r}")
        if self.preset not in (None, preset):
            raise YakusuError(
                f"the model of --from is {preset}, so --preset cannot be {self.preset}"
            )
        if self._base and self._base.path.resolve() == self.out.resolve():
            raise YakusuError("--out must not be the model of --from")
        return {
            "data": _digest([corpus.pairs for corpus in self.corpora]),
            "--dev": _digest([self.dev]),
            "--weight": [corpus.weight for corpus in self.corpora],
            "--preset": preset,
            "--from": _named(self._base),
            "--teacher": _named(self._teacher),
            "--seed": self.seed,
            "--config": read_config(self.config) if self.config else {},
        }

    def _has_begun(self, folder: RunFolder, identity: dict[str, Any]) -> bool:
        """With no checkpoint yet, a run from the bundled model starts over: that may be new."""
        if not folder.settings(identity):
            return False
        return folder.has_checkpoint or identity["--from"] != "bundled"

    def _prepare(
        self, identity: dict[str, Any], team: Team
    ) -> tuple[Settings, Vocabularies, Examples]:
        corpora = [
            Corpus(clean(c.pairs, self._held_out, self.dropped), c.weight) for c in self.corpora
        ]
        self._require_rows(sum(len(corpus.pairs) for corpus in corpora))
        settings = self._choose(corpora, identity["--preset"], team).overridden(
            identity["--config"]
        )
        if self._base and settings.model != self._base.config:
            raise YakusuError("--config cannot change the shape of the model of --from")
        if self._teacher:
            self._monitor.say("Translating the sources with the teacher.")
            teacher = Translator(self._teacher.path, threads=self.threads, device=str(team.device))
            corpora = [distilled(corpus, teacher) for corpus in corpora]
        self._monitor.say("Preparing the data.")
        cores = self.threads or usable_cores()  # the rest of a team is waiting
        preparation = Preparation(corpora, settings.vocabulary_sample, self.seed)
        if self._base:
            vocabularies = self._base.vocabularies()
        else:
            vocabularies = preparation.learn_vocabularies(settings.model, cores)
        source, target = map(len, vocabularies)
        model = replace(settings.model, source_vocabulary=source, target_vocabulary=target)
        examples = preparation.examples(vocabularies, settings.subword_samples, cores, self.dropped)
        self._require_rows(len(examples))
        self._monitor.dropped(self.dropped)
        self._monitor.say(f"Training on {len(examples) // settings.subword_samples:,} pairs.")
        return replace(settings, model=model), vocabularies, examples

    def _lexicon(self) -> Lexicon | None:
        """The corpus's own English for a word must win over the base model's dictionary."""
        inherited = read_lexicon(self._base.path) if self._base else None
        sources = (japanese for corpus in self.corpora for japanese, _ in corpus.pairs)
        return inherited.without(sources) if inherited else None

    def _let_go_of_text(self) -> None:
        """Pairs take several times the memory of their tokens. A few stay, to validate on."""
        self.corpora = [Corpus(c.pairs[:_MOST_VALIDATED], c.weight) for c in self.corpora]

    def _choose(self, corpora: Sequence[Corpus], preset: str, team: Team) -> Settings:
        characters = sum(c.weight * sum(len(pair[1]) + 4 for pair in c.pairs) for c in corpora)
        corpus_tokens = characters / _CHARACTERS_PER_TOKEN
        budget_tokens = self.budget.tokens(expected_speed(team.device) * team.size)
        if self._base:
            return for_adapting(self._base.config, corpus_tokens, budget_tokens)
        return choose(PRESETS[preset], corpus_tokens, budget_tokens, team.device.type == "cuda")

    def _require_rows(self, count: int) -> None:
        if count == 0:
            reasons = ", ".join(f"{reason}: {n:,}" for reason, n in self.dropped.most_common())
            raise YakusuError(f"no pair is left to train on ({reasons})")

    def _train(self, folder: RunFolder, settings: Settings, team: Team) -> list[dict[str, float]]:
        vocabularies, examples = folder.data()
        weights = [corpus.weight for corpus in self.corpora]
        torch.manual_seed(self.seed)
        if self._base and not folder.has_checkpoint:
            network = load_network(self._base, settings.dropout)
        else:
            network = build(settings.model, settings.dropout)
            network.expect(examples.target_counts(weights, settings.model.target_vocabulary))
        # A corpus too small to spare any pairs is validated on itself.
        dev = self._held_out or self.corpora[0].pairs
        dev = dev[:: math.ceil(len(dev) / _MOST_VALIDATED)]
        lexicon = read_lexicon(folder.path)
        validate = partial(dev_bleu, vocabularies=vocabularies, lexicon=lexicon, dev=dev)
        learner = Learner(network, settings, team)
        parts = (folder, learner, settings, self.budget, validate, self._monitor)
        trainer = Trainer(*parts, self.seed, from_scratch=not self._base)
        if self._base and team.leads and not trainer.position.history:
            trainer.record()
        order = examples.stream(weights, settings.batch_tokens, self.seed)
        own = itertools.islice(order, trainer.position.batches + team.rank, None, team.size)
        trainer.train(map(examples.batch, own))
        history = trainer.position.history
        if team.leads:
            network, bleu = trainer.chosen()
            about = {"steps": trainer.position.step, "dev_bleu": round(bleu, 2)}
            if self._base:
                about = self._base.about | about  # an imported model's credit and licence
            publish(folder, network, vocabularies, examples, about, self.seed)
            draw_curve(history, folder.path / "curve.png")
            before = f"{history[0]['bleu']:.1f} before and " if self._base else ""
            after = " after" if self._base else ""
            self._monitor.say(f"Wrote {self.out}. Dev BLEU: {before}{bleu:.1f}{after}.")
        return history


def _named(model: ModelFolder | None) -> int | str | None:
    """The bundled model changes with yakusu, and a run that began from it must still resume."""
    if model and model.path == BUNDLED.absolute():
        return "bundled"
    return model.checksum if model else None


def _digest(corpora: Sequence[Sequence[Pair]]) -> str:
    digest = hashlib.sha256()
    for pairs in corpora:
        for japanese, english in pairs:
            digest.update(f"{japanese}\t{english}\n".encode())
        digest.update(b"\n")
    return digest.hexdigest()
