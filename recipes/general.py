"""Training pairs for general text, of which the corpora have little.

It writes wordnet.tsv, joined.tsv (two short sentences made into one long one) and phrases.tsv.
"""

import random
import re

from made import parse_arguments, write_unseen
from phrases import phrases
from wordnet import read_wordnet

from yakusu.corpus import read_pairs

_CONJUNCTIONS = [("が、", ", but"), ("が、", ", but"), ("し、", ", and"), ("から、", ", so")]
_STATEMENT = re.compile("[^。「」？！]+(?:[たるだ]|ない|[でま]す|ません)。")
_ONE_SENTENCE = re.compile(r'[^.?!"]+\.')
_COMMON_START = re.compile(
    r"(?:I|He|She|It|We|They|You|There|This|That|These|The|An?|His|Her|My|Our|Their|Some|Many)\b"
)


def joined(pairs, count, rng):
    """Long input is otherwise all temples and news, and everyday clauses get dropped from it."""
    statements = [
        (japanese, english)
        for japanese, english in pairs
        if _STATEMENT.fullmatch(japanese)
        and _ONE_SENTENCE.fullmatch(english)
        and _COMMON_START.match(english)
    ]
    for _ in range(count):
        (first_ja, first_en), (second_ja, second_en) = rng.sample(statements, 2)
        link_ja, link_en = rng.choice(_CONJUNCTIONS)
        if not re.match(r"I\b", second_en):
            second_en = second_en[0].lower() + second_en[1:]
        yield first_ja[:-1] + link_ja + second_ja, f"{first_en[:-1]}{link_en} {second_en}"


def main():
    arguments = parse_arguments(__doc__)
    rng, wordnet = random.Random(1), list(read_wordnet(arguments.dictionaries / "wn-data-jpn.tab"))
    everyday = read_pairs(arguments.data / "tatoeba/train.tsv.xz")
    made = {
        "wordnet": wordnet,
        "joined": joined(everyday + 3 * wordnet, 150_000, rng),
        "phrases": phrases(4, rng),
    }
    write_unseen(made, arguments.data, arguments.out)


if __name__ == "__main__":
    main()
