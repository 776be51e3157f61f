"""Gives a model folder its lexicon: the dictionaries' nouns and names that it does not know."""

import argparse
import re
from collections import Counter
from pathlib import Path

from edict import read_name_spellings, read_names, read_words
from wordfreq import get_frequency_dict

from yakusu import Translator
from yakusu.corpus import read_pairs
from yakusu.runtime.folder import ModelFolder, write_lexicon, write_manifest
from yakusu.text.lexicon import Lexicon, words
from yakusu.text.normalise import normalise
from yakusu.text.script import KATAKANA

# A word that real sentences hold this seldom is looked up, and one that they hold this often is
# not. In between, the model is asked for it.
_UNSEEN, _FAMILIAR = 2, 100
_USUAL_NAME = 2e-6  # a share of running words
_IN_KATAKANA = re.compile(f"[{KATAKANA}・]+")
_NO_NOUN = re.compile(r"(?:an?|in|on|at|by|for|with|under|within|from|as|being|having|not) |.*[,']")


def fits_a_slot(entry):
    """A slot holds one fixed noun, so a word that is also a verb is left to the model."""
    english, loan = entry.english, _IN_KATAKANA.fullmatch(entry.japanese)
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
    plain, names = read_words(dictionaries / "edict"), read_names(dictionaries / "enamdict")
    spellings = read_name_spellings(dictionaries / "enamdict")
    senses = (
        of_a_loan(plain.get(key), names.get(key))
        if _IN_KATAKANA.fullmatch(key)
        else of_kanji(plain.get(key), names.get(key), key in spellings)
        for key in plain | names
    )
    return [entry for entry in senses if entry and fits_a_slot(entry) and in_english(entry)]


def unknown(entries, counts, translator):
    chosen = [entry for entry in entries if counts[entry.japanese] < _UNSEEN]
    asked = [entry for entry in entries if _UNSEEN <= counts[entry.japanese] < _FAMILIAR]
    answers = translator.translate([entry.japanese for entry in asked], beam=1)
    for entry, answer in zip(asked, answers, strict=True):
        if not any(gloss.lower() in answer.lower() for gloss in entry.glosses):
            chosen.append(entry)
    return {entry.japanese: entry.english.removeprefix("the ") for entry in chosen}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("dictionaries", type=Path, help="holds edict and enamdict, in EUC-JP")
    parser.add_argument("corpora", type=Path, nargs="+", help="the real sentences that it met")
    arguments = parser.parse_args()
    sources = (normalise(ja) for corpus in arguments.corpora for ja, _ in read_pairs(corpus))
    counts = Counter(word for source in sources for word in words(source))
    translator, folder = Translator(arguments.model), ModelFolder.open(arguments.model)
    translator.engine.lexicon = None
    entries = unknown(candidates(arguments.dictionaries), counts, translator)
    write_lexicon(folder.path, Lexicon.of(entries))
    write_manifest(folder.path, folder.config, folder.about)
    print(f"{len(entries):,} words")


if __name__ == "__main__":
    main()
