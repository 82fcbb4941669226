"""One cognate set on a tree: it arises, is lost, and is borrowed."""

import numpy as np

from retiphy import Tree
from retiphy.toolkit import Bools, Floats

ABSENT, NATIVE, BORROWED = range(3)
# The odds that a given set is at the root, and that it is the one that replaces a lost word.
AT_ROOT, INNOVATION = 0.03, 0.05
# A lineage seldom swaps its own word for a borrowed cognate of it.
REPLACING = 0.1


def borrowed(
    tree: Tree, has: Bools, known: Bools, rate: Floats, inside: Floats, outside: Floats
) -> Floats:
    """By taxon and set: the probability that the taxon has the set by way of a loan.

    `has` and `known` are by taxon and set, and `rate` is each set's rate of loss. `inside[node,
    set]` are the odds of borrowing it on an edge from a language of the list, and `outside[node]`
    the odds that a new set on an edge comes from some other language.

    A set must arise somewhere, so everything is worked out twice, with and without new sets (the
    first axis), and the histories in which it is only passed around are taken away.
    """
    leaves, arises = len(tree.taxa), np.array([[1.0], [0.0]])

    def changes(node: int) -> Floats:
        """By variant, state above, state below and set."""
        kept = np.exp(-tree.length[node] * rate)
        new, odds = arises * INNOVATION * (1 - kept), np.zeros((2, 3, 3, len(rate)))
        odds[:, ABSENT, ABSENT], odds[:, ABSENT, NATIVE] = 1, new
        odds[:, ABSENT, BORROWED] = inside[node] + new * outside[node]
        odds[:, NATIVE:, ABSENT] = 1 - kept
        odds[:, NATIVE, NATIVE] = odds[:, BORROWED, BORROWED] = kept
        odds[:, NATIVE, BORROWED] = REPLACING * inside[node]
        return odds

    below = np.ones((len(tree.parent), 2, 3, len(rate)))
    below[:leaves, :, ABSENT] = ~has[:, None]
    below[:leaves, :, NATIVE:] = (has | ~known)[:, None, None]
    seen_from_parent = np.empty_like(below)
    for node, parent in enumerate(tree.parent[:-1]):
        seen_from_parent[node] = _scaled(np.einsum("vabs,vbs->vas", changes(node), below[node]))
        below[parent] *= seen_from_parent[node]

    above = np.zeros_like(below)
    above[-1, :, ABSENT], above[-1, 0, NATIVE] = 1, AT_ROOT
    for node in reversed(range(tree.root)):
        siblings = [other for other in tree.children[tree.parent[node]] if other != node]
        rest = above[tree.parent[node]] * seen_from_parent[siblings].prod(axis=0)
        above[node] = _scaled(np.einsum("vabs,vas->vbs", changes(node), rest))
    both = above[:leaves] * below[:leaves]
    joint = (both[:, 0] - both[:, 1]).clip(0)
    return np.asarray(joint[:, BORROWED] / np.maximum(joint.sum(axis=1), 1e-300))


def _scaled(values: Floats) -> Floats:
    """Against underflow, by one factor for both variants."""
    return np.asarray(values / values[0].sum(axis=0))
