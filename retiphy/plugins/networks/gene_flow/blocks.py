"""What `gene-flow` works on: the differences between species in each of many unlinked blocks."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial.distance import squareform

from retiphy import NotApplicable
from retiphy.plugins.networks.gene_flow.contrasts import Contrasts
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.toolkit import Floats

_RATE_ROUNDS = 5


@dataclass(frozen=True)
class Blocks:
    """`differences[block, pair]` among `compared[block, pair]` sites, for the pairs i < j."""

    species: tuple[str, ...]
    differences: Floats
    compared: Floats
    # The first and the last locus of each block.
    spans: tuple[tuple[str, str], ...]
    # The differences are edges of gene trees, which do not saturate.
    from_trees: bool = False
    # How much linkage between neighbouring blocks adds to a variance, as a factor.
    inflation: float = 1.0

    def __len__(self) -> int:
        return len(self.differences)

    def name(self, block: int) -> str:
        first, last = self.spans[block]
        return first if first == last else f"{first} to {last}"

    @cached_property
    def exposure(self) -> Floats:
        """Sites times the block's rate, lest a species known from slow loci seem close to all."""
        exposure = self.compared
        for _ in range(_RATE_ROUNDS):
            expected = self.compared @ (self.differences.sum(axis=0) / exposure.sum(axis=0))
            rates = self.differences.sum(axis=1) / expected.clip(1e-300)
            exposure = self.compared * rates.clip(1e-9)[:, None]
        return exposure

    @cached_property
    def distances(self) -> Floats:
        return np.asarray(self.differences.sum(axis=0) / self.exposure.sum(axis=0))

    @cached_property
    def deviations(self) -> Floats:
        """How far each block pulls the distances: the jackknife's pseudovalues, less their mean."""
        excess = self.differences - self.distances * self.exposure
        return np.asarray(excess / self.exposure.mean(axis=0))

    def square(self, values: Floats) -> Floats:
        """A value for each pair, as a symmetric matrix."""
        return np.asarray(squareform(values))

    def joined(self, run: int) -> Self:
        """With each `run` neighbours as one block."""
        starts = np.arange(0, len(self), run)
        stops = np.minimum(starts + run, len(self)) - 1
        return replace(
            self,
            differences=np.add.reduceat(self.differences, starts),
            compared=np.add.reduceat(self.compared, starts),
            spans=tuple(
                (self.spans[start][0], self.spans[stop][1])
                for start, stop in zip(starts, stops, strict=True)
            ),
        )

    def unlinked(self, contrasts: Contrasts) -> Self:
        """Joined into the shortest runs that are hardly correlated, as all longer ones are too."""
        rows, levels = contrasts.of_pairs(self.deviations), list[tuple[float, float]]()
        while len(rows) >= PARAMETERS.fewest_blocks or not levels:
            levels.append(_neighbour_correlation(rows))
            rows = np.add.reduceat(rows, np.arange(0, len(rows), 2))
        correlations, errors = np.array(levels).T
        # Linkage between long runs shows between their halves too, and chance mostly does not.
        finer = np.append(1, correlations[:-1])
        linked = (correlations > PARAMETERS.linkage + errors) & (finer > correlations / 2)
        if linked[-1] and min(correlations[-1], finer[-1]) > PARAMETERS.most_linkage:
            raise NotApplicable("it needs many loci, and these sites form a few long, linked runs")
        level = min(len(levels) - 1, max(np.flatnonzero(linked).tolist(), default=-1) + 1)
        return replace(self.joined(2**level), inflation=1 + 2 * max(0.0, levels[level][0]))


def _neighbour_correlation(rows: Floats) -> tuple[float, float]:
    """With twice its standard error."""
    products = (rows[1:] * rows[:-1]).sum(axis=1) / max(np.square(rows).sum(), 1e-300)
    return float(products.sum()), 2 * float(np.linalg.norm(products))
