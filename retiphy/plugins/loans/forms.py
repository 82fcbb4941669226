"""What the forms of two words say about one being a copy of the other."""

import numpy as np

from retiphy import Context, Wordlist
from retiphy.plugins.loans.adaptation import Adaptation
from retiphy.plugins.loans.links import Links
from retiphy.plugins.loans.phonotactics import Phonotactics
from retiphy.plugins.loans.spelling import spell
from retiphy.toolkit import Floats
from retiphy.toolkit.words.clustering import default_measure

# Two views of one pair, so each has part of the weight. The adaptation model is the sharper on
# recent loans, and the word distance the steadier on old ones.
ADAPTATION_WEIGHT = 0.25
DISTANCE_SCALE = 0.115
# The two views are correlated, so their product overstates the evidence.
OVERLAP = 2.0
_CHANCE_SAMPLE = 200


class Forms:
    def __init__(self, words: Wordlist, context: Context) -> None:
        self.measure = default_measure(words, None, context)
        self.spelling = spell(words.words)
        self.phonotactics = Phonotactics(self.spelling, words.taxon_of)
        self.adaptation = Adaptation(self.spelling, words.taxon_of)
        # Each sound's probability in a native word of its language.
        self.native = self.phonotactics.of(np.ones(len(words.words)))
        self._by_chance = self._chance(words)

    def evidence(self, links: Links) -> Floats:
        """The likelihood ratio of a copy to a chance resemblance."""
        adapted = self.adaptation.ratios(links.word, links.source, self.native)
        chance = self._by_chance[links.word] * self._by_chance[links.source]
        both = (
            adapted**ADAPTATION_WEIGHT * np.exp(-links.distance / DISTANCE_SCALE) / chance / OVERLAP
        )
        return np.where(np.isnan(links.distance), adapted, both)

    def _chance(self, words: Wordlist) -> Floats:
        """Each word's factor in its likeness to words of other meanings; short ones have more."""
        usable, likeness = np.flatnonzero(self.measure.measurable), np.ones(len(words.words))
        sample = usable[:: 1 + len(usable) // _CHANCE_SAMPLE]
        for part in np.array_split(usable, 1 + len(usable) // 2**14) if len(usable) else ():
            unrelated = words.concept_of[part][:, None] != words.concept_of[sample]
            alike = np.exp(-self.measure.between(part, sample) / DISTANCE_SCALE) * unrelated
            likeness[part] = (alike.sum(axis=1) + 0.01) / (unrelated.sum(axis=1) + 1)
        typical = np.exp(np.log(likeness[usable]).mean()) if len(usable) else 1.0
        return np.asarray(np.sqrt(typical) * (likeness / typical) ** 0.2)
