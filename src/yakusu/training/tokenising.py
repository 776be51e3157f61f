"""Pairs into token ids, a share at a time. Workers import this, so it must not import PyTorch."""

import random
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from yakusu.text.vocabulary import EOS, Vocabularies
from yakusu.training.masking import mask_pair, plain_pair

MAX_PAIR_TOKENS = 128
_MAX_LENGTH_RATIO = 4
_CUT_CHANCE = 0.1  # between any two characters


class Share(NamedTuple):
    pairs: Sequence[tuple[str, str]]
    seed: int  # its own, so that the result does not depend on the number of workers


class Tokenised(NamedTuple):
    tokens: "array[int]"  # source 0, target 0, source 1, ...
    lengths: "array[int]"  # of each of those
    dropped: Counter[str]


@dataclass
class Tokeniser:
    vocabularies: Vocabularies
    terms: Mapping[str, str]
    copies: int

    def tokenise(self, share: Share) -> Tokenised:
        done, rng = Tokenised(array("i"), array("i"), Counter()), random.Random(share.seed)
        for pair in share.pairs:
            for copy in range(self.copies):
                source, target = self._cut(*pair, rng, at_random=copy > 0)
                if not (fault := _fault(len(source), len(target))):
                    done.tokens.extend(source + target)
                    done.lengths.extend((len(source), len(target)))
                elif copy == 0:
                    done.dropped[fault] += 1
                    break
        return done

    def _cut(
        self, japanese: str, english: str, rng: random.Random, at_random: bool
    ) -> tuple[list[int], list[int]]:
        source, target = self.vocabularies
        if self.vocabularies.imported:
            japanese, english = plain_pair(japanese, english)
            return source.encode(japanese), target.encode(english)
        japanese, english = mask_pair(japanese, english, self.terms, rng)
        # The English keeps its one spelling, or a beam would fill with ways to cut the same words.
        stretches = _stretches(japanese, rng) if at_random else [japanese]
        tokens = [token for stretch in stretches for token in source.encode(stretch)[:-1]]
        return [*tokens, EOS], target.encode(english)


def _stretches(text: str, rng: random.Random) -> list[str]:
    """SentencePiece's own sampling differs from one process to the next, whatever its seed."""
    cuts = [index for index in range(1, len(text)) if rng.random() < _CUT_CHANCE]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _fault(*lengths: int) -> str | None:
    if max(lengths) > MAX_PAIR_TOKENS:
        return f"over {MAX_PAIR_TOKENS} tokens"
    if max(lengths) > _MAX_LENGTH_RATIO * min(lengths) + 8:
        return "one side far longer than the other"
    return None
