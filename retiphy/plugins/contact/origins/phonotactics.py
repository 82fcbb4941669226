"""How well each word fits the sounds of each language."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.vocabulary import Vocabulary
from retiphy.toolkit import Floats

_MOST_FIT = 7


class Phonotactics:
    def __init__(self, vocabulary: Vocabulary, texts: Sequence[str]) -> None:
        language = self._language = vocabulary.language
        logs = _log_probabilities(vocabulary, texts)
        logs -= logs[np.arange(len(logs)), language][:, None]
        sums = np.zeros((len(vocabulary.taxa), logs.shape[1]), np.float32)
        np.add.at(sums, language, logs)
        sounds = np.array([len(text) + bool(text) for text in texts], np.float32)
        sums /= np.bincount(language, sounds, len(sums)).clip(1)[:, None]
        # How much better a word fits there than at home, beyond what is usual in its language.
        self._fits = logs - sums[language] * sounds[:, None]

    def direction(self, words: slice) -> Floats:
        """A factor for each word's being the copy of each other. Opposite ones average 1."""
        fits = self._fits[words][:, self._language[words]]
        return np.asarray(1 + PARAMETERS.sway * np.tanh(PARAMETERS.temper * (fits - fits.T)))

    def foreignness(self, donors: Floats | None = None) -> Floats:
        """A factor for each word's being from these languages, or any. It averages 1."""
        fit = self._fits[:, -1] if donors is None else self._fits[:, :-1] @ donors.astype("f")
        ratio = np.exp(PARAMETERS.temper * fit.clip(-_MOST_FIT, _MOST_FIT))
        usual = np.bincount(self._language, ratio) / np.bincount(self._language).clip(1)
        return np.asarray(ratio / usual[self._language])


def _log_probabilities(vocabulary: Vocabulary, texts: Sequence[str]) -> Floats:
    """Words by languages, and last by their average: each sound's, after the one before.

    A word's own meaning is left out of the counts, lest it vouch for itself.
    """
    kinds, sound = np.unique(list(" ".join(texts) + " "), return_inverse=True)
    size, languages = len(kinds), len(vocabulary.taxa)
    word = np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts])
    spoken = np.array([bool(text) for text in texts], np.float32)[word]
    pair = np.roll(sound, 1) * size + sound
    pairs = csr_array((spoken, (word, pair)), (len(texts), size**2))
    counts = csr_array((spoken, (vocabulary.language[word], pair)), (languages, size**2)).toarray()
    totals, prior = counts.reshape(-1, size, size).sum(axis=1), PARAMETERS.sound_prior
    overall = (totals.sum(axis=0) + 1) / (totals.sum() + size)
    speakers, one_hot = np.eye(languages, dtype=np.float32), np.eye(size, dtype=np.float32)
    found = np.empty((len(texts), languages + 1), np.float32)
    for words in vocabulary.by_meaning:
        own = pairs[words].toarray()
        used = np.flatnonzero(own.any(axis=0))
        before, after = np.divmod(used, size)
        left_out = speakers[vocabulary.language[words]].T @ own[:, used]
        single = totals - left_out @ one_hot[after]
        alone = (single + prior * overall) / (single.sum(axis=1, keepdims=True) + prior)
        chance = (counts[:, used] - left_out + prior * alone[:, after]) / (
            single[:, before] + prior
        )
        found[words] = own[:, used] @ np.log(np.vstack([chance, chance.mean(axis=0)])).T
    return np.asarray(found)
