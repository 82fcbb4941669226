"""The cognate sets that loans are traced between, and how closely the languages are related."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from retiphy import Context, Wordlist
from retiphy.toolkit import Bools, Floats, Ints, counted
from retiphy.toolkit.words.clustering import clusters, coded_by
from retiphy.toolkit.words.kinship import FAMILY_SHARE, Overlap
from retiphy.toolkit.words.measuring import WordMeasure, grouped

# Groups are branches of one family if most pairs of their languages share this much.
BRANCH_SHARE = 0.18
# Word distances: nearly the same, loosely alike, unlike. Groups are also branches of one
# family if the first band holds less than this much of the second.
BANDS, NEAR_TO_LOOSE = (-np.inf, 0.2, 0.5, np.inf), 0.55
# Languages that share more of their sets than this are taken to be related.
RELATED_SHARE = 0.05


@dataclass(frozen=True)
class Sets:
    """`of` numbers each word's set; an uncoded word has one to itself."""

    words: Wordlist
    of: Ints
    # For each two languages, the share of concepts in which they have a set in common.
    kinship: Floats

    @cached_property
    def size(self) -> Ints:
        return np.bincount(self.of)

    @cached_property
    def coded(self) -> Bools:
        return np.array([bool(word.cognates) for word in self.words.words])

    @property
    def are_shared(self) -> bool:
        """Whether any set has words of two languages."""
        holder = np.empty(len(self.size), np.int64)
        holder[self.of] = self.words.taxon_of
        return bool((holder[self.of] != self.words.taxon_of).any())

    @cached_property
    def related(self) -> Bools:
        return self.kinship > RELATED_SHARE


def find_sets(
    words: Wordlist, measure: WordMeasure | None, donors: list[int], context: Context
) -> Sets:
    """The words stay in their order."""
    if measure and not words.is_coded:
        words = coded_by(measure, words, context)
    overlap = Overlap.of(words)
    if words.automatic_cognates and measure:
        family = _families(words, overlap.kinship(), measure, donors, context)
        split = (
            word._replace(cognates=tuple(f"{label} {number}" for label in word.cognates))
            for word, number in zip(words.words, family[words.taxon_of].tolist(), strict=True)
        )
        words, overlap = replace(words, words=tuple(split)), overlap.within(family)
    numbers: dict[object, int] = {}
    keys = ((w.concept, w.cognates[0]) if w.cognates else i for i, w in enumerate(words.words))
    of = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return Sets(words, of, overlap.kinship())


def _families(
    words: Wordlist, kinship: Floats, measure: WordMeasure, donors: list[int], context: Context
) -> Ints:
    """Each language's family. A named donor has one to itself."""
    if context.groups:
        family = np.unique(
            [context.groups.get(t, f"\0{t}") for t in words.taxa], return_inverse=True
        )[1]
    else:
        distances = 1 - kinship
        np.fill_diagonal(distances, 0)
        family = np.array(clusters(distances, 1 - FAMILY_SHARE))
        between = 1 - distances[family[:, None] != family]
        if between.size and (
            np.median(between) > BRANCH_SHARE or _remotely_related(words, measure, family)
        ):
            family[:] = 0
        families = counted(len(set(family)), "family", "families")
        context.note(
            f"By their forms, the languages were taken for {families}. "
            "Like words in two families count as loans; --groups can name the families."
        )
    family[donors] = -1 - np.arange(len(donors))
    return family


def _remotely_related(words: Wordlist, measure: WordMeasure, family: Ints) -> bool:
    """Beyond chance, loans make words nearly the same, and old inheritance loosely alike."""
    same, chance = np.zeros((2, len(BANDS) - 1))
    groups = grouped(measure, words.concept_of, words.taxon_of)
    for group, other in pairwise(some[:: 1 + len(some) // 100] for some in groups):
        for tally, second in ((same, group), (chance, other)):
            apart = family[words.taxon_of[group]][:, None] != family[words.taxon_of[second]]
            tally += np.histogram(measure.between(group, second)[apart], BANDS)[0]
    near, loose, _ = same / max(same.sum(), 1) - chance / max(chance.sum(), 1)
    return bool(loose > 0.01 and near < NEAR_TO_LOOSE * loose)
