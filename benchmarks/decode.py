"""yakusu beside CTranslate2 int8: the same weights, cores and sentences, raw text to finished text.

The peer's batch size and threads are swept on the dev sets, and the test sets are then timed.
"""

import argparse
import math
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from peer import Peer
from sacrebleu import corpus_bleu, corpus_chrf
from timing import YAKUSU, distinct_pairs, fastest, in_turns, report, spread, timed, watch

from yakusu import Translator
from yakusu.hardware import usable_cores

PEER, OURS, UNPRUNED = "CTranslate2", "yakusu", "yakusu, no pruning"
# Where PyTorch is installed, CTranslate2 would import it, which a minimal script need not pay for.
NO_TORCH = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None\n"
MINIMAL_SCRIPT = f"""{NO_TORCH}import ctranslate2, sentencepiece
folder, text = sys.argv[1:]
source, target = (sentencepiece.SentencePieceProcessor(f"{{folder}}/{{side}}.spm")
                  for side in ("source", "target"))
engine = ctranslate2.Translator(folder, compute_type="int8", intra_threads=1)
result = engine.translate_batch([source.encode(text, out_type=str)], beam_size=4)
print(target.decode(result[0].hypotheses[0]))
"""
PEER_IN_BULK = f"""{NO_TORCH}from peer import Peer
folder, inter, intra, batch, beam = sys.argv[1], *map(int, sys.argv[2:])
Peer(folder, inter, intra).translate(sys.stdin.read().split("\\n"), beam, batch)
"""


class Race:
    def __init__(self, model, export, rounds):
        self.model, self.export, self.rounds = model, export, rounds
        self.ours, cores = Translator(model), usable_cores()
        threads = {(cores, 1), (1, cores), (1, 1)}
        self.peers = {setting: Peer(export, *setting) for setting in threads}

    def bulk(self, work, dev, test, beam):
        sample, sources = [ja for ja, _ in dev], [ja for ja, _ in test]
        threads, batch = fastest(
            {
                (threads, batch): partial(peer.translate, sample, beam, batch)
                for threads, peer in self.peers.items()
                for batch in ((8, 16, 32, 64, 128) if beam == 1 else (4, 8, 16, 32, 64))
                if math.prod(threads) == usable_cores()
            }
        )
        works = {
            PEER: partial(self.peers[threads].translate, sources, beam, batch),
            OURS: partial(self.ours.translate, sources, beam=beam),
        }
        if beam > 1:
            works[UNPRUNED] = partial(works[OURS], margin=math.inf)
        self.ours.translate(sample, beam=beam)
        seconds, outputs = in_turns(works, self.rounds)
        memory = self._peak_memory(sources, beam, [*threads, batch])
        for name, times in seconds.items():
            bleu = corpus_bleu(outputs[name], references := [[en for _, en in test]])
            yield {
                "Work": work,
                "Engine": name + f" ({threads[0]}x{threads[1]}, {batch})" * (name == PEER),
                "Sentences/s": spread([len(test) / time for time in times]),
                "Ratio": spread(np.divide(seconds[PEER], times), 2),
                "BLEU": f"{bleu.score:.2f}",
                "chrF": f"{corpus_chrf(outputs[name], references).score:.2f}",
                "Words": f"{bleu.sys_len:,}",
                "Peak MB": memory.get(name, ""),
            }

    def one_at_a_time(self, dev, test):
        def each(translate, pairs):
            return [timed(partial(translate, [source]))[0] * 1000 for source, _ in pairs]

        threads = fastest({t: partial(each, p.translate, dev) for t, p in self.peers.items()})
        engines = {PEER: self.peers[threads].translate, OURS: self.ours.translate}
        rounds = [{name: each(e, test) for name, e in engines.items()} for _ in range(self.rounds)]
        for label, percent in (("median", 50), ("95th percentile", 95)):
            times = {name: [np.percentile(r[name], percent) for r in rounds] for name in engines}
            yield _latency_row(f"One sentence, beam 4, {label}", times)

    def whole_process(self, text):
        commands = {
            PEER: [sys.executable, "-c", MINIMAL_SCRIPT, self.export, text],
            OURS: [YAKUSU, "translate", "--model", self.model, text],
        }
        run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
        seconds, _ = in_turns({n: partial(run, c) for n, c in commands.items()}, 4 * self.rounds)
        return _latency_row(
            "A whole process", {n: np.multiply(s, 1000) for n, s in seconds.items()}
        )

    def _peak_memory(self, sources, beam, peer_settings):
        commands = {
            PEER: [sys.executable, "-c", PEER_IN_BULK, self.export, *peer_settings, beam],
            OURS: [YAKUSU, "translate", "--model", self.model, "--beam", beam],
        }
        (lines := Path(self.export, "lines.txt")).write_text("\n".join(sources), "utf-8")
        peaks = {}
        for name, command in commands.items():
            with lines.open() as stdin:
                _, peaks[name] = watch([*map(str, command)], stdin=stdin, cwd=Path(__file__).parent)
        return peaks


def _latency_row(work, times):
    columns = {f"{name}, ms": spread(values, 2) for name, values in times.items()}
    ratio = statistics.median(times[PEER]) / statistics.median(times[OURS])
    return {"Work": work, **columns, "Ratio": f"{ratio:.2f}"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds tatoeba, kyoto and alt, with dev and test")
    parser.add_argument("--model", default="bundled", type=_model)
    parser.add_argument(
        "--marian",
        metavar="FOLDER|random",
        help="race a Marian checkpoint instead, with transformers too",
    )
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--json", default="decode.json")
    arguments = parser.parse_args()

    def sets(*names):
        dev, test = (
            [arguments.data / n / f"{s}.tsv" for n in names] for s in ("dev", arguments.split)
        )
        return distinct_pairs(dev), distinct_pairs(test)

    (short_dev, short), (long_dev, long) = sets("tatoeba"), sets("kyoto", "alt")
    if arguments.marian:
        from marian import race_marian

        rows = race_marian(arguments.marian, arguments.data, short_dev, short, arguments.rounds)
        report({"An imported model, beam 4": rows}, arguments.json)
        return
    with tempfile.TemporaryDirectory() as export:
        subprocess.run([YAKUSU, "export", "--model", arguments.model, "--out", export], check=True)
        race = Race(arguments.model, export, arguments.rounds)
        bulk = [
            *race.bulk("Short, beam 4", short_dev[::2], short, 4),
            *race.bulk("Long, beam 4", long_dev[::5], long, 4),
            *race.bulk("Short, greedy", short_dev[::2], short, 1),
            *race.bulk("Long, greedy", long_dev[::5], long, 1),
        ]
        latency = [
            *race.one_at_a_time(short_dev[:100], short[::8]),
            race.whole_process(short[0][0]),
        ]
    report({"In bulk": bulk, "Latency": latency}, arguments.json)


def _model(name):
    return name if name == "bundled" else str(Path(name).resolve())


if __name__ == "__main__":
    main()
