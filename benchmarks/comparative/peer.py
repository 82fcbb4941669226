"""LingPy on the same words, with the settings of List, Greenhill and Gray (2017)."""

import logging
import random
from collections.abc import Hashable
from typing import Any

from retiphy import Wordlist

PERMUTATIONS, THRESHOLD = 1000, 0.55


def lingpy_table(words: Wordlist) -> dict[int, list[Any]]:
    logging.disable(logging.WARNING)
    random.seed(0)
    rows = [[w.taxon, w.concept, "".join(w.segments), list(w.segments)] for w in words.words]
    return dict(enumerate([["doculect", "concept", "ipa", "tokens"], *rows]))


def lexstat(words: Wordlist) -> list[Hashable]:
    """LexStat with Infomap."""
    from lingpy import LexStat

    table = LexStat(lingpy_table(words))
    table.get_scorer(runs=PERMUTATIONS)
    table.cluster(method="lexstat", threshold=THRESHOLD, cluster_method="infomap", ref="found")
    return [table[number, "found"] for number in range(1, len(words.words) + 1)]


def partial(words: Wordlist, method: str, threshold: float) -> list[list[int]]:
    """A set for each morpheme of each word."""
    from lingpy.compare.partial import Partial

    table = Partial(lingpy_table(words))
    if method == "lexstat":
        table.get_partial_scorer(runs=PERMUTATIONS)
    table.partial_cluster(method=method, threshold=threshold, cluster_method="infomap", ref="found")
    return [list(table[number, "found"]) for number in range(1, len(words.words) + 1)]
