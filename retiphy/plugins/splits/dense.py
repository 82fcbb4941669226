"""Least-squares weights where a large share of all circular splits is in use.

The inverse H of the Gram matrix has nine entries a row. Weights x and multipliers m are optimal
when x = x0 + H m, neither is negative and x m = 0, where x0 are the unconstrained weights.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from retiphy.toolkit import Floats, Ints

MAX_STEPS = 80
SETTLED = 1e-17  # The mean of x m at which it is plain which of the two is zero.


class DenseSystem:
    """The sparse side of one circle's problem."""

    def __init__(self, unconstrained: Floats) -> None:
        n = len(unconstrained)
        i, j = np.triu_indices(n, 1)
        self.codes: Ints = i * n + j
        self.start: Floats = unconstrained[i, j]
        pair = np.full((n, n), len(i))  # A taxon with itself goes to a spare column.
        pair[i, j] = pair[j, i] = np.arange(len(i))
        after = (j + 1) % n
        corners = np.stack([pair[i, j], pair[i + 1, after], pair[i + 1, j], pair[i, after]], 1)
        signs = np.tile([0.5, 0.5, -0.5, -0.5], len(i))
        stencil = sparse.csr_array(
            (signs, corners.ravel(), 4 * np.arange(len(i) + 1)), shape=(len(i), len(i) + 1)
        )[:, :-1]
        self.inverse_gram = sparse.csr_array(stencil @ stencil.T)

    def solve(self, splits: Ints) -> Floats:
        """The weights of `splits`, of either sign, with all others held at zero."""
        used = np.searchsorted(self.codes, splits)
        unused = np.setdiff1d(np.arange(len(self.codes)), used, assume_unique=True)
        weights = self.start.copy()
        if len(unused):
            columns = self.inverse_gram[:, unused]
            solve = _factor(columns[unused])
            for _ in range(2):  # The second pass removes the rounding error of the first.
                weights -= columns @ solve(weights[unused])
        return weights[used]

    def likely_splits(self) -> Ints:
        """The splits of the optimum, but for a few doubtful ones, by an interior-point method."""
        scale = -self.start.min()
        start = self.start / scale
        weights, multipliers = np.maximum(start, 1.0), np.ones(len(start))
        for _ in range(MAX_STEPS):
            if np.mean(weights * multipliers) < SETTLED:
                break
            weights, multipliers = self._advance(start, weights, multipliers)
        return np.extract(weights > multipliers, self.codes)

    def _advance(self, start: Floats, x: Floats, m: Floats) -> tuple[Floats, Floats]:
        """One predictor and corrector step (Mehrotra 1992)."""
        solve = _factor(self.inverse_gram + sparse.diags_array(x / m))
        implied = start + self.inverse_gram @ m

        def direction(target: Floats) -> tuple[Floats, Floats, float]:
            dm = solve(target / m - implied)
            dx = (target - x * dm) / m - x
            return dx, dm, 1 / max(1.0, -(dx / x).min(), -(dm / m).min())

        dx, dm, reach = direction(np.zeros(len(x)))
        gap = np.mean(x * m)
        centre = gap * (np.mean((x + reach * dx) * (m + reach * dm)) / gap) ** 3
        dx, dm, reach = direction(centre - dx * dm)
        return x + 0.99 * reach * dx, m + 0.99 * reach * dm


def _factor(matrix: "sparse.csr_array[np.float64]") -> Callable[[Floats], Floats]:
    options = {"SymmetricMode": True}
    return splu(matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0.0, options=options).solve
