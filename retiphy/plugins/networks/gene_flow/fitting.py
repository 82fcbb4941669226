"""Generalised least squares: the distances as a sum of a history's splits, none negative."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from retiphy.plugins.networks.gene_flow.blocks import Blocks
from retiphy.plugins.networks.gene_flow.contrasts import Contrasts, Whitening
from retiphy.plugins.networks.gene_flow.history import History
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.toolkit import Floats, to_rows


@dataclass(frozen=True)
class Fit:
    history: History
    weights: dict[int, float]
    saturation: float
    chi_square: float


class Fitter:
    """Fits any history, in contrasts and with a correction of saturation that suit one near it.

    Repeated changes shorten long distances most, which looks like gene flow between the fast
    lineages. So a distance p counts as p / (1 - c p), and c is fitted with the splits.
    """

    def __init__(
        self, blocks: Blocks, near: History, saturation: float = 0.0, fitted: Floats | None = None
    ) -> None:
        self.blocks, self.near, self.contrasts = blocks, near, Contrasts(near)
        observed = blocks.distances
        fitted = observed if fitted is None else fitted
        self.most_saturation = (
            0.0
            if blocks.from_trees
            else min(PARAMETERS.saturation, PARAMETERS.most_correction / observed.max())
        )
        # To first order about an earlier fit, the corrected distances are distances + c * slope.
        stretch, self.slope = 1 + saturation * fitted, np.square(fitted)
        corrected = fitted + (observed - fitted / stretch) * stretch**2
        self.distances = corrected - saturation * self.slope
        self.deviations = self.contrasts.of_pairs(blocks.deviations * stretch**2)
        self.least_variance = (1e-4 * observed.mean()) ** 2
        self.whiten = Whitening(self.deviations, self.least_variance)
        self.plain_target, self.plain_slope = self.contrasts.of_pairs(
            np.array([self.distances, self.slope])
        )
        self._target, self._slope = self.whiten(np.array([self.plain_target, self.plain_slope]))
        self._columns: dict[int, Floats] = {}
        self._solved: dict[Hashable, tuple[dict[int, float], float, float]] = {}

    def columns(self, splits: tuple[int, ...]) -> Floats:
        """A whitened row for each split."""
        if new := [split for split in splits if split not in self._columns]:
            self._columns.update(zip(new, self.whiten(self.contrasts.of_splits(new)), strict=True))
        return np.array([self._columns[split] for split in splits])

    def fit(self, history: History, prior: bool = True) -> Fit:
        key = history.splits, prior
        if key not in self._solved:
            weights, saturation, residual = self.solve(self.columns(history.splits), prior)
            named = dict(zip(history.splits, weights.tolist(), strict=True))
            self._solved[key] = named, saturation, float(residual @ residual)
        return Fit(history, *self._solved[key])

    def solve(self, columns: Floats, prior: bool = True) -> tuple[Floats, float, Floats]:
        """The weights of these whitened rows, the saturation, and the residual."""
        rows, target = self.with_saturation(columns, prior)
        weights = _nonnegative(rows, target) if self.most_saturation else np.zeros(len(rows))
        if weights[-1] >= self.most_saturation:
            rest = _nonnegative(rows[:-1], target - self.most_saturation * rows[-1])
            weights = np.append(rest, self.most_saturation)
        return weights[:-1], float(weights[-1]), target - weights @ rows

    def with_saturation(self, columns: Floats, prior: bool = True) -> tuple[Floats, Floats]:
        """With a last row for saturation, and a last column for its prior; and the target."""
        rows = np.zeros(np.add(columns.shape, 1))
        rows[:-1, :-1], rows[-1, :-1] = columns, -self._slope
        if prior and self.most_saturation:
            rows[-1, -1] = 1 / (PARAMETERS.usual_saturation * self.most_saturation)
        return rows, np.append(self._target, 0)

    def is_free(self, saturation: float) -> bool:
        return 0 < saturation < self.most_saturation

    def target(self, fit: Fit) -> Floats:
        """The contrasts of the corrected distances."""
        return np.asarray(self.plain_target + fit.saturation * self.plain_slope)

    def all_weights(self, fit: Fit) -> dict[int, float]:
        """With the tips', which take up what the inner splits leave of the distances."""
        count = len(self.blocks.species)
        sides = to_rows(list(fit.weights), count)
        sizes = sides.sum(axis=1, keepdims=True)
        sums = self.blocks.square(self.distances + fit.saturation * self.slope).sum(axis=1)
        sums -= list(fit.weights.values()) @ np.where(sides, count - sizes, sizes)
        tips = ((sums - sums.sum() / (2 * count - 2)) / (count - 2)).clip(0).tolist()
        return fit.weights | {fit.history.split(1 << tip): tips[tip] for tip in range(count)}

    def about(self, fit: Fit) -> "Fitter":
        fitted = _distances(self.all_weights(fit), len(self.blocks.species))
        return Fitter(self.blocks, fit.history, fit.saturation, fitted)


def _distances(weights: dict[int, float], species: int) -> Floats:
    return np.asarray(list(weights.values()) @ separated(list(weights), species))


def separated(splits: list[int], species: int) -> Floats:
    """Whether each split parts each pair."""
    sides = to_rows(splits, species)
    first, second = np.triu_indices(species, 1)
    return np.asarray(sides[:, first] != sides[:, second], np.float64)


def _nonnegative(columns: Floats, target: Floats) -> Floats:
    """Through the normal equations, which are far smaller than the columns."""
    gram = columns @ columns.T
    norms = np.sqrt(gram.diagonal()).clip(1e-150)
    root = np.linalg.cholesky(gram / np.outer(norms, norms) + 1e-10 * np.eye(len(gram)))
    weights, _ = nnls(root.T, np.linalg.solve(root, columns @ target / norms), maxiter=10**4)
    return np.asarray(weights / norms)
