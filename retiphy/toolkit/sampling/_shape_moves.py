"""Proposals that change the tree's shape. Each returns the log of its Hastings ratio.

With `hold`, they keep as much as they can of the branch lengths, which the data have fixed, and
let the rates give way. That only shifts the log rates, so it adds nothing to the ratio.
"""

from math import log

from retiphy.toolkit.kernels import step
from retiphy.toolkit.sampling._age_moves import IMPOSSIBLE
from retiphy.toolkit.sampling._clocks import refit, refit_around, share_length
from retiphy.toolkit.sampling._random import Random, uniform
from retiphy.toolkit.sampling._state import Records, older_child_age, replace_child, sibling

# How often the moved node keeps its age, as one with a tight calibration must.
_SAME_AGE = 0.2
# The chance that a regraft goes one branch further.
_ONWARD = 0.55


@step
def exchange(nodes: Records, node: int, hold: bool, random: Random) -> float:
    """Swap a child of the node with the node's sibling."""
    return _swap(nodes, node, _a_child(nodes, node, random), hold, False, random)


@step
def reroot(nodes: Records, top: int, hold: bool, random: Random) -> float:
    """Root the clade a few branches away. Where its stem is long, the data say little of that."""
    node, ratio = _a_child(nodes, top, random), 0.0
    while nodes[node].left >= 0 and ratio > IMPOSSIBLE:
        child = _a_child(nodes, node, random)
        ratio += _swap(nodes, node, child, hold, True, random)
        if uniform(random) > _ONWARD:
            return ratio
        node = child
    return IMPOSSIBLE


@step
def _a_child(nodes: Records, node: int, random: Random) -> int:
    return nodes[node].left if uniform(random) < 0.5 else nodes[node].right  # type: ignore[no-any-return]


@step
def _swap(nodes: Records, node: int, child: int, hold: bool, slide: bool, random: Random) -> float:
    """With `slide`, the parent in effect slides past the node, onto the child's branch."""
    parent, uncle = nodes[node].parent, sibling(nodes, node)
    top, room = nodes[parent].age, nodes[parent].age - older_child_age(nodes, node)
    replace_child(nodes, node, child, uncle)
    replace_child(nodes, parent, uncle, child)
    factor = 1.0
    if uniform(random) > _SAME_AGE:
        factor = (top - older_child_age(nodes, node)) / room
        nodes[node].age = top - factor * (top - nodes[node].age)
    if not older_child_age(nodes, node) < nodes[node].age < top:
        return IMPOSSIBLE
    if hold and slide:
        log_ratio = nodes[node].log_rate - nodes[uncle].log_rate
        nodes[uncle].length += nodes[node].length
        share_length(nodes, node, child, nodes[child].length, log_ratio)
    refit_around(nodes, node, hold)
    refit(nodes, child, hold)
    return log(factor)


@step
def regraft(nodes: Records, node: int, hold: bool, random: Random) -> float:
    """Move the node, with one of its children, to a branch a few steps away."""
    child = _a_child(nodes, node, random)
    stays, above = sibling(nodes, child), nodes[node].parent
    room = nodes[above].age - older_child_age(nodes, node)
    replace_child(nodes, above, node, stays)
    target = _walk(nodes, stays, random)
    if target < 0:
        return IMPOSSIBLE
    replace_child(nodes, nodes[target].parent, target, node)
    replace_child(nodes, node, stays, target)
    low, high, ratio = older_child_age(nodes, node), nodes[nodes[node].parent].age, 0.0
    if uniform(random) > _SAME_AGE and low < high:
        nodes[node].age, ratio = low + (high - low) * uniform(random), log((high - low) / room)
    if not low < nodes[node].age < high:
        return IMPOSSIBLE
    if hold:
        log_ratio = nodes[node].log_rate - nodes[stays].log_rate
        nodes[stays].length += nodes[node].length
        share_length(nodes, node, target, nodes[target].length, log_ratio)
    refit_around(nodes, node, hold)
    refit(nodes, stays, hold)
    return ratio


@step
def _walk(nodes: Records, branch: int, random: Random) -> int:
    """A walk that never turns back, and is as likely as its reverse; -1 if it runs off a leaf."""
    upward = uniform(random) < 0.5
    while True:
        if upward:
            above = nodes[branch].parent
            upward = nodes[above].parent >= 0 and uniform(random) < 0.5
            branch = above if upward else sibling(nodes, branch)
        elif nodes[branch].left < 0:
            return -1
        else:
            branch = _a_child(nodes, branch, random)
        if uniform(random) > _ONWARD:
            return branch
