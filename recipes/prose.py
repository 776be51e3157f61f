"""Sentences of mail, news, web pages and general prose, written for this model by a larger one.

It writes written.tsv, varied.tsv (those sentences with other words put in the place of some), and
written-dev.tsv, which is not for training.
"""

import random
from pathlib import Path

from augment import Lexicon, substituted
from made import parse_arguments, write_unseen

from yakusu.corpus import read_pairs

_DEV_EVERY = 30


def main():
    arguments = parse_arguments(__doc__)
    files = sorted(Path(__file__).with_name("written").glob("*.tsv"))
    pairs = list(dict(pair for file in files for pair in read_pairs(file)).items())
    taught = [pair for index, pair in enumerate(pairs) if index % _DEV_EVERY]
    lexicon = Lexicon(arguments.dictionaries, (ja for ja, _ in taught), random.Random(2))
    made = {
        "written": taught,
        "written-dev": pairs[::_DEV_EVERY],
        "varied": substituted(lexicon, taught, 5 * len(taught)),
    }
    write_unseen(made, arguments.data, arguments.out)


if __name__ == "__main__":
    main()
