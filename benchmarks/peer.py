"""CTranslate2 on an exported model, from raw text to finished text.

It gets yakusu's own text preparation, so that the two engines read the same tokens.
"""

from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

from yakusu.runtime.folder import read_lexicon
from yakusu.search.strategies import Options
from yakusu.text.layout import lay_out
from yakusu.text.slots import SLOT
from yakusu.text.vocabulary import Vocabularies


class Peer:
    def __init__(self, folder, inter_threads=1, intra_threads=1):
        self.engine = ctranslate2.Translator(
            str(folder),
            compute_type="int8",
            inter_threads=inter_threads,
            intra_threads=intra_threads,
        )
        self.source = SentencePieceProcessor(str(Path(folder, "source.spm")))
        self.target = SentencePieceProcessor(str(Path(folder, "target.spm")))
        self.imported = Vocabularies.read(Path(folder)).imported
        self.lexicon = read_lexicon(Path(folder))

    def translate(self, lines, beam=4, batch_size=32, max_length=None):
        layouts = [lay_out(line) for line in lines]
        sentences = [sentence for layout in layouts for sentence in layout.sentences]
        if self.imported:
            sentences = [sentence.showing_all() for sentence in sentences]
        elif self.lexicon:
            sentences = list(map(self.lexicon.mark, sentences))
        pieces = [self.source.encode(sentence.masked(), out_type=str) for sentence in sentences]
        longest = max(map(len, pieces), default=0)
        results = self.engine.translate_batch(
            pieces,
            beam_size=beam,
            max_batch_size=batch_size,
            max_decoding_length=Options(max_length=max_length).length_limit(longest + 1),
        )
        outputs = iter(map(self._finish, sentences, results))
        return [layout.join([next(outputs) for _ in layout.sentences]) for layout in layouts]

    def _finish(self, sentence, result):
        # CTranslate2 cannot be held to the sentence's slots, so a stray one is left out.
        text, slots = self.target.decode(result.hypotheses[0]), sentence.slots
        return sentence.restore(SLOT.sub(lambda slot: slot[0] * (slot[0] in slots), text))
