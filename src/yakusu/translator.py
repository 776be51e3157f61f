"""The Python interface."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict, Unpack, overload

from yakusu.engine import Engine, Outcome
from yakusu.errors import YakusuError
from yakusu.hardware import meanwhile, usable_cores
from yakusu.results import Translation, assemble
from yakusu.runtime.folder import ModelFolder, ModelName, read_lexicon
from yakusu.search.strategies import Options
from yakusu.text.glossary import Glossary
from yakusu.text.layout import Layout, lay_out
from yakusu.text.marked import Marked
from yakusu.text.memory import Memory

MAX_CHARACTERS = 10_000_000  # in one text
MAX_THREADS = 1024
# Texts are worked through about this many characters at a time, which bounds the memory used.
_CHUNK_CHARACTERS = 200_000

FilePath = str | os.PathLike[str]
Pairs = FilePath | Mapping[str, str] | Iterable[tuple[str, str]]


class Choices(TypedDict, total=False):
    """The keywords of a translation. One left out, or None, takes the translator's own."""

    search: str | None
    beam: int | None
    n_best: int | None
    length_penalty: float | None
    max_length: int | None
    margin: float | None
    glossary: Pairs | Glossary | None


class Translator:
    """Translates Japanese into English. One translator is safe to share between threads."""

    def __init__(
        self,
        model: ModelName | Engine = None,
        *,
        threads: int | None = None,
        device: str = "cpu",
        memory: Pairs | Memory | None = None,
        **choices: Unpack[Choices],
    ) -> None:
        if threads is not None and threads not in range(1, MAX_THREADS + 1):
            raise YakusuError(f"threads must be from 1 to {MAX_THREADS}, not {threads!r}")
        self._choices: dict[str, Any] = {}
        options, glossary = self.resolve(choices)
        self._choices = {**choices, "glossary": glossary}
        self.options = options
        self.memory = (
            memory if memory is None or isinstance(memory, Memory) else Memory(_read(memory))
        )
        self._recipe = {"model": model, "threads": threads, "device": device}
        if isinstance(model, Engine):
            self.engine = model
        else:
            folder = ModelFolder.open(model)
            self._recipe["model"] = model and folder.path
            self.engine = _engine(folder, device, threads)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle names the model rather than holding it, so it is cheap to send to a worker."""
        return {**self._recipe, "memory": self.memory, **self._choices}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Translator.__init__(self, **state)

    @overload
    def translate(self, text: str, **choices: Unpack[Choices]) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Iterable[str], **choices: Unpack[Choices]) -> list[str]: ...
    def translate(self, text: str | Iterable[str], **choices: Unpack[Choices]) -> str | list[str]:
        """The translation of a text, or of each of several."""
        if isinstance(text, str):
            return self.translate([text], **choices)[0]
        return [
            layout.join(_translations(outcomes))
            for _, layout, outcomes in self._run(text, *self.resolve(choices))
        ]

    @overload
    def details(self, text: str, **choices: Unpack[Choices]) -> Translation: ...  # type: ignore[overload-overlap]
    @overload
    def details(self, text: Iterable[str], **choices: Unpack[Choices]) -> list[Translation]: ...
    def details(
        self, text: str | Iterable[str], **choices: Unpack[Choices]
    ) -> Translation | list[Translation]:
        """Like `translate`, with log-probabilities, proofs and the `n_best` alternatives."""
        if isinstance(text, str):
            return self.details([text], **choices)[0]
        options, glossary = self.resolve(choices)
        done = self._run(text, options, glossary, prove=True)
        return [assemble(*parts, options.n_best) for parts in done]

    def score(self, source: str, target: str) -> float:
        """The natural log-probability that the model gives to a translation."""
        from yakusu.scoring import score

        return score(self.engine, self.lay_out(source), target)

    def translate_marked(self, texts: Sequence[Marked]) -> list[Marked]:
        """See `text.marked.MarkedTranslator`."""
        from yakusu.projection import normalised, project

        texts = [normalised(text) for text in texts]
        attend = any(text.spans for text in texts)
        done = self._run((text.text for text in texts), *self.resolve({}), keep_attention=attend)
        return [
            project(text, layout, outcomes, _translations(outcomes), self.engine.vocabularies)
            for text, (_, layout, outcomes) in zip(texts, done, strict=True)
        ]

    def translate_file(
        self,
        source: FilePath,
        target: FilePath,
        *,
        encoding: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        """Translate a document, changing only its text."""
        from yakusu.documents import translate_file

        translate_file(self, Path(source), Path(target), encoding=encoding, progress=progress)

    def lay_out(self, text: str) -> Layout:
        """The sentences that the model would be given for `text`."""
        return lay_out(text, self._choices["glossary"], self.memory)

    def resolve(self, choices: Choices) -> tuple[Options, Glossary | None]:
        """A call's keywords, checked, with this translator's own for the rest."""
        both = (*self._choices.items(), *choices.items())
        given: dict[str, Any] = {name: value for name, value in both if value is not None}
        glossary = given.pop("glossary", None)
        if glossary is not None and not isinstance(glossary, Glossary):
            glossary = Glossary(_read(glossary))
        return Options(**given), glossary

    def _run(
        self, texts: Iterable[str], options: Options, glossary: Glossary | None, **extras: bool
    ) -> Iterator[tuple[str, Layout, list[Outcome]]]:
        strategy = options.strategy(**extras)
        for chunk in _chunks(texts):
            layouts = [lay_out(text, glossary, self.memory) for text in chunk]
            sentences = [sentence for layout in layouts for sentence in layout.sentences]
            outcomes = iter(self.engine.translate(sentences, options, strategy))
            for text, layout in zip(chunk, layouts, strict=True):
                yield text, layout, list(islice(outcomes, len(layout.sentences)))


def _translations(outcomes: list[Outcome]) -> list[str]:
    if any(outcome.result.hypotheses[0].truncated for outcome in outcomes):
        # The message holds no text, which may be private, and so is shown only once.
        warnings.warn("a translation reached the length limit and was cut off", stacklevel=2)
    return [outcome.translation for outcome in outcomes]


def _engine(folder: ModelFolder, device: str, threads: int | None) -> Engine:
    if device == "cpu":
        threads = threads or usable_cores()
        vocabularies = meanwhile(folder.vocabularies, threads)  # which loads without the GIL
        from yakusu.runtime.onnx import OnnxStepper

        stepper = OnnxStepper(folder.path, threads)
        return Engine(stepper, vocabularies(), threads, read_lexicon(folder.path))
    from yakusu.extras import require

    require("train", f"the device {device!r}")
    from yakusu.models.device import find_device
    from yakusu.models.stepper import torch_engine
    from yakusu.models.storage import load_network

    network = load_network(folder).to(find_device(device))
    return torch_engine(network, folder.vocabularies(), read_lexicon(folder.path), threads or 1)


def _read(pairs: Pairs) -> Iterable[tuple[str, str]]:
    if isinstance(pairs, str | os.PathLike):
        from yakusu.corpus import read_pairs

        return read_pairs(os.fspath(pairs))
    return pairs.items() if isinstance(pairs, Mapping) else pairs


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    chunk, size = [], 0
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        if len(text) > MAX_CHARACTERS:
            raise YakusuError(f"a text of {len(text):,} characters is over {MAX_CHARACTERS:,}")
        chunk.append(text)
        size += len(text) + 1
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    yield chunk
