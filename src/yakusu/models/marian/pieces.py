"""Marian's vocabularies, renumbered as ours.

Marian cuts text with SentencePiece, and takes the ids from `vocab.json`. Here the SentencePiece
models are rewritten to give the ids themselves, and the weights' rows are moved to match.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from yakusu.errors import YakusuError
from yakusu.models.marian.checkpoint import Checkpoint
from yakusu.text.script import has_japanese
from yakusu.text.slots import SLOTS
from yakusu.text.vocabulary import Vocabularies, Vocabulary

Piece = ModelProto.SentencePiece

_SPECIAL = {"<pad>": Piece.CONTROL, "<unk>": Piece.UNKNOWN, "</s>": Piece.CONTROL}
_JAPANESE, _ENGLISH = {"ja", "jpn", "jap", "mul"}, {"en", "eng"}


class Rows(NamedTuple):
    """For each of our ids, the checkpoint's row, or None for a piece that it does not know."""

    source: list[int | None]
    target: list[int | None]


class Pieces:
    def __init__(self, checkpoint: Checkpoint) -> None:
        settings = {}
        if checkpoint.find("tokenizer_config.json"):
            settings = checkpoint.json("tokenizer_config.json")
        target_ids = "target_vocab.json" if settings.get("separate_vocabs") else "vocab.json"
        self._source = _Side(checkpoint, "source.spm", "vocab.json")
        self._target = target = _Side(checkpoint, "target.spm", target_ids)
        _check_languages(checkpoint.name, settings, self._source)
        # The model may write any of its rows, though the English side cuts text into only some.
        own_bytes = (text for text, piece in target.pieces.items() if piece.type == Piece.BYTE)
        target.pieces = {
            text: target.pieces.get(text) or Piece(piece=text, type=Piece.UNUSED)
            for text in filter(None, [*target.ids, *own_bytes])
        }

    def renumbered(self, stand_ins: Sequence[tuple[str, str]] = ()) -> tuple[Vocabularies, Rows]:
        source, source_rows = self._source.reordered([read for read, _ in stand_ins])
        target, target_rows = self._target.reordered([written for _, written in stand_ins])
        # Text is cut as Marian cuts it, so a source piece without a row reads as unknown.
        source_rows = [self._source.ids["<unk>"] if row is None else row for row in source_rows]
        return Vocabularies(source, target), Rows(source_rows, target_rows)


class _Side:
    def __init__(self, checkpoint: Checkpoint, model_file: str, ids_file: str) -> None:
        self.ids: dict[str, int] = checkpoint.json(ids_file)
        if not (
            self.ids.keys() >= {"<unk>", "</s>"} and set(map(type, self.ids.values())) == {int}
        ):
            raise YakusuError(f"{ids_file} of {checkpoint.name} is not a Marian vocabulary")
        with checkpoint.reading(model_file) as path:
            self.model = ModelProto.FromString(Vocabulary(path.read_bytes()).proto)
        self.pieces = {
            piece.piece: piece
            for piece in self.model.pieces
            if piece.type not in (Piece.CONTROL, Piece.UNKNOWN)
        }

    def reordered(self, stand_ins: list[str]) -> tuple[Vocabulary, list[int | None]]:
        first = {text: Piece(piece=text, type=kind) for text, kind in _SPECIAL.items()}
        first |= {slot: Piece(piece=slot, type=Piece.USER_DEFINED) for slot in SLOTS}
        first |= {text: self.pieces[text] for text in stand_ins}
        pieces = first | {text: piece for text, piece in self.pieces.items() if text not in first}
        model = ModelProto(normalizer_spec=self.model.normalizer_spec, pieces=pieces.values())
        model.trainer_spec.model_type = self.model.trainer_spec.model_type
        model.trainer_spec.byte_fallback = self.model.trainer_spec.byte_fallback
        return Vocabulary(model.SerializeToString()), [self.ids.get(text) for text in pieces]


def _check_languages(name: str, settings: dict[str, Any], source: _Side) -> None:
    stated = [str(settings.get(key) or "?") for key in ("source_lang", "target_lang")]
    for code, wanted in zip(stated, (_JAPANESE, _ENGLISH), strict=True):
        if not {"?", *wanted}.intersection(re.split("[-_+]", code.lower())):
            raise YakusuError(f"{name} translates {' to '.join(stated)}, not Japanese to English")
    if not any(map(has_japanese, source.pieces)):
        raise YakusuError(f"{name} does not translate Japanese: its source.spm has none")
