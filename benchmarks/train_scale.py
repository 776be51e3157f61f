"""The start-up time and peak memory of `yakusu train`, on a corpus and on ten times as much."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from safetensors import safe_open
from timing import YAKUSU, report, watch

from yakusu.corpus import read_pairs

# Each copy opens with other words, since training drops duplicates.
OPENINGS = [
    ("", ""), ("でも、", "But "), ("そして、", "And "), ("だから、", "So "), ("今、", "Now "),
    ("実は、", "In fact, "), ("多分、", "Maybe "), ("ほら、", "Look, "), ("はい、", "Yes, "),
    ("いや、", "No, "),
]  # fmt: skip


def measure(pairs, copies, folder):
    corpus, out = folder / f"{copies}.tsv", folder / f"model-{copies}"
    with corpus.open("w", encoding="utf-8") as file:
        for japanese, english in OPENINGS[:copies]:
            file.writelines(f"{japanese}{ja}\t{english}{en}\n" for ja, en in pairs)
    command = [YAKUSU, "train", corpus, "--out", out, "--steps", "40", "--minutes", "30"]
    # A run of a few steps would choose small settings, so those of a half-hour one are given.
    (config := folder / "usual.toml").write_text(
        "source_vocabulary = 8000\ntarget_vocabulary = 6000\nbatch_tokens = 1024\n"
        "vocabulary_sample = 100000\n"
    )
    _, peak = watch([*command, "--config", config, "--threads", "1"], stderr=subprocess.DEVNULL)
    with safe_open(out / "training/checkpoint.safetensors", "np") as checkpoint:
        start_up = json.loads(checkpoint.metadata()["position"])["first_step_at"]
    return {"Pairs": f"{copies * len(pairs):,}", "Start-up, s": f"{start_up:.0f}", "Peak MB": peak}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--json")
    arguments = parser.parse_args()
    pairs = read_pairs(arguments.corpus)
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(pairs, copies, Path(folder)) for copies in (1, len(OPENINGS))]
    report({"Training's start-up": rows}, arguments.json)


if __name__ == "__main__":
    main()
