"""A model in int8 beside its fp32 self, which its run's checkpoint holds, and its exact search."""

import argparse
from functools import partial
from pathlib import Path

from sacrebleu import corpus_bleu
from timing import report, timed

from yakusu import Translator
from yakusu.corpus import read_pairs
from yakusu.models import build
from yakusu.models.stepper import torch_engine
from yakusu.runtime.folder import ModelFolder, read_lexicon
from yakusu.training.run_folder import RunFolder


def in_fp32(run):
    folder = ModelFolder.open(run)
    network = build(folder.config).eval()
    network.load_state_dict(RunFolder(run).load()[1]["weights"])
    return Translator(torch_engine(network, folder.vocabularies(), read_lexicon(folder.path)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the --out folder of a finished `yakusu train`")
    parser.add_argument("test")
    parser.add_argument("--json")
    arguments = parser.parse_args()
    sources, references = zip(*read_pairs(arguments.test), strict=True)
    int8, rows = Translator(arguments.run), []
    ways = {
        "fp32, fast": in_fp32(arguments.run).details,
        "int8, greedy": partial(int8.details, beam=1),
    }
    ways |= {f"int8, {s}": partial(int8.details, search=s) for s in ("fast", "article", "exact")}
    for name, details in ways.items():
        seconds, results = timed(partial(details, sources))
        bleu = corpus_bleu([result.translation for result in results], [references])
        proved = sum(result.proved_best for result in results) / len(results)
        figures = {
            "BLEU": f"{bleu.score:.2f}",
            "Length": f"{bleu.ratio:.2f}",
            "Proved": f"{proved:.1%}",
        }
        rows.append({"Model, search": name, **figures, "Seconds": f"{seconds:.1f}"})
    report({"Precision and search": rows}, arguments.json)


if __name__ == "__main__":
    main()
