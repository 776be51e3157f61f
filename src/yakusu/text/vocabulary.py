"""Subwords: text to token ids and back."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from yakusu.text.slots import SLOT, SLOTS

PAD, UNKNOWN, EOS = 0, 1, 2
SLOT_IDS = range(3, 3 + len(SLOTS))
_WORTH_THREADS = 100

# Byte pieces can spell a line break, or half a character.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffd⁇]")
_SLOT_IN_WORD = re.compile(rf'(?<=[^(\["“$#/-])(?={SLOT.pattern})')
_BYTE = re.compile("<0x..>")


class Vocabulary:
    def __init__(self, proto: bytes) -> None:
        self.proto = proto
        self._processor = SentencePieceProcessor(model_proto=proto)
        # Our own have bytes after the slots. An imported one has `runtime.stand_ins` there.
        self.imported = len(self) > SLOT_IDS.stop and self.piece(SLOT_IDS.stop) != "<0x00>"

    @classmethod
    def learn(cls, sentences: Sequence[str], size: int, *, spaced: bool, threads: int) -> Self:
        """About `size` pieces at most, for a language with spaces or without."""
        # The trainer fails unless each character has room, beside the bytes and the slots.
        size = max(size, len(set("".join(sentences))) + 256 + len(SLOTS) + 8)
        proto = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=iter(sentences),
            model_writer=proto,
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=0.9998,
            # With bytes to fall back on, no character is unknown, now or when fine-tuning.
            byte_fallback=True,
            # Our own pipeline has normalised the source, and the target must stay as written.
            normalization_rule_name="identity",
            add_dummy_prefix=spaced,
            user_defined_symbols=SLOTS,
            pad_id=PAD,
            unk_id=UNKNOWN,
            eos_id=EOS,
            bos_id=-1,
            num_threads=threads,
            minloglevel=2,
        )
        return cls(proto.getvalue())

    def __len__(self) -> int:
        return len(self._processor)

    def encode(self, text: str) -> list[int]:
        """Token ids, with EOS at the end."""
        return [*self._processor.encode(text), EOS]

    def encode_all(self, texts: list[str], threads: int) -> list[list[int]]:
        if len(texts) < _WORTH_THREADS:
            return [self.encode(text) for text in texts]
        return self._processor.encode(texts, add_eos=True, num_threads=threads)

    def decode(self, ids: Sequence[int]) -> str:
        text = _UNPRINTABLE.sub("", self._processor.decode(list(ids)))
        if self.imported:
            text = _SLOT_IN_WORD.sub(" ", text)  # a stand-in's piece holds the space before it
        return " ".join(text.split())

    def blanks(self) -> list[int]:
        """The tokens that show nothing by themselves: the space, and bytes but for ASCII's."""
        pieces = [f"<0x{byte:02X}>" for byte in range(256) if not 0x20 < byte < 0x7F]
        return [self.token(piece) for piece in ("▁", *pieces)]

    def byte_lengths(self, text: str) -> list[int]:
        """How much of the text's UTF-8 each of its tokens covers."""
        # As a string, even an unknown piece is the text that it stands for.
        pieces = [piece.replace("▁", " ") for piece in self._processor.encode(text, out_type=str)]
        pieces[0] = pieces[0].lstrip()  # an imported vocabulary puts a space before the text
        return [1 if _BYTE.fullmatch(piece) else len(piece.encode()) for piece in pieces]

    def piece(self, token: int) -> str:
        return self._processor.id_to_piece(token)

    def token(self, piece: str) -> int:
        return self._processor.piece_to_id(piece)


class Vocabularies(NamedTuple):
    source: Vocabulary
    target: Vocabulary

    @property
    def imported(self) -> bool:
        """Whether the model was trained elsewhere, and so was never taught slots."""
        return self.target.imported

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(*(Vocabulary((folder / f"{side}.spm").read_bytes()) for side in cls._fields))

    def write(self, folder: Path) -> None:
        for side, vocabulary in zip(self._fields, self, strict=True):
            (folder / f"{side}.spm").write_bytes(vocabulary.proto)
