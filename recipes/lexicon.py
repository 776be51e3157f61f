"""Gives a model folder its lexicon: the dictionaries' nouns and names that it does not know."""

import argparse
import re
from collections import Counter
from pathlib import Path

from edict import read_names, read_words
from wordfreq import get_frequency_dict

from yakusu import Translator
from yakusu.corpus import read_pairs
from yakusu.runtime.folder import ModelFolder, write_lexicon, write_manifest
from yakusu.text.lexicon import Lexicon, nouns
from yakusu.text.normalise import normalise
from yakusu.text.script import KATAKANA

# A word that real sentences hold this seldom is looked up, and one that they hold this often is
# not. In between, the model is asked for it.
_UNSEEN, _FAMILIAR = 2, 30
_IN_KATAKANA = re.compile(f"[{KATAKANA}・]+")
_NO_NOUN = re.compile(r"(?:an?|in|on|at|by|for|with|under|within|from|as|being|having|not) |.*[,']")


def fits_a_slot(entry):
    """A slot holds one fixed noun, so a word that is also a verb is left to the model."""
    english, loan = entry.english, _IN_KATAKANA.fullmatch(entry.japanese)
    return (
        nouns(entry.japanese)[:1] == [entry.japanese]
        and len(english.split()) <= 3
        and not _NO_NOUN.match(english)
        and " or " not in english
        and (loan or "vs" not in entry.tags)
    )


def candidates(dictionaries):
    english = get_frequency_dict("en")
    words, names = read_words(dictionaries / "edict"), read_names(dictionaries / "enamdict")
    # Names in kanji have too many readings, and a word that English never uses is of no help.
    foreign = [name for name in names.values() if name.kind.startswith("foreign")]
    entries = [word for word in words.values() if word.kind == "noun"]
    entries += [name for name in foreign if name.japanese not in words]
    return [
        entry
        for entry in filter(fits_a_slot, entries)
        if all(word in english for word in re.split("[ -]", entry.english.lower()))
    ]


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
    counts = Counter(noun for source in sources for noun in nouns(source))
    translator, folder = Translator(arguments.model), ModelFolder.open(arguments.model)
    translator.engine.lexicon = None
    entries = unknown(candidates(arguments.dictionaries), counts, translator)
    write_lexicon(folder.path, Lexicon.of(entries))
    write_manifest(folder.path, folder.config, folder.about)
    print(f"{len(entries):,} words")


if __name__ == "__main__":
    main()
