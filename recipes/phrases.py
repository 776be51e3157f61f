"""Set phrases of mail, web pages, news and chat, which the corpora lack.

The pairs in `phrasebook` are model-written. A {kind} in one stands for any filler of that kind.
"""

import re
from collections import defaultdict
from pathlib import Path

FOLDER = Path(__file__).with_name("phrasebook")
_GAP = re.compile(r"\{(\w+)\}")


def _rows(name):
    return [line.split("\t") for line in (FOLDER / f"{name}.tsv").read_text("utf-8").splitlines()]


def phrases(copies, rng):
    """Each pair with its gaps filled `copies` times, or as it is."""
    fillers = defaultdict(list, number=[(str(number),) * 2 for number in range(2, 40)])
    for kind, *pair in _rows("fillers"):
        fillers[kind].append(pair)
    for genre in ("mail", "web", "news", "chat"):
        for japanese, english in _rows(genre):
            for _ in range(copies if _GAP.search(japanese) else 1):
                chosen = {kind: rng.choice(fillers[kind]) for kind in _GAP.findall(japanese)}
                ja, en = (
                    text.format_map({kind: pair[side] for kind, pair in chosen.items()})
                    for side, text in enumerate((japanese, english))
                )
                yield ja, en[0].upper() + en[1:]
