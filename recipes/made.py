"""Writing made pairs, less any that a model will be judged on."""

import argparse
import json
from pathlib import Path

from yakusu.corpus import read_pairs, source_key
from yakusu.text.layout import lay_out

CASES = Path(__file__).parent.parent / "tests/text/cases.jsonl"


def parse_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("dictionaries", type=Path, help="holds edict, enamdict and wn-data-jpn.tab")
    parser.add_argument("out", type=Path)
    return parser.parse_args()


def _held_out(data):
    """No sentence of a dev set, a test set or the project's own cases may be taught."""
    sets = [path for name in ("dev", "test", "devtest") for path in data.glob(f"*/{name}.tsv")]
    cases = [json.loads(line)["input"] for line in CASES.read_text("utf-8").split("\n") if line]
    sentences = [sentence.text for case in cases for sentence in lay_out(case).sentences]
    sources = [japanese for path in sets for japanese, _ in read_pairs(path)]
    return set(map(source_key, [*cases, *sentences, *sources]))


def write_unseen(made, data, out):
    unseen = _held_out(data)
    out.mkdir(parents=True, exist_ok=True)
    for name, pairs in made.items():
        lines = (f"{ja}\t{en}\n" for ja, en in pairs if source_key(ja) not in unseen)
        (out / f"{name}.tsv").write_text("".join(lines), "utf-8")
