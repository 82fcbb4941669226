"""Distances between languages: the mean distance between their words for the same concept."""

from collections.abc import Sequence

import numpy as np

from retiphy import Context, DistanceMatrix, NotApplicable, Wordlist
from retiphy.plugins.words.chance import add_chance
from retiphy.plugins.words.options import LanguageOptions
from retiphy.toolkit import Bools, Floats, Ints, in_threads
from retiphy.toolkit.words.measuring import WordMeasure, grouped, note_unmeasured, runs, sum_by_taxa
from retiphy.toolkit.words.scripts import note_odd_transcriptions

_LANGUAGES_AT_ONCE = 16


def levenshtein(words: Wordlist, options: LanguageOptions, context: Context) -> DistanceMatrix:
    return language_distances(words, "levenshtein", options, context)


def sca(words: Wordlist, options: LanguageOptions, context: Context) -> DistanceMatrix:
    return language_distances(words, "sca", options, context)


def language_distances(
    words: Wordlist, distance: str, options: LanguageOptions, context: Context
) -> DistanceMatrix:
    measure = WordMeasure(words.words, distance, options, context)
    note_unmeasured(measure, words.words, "They are left out.", context)
    note_odd_transcriptions(words, context)
    taxa = tuple(sorted(words.taxa))
    taxon, concept = _ranks(words.taxa)[words.taxon_of], _ranks(words.concepts)[words.concept_of]
    groups = grouped(measure, concept, taxon)
    sums, shared = sum_by_taxa(groups, measure.among_each(groups), taxon, len(taxa))
    require_of_pairs(shared > 0, taxa, "have no concept in common")
    matrix = sums / np.maximum(shared, 1)
    if options.corrected:
        require_of_pairs(
            shared > 1, taxa, "have one concept in common, too few to correct for chance"
        )
        chance = _chance_sums(measure, taxon, concept, len(taxa), context)
        chance /= np.maximum(shared * (shared - 1), 1)
        require_of_pairs(
            (chance > 0) | (matrix == 0), taxa, "have the same word for different concepts"
        )
        matrix = np.divide(matrix, chance, out=matrix, where=chance > 0)
    return DistanceMatrix(matrix, taxa=taxa)


def _chance_sums(
    measure: WordMeasure, taxon: Ints, concept: Ints, size: int, context: Context
) -> Floats:
    groups = grouped(measure, taxon, concept)
    recorded = np.zeros((size, concept.max() + 1), np.bool_)
    recorded[taxon[measure.measurable], concept[measure.measurable]] = True
    sums = np.zeros((size, size))

    def add(first: int) -> None:
        for start in range(first + 1, size, _LANGUAGES_AT_ONCE):
            later = np.concatenate(groups[start : start + _LANGUAGES_AT_ONCE])
            both = np.concatenate([groups[first], later])
            starts = runs(taxon[both] * recorded.shape[1] + concept[both])
            matrix = measure.between(groups[first], later)
            add_chance(matrix, starts, taxon[both], concept[both], recorded, sums[first])

    in_threads(add, range(size - 1), context.threads)
    return sums + sums.T


def _ranks(names: Sequence[str]) -> Ints:
    """Each name's place in sorted order."""
    return np.argsort(sorted(range(len(names)), key=names.__getitem__))


def require_of_pairs(holds: Bools, taxa: tuple[str, ...], fault: str) -> None:
    if len(faulty := np.argwhere(np.triu(~holds, 1))):
        first, second = faulty[0]
        raise NotApplicable(
            f"{taxa[first]!r} and {taxa[second]!r} {fault}; "
            "leave one out with --exclude, or raise --min-coverage"
        )
