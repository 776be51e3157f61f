"""Training pairs made from EDICT and ENAMDICT, for words that the corpora do not teach.

It writes entries.tsv (words, phrases and names by themselves), lists.tsv (short lists of them),
and everyday.tsv and news.tsv (real sentences, with other words put in the place of some).
"""

import itertools
import random
import re
from collections import Counter, defaultdict

from edict import read_names, read_words
from made import parse_arguments, write_unseen

from yakusu.corpus import read_pairs
from yakusu.text.script import KANJI, KATAKANA
from yakusu.text.sentence import VOWEL_SOUND

_RUN = re.compile(f"[{KANJI}]{{2,}}|[{KATAKANA}]{{2,}}|(?<![0-9])[{KANJI}](?=[はがをの])")
# What may follow each kind of word. A noun before する is a verb.
_FOLLOWS = defaultdict(
    lambda: "[はがをにのとへもや、・]|で(?!き)|から|さん|氏", adjective="[なだで]"
)
_LISTED = {"noun": 15, "place": 1, "person": 1, "foreign place": 1, "foreign person": 2}
_SENTENCE_LIKE = re.compile(r".* .* .*|.*[?!]")
_A_PHRASE = re.compile(r"(?:an?|the|of|in|on|at|by|for|with|as|being|having|not|\w+ing) |.*one's")


class Lexicon:
    def __init__(self, folder, sentences, rng):
        words, names = read_words(folder / "edict"), read_names(folder / "enamdict")
        self.words, self.names, self.rng = words, names, rng
        met = Counter(run for japanese in sentences for run in _RUN.findall(japanese))
        self.pools = defaultdict(lambda: ([], []))
        for entry in [*words.values(), *(n for n in names.values() if n.japanese not in words)]:
            entry = self.named(entry)
            if len(entry.english.split()) <= 3 and not re.search(
                "[?!,]|one's|^an? ", entry.english
            ):
                # Most is gained from words that are common in Japanese and rare in the corpora.
                worth = min(entry.frequency + 1e-8, 2e-5) ** 0.6 / (1 + met[entry.japanese] / 30)
                entries, totals = self.pools[entry.kind]
                entries.append(entry)
                totals.append(worth + (totals[-1] if totals else 0))

    def named(self, entry):
        """EDICT lists countries and cities as nouns."""
        name = self.names.get(entry.japanese)
        return name if name and name.english == entry.english else entry

    def draw(self, kind):
        entries, totals = self.pools[kind]
        return self.rng.choices(entries, cum_weights=totals)[0]

    def links(self, japanese, english):
        """The words of a pair whose English is certain: (word, its English, its kind)."""
        found = []
        for run in _RUN.finditer(japanese):
            entries = [table[run[0]] for table in (self.names, self.words) if run[0] in table]
            for entry in entries if japanese.count(run[0]) == 1 else []:
                glosses = [g for g in entry.glosses if english.count(g) == 1 and len(g) > 2]
                whole = [g for g in glosses if _alone(g, english)]
                fits = re.match(_FOLLOWS[entry.kind], japanese[run.end() :])
                if whole and fits and entry.kind not in ("phrase", "other"):
                    found.append((run[0], max(whole, key=len), entry.kind))
                    break
        return found


def _alone(gloss, english):
    start = english.index(gloss)
    around = english[max(start - 1, 0) : start] + english[start + len(gloss) :][:1]
    return not any(character.isalpha() or character == "-" for character in around)


def entries(lexicon):
    for entry in itertools.chain(lexicon.words.values(), lexicon.names.values()):
        japanese, english = entry.japanese, entry.english
        if entry.kind == "phrase" and not _A_PHRASE.match(english):
            spoken = _SENTENCE_LIKE.fullmatch(english) or japanese.endswith(("ます", "です", "い"))
            if spoken:
                yield (
                    japanese + "。",
                    english[0].upper() + english[1:] + "." * english[-1].isalpha(),
                )
                continue
        is_name = entry is lexicon.names.get(japanese)
        if is_name and japanese in lexicon.words:
            continue
        if len(japanese) > 1 and (entry.frequency > 3e-8 or lexicon.rng.random() < 0.25):
            yield japanese, english


def lists(lexicon, count):
    for _ in range(count):
        kind = lexicon.rng.choices([*_LISTED], [*_LISTED.values()])[0]
        *most, last = (lexicon.draw(kind) for _ in range(lexicon.rng.randint(2, 4)))
        joiner = lexicon.rng.choice(["と", "や", "、"]) if len(most) == 1 else "、"
        yield (
            joiner.join(entry.japanese for entry in (*most, last)),
            f"{', '.join(entry.english for entry in most)} and {last.english}",
        )


def substituted(lexicon, pairs, count):
    frames = [(*pair, links) for pair in pairs if (links := lexicon.links(*pair))]
    for japanese, english, links in lexicon.rng.choices(frames, k=count):
        for word, gloss, kind in links:
            if len(links) > 2 and lexicon.rng.random() < 0.3:
                continue
            other = lexicon.draw(kind)
            japanese = japanese.replace(word, other.japanese, 1)
            before, _, after = english.partition(gloss)
            if before.lower().endswith((" a ", " an ")) or before in ("A ", "An "):
                before = before.rstrip("n ") + ("n " if VOWEL_SOUND.match(other.english) else " ")
            english = before + other.english + after
        yield japanese, english


def main():
    arguments = parse_arguments(__doc__)

    def read(*names):
        return [pair for name in names for pair in read_pairs(arguments.data / name)]

    everyday = read("tatoeba/train.tsv.xz", "jec/train.tsv", "more/copa.tsv.xz")
    news = read("alt/train.tsv.xz", "more/pud.tsv.xz", "more/pawsx.tsv.xz")
    lexicon = Lexicon(arguments.dictionaries, (ja for ja, _ in everyday + news), random.Random(1))
    made = {
        "entries": entries(lexicon),
        "lists": lists(lexicon, 200_000),
        "everyday": substituted(lexicon, everyday, 350_000),
        "news": substituted(lexicon, news, 100_000),
    }
    write_unseen(made, arguments.data, arguments.out)


if __name__ == "__main__":
    main()
