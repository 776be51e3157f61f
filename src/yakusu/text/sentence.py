"""One sentence on its way through the model: spans out, and back in."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yakusu.text.numbers import english_mentions, ordinal_suffix
from yakusu.text.patterns import pattern
from yakusu.text.protected import Kind, Protected
from yakusu.text.script import has_japanese
from yakusu.text.slots import PER_SENTENCE, SLOT, SLOTS, slot, splice

# A long run of one character says no more than a short one, and invites a loop.
_STUTTER = pattern(r"([^0-9])\1{3,}")
_SLOT_IN_CONTEXT = pattern(
    rf"(\b[Aa]n? )?({SLOT.pattern})((?:st|nd|rd|th|s)\b| o'clock|:00| ?[ap]\.m\.)?(\"\.|[.,]?)"
)
_JOINS_ON = pattern(rf"[\w.,]|{SLOT.pattern}")
_BRACKETS = {"()": "()", "「」": '""'}  # what a span keeps around it, if the model forgets
_QUOTATION = pattern("「([^「」]+)」")
_ONLY_QUOTED = pattern('["“][^"“”]*[^"“”\\s][^"“”]*["”]')
# A number's slot holds its whole value, so a scale that the model adds would be wrong.
_ADDED_SCALE = pattern(
    f"(?<=[{SLOTS[0]}-{SLOTS[PER_SENTENCE - 1]}]) (?:hundred|thousand|[a-z]+illion)\\b"
)
ENGLISH_STOP = (
    r"[.!?](?<!\b[A-Z].)(?<!\b(?:Mr|Ms|Dr|St|Mt|Ft|Lt|No|vs).)"
    r"(?<!\b(?:Mrs|Gen|Gov|Sen|Rev|Col).)(?<!\bProf.)[.!?]*[\"')\]]*"
)
_AFTER_THE_END = pattern(f"{ENGLISH_STOP} ?(?:{SLOT.pattern}[ .,]*)+$")
VOWEL_SOUND = pattern(
    r"(?i:(?!uni|us[eaub]|u[ikrx]l?\b|uti|eu|one\b)[aeiou]|hour|honest|honou?r|8|1[18](?![0-9]))"
    r"|[FHLMNRSX][A-Z]{1,3}\b"
)


class Sentence(NamedTuple):
    text: str  # normalised
    start: int = 0  # in the whole text, once that is normalised
    spans: tuple[Protected, ...] = ()

    @property
    def slots(self) -> dict[str, Protected]:
        hidden = (span for span in self.spans if not span.soft)
        return {slot(span.kind, index): span for index, span in enumerate(hidden)}

    def masked(self) -> str:
        """What the model reads."""
        text = self.text
        if self.spans:
            text = splice(
                text, [(s.start, s.end, symbol + s.cue) for symbol, s in self.slots.items()]
            )
        return _STUTTER.sub(r"\1\1\1", text) if _STUTTER.search(text) else text

    def restore(self, output: str) -> str:
        """The model's output with each slot's English in its place."""
        if not self.spans:
            return output
        # Only a length limit too short for the slots can keep one out.
        return self.fill(" ".join([output, *(s for s in self.slots if s not in output)]))

    def fill(self, output: str) -> str:
        slots, output = self.slots, _ADDED_SCALE.sub("", output)
        return _SLOT_IN_CONTEXT.sub(lambda match: self._fill(match, slots[match[2]]), output)

    def showing_all(self) -> "Sentence":
        return self._replace(spans=tuple(span._replace(soft=True) for span in self.spans))

    def hiding_lost(self, outputs: Sequence[str]) -> "Sentence | None":
        """This sentence with more of it hidden, if an output lost something. The best is first."""
        if self.spans and (lost := {span for output in outputs for span in self._lost(output)}):
            # Once there are slots, the rest go in together, or each try could lose one more.
            hidden = self.spans if self.slots else lost
            spans = (span._replace(soft=span not in hidden) for span in self.spans)
            return self._replace(spans=tuple(spans))
        return self._hiding_quotation(outputs[0]) if "「" in self.text else None

    def showing_unplaced(self, output: str) -> "Sentence | None":
        """Without the looked-up words that `output` found no place for, but tacked on its end."""
        if not (self.spans and (tail := _AFTER_THE_END.search(output))):
            return None
        unplaced = [span for at, span in self.slots.items() if span.looked_up and at in tail[0]]
        spans = tuple(span for span in self.spans if span not in unplaced)
        return self._replace(spans=spans) if unplaced else None

    def _lost(self, output: str) -> Iterator[Protected]:
        soft = [span for span in self.spans if span.soft]
        mentions = english_mentions(output) if soft else []
        # Longest first, and each once: the A of "A/B test" is not a second A.
        for span in sorted(soft, key=lambda span: -len(span.english)):
            if mention := next(filter(span.is_meant_by, mentions), None):
                mentions.remove(mention)
            elif span.value is None and (place := _whole(span.english).search(output)):
                output = output[: place.start()] + " " + output[place.end() :]
            else:
                yield span

    def _hiding_quotation(self, output: str) -> "Sentence | None":
        """If `output` is only the quotation, keep that, and translate its frame around a slot."""
        quotation = _QUOTATION.search(self.text)
        if not (quotation and _ONLY_QUOTED.fullmatch(output)):
            return None
        start, end = quotation.span(1)
        if any(span.start <= start and end <= span.end for span in self.spans):
            return None
        outside = [span for span in self.spans if not start <= span.start < end]
        if not has_japanese(self.text[:start] + self.text[end:]) or not all(
            s.soft for s in outside
        ):
            return None
        quoted = Protected(start, end, Kind.NAME, self.restore(output).strip('"“” '))
        return self._replace(spans=tuple(sorted([*outside, quoted])))

    def _fill(self, match: re.Match[str], span: Protected) -> str:
        article, _, suffix, stop = match.groups("")
        english, output = span.english, match.string
        if span.looked_up and not output[: match.start(2)].strip('"'):
            english = english[0].upper() + english[1:]
        if article:
            article = article[0] + ("n " if VOWEL_SOUND.match(english) else " ")
        if span.kind is not Kind.NUMBER or span.cue or not english[-1].isdigit():
            suffix = ""  # a name or a term comes out as given, and a time is already whole
        elif len(suffix) == 2:
            suffix = ordinal_suffix(english)
        around = self.text[span.start - 1 : span.start] + self.text[span.end : span.end + 1]
        if english[-1] in ".!?" and (stop == "." or around == "「」"):
            stop = stop.rstrip(".,")
        if span.kind is Kind.NAME and around in _BRACKETS and _BRACKETS[around][0] not in output:
            english = english.join(_BRACKETS[around])
        # Nothing may touch a span and so change it, as a second number would.
        left = " " * bool(_JOINS_ON.match(output[: match.start(2)][-1:]))
        right = " " * output[match.end() :][:1].isalnum()
        return article + left + english + suffix + stop + right


def _whole(text: str) -> re.Pattern[str]:
    """`text` where it is not a part of a longer word or number."""
    return re.compile(rf"(?<![^\W_]){re.escape(text)}(?![^\W_]|[.,][0-9])")
