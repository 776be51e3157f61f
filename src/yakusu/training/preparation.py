"""From raw pairs to vocabularies and tokenised examples."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from yakusu.config import ModelConfig
from yakusu.corpus import source_key
from yakusu.corpus.table import Pair
from yakusu.processes import mapped
from yakusu.text.script import has_japanese
from yakusu.text.vocabulary import Vocabularies, Vocabulary
from yakusu.training.examples import Examples
from yakusu.training.masking import mask_pair
from yakusu.training.terms import find_terms
from yakusu.training.tokenising import Share, Tokeniser
from yakusu.translator import Translator

MAX_CHARACTERS = 1000
_SHARE, _WORTH_A_WORKER = 30_000, 60_000  # in examples


@dataclass
class Corpus:
    pairs: list[Pair]
    weight: float = 1.0


def hold_out(pairs: Sequence[Pair], count: int, seed: int) -> list[Pair]:
    """Up to `count` random pairs with different sources; `clean` keeps those out of training."""
    chosen = random.Random(seed).sample(pairs, min(count, len(pairs)))
    distinct = {source_key(pair[0]): pair for pair in chosen}.values()
    # Copies, since each original would keep a megabyte of the corpus's memory from being freed.
    return [(ja.encode().decode(), en.encode().decode()) for ja, en in distinct]


def clean(pairs: Sequence[Pair], held_out: Sequence[Pair], dropped: Counter[str]) -> list[Pair]:
    """The pairs fit to train on. The others are counted in `dropped`, by reason."""
    unseen = {source_key(japanese) for japanese, _ in held_out}
    kept: dict[Pair, None] = {}
    for pair in pairs:
        japanese, english = pair
        if max(len(japanese), len(english)) > MAX_CHARACTERS:
            dropped[f"over {MAX_CHARACTERS:,} characters"] += 1
        elif not has_japanese(japanese):
            dropped["no Japanese in the source"] += 1
        elif has_japanese(english):
            dropped["Japanese in the English"] += 1
        elif pair in kept:
            dropped["duplicate"] += 1
        elif unseen and source_key(japanese) in unseen:
            dropped["source is held out"] += 1
        else:
            kept[pair] = None
    return list(kept)


def distilled(corpus: Corpus, teacher: Translator) -> Corpus:
    """With the teacher's translations, which are more regular than people's and easier to learn."""
    sources = list(dict.fromkeys(japanese for japanese, _ in corpus.pairs))
    return Corpus(list(zip(sources, teacher.translate(sources), strict=True)), corpus.weight)


class Preparation:
    """Learns from a sample of the corpora, drawn in the proportions that training will see."""

    def __init__(self, corpora: Sequence[Corpus], sample_size: int, seed: int) -> None:
        self._corpora = corpora
        self._rng = random.Random(seed)
        scale = sample_size / sum(len(corpus.pairs) * corpus.weight for corpus in corpora)
        self._sample = [
            pair
            for corpus in corpora
            for pair in self._rng.sample(
                corpus.pairs, round(len(corpus.pairs) * min(1, corpus.weight * scale))
            )
        ]

    @cached_property
    def _terms(self) -> dict[str, str]:
        return find_terms(self._sample)

    def learn_vocabularies(self, model: ModelConfig, threads: int) -> Vocabularies:
        sources, targets = zip(*(mask_pair(*p, {}, self._rng) for p in self._sample), strict=True)
        return Vocabularies(
            Vocabulary.learn(sources, model.source_vocabulary, spaced=False, threads=threads),
            Vocabulary.learn(targets, model.target_vocabulary, spaced=True, threads=threads),
        )

    def examples(
        self, vocabularies: Vocabularies, copies: int, workers: int, dropped: Counter[str]
    ) -> Examples:
        size = max(_SHARE // copies, 1)
        shares = [
            (number, Share(corpus.pairs[start : start + size], self._rng.getrandbits(31)))
            for number, corpus in enumerate(self._corpora)
            for start in range(0, len(corpus.pairs), size)
        ]
        worth = sum(len(share.pairs) for _, share in shares) * copies // _WORTH_A_WORKER
        tokeniser = Tokeniser(vocabularies, {} if vocabularies.imported else self._terms, copies)
        parts = mapped(tokeniser.tokenise, (share for _, share in shares), min(workers, worth))

        def counted() -> Iterator[tuple[int, Sequence[int], Sequence[int]]]:
            for (number, _), part in zip(shares, parts, strict=True):
                dropped.update(part.dropped)
                yield number, part.tokens, part.lengths

        return Examples.collect(counted())
