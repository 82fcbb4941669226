"""How likely two words of one meaning are to be cognate, given all else in the list."""

from collections.abc import Iterator

import numpy as np

from retiphy.toolkit import Ints
from retiphy.toolkit.words.correspondences.chance import bins
from retiphy.toolkit.words.correspondences.model import Correspondences
from retiphy.toolkit.words.correspondences.parameters import Singles, log_odds, probability
from retiphy.toolkit.words.measuring import runs

# Two languages start from the list's mean kinship, as if from this many concepts.
_KINSHIP_PRIOR = 3
_CELLS_AT_ONCE = 30_000


def cognate_probabilities(model: Correspondences) -> Iterator[tuple[Ints, Singles]]:
    """For each concept, the positions of its words and the probability that each two are cognate.

    Beside their regularity, it weighs chance, the languages' kinship, the concept's stability,
    and what other words say. Words without sounds are left out.

    Args:
        model: The correspondences of the list.

    >>> from retiphy import Word
    >>> words = [Word("A", "hand", "hant"), Word("B", "hand", "hand"), Word("C", "hand", "ruka")]
    >>> [(members, matrix)] = cognate_probabilities(Correspondences(words))
    >>> sorted(members[matrix[members == 0][0] > 0.5].tolist())
    [0, 1]
    """
    for entries, features in cognacy_features(model):
        concepts, size = entries.shape
        found = probability(log_odds(model.parameters.cognacy, features)).reshape(concepts, -1)
        matrices, (i, j) = np.ones((concepts, size, size), np.float32), np.triu_indices(size, 1)
        matrices[:, i, j] = matrices[:, j, i] = found
        yield from zip(model.lexicon.position[entries], matrices, strict=True)


def cognacy_features(model: Correspondences) -> Iterator[tuple[Ints, Singles]]:
    """For some concepts of one size, their entries, and a row for each pair in `triu_indices`."""
    lexicon = model.lexicon
    if not lexicon.languages:
        return
    odds, chance = model.scan(model.regularity_of_entries)
    by_chance, (null_tail, real_tail) = chance.of_entries(), chance.tails()
    groups, matrices, sums, counts = _by_concept(model, odds)
    del odds
    kinship, mean_kinship = _kinship(sums, counts, lexicon.language, by_chance)
    for batch in _batches(list(map(len, groups))):
        entries, own = (np.array([of[at] for at in batch]) for of in (groups, matrices))
        language, luck = lexicon.language[entries], by_chance[entries]
        i, j = np.triu_indices(entries.shape[1], 1)
        alike = np.maximum(probability(own), np.eye(entries.shape[1], dtype=np.float32))
        kin = kinship[language[:, :, None], language[:, None]]
        pair_odds, pair_alike, pair_kin = (_cells(of, i, j) for of in (own, alike, kin))
        expected = pair_kin + luck.mean(axis=1)[:, None] * (1 - pair_kin)
        stability = np.log((pair_alike.sum(axis=1) + 1) / (expected.sum(axis=1) + 1))
        tail = null_tail[at := bins(pair_odds)]
        columns = [
            *(pair_odds, pair_alike, tail, tail - real_tail[at], np.log(luck[:, i] * luck[:, j])),
            *(pair_kin, np.log(pair_kin + 0.02), language[:, i] == language[:, j]),
            *(stability[:, None], mean_kinship),
            *_from_other_words(alike, kin, language, i, j),
        ]
        features = np.empty((len(columns), *pair_odds.shape), np.float32)
        for row, column in zip(features, columns, strict=True):
            row[:] = column
        yield entries, features.reshape(len(columns), -1).T


def _batches(sizes: list[int]) -> Iterator[Ints]:
    """Small concepts are worked on together, which spares many calls."""
    for size in sorted(set(sizes)):
        alike = np.flatnonzero(np.equal(sizes, size))
        step = max(1, _CELLS_AT_ONCE // size**2)
        yield from (alike[start : start + step] for start in range(0, len(alike), step))


def _cells(matrices: Singles, i: Ints, j: Ints) -> Singles:
    return np.asarray(matrices.reshape(len(matrices), -1).take(i * matrices.shape[1] + j, axis=1))


def _from_other_words(
    alike: Singles, kin: Singles, language: Ints, i: Ints, j: Ints
) -> Iterator[Singles]:
    """Cognates that have drifted apart are still linked through the words between them."""
    concepts, size = language.shape

    def both_ways(matrices: Singles) -> tuple[Singles, Singles]:
        one, other = _cells(matrices, i, j), _cells(matrices, j, i)
        return np.minimum(one, other), np.maximum(one, other)

    def both_words(values: Singles) -> tuple[Singles, Singles]:
        one, other = values.take(i, axis=1), values.take(j, axis=1)
        return np.minimum(one, other), np.maximum(one, other)

    def shares(weights: Singles) -> Singles:
        return np.asarray(weights / (weights.sum(axis=2, keepdims=True) + 1e-9))

    common = alike @ alike
    less, more = both_words(common.diagonal(0, 1, 2))
    yield np.asarray(_cells(common, i, j) / np.sqrt(less * more))
    # How the words most like one word, or like it in close relatives, compare with the other.
    twins = shares(alike**2)
    through_twins = twins @ alike
    yield _cells(through_twins @ twins.mT, i, j)
    yield from both_ways(through_twins)
    yield from both_ways(shares(alike * kin**2) @ alike)
    # How widespread a word is: overall, and among its language's nearest relatives.
    yield from both_words((alike.sum(axis=2) - 1) / size)
    near = shares(np.square(kin**2) * (language[:, :, None] != language[:, None]))
    yield from both_words((near * alike).sum(axis=2) / ((near * kin).sum(axis=2) + 1e-6))
    # How much better a synonym fits.
    starts = runs((language * concepts + np.arange(concepts)[:, None]).ravel())
    best = np.maximum.reduceat(alike.reshape(-1, size), starts[:-1]).repeat(np.diff(starts), axis=0)
    yield both_ways(best.reshape(alike.shape) - alike)[1]


def _by_concept(
    model: Correspondences, odds: list[Singles]
) -> tuple[list[Ints], list[Singles], Singles, Singles]:
    """Each concept's entries and matrix; each two languages' summed probabilities and pairs."""
    lexicon = model.lexicon
    order, sizes = np.argsort(lexicon.concept, kind="stable"), np.bincount(lexicon.concept)
    rank = np.argsort(order) - (sizes.cumsum() - sizes)[lexicon.concept]
    ends = (sizes**2).cumsum()
    row = (ends - sizes**2)[lexicon.concept] + rank * sizes[lexicon.concept]
    cells = np.zeros(ends[-1], np.float32)
    sums, counts = np.zeros((2, lexicon.languages, lexicon.languages), np.float32)
    for pairs, own in zip(model.blocks(), odds, strict=True):
        first, second = pairs.T
        cells[row[first] + rank[second]] = cells[row[second] + rank[first]] = own
        languages = lexicon.language[first] * lexicon.languages + lexicon.language[second]
        np.add.at(sums.ravel(), languages, probability(own))
        np.add.at(counts.ravel(), languages, np.float32(1))
    matrices = [m.reshape(n, n) for m, n in zip(np.split(cells, ends[:-1]), sizes, strict=True)]
    return np.split(order, sizes.cumsum()[:-1]), matrices, sums + sums.T, counts + counts.T


def _kinship(
    sums: Singles, counts: Singles, language: Ints, by_chance: Singles
) -> tuple[Singles, float]:
    """For each two languages, the share of like words that chance does not explain; the mean."""
    luck = np.bincount(language, by_chance) / np.bincount(language)
    lucky = counts * (luck[:, None] + luck) / 2
    others = ~np.eye(len(luck), dtype=np.bool_)
    excess, room = sums - lucky, counts - lucky
    mean = max(float(excess[others].sum() + 1) / float(room[others].sum() + _KINSHIP_PRIOR), 0.01)
    kinship = ((excess + _KINSHIP_PRIOR * mean) / (room + _KINSHIP_PRIOR)).clip(0.005, 1)
    np.fill_diagonal(kinship, kinship[others].max(initial=mean))
    return kinship.astype(np.float32), mean
