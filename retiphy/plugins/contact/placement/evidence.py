"""How well a second parent for one lineage explains the meanings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retiphy.plugins.contact.placement.likelihood import Likelihood
from retiphy.plugins.contact.placement.messages import Singles, log_mixtures
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.plugins.contact.placement.topology import HEIGHTS, hung, single_fits, stems
from retiphy.toolkit import Floats, to_rows

SHARES = np.geomspace(PARAMETERS.least_share, PARAMETERS.greatest_share, 16)


def log_sum(logs: Floats, axis: int | tuple[int, ...] | None = None) -> Floats:
    top = np.max(logs, axis=axis, keepdims=True).clip(-1e30)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.exp(logs - top).sum(axis=axis)) + np.squeeze(top, axis))


class Geometry:
    """Where the points of the tree lie, and the prior of a contact between any two."""

    def __init__(self, fit: Likelihood) -> None:
        tree = self.tree = fit.tree
        self.depth = tree.depths()
        leaves = self.depth[: len(tree.taxa)]
        self.height = float(leaves.mean())
        # Depth tells time only as far as the leaves are level.
        self.blur = max(float(leaves.std()), 0.05 * self.height)
        self.points = self.depth[:, None] - np.outer(tree.spans, HEIGHTS)
        self.holds = to_rows(tree.clusters, len(tree.taxa)).astype(np.float32)
        self.sizes = self.holds.sum(axis=1)
        self.shared = self.holds @ self.holds.T
        self.nested = self.shared == np.minimum.outer(self.sizes, self.sizes)
        self.overlap = self.shared / (self.sizes[:, None] + self.sizes - self.shared)
        # The depth at which two lineages part.
        self.parting = np.zeros_like(self.shared)
        for node in range(tree.root - 1, -1, -1):
            within = self.nested[node] & (np.arange(len(self.depth)) <= node)
            self.parting[node] = np.where(within, self.depth[node], self.parting[tree.parent[node]])
        self.total = sum(self._weights(node).sum() for node in range(tree.root)) or 1.0

    def log_prior(self, lineage: int) -> Floats:
        """By [donor, donor's point, recipient's point]; it sums to 1 over all lineages."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self._weights(lineage) / self.total))

    def _weights(self, lineage: int) -> Floats:
        """Even over the recipient's time, and then over its contemporaries."""
        tree = self.tree
        gap = (self.points[:, :, None] - self.points[lineage]) / self.blur
        spans = tree.spans + 0.02 * self.height
        weights = spans[:, None, None] * (1 + gap**2 / 4) ** -2.5
        weights[self.nested[lineage]] = 0
        everyone = weights.sum(axis=(0, 1)) + 1e-12
        weights[tree.children[tree.parent[lineage]]] = 0
        return np.asarray(weights / everyone * spans[lineage])

    def neighbourhoods(self, lineage: int) -> Floats:
        """For each reach, the weight of each point as a source of stray words."""
        top = self.depth[self.tree.parent[lineage]]
        parting = np.minimum(self.parting[lineage], top)[:, None]
        apart = np.abs(self.points - parting) + top - parting
        reaches = np.array(PARAMETERS.reaches)[:, None, None] * self.height
        weights = np.exp(-apart / reaches) * (self.tree.spans[:, None] + 0.02 * self.height)
        weights[:, self.nested[lineage] & (np.arange(len(self.depth)) <= lineage)] = 0
        weights[:, -1] = 0
        return np.asarray(weights / weights.sum(axis=(1, 2), keepdims=True))


@dataclass(frozen=True, eq=False)
class Lineage:
    """One lineage, taken off the tree and tried everywhere."""

    fit: Likelihood
    geometry: Geometry
    node: int

    @cached_property
    def _placements(self) -> tuple[Singles, Singles]:
        return self.fit.placements(self.node)

    @cached_property
    def sources(self) -> Singles:
        """By meaning, the `match` at home, and then averaged over each neighbourhood."""
        match, home = self._placements
        weights = self.geometry.neighbourhoods(self.node).astype(np.float32)
        return np.vstack([home, weights.reshape(len(weights), -1) @ match.reshape(-1, len(home))])

    def at_home(self, strays: Floats, length: float) -> Singles:
        return hung((strays * self.sources).sum(axis=0).astype(np.float32), self.fit.rates, length)

    def alone(self, strays: Floats) -> float:
        """The gain in log likelihood from the best single place and length."""
        match, home = self._placements
        near = (strays[1:] * self.sources[1:]).sum(axis=0).astype(np.float32)
        kept = strays[0].astype(np.float32)
        best = max(single_fits(self.fit, self.node, kept * m + near).max() for m in (match, home))
        return float(best - np.log(self.at_home(strays, self.length)).sum())

    @property
    def length(self) -> float:
        return float(self.fit.tree.spans[self.node])

    def borrowed(self, donors: object = slice(None)) -> Singles:
        """The likelihood of a loan, by [donor, donor's point, recipient's point, meaning]."""
        return hung(self._placements[0][donors, :, None], self.fit.rates, self.length * HEIGHTS)

    def log_odds(
        self,
        strays: Floats,
        donors: object = slice(None),
        shares: Floats = SHARES,
        lengths: Floats | None = None,
    ) -> Floats:
        """Prior times likelihood ratio, by [donor, donor's point, recipient's point, share]."""
        borrowed, base = self.borrowed(donors), self.at_home(strays, self.length)
        logs = []
        for length in [self.length] if lengths is None else lengths:
            home = self.at_home(strays, length)
            ratios = (borrowed / home).reshape(-1, len(home))
            logs.append(log_mixtures(ratios, shares) + np.log(home / base).sum())
        prior = self.geometry.log_prior(self.node)[donors][..., None] - np.log(len(shares))
        return np.asarray(np.max(logs, axis=0).reshape(*borrowed.shape[:-1], -1) + prior)


def stray_weights(fit: Likelihood, sources: Singles) -> Floats:
    """By meaning, the chance that a word comes from home and from each neighbourhood.

    `sources` is [lineage, source, meaning]. Meanings with synonyms are estimated apart.
    """
    keep = np.exp(-fit.exposure[:-1, None]).astype(np.float32)
    likelihood, weights = keep * sources + (1 - keep), np.empty(sources.shape[1:])
    for group in (synonyms := fit.blocks.meanings.has_synonyms, ~synonyms):
        rows = np.moveaxis(likelihood[:, :, group], 1, 0).reshape(len(weights), -1)
        rows = rows[:, np.ptp(rows, axis=0) > 0.2 * rows[0]]
        chance = np.array([0.94, *[0.02] * (len(weights) - 1)], np.float32)
        for _ in range(40):
            counts = chance * (rows @ (1 / (chance @ rows))) + 0.1
            counts[0] += 10
            chance = counts / counts.sum()
        weights[:, group] = chance[:, None]
    return weights
