"""From the gains of sets to the histories of words, and to the words of events."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaincinv

from retiphy.plugins.contact.history import OUTSIDE, Contact
from retiphy.plugins.contact.origins.fit import Fit, sums
from retiphy.plugins.contact.origins.hearing import Found
from retiphy.plugins.contact.origins.links import Links
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.routes import Route
from retiphy.toolkit import Floats

# The share of new words that a source outside the list would give, and the log odds that show one.
_ALL_NEW, _SURELY_OUTSIDE = 0.9, 5.0


class Verdicts:
    """A word is a loan if the last gain of its set on the way to it was one."""

    def __init__(self, fit: Fit, found: list[Found]) -> None:
        self.fit, sites, self._last = fit, fit.sites, _last_gains(fit)
        self._foreign = [one for one in found if self._is_from_outside(one)]
        self._named = [one for one in found if one not in self._foreign]
        from_outside = fit.imported * fit.of_new
        for one in self._foreign:
            from_outside += one.support * sum(map(self._gains, one.routes))
        self._routes = fit.background + [route for one in self._named for route in one.routes]
        lent, origin_lent, unexplained = np.zeros((3, sites.count))
        for route in self._routes:
            gains = self._gains(route)
            lent += route.belief * gains
            origin_lent += route.belief * gains * (not route.within)
            unexplained += (1 - route.belief) * gains * route.within
        # A borrowed set that turns up again was borrowed there too.
        for loans, first in ((lent, origin_lent), (from_outside, from_outside.copy())):
            loans += unexplained * np.bincount(sites.set, first).clip(max=1)[sites.set]
        self.outside = (self._last @ from_outside).clip(0, 1)
        self.probability = (self._last @ lent + self.outside).clip(0, 1)
        self.donors = self._donors()
        # For each contact, the chance that each word came that way, if the contact is real.
        rows = []
        for one in found:
            traced = self._words(one.routes)
            more = (self._placed(one) - traced).clip(0)
            rows.append(csr_array((traced + more)[None]))
            self.probability += (more := one.support * more)
            self.donors += csr_array(more[:, None]) @ self._witnesses(one)
        self.probability = np.where(fit.routes.vocabulary.marked, 1, self.probability.clip(max=1))
        self.contacts = tuple(map(self._contact, found, rows))
        self.event, best = np.full(len(self.outside), -1), self.probability / 2
        for index, (one, row) in enumerate(zip(found, rows, strict=True)):
            chance = one.support * row.toarray()[0]
            self.event[chance > best], best = index, np.maximum(chance, best)

    def _gains(self, route: Route) -> Floats:
        gains = route.rate * self.fit.gains(route)
        return sums(route.site, gains, self.fit.sites.count)

    def _posterior(self, route: Route, links: Links) -> Links:
        routes = self.fit.routes
        cell = routes.ancestry.cells(
            routes.sites.set[links.site], routes.vocabulary.set[links.word]
        )
        return links.times(route.rate * self.fit.slope(links.site, None if route.within else cell))

    def _is_from_outside(self, found: Found) -> bool:
        """Whether the words are all new in the donor too, so that both must have taken them."""
        fit, links = self.fit, found.routes[0].links
        vocabulary, branches = fit.routes.vocabulary, fit.routes.branches
        if found.by_sets or not links or not fit.routes.lends.all():
            return False
        start = branches.start
        if start[found.donor] > 2 * PARAMETERS.recent:
            return False
        own = start <= start[found.donor] + PARAMETERS.recent
        new = self._last @ (_gained(fit) * own[fit.sites.node])
        speaks = branches.witnesses[found.donor, vocabulary.language]
        links, size = self._posterior(found.routes[0], links), len(vocabulary.meanings)
        taken, of_new = (
            np.bincount(vocabulary.meaning[links.word], links.ratio * weight, size)
            for weight in (1, new[links.word])
        )
        usual = (speaks @ new / speaks.sum()).clip(0.01, 0.99)
        share, weight = of_new / taken.clip(1e-9), taken.clip(max=1)
        ratios = share * _ALL_NEW / usual + (1 - share) * (1 - _ALL_NEW) / (1 - usual)
        return bool(usual < _ALL_NEW and weight @ np.log(ratios) > _SURELY_OUTSIDE)

    def _words(self, routes: list[Route]) -> Floats:
        return np.asarray(self._last @ np.sum([*map(self._gains, routes)], axis=0)).clip(0, 1)

    def _placed(self, found: Found) -> Floats:
        """By the tree's own search, which also counts loans that replaced a cognate."""
        vocabulary, below = self.fit.routes.vocabulary, self.fit.routes.branches.below
        if not found.by_sets:
            return np.zeros(len(vocabulary.words))
        offered = np.bincount(vocabulary.set, below[found.donor, vocabulary.language]) > 0
        taken = below[found.recipient, vocabulary.language] & offered[vocabulary.set]
        return np.asarray(taken * found.by_sets.carried[vocabulary.meaning])

    def _witnesses(self, found: Found) -> csr_array:
        return csr_array(self.fit.routes.branches.witnesses[[found.donor]])

    def _donors(self) -> csr_array:
        """Words by languages: the chance that the source is that language's word."""
        routes, sites = self.fit.routes, self.fit.sites
        vocabulary, shape = routes.vocabulary, (sites.count, routes.branches.languages)
        total: csr_array = csr_array(shape)
        for route in self._routes:
            if route.links:
                links = self._posterior(route, route.links).times(route.belief)
                site, word, chance = links.where(links.ratio > 1e-4)
                total += csr_array((chance, (site, vocabulary.language[word])), shape)
        for one in self._named:
            if not (route := one.routes[-1]).links:
                gains = csr_array(route.belief * self._gains(route)[:, None])
                total += gains @ self._witnesses(one)
        return csr_array(self._last @ total)

    def _contact(self, found: Found, words: csr_array) -> Contact:
        vocabulary = self.fit.routes.vocabulary
        carried = np.zeros(len(vocabulary.meanings))
        np.maximum.at(carried, vocabulary.meaning[words.indices], words.data)
        share, low, high = self._share(found).clip(0, 1).tolist()
        ends = found.recipient, OUTSIDE if found in self._foreign else found.donor
        return Contact(*ends, min(found.support, 1), found.reversed, share, (low, high), carried)

    def _share(self, found: Found) -> Floats:
        """The share and its interval. Some loans have been lost since, or their sources have."""
        routes, branches = self.fit.routes, self.fit.routes.branches
        counted = [route for route in found.routes if route.exposure]
        if found.by_sets:
            counted = [route for route in counted if not route.within]
        rate = sum(route.rate for route in counted)
        gains = sum(route.rate * route.exposure for route in counted)
        low, high = gammaincinv(gains + 0.5, [0.025, 0.975]) * rate / max(gains, 1e-9)
        ends = [found.recipient, found.donor]
        longest = (branches.height + branches.length)[ends].min()
        since = (longest - branches.height[ends]).clip(0, branches.length[ends]).sum()
        seen = routes.seen[:, found.donor]
        kept = np.exp(-np.outer([0.25, 0, 1], since * routes.pace)) @ seen
        kept /= max((seen > 0).sum(), 1)
        looks = routes.lookalikes
        recognised = (
            1 if gains < 1 or found.routes[0].rate < rate / 4 else looks.striking + looks.faint
        )
        shares = np.array([rate, low, high]) / kept.clip(0.25) / [recognised, 1, recognised]
        if found.by_sets:
            shares = shares * (gains > 2) + [found.by_sets.share, *found.by_sets.interval]
        return np.asarray(shares)


def _gained(fit: Fit) -> Floats:
    return np.asarray(fit.gain * fit.slopes.gain + fit.origin * fit.slopes.origin)


def _last_gains(fit: Fit) -> csr_array:
    """Words by sites: the chance that a gain at the site, if there is one, brought the word."""
    sites, slopes = fit.sites, fit.slopes
    gained = _gained(fit)
    present = (gained + fit.routes.keep * slopes.keep).clip(1e-300)
    word, site = np.arange(len(sites.of_word)), sites.of_word
    share, parts = np.ones(len(word)), []
    while len(word):
        parts.append((share / present[site], word, site))
        share, site = share * (1 - gained[site] / present[site]), sites.parent[site]
        going = (site < sites.count) & (share > 1e-9)
        word, site, share = word[going], site[going], share[going]
    weight, word, site = map(np.concatenate, zip(*parts, strict=True))
    return csr_array((weight, (word, site)), (len(sites.of_word), sites.count))
