"""How well a second parent for one lineage explains the meanings."""

import numpy as np

from retiphy.plugins.contact.placement.geometry import Geometry
from retiphy.plugins.contact.placement.likelihood import HEIGHTS, Likelihood
from retiphy.plugins.contact.placement.messages import Singles, log_mixtures
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.plugins.contact.placement.prior import SHARES
from retiphy.plugins.contact.placement.topology import hung, single_fits
from retiphy.toolkit import Bools, Floats, Ints


def log_sum(logs: Floats, axis: int | tuple[int, ...] | None = None) -> Floats:
    top = np.max(logs, axis=axis, keepdims=True).clip(-1e30)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.exp(logs - top).sum(axis=axis)) + np.squeeze(top, axis))


def sources(fit: Likelihood, geometry: Geometry, node: int) -> Singles:
    """By meaning, the lineage's `match` at home, and then averaged over each neighbourhood."""
    (match, home), weights = fit.placements(node), geometry.neighbourhoods(node)
    return np.vstack([home, weights.reshape(len(weights), -1) @ match.reshape(-1, len(home))])


class Lineage:
    """One lineage, taken off the tree and tried everywhere."""

    def __init__(self, fit: Likelihood, geometry: Geometry, strays: Singles, node: int) -> None:
        self.fit, self.node, self.length = fit, node, float(fit.lengths[node])
        self._log_prior, self._kept = geometry.log_prior[node], strays[0]
        self._match, home = fit.placements(node)
        self._stray = (strays[1:] * sources(fit, geometry, node)[1:]).sum(axis=0)
        self._home = self._kept * home + self._stray
        self._native = hung(self._home, fit.rates, self.length)

    def gain_alone(self) -> float:
        """The gain in log likelihood from the best single place and length."""
        elsewhere = single_fits(self.fit, self.node, self._kept * self._match + self._stray).max()
        best = max(elsewhere - PARAMETERS.move_cost, single_fits(self.fit, self.node, self._home))
        return float(best - np.log(self._native).sum())

    def log_odds(self, donors: Ints, shares: Floats = SHARES, scale: float = 1) -> Floats:
        """Prior times likelihood ratio, by [donor, donor's point, recipient's point, share].

        `scale` stretches the lineage's own branch.
        """
        native = hung(self._home, self.fit.rates, scale * self.length)
        ratios = self._borrowed(donors, scale) / native
        logs = log_mixtures(ratios.reshape(-1, len(native)), shares).reshape(*ratios.shape[:-1], -1)
        logs += np.log(native / self._native).sum()
        return np.asarray(logs + self._log_prior[donors, ..., None])

    def ratios(self, donor: int) -> Floats:
        """By meaning, the likelihood of a loan over that of descent, at the likely points."""
        logs = log_sum(self.log_odds(np.array([donor]))[0], -1).clip(-1e30)
        weights = np.exp(logs - logs.max())
        borrowed = np.tensordot(weights / weights.sum(), self._borrowed(np.array([donor]))[0])
        return np.asarray(borrowed / self._native)

    def recent_ratios(self, donor: int) -> Singles:
        """The same, for a loan at the foot of both branches."""
        return np.asarray(self._borrowed(np.array([donor]))[0, 0, 0] / self._native)

    def _borrowed(self, donors: Ints, scale: float = 1) -> Singles:
        return hung(self._match[donors, :, None], self.fit.rates, scale * self.length * HEIGHTS)


def stray_weights(fit: Likelihood, geometry: Geometry) -> Singles:
    """By meaning, the chance that a word comes from home and from each neighbourhood.

    Strays touch every lineage and contacts only a few, so those with the most are set aside. Not
    so among synonyms, which a few lineages inherit unevenly.
    """
    matches = np.array([sources(fit, geometry, node) for node in range(fit.tree.root)])
    keep = np.exp(-fit.exposure[:-1, None]).astype(np.float32)
    likelihood, synonyms = keep * matches + (1 - keep), fit.blocks.meanings.has_synonyms
    weights = _mixture_weights(likelihood, synonyms)
    gains = np.log((weights * likelihood).sum(axis=1) / likelihood[:, 0]).sum(axis=1)
    usual = gains <= np.quantile(gains, 1 - PARAMETERS.set_aside)
    return np.where(synonyms, weights, _mixture_weights(likelihood[usual], synonyms))


def _mixture_weights(likelihood: Singles, synonyms: Bools) -> Singles:
    """By expectation-maximisation, apart for the meanings that have synonyms."""
    weights = np.empty_like(likelihood[0])
    for group in (synonyms, ~synonyms):
        rows = np.moveaxis(likelihood[:, :, group], 1, 0).reshape(len(weights), -1)
        # Words that fit alike everywhere say nothing, and would only slow the steps.
        rows = rows[:, np.ptp(rows, axis=0) > 0.2 * rows[0]]
        prior = np.array([10, *[0.1] * (len(weights) - 1)], np.float32)
        chance = prior / prior.sum()
        for _ in range(40):
            counts = chance * (rows @ (1 / (chance @ rows))) + prior
            chance = counts / counts.sum()
        weights[:, group] = chance[:, None]
    return np.asarray(weights)
