"""Distances as contrasts among four sides of a tree, and the noise in those contrasts.

Any two inner nodes have two sides each that point away from the other: A, B and C, D. The
contrast d(A,C) + d(B,D) - d(A,D) - d(B,C) has the mean 0 under the coalescent, whatever the rates
and population sizes. With one more for the length of each inner edge, these contrasts hold all
that the distances say, but for the lengths of the tips.
"""

from itertools import combinations

import numpy as np
from scipy import sparse

from retiphy.plugins.networks.gene_flow.history import History
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.toolkit import Floats, to_rows

_CELLS_AT_ONCE = 2**22


class Contrasts:
    """The first `invariants` of them have the mean 0 if `history`'s tree is all there is."""

    def __init__(self, history: History) -> None:
        self.species = history.everyone.bit_count()
        forks, weights = _forks(history)
        rows: dict[tuple[int, int], int] = {}

        def row(first: int, second: int) -> int:
            return rows.setdefault((first, second), len(rows))

        products, edges = [], []
        for one, other in combinations(forks, 2):
            a, b = _away(one, other)
            c, d = _away(other, one)
            products.append((row(a, b), row(c, d)))
            if a | b | c | d == history.everyone:
                edges += [(row(a, c), row(b, d)), (row(a, d), row(b, c))]
        self.invariants = len(products)
        self.differences = np.array([weights[first] - weights[second] for first, second in rows])
        self.left, self.right = np.array(products + edges).T
        # The two products of an edge are added up.
        target = np.append(np.arange(len(products)), len(products) + np.arange(len(edges)) // 2)
        self._sums = sparse.csr_array((np.ones(len(target)), (target, np.arange(len(target)))))

    def of_pairs(self, values: Floats) -> Floats:
        """From values[row, pair] to contrasts[row, contrast]."""
        first, second = np.triu_indices(self.species, 1)
        step, parts = max(1, _CELLS_AT_ONCE // len(self.differences) ** 2), []
        for start in range(0, len(values), step):
            some = values[start : start + step]
            squares = np.zeros((len(some), self.species, self.species))
            squares[:, first, second] = squares[:, second, first] = some
            products = self.differences @ squares @ self.differences.T
            parts.append(self._sums @ products[:, self.left, self.right].T)
        return np.hstack(parts).T

    def of_splits(self, splits: list[int]) -> Floats:
        """What an edge of length 1 with each split adds to the contrasts."""
        return self.of_sides(to_rows(splits, self.species).astype(np.float64))

    def of_sides(self, below: Floats) -> Floats:
        """The same for edges that have below[edge, species] of each species' genes below them."""
        sides = self.differences @ below.T
        return np.asarray(self._sums @ (-2 * sides[self.left] * sides[self.right])).T


def _forks(history: History) -> tuple[list[tuple[int, ...]], dict[int, Floats]]:
    """Each inner node's three sides, and each side as weights that halve at every node."""
    everyone = history.everyone
    weights = dict(enumerate(np.eye(everyone.bit_count())))
    weights = {1 << species: row for species, row in weights.items()}
    forks = [(*history.children(c), everyone ^ c) for c in history.parent if c.bit_count() > 1]
    halves = sorted((pair for fork in forks for pair in combinations(fork, 2)), key=sum)
    for first, second in halves:
        weights[first | second] = (weights[first] + weights[second]) / 2
    return forks, weights


def _away(fork: tuple[int, ...], other: tuple[int, ...]) -> list[int]:
    """The side towards the other node is the one that holds two of that node's sides."""
    return [side for side in fork if sum(side & far == far for far in other) < 2]


class Whitening:
    """Makes the mean of `rows` about uncorrelated, with variances of about 1.

    Their correlations are shrunk towards 0, the more so the fewer rows there are for each column.
    """

    def __init__(self, rows: Floats, least_variance: float) -> None:
        count, columns = rows.shape
        variance = np.square(rows).mean(axis=0)
        variance += PARAMETERS.variance_floor * variance.mean() + least_variance
        scaled = rows / np.sqrt(variance * count)
        shrinkage = columns / (columns + count)
        if columns <= count:
            values, self._axes = np.linalg.eigh(scaled.T @ scaled)
        else:
            values, vectors = np.linalg.eigh(scaled @ scaled.T)
            self._axes = scaled.T @ vectors / np.sqrt(values.clip(1e-9))
        self._stretch = (1 + values.clip(0) * (1 - shrinkage) / shrinkage) ** -0.5 - 1
        self._scale = np.sqrt(count / (variance * shrinkage))
        self._leverage = (1 - shrinkage) * np.square(self(rows)).sum(axis=1) / count**2

    def held_out(self, rows: Floats) -> Floats:
        """The rows that it was made from, each as large as if it had been left out."""
        return np.asarray(self(rows) / (1 - self._leverage)[:, None])

    def __call__(self, rows: Floats) -> Floats:
        return self._rotated(rows * self._scale)

    def transposed(self, rows: Floats) -> Floats:
        return np.asarray(self._rotated(rows) * self._scale)

    def _rotated(self, rows: Floats) -> Floats:
        return np.asarray(rows + (rows @ self._axes * self._stretch) @ self._axes.T)
