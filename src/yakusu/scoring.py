"""The log-probability of any translation, split and masked as the search would have written it."""

import re

from yakusu.config import MAX_TOKENS
from yakusu.engine import Engine
from yakusu.errors import YakusuError
from yakusu.search.scoring import log_probability
from yakusu.text.alignment import align
from yakusu.text.layout import Layout
from yakusu.text.sentence import ENGLISH_STOP, Sentence
from yakusu.text.slots import SLOT, splice

_SENTENCE_END = re.compile(rf"{ENGLISH_STOP}(?=\s|$)")


def score(engine: Engine, layout: Layout, target: str) -> float:
    pairs = zip(map(engine.first_reading, layout.sentences), _split(target, layout), strict=True)
    return sum((_score_sentence(engine, sentence, english) for sentence, english in pairs), 0.0)


def _split(target: str, layout: Layout) -> list[str]:
    """A part of `target` for each sentence, without the glue, which the model never writes."""
    first, *middle, last = [glue.strip() for glue in layout.glue] + [""] * (not layout.sentences)
    rest, parts = target.strip().removeprefix(first).removesuffix(last), []
    for glue in middle:
        end = _SENTENCE_END.search(rest)
        if glue and glue in rest:
            part, _, rest = rest.partition(glue)
        elif end and rest[end.end() :].strip():
            part, rest = rest[: end.end()], rest[end.end() :]
        else:
            count = len(layout.sentences)
            raise YakusuError(f"the source has {count} sentences, and the target has fewer")
        parts.append(part)
    return [*parts, rest][: len(layout.sentences)]


def _score_sentence(engine: Engine, sentence: Sentence, english: str) -> float:
    english = " ".join(SLOT.sub("", english).split())
    # The search reads a rare word for itself when the lexicon's English has no place.
    placed = {span for span, _ in align(list(sentence.slots.values()), english)}
    spans = tuple(span for span in sentence.spans if span in placed or not span.looked_up)
    sentence = sentence._replace(spans=spans)
    symbols = {span: symbol for symbol, span in sentence.slots.items()}
    places = align(list(symbols), english)
    english = splice(english, [(a, b, symbols[span] + suffix) for span, (a, b, suffix) in places])
    target = engine.vocabularies.target.encode(english)
    if len(target) > MAX_TOKENS:
        raise YakusuError(f"a sentence of the target is over {MAX_TOKENS} tokens")
    source = engine.vocabularies.source.encode(sentence.masked())
    return log_probability(engine.stepper, engine.alphabet.eos, source, target)
