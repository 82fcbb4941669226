"""One run of the algorithm: neighbour joining that takes out the hybrids that it meets."""

from collections.abc import Collection, Mapping
from math import log2
from typing import NamedTuple

import numpy as np

from retiphy.plugins.networks.hybridization import HybridizationOptions, triplets
from retiphy.toolkit import Bools, Floats, Ints, clade_masks, joining

FEWEST_TAXA = 5
# More taxa than this, and no two of them exact neighbours: the distances are noisy.
_LARGEST_CYCLE = 200


class Donor(NamedTuple):
    """`height` is how far up the branch above these taxa the hybrid left it."""

    taxa: int
    share: float
    height: float


class Hybrid(NamedTuple):
    """From the reticulation, `length` runs to the leaves, on average, and `stem` to the node."""

    node: int
    donors: tuple[Donor, Donor]
    length: float
    stem: float
    score: float


class Run(NamedTuple):
    """A forest, numbered like a tree: each hybrid's clade, and the backbone, whose root is last.

    Sets of taxa are masks, as in `clusters`.
    """

    parent: list[int]
    length: list[float]
    clusters: list[int]
    hybrids: list[Hybrid]


def search(
    matrix: Floats,
    rows: Mapping[int, int],
    options: HybridizationOptions,
    only: Collection[int] | None = None,
) -> Run:
    """Search the taxa whose rows are given. With `only`, no other cluster is in an event."""
    if only is None and (run := _Search(matrix, rows, options, None).exactly()):
        # The distances fit a tree, whose shortest branches NJ resolves better.
        return run if run.hybrids else _Search(matrix, rows, options, ()).without_hybrids()
    return _Search(matrix, rows, options, only).as_published()


class _Search:
    def __init__(
        self,
        matrix: Floats,
        rows: Mapping[int, int],
        options: HybridizationOptions,
        only: Collection[int] | None,
    ) -> None:
        self.state = state = joining.start(matrix, list(rows.values()))
        self.taxa, self.only = len(rows), only
        self.node, self.depth = state.row["node"], state.row["depth"]
        self.clusters = [1 << taxon for taxon in rows]
        self.hybrids: list[Hybrid] = []
        self.allowed = np.full(2 * len(rows), only is None)
        self.allowed[: len(rows)] |= [cluster in (only or ()) for cluster in self.clusters]
        # A power of two, so that dividing by it rounds nothing.
        mean = state.tally["tolerance"][0] / joining.RELATIVE_TOLERANCE
        self.scale = 2.0 ** round(log2(mean))
        self.scratch, self.found = np.empty((4, len(rows))), np.zeros(1, triplets.SEARCH)
        self.found["scale"], self.found["min_score"] = self.scale, options.min_score / self.scale
        self.found["min_alpha"], self.found["max_alpha"] = options.min_alpha, options.max_alpha

    def as_published(self) -> Run:
        state = self.state
        for count in range(self.taxa, 3, -1):
            i, j = joining.closest(state)
            live, eligible = self._live()
            # Five clusters fit any triplet exactly, so they are searched only as the whole input.
            searched = count > FEWEST_TAXA or count == self.taxa == FEWEST_TAXA
            lean = (state.pull[i] - state.pull[j]) / self.scale
            first, second = live.searchsorted((i, j))
            if searched and triplets.find_hybrid(
                state.triangle, live, eligible, self.scratch, self.found, first, second, lean
            ):
                self._take_hybrid(live)
            else:
                self._join(i, j)
        return self._finish()

    def exactly(self) -> Run | None:
        """The run that explains every distance as a tree with mixtures, if there is one.

        The published order can join an exact hybrid to a parent before it is ever tried.
        """
        state, slack, checked = self.state, triplets.EXACT * self.scale, 0
        for count in range(self.taxa, 3, -1):
            live, eligible = self._live()
            # Joining exact neighbours makes no older pair exact, so those are not tried again.
            first = int(self.node[live].searchsorted(checked))
            a, b = triplets.find_neighbours(state.triangle, live, state.pull, first, slack)
            if b >= 0:
                checked = self.node[live[b]]
                self._join(live[a], live[b])
            elif (
                count >= FEWEST_TAXA
                and (count < self.taxa or count <= _LARGEST_CYCLE)
                and triplets.find_mixture(
                    state.triangle, live, eligible, self.scratch, self.found, state.pull
                )
            ):
                checked = 0
                self._take_hybrid(live)
            else:
                return None
        return self._finish()

    def without_hybrids(self) -> Run:
        joining.join_down_to(self.state, 3)
        parent, length = joining.finish(self.state)
        clusters = clade_masks(parent.tolist(), self.clusters)
        return Run(parent.tolist(), length.tolist(), clusters, [])

    def _live(self) -> tuple[Ints, Bools]:
        """The rows of the live clusters, and which of them may take part in an event."""
        (live,) = (self.node[: self.state.tally["rows"][0]] >= 0).nonzero()
        return live, self.allowed[self.node[live]]

    def _join(self, i: int, j: int) -> None:
        cluster = self.clusters[self.node[i]] | self.clusters[self.node[j]]
        if self.only and cluster in self.only:
            self.allowed[len(self.clusters)] = True
        self.clusters.append(cluster)
        joining.join(self.state, i, j)

    def _take_hybrid(self, live: Ints) -> None:
        found = self.found[0]
        h, alpha = live[found["h"]], float(found["alpha"])

        def donor(row: int, share: float, height: float) -> Donor:
            above = height * self.scale - self.depth[row]
            return Donor(self.clusters[self.node[row]], share, float(above))

        donors = (
            donor(live[found["p"]], alpha, found["p_height"]),
            donor(live[found["k"]], 1 - alpha, found["k_height"]),
        )
        length, score = float(found["length"] * self.scale), float(found["score"] * self.scale)
        self.hybrids.append(
            Hybrid(int(self.node[h]), donors, length, length - self.depth[h], score)
        )
        joining.remove(self.state, h)

    def _finish(self) -> Run:
        parent, length = joining.finish(self.state)
        if tops := np.flatnonzero(parent == len(self.clusters)).tolist():
            self.clusters.append(sum(self.clusters[top] for top in tops))
        return Run(parent.tolist(), length.tolist(), self.clusters, self.hybrids)
