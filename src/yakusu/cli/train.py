"""`yakusu train`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from yakusu.cli import options
from yakusu.errors import YakusuError
from yakusu.extras import require

DEFAULT_MINUTES = 30


@click.command(epilog=options.CORPUS_HELP)
@options.corpora
@options.out
@click.option("--preset", metavar="transformer|lstm|lstm-attention", help="The network.")
@click.option(
    "--minutes", type=float, metavar="M", help=f"The run's total time. [default: {DEFAULT_MINUTES}]"
)
@click.option("--dev", metavar="FILE", help="Pairs to validate on. [default: held out of CORPUS]")
@click.option("--from", "start_from", metavar="MODEL", help="Adapt a model folder, or `bundled`.")
@click.option("--teacher", metavar="MODEL", help="Learn its translations of CORPUS's Japanese.")
@click.option(
    "--weight", type=float, multiple=True, metavar="W",
    help="How often to meet a corpus; once for each, in order.",
)  # fmt: skip
@options.reading
@options.training
def train(
    corpora: tuple[str, ...],
    out: Path,
    minutes: float | None,
    steps: int | None,
    dev: str | None,
    weight: tuple[float, ...],
    columns: str | None,
    encoding: str | None,
    **choices: Any,
) -> None:
    """Train a model on Japanese-English pairs. The same command again resumes.

    Example: yakusu train pairs.tsv --out my-model --minutes 30
    """
    require("train", "training")
    # The clock starts before PyTorch is imported, since the budget is the whole command's.
    from yakusu.training.budget import Budget

    budget = Budget(DEFAULT_MINUTES if minutes is None and steps is None else minutes, steps)
    from yakusu.corpus import distinct_corpora, read_pairs

    if not all(0 < share <= 1000 for share in weight):
        raise YakusuError("--weight must be above 0 and at most 1000")
    names = distinct_corpora(corpora)
    weights = weight or [1.0] * len(names)
    if len(weights) != len(names):
        raise YakusuError(f"give --weight once for each of the {len(names)} corpora")
    dropped: Counter[str] = Counter()
    pairs = [read_pairs(n, columns=columns, encoding=encoding, dropped=dropped) for n in names]
    dev_pairs = read_pairs(dev, columns=columns, encoding=encoding) if dev else []

    from yakusu.training.job import Job
    from yakusu.training.preparation import Corpus

    job = Job(
        [*map(Corpus, pairs, weights)], out, budget, dev=dev_pairs, dropped=dropped, **choices
    )
    del pairs  # so that the job can free them
    job.run()
