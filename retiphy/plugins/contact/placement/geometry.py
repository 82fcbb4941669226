"""Where the branches lie in time, and so which could have met."""

import numpy as np

from retiphy import Tree
from retiphy.plugins.contact.placement.likelihood import HEIGHTS
from retiphy.plugins.contact.placement.messages import Singles
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.toolkit import Bools, from_rows, overlap, to_rows


class Geometry:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.depth = tree, tree.depths()
        leaves = self.depth[: len(tree.taxa)]
        self.height = float(leaves.mean())
        self._points = (self.depth[:, None] - np.outer(tree.spans, HEIGHTS)).astype(np.float32)
        # A branch without change may still have lasted a while.
        self._durations = (tree.spans + PARAMETERS.least_blur * self.height / 2).astype(np.float32)
        self.holds = to_rows(tree.clusters, len(tree.taxa))
        self.sizes = self.holds.sum(axis=1)
        shared = self.holds.astype(np.float32) @ self.holds.T
        self.nested = shared == np.minimum.outer(self.sizes, self.sizes)
        self.overlap = shared / (self.sizes[:, None] + self.sizes - shared)
        self._within = shared == self.sizes
        # The depth at which two lineages part.
        self.parting = np.zeros_like(shared)
        for node in range(tree.root - 1, -1, -1):
            above = self.parting[tree.parent[node]]
            self.parting[node] = np.where(self._within[node], self.depth[node], above)
        weights = (self._by_depth() + self._by_age()) / 2
        with np.errstate(divide="ignore"):
            # By [recipient, donor, donor's point, recipient's point]. It sums to 1.
            self.log_prior = np.log(weights)
            self.pair_prior = np.log(weights.sum(axis=(2, 3)))

    def _by_depth(self) -> Singles:
        """If change keeps time, and the leaves may be of different ages."""
        spread = float(self.depth[: len(self.tree.taxa)].std())
        blur = np.full_like(self._points, max(spread, PARAMETERS.least_blur * self.height) / 2)
        return self._contemporaries(self._points, self._durations, blur)

    def _by_age(self) -> Singles:
        """If the leaves are of one time, and lineages change at their own rates."""
        below = self.holds @ self.depth[: len(self.tree.taxa)] / self.sizes - self.depth
        age = below / np.maximum(below + self.depth, 1e-9)
        lifetimes = np.maximum(age[self.tree.parent] - age, 0)
        ages = age[:, None] + np.outer(lifetimes, HEIGHTS)
        least = PARAMETERS.least_blur
        blur = least * (ages + 0.2) + lifetimes[:, None] / (4 * len(HEIGHTS))
        return self._contemporaries(
            *(a.astype(np.float32) for a in (ages, lifetimes + least / 2, blur))
        )

    def _contemporaries(self, times: Singles, durations: Singles, blur: Singles) -> Singles:
        """Even over the recipient's time, then over the lineages of that time but its sister."""
        weights = np.zeros((len(times), *times.shape, len(HEIGHTS)), np.float32)
        for lineage, row in enumerate(weights[:-1]):
            width = blur[:, :, None] + blur[lineage]
            gap = (times[:, :, None] - times[lineage]) / width
            # Student's t with four degrees of freedom, since rates can be far apart.
            row[:] = durations[:, None, None] / width * (1 + gap**2 / 4) ** np.float32(-2.5)
            row[self.nested[lineage]] = 0
            row *= durations[lineage] / (row.sum(axis=(0, 1)) + np.float32(1e-12))
            row[self.tree.children[self.tree.parent[lineage]]] = 0
        return np.asarray(weights / (weights.sum() or 1))

    def neighbourhoods(self, lineage: int) -> Singles:
        """For each reach, the weight of each point as a source of stray words."""
        top = self.depth[self.tree.parent[lineage]]
        parting = np.minimum(self.parting[lineage], top)[:, None]
        apart = np.abs(self._points - parting) + top - parting
        reaches = np.array(PARAMETERS.reaches)[:, None, None] * self.height
        weights = np.exp(-apart / reaches) * self._durations[:, None]
        weights[:, self._within[lineage]] = weights[:, -1] = 0
        return np.asarray(weights / weights.sum(axis=(1, 2), keepdims=True), np.float32)


def around(tree: Tree, node: int) -> list[int]:
    """The node, and the branches that touch its own."""
    above = int(tree.parent[node])
    return sorted({*tree.children[node], *tree.children[above], above} - {tree.root})


def nearest(tree: Tree, taxa: Bools) -> int:
    """The branch whose clade is most like these taxa."""
    (mask,) = from_rows(taxa[None])
    return max(range(tree.root), key=lambda node: overlap(tree.clusters[node], mask))
