"""From log-probabilities [N, V] to the few continuations that could win a place in a beam."""

from collections.abc import Iterable, Sequence

import numpy as np

from yakusu.search.types import Floats, Ints, Row

Candidate = tuple[int, float, int, int]  # its sentence, its cost, the row that it extends, a token

_CROWD = 4  # candidates a row, past which NumPy thins them out faster than Python sorts them


def best_of_each_row(logp: Floats, rows: Sequence[Row]) -> list[Candidate]:
    best = enumerate(zip(rows, logp.argmax(1).tolist(), strict=True))
    return [(row.sentence, row.cost - logp.item(i, token), i, token) for i, (row, token) in best]


def cheapest_first(
    logp: Floats, floors: Floats, rows: Sequence[Row], width: int
) -> list[Candidate]:
    """The tokens that reach their row's floor, in order of sentence and then of cost.

    Only the first `width` of a sentence are sure to be there. Comparing with a floor is several
    times faster than a top-k over the vocabulary.
    """
    passing = logp >= floors.astype(logp.dtype, copy=False)[:, None]
    if np.count_nonzero(passing) > max(64, 2 * width) * len(rows):
        # No row can fill more than the whole beam.
        passing &= logp >= _under_the_top(logp, width)[:, None]
    cells = passing.ravel().nonzero()[0]
    if len(cells) > _CROWD * len(rows) + 64:
        cells = _thinned(logp, cells, rows, width)
    return sorted(_candidates(logp, cells.tolist(), rows))


def _candidates(logp: Floats, cells: list[int], rows: Sequence[Row]) -> Iterable[Candidate]:
    vocabulary = logp.shape[1]
    for cell in cells:
        row = rows[index := cell // vocabulary]
        yield row.sentence, row.cost - logp.item(cell), index, cell % vocabulary


def _under_the_top(logp: Floats, count: int) -> Floats:
    """For each row, a value that its `count` greatest reach, and few others.

    The greatest of each of some interleaved groups is enough to find one, and far quicker to
    rank than the whole vocabulary.
    """
    groups = min(max(512, 4 * count), logp.shape[1])
    whole = logp[:, : logp.shape[1] // groups * groups]
    return np.partition(whole.reshape(len(logp), -1, groups).max(1), -count, 1)[:, -count]


def _thinned(logp: Floats, cells: Ints, rows: Sequence[Row], width: int) -> Ints:
    owners = cells // logp.shape[1]
    sentences = np.array([row.sentence for row in rows])[owners]
    costs = np.array([row.cost for row in rows])[owners] - logp.take(cells)
    ranks = np.arange(len(cells)) - sentences.searchsorted(sentences)
    return cells[np.lexsort((costs, sentences))[ranks < width]]
