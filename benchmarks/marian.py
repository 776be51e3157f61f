"""A Marian checkpoint in yakusu, CTranslate2 and transformers: `decode.py DATA --marian FOLDER`.

`--marian random` makes one of opus-mt-ja-en's size. Random weights say nothing about pruning, so
it is then turned off, and every engine is made to write the same number of tokens.
"""

import math
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import torch
from peer import Peer
from sacrebleu import corpus_bleu
from timing import fastest, in_turns, spread
from transformers import MarianMTModel

from yakusu import Translator
from yakusu.corpus import read_pairs
from yakusu.hardware import usable_cores
from yakusu.models.marian import import_model
from yakusu.runtime.ctranslate2 import export_ctranslate2
from yakusu.runtime.folder import ModelFolder
from yakusu.text.layout import lay_out

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from marian_checkpoints import generate, new_model, read_tokenizer, write_tokenizer

_FORCED_STEPS = 10
_RANDOM_SENTENCES = 128


def race_marian(checkpoint, data, dev, test, rounds):
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        folder, steps, sample = Path(scratch), None, [ja for ja, _ in dev[::10]]
        if checkpoint == "random":
            checkpoint, steps, sample = _random(folder / "hf", data), _FORCED_STEPS, sample[:64]
            # They would lose every number too, and yakusu alone would then try again.
            test = [pair for pair in test if _is_plain(pair[0])][:_RANDOM_SENTENCES]
        sources, references = map(list, zip(*test, strict=True))
        works = _engines(checkpoint, folder, sample, steps)
        seconds, outputs = in_turns({n: partial(w, sources) for n, w in works.items()}, rounds)
    peer, library, *_ = seconds.values()
    return [
        {
            "Engine": name,
            "Sentences/s": spread([len(test) / time for time in times], 1),
            "Against CTranslate2": spread(np.divide(peer, times), 2),
            "Against transformers": spread(np.divide(library, times), 2),
            "BLEU": "" if steps else f"{corpus_bleu(outputs[name], [references]).score:.2f}",
        }
        for name, times in seconds.items()
    ]


def _engines(checkpoint, folder, sample, steps):
    import_model(str(checkpoint), folder / "ours")
    export_ctranslate2(ModelFolder.open(folder / "ours"), folder / "ct2")
    peers = {t: Peer(folder / "ct2", *t) for t in {(usable_cores(), 1), (1, usable_cores())}}
    peer = {
        f"CTranslate2 int8 ({inter}x{intra}, {batch})": partial(
            peers[inter, intra].translate, batch_size=batch, max_length=steps
        )
        for inter, intra in peers
        for batch in (8, 16, 32, 64)
    }
    model = MarianMTModel.from_pretrained(checkpoint), read_tokenizer(checkpoint)
    library = {
        f"transformers fp32 ({batch})": partial(_in_batches, *model, batch, steps)
        for batch in (16, 32, 64)
    }
    works = {}
    for settings in (peer, library):
        best = fastest({name: partial(work, sample) for name, work in settings.items()})
        works[best] = settings[best]
    ours = partial(Translator(folder / "ours").translate, max_length=steps)
    ours(sample)
    if steps:
        label = f"yakusu int8 (random weights, no pruning, {steps} steps each)"
        return works | {label: partial(ours, margin=math.inf)}
    import_model(str(checkpoint), folder / "fp32", int8=False)
    return works | {
        "yakusu int8": ours,
        "yakusu int8, no pruning": partial(ours, margin=math.inf),
        "yakusu fp32": Translator(folder / "fp32").translate,
    }


def _in_batches(model, tokenizer, size, steps, sources):
    order, found = sorted(sources, key=len), {}
    for start in range(0, len(order), size):
        batch, limit = order[start : start + size], (steps or 60) + 1  # it counts the start
        outputs = generate(model, tokenizer, batch, num_beams=4, max_length=limit)
        found |= zip(batch, outputs, strict=True)
    return [found[source] for source in sources]


def _is_plain(text):
    sentences = lay_out(text).sentences
    return len(sentences) == 1 and not sentences[0].spans


@torch.no_grad()
def _random(folder, data):
    pairs = read_pairs(data / "tatoeba/train.tsv.xz")[::5]
    tokenizer = write_tokenizer(folder, pairs, 32_000, total=60_716)
    model = new_model(tokenizer, width=512, layers=6, heads=8)
    model.final_logits_bias[0, tokenizer.eos_token_id] = -100  # so that no hypothesis ends early
    model.save_pretrained(folder)
    return folder
