"""Test BLEU against training time, for yakusu and Eole on the same corpus and cores.

Each yakusu point is a whole `yakusu train` command, with its vocabularies and its export. Eole's
points are checkpoints of one run, whose subwords are made beforehand. Finished runs are kept in
--out and are not repeated.
"""

import argparse
import json
import subprocess
from functools import partial
from pathlib import Path

from eole_peer import Eole
from matplotlib.figure import Figure
from sacrebleu import corpus_bleu
from timing import YAKUSU, report, timed

from yakusu import Translator
from yakusu.corpus import read_pairs

_CHECKPOINTS = 5


def run_eole(arguments, sources):
    eole = Eole(arguments.eole, arguments.out / "eole", arguments.threads)
    eole.prepare(read_pairs(arguments.corpus))
    every = eole.steps_in(arguments.minutes * 60) // _CHECKPOINTS
    for checkpoint, seconds in eole.train("run", every * _CHECKPOINTS, every):
        yield "Eole", seconds, eole.translate(checkpoint, sources)


def run_yakusu(minutes, arguments, sources):
    out = arguments.out / f"yakusu-{minutes:g}"
    options = ["--out", out, "--minutes", minutes, "--threads", arguments.threads]
    command = [YAKUSU, "train", arguments.corpus, *map(str, options), "--device", "cpu"]
    seconds, _ = timed(partial(subprocess.run, command, check=True))
    yield "yakusu", seconds, Translator(out, threads=arguments.threads).translate(sources)


def draw(rows, path):
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    for name in ("yakusu", "Eole"):
        own = [row for row in rows if row["Trainer"] == name]
        axes.plot([r["Minutes"] for r in own], [r["BLEU"] for r in own], marker="o", label=name)
    axes.set(xlabel="Minutes of training", ylabel="Test BLEU, beam 4", xlim=0, ylim=0)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("test")
    parser.add_argument("--eole", required=True, help="the program, in an environment of its own")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    sources, references = zip(*read_pairs(arguments.test), strict=True)
    runs = {"eole": run_eole} | {
        f"yakusu-{minutes:g}": partial(run_yakusu, minutes)
        for minutes in (arguments.minutes / 15, arguments.minutes / 5, arguments.minutes)
    }
    rows = []
    for name, run in runs.items():
        if not (record := arguments.out / f"{name}.json").exists():
            points = [
                (trainer, round(seconds / 60, 1), round(corpus_bleu(out, [references]).score, 2))
                for trainer, seconds, out in run(arguments, sources)
            ]
            record.write_text(json.dumps(points))
        columns = ("Trainer", "Minutes", "BLEU")
        rows += [dict(zip(columns, row, strict=True)) for row in json.loads(record.read_text())]
    draw(rows, arguments.out / "race.png")
    report({"BLEU against time": rows}, arguments.out / "race.json")


if __name__ == "__main__":
    main()
