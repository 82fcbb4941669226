"""Methods that compare word forms: distances, word trees and cognate detection."""

from typing import Any

import numpy as np

from retiphy import DistanceMatrix, Method, TreeSet, WordDistance, Wordlist, hookimpl
from retiphy.plugins.words.options import (
    LevenshteinOptions,
    ScaOptions,
    WordTreeOptions,
)
from retiphy.toolkit import WILLEMS, needs_cognates, needs_forms
from retiphy.toolkit.words.options import CognateOptions

LEVENSHTEIN = (
    "Levenshtein VI (1966). Binary codes capable of correcting deletions, insertions, and "
    "reversals. Soviet Physics Doklady 10: 707-710."
)
SCA = (
    "List J-M (2012). SCA: phonetic alignment based on sound classes. "
    "Lecture Notes in Computer Science 7415: 32-51."
)


def word_pair_memory(words: Wordlist, _: Any) -> float:
    """Sums between the languages, and the matrices of a few concepts at a time."""
    return 48.0 * len(words.taxa) ** 2 + 160.0 * float(np.bincount(words.concept_of).max()) ** 2


@hookimpl
def retiphy_word_distances() -> list[WordDistance]:
    return [
        WordDistance(
            "levenshtein",
            "Edits between two words, over the longer one's length.",
            measure="retiphy.plugins.words.levenshtein:measure",
            prepare="retiphy.plugins.words.levenshtein:prepare",
            citation=LEVENSHTEIN,
        ),
        WordDistance(
            "sca",
            "The distance of two words' alignment by sound classes.",
            measure="retiphy.plugins.words.sca:measure",
            prepare="retiphy.plugins.words.sca:prepare",
            citation=SCA,
        ),
    ]


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "levenshtein",
            "Mean normalised edit distance between words of the same meaning.",
            takes=Wordlist,
            gives=DistanceMatrix,
            run="retiphy.plugins.words.languages:levenshtein",
            options=LevenshteinOptions,
            citation=LEVENSHTEIN,
            requires=needs_forms,
            memory=word_pair_memory,
            sorts_taxa=True,
        ),
        Method(
            "sca",
            "Mean sound-class alignment distance between words of the same meaning.",
            takes=Wordlist,
            gives=DistanceMatrix,
            run="retiphy.plugins.words.languages:sca",
            options=ScaOptions,
            citation=SCA,
            requires=needs_forms,
            memory=word_pair_memory,
            sorts_taxa=True,
        ),
        Method(
            "word-trees",
            "A tree for each meaning, from its cognate sets and the distances between their forms.",
            takes=Wordlist,
            gives=TreeSet,
            run="retiphy.plugins.words.word_trees:word_trees",
            options=WordTreeOptions,
            citation=WILLEMS,
            requires=needs_cognates,
            default_for=lambda _: True,
            memory=word_pair_memory,
        ),
        Method(
            "cognates",
            "Automatic cognate sets: clusters of like words of one meaning.",
            takes=Wordlist,
            gives=Wordlist,
            run="retiphy.toolkit.words.clustering:cognates",
            options=CognateOptions,
            citation="List J-M, Greenhill SJ, Gray RD (2017). The potential of automatic word "
            "comparison for historical linguistics. PLOS ONE 12: e0170046.",
            requires=needs_forms,
            default_for=lambda words: not words.is_coded,
            memory=word_pair_memory,
        ),
    ]
