"""Whether two words of one set are too alike to have been inherited."""

import numpy as np
from scipy.sparse import csr_array

from retiphy.plugins.contact.origins.branches import Branches
from retiphy.plugins.contact.origins.forms import Forms
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.vocabulary import Vocabulary
from retiphy.toolkit import Floats, Ints

# Before any data: the similarity of remote cognates, what closeness adds, and the variance.
_REMOTE, _FALL, _VARIANCE = 0.4, 0.5, 0.05
# The share of pairs whose similarity says nothing, as when the words are spelled differently.
_OUTLIERS = 0.2
# Where on its branch a loan may have come, counted from the lower end.
_MOMENTS = (0.1, 0.6)
_USUAL_LENGTH = 4


def _fresh(path: Floats) -> Floats:
    return np.asarray(np.exp(-2 * path))


class Wear:
    """Cognates' similarity, as a regression on the path between them and on each language."""

    def __init__(self, vocabulary: Vocabulary, forms: Forms, branches: Branches) -> None:
        self._vocabulary, self._forms, self._branches = vocabulary, forms, branches
        size = branches.languages
        count, total, squares = moments = np.zeros((3, size, size))
        for words in vocabulary.by_meaning:
            alike, own, sets = (
                forms.similarity(words),
                vocabulary.language[words],
                vocabulary.set[words],
            )
            one, other = np.nonzero((sets[:, None] == sets) & (own[:, None] != own) & (alike >= 0))
            for power, sums in enumerate(moments):
                np.add.at(sums, (own[one], own[other]), alike[one, other].astype(float) ** power)
        fresh = _fresh(branches.distance[:size, :size])
        mean, weight = total / count.clip(1), count / (count + 20)
        design, oddity = np.array([np.ones(size**2), fresh.ravel()]), np.zeros(size)
        for _ in range(5):
            rest, weighted = mean - oddity[:, None] - oddity, design * weight.ravel()
            remote, fall = np.linalg.solve(
                weighted @ design.T + 0.05 * np.eye(2),
                weighted @ rest.ravel() + 0.05 * np.array([_REMOTE, _FALL]),
            )
            residual = (weight * (rest - remote - fall * fresh)).sum(axis=1) - 2 * oddity
            oddity += 0.7 * residual / (weight.sum(axis=1) + 2)
        self._remote, self._fall = remote + oddity[:, None] + oddity, max(fall, 0)
        expected = self._remote + fall * fresh
        errors = (squares - 2 * total * expected + count * expected**2) * (1 - fresh)
        self._variance = (errors.sum() + _VARIANCE) / ((count * (1 - fresh)).sum() + 1)

    def ratios(
        self, words: slice, speakers: csr_array, nodes: Ints, site: Ints, word: Ints
    ) -> Floats:
        """For each site and word: the likelihood of a loan of that word, over that of descent
        with the site's nearest other holders. `speakers` and `nodes` are the meaning's sites'."""
        branches, own = self._branches, self._vocabulary.language[words]
        excess = self._forms.similarity(words) - self._remote[own][:, own]
        known = (speakers @ (excess == excess).astype(np.float32))[site, word]
        excess = (speakers @ np.nan_to_num(excess))[site, word] / known.clip(1e-9)
        # A short word is more often alike by chance.
        trust = (self._forms.length[words][word] / _USUAL_LENGTH).clip(max=1.25) * (known > 0)
        node = nodes[site]
        distance = branches.distance[node, own[word]]

        def likelihood(path: Floats) -> Floats:
            gap = self._fall * _fresh(path)
            ratio = np.exp((gap * (excess - gap / 2) * trust / self._variance).clip(max=30))
            return np.asarray(_OUTLIERS + (1 - _OUTLIERS) * ratio)

        path, near = distance + branches.height[node], np.exp(-distance / PARAMETERS.near) + 1e-100
        inherited = np.bincount(site, near * likelihood(path))[site] / np.bincount(site, near)[site]
        since = [2 * (branches.height + moment * branches.length)[node] for moment in _MOMENTS]
        paths = (time + change for time in since for change in (0, PARAMETERS.adapted))
        lent = np.mean([likelihood(np.minimum(path, short)) for short in paths], axis=0)
        return np.asarray(lent / inherited)
