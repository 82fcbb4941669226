"""From the odds of single words being copies to those of their sets."""

import numpy as np

from retiphy.plugins.loans.links import Links
from retiphy.plugins.loans.sets import Sets
from retiphy.plugins.loans.suspicion import sums
from retiphy.toolkit import Floats

# Between families that lend each other equally, two like words are mostly both loans, from a third
# language or an older form. As the flow turns one way, the donor's word is soon cleared.
EVEN_RIVALRY, STEEPNESS = 0.03, 4


class SetPairs:
    """The links, grouped by word and source set, and those groups by pair of sets."""

    def __init__(self, sets: Sets, links: Links) -> None:
        of, count, taxon = sets.of, len(sets.size), sets.words.taxon_of
        groups, self.group = np.unique(links.word * count + of[links.source], return_inverse=True)
        keys = of[groups // count] * count + groups % count
        pairs, self.pair = np.unique(keys, return_inverse=True)
        copy, source = np.divmod(pairs, count)
        self.size, self.seniority = sets.size[copy], sets.size[copy] / sets.size[source]
        place = np.searchsorted(pairs, source * count + copy) % max(1, len(pairs))
        self.mirror = np.where(pairs[place] == source * count + copy, place, -1)
        self.ends = taxon[links.word], taxon[links.source]
        self.in_family = self._by_pair(np.where(sets.related[self.ends], 1.0, -1.0)) > 0

    def agreed(self, odds: Floats, flow: Floats) -> Floats:
        """Each link's part in the odds of its set, which is borrowed or native as a whole.

        Averaging the members' square roots keeps one chance likeness from carrying a set. Each
        direction then takes from the other. In a family, the more widespread set is the older.
        """
        by_word = sums(self.group, odds, len(self.pair))
        pooled = (sums(self.pair, np.sqrt(by_word), len(self.size)) / self.size) ** 2
        upstream = self._by_pair(flow.T[self.ends]) / (self._by_pair(flow[self.ends]) + 1e-12)
        between_families = np.minimum(EVEN_RIVALRY * upstream**STEEPNESS, 1)
        rivalry = np.where(self.in_family, self.seniority, between_families)
        directed = pooled / (1 + rivalry * np.append(pooled, 0)[self.mirror])
        scale = directed / np.maximum(self._by_pair(odds), 1e-300)
        return np.asarray(odds * scale[self.pair[self.group]])

    def _by_pair(self, values: Floats) -> Floats:
        return sums(self.pair[self.group], values, len(self.size))
