"""Kernels that find the cheapest transfers and losses by which a word tree fits a language tree.

Each fork of the word tree lies on a node of the language tree. Either the language splits there
and hands one word to each of two daughters, or one word stays and the other is transferred to a
lineage that is neither an ancestor nor a descendant. Costs are whole numbers, so ties are exact.
"""

from typing import NamedTuple

import numpy as np

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import kernel

# Costs are multiples of _NODES. Adding a node to one lets `min` carry the place with the cost.
_NODES = 1 << 17
THOUSANDTH = _NODES << 14
TRANSFER = 1000 * THOUSANDTH
# Small enough to decide only between histories of equal cost.
_DOUBT = 64
_NEVER = 1 << 60

# For each node of the language tree, the cheapest start of a word subtree: on the node, at or
# below it after losses, at or below it by a transfer, and in another lineage by a transfer.
_HERE, _INHERITED, _BELOW, _APART = range(4)


class Languages(NamedTuple):
    """The language tree as one word sees it, by node."""

    parent: Ints
    # The children of a node are children[starts[node] : starts[node + 1]].
    children: Ints
    starts: Ints
    # The costs of the word's loss in the node's sisters, and of a transfer into the node.
    loss: Ints
    transfer: Ints


@kernel
def price(states: Ints, loss_cost: int, languages: Languages, work: Floats) -> None:
    """Fill in the costs for a word that each language has (1), lacks (0) or may have (-1).

    Between equal histories, a word is taken to be older where more languages have it: the
    recipient is the smaller lineage, and then the one whose near relatives lack the word.
    """
    parent = languages.parent
    # For each node: its children with any record, and the sum of their shares of holders.
    known, held, near, holders = work[0], work[1], work[2], work[3]
    for node in range(len(parent)):
        known[node] = held[node] = holders[node] = 0
    for node in range(len(parent) - 1):
        if node < len(states) and states[node] >= 0:
            known[node], held[node], holders[node] = 1, states[node], states[node]
        if known[node]:
            known[parent[node]] += 1
            holders[parent[node]] += holders[node]
            held[parent[node]] += held[node] / known[node]
    near[len(parent) - 1] = 1.0
    for node in range(len(parent) - 2, -1, -1):
        above = parent[node]
        sisters = known[above] - (known[node] > 0)
        near[node] = near[above]
        if sisters:
            own = held[node] / known[node] if known[node] else 0.0
            near[node] = (near[above] + (held[above] - own) / sisters) / 2
        languages.loss[node] = loss_cost if sisters else 0
        doubt = round(_DOUBT * (np.log2(1 + holders[node]) + near[node] / 2))
        languages.transfer[node] = TRANSFER + (1 + doubt) * _NODES


@kernel
def reconcile(forks: Ints, languages: Languages, costs: Ints, tables: Ints, history: Ints) -> int:
    """The least cost of a word tree, whose history goes into `history`.

    A row of `forks` holds two earlier rows, or -1 and a language. A row of `history` gets the node
    on which that row lies, and the node from which it was transferred there, or -1.
    """
    first, second = tables[0], tables[1]
    for row in range(len(forks)):
        if forks[row, 0] < 0:
            for node in range(costs.shape[1]):
                costs[row, node] = 0 if node == forks[row, 1] else _NEVER
        else:
            _spread(costs[forks[row, 0]], languages, first)
            _spread(costs[forks[row, 1]], languages, second)
            for node in range(costs.shape[1]):
                cost = _fork(node, first, second, languages.children, languages.starts)[0]
                costs[row, node] = min(cost, _NEVER)
    root, least = len(forks) - 1, _NEVER
    for node in range(costs.shape[1]):
        least = min(least, costs[root, node] + node)
    history[root, 0], history[root, 1] = least % _NODES, -1
    for row in range(root, -1, -1):
        a, b, node = forks[row, 0], forks[row, 1], history[row, 0]
        if a >= 0:
            _spread(costs[a], languages, first)
            _spread(costs[b], languages, second)
            _, history[a, 0], history[b, 0], moved = _fork(
                node, first, second, languages.children, languages.starts
            )
            history[a, 1] = node if moved == 1 else -1
            history[b, 1] = node if moved == 2 else -1
    return least - least % _NODES


@kernel
def _spread(costs: Ints, languages: Languages, table: Ints) -> None:
    """Fill a subtree's table from its cost on each node."""
    parent, loss, transfer = languages.parent, languages.loss, languages.transfer
    children, starts = languages.children, languages.starts
    for node in range(len(costs)):
        table[node, _HERE] = table[node, _INHERITED] = costs[node] + node
        table[node, _BELOW] = costs[node] + node + transfer[node]
    for node in range(len(costs) - 1):
        above = parent[node]
        inherited = table[node, _INHERITED] + loss[node]
        table[above, _INHERITED] = min(table[above, _INHERITED], inherited)
        table[above, _BELOW] = min(table[above, _BELOW], table[node, _BELOW])
    table[len(costs) - 1, _APART] = _NEVER
    for node in range(len(costs) - 1, -1, -1):
        earlier = later = table[node, _APART]
        for place in range(starts[node], starts[node + 1]):
            table[children[place], _APART] = earlier
            earlier = min(earlier, table[children[place], _BELOW])
        for place in range(starts[node + 1] - 1, starts[node] - 1, -1):
            table[children[place], _APART] = min(table[children[place], _APART], later)
            later = min(later, table[children[place], _BELOW])


@kernel(inline="always")
def _fork(
    node: int, first: Ints, second: Ints, children: Ints, starts: Ints
) -> tuple[int, int, int, int]:
    """A fork's least cost on this node, its subtrees' nodes, and which (1, 2) is transferred."""
    a = b = a_earlier = b_earlier = _NEVER
    if starts[node + 1] - starts[node] > 2:
        # An unresolved node stands for several splits, so a subtree may start on it too.
        a = a_earlier = first[node, _HERE]
        b = b_earlier = second[node, _HERE]
    for place in range(starts[node], starts[node + 1]):
        a_child, b_child = first[children[place], _INHERITED], second[children[place], _INHERITED]
        if a_earlier + b_child < a + b:
            a, b = a_earlier, b_child
        if a_child + b_earlier < a + b:
            a, b = a_child, b_earlier
        a_earlier, b_earlier = min(a_earlier, a_child), min(b_earlier, b_child)
    moved = 0
    if first[node, _INHERITED] + second[node, _APART] < a + b:
        a, b, moved = first[node, _INHERITED], second[node, _APART], 2
    if first[node, _APART] + second[node, _INHERITED] < a + b:
        a, b, moved = first[node, _APART], second[node, _INHERITED], 1
    return a + b - a % _NODES - b % _NODES, a % _NODES, b % _NODES, moved
