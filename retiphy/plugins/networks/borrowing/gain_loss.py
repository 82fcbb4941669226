"""Gain-loss mapping by weighted parsimony: which ancestors had each cognate set."""

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Bools, Ints
from retiphy.toolkit.kernels import kernel

# A history's score is its cost times this, plus its gains: of the cheapest, the fewest gains win.
_GAINS = 1 << 20
_NEVER = 1 << 60


@kernel
def map_sets(
    states: NDArray[np.int8], parent: Ints, gain: int, loss: int, regains: int, present: Bools
) -> None:
    """Fill `present[set, node]` from `states[set, leaf]`: 1, 0 or, where unknown, negative.

    Each node keeps its best history without the set, and its best with the set in which the set is
    gained again at most `regains` times.
    """
    size = len(parent)
    absent, having = np.empty(size, np.int64), np.empty(size, np.int64)
    # With the set, by the number of gains below: a node's score, and whether a child kept the set.
    scores = np.empty((size, regains + 1), np.int64)
    kept = np.empty((size, regains + 1), np.bool_)
    gained, lost = gain * _GAINS + 1, loss * _GAINS
    for row in range(len(states)):
        for node in range(size):
            state = states[row, node] if node < states.shape[1] else -1
            absent[node] = _NEVER if state == 1 else 0
            for gains in range(regains + 1):
                scores[node, gains] = _NEVER if gains or state == 0 else 0
        for node in range(size):
            having[node] = _NEVER
            for gains in range(regains + 1):
                having[node] = min(having[node], scores[node, gains])
            above = parent[node]
            if above >= 0:
                absent[above] += min(absent[node], having[node] + gained)
                _add_child(scores[above], having[node], absent[node] + lost, kept[node])
        # Going down, `having` of a node with the set says how many gains its children still share.
        for node in range(size - 1, -1, -1):
            above = parent[node]
            if above >= 0 and present[row, above]:
                present[row, node] = kept[node, having[above] % _GAINS]
                score = having[node] if present[row, node] else absent[node]
                having[above] -= score % _GAINS
            else:
                present[row, node] = having[node] + gained < absent[node]


@kernel
def _add_child(scores: Ints, keeping: int, losing: int, kept: Bools) -> None:
    for gains in range(len(scores) - 1, -1, -1):
        left_by_keeping, left_by_losing = gains - keeping % _GAINS, gains - losing % _GAINS
        with_set = scores[left_by_keeping] + keeping if left_by_keeping >= 0 else _NEVER
        without = scores[left_by_losing] + losing if left_by_losing >= 0 else _NEVER
        kept[gains] = with_set <= without
        scores[gains] = min(with_set, without, _NEVER)
