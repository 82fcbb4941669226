"""Average-linkage clusters of the words for each concept, by any word distance."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from retiphy import Context, NotApplicable, Wordlist
from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.joining import UPGMA, build_tree
from retiphy.toolkit.words.measuring import (
    WordMeasure,
    chosen_options,
    grouped,
    note_unmeasured,
    sum_by_taxa,
)

# All in units of the distance between unrelated words. docs/methods/cognates.md says how they
# were chosen.
SCA_THRESHOLD = 0.5
OTHER_THRESHOLD = 0.7
LARGEST_ALLOWANCE = 0.4

_CHANCE_SAMPLE = 150
# Languages count as unrelated in this many more concepts, so that a few words prove little.
_PRIOR_CONCEPTS = 5
_KEPT_BYTES = 2**28


def usual_threshold(measure: WordMeasure) -> float:
    return SCA_THRESHOLD if measure.name == "sca" else OTHER_THRESHOLD


def relative_distances(
    measure: WordMeasure, words: Wordlist, context: Context, *, relatedness: bool = True
) -> Iterator[tuple[Ints, Floats]]:
    """For each concept, its words' positions and their distances as a share of chance."""
    note_unmeasured(measure, words.words, "They are in no cognate set.", context)
    groups = grouped(measure, words.concept_of, words.taxon_of)
    if not groups:
        raise NotApplicable(f"{measure.name} can read none of the forms")
    chance = _chance(measure, words.concept_of)
    small = sum(8 * len(group) ** 2 for group in groups) < _KEPT_BYTES
    kept = list(measure.among_each(groups)) if small else []
    allowance = np.zeros((len(words.taxa), len(words.taxa)))
    if relatedness:
        distances = kept or measure.among_each(groups)
        allowance = _allowance(
            *sum_by_taxa(groups, distances, words.taxon_of, len(words.taxa)), chance
        )
    for group, (matrix, row) in zip(groups, kept or measure.among_each(groups), strict=True):
        taxon = words.taxon_of[group]
        yield group, matrix[row[:, None], row] / chance - allowance[taxon[:, None], taxon]


def default_measure(words: Wordlist, distance: str | None, context: Context) -> WordMeasure:
    def measure(name: str) -> WordMeasure:
        # An affix on one of two cognates should not part them.
        defaults = {"mode": "overlap"} if name == "sca" else {}
        return WordMeasure(words.words, name, chosen_options(name, context, **defaults), context)

    if distance is None:
        with suppress(NotApplicable):
            return measure("sca")
    return measure(distance or "levenshtein")


def _chance(measure: WordMeasure, concept_of: Ints) -> float:
    """The mean distance between words of different meanings, in an evenly spaced sample."""
    usable = np.flatnonzero(measure.measurable)
    sample = usable[np.unique(np.linspace(0, len(usable) - 1, _CHANCE_SAMPLE).astype(np.int64))]
    matrix, row = measure.among(sample)
    unrelated = matrix[row][:, row][concept_of[sample][:, None] != concept_of[sample]]
    return float(unrelated.mean()) if unrelated.any() else 1.0


def _allowance(sums: Floats, shared: Floats, chance: float) -> Floats:
    """For each two languages, by how much their words are more alike than chance on average."""
    means = (sums / chance + _PRIOR_CONCEPTS) / (shared + _PRIOR_CONCEPTS)
    return np.clip(1 - means, 0, LARGEST_ALLOWANCE)


def clusters(distances: Floats, threshold: float) -> list[int]:
    """Each item's cluster, counted from 1: the UPGMA tree, cut at the threshold."""
    size = len(distances)
    lifted = distances + LARGEST_ALLOWANCE
    lifted.flat[:: size + 1] = 0
    parents, lengths = (array.tolist() for array in build_tree(lifted, range(size), UPGMA, 1))
    heights = [0.0] * len(parents)
    for node, parent in enumerate(parents[:-1]):
        heights[parent] = heights[node] + lengths[node]
    cut = (threshold + LARGEST_ALLOWANCE) / 2 + 1e-9
    top = list(range(len(parents)))
    for node in reversed(range(len(parents) - 1)):
        if heights[parents[node]] <= cut:
            top[node] = top[parents[node]]
    labels: dict[int, int] = {}
    return [labels.setdefault(node, len(labels) + 1) for node in top[:size]]
