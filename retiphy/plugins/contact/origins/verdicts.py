"""From the gains of sets to the histories of words, and to the words of events."""

from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaincinv

from retiphy.plugins.contact.history import OUTSIDE, Contact
from retiphy.plugins.contact.origins.fit import Fit, sums
from retiphy.plugins.contact.origins.hearing import Found
from retiphy.plugins.contact.origins.links import Links
from retiphy.plugins.contact.origins.routes import Route
from retiphy.plugins.contact.origins.scan import log_bayes_factor
from retiphy.toolkit import Floats

# This part of what two borrowers from one absent source share is alike for other reasons.
_OTHERWISE = 0.1
# The log odds that show such a source, in all and for each word.
_SURELY_OUTSIDE, _OUTSIDE_A_WORD = 3.0, 0.15
# How many copies of copies are followed.
_STEPS = 3


class Verdicts:
    """A word is a loan if the last gain of its set on the way to it was one."""

    def __init__(self, fit: Fit, found: list[Found]) -> None:
        self.fit, sites, self._last = fit, fit.sites, _last_gains(fit)
        from_outside = fit.imported * fit.of_new
        new = (fit.coined + fit.imported) * fit.of_new * fit.outside[sites.node]
        lent_by = {one: one.support * self._words(one.routes) for one in found}
        borrowed = self._last @ new + sum(lent_by.values())
        alien = {one: self._alien(one, borrowed - lent_by[one]) for one in found}
        self._foreign = [one for one in found if self._is_from_outside(one, alien[one])]
        self._named = [one for one in found if one not in self._foreign]
        for one in self._foreign:
            from_outside += one.support * sum(map(self._gains, one.routes))
        self._routes = fit.background + [route for one in self._named for route in one.routes]
        from_outside += sum(route.outside * self._gains(route) for route in fit.background)
        lent = [route.belief * self._gains(route) for route in self._routes]
        origins = [
            gains for gains, route in zip(lent, self._routes, strict=True) if not route.within
        ]
        self.outside = (self._last @ (from_outside + self._echoes(from_outside))).clip(0, 1)
        inside = sum(lent) + self._echoes(np.sum(origins, axis=0))
        self.probability = (self._last @ inside + self.outside).clip(0, 1)
        self.donors = self._donors()
        # For each contact, the chance that each word came that way, if the contact is real.
        rows = []
        for one in found:
            traced = self._words(one.routes)
            more = (self._placed(one, one.recipient, one.donor) - traced).clip(0)
            rows.append(csr_array((traced + more)[None]))
            self.probability += (more := (one.support - one.reversed) * more)
            self.donors += csr_array(more[:, None]) @ self._witnesses(one.donor)
            # The supposed sources are the loans if words went the other way, or came from outside.
            sources = self._sources(one) * (1 - self.probability).clip(0)
            if one in self._foreign:
                self.probability += (sources := one.support * sources * alien[one].clip(max=1))
                self.outside += sources
            else:
                self.probability += (sources := one.reversed * sources)
                self.donors += csr_array(sources[:, None]) @ self._witnesses(one.recipient)
        vocabulary = fit.routes.vocabulary
        self.probability *= fit.routes.borrows[vocabulary.language]
        self.probability = np.where(vocabulary.marked, 1, self.probability.clip(max=1))
        self.contacts = tuple(map(self._contact, found, rows))
        self.event, best = np.full(len(self.outside), -1), self.probability / 2
        for index, (one, row) in enumerate(zip(found, rows, strict=True)):
            chance = one.support * row.toarray()[0]
            self.event[chance > best], best = index, np.maximum(chance, best)

    def _gains(self, route: Route) -> Floats:
        gains = route.rate * self.fit.gains(route)
        return sums(route.site, gains, self.fit.sites.count)

    def _echoes(self, origins: Floats) -> Floats:
        """By site, the gains that are loans because the set that they repeat is one."""
        sites, sets = self.fit.sites, self.fit.sites.set.max() + 1
        repeats = [
            (route, (1 - route.belief) * route.rate * self.fit.gains(route))
            for route in self.fit.background
            if route.belief < 1
        ]
        copied = np.zeros(sites.count)
        for _ in range(_STEPS):
            borrowed = sums(sites.set, origins + copied, sets).clip(max=1)
            again, copied = np.zeros((2, sites.count))
            for route, gains in repeats:
                total = again if route.within else copied
                total += sums(route.site, gains * borrowed[route.source], sites.count)
        return np.asarray(again + copied)

    def _posterior(self, route: Route, links: Links) -> Links:
        routes = self.fit.routes
        cell = routes.ancestry.cells(
            routes.sites.set[links.site], routes.vocabulary.set[links.word]
        )
        return links.times(route.rate * self.fit.slope(links.site, None if route.within else cell))

    def _alien(self, found: Found, borrowed: Floats) -> Floats:
        """For each word, how much likelier it is to be a loan than the donor's usual word."""
        vocabulary, branches = self.fit.routes.vocabulary, self.fit.routes.branches
        # Only the words that the recipient would not have had anyway could be seen as loans.
        had = self._had(branches.others(related=True, near=True)[found.recipient])[vocabulary.set]
        offered = branches.witnesses[found.donor, vocabulary.language] * (1 - had) + 1e-12
        usual = max(offered @ borrowed / offered.sum(), 1e-9)
        return np.asarray(_OTHERWISE + (1 - _OTHERWISE) * borrowed.clip(0) / usual)

    def _is_from_outside(self, found: Found, alien: Floats) -> bool:
        """Whether the words are loans in the donor too, so that both must have taken them."""
        fit, routes, direct = self.fit, self.fit.routes, found.routes[0]
        if found.by_sets or not routes.lends.all():
            return False
        both = routes.contact(
            found.reach, found.donor, routes.striking.times(alien[routes.striking.word])
        )
        odds = log_bayes_factor(fit, both, direct) - log_bayes_factor(fit, direct, direct)
        return odds > max(_SURELY_OUTSIDE, _OUTSIDE_A_WORD * direct.rate * direct.exposure)

    def _sources(self, found: Found) -> Floats:
        """For each word, the chance that the contact took it."""
        vocabulary = self.fit.routes.vocabulary
        below = self.fit.routes.branches.below[found.donor, vocabulary.language]
        chance = np.zeros(len(below))
        for route in found.routes:
            if route.links:
                _, word, taken = self._posterior(route, route.links)
                by_set = sums(vocabulary.set[word], taken, vocabulary.set.max() + 1)
                chance += by_set[vocabulary.set] * (below | (not route.within))
        placed = self._placed(found, found.donor, found.recipient)
        return np.asarray(np.maximum(chance.clip(max=1), placed))

    def _words(self, routes: list[Route]) -> Floats:
        return np.asarray(self._last @ np.sum([*map(self._gains, routes)], axis=0)).clip(0, 1)

    def _placed(self, found: Found, recipient: int, donor: int) -> Floats:
        """By the tree's own search, the words that the recipient would not have had anyway."""
        vocabulary, branches = self.fit.routes.vocabulary, self.fit.routes.branches
        if not found.by_sets:
            return np.zeros(len(vocabulary.words))
        takes, gives = branches.below[[recipient, donor]]
        own_line = branches.nearness[recipient] * ~takes * ~gives
        offered = np.bincount(vocabulary.set, gives[vocabulary.language]) > 0
        new = offered * (1 - self._had(own_line / own_line.sum().clip(1e-300)))
        carried = found.by_sets.carried[vocabulary.meaning]
        return np.asarray(takes[vocabulary.language] * new[vocabulary.set] * carried)

    def _had(self, weights: Floats) -> Floats:
        """By set, the weight of the languages that have it."""
        vocabulary = self.fit.routes.vocabulary
        return np.asarray(np.bincount(vocabulary.set, weights[vocabulary.language]).clip(max=1))

    def _witnesses(self, node: int) -> csr_array:
        return csr_array(self.fit.routes.branches.witnesses[[node]])

    def _donors(self) -> csr_array:
        """Words by languages: the chance that the source is that language's word."""
        routes, sites = self.fit.routes, self.fit.sites
        vocabulary, shape = routes.vocabulary, (sites.count, routes.branches.languages)
        parts = [csr_array(shape)]
        for route in self._routes:
            if route.links:
                links = self._posterior(route, route.links).times(route.belief)
                site, word, chance = links.where(links.ratio > 1e-4)
                parts.append(csr_array((chance, (site, vocabulary.language[word])), shape))
        for one in self._named:
            if not (route := one.routes[-1]).links:
                gains = csr_array(route.belief * self._gains(route)[:, None])
                parts.append(gains @ self._witnesses(one.donor))
        return csr_array(self._last @ reduce(add, parts))

    def _contact(self, found: Found, words: csr_array) -> Contact:
        vocabulary = self.fit.routes.vocabulary
        carried = np.zeros(len(vocabulary.meanings))
        np.maximum.at(carried, vocabulary.meaning[words.indices], words.data)
        share, low, high = self._share(found).clip(0, 1).tolist()
        ends = found.recipient, OUTSIDE if found in self._foreign else found.donor
        support, error = min(found.support, 1), found.by_sets.error if found.by_sets else 0.0
        return Contact(*ends, support, found.reversed, share, (low, high), carried, error)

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
            shares = shares * found.coded_apart + [found.by_sets.share, *found.by_sets.interval]
        return np.asarray(shares)


def _last_gains(fit: Fit) -> csr_array:
    """Words by sites: the chance that a gain at the site, if there is one, brought the word."""
    sites, gained, present = fit.sites, fit.gained(), fit.present().clip(1e-300)
    word, site = np.arange(len(sites.of_word)), sites.of_word
    share, parts = np.ones(len(word)), []
    while len(word):
        parts.append((share / present[site], word, site))
        share, site = share * (1 - gained[site] / present[site]), sites.parent[site]
        going = (site < sites.count) & (share > 1e-9)
        word, site, share = word[going], site[going], share[going]
    weight, word, site = map(np.concatenate, zip(*parts, strict=True))
    return csr_array((weight, (word, site)), (len(sites.of_word), sites.count))
