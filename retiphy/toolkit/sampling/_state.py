"""What a chain moves through: a dated tree, its rates and the model's parameters."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import step

Records = NDArray[Any]

# Leaves come first and the root is last; leaves' children and the root's parent are -1. `length`
# is the expected changes on the branch above: exp(`log_rate`) times the time that it spans.
NODE = np.dtype(
    [(name, "i8") for name in ("parent", "left", "right")]
    + [(name, "f8") for name in ("age", "length", "log_rate")]
)
PARAMETERS = (
    "presence",
    "slow_rate",
    "switch_rate",
    "clock_rate",
    "clock_spread",
    "meaning_spread",
    "birth_rate",
    "population",
)
PRESENCE, SLOW, SWITCH, CLOCK, SPREAD, MEANING_SPREAD, BIRTH, POPULATION = range(8)


class State(NamedTuple):
    nodes: Records
    # In the order of PARAMETERS. One that the model lacks keeps a value that switches it off.
    values: Floats
    # The log rate of each meaning; empty if all have the same.
    meaning_rates: Floats
    # The node that each calibration dates.
    anchors: Ints


@step
def copy_state(source: State, target: State, with_meanings: bool) -> None:
    for node in range(len(source.nodes)):
        target.nodes[node] = source.nodes[node]
    for index in range(len(source.values)):
        target.values[index] = source.values[index]
    for index in range(len(source.anchors)):
        target.anchors[index] = source.anchors[index]
    for index in range(len(source.meaning_rates) if with_meanings else 0):
        target.meaning_rates[index] = source.meaning_rates[index]


@step
def duration(nodes: Records, node: int) -> float:
    return nodes[nodes[node].parent].age - nodes[node].age  # type: ignore[no-any-return]


@step
def older_child_age(nodes: Records, node: int) -> float:
    return max(nodes[nodes[node].left].age, nodes[nodes[node].right].age)  # type: ignore[no-any-return]


@step
def sibling(nodes: Records, node: int) -> int:
    above = nodes[nodes[node].parent]
    return above.left + above.right - node  # type: ignore[no-any-return]


@step
def replace_child(nodes: Records, parent: int, old: int, new: int) -> None:
    if nodes[parent].left == old:
        nodes[parent].left = new
    else:
        nodes[parent].right = new
    nodes[new].parent = parent
