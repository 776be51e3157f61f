"""Sentences in, search results out: tokenising, batching, and the use of every core."""

from collections.abc import Sequence
from typing import NamedTuple

from yakusu.runtime.stand_ins import StandIns
from yakusu.search.beam import Watcher, search
from yakusu.search.strategies import Options, widen_until_proved
from yakusu.search.types import Alphabet, Request, Result, Stepper, Strategy
from yakusu.text.lexicon import Lexicon
from yakusu.text.sentence import Sentence
from yakusu.text.slots import SLOTS
from yakusu.text.vocabulary import EOS, PAD, SLOT_IDS, UNKNOWN, Vocabularies

# A batch is as large as keeps its tensors in the processor's cache, and a wide beam in memory.
_BATCH_TOKENS = 800
_GPU_BATCH_TOKENS = 8000  # it takes as long to start a small step as a large one
_BATCH_ROWS = 1024
_TOKENS_WORTH_A_THREAD = 24
_SLOT_TOKENS = dict(zip(SLOTS, SLOT_IDS, strict=True))


class Outcome(NamedTuple):
    sentence: Sentence  # as the model read it in the end, which may be with more spans hidden
    result: Result

    @property
    def translation(self) -> str:
        return self.sentence.restore(self.result.hypotheses[0].text)

    def second_reading(self) -> Sentence | None:
        outputs = [found.text for found in self.result.hypotheses]
        return self.sentence.showing_unplaced(outputs[0]) or self.sentence.hiding_lost(outputs)


class Engine:
    def __init__(
        self,
        stepper: Stepper,
        vocabularies: Vocabularies,
        threads: int = 1,
        lexicon: Lexicon | None = None,
        on_gpu: bool = False,
    ) -> None:
        self.stepper, self.vocabularies = stepper, vocabularies
        self.threads, self.lexicon = threads, lexicon
        self._batch_tokens = _GPU_BATCH_TOKENS if on_gpu else _BATCH_TOKENS
        target = vocabularies.target
        reserved = [slice(PAD, UNKNOWN + 1), slice(SLOT_IDS.start, SLOT_IDS.stop)]
        self.alphabet = Alphabet(EOS, reserved, frozenset(target.blanks()), target.decode)

    def translate(
        self, sentences: Sequence[Sentence], options: Options, strategy: Strategy
    ) -> list[Outcome]:
        retries = options.search == "fast"
        readings = [self.first_reading(sentence, retries) for sentence in sentences]
        return self._translate(readings, options, strategy)

    def first_reading(self, sentence: Sentence, retries: bool = True) -> Sentence:
        """The sentence with as much hidden as suits this model."""
        if self.vocabularies.imported and retries:
            return sentence.showing_all()  # it does best on the text as it is, until that loses
        return self.lexicon.mark(sentence) if self.lexicon else sentence

    def _translate(
        self, sentences: Sequence[Sentence], options: Options, strategy: Strategy
    ) -> list[Outcome]:
        requests = self.requests(sentences, options)
        if options.search == "exact":
            results = widen_until_proved(self.search, requests, strategy)
        else:
            results = self.search(requests, strategy)
        outcomes = list(map(Outcome, sentences, results))
        if options.search == "fast":
            self._try_again(outcomes, options, strategy)
        return outcomes

    def requests(self, sentences: Sequence[Sentence], options: Options) -> list[Request]:
        masked = [sentence.masked() for sentence in sentences]
        sources = self.vocabularies.source.encode_all(masked, self.threads)
        return [
            Request(source, options.length_limit(len(source)), _required(sentence))
            for sentence, source in zip(sentences, sources, strict=True)
        ]

    def search(
        self, requests: Sequence[Request], strategy: Strategy, watch: Watcher | None = None
    ) -> list[Result]:
        stepper = self.stepper
        if self.vocabularies.imported:
            stepper = StandIns(stepper, self.vocabularies.source)

        def run(batch: list[int]) -> list[Result]:
            chosen = [requests[index] for index in batch]
            return search(stepper, self.alphabet, chosen, strategy, watch)

        batches = self._batches([len(request.source) for request in requests], strategy.width)
        if len(batches) > 1 and self.threads > 1:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(self.threads) as pool:
                done = list(pool.map(run, batches))
        else:
            done = list(map(run, batches))
        by_index = {
            i: r for b, rs in zip(batches, done, strict=True) for i, r in zip(b, rs, strict=True)
        }
        return [by_index[index] for index in range(len(requests))]

    def _batches(self, lengths: list[int], width: int) -> list[list[int]]:
        """Indices, longest first. The last batches shrink, so that the threads finish together."""
        order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
        batches, start, left = [], 0, sum(lengths)
        least = min(max(left // self.threads, _TOKENS_WORTH_A_THREAD), self._batch_tokens // 2)
        while start < len(order):
            tokens = min(max(left // self.threads, least), self._batch_tokens)
            size = max(min(-(-tokens // lengths[order[start]]), _BATCH_ROWS // width), 1)
            batches.append(order[start : start + size])
            start, left = start + size, left - sum(lengths[index] for index in batches[-1])
        return batches

    def _try_again(self, outcomes: list[Outcome], options: Options, strategy: Strategy) -> None:
        """Replace each outcome whose sentence should have been read in another way."""
        changed = {
            index: again
            for index, outcome in enumerate(outcomes)
            if (again := outcome.second_reading())
        }
        if changed:
            retried = self._translate(list(changed.values()), options, strategy)
            for index, outcome in zip(changed, retried, strict=True):
                outcomes[index] = outcome


def _required(sentence: Sentence) -> Sequence[int]:
    return [_SLOT_TOKENS[symbol] for symbol in sentence.slots] if sentence.spans else ()
