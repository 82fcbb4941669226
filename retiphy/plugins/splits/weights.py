"""Exact non-negative least-squares weights for the splits of a circle, by an active set."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from retiphy.plugins.splits import circle
from retiphy.plugins.splits.circle import NEGLIGIBLE
from retiphy.plugins.splits.envelope import TooDenseError, solve_by_envelope
from retiphy.toolkit import Floats, Ints

Solver = Callable[[Ints], Floats]

GRADIENT_TOLERANCE = 1e-13  # In units of n^2 times the largest distance.
MAX_ROUNDS = 500
ENVELOPE_WORK = 12  # Times n^3: past this the dense method is the quicker.
DENSE_UP_TO = 1000  # Taxa. Its factor takes about 2 GB there.


@dataclass(frozen=True)
class CircularWeights:
    """The splits with positive weight, by their codes."""

    splits: Ints
    weights: Floats
    optimal: bool
    """Whether the optimality conditions were seen to hold."""


def circular_weights(distances: Floats) -> CircularWeights:
    """Fit the splits of the circle on which the rows lie in their given order."""
    n, scale = len(distances), float(distances.max()) or 1.0
    scaled = np.ascontiguousarray(distances / scale)
    if exact := circle.exact_splits(scaled):
        return CircularWeights(exact[0], exact[1] * scale, optimal=True)
    search = _Search(scaled)
    try:
        sums = circle.separated_sums(scaled, np.zeros((n, n)))
        solve = partial(solve_by_envelope, sums=sums, max_work=ENVELOPE_WORK * max(n, 50) ** 3)
        search.descend(solve, circle.trivial_splits(n))
    except TooDenseError:
        if n <= DENSE_UP_TO:
            from retiphy.plugins.splits.dense import DenseSystem

            system = DenseSystem(circle.unconstrained_weights(scaled))
            search.descend(system.solve, system.likely_splits())
    order = np.argsort(search.splits)
    return CircularWeights(search.splits[order], search.weights[order] * scale, search.is_optimal())


class _Search:
    """Holds positive weights that are the least-squares solution for their own splits."""

    splits: Ints
    weights: Floats
    squares: float

    def __init__(self, distances: Floats) -> None:
        self.n = n = len(distances)
        self.distances = np.triu(distances, 1)
        self.tolerance = GRADIENT_TOLERANCE * n * n
        self.residuals, self.gradient = np.zeros((n, n)), np.zeros((n, n))
        self.all_weights = np.zeros(n * n)

    def is_optimal(self) -> bool:
        """No split would gain from more weight, and none in use from less."""
        lowest = self.gradient.ravel()[self.splits].min()
        return bool(max(self.gradient.max(), -lowest) <= 10 * self.tolerance)

    def descend(self, solve: Solver, start: Ints) -> None:
        self._move_to(*_without_negatives(solve, start))
        for _ in range(MAX_ROUNDS):
            splits, weights, squares = self.splits, self.weights, self.squares
            added = np.setdiff1d(circle.promising_splits(self.gradient, self.tolerance), splits)
            if not len(added):
                break
            trial = np.concatenate([splits, added])
            self._move_to(*_without_negatives(solve, trial))
            if self.squares >= squares:
                self._move_to(*_cautious_step(solve, trial, weights))
            if np.array_equal(splits, self.splits):
                break
        if self.weights.min() <= NEGLIGIBLE:
            self._move_to(*_without_negatives(solve, self.splits, NEGLIGIBLE))

    def _move_to(self, splits: Ints, weights: Floats) -> None:
        """The gradient is how fast each split would lower half the sum of squares."""
        self.splits, self.weights = splits, weights
        self.all_weights[splits] = weights
        circle.split_distances(self.all_weights.reshape(self.n, self.n), self.residuals)
        self.all_weights[splits] = 0.0
        np.subtract(self.distances, self.residuals, out=self.residuals)
        self.squares = float(np.einsum("ij,ij", self.residuals, self.residuals))
        circle.separated_sums(self.residuals, self.gradient)


def _without_negatives(solve: Solver, splits: Ints, floor: float = 0.0) -> tuple[Ints, Floats]:
    """Drop all splits that go negative, until none does. Quick, but not sure to gain."""
    weights = solve(splits)
    while weights.min() <= floor:
        splits = splits[weights > floor]
        weights = solve(splits)
    return splits, weights


def _cautious_step(solve: Solver, splits: Ints, known: Floats) -> tuple[Ints, Floats]:
    """Lawson and Hanson's step, which always gains: stop wherever a weight reaches zero."""
    current = np.pad(known, (0, len(splits) - len(known)))
    while (weights := solve(splits)).min() < 0:
        falling = np.flatnonzero(weights < 0)
        reach = current[falling] / (current[falling] - weights[falling])
        current += reach.min() * (weights - current)
        spent = falling[reach == reach.min()]
        splits, current = np.delete(splits, spent), np.delete(current, spent)
    return splits, weights
