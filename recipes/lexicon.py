"""Gives a model folder its lexicon: the dictionaries' nouns and names that it does not know."""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path

from edict import read_name_spellings, read_names, read_words
from wordfreq import get_frequency_dict

from yakusu.corpus import read_pairs
from yakusu.runtime.folder import ModelFolder, write_lexicon, write_manifest
from yakusu.text.lexicon import Lexicon, words
from yakusu.text.normalise import normalise
from yakusu.text.script import KATAKANA

# A word in this many real sentences is left to the model. It misspells loans for longer.
_FAMILIAR, _FAMILIAR_LOAN = 30, 40
# So is a word with this many sentences, unless this share of them agree on its English.
_TELLING, _USUAL_SHARE = 5, 0.3
_USUAL_NAME = 2e-6  # a share of running words
_IN_KATAKANA = re.compile(f"[{KATAKANA}・]+")
_NO_NOUN = re.compile(r"(?:an?|in|on|at|by|for|with|under|within|from|as|being|having|not) |.*[,']")


def fits_a_slot(entry, english):
    """A slot holds one fixed noun, so a word that is also a verb is left to the model."""
    loan = _IN_KATAKANA.fullmatch(entry.japanese)
    return (
        entry.kind not in ("adjective", "phrase", "other")
        and len(entry.japanese) > 1 + bool(loan)
        and words(entry.japanese)[:1] == [entry.japanese]
        and len(english.split()) <= 3
        and not _NO_NOUN.match(english)
        and " or " not in english
        and (loan or "vs" not in entry.tags)
    )


def in_english(entry):
    """How often English uses the rarest word of an entry."""
    frequencies = get_frequency_dict("en")
    return min(frequencies.get(word, 0) for word in re.split("[ -]", entry.english.lower()))


def of_a_loan(word, name):
    """The sense to list for a spelling in katakana, or None if it is unclear."""
    if not (word and name) or word.english[0].isupper():
        return word or name
    rare, common = sorted([word, name], key=in_english)
    return common if in_english(common) > 5 * in_english(rare) else None


def of_kanji(word, name, can_be_a_name):
    """Likewise. 本田 is seldom a rice paddy, and a name has many readings unless it is usual."""
    if name and name.frequency > _USUAL_NAME and in_english(name) > _USUAL_NAME / 10:
        return None if word and "P" in word.tags else name
    return None if word and can_be_a_name and word.frequency > _USUAL_NAME / 4 else word


def candidates(dictionaries):
    """Each spelling with the English that a slot could hold for it, the likeliest first."""
    plain, names = read_words(dictionaries / "edict"), read_names(dictionaries / "enamdict")
    spellings = read_name_spellings(dictionaries / "enamdict")
    for key in plain | names:
        word, name = plain.get(key), names.get(key)
        loan = _IN_KATAKANA.fullmatch(key)
        sense = of_a_loan(word, name) if loan else of_kanji(word, name, key in spellings)
        if sense and fits_a_slot(sense, sense.english) and in_english(sense):
            senses = filter(None, (sense, word, name))
            glosses = (g for entry in senses for g in entry.glosses if fits_a_slot(entry, g))
            yield key, [gloss.removeprefix("the ") for gloss in glosses]


def translations(corpora):
    """For each word, the English of the sentences that hold it, until it is familiar."""
    found = defaultdict(list)
    for corpus in corpora:
        for japanese, english in read_pairs(corpus):
            for word in words(normalise(japanese)):
                if len(found[word]) < _FAMILIAR_LOAN:
                    found[word].append(english)
    return found


def as_translated(glosses, sentences):
    """The gloss that translators chose, or None if they mostly chose none of them."""
    uses = Counter()
    for sentence in map(str.lower, sentences):
        held = [g for g in glosses if re.search(rf"\b{re.escape(g.lower())}(e?s)?\b", sentence)]
        uses.update([max(held, key=len)] if held else [])
    usual = max(glosses, key=uses.__getitem__)
    if len(sentences) >= _TELLING and uses[usual] < _USUAL_SHARE * len(sentences):
        return None
    return usual if uses[usual] > 1 else glosses[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("dictionaries", type=Path, help="holds edict and enamdict, in EUC-JP")
    parser.add_argument("corpora", type=Path, nargs="+", help="the real sentences that it met")
    arguments = parser.parse_args()
    folder, met, entries = ModelFolder.open(arguments.model), translations(arguments.corpora), {}
    for word, glosses in candidates(arguments.dictionaries):
        familiar = _FAMILIAR_LOAN if _IN_KATAKANA.fullmatch(word) else _FAMILIAR
        if len(met[word]) < familiar and (english := as_translated(glosses, met[word])):
            entries[word] = english
    write_lexicon(folder.path, Lexicon.of(entries))
    write_manifest(folder.path, folder.config, folder.about)
    print(f"{len(entries):,} words")


if __name__ == "__main__":
    main()
