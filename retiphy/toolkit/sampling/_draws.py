"""What is kept of the states that a chain passes through."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Floats
from retiphy.toolkit.kernels import step
from retiphy.toolkit.sampling._state import State

SCORES = "likelihood", "prior", "tree_length"
# The low bits of a clade's number count its taxa.
CLADE_SIZE = np.uint64(0xFFF)


class Draws(NamedTuple):
    """Each array has a row for each draw."""

    parent: NDArray[np.int16]
    age: Floats
    length: NDArray[np.float32]
    # For each node, a number that stands for its set of taxa.
    clade: NDArray[np.uint64]
    values: Floats
    meaning_rates: NDArray[np.float32]
    calibrated: Floats
    scores: Floats


def new_draws(state: State, count: int) -> Draws:
    nodes = len(state.nodes)
    return Draws(
        np.zeros((count, nodes), np.int16),
        np.zeros((count, nodes)),
        np.zeros((count, nodes), np.float32),
        np.zeros((count, nodes), np.uint64),
        np.zeros((count, len(state.values))),
        np.zeros((count, len(state.meaning_rates)), np.float32),
        np.zeros((count, len(state.anchors))),
        np.zeros((count, len(SCORES))),
    )


def joined(parts: Sequence[Draws]) -> Draws:
    return Draws(*map(np.concatenate, zip(*parts, strict=True)))


def sliced(draws: Draws, rows: slice) -> Draws:
    return Draws._make(array[rows] for array in draws)


@step
def record(state: State, likelihood: float, prior: float, draws: Draws, row: int) -> None:
    nodes, tree_length = state.nodes, 0.0
    for node in range(len(nodes)):
        draws.parent[row, node], draws.age[row, node] = nodes[node].parent, nodes[node].age
        draws.length[row, node] = nodes[node].length
        tree_length += nodes[node].length
    for index in range(len(state.values)):
        draws.values[row, index] = state.values[index]
    for index in range(len(state.meaning_rates)):
        draws.meaning_rates[row, index] = state.meaning_rates[index]
    for index in range(len(state.anchors)):
        draws.calibrated[row, index] = nodes[state.anchors[index]].age
    draws.scores[row, 0], draws.scores[row, 1] = likelihood, prior
    draws.scores[row, 2] = tree_length


def name_clades(draws: Draws) -> None:
    """A clade's number is the sum of its taxa's, which are random and so all but never collide."""
    leaves, rows = draws.parent.shape[1] // 2 + 1, np.arange(len(draws.parent))
    numbers = np.random.default_rng(0).integers(2**64, size=leaves, dtype=np.uint64)
    draws.clade[:, :leaves] = numbers & ~CLADE_SIZE | np.uint64(1)
    for node in np.argsort(draws.age, axis=1)[:, :-1].T:
        draws.clade[rows, draws.parent[rows, node]] += draws.clade[rows, node]
