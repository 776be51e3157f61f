"""Writing a run's network as the model folder that holds the run."""

import shutil
from typing import Any

import numpy as np

from yakusu.models.base import Network
from yakusu.models.storage import save_model
from yakusu.runtime.folder import LEXICON, MANIFEST, files_in, read_lexicon
from yakusu.search.types import Request
from yakusu.text.vocabulary import PAD, Vocabularies
from yakusu.training.examples import Examples
from yakusu.training.run_folder import RunFolder

_CALIBRATION_SENTENCES = 96


def publish(
    folder: RunFolder,
    network: Network,
    vocabularies: Vocabularies,
    examples: Examples,
    about: dict[str, Any],
    seed: int,
) -> None:
    picks = np.random.default_rng(seed).choice(len(examples), _CALIBRATION_SENTENCES)
    samples = [
        Request(source[source != PAD].tolist(), int((target != PAD).sum()) + 2)
        for source, target in zip(*examples.batch(picks), strict=True)
    ]
    draft = folder.path / "export"
    shutil.rmtree(draft, ignore_errors=True)
    save_model(draft, network, vocabularies, samples, about, lexicon=read_lexicon(folder.path))
    (folder.out / LEXICON).unlink(missing_ok=True)  # one may have been added to the last export
    # The manifest goes last, and its checksums tell a half-moved model from a whole one.
    for name in (*files_in(draft), MANIFEST):
        (draft / name).replace(folder.out / name)
    draft.rmdir()
