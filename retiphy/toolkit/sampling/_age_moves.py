"""Proposals that change ages or one branch's rate, and leave the tree's shape alone.

Each changes the state in place and returns the log of its Hastings ratio, or IMPOSSIBLE. With
`hold` the branch lengths stay and the rates give way, so the likelihood need not be computed.
"""

from math import exp, expm1, inf, log, log1p, sqrt

from retiphy.toolkit.kernels import step
from retiphy.toolkit.sampling._clocks import refit, refit_around
from retiphy.toolkit.sampling._priors import Prior
from retiphy.toolkit.sampling._state import (
    BIRTH,
    CLOCK,
    POPULATION,
    SPREAD,
    Records,
    State,
    duration,
    older_child_age,
)

IMPOSSIBLE = -inf


@step
def move_length(state: State, node: int, size: float, characters: float) -> float:
    """A step on a scale that is even for long branches, which the data fix, and for short ones."""
    nodes, spread, others = state.nodes, state.values[SPREAD], 0.0
    for other in range(len(nodes) - 1):
        others += nodes[other].length * (other != node)
    # The branch holds about (x / spread)^2 changes.
    x = spread * sqrt(characters * nodes[node].length / others)
    level = x + log(-expm1(-x)) + size * spread / 2
    new_x = max(level, 0.0) + log1p(exp(-abs(level)))
    nodes[node].length *= (new_x / x) ** 2
    refit(nodes, node, True)
    return log(x * expm1(-new_x) / (new_x * expm1(-x)))


@step
def move_age(
    state: State, prior: Prior, node: int, hold: bool, size: float, characters: float
) -> float:
    """A step in the log odds of the node's place between the bounds on its age."""
    nodes, age = state.nodes, state.nodes[node].age
    low = older_child_age(nodes, node) if nodes[node].left >= 0 else 0.0
    high = nodes[nodes[node].parent].age if nodes[node].parent >= 0 else inf
    for index in range(len(state.anchors)):
        if state.anchors[index] == node:
            low = max(low, prior.calibrations[index].low)
            high = min(high, prior.calibrations[index].high)
    if not low < age < high:
        return IMPOSSIBLE
    if hold:
        size *= state.values[SPREAD] / sqrt(1 + state.values[SPREAD] ** 2)
    elif high < inf:
        size /= sqrt(1 + characters * (high - low) / (4 * _time_elsewhere(nodes, node, high - low)))
    if high == inf:
        new, ratio = low + (age - low) * exp(size / 4), size / 4
    else:
        new = high - (high - low) / (1 + exp(size) * (age - low) / (high - age))
        ratio = log((new - low) * (high - new) / ((age - low) * (high - age)))
    if not low < new < high:
        return IMPOSSIBLE
    nodes[node].age = new
    refit_around(nodes, node, hold)
    return ratio


@step
def _time_elsewhere(nodes: Records, node: int, here: float) -> float:
    """About the time on all branches, but without depending on this node's age."""
    for other in range(len(nodes)):
        if other != node:
            here += nodes[other].age * (1 if nodes[other].left >= 0 else -1)
    return abs(here)


@step
def stretch(
    state: State, prior: Prior, top: int, hold: bool, size: float, pin: float, carry: bool
) -> float:
    """Scale the time from each node below `top` down to its older child; dated leaves stay valid.

    Nodes with a calibration no looser than `pin` stay. With `carry` their descendants still move,
    and the rates follow the new scale of time: the direction in which the likelihood is flat.
    """
    nodes, values, order = state.nodes, state.values, prior.marks
    if top == len(nodes) - 1 and not carry and _is_pinned(state, prior, top, pin):
        return IMPOSSIBLE
    order[0], count, position, moved = top, 1, 0, 0
    while position < count:
        node = order[position]
        position += 1
        # Parents come first, so a child's age is still an age when its parent's becomes a gap.
        if not _is_pinned(state, prior, node, pin):
            nodes[node].age = older_child_age(nodes, node) - nodes[node].age
            moved += 1
        elif not carry:
            continue
        for child in (nodes[node].left, nodes[node].right):
            if nodes[child].left >= 0:
                order[count] = child
                count += 1
    factor = exp(size)
    for position in range(count - 1, -1, -1):
        node = order[position]
        if nodes[node].age < 0:
            nodes[node].age = older_child_age(nodes, node) - factor * nodes[node].age
        if nodes[node].age <= older_child_age(nodes, node):
            return IMPOSSIBLE
    if nodes[top].parent >= 0 and duration(nodes, top) <= 0:
        return IMPOSSIBLE
    refit(nodes, top, hold)
    for position in range(count):
        for child in (nodes[order[position]].left, nodes[order[position]].right):
            nodes[child].log_rate -= size * carry
            refit(nodes, child, hold)
    if not carry:
        return moved * size
    values[CLOCK] /= factor
    if prior.coalescent:
        values[POPULATION] *= factor
        return moved * size
    values[BIRTH] /= factor
    return (moved - 2) * size


@step
def _is_pinned(state: State, prior: Prior, node: int, pin: float) -> bool:
    for index in range(len(state.anchors)):
        if state.anchors[index] == node and prior.calibrations[index].looseness <= pin:
            return True
    return False
