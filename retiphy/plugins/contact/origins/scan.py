"""The evidence for one more contact, between each two branches."""

import numpy as np
from scipy.sparse import csr_array, eye_array, kron
from scipy.special import logsumexp

from retiphy.plugins.contact.origins.fit import Fit
from retiphy.plugins.contact.origins.links import Links
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.routes import Route
from retiphy.toolkit import Bools, Floats

SHARES = np.geomspace(PARAMETERS.least_share, PARAMETERS.greatest_share, 10)
# The prior that a contact's loans are coded apart from their sources, with them, or both.
_CODINGS = np.log([0.4, 0.4, 0.2])
_NEGLIGIBLE = 0.02
# Smaller ratios than this are only summed, as their logarithm is nearly linear.
_LINEAR = 1.0
# A meaning with several loans would otherwise seem impossible without them.
_SUREST = 1e-3
_CELLS_AT_ONCE = 4_000_000


class Scan:
    def __init__(self, fit: Fit) -> None:
        self.fit, routes = fit, fit.routes
        vocabulary, branches = routes.vocabulary, routes.branches
        mass = vocabulary.recorded @ branches.witnesses.T
        speaks = csr_array(branches.witnesses.T)[vocabulary.language].tocoo()
        meaning = vocabulary.meaning[speaks.row]
        whole = vocabulary.synonyms[speaks.row] * mass[meaning, speaks.col]
        # Words by nodes: the chance that the node had this word.
        self._speaks = csr_array((speaks.data / whole, (speaks.row, speaks.col)), speaks.shape)
        self._speaks.data[self._speaks.data < _NEGLIGIBLE / 4] = 0
        self._speaks = csr_array(self._speaks * routes.readiness[vocabulary.meaning, None])
        self._speaks.eliminate_zeros()
        self._exposure = branches.spreads @ (routes.seen.T * routes.readiness @ (mass > 0))
        self._spread = csr_array(branches.spreads[1])
        shared = routes.shared
        remote = branches.remote[routes.sites.node[shared.site], vocabulary.language[shared.word]]
        # Where the sets alone speak, the tree's own search has weighed them more exactly.
        self._shared = shared.where(remote & routes.has_forms)
        with np.errstate(divide="ignore"):
            self._log_prior = np.log(branches.contact_prior)

    def log_odds(self, recipients: Bools) -> Floats:
        """By [spread, recipient, donor]: prior times Bayes factor, for these recipients."""
        routes = self.fit.routes
        wanted = recipients[routes.sites.node]
        striking = routes.striking.where(wanted[routes.striking.site])
        apart = self._evidence(striking, self._exposure, within=False)
        if len(self._shared.site):
            exposure = self._exposure * routes.branches.differ
            shared = self._evidence(
                self._shared.where(wanted[self._shared.site]), exposure, within=True
            )
            ways = (
                logs + prior
                for logs, prior in zip((apart, shared, apart + shared), _CODINGS, strict=True)
            )
            apart = np.where(routes.branches.remote, np.logaddexp.reduce(list(ways)), apart)
        return np.asarray(apart + self._log_prior)

    def _evidence(self, links: Links, exposure: Floats, *, within: bool) -> Floats:
        routes = self.fit.routes
        sites, size, meanings = routes.sites, routes.branches.count, len(routes.pace)
        sources = routes.vocabulary.set[links.word]
        cell = None if within else routes.ancestry.cells(sites.set[links.site], sources)
        links = links.times(self.fit.slope(links.site, cell))
        site, word, weight = links.where(links.ratio > _NEGLIGIBLE)
        shape = meanings * size, len(routes.vocabulary.words)
        slopes = csr_array((weight, (sites.meaning[site] * size + sites.node[site], word)), shape)
        logs = -np.multiply.outer(SHARES, exposure).reshape(len(SHARES), 2, -1)
        linear, step = np.zeros((2, size**2)), max(1, _CELLS_AT_ONCE // size**2)
        for start in range(0, meanings, step):
            odds = slopes[start * size : (start + step) * size] @ self._speaks
            kinds = [odds]
            if not within:
                kinds.append(kron(eye_array(odds.shape[0] // size), self._spread, "csr") @ odds)
            for kind, found in enumerate(part.tocoo() for part in kinds):
                pair, small = found.row % size * np.int64(size) + found.col, found.data < _LINEAR
                linear[kind] += np.bincount(pair, found.data * small, size**2)
                pair, ratio = pair[~small], found.data[~small].astype("f")
                for share, sums in zip(SHARES.tolist(), logs[:, kind], strict=True):
                    np.add.at(sums, pair, np.log1p(share * ratio).astype(np.float64))
        logs += np.multiply.outer(np.log1p(SHARES * _LINEAR) / _LINEAR, linear)
        return _over_shares(logs).reshape(2, size, size)


def log_bayes_factor(fit: Fit, route: Route, instead_of: Route) -> float:
    """Of a route, in the place of one that the fit has."""
    without = (1 - instead_of.rate * fit.by_meaning(instead_of)).clip(_SUREST)
    gains = np.log1p(np.outer(SHARES, fit.by_meaning(route) / without)).sum(axis=1)
    return float(_over_shares(gains - SHARES * route.exposure))


def _over_shares(logs: Floats) -> Floats:
    return np.asarray(logsumexp(logs, axis=0) - np.log(len(SHARES)))
