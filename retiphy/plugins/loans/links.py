"""The few words that each word could be a copy of."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from retiphy.plugins.loans.sets import Sets
from retiphy.plugins.loans.spelling import Spelling
from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.words.measuring import WordMeasure, grouped

SAME_SET, SAME_MEANING, OTHER_MEANING = 60, 40, 5
_CELLS = 2**22


class Links(NamedTuple):
    word: Ints
    source: Ints
    distance: Floats


def same_meaning(sets: Sets, measure: WordMeasure, lends: Bools) -> Links:
    """The nearest words in other sets, from languages that do not have the word's own set."""
    words, found = sets.words, [_NONE]
    groups = grouped(measure, words.concept_of, words.taxon_of)
    for group, (matrix, row) in zip(groups, measure.among_each(groups), strict=True):
        taxon, unit = words.taxon_of[group], np.unique(sets.of[group], return_inverse=True)[1]
        holds = np.zeros((unit.max() + 1, len(words.taxa)), np.bool_)
        holds[unit, taxon] = True
        allowed = ~holds[:, taxon][unit] & lends[taxon]
        # A word with no coding may well be cognate with its likes in related languages.
        coded = sets.coded[group]
        allowed &= (coded[:, None] & coded) | ~sets.related[taxon[:, None], taxon]
        rows, columns = _nearest(np.where(allowed, matrix[row[:, None], row], np.inf), SAME_MEANING)
        found.append(Links(group[rows], group[columns], matrix[row[rows], row[columns]]))
    return joined(found)


def same_set(sets: Sets, measure: WordMeasure | None, lends: Bools) -> tuple[Links, Floats]:
    """Each word with its cognates, set by set, and how many cognates each link stands for.

    A large set lends through an evenly spaced sample. A distance is NaN where a form is lacking.
    """
    taxon, order = sets.words.taxon_of, np.argsort(sets.of, kind="stable")
    found, weights = [_NONE], [np.empty(0)]
    for members in np.split(order, np.cumsum(sets.size)[:-1]):
        lenders = members[lends[taxon[members]]]
        if len(members) == 1 or not len(lenders):
            continue
        sources = lenders[:: -(-len(lenders) // SAME_SET)]
        distances = np.full((len(members), len(sources)), np.nan)
        if measure and measure.measurable[sources].any():
            rows, columns = measure.measurable[members], measure.measurable[sources]
            distances[np.ix_(rows, columns)] = measure.between(members[rows], sources[columns])
        row, column = np.nonzero(taxon[members][:, None] != taxon[sources])
        found.append(Links(members[row], sources[column], distances[row, column]))
        weights.append(np.full(len(row), len(lenders) / len(sources)))
    return joined(found), np.concatenate(weights)


def other_meaning(
    sets: Sets, spelling: Spelling, measure: WordMeasure, taxon: int, donor: int
) -> Links:
    """The nearest words in the whole of a donor's list, for loans whose meaning has shifted."""
    words, found = sets.words, [_NONE]
    own, theirs = (
        np.flatnonzero((words.taxon_of == t) & measure.measurable) for t in (taxon, donor)
    )
    sources = [spelling.texts[index] for index in theirs]
    for part in np.array_split(own, 1 + len(own) * len(theirs) // _CELLS):
        texts = [spelling.texts[index] for index in part]
        distances = cdist(texts, sources, scorer=Indel.normalized_distance)
        distances[words.concept_of[part][:, None] == words.concept_of[theirs]] = np.inf
        rows, columns = _nearest(distances, OTHER_MEANING)
        found.append(Links(part[rows], theirs[columns], np.full(len(rows), np.nan)))
    return joined(found)


def joined(parts: list[Links]) -> Links:
    return Links(*map(np.concatenate, zip(*parts, strict=True)))


def _nearest(distances: Floats, count: int) -> tuple[Ints, Ints]:
    """The places of each row's smallest finite values."""
    count = min(count, distances.shape[1])
    columns = np.argpartition(distances, count - 1, axis=1)[:, :count]
    rows, places = np.nonzero(np.isfinite(np.take_along_axis(distances, columns, axis=1)))
    return rows, columns[rows, places]


_NONE = Links(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
