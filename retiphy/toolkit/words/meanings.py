"""The cognate sets of each meaning, and Formula 5 of Willems et al. (2016) between their taxa."""

import numpy as np

from retiphy import Context, Tree, Wordlist
from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.joining import NJ, build_tree
from retiphy.toolkit.words.closest import add_closest
from retiphy.toolkit.words.measuring import WordMeasure, chosen_options, note_unmeasured

__all__ = ["cognate_measure", "cognate_sets", "joined", "meaning_distances"]


def cognate_measure(words: Wordlist, distance: str, context: Context) -> WordMeasure:
    """A measure for the words of cognate sets, with a note on those that have no form.

    Args:
        words: A coded wordlist.
        distance: The name of a word distance.
        context: The running method's.

    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> measure = cognate_measure(words, "levenshtein", Context())
    >>> measure.name
    'levenshtein'
    """
    measure = WordMeasure(words.words, distance, chosen_options(distance, context), context)
    if words.has_forms:
        fate = "Each lies at its cognate set's mean distance from the set's other words."
        note_unmeasured(measure, words.words, fate, context)
    else:
        context.note("The wordlist has no forms, so the word trees show only the cognate sets.")
    return measure


def cognate_sets(words: Wordlist) -> dict[str, dict[str, Ints]]:
    """By concept and label, the positions of each set's words.

    Args:
        words: A coded wordlist.

    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> cognate_sets(words)["hand"]["1"].tolist()
    [0, 1]
    """
    sets: dict[str, dict[str, list[int]]] = {}
    for index, word in enumerate(words.words):
        for label in word.cognates:
            sets.setdefault(word.concept, {}).setdefault(label, []).append(index)
    return {
        concept: {label: np.array(members) for label, members in labelled.items()}
        for concept, labelled in sets.items()
    }


def meaning_distances(
    sets: list[Ints], taxon_of: Ints, measure: WordMeasure
) -> tuple[Ints, Floats]:
    """The taxa with a word in these sets, and Formula 5 between them.

    That is the mean over the sets that hold either taxon: 1 if a set holds only one of them, else
    the least distance between their words in it. Each set's words must be in order of taxon.

    Args:
        sets: The positions of the words in each set of one meaning.
        taxon_of: Each word's taxon.
        measure: The distance between words.

    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> measure = cognate_measure(words, "levenshtein", Context())
    >>> meaning_distances([np.arange(2)], words.taxon_of, measure)[1].tolist()
    [[0.0, 0.25], [0.25, 0.0]]
    """
    taxa = np.flatnonzero(np.bincount(taxon_of[np.concatenate(sets)]))
    sums, holds = np.zeros((len(taxa), len(taxa))), np.zeros((len(sets), len(taxa)))
    for members, held in zip(sets, holds, strict=True):
        holders = taxa.searchsorted(taxon_of[members])
        held[holders] = 1
        if holders[0] != holders[-1]:
            add_closest(*_within_set(members, measure), holders, sums)
    shared = holds.T @ holds
    either = shared.diagonal()[:, None] + shared.diagonal() - shared
    return taxa, (sums + sums.T + (either - shared)) / either


def joined(matrix: Floats, taxa: tuple[str, ...], name: str) -> Tree:
    """The neighbour-joining tree, with negative lengths set to zero.

    Args:
        matrix: Distances.
        taxa: The names of its rows.
        name: The name of the tree.

    >>> joined(1 - np.eye(3), ("A", "B", "C"), "hand").name
    'hand'
    """
    parent, length = build_tree(matrix, range(len(taxa)), NJ, 1)
    return Tree(parent, np.maximum(length, 0), name=name, taxa=taxa)


def _within_set(members: Ints, measure: WordMeasure) -> tuple[Floats, Ints]:
    """As `WordMeasure.among`, but never beyond the 1 between words that are not cognate."""
    measurable = measure.measurable[members]
    count = np.count_nonzero(measurable)
    if count < 2:
        return np.zeros((1, 1)), np.zeros(len(members), np.int64)
    matrix, row = measure.among(members[measurable])
    matrix = np.minimum(matrix, 1.0)
    if count == len(members):
        return matrix, row
    mean = matrix[np.ix_(row, row)].sum() / (count * (count - 1))
    rows = np.full(len(members), len(matrix))
    rows[measurable] = row
    return np.pad(matrix, (0, 1), constant_values=mean), rows
