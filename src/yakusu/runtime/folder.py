"""Model folders: their files, and the manifest that describes them."""

import json
import os
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from yakusu.config import ModelConfig
from yakusu.errors import YakusuError
from yakusu.text.lexicon import Lexicon
from yakusu.text.vocabulary import Vocabularies

FORMAT = 2
# The version of the normalising and the slots that a model is trained with.
TEXT_PIPELINE = 1

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
ENCODER_GRAPH = "encoder.onnx"
STEP_GRAPH = "step.onnx"
FILES = ("source.spm", "target.spm", WEIGHTS, ENCODER_GRAPH, STEP_GRAPH)
LEXICON = "lexicon.tsv"  # which only some models have

BUNDLED = Path(__file__).parent.parent / "bundled"

ModelName = str | os.PathLike[str] | None


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 16):  # small blocks stay in the cache, and need no new pages
            checksum = zlib.crc32(block, checksum)
    return checksum


def files_in(folder: Path) -> list[str]:
    """Those that a manifest covers."""
    return [*FILES, LEXICON] if (folder / LEXICON).exists() else [*FILES]


def read_lexicon(folder: Path) -> Lexicon | None:
    return Lexicon((folder / LEXICON).read_bytes()) if (folder / LEXICON).exists() else None


def write_lexicon(folder: Path, lexicon: Lexicon | None) -> None:
    if lexicon:
        (folder / LEXICON).write_bytes(lexicon.table)


def write_manifest(folder: Path, config: ModelConfig, about: dict[str, Any]) -> None:
    manifest = {
        "format": FORMAT,
        "text_pipeline": TEXT_PIPELINE,
        "model": asdict(config),
        "about": about,
        "crc32": {name: _checksum(folder / name) for name in files_in(folder)},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: ModelConfig
    about: dict[str, Any]
    checksum: int  # of the weights

    @classmethod
    def open(cls, name: ModelName) -> Self:
        """The folder at a path, checked whole. None and "bundled" name the bundled model."""
        path = BUNDLED if name is None or name == "bundled" else Path(name).expanduser()
        if not path.is_dir():
            raise YakusuError(f"there is no model folder at {path}")
        if not (path / MANIFEST).is_file():
            unfinished = (path / "training").is_dir()
            why = "its training has not finished" if unfinished else f"it has no {MANIFEST}"
            raise YakusuError(f"{path} is not a model folder: {why}")
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT or manifest["text_pipeline"] > TEXT_PIPELINE:
                raise YakusuError(f"{path} was made by a newer yakusu; upgrade to use it")
            listed = manifest["crc32"]
            checksums = {file: listed[file] for file in FILES}
            if LEXICON in listed or LEXICON in files_in(path):
                checksums[LEXICON] = listed.get(LEXICON)
            config = ModelConfig(**manifest["model"])
            folder = cls(path.absolute(), config, manifest["about"], checksums[WEIGHTS])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise YakusuError(f"the model in {path} is damaged: {MANIFEST} is unreadable") from None
        for file, checksum in checksums.items():
            if not (path / file).is_file() or _checksum(path / file) != checksum:
                raise YakusuError(f"the model in {path} is damaged: {file} is missing or altered")
        return folder

    def vocabularies(self) -> Vocabularies:
        return Vocabularies.read(self.path)
