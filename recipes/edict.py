"""EDICT's words and ENAMDICT's names, each with its likeliest English and how common it is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from wordfreq import get_frequency_dict

from yakusu.text.normalise import normalise
from yakusu.text.script import KATAKANA

_LINE = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.+)/")
_LEADING_TAGS = re.compile(r"(?:\([^()]*\) )+")
_NOTE = re.compile(r" ?\([^()]*\)")
_PLAIN_ENGLISH = re.compile(r"[A-Za-z][A-Za-z ,'-]*[A-Za-z?!]")
_KATAKANA_WORD = re.compile(f"[{KATAKANA}・]+")
# Old, rude or misspelt.
_UNWANTED = set("arch obs obsc dated vulg derog X sl net-sl iK ik oK ok io chn".split())
_WORD_KINDS = {"n": "noun", "adj-na": "adjective", "exp": "phrase", "int": "phrase"}
_NAME_KINDS = {"p": "place", "c": "body", "o": "body", "pr": "body"}
_NAME_KINDS |= dict.fromkeys("sgmfhu", "person")


@dataclass
class Entry:
    japanese: str
    kind: str
    glosses: list[str]  # the likeliest first
    frequency: float  # a share of running words
    tags: Sequence[str] = ()  # of a word's first sense; "1" if it has more, "P" if it is common

    @property
    def english(self):
        return self.glosses[0]


def _lines(path):
    """Headword, reading, and each gloss with the tags that are in force for it."""
    for line in path.read_text("euc_jp").split("\n")[1:]:
        if match := _LINE.fullmatch(line):
            tags, glosses = [], []
            for field in match[3].split("/"):
                if leading := _LEADING_TAGS.match(field):
                    tags = re.findall(r"[^(), ]+", leading[0])
                gloss = _NOTE.sub("", field).strip()
                if _PLAIN_ENGLISH.fullmatch(gloss):
                    glosses.append((gloss, tags))
            if glosses:
                yield normalise(match[1]), match[2], glosses, line.endswith("/(P)/")


def read_words(path):
    frequencies, entries = get_frequency_dict("ja"), {}
    for headword, reading, glosses, common in sorted(_lines(path), key=lambda line: not line[3]):
        tags = glosses[0][1]
        if not tags or _UNWANTED.intersection(tags) or re.search("suf|pref|prt|aux|ctr", tags[0]):
            continue
        kind = "other" if glosses[0][0].startswith("to ") else _WORD_KINDS.get(tags[0], "other")
        # "uk" marks a word that is usually written in kana.
        for word in [headword, reading] if reading and "uk" in tags and common else [headword]:
            frequency = max(frequencies.get(word, 0), 2e-6 if common else 0)
            entries.setdefault(
                word, Entry(word, kind, [g for g, _ in glosses], frequency, tags + ["P"] * common)
            )
    return entries


def read_names(path):
    """A name has many readings, and the one that English text uses most is taken."""
    japanese, english = get_frequency_dict("ja"), get_frequency_dict("en")

    def in_english(gloss):
        return min(english.get(word, 0) for word in gloss.lower().split())

    readings = defaultdict(list)
    for headword, _, glosses, _ in _lines(path):
        for gloss, tags in glosses:
            if tags and tags[0] in _NAME_KINDS and gloss[0].isupper():
                readings[headword].append((gloss, _NAME_KINDS[tags[0]]))
    entries = {}
    for name, options in readings.items():
        foreign = _KATAKANA_WORD.fullmatch(name)
        if foreign or (len(name) > 1 and name in japanese):
            # English spells Satou and Oono without their long vowels.
            spelt = [
                (g if foreign else re.sub("(?i)(o)[ou]|(u)u", r"\1\2", g), k) for g, k in options
            ]
            spelt.sort(key=lambda option: -in_english(option[0]))
            glosses, kind = [gloss for gloss, _ in spelt], "foreign " * bool(foreign) + spelt[0][1]
            frequency = japanese.get(name, min(in_english(glosses[0]), 1e-6) / 10)
            # English does not tell the readings of a rare name apart.
            if foreign or len(set(glosses)) <= 2 or frequency > 4e-6:
                entries[name] = Entry(name, kind, glosses, frequency)
    return entries


def read_name_spellings(path):
    """Of every name, even one whose reading is unclear."""
    return {headword for headword, *_ in _lines(path)}
