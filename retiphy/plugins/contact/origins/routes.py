"""The ways in which a branch can gain a set."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from retiphy.plugins.contact.origins.ancestry import Ancestry
from retiphy.plugins.contact.origins.branches import Branches
from retiphy.plugins.contact.origins.descent import Sites
from retiphy.plugins.contact.origins.forms import Forms, Lookalikes
from retiphy.plugins.contact.origins.links import Links, find_links, split_share
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.phonotactics import Phonotactics
from retiphy.plugins.contact.origins.vocabulary import Vocabulary
from retiphy.toolkit import Bools, Floats, Ints

_NEGLIGIBLE = 1e-7
# A coding with this `split_share` parts cognates, so only young words this far apart count.
_MANY_SPLIT, _HARDLY_RELATED = 0.2, 0.93


@dataclass(eq=False)
class Route:
    """Gains at one rate. Each has a site, a weight, a source set, and the cell of the two sets."""

    site: Ints
    weight: Floats
    source: Ints
    cell: Ints
    # Whether the sources are in the sites' own sets.
    within: bool
    # How many gains would be seen at a rate of 1. With none, the rate is not estimated.
    exposure: float
    rate: float
    # The probability that its gains are loans.
    belief: float = 1.0
    # The weights, word by word, where the route names donors.
    links: Links | None = None
    # The probability that its gains and their sources are both from outside the list.
    outside: float = 0.0
    # The greatest rate of a background route, lest it explain away the contacts.
    most: float = 0.1


class Routes:
    """The parts of the model that no rate changes. `lends` says which languages may be donors."""

    def __init__(
        self, vocabulary: Vocabulary, branches: Branches, forms: Forms, lends: Bools
    ) -> None:
        self.vocabulary, self.branches, self.lends = vocabulary, branches, lends
        self.sites = sites = Sites(vocabulary, branches)
        self.ancestry = Ancestry(vocabulary.meaning_of_set)
        self.pace = _paces(vocabulary)
        # A meaning whose word is often replaced is also borrowed more readily.
        self.readiness = self.pace**PARAMETERS.readiness
        self.readiness /= self.readiness.mean()
        keep = np.exp(-np.outer(self.pace, branches.length)) * branches.inherits
        unseen = sites.unseen(keep, vocabulary.recorded)
        self.beside = sites.lost_beside(keep, unseen)
        # Known loans are not inherited from an ancestor whose word also survives unmarked.
        self.marked = sites.words @ ~vocabulary.marked == 0
        entered = self.marked & ~np.append(self.marked, False)[sites.parent]
        self.keep = keep[sites.meaning, sites.node] * ~entered
        # Meanings by nodes: the chance that a gain is seen, and how readily new words come.
        self.seen = (1 - unseen) * branches.real
        self.tempo = np.where(branches.inherits, self.pace[:, None], branches.real)
        self.borrows = branches.real & (lends.all() | ~(branches.below & lends).any(axis=1))
        self.sounds, self.lookalikes = (
            Phonotactics(vocabulary, forms.texts),
            Lookalikes(vocabulary, forms),
        )
        self.has_forms = bool(forms.length.any())
        self._within, between = find_links(vocabulary, sites, forms, self.lookalikes, self.sounds)
        # A set's further gains from its source are no likelier for the forms, which count once.
        self.strength = np.full(sites.count, PARAMETERS.striking**0.5, np.float32)
        np.maximum.at(self.strength, between.site, between.ratio)
        # Between relatives, lookalikes that only a program kept apart may well be cognates.
        doubtful = (sites.words @ vocabulary.doubtful > 0.5)[between.site]
        doubtful |= vocabulary.doubtful[between.word]
        doubtful &= branches.related[sites.node[between.site], vocabulary.language[between.word]]
        self._missed, self._apart = between.where(doubtful), between.where(~doubtful)
        self.shared, apart = self._allowed(self._within), self._allowed(self._apart)
        self.splits_cognates = split_share(between, vocabulary, sites) > _MANY_SPLIT
        if self.splits_cognates:
            ends = sites.node[apart.site], vocabulary.language[apart.word]
            recent = (branches.height < PARAMETERS.recent)[:, None] | ~branches.related
            apart = apart.where((recent & (branches.differ > _HARDLY_RELATED))[ends])
        part = apart.ratio / (apart.ratio + PARAMETERS.striking)
        self.striking = apart.times(part / self.lookalikes.striking)
        self.faint = apart.times((1 - part) / self.lookalikes.faint)

    def _allowed(self, links: Links) -> Links:
        """Those that could be loans, given the named donors of the list and of single words."""
        vocabulary, sites = self.vocabulary, self.sites
        position = {taxon: place for place, taxon in enumerate(vocabulary.taxa)}
        named = np.full(sites.count, -1)
        named[sites.of_word] = [position.get(word.donor, -1) for word in vocabulary.words]
        if self.lends.all() and named.max() < 0:
            return links
        language, named = vocabulary.language[links.word], named[links.site]
        allowed = self.borrows[sites.node[links.site]] & self.lends[language]
        return links.where(allowed & ((named < 0) | (named == language)))

    def background(self) -> list[Route]:
        """The gains that belong to no contact. Each route's first rate is also its prior."""
        branches, plain = self.branches, self._within.plain()
        near = branches.others(related=True, near=True)
        far, abroad = branches.others(related=True), branches.others(related=False)
        recent, differ = branches.recency, branches.differ[:, : branches.languages]
        kin, remote = 1 - (near * differ).sum(axis=1), far * differ**2
        outside = 0.5 * self.lends.all()
        return [
            # A remote relative's set turns up, as a loan or not. These two keep equal rates.
            self._diffuse(self.shared, remote, recent, True, 0.01, 1),
            self._diffuse(plain, remote, recent, True, 0.01, 0),
            # A set turns up again by parallel change, or from an old synonym.
            self._diffuse(plain, near, kin, True, 0.1, 0),
            self._diffuse(plain, far * (1 - differ) ** 6, kin, True, 0.02, 0),
            self._diffuse(plain, remote, 1 - recent, True, 0.02, 0),
            # Near relatives' lookalikes are derivatives, or else loans from one outside source.
            replace(self._diffuse(self._apart, near, kin**3, False, 0.02, 0), outside=outside),
            # Words look alike as missed cognates, or by a common shape.
            replace(self._diffuse(self._missed, near, 1, False, 0.1, 0), most=1),
            self._diffuse(self.faint, far, 1, False, 0.01, 0),
            self._diffuse(self.faint, abroad, 1, False, 0.01, 0),
            # Stray loans.
            self._diffuse(self.striking, far, recent, False, 0.01, 1),
            self._diffuse(self.striking, abroad, recent, False, 0.01, 1),
        ]

    def _diffuse(
        self,
        links: Links,
        donors: Floats,
        age: Floats | float,
        within: bool,
        rate: float,
        belief: float,
    ) -> Route:
        """`donors` is nodes by languages, and `age` a factor for each node."""
        branches, sites = self.branches, self.sites
        mass = self.vocabulary.recorded @ donors.T
        chance = self.tempo * np.where(branches.is_stem, 1, branches.length) * age * (mass > 1e-12)
        scale = (chance / mass.clip(1e-12))[sites.meaning, sites.node]
        scale = (scale * (~self.marked | (belief > 0))).astype(np.float32)
        language = self.vocabulary.language.astype(np.int32)[links.word]
        node = sites.node.astype(np.int32)[links.site]
        visible = donors * branches.differ[:, : branches.languages] if within else donors
        visible = visible.sum(axis=1) / donors.sum(axis=1).clip(1e-12)
        links = links.times(scale[links.site] * donors.astype(np.float32)[node, language])
        return self._route(links, within, (chance * self.seen).sum(axis=0) @ visible, rate, belief)

    def contact(self, spread: Floats, donor: int, links: Links, *, plain: bool = False) -> Route:
        """Loans from one branch, into each branch as far as `spread` says."""
        sites, within, nodes = self.sites, links is self.shared, np.flatnonzero(spread)
        bounds = (
            [bisect_left(links.site, node + step, key=sites.node.__getitem__) for step in (0, 1)]
            for node in nodes
        )
        links = links.where(np.concatenate([np.arange(*ends) for ends in bounds]))
        witnesses = self.branches.witnesses[donor]
        mass = self.vocabulary.recorded @ witnesses
        weight = witnesses[self.vocabulary.language[links.word]] * spread[sites.node[links.site]]
        weight *= (self.readiness / mass.clip(1e-12))[sites.meaning[links.site]]
        visible = spread * self.branches.differ[donor] if within else spread
        links = (links.plain() if plain else links).times(weight)
        return self._route(
            links, within, self.seen @ visible @ (self.readiness * (mass > 0)), 0.05, 1
        )

    def unlisted(self, spread: Floats, donor: int) -> Route:
        """Loans of words that the list does not have, known only by the donor's sounds.

        `spread` holds each branch's rate.
        """
        sites = self.sites
        site = np.flatnonzero(spread[sites.node])
        weight = sites.words[site] @ self.sounds.foreignness(self.branches.witnesses[donor])
        own = sites.set[site]
        cell = self.ancestry.cells(own, own)
        return Route(site, weight * spread[sites.node[site]], own, cell, False, 0, 1)

    def _route(
        self, links: Links, within: bool, exposure: float, rate: float, belief: float
    ) -> Route:
        vocabulary, sites = self.vocabulary, self.sites
        links = links.times(1 / vocabulary.synonyms.astype(np.float32)[links.word])
        links = links.where(links.ratio > _NEGLIGIBLE)
        shape = sites.count, int(vocabulary.set.max()) + 1
        source = vocabulary.set.astype(np.int32)[links.word]
        summed = csr_array((links.ratio, (links.site, source)), shape).tocoo()
        site, weight = summed.row.astype(np.int64), summed.data.astype(np.float64)
        sources = summed.col.astype(np.int64)
        cell = self.ancestry.cells(sites.set[site], sources)
        named = links if belief else None
        return Route(site, weight, sources, cell, within, float(exposure), rate, belief, named)


def _paces(vocabulary: Vocabulary) -> Floats:
    """Each meaning's rate of replacement, over the mean, from how many sets it has."""
    members = np.eye(vocabulary.family.max() + 1)[vocabulary.family]
    families = (vocabulary.recorded @ members > 0).sum(axis=1)
    changes = np.bincount(vocabulary.meaning_of_set) - families
    chances = vocabulary.recorded.sum(axis=1) - families
    expected = chances * (changes.sum() + 1) / (chances.sum() + 1)
    return np.asarray((changes + PARAMETERS.rate_prior) / (expected + PARAMETERS.rate_prior))
