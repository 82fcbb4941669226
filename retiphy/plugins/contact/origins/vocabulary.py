"""A wordlist as arrays."""

from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from retiphy import Word, Wordlist
from retiphy.plugins.contact.meanings import lacks_unique_words
from retiphy.toolkit import Bools, Ints


class Vocabulary:
    """The distinct words in order of meaning. Each is in one set, and sets are in that order."""

    def __init__(self, listed: Wordlist) -> None:
        words = set(listed.words)
        if lacks_unique_words(listed):
            gaps = np.argwhere(~listed.recorded()).tolist()
            words |= {Word(listed.taxa[taxon], listed.concepts[gap]) for taxon, gap in gaps}
        self.words = sorted(words, key=lambda word: (word.concept, word.taxon, word))
        self.taxa, self.meanings = listed.taxa, tuple(sorted({word.concept for word in words}))
        self.language = np.array(listed.positions(word.taxon for word in self.words))
        place = {concept: index for index, concept in enumerate(self.meanings)}
        self.meaning = np.array([place[word.concept] for word in self.words])
        numbers: dict[object, int] = {}
        keys = ((word.concept, word.cognates or index) for index, word in enumerate(self.words))
        self._label = self.set = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        self.family = np.zeros(len(self.taxa), np.int64)
        self.coded = np.array([bool(word.cognates) for word in self.words])
        # Words that no person has put in a set.
        self.doubtful = ~self.coded | listed.automatic_cognates
        self.marked = np.array([word.loan for word in self.words])
        cell = self.meaning * len(self.taxa) + self.language
        self.synonyms = np.bincount(cell)[cell]
        starts = np.searchsorted(self.meaning, np.arange(len(self.meanings) + 1))
        self.by_meaning = [slice(*ends) for ends in pairwise(starts.tolist())]

    def cut(self, family: Ints) -> Self:
        """With each set in as many as it has families, since strangers inherit nothing."""
        cut, keys = copy(self), self._label * len(self.taxa) + family[self.language]
        cut.family, cut.set = family, np.unique(keys, return_inverse=True)[1]
        return cut

    @property
    def meaning_of_set(self) -> Ints:
        meanings = np.zeros(self.set.max() + 1, np.int64)
        meanings[self.set] = self.meaning
        return meanings

    @cached_property
    def recorded(self) -> Bools:
        """Meanings by languages."""
        table = np.zeros((len(self.meanings), len(self.taxa)), np.bool_)
        table[self.meaning, self.language] = True
        return table

    def akin(self, words: slice) -> Bools:
        """Which two of these words have a label in common, if only that of one morpheme."""
        labels = [word.cognates for word in self.words[words]]
        same = self._label[words, None] == self._label[words]
        if max(map(len, labels)) > 1:
            every = sorted({label for own in labels for label in own})
            holds = np.array([[label in own for label in every] for own in labels], np.float32)
            same |= holds @ holds.T > 0
        return np.asarray(same)
