"""Automatic cognate sets: average-linkage clusters of the words for each concept."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from retiphy.core.context import Context
from retiphy.core.data import Floats, Ints, Wordlist
from retiphy.core.errors import NotApplicable
from retiphy.plugins.trees.agglomeration import build_tree
from retiphy.plugins.trees.joining import UPGMA
from retiphy.plugins.words.languages import grouped, sum_by_taxa
from retiphy.plugins.words.measuring import Ruler, chosen_options, note_unmeasured
from retiphy.plugins.words.options import CognateOptions

# All in units of the distance between unrelated words. docs/methods/words.md says how they were
# chosen.
SCA_THRESHOLD = 0.5
OTHER_THRESHOLD = 0.7
LARGEST_ALLOWANCE = 0.4

_CHANCE_SAMPLE = 150
# Languages count as unrelated in this many more concepts, so that a few words prove little.
_PRIOR_CONCEPTS = 5
_KEPT_BYTES = 2**28


def cognates(words: Wordlist, options: CognateOptions, context: Context) -> Wordlist:
    return coded_by(default_ruler(words, options.distance, context), words, options, context)


def coded_by(ruler: Ruler, words: Wordlist, options: CognateOptions, context: Context) -> Wordlist:
    note_unmeasured(ruler, words.words, "They are in no cognate set.", context)
    groups = grouped(ruler, words.concept_of, words.taxon_of)
    if not groups:
        raise NotApplicable(f"{ruler.name} can read none of the forms")
    threshold = options.threshold
    if threshold is None:
        threshold = SCA_THRESHOLD if ruler.name == "sca" else OTHER_THRESHOLD
    chance = _chance(ruler, words.concept_of)
    small = sum(8 * len(group) ** 2 for group in groups) < _KEPT_BYTES
    kept = list(ruler.among_each(groups)) if small else []
    allowance = np.zeros((len(words.taxa), len(words.taxa)))
    if options.relatedness:
        distances = kept or ruler.among_each(groups)
        allowance = _allowance(
            *sum_by_taxa(groups, distances, words.taxon_of, len(words.taxa)), chance
        )
    labels = np.zeros(len(words.words), np.int64)
    for group, (matrix, row) in zip(groups, kept or ruler.among_each(groups), strict=True):
        taxon = words.taxon_of[group]
        adjusted = matrix[row[:, None], row] / chance - allowance[taxon[:, None], taxon]
        labels[group] = clusters(adjusted, threshold)
    coded = tuple(
        word._replace(cognates=(str(label),) if label else ())
        for word, label in zip(words.words, labels.tolist(), strict=True)
    )
    context.note(
        f"The cognate sets are automatic: words were clustered by their {ruler.name} distance"
        + (", in place of the input's own coding." if words.is_coded else ".")
        + " They join loans and look-alikes with inherited words."
    )
    return replace(words, words=coded, automatic_cognates=True)


def default_ruler(words: Wordlist, distance: str | None, context: Context) -> Ruler:
    def ruler(name: str) -> Ruler:
        # An affix on one of two cognates should not part them.
        defaults = {"mode": "overlap"} if name == "sca" else {}
        return Ruler(words.words, name, chosen_options(name, context, **defaults), context)

    if distance is None:
        with suppress(NotApplicable):
            return ruler("sca")
    return ruler(distance or "levenshtein")


def _chance(ruler: Ruler, concept_of: Ints) -> float:
    """The mean distance between words of different meanings, in an evenly spaced sample."""
    usable = np.flatnonzero(ruler.measurable)
    sample = usable[np.unique(np.linspace(0, len(usable) - 1, _CHANCE_SAMPLE).astype(np.int64))]
    matrix, row = ruler.among(sample)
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
