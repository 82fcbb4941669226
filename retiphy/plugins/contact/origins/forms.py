"""How much more two words look like copies than words of different meanings do."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance.Levenshtein import normalized_similarity
from rapidfuzz.process import cdist, cpdist

from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.vocabulary import Vocabulary
from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.words.correspondences import Correspondences
from retiphy.toolkit.words.segments import segments_of
from retiphy.toolkit.words.sounds import CLASSES, TONE, sound_class, sound_kind

# A smaller ratio than this is no link at all.
FAINTEST = 0.5
# The ratio for strangers' words that a person put in one set.
_CODED = 1000
_LONGEST = 40
# Sounds that a borrower readily takes for one another.
_BROAD = str.maketrans("bvdzSZCjTgqGNH7EIo", "pftssscckkkknnheiu")
# How many pairs of different meanings are tried, and how many the prior is worth.
_CHANCE_PAIRS, _PRIOR_PAIRS = (50_000, 300_000), 100


class Forms:
    """Each word as a string of sound classes, which is empty if it has no sounds."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        segments = segments_of(vocabulary.words, diphthongs=False)
        letter = {
            sound: CLASSES[sound_class(sound)] if sound_kind(sound) < TONE else ""
            for sound in set().union(*segments)
        }
        self.texts = ["".join(map(letter.__getitem__, own))[:_LONGEST] for own in segments]
        self.outlines = np.array([text.translate(_BROAD) for text in self.texts], object)
        self.length = np.array([len(text) for text in self.texts])

    def similarity(self, words: slice) -> Floats:
        """One less the normalised edit distance; NaN for a word without sounds."""
        texts, spoken = self.texts[words], self.length[words] > 0
        found = cdist(texts, texts, scorer=normalized_similarity)
        return np.where(np.outer(spoken, spoken), found, np.nan)


class Lookalikes:
    """For words of one meaning and different sets: their likelihood as copies, over chance."""

    def __init__(self, vocabulary: Vocabulary, forms: Forms) -> None:
        self._vocabulary, self._spoken = vocabulary, forms.length > 0
        pairs = [
            np.array(np.nonzero(self._wanted(words)), np.int32) + np.int32(words.start)
            for words in vocabulary.by_meaning
        ]
        first, second = np.hstack(pairs)
        ratios = np.zeros(0)
        # The shares of copies that are expected to be striking, and to be faint.
        self.striking = self.faint = 0.5
        if len(first):
            self._outlines = forms.outlines
            self._model = Correspondences(vocabulary.words)
            chance = self._chance(first, second).astype(np.float32)
            ratios = self._odds(first, second)
            ratios /= chance[vocabulary.language[first], vocabulary.language[second]]
        self._ratios = np.split(ratios, np.cumsum([part.shape[1] for part in pairs])[:-1])

    def __iter__(self) -> Iterator[Floats]:
        """A matrix for each meaning."""
        vocabulary = self._vocabulary
        for words, ratios in zip(vocabulary.by_meaning, self._ratios, strict=True):
            matrix = np.zeros((words.stop - words.start,) * 2, np.float32)
            matrix[self._wanted(words)] = ratios
            sure = ~vocabulary.doubtful[words]
            coded = vocabulary.akin(words) & self._strangers(words) & np.outer(sure, sure)
            yield np.where(coded, np.float32(_CODED), matrix + matrix.T)

    def _strangers(self, words: slice) -> Bools:
        family = self._vocabulary.family[self._vocabulary.language[words]]
        return np.asarray(family[:, None] != family)

    def _wanted(self, words: slice) -> Bools:
        own, spoken = self._vocabulary.language[words], self._spoken[words]
        apart = ~self._vocabulary.akin(words) | self._strangers(words)
        return np.asarray(apart & (own[:, None] < own) & np.outer(spoken, spoken))

    def _odds(self, first: Ints, second: Ints) -> Floats:
        outlines = self._outlines[first], self._outlines[second]
        copy = cpdist(*outlines, scorer=normalized_similarity) - 0.5
        logs = PARAMETERS.likeness * self._model.likeness(first, second) + PARAMETERS.copy * copy
        odds = np.exp(np.minimum(logs, PARAMETERS.surest))
        return np.asarray(np.nan_to_num(odds, copy=False))

    def _chance(self, first: Ints, second: Ints) -> Floats:
        """For each two languages, the mean odds of their words of different meanings."""
        language, size = self._vocabulary.language, len(self._vocabulary.taxa)
        count = int(np.clip(len(first), *np.minimum(_CHANCE_PAIRS, 20 * len(first))))
        take = np.linspace(0, len(first) - 1, count).astype(np.int64)
        one, other = first[take], second[take]
        order = np.flatnonzero(self._spoken)[np.argsort(language[self._spoken], kind="stable")]
        words = np.bincount(language[order], minlength=size)
        # Steps of the golden ratio spread evenly over the other language's words.
        place = np.arange(count) * (5**0.5 - 1) / 2 % 1 * words[language[other]]
        other = order[(words.cumsum() - words)[language[other]] + place.astype(np.int64)]
        apart = self._vocabulary.meaning[one] != self._vocabulary.meaning[other]
        one, other = one[apart], other[apart]
        odds = self._odds(one, other).astype(np.float64)
        total = odds.sum() + _PRIOR_PAIRS
        mean = total / (len(odds) + _PRIOR_PAIRS)
        part = odds / (odds + PARAMETERS.striking * mean)
        self.striking = float(odds @ part + _PRIOR_PAIRS / 2) / total
        self.faint = (
            float(odds @ ((1 - part) * (odds > FAINTEST * mean)) + _PRIOR_PAIRS / 2) / total
        )
        # Rare high odds would swamp the mean of one pair of languages, so probabilities are used.
        alike, cell = odds / (1 + odds), language[one] * size + language[other]
        seen, tried = (np.bincount(cell, w, size**2).reshape(size, size) for w in (alike, None))
        usual = (alike.sum() + 0.1) / (len(alike) + 1)
        return np.asarray(mean * (seen / usual + _PRIOR_PAIRS) / (tried + _PRIOR_PAIRS))
