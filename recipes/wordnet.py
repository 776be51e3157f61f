"""The definitions and examples of the Japanese WordNet, beside the English that they translate."""

import re

_SUBJECT = re.compile(
    r"[A-Z]|(?:he|she|it|we|they|you|there|this|that|these|those|the|an?|his|her|my|our|their|your"
    r"|some|many|most|all|no|when|if|after|what|how|why|who|where|please|don't|let's)\b"
)
_PREDICATE = re.compile("[ただるいすうくねかんむぶつぐろよ。？！?!]$")
_QUESTION = re.compile("[か？?]$")
# Latin names of plants and animals would take a tenth of the time, and teach little.
_TAXONOMY = re.compile(r"\b(?:genus|genera|(?:sub)?(?:family|order|class) [A-Z])")


def read_wordnet(path):
    """From the Open Multilingual Wordnet's wn-data-jpn.tab."""
    texts = {}
    for line in path.read_text("utf-8").split("\n"):
        if len(fields := line.split("\t")) == 4 and not line.startswith("#"):
            texts[tuple(fields[:3])] = fields[3].strip()
    for (synset, kind, number), japanese in texts.items():
        english = texts.get((synset, kind.replace("jpn", "eng"), number))
        if kind.startswith("jpn") and japanese and english and not _TAXONOMY.search(english):
            english = english.replace("`", "'")
            is_sentence = _SUBJECT.match(english) and _PREDICATE.search(japanese)
            # Or long phrases would teach the model to start a sentence in lower case.
            english = english[0].upper() + english[1:]
            if kind == "jpn:exe" and is_sentence:
                yield _punctuated(japanese, english)
            else:
                yield japanese, english


def _punctuated(japanese, english):
    """Examples come without full stops."""
    stop = "" if english[-1] in ".?!" else "?" if _QUESTION.search(japanese) else "."
    if japanese[-1] not in "。？！?!":
        japanese += "。"
    return japanese, english + stop
