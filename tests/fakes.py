"""Table-driven models for testing the search."""

import numpy as np

from yakusu.search.types import Alphabet

EOS = 0


def alphabet(reserved=(), blank=(), spell=lambda tokens: " ".join(map(str, tokens))):
    return Alphabet(EOS, [slice(t, t + 1) for t in reserved], frozenset(blank), spell)


class FakeModel:
    """A stepper over `table(source, prefix)`, which gives the next token's log-probabilities."""

    def __init__(self, table):
        self.table = table

    def start(self, sources):
        return _FakeDecoding(self.table, [tuple(source) for source in sources])

    def cost(self, source, tokens):
        whole = (*tokens, EOS)
        return -sum(float(self.table(tuple(source), whole[:i])[t]) for i, t in enumerate(whole))


class _FakeDecoding:
    def __init__(self, table, sources):
        self.table, self.sources, self.prefixes = table, sources, None

    def step(self, sentences, parents, tokens):
        assert (np.diff(sentences) >= 0).all()
        if self.prefixes is None:
            self.prefixes = [()] * len(sentences)
        else:
            moves = zip(parents, tokens, strict=True)
            self.prefixes = [(*self.prefixes[parent], token) for parent, token in moves]
        rows = zip(sentences, self.prefixes, strict=True)
        return np.array([self.table(self.sources[s], prefix) for s, prefix in rows], np.float32)

    def attention(self):
        return None


def random_model(seed, vocabulary, sharpness=2.0):
    def table(source, prefix):
        rng = np.random.default_rng([seed, len(source), *source, *prefix, len(prefix)])
        logits = rng.normal(size=vocabulary) * sharpness
        logits[EOS] += len(prefix) - 2
        return (logits - np.logaddexp.reduce(logits)).astype(np.float32)

    return FakeModel(table)


def scripted_model(choices):
    """From `choices(prefix)`, a list of each token's probability."""
    return FakeModel(lambda _, prefix: np.log(np.array(choices(prefix), np.float32) + 1e-9))
