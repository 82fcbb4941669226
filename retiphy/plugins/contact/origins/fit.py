"""The probability of each gain, and the rates that make the list likeliest."""

import numpy as np

from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.routes import Route, Routes
from retiphy.toolkit import Floats, Ints

# The weight of a gain that nothing explains, beside that of a new word.
_UNEXPLAINED = 1e-5


def sums(groups: Ints, weights: Floats, count: int) -> Floats:
    return np.bincount(groups, weights, count).astype(np.float64, copy=False)


class Fit:
    """Expectation and maximisation. A gain's probability is its weight times its slope."""

    def __init__(self, routes: Routes) -> None:
        self.routes, self.sites, branches = routes, routes.sites, routes.branches
        self.background, self.contacts = routes.background(), list[Route]()
        self._priors = [route.rate for route in self.background]
        self._usual = np.where(branches.is_stem, 1, branches.length)
        # By branch: new words a meaning, and the share of them that come from outside the list.
        self.novelty = self._usual
        self.outside = PARAMETERS.outside * routes.lends.all() * branches.recency
        self.foreignness = self.sites.words @ routes.sounds.foreignness()
        self._tempo = routes.tempo[self.sites.meaning, self.sites.node]
        self._own = routes.ancestry.cells(self.sites.set, self.sites.set)
        # By cell, the probability that the one set copies the other.
        self._copies = np.zeros(routes.ancestry.count)
        self.infer()

    def gained(self) -> Floats:
        return np.asarray(self.gain * self.slopes.gain + self.origin * self.slopes.origin)

    def present(self) -> Floats:
        return np.asarray(self.gained() + self.routes.keep * self.slopes.keep)

    def infer(self) -> None:
        sites, routes, every = self.sites, self.routes, self.background + self.contacts
        new, outside = self._tempo * self.novelty[sites.node], self.outside[sites.node]
        self.coined = new * (1 - outside) * ~routes.marked
        self.imported = (
            new * np.where(routes.marked, PARAMETERS.outside, outside) * self.foreignness
        )
        self._copied = self._copies
        self.gain = new * _UNEXPLAINED + self.imported * routes.marked
        for route in every:
            further = 1 if route.within else self._further(route.site, route.cell)
            self.gain += sums(route.site, route.rate * route.weight * further, sites.count)
        new, apart = self.coined + self.imported, [route for route in every if not route.within]
        site = np.concatenate([np.arange(sites.count), *(route.site for route in apart)])
        cell = np.concatenate([self._own, *(route.cell for route in apart)])
        weight = np.concatenate([new, *(route.rate * route.weight for route in apart)])
        self._as_home = sites.slopes(routes.keep, routes.beside, new, self.gain).origin
        weights = sums(cell, weight * self._as_home[site], routes.ancestry.count)
        self._of_cell = routes.ancestry.slopes(weights)
        self._copies = weights * self._of_cell
        self._copies[self._own] = 0
        self.origin = sums(site, weight * self._of_cell[cell], sites.count)
        self.of_new = self._as_home * self._of_cell[self._own]
        self.slopes = sites.slopes(routes.keep, routes.beside, self.origin, self.gain)

    def _further(self, site: Ints, cell: Ints) -> Floats:
        """A set that copies another may be gained from it again."""
        return np.asarray(self._copied[cell] / self.routes.strength[site])

    def slope(self, site: Ints, cell: Ints | None) -> Floats:
        """In the weight of gains from other sets or, without their cells, from the sites' own."""
        if cell is None:
            return self.slopes.gain[site]
        further = self.slopes.gain[site] * self._further(site, cell)
        return np.asarray(self._as_home[site] * self._of_cell[cell] + further)

    def gains(self, route: Route) -> Floats:
        """The probability of each of the route's gains, over its rate."""
        return route.weight * self.slope(route.site, None if route.within else route.cell)

    def by_meaning(self, route: Route) -> Floats:
        return sums(self.sites.meaning[route.site], self.gains(route), len(self.routes.pace))

    def improve(self, steps: int = 1, *, background: bool = True) -> None:
        sites, count = self.sites, self.routes.branches.count
        exposure = (self.routes.tempo * self.routes.seen).sum(axis=0)
        for _ in range(steps):
            for route, usual in zip(self.background * background, self._priors, strict=False):
                rate = (route.rate * self.gains(route).sum() + 1) / (route.exposure + 1 / usual)
                route.rate = min(rate, route.most)
            one, other = self.background[:2]
            one.rate = other.rate = (one.rate + other.rate) / 2
            for route in self.contacts:
                if route.exposure:
                    route.rate = self._likeliest(route)
            new = sums(sites.node, (self.coined + self.imported) * self.of_new, count)
            self.novelty = (new + 1) / (exposure + 1 / self._usual.clip(1e-9))
            self.infer()

    def _likeliest(self, route: Route) -> float:
        """A meaning's likelihood is nearly linear in the rate, so a few steps need no new sums."""
        rate, slope = route.rate, self.by_meaning(route)
        odds = slope / (1 - rate * slope).clip(1e-9)
        for _ in range(3):
            gains = (rate * odds / (1 + rate * odds)).sum()
            rate = (gains + 0.01) / (route.exposure + 1)
        return float(rate)
