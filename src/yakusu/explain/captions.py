"""The words that go with a tree, in a picture and in the terminal alike."""

import math
from itertools import pairwise
from typing import NamedTuple

from yakusu.explain.labels import JOINED, SPACE
from yakusu.explain.trace import CUTS_A_STEP, Fate
from yakusu.explain.tree import Node, Step, Tree

_ENDINGS_LISTED = 5


class Ranking(NamedTuple):
    """The finished sentences, best first, with the figures that rank them."""

    title: str
    headings: list[str]
    rows: list[tuple[Node, list[str]]]


def ranking(tree: Tree) -> Ranking:
    finished = [node for node in tree.nodes if node.fate is Fate.FINISHED]
    listed = sorted(finished, key=lambda node: (not node.winner, tree.score(node)))
    listed = listed[:_ENDINGS_LISTED]
    if tree.greedy not in listed:
        listed.append(tree.greedy)
    penalty = tree.rounds[-1].length_penalty
    if not penalty:
        rows = [(node, [f"{node.cost:.2f}"]) for node in listed]
        return Ranking("The lowest cost wins", ["cost"], rows)
    rows = [(n, [f"{n.cost:.2f}", str(len(n.tokens)), f"{tree.score(n):#.4g}"]) for n in listed]
    divisor = "tokens" if penalty == 1 else f"tokens^{penalty:g}"
    return Ranking(f"The lowest score wins: cost ÷ {divisor}", ["cost", "tokens", "score"], rows)


def remark(ending: Node) -> str:
    """Why a listed sentence took no part in the ranking, if it took none."""
    return "" if ending.fate is Fate.FINISHED else " (not reached)"


def greedy_verdict(tree: Tree) -> str:
    return "the same" if tree.greedy.text == tree.winner.text else tree.greedy.text


def method(tree: Tree) -> str:
    """What the search did, and whether its result is known to be the best."""
    sentences = [_rule(tree)]
    if tree.proved:
        sentences.append("The winner is proved to be the model's most probable translation.")
    elif tree.search == "exact":
        sentences.append("The budget ran out before the winner was proved the most probable.")
    if tree.truncated:
        sentences.append("The length limit cut the winner off.")
    return " ".join(sentences)


def footnote(tree: Tree) -> str:
    """How to read this tree, leaving out what does not occur in it."""
    labels = [node.label for node in tree.nodes]
    out_of_turn = tree.rounds[-1].guided and any(map(_cuts_out_of_turn, tree.steps))
    notes = {
        "A cost is −ln p of all the tokens so far.": True,
        f"Each step shows its {CUTS_A_STEP} cheapest cuts at most.": True,
        "Where many were kept, only a few are shown.": (any(step.hidden for step in tree.steps)),
        "A finished sentence keeps its place in the beam.": _finishes_early(tree),
        f"A leading dot ({JOINED}) continues a word.": any(
            label.startswith(JOINED) for label in labels
        ),
        f"The token {SPACE} is a space.": SPACE in labels,
        "A cut that is cheaper than a kept candidate has the same token as a cheaper one, has "
        "trailed too long, or would have begun a loop or put off a name or number.": out_of_turn,
    }
    return " ".join(note for note, needed in notes.items() if needed)


def _rule(tree: Tree) -> str:
    strategy = tree.rounds[-1]
    keeps = f"each step keeps its {strategy.width} cheapest candidates"
    if strategy.width == 1:
        keeps = "each step keeps its cheapest candidate"
    if tree.search == "fast":
        near = f", but none that costs {strategy.margin:g} more than the leader"
        near += " (less if low in the beam, long behind or late on), nor two with one token"
        return f"Beam search: {keeps}{near if 0 < strategy.margin < math.inf else ''}."
    bound = "tries EOS after each, and cuts whatever costs more than a finished sentence."
    if tree.search == "article":
        return f"The article's beam search: {keeps}, {bound}"
    *earlier, _ = (str(round_.width) for round_ in tree.rounds)
    after = f", last round (after a beam of {', then '.join(earlier)})" if earlier else ""
    return f"Exact search{after}: {keeps}, {bound}"


def _finishes_early(tree: Tree) -> bool:
    finished = sum(node.fate is Fate.FINISHED for node in tree.nodes)
    return finished > 1 and not tree.rounds[-1].always_try_ending


def _cuts_out_of_turn(step: Step) -> bool:
    pairs = pairwise(node for node in step.nodes if node.fate in (Fate.KEPT, Fate.CUT))
    return any(a.fate is Fate.CUT and b.fate is Fate.KEPT and a.cost < b.cost for a, b in pairs)
