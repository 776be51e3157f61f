"""Marian checkpoints in Hugging Face's form, such as OPUS-MT's, into model folders."""

from pathlib import Path

from yakusu.files import new_folder
from yakusu.models.marian.checkpoint import Checkpoint
from yakusu.models.marian.copying import find_stand_ins
from yakusu.models.marian.pieces import Pieces
from yakusu.models.marian.weights import read_network, read_shape
from yakusu.models.stepper import TorchStepper
from yakusu.models.storage import save_model


def import_model(source: str, out: Path, *, revision: str | None = None, int8: bool = True) -> None:
    with new_folder(out) as draft:
        checkpoint = Checkpoint(source, revision)
        # The small files can refuse a model before its weights are downloaded.
        shape, pieces = read_shape(checkpoint), Pieces(checkpoint)
        # Stand-ins take fixed ids, and only a working model can say which they should be.
        vocabularies, rows = pieces.renumbered()
        stand_ins = find_stand_ins(
            TorchStepper(read_network(checkpoint, shape, rows)), vocabularies
        )
        vocabularies, rows = pieces.renumbered(stand_ins)
        network = read_network(checkpoint, shape, rows)
        save_model(draft, network, vocabularies, (), checkpoint.credit(), int8=int8)
