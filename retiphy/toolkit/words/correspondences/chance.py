"""What words of different meanings score: the null against which likeness is judged."""

from statistics import NormalDist

import numpy as np

from retiphy.toolkit import Ints
from retiphy.toolkit.words.correspondences.lexicon import Lexicon
from retiphy.toolkit.words.correspondences.parameters import Singles, probability

# Log odds are tallied in bins of this width, between these bounds.
_BIN, _BOUND = 0.05, 15.0
_GRID = np.arange(-_BOUND, _BOUND + _BIN, _BIN)
# A short list says little about chance, so every list gets these few typical scores too.
_TYPICAL = np.array([NormalDist(-2.5, 1.5).inv_cdf(q / 21) for q in range(1, 21)], np.float32)
_RAREST = 1e-3
_WORD_PRIOR = 10


def chance_pairs(lexicon: Lexicon, pairs: Ints, partners: int) -> Ints:
    """Some of the pairs, with the second word swapped for another of its language."""
    random = np.random.default_rng(len(pairs))
    per_concept = len(lexicon.language) / lexicon.concepts
    first, second = pairs[random.random(len(pairs)) * per_concept < partners].T
    start = lexicon.language[second] * lexicon.concepts
    other = np.asarray(random.integers(*lexicon.first_entry[[start, start + lexicon.concepts]]))
    apart = lexicon.concept[first] != lexicon.concept[other]
    return np.column_stack([first[apart], other[apart]])


class Chance:
    """A tally of the log odds of pairs with one meaning, and of pairs by chance."""

    def __init__(self, entries: int) -> None:
        self._real, self._null = _histogram(_TYPICAL), _histogram(_TYPICAL)
        self._sums, self._counts = np.zeros(entries), np.zeros(entries)

    def add(self, real: Singles, null: Singles, null_pairs: Ints) -> None:
        self._real += _histogram(real)
        self._null += _histogram(null)
        entries = null_pairs.ravel()
        self._sums += np.bincount(entries, probability(null).repeat(2), len(self._sums))
        self._counts += np.bincount(entries, minlength=len(self._sums))

    def of_entries(self) -> Singles:
        """How likely each word seems to be cognate with one of another meaning."""
        mean = np.average(probability(_GRID.astype(np.float32)), weights=self._null)
        return np.asarray((self._sums + _WORD_PRIOR * mean) / (self._counts + _WORD_PRIOR), "f")

    def tails(self) -> Singles:
        """For each bin, the log shares of chance pairs and of real pairs that score as high."""
        above = np.cumsum([self._null[::-1], self._real[::-1]], axis=1)[:, ::-1]
        return np.asarray(np.log((above + 1) / (above[:, :1] + 1) + _RAREST), np.float32)


def bins(odds: Singles) -> Ints:
    return np.asarray((odds.clip(-_BOUND, _BOUND - _BIN) + _BOUND) / _BIN, np.int64)


def _histogram(odds: Singles) -> Ints:
    return np.bincount(bins(odds), minlength=len(_GRID))
