"""Contacts are added one by one, and the tree is fitted again without their loans."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from retiphy.plugins.contact.placement.evidence import Lineage, log_sum, stray_weights
from retiphy.plugins.contact.placement.geometry import Geometry, nearest
from retiphy.plugins.contact.placement.likelihood import Blocks, Likelihood
from retiphy.plugins.contact.placement.meanings import Meanings
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.plugins.contact.placement.prior import SHARES, log_prior_odds
from retiphy.plugins.contact.placement.recasting import recast
from retiphy.plugins.contact.placement.topology import first_fit, fits_a_clock, refitted
from retiphy.plugins.contact.placement.weighing import Found, weigh
from retiphy.toolkit import LIKE_PARENT, Bools, Floats, Ints
from retiphy.toolkit.joining import NJ, UPGMA

_ROUNDS = 6
# Past this many taxa, other trees are not tried for each heavy contact.
_THOROUGH_UP_TO = 35
# Among fewer languages, uneven rates pass for contact.
FEWEST_TAXA = 4
# Log odds from which a pair of branches is weighed in full.
_WORTH_A_LOOK = -2.0
# The support from which a contact is kept, and from which the tree is fitted without its loans.
_KEPT, _LIKELY = 0.05, 0.3
_COARSE_SHARES = SHARES[::2].copy()


class Search:
    def __init__(self, meanings: Meanings, outgroup: list[str]) -> None:
        self.meanings, self.outgroup = meanings, outgroup
        self.found: list[Found] = []
        self._tried: set[tuple[int, int]] = set()
        self._recast_once: set[bytes] = set()
        self._blocks = Blocks(meanings)

    def run(self, effort: float = 1) -> bool:
        """Whether it came to an end within its rounds."""
        meanings, outgroup = self.meanings, self.outgroup
        can_tell = len(meanings.taxa) >= FEWEST_TAXA
        is_thorough = len(meanings.taxa) <= _THOROUGH_UP_TO * effort
        # The likeliest tree hangs a distant donor beside its recipient, which hides the loans.
        # A tree that assumes a clock does not.
        if can_tell and is_thorough and fits_a_clock(meanings):
            self._settle(first_fit(self._blocks, outgroup, meanings.recorded, UPGMA))
            self._add_contacts()
            self._tried.clear()
        self._review(first_fit(self._blocks, outgroup, self._seen(), NJ))
        for _ in range(ceil(_ROUNDS * effort)):
            added = can_tell and self._add_contacts()
            if is_thorough:
                self._recast()
            if added or self._without_loans() is not self.fit:
                self._review(self._without_loans())
            if not added:
                return True
        return False

    def _review(self, fit: Likelihood) -> None:
        """Fit the tree again, and weigh each contact on it, the weakest first."""
        self._settle(refitted(fit, self.outgroup))
        for one in sorted(self.found, key=lambda found: found.log_odds):
            self.found.remove(one)
            self._consider(*(nearest(self.fit.tree, end) for end in one.ends))

    def _settle(self, fit: Likelihood) -> None:
        self.fit, self.geometry = fit, Geometry(fit.tree)
        self._latest, self.strays = fit, stray_weights(fit, self.geometry)

    def _seen(self) -> Bools:
        seen = self.meanings.recorded.copy()
        for one in self.found:
            seen &= ~(one.loans & (one.contact.support >= _LIKELY))
        return seen

    def _without_loans(self) -> Likelihood:
        seen = self._seen()
        is_settled = self._latest.tree is self.fit.tree and np.array_equal(seen, self.fit.seen)
        self._latest = self.fit if is_settled else self._latest.on(seen=seen)
        return self._latest

    def prior(self) -> Floats:
        return log_prior_odds([(one.contact.support, one.posterior) for one in self.found])

    def _add_contacts(self) -> bool:
        """Whether any of them is likely."""
        added = False
        for recipient, donor in self._candidates():
            added |= self._consider(recipient, donor) >= _LIKELY
        return added

    def _candidates(self) -> Iterator[tuple[int, int]]:
        """Pairs of branches, best first, whose evidence the contacts found do not use up."""
        nodes, clusters = np.arange(self.fit.tree.root), self.fit.tree.clusters
        odds = self._screened(nodes, nodes)
        alike = self.geometry.overlap[:-1, :-1] >= LIKE_PARENT
        while odds.max() > _WORTH_A_LOOK:
            recipient, donor = divmod(int(odds.argmax()), len(odds))
            near, pair = np.outer(alike[recipient], alike[donor]), np.array([recipient, donor])
            odds[near | near.T] = -np.inf
            key = clusters[recipient], clusters[donor]
            if key not in self._tried and self._screened(pair, pair).max() > _WORTH_A_LOOK:
                self._tried.add(key)
                yield recipient, donor

    def _screened(self, recipients: Ints, donors: Ints) -> Floats:
        """Rough log odds for each pair, one way or both."""
        fit, prior = self._without_loans(), self.geometry.pair_prior[np.ix_(recipients, donors)]
        one_way, two_way = np.logaddexp(*self.prior().reshape(2, -1, 2).transpose(2, 0, 1))
        fits = np.full((*prior.shape, len(_COARSE_SHARES)), -np.inf)
        for row, node in enumerate(recipients.tolist()):
            if (possible := np.isfinite(prior[row])).any():
                lineage = Lineage(fit, self.geometry, self.strays, node)
                fits[row, possible] = log_sum(
                    lineage.log_odds(donors[possible], _COARSE_SHARES), (1, 2)
                )
        with np.errstate(invalid="ignore"):
            # Each direction has half of the share. Words that either explains count twice here.
            both = (fits + fits.transpose(1, 0, 2) - prior.T[..., None])[..., :-1] + two_way[1:]
            return np.asarray(np.fmax(log_sum(fits + one_way, 2), log_sum(both, 2)))

    def _consider(self, recipient: int, donor: int) -> float:
        """Weigh a contact, keep it if it is new, and give its support."""
        found = weigh(
            self._without_loans(), self.geometry, self.strays, recipient, donor, self.prior()
        )
        if (
            not found
            or found.contact.support < _KEPT
            or any(_is_same(found, f) for f in self.found)
        ):
            return 0.0
        self.found.append(found)
        return found.contact.support

    def _recast(self) -> None:
        for one in sorted(self.found, key=lambda found: -found.log_odds):
            key = one.ends.tobytes()
            is_heavy = one.contact.share >= PARAMETERS.heavy and one.contact.support >= _LIKELY
            if is_heavy and key not in self._recast_once:
                self._recast_once.add(key)
                self.found.remove(one)
                fit = self._without_loans()
                found, self._latest = recast(one, fit, self.strays, self.prior(), self.outgroup)
                self.found.append(found)


def _is_same(one: Found, other: Found) -> bool:
    def alike(first: Bools, second: Bools) -> bool:
        return bool((first & second).sum() >= LIKE_PARENT * (first | second).sum())

    return any(all(map(alike, one.ends, ends)) for ends in (other.ends, other.ends[::-1]))
