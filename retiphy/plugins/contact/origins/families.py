"""Which languages are strangers to each other, and one history for all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from retiphy import Tree
from retiphy.plugins.contact.history import History
from retiphy.plugins.contact.origins.forms import Forms
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.vocabulary import Vocabulary
from retiphy.toolkit import Bools, Floats, Ints

# Automatic sets join this much by chance. Relatives' words are not so much more alike than the
# share that they have in common.
_LEAST_SHARE, _TOO_ALIKE = 0.05, 0.3
# From this share, the sets that a person made show kinship however alike the words are.
_CODED_SHARE = 0.2
# The standard errors from which stability counts.
_SIGNIFICANT = 3.0


def find_families(
    vocabulary: Vocabulary, forms: Forms, stated: Mapping[str, object]
) -> tuple[Ints, Floats]:
    """The closest two groups whose common words look inherited are joined, until none are left.

    Returns each language's family, and each two languages' share of common sets.
    """
    share, alike, measured = _shared(vocabulary, forms)
    names = np.array([str(stated.get(taxon) or "") for taxon in vocabulary.taxa])
    automatic = vocabulary.doubtful.all()
    merges = linkage(squareform(1 - share, checks=False), "average")
    family = fcluster(merges, 1 - PARAMETERS.close, "distance").astype(np.int64)

    def are_related(one: Bools, other: Bools, common: float) -> bool:
        if all(names[one | other]):
            same = bool(set(names[one]) & set(names[other]))
            if same or automatic:
                return same
        elif common >= _LEAST_SHARE * automatic:
            likeness = one @ alike @ other / np.maximum(one @ measured @ other, 1)
            if common >= min(likeness - _TOO_ALIKE, 1 if automatic else _CODED_SHARE):
                return True
        return _stability(vocabulary, family, one, other) > _SIGNIFICANT

    refused: set[bytes] = set()
    while True:
        family = np.unique(family, return_inverse=True)[1]
        groups = family == np.arange(family.max() + 1)[:, None]
        weights = groups / groups.sum(axis=1, keepdims=True)
        between = np.triu(weights @ share @ weights.T, 1)
        for pair in np.argsort(-between, axis=None, kind="stable")[: np.count_nonzero(between)]:
            one, other = groups[list(divmod(pair, len(groups)))]
            if (both := one | other).tobytes() not in refused:
                if are_related(one, other, between.flat[pair]):
                    family[both] = family[both].min()
                    break
                refused.add(both.tobytes())
        else:
            first = groups.argmax(axis=1)
            return np.unique(first[family], return_inverse=True)[1], share


def _shared(vocabulary: Vocabulary, forms: Forms) -> tuple[Floats, Floats, Floats]:
    """For each two languages: the share of meanings with a set in common, the summed similarity
    of those words, and how many pairs of them have sounds."""
    size = len(vocabulary.taxa)
    shared, compared, alike, measured = np.zeros((4, size, size))
    for words in vocabulary.by_meaning:
        own, coded = vocabulary.language[words], vocabulary.coded[words]
        one, other = np.nonzero(vocabulary.akin(words) & coded)
        similarity, pairs = forms.similarity(words)[one, other], (own[one], own[other])
        shared[pairs] += 1
        compared[np.ix_(own[coded], own[coded])] += 1
        np.add.at(alike, pairs, np.nan_to_num(similarity).astype(np.float64))
        np.add.at(measured, pairs, 1.0 * (similarity >= 0))
    # Two languages with nothing to compare are taken to be average.
    average = np.triu(shared, 1).sum() / max(np.triu(compared, 1).sum(), 1)
    return np.where(compared, shared / compared.clip(1), average), alike, measured


def _stability(vocabulary: Vocabulary, family: Ints, one: Bools, other: Bools) -> float:
    """In standard errors, how far two groups share the meanings that known relatives change least.

    Relatives do, whereas loans fall on any meaning.
    """

    def pairs(labels: Ints) -> Floats:
        """By meaning, the pairs of words of one family that have the same label."""
        keys = np.unique(labels * len(family) + family[vocabulary.language], return_inverse=True)[1]
        return np.asarray(np.bincount(vocabulary.meaning, np.bincount(keys)[keys] - 1.0))

    meaning, related = vocabulary.meaning_of_set, pairs(vocabulary.meaning)
    few, many = (np.bincount(vocabulary.set, side[vocabulary.language]) for side in (one, other))
    across = np.bincount(meaning, few) * np.bincount(meaning, many)
    known = (across > 0) & (related > 0)
    if not known.any():
        return 0.0
    stable = pairs(vocabulary.set)[known] / related[known]
    common = np.bincount(meaning, few * many)[known] / across[known]
    covariance = (stable - stable.mean()) @ common / np.sqrt(known.sum())
    return float(covariance / max(stable.std() * common.std(), 1e-9))


def joined(
    histories: Sequence[History], taxa: tuple[str, ...], meanings: tuple[str, ...]
) -> History:
    """The families' stems have length 1. The order in which they are joined means nothing."""
    position = {taxon: place for place, taxon in enumerate(taxa)}
    size, free, roots, contacts = 2 * len(taxa) - 1, len(taxa), [], []
    parent, length, support = np.full(size, -1), np.zeros(size), np.full(size, np.nan)
    crowd = np.zeros(size)
    for history in histories:
        tree, inner = history.tree, len(history.tree.taxa) - 1
        number = np.array([*map(position.__getitem__, tree.taxa), *range(free, free + inner)])
        parent[number[:-1]] = number[tree.parent[:-1]]
        length[number], support[number], crowd[number] = tree.spans, tree.support, history.crowd
        free += inner
        roots.append(number[-1])
        for one in history.contacts:
            carried = dict(zip(history.meanings, one.carried, strict=True))
            recipient, donor = number[[one.recipient, one.donor]].tolist()
            chances = np.array([carried.get(meaning, 0.0) for meaning in meanings])
            contacts.append(replace(one, recipient=recipient, donor=donor, carried=chances))
    length[roots], top = len(roots) > 1, roots[0]
    for node, root in enumerate(roots[1:], free):
        crowd[node] = crowd[top] + crowd[root]
        parent[[top, root]], top = node, node
    largest = max(histories, key=lambda history: len(history.tree.taxa))
    tree = Tree(parent, length, support, rooted=True, taxa=taxa)
    return replace(largest, tree=tree, contacts=tuple(contacts), meanings=meanings, crowd=crowd)
