"""Eole, the successor to OpenNMT-py, training a Transformer of yakusu's default shape."""

import json
import os
import subprocess
import time
from collections import Counter

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

TRAINING = {
    "world_size": 1,
    "num_workers": 0,
    "batch_type": "tokens",
    "batch_size": 2048,
    "bucket_size": 262_144,
    "normalization": "tokens",
    "optim": "adam",
    "adam_beta2": 0.98,
    "learning_rate": 0.001,
    "decay_method": "cosine",
    "warmup_steps": 300,
    "max_grad_norm": 1,
    "label_smoothing": 0.1,
    "dropout": [0.0],
    "attention_dropout": [0.0],
    "param_init_method": "xavier_uniform",
    # Over twice the steps of fp32 where the processor has bfloat16, and a little more than AMP's.
    "compute_dtype": "bf16",
    "use_amp": False,
    "valid_steps": 10**9,
    "keep_checkpoint": 100,
}
MODEL = {
    "architecture": "transformer",
    "hidden_size": 256,
    "heads": 4,
    "transformer_ff": 1024,
    "share_decoder_embeddings": True,
    "encoder": {"layers": 3},
    "decoder": {"layers": 2},
    "embeddings": {"word_vec_size": 256, "position_encoding_type": "SinusoidalInterleaved"},
}
_PIECES = {"ja": 8000, "en": 6000}
_TRIAL_STEPS = 50


class Eole:
    def __init__(self, program, folder, threads):
        self.program, self.folder = program, folder
        self.environment = os.environ | {"OMP_NUM_THREADS": str(threads)}

    def prepare(self, pairs):
        """Subwords and vocabularies, which are not counted in its time."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for (side, size), lines in zip(_PIECES.items(), zip(*pairs, strict=True), strict=True):
            SentencePieceTrainer.train(
                sentence_iterator=iter(lines),
                model_prefix=self.folder / side,
                vocab_size=size,
                minloglevel=2,
            )
            counts = Counter(piece for line in self._write(side, "train", lines) for piece in line)
            rows = (f"{piece}\t{count}\n" for piece, count in counts.most_common())
            (self.folder / f"{side}.counts").write_text("".join(rows), "utf-8")

    def steps_in(self, seconds):
        """Its schedule is in steps, so a short run finds how many fill the time."""
        (_, first), (_, second) = self.train("trial", 2 * _TRIAL_STEPS, _TRIAL_STEPS)
        each = (second - first) / _TRIAL_STEPS
        return round((seconds - first) / each) + _TRIAL_STEPS

    def train(self, name, steps, every):
        """Each checkpoint, with the seconds after which it was written."""
        schedule = {"model_path": name, "train_steps": steps, "save_checkpoint_steps": every}
        config = {
            "data": {"corpus": {"path_src": "train.ja", "path_tgt": "train.en"}},
            "src_vocab": "ja.counts",
            "tgt_vocab": "en.counts",
            "seed": 1,
            "training": TRAINING | schedule,
            "model": MODEL,
        }
        (self.folder / f"{name}.yaml").write_text(json.dumps(config))  # JSON is YAML too
        start = time.time()
        self._run("train", "-config", f"{name}.yaml")
        saved = (self.folder / name / f"step_{step}" for step in range(every, steps + 1, every))
        return [(path, path.stat().st_mtime - start) for path in saved]

    def translate(self, checkpoint, sources):
        self._write("ja", "test", sources)
        options = "-beam_size 4 -max_length 60 -compute_dtype fp32 -self_attn_backend pytorch"
        files = ["-model_path", checkpoint.resolve(), "-src", "test.ja", "-output", "test.en"]
        self._run("predict", *files, *options.split())
        lines = (self.folder / "test.en").read_text("utf-8").split("\n")[:-1]
        return self._subwords("en").decode([line.split(" ") for line in lines])

    def _subwords(self, side):
        return SentencePieceProcessor(str(self.folder / f"{side}.model"))

    def _write(self, side, name, lines):
        pieces = self._subwords(side).encode(list(lines), out_type=str)
        text = "".join(" ".join(line) + "\n" for line in pieces)
        (self.folder / f"{name}.{side}").write_text(text, "utf-8")
        return pieces

    def _run(self, *arguments):
        with (self.folder / "log.txt").open("a") as log:
            options = {"cwd": self.folder, "env": self.environment, "stdout": log, "stderr": log}
            subprocess.run([self.program, *arguments], check=True, **options)
