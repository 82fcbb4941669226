"""How probable each sound of a word is, after the two before it, in one language or another."""

import numpy as np

from retiphy.plugins.loans.spelling import END, MOST_SYMBOLS, Spelling
from retiphy.toolkit import Floats, Ints

# The weight of the shorter context, in sounds seen: for no, one and two sounds of context.
SMOOTHING = (20.0, 15.0, 15.0)


class Phonotactics:
    def __init__(self, spelling: Spelling, taxon_of: Ints) -> None:
        self.spelling, symbols = spelling, spelling.symbols
        self.taxon = taxon_of[spelling.word_of]
        before = np.roll(symbols, 1)
        second = np.where(before == END, END, np.roll(symbols, 2))
        self.contexts = [0 * symbols, before, second * MOST_SYMBOLS + before]
        self.overall = np.bincount(symbols)[symbols] / len(symbols)
        self.own = self._keys(self.taxon)

    def of(
        self, weights: Floats, language_of: Ints | None = None, base: Floats | None = None
    ) -> Floats:
        """By position: under the weighted words of the word's own language, or the one given.

        A word is never judged by its own sounds, which would make every word look native.
        """
        weight = weights[self.spelling.word_of]
        if language_of is None:
            keys, itself = self.own, weight
        else:
            keys, itself = self._keys(language_of[self.taxon]), 0 * weight
        probability = self.overall if base is None else base
        for order, smoothing in zip(keys, SMOOTHING, strict=True):
            context, sound = (
                np.bincount(seen, weight, asked.max() + 1)[asked] - itself for seen, asked in order
            )
            probability = (sound.clip(0) + smoothing * probability) / (context + smoothing)
        return probability

    def _keys(self, language: Ints) -> list[list[Ints]]:
        """For each context, and each with its sound: a number as it is seen and as it is asked."""
        keys, both = [], np.stack([self.taxon, language])
        for context in self.contexts:
            place = both * MOST_SYMBOLS**2 + context
            pairs = place, place * MOST_SYMBOLS + self.spelling.symbols
            keys.append([np.unique(key, return_inverse=True)[1] for key in pairs])
        return keys
