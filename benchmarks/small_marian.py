"""Trains a small Marian checkpoint with transformers, for `decode.py --marian`."""

import argparse
import random
import sys
from pathlib import Path

import torch

from yakusu.corpus import read_pairs
from yakusu.training.learner import fast_dtype
from yakusu.training.tuning import tune_process

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from marian_checkpoints import new_model, train, write_tokenizer

_BATCH = 96


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=3000)
    arguments = parser.parse_args()
    tune_process()
    pairs = [pair for pair in read_pairs(arguments.corpus) if len(pair[1]) < 60]
    tokenizer = write_tokenizer(arguments.out, pairs[::8], 3000, separate=True)
    pairs.sort(key=lambda pair: (len(pair[1]) // 4, len(pair[0])))
    batches = [pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH)]
    batches *= arguments.steps // len(batches) + 1
    random.Random(0).shuffle(batches)
    model = new_model(tokenizer, width=128, layers=2, heads=4, init_std=0.05)
    native = fast_dtype(torch.device("cpu")) == torch.bfloat16
    # Without its cache, autocast sees each step's new weights.
    with torch.autocast("cpu", enabled=native, cache_enabled=False):
        train(model, tokenizer, batches[: arguments.steps], 0.003)
    model.save_pretrained(arguments.out)


if __name__ == "__main__":
    main()
