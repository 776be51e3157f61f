"""Dev BLEU during training."""

from collections.abc import Sequence

from sacrebleu import BLEU

from yakusu.corpus.table import Pair
from yakusu.models.base import Network
from yakusu.models.stepper import torch_engine
from yakusu.text.lexicon import Lexicon
from yakusu.text.vocabulary import Vocabularies
from yakusu.translator import Translator


def dev_bleu(
    network: Network, vocabularies: Vocabularies, lexicon: Lexicon | None, dev: Sequence[Pair]
) -> float:
    """With greedy search, which is quick and ranks checkpoints as a beam would."""
    translator = Translator(torch_engine(network, vocabularies, lexicon), beam=1)
    outputs = [result.translation for result in translator.details(ja for ja, _ in dev)]
    return BLEU(force=True).corpus_score(outputs, [[english for _, english in dev]]).score
