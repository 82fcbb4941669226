"""The fast sums, against sums over every case."""

from itertools import product

import numpy as np
import pytest

from retiphy import Tree, Word, Wordlist
from retiphy.plugins.contact.origins.ancestry import Ancestry
from retiphy.plugins.contact.origins.branches import Branches
from retiphy.plugins.contact.origins.descent import Sites
from retiphy.plugins.contact.origins.vocabulary import Vocabulary

TREE = Tree([5, 5, 6, 7, 7, 6, 8, 8, -1], [0.2] * 9, rooted=True, taxa=tuple("ABCDE"))


@pytest.mark.parametrize("cells", ["x.x-x", "xx...", "....x", "x-.xx"])
def test_descent_equals_a_sum_over_every_history(cells):
    """A language has the set, another one, or no word."""
    words = [Word(t, "m", cognates=(c,)) for t, c in zip(TREE.taxa, cells, strict=True) if c != "-"]
    vocabulary = Vocabulary(Wordlist(words, taxa=TREE.taxa))
    sites = Sites(vocabulary, Branches(TREE, vocabulary.family, np.eye(5)))
    keep, origin, gain = np.random.default_rng(0).uniform(0.1, 0.9, (3, 9))
    keep[-1] = 0
    own = sites.set == vocabulary.set[[word.cognates for word in vocabulary.words].index(("x",))]
    # A set is gained only on the way to one of its words.
    origin, gain = (weights * np.isin(np.arange(9), sites.node[own]) for weights in (origin, gain))
    total, expected = 0.0, np.zeros((3, 9))
    steps = ["origin", "gain", "keep", "none"]
    for history in product(*(steps if origin[node] else steps[2:] for node in range(9))):
        has = [step != "none" for step in history] + [False]
        if history.count("origin") != 1 or any(
            has[leaf] != (cell == "x") for leaf, cell in enumerate(cells) if cell != "-"
        ):
            continue
        weight, above = 1.0, TREE.parent[history.index("origin")]
        while above >= 0:
            weight, above = weight * (not has[above]), TREE.parent[above]
        for node, step in enumerate(history):
            kept = keep[node] * has[TREE.parent[node]]
            weight *= [origin[node], (1 - kept) * gain[node], kept, 1 - kept][steps.index(step)]
        total += weight
        expected += weight * np.equal.outer(steps[:3], history)
    beside = sites.lost_beside(keep[None], sites.unseen(keep[None], vocabulary.recorded))
    weights = origin[sites.node] + ~own, gain[sites.node], keep[sites.node]
    found = np.multiply(sites.slopes(weights[2], beside, *weights[:2]), weights)
    assert found[:, own] == pytest.approx(expected[:, sites.node[own]] / total)


def test_ancestry_equals_a_sum_over_every_choice_of_sources():
    meaning = np.array([0, 0, 0, 0, 1, 2, 2])
    ancestry = Ancestry(meaning)
    weights = np.random.default_rng(0).lognormal(0, 2, ancestry.count)
    expected = np.zeros(ancestry.count)
    for sets in (np.flatnonzero(meaning == one) for one in range(3)):
        sums = np.zeros(ancestry.count)
        for choice in map(np.array, product(range(len(sets)), repeat=len(sets))):
            ends = choice[choice[choice[choice]]]
            if (choice[ends] == ends).all():
                cells = ancestry.cells(sets, sets[choice])
                sums[cells] += weights[cells].prod() / len(sets)
        expected += sums / sums.sum() * len(sets)
    assert weights * ancestry.slopes(weights) == pytest.approx(expected)
