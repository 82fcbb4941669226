"""How each language adapts the sounds of the words that it borrows, learned from its loans."""

import numpy as np

from retiphy.plugins.loans.alignment import align
from retiphy.plugins.loans.spelling import END, GAP, LONGEST_WORD, Spelling
from retiphy.toolkit import Floats, Ints

# Before anything is learned: how often a sound is kept, and how often lost.
KEPT, LOST = 0.7, 0.06
# The weight of that guess, and of all languages' habits in one language's, in sounds seen.
GUESS_WEIGHT, OTHERS_WEIGHT = 50.0, 20.0
# The odds that a copied stretch starts or stops at a morpheme break, and inside a morpheme.
AT_BREAK, PREFIX, SUFFIX = 0.3, 0.015, 0.05
SCORE_SCALE = 3.0


class Adaptation:
    def __init__(self, spelling: Spelling, taxon_of: Ints) -> None:
        self.spelling, self.taxon_of = spelling, taxon_of
        self.guess = _guess(spelling)
        self.tables = np.tile(self.guess, (taxon_of.max() + 1, 1, 1))
        self.cuts = _cuts(spelling)

    def ratios(self, words: Ints, sources: Ints, native: Floats) -> Floats:
        """How much likelier each word is as a copy of its source than as a native word."""
        return self._align(words, sources, native, np.zeros(len(words)))[0]

    def learn(self, words: Ints, sources: Ints, native: Floats, weights: Floats) -> None:
        counts = self._align(words, sources, native, weights)[1]
        common = _normalised(counts.sum(axis=0) + GUESS_WEIGHT * self.guess)
        self.tables = _normalised(counts + OTHERS_WEIGHT * common)

    def _align(
        self, words: Ints, sources: Ints, native: Floats, weights: Floats
    ) -> tuple[Floats, Floats]:
        ratios, counts = np.empty(len(words)), np.zeros_like(self.tables)
        align(
            np.column_stack([words, sources, self.taxon_of[words]]),
            self.spelling.symbols,
            self.spelling.starts,
            native,
            self.cuts,
            self.tables,
            weights,
            counts,
            np.empty((2, LONGEST_WORD + 1, LONGEST_WORD + 1)),
            ratios,
        )
        return ratios, counts


def _guess(spelling: Spelling) -> Floats:
    """A sound that changes becomes a common one that is like it."""
    frequency = np.bincount(spelling.symbols, minlength=len(spelling.likeness)) + 1.0
    changed = np.exp(spelling.likeness / SCORE_SCALE) * np.sqrt(frequency)
    np.fill_diagonal(changed, 0)
    changed[:, END] = 0
    table = (1 - KEPT - LOST) * _normalised(changed) + KEPT * np.eye(len(changed))
    table[:, END] = LOST
    table[GAP, [END, GAP]] = 0.5
    return _normalised(table)


def _cuts(spelling: Spelling) -> Floats:
    symbols, before = spelling.symbols, np.roll(spelling.symbols, 1)
    start = np.select([before == END, before == GAP], [1, AT_BREAK], PREFIX)
    stop = np.select([symbols == END, symbols == GAP], [1, AT_BREAK], SUFFIX)
    totals = [np.bincount(spelling.word_of, odds)[spelling.word_of] for odds in (start, stop)]
    return np.column_stack([start / totals[0], stop / totals[1]])


def _normalised(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))
