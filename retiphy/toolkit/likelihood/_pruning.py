"""The fast likelihood of a tree that changes a little at a time.

Each branch keeps one message, which runs toward a focal node, so a change near the focus costs a
message or two. A message is known by its recipe: the two messages that it joins and the length of
its branch. It is recomputed only when no stored one has the same recipe. So a move need not say
what it touched, and a rejected one needs no undoing.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import step
from retiphy.toolkit.likelihood._messages import (
    SPECTRUM,
    VECTORS,
    meet,
    send,
    send_from_leaf,
    set_rates,
    set_spectrum,
)
from retiphy.toolkit.likelihood._packing import Packed
from retiphy.toolkit.likelihood._vectors import Singles, zeros

# Records with at least `parent`, `left`, `right` and `length`: leaves first, and the root last.
Nodes = NDArray[Any]

_RECIPE = np.dtype([("stamp", "i8"), ("first", "i8"), ("second", "i8"), ("length", "f8")])
# A branch is named by its lower node. `source` is the end that its message starts from, where it
# joins those of the branches `first` and `second`. Of its two slots, `kept` is not written to.
_BRANCH = np.dtype(
    [(name, "i8") for name in ("source", "first", "second", "slot", "kept", "queue")]
)


class Pruner(NamedTuple):
    packed: Packed
    spectrum: Singles
    rates: Singles
    messages: Singles
    # The last log likelihood's parts, by block and lane.
    lanes: Singles
    recipes: NDArray[Any]
    branches: NDArray[Any]
    last_stamp: Ints


def new_pruner(packed: Packed) -> Pruner:
    nodes, blocks = 2 * len(packed.leaves) - 1, len(packed.blocks)
    messages = zeros(2 * nodes, len(packed.weights), VECTORS)
    # The root's branch brings no data: every pattern is certain, and nothing is present.
    for start, stop, _ in packed.blocks.tolist():
        messages[2 * (nodes - 1), start:stop, :4] = 1
    branches = np.zeros(nodes, _BRANCH)
    branches["slot"] = branches["kept"] = 2 * np.arange(nodes)
    spectrum, recipes = np.zeros(SPECTRUM, np.float32), np.zeros(2 * nodes, _RECIPE)
    stamp = np.zeros(1, np.int64)
    return Pruner(
        packed, spectrum, zeros(blocks), messages, zeros(blocks), recipes, branches, stamp
    )


@step
def set_model(
    pruner: Pruner, presence: float, slow: float, switch: float, log_rates: Floats
) -> None:
    """This forgets every message. `log_rates` has one for each rate class, or is empty."""
    set_spectrum(pruner.spectrum, presence, slow, switch)
    set_rates(pruner.rates, pruner.packed.lane_class, log_rates)
    for slot in range(len(pruner.recipes)):
        pruner.recipes[slot].length = -1.0


@step
def _beside(nodes: Nodes, node: int, branch: int) -> tuple[int, int]:
    """The other two branches at a node."""
    left, right = nodes[node].left, nodes[node].right
    return (node if branch == left else left), (node if branch == right else right)


@step
def gather(pruner: Pruner, nodes: Nodes, focus: int, remember: bool) -> None:
    """Bring up to date the messages toward an inner node.

    Without `remember` they share a few slots, which stay in the processor's cache. That is quicker
    when all of them change, but `set_model` must come before the next call that remembers.
    """
    branches, recipes, root = pruner.branches, pruner.recipes, len(nodes) - 1
    # Depth first from the focus. The stack grows down from the end of the order being built.
    count, top = 0, root
    for start in (focus, nodes[focus].left, nodes[focus].right):
        if start != root:
            top -= 1
            branches[top].queue = start
            branches[start].source = nodes[focus].parent if start == focus else start
    while top < root:
        index = branches[top].queue
        branches[count].queue = index
        count, top = count + 1, top + 1
        source = branches[index].source
        if source > root // 2:
            pair = _beside(nodes, source, index)
            branches[index].first, branches[index].second = pair
            for onward in pair:
                if onward != root:
                    top -= 1
                    branches[top].queue = onward
                    branches[onward].source = nodes[source].parent if onward == source else onward

    packed, spectrum, rates, messages = (
        pruner.packed,
        pruner.spectrum,
        pruner.rates,
        pruner.messages,
    )
    waiting = 0
    for position in range(root - 1, -1, -1):
        index = branches[position].queue
        branch, length = branches[index], nodes[index].length
        is_leaf = branch.source <= root // 2
        first = second = 2 * root
        if not is_leaf:
            first, second = branches[branch.first].slot, branches[branch.second].slot
        if remember:
            one, other = recipes[first].stamp, recipes[second].stamp
            one, other = min(one, other), max(one, other)
            branch.slot = branch.kept
            recipe = recipes[branch.slot]
            if recipe.length == length and recipe.first == one and recipe.second == other:
                continue
            branch.slot = branch.kept ^ 1
            recipe = recipes[branch.slot]
            pruner.last_stamp[0] += 1
            recipe.stamp, recipe.length = pruner.last_stamp[0], length
            recipe.first, recipe.second = one, other
        else:
            waiting -= (first != 2 * root) + (second != 2 * root)
            branch.slot = waiting
            waiting += 1
        if is_leaf:
            send_from_leaf(packed, spectrum, rates, messages, index, length, branch.slot)
        else:
            send(packed, spectrum, rates, messages, first, second, length, branch.slot)


@step
def log_likelihood_at(pruner: Pruner, nodes: Nodes, focus: int) -> float:
    """From the messages that `gather` has brought to this node."""
    branches, node = pruner.branches, nodes[focus]
    first, second = branches[node.left].slot, branches[node.right].slot
    third = branches[focus].slot
    return meet(pruner.packed, pruner.spectrum, pruner.messages, first, second, third, pruner.lanes)


@step
def keep(pruner: Pruner) -> None:
    """Protect the messages last gathered from being overwritten by a proposal's."""
    for index in range(len(pruner.branches)):
        pruner.branches[index].kept = pruner.branches[index].slot
