"""Word borrowing: reconcile each word tree with the language tree, and sum the transfers."""

from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush, heapreplace
from typing import NamedTuple

import numpy as np

from retiphy import Context, Network, Tree, TreeSet, Wordlist
from retiphy.plugins.networks.borrowing.lateral import (
    Link,
    language_tree,
    lateral_network,
    without_branches,
)
from retiphy.plugins.networks.borrowing.options import WordBorrowingOptions
from retiphy.plugins.networks.borrowing.reconciliation import (
    THOUSANDTH,
    TRANSFER,
    Languages,
    price,
    reconcile,
)
from retiphy.toolkit import Ints
from retiphy.toolkit.rooting import at_midpoint, at_outgroup
from retiphy.toolkit.words.meanings import cognate_measure, cognate_sets, joined, meaning_distances

# Single transfers are too often false for one to set another's direction.
CLEAR_MAJORITY = 2


class WordTree(NamedTuple):
    word: str
    tree: Tree
    # The languages in which the word's concept is recorded.
    recorded: frozenset[str]


class History(NamedTuple):
    cost: float
    # Each transfer's recipient and donor.
    transfers: list[tuple[int, int]]
    # The transfer at the word tree's root, if there is one, which costs as much the other way.
    reversible: tuple[int, int] | None = None


def word_borrowing(
    data: Wordlist | TreeSet, options: WordBorrowingOptions, context: Context
) -> Network:
    weights = dict[str, float]()
    if isinstance(data, Wordlist):
        words = list(_set_trees(data, options.distance, context))
        selection = all(len(sets) == 1 for sets in cognate_sets(data).values())
    else:
        words = [
            WordTree(tree.name or f"tree {number}", tree, frozenset(tree.taxa))
            for number, tree in enumerate(data, 1)
        ]
        if len(data.weights):
            for named, count in zip(words, data.counts.tolist(), strict=True):
                weights[named.word] = weights.get(named.word, 0) + count
        selection = 2 * sum(len(tree.taxa) for tree in data) < len(data) * len(data.taxa)
    gaps_lack = options.missing == "absent" or (options.missing == "auto" and selection)
    if gaps_lack and options.missing == "auto":
        context.note(
            "The input looks like a selection of cognate sets, so a language with no entry is "
            "taken to lack the word (see --missing)."
        )
    evidence = data
    if gaps_lack and isinstance(data, Wordlist) and not context.backbone:
        evidence = context.run("hamming", data, missing="absent")
    tree = language_tree(evidence, context)
    reconciler, histories = Reconciler(tree, options), []
    with context.progress("reconciling word trees", len(words)) as advance:
        for word, word_tree, recorded in words:
            histories.append((word, reconciler.history(word_tree, None if gaps_lack else recorded)))
            advance(1)
    links = _links(histories)
    context.note(
        "Word trees are noisy, and many single transfers are false; trust only edges with many "
        "more words than the rest."
    )
    details = {"word trees": len(words), "transfers": len(links)}
    meanings = data.concepts if isinstance(data, Wordlist) else {word.word for word in words}
    total = len(words) if weights else len(meanings)
    return lateral_network(tree, links, options, context, details, shares_of=total, weights=weights)


def _links(histories: list[tuple[str, History]]) -> list[Link]:
    """All transfers. One that could go either way follows a clear majority of the others."""
    links = [Link(*ends, word) for word, history in histories for ends in history.transfers]
    counts = Counter(link[:2] for link in links)
    for word, history in histories:
        if ends := history.reversible:
            outvoted = counts[ends[::-1]] - counts[ends] >= CLEAR_MAJORITY
            links.append(Link(*(ends[::-1] if outvoted else ends), word))
    return links


def _set_trees(words: Wordlist, distance: str, context: Context) -> Iterator[WordTree]:
    """A tree for each cognate set that is in two languages or more."""
    measure = cognate_measure(words, distance, context)
    for concept, sets in cognate_sets(words).items():
        recorded = frozenset(word.taxon for word in words.by_concept[concept] if word.cognates)
        for members in sets.values():
            if words.taxon_of[members[0]] != words.taxon_of[members[-1]]:
                taxa, matrix = meaning_distances([members], words.taxon_of, measure)
                names = tuple(words.taxa[taxon] for taxon in taxa)
                yield WordTree(concept, joined(matrix, names, concept), recorded)


class Reconciler:
    """Fits word trees to one language tree."""

    def __init__(self, tree: Tree, options: WordBorrowingOptions) -> None:
        self.tree, self.options = tree, options
        self.parents: list[int] = tree.parent.tolist()
        size = len(tree.parent)
        self.languages = Languages(
            tree.parent,
            np.array([child for children in tree.children for child in children], np.int64),
            np.cumsum([0, *map(len, tree.children)], dtype=np.int64),
            np.zeros(size, np.int64),
            np.zeros(size, np.int64),
        )
        self.tables = np.empty((2, size, 4), np.int64)

    def history(self, word: Tree, recorded: frozenset[str] | None) -> History:
        """The word's cheapest history.

        Languages that are not `recorded` may have the word. With None, all are recorded.
        """
        holders = [name for name in word.taxa if name in self.tree.position]
        if len(holders) < 2:
            return History(0, [])
        if len(holders) < len(word.taxa):
            word = word.select(holders)
        states = np.array(
            [0 if recorded is None or name in recorded else -1 for name in self.tree.taxa], np.int64
        )
        states[self.tree.positions(holders)] = 1
        loss = round(1000 * self.options.loss_cost) * THOUSANDTH
        price(states, loss, self.languages, np.empty((4, len(self.parents))))
        return min(map(self._fitted, self._rootings(word)), key=lambda history: history.cost)

    def _rootings(self, word: Tree) -> list[Tree]:
        """An unrooted tree is tried at its midpoint, and at its languages' oldest split."""
        if word.rooted or len(word.taxa) == 2:
            return [word]
        held, clusters = self.tree.mask(word.taxa), self.tree.clusters
        oldest = self.tree.children[self.tree.common_ancestor(word.taxa)]
        side = next(clusters[child] & held for child in oldest if clusters[child] & held)
        return [at_midpoint(word), at_outgroup(word, self.tree.names(side))]

    def _fitted(self, word: Tree) -> History:
        forks = self._forks(without_branches(word, self.options.collapse))
        costs = np.empty((len(forks), len(self.parents)), np.int64)
        places = np.empty((len(forks), 2), np.int64)
        cost = reconcile(forks, self.languages, costs, self.tables, places) / TRANSFER
        moved = {
            row: (node, donor) for row, (node, donor) in enumerate(places.tolist()) if donor >= 0
        }
        first, second = forks[-1].tolist()
        reversible = moved.pop(first, None) or moved.pop(second, None)
        return History(cost, list(moved.values()), reversible)

    def _forks(self, word: Tree) -> Ints:
        """The word tree with two children to a node; where it has more, the languages decide."""
        forks = [(-1, node) for node in self.tree.positions(word.taxa)]
        # For each word node: the language node that holds all its leaves, and its row.
        placed = [(node, row) for row, (_, node) in enumerate(forks)]
        for children in word.children[len(word.taxa) :]:
            rising = sorted(placed[child] for child in children)
            while len(rising) > 1:
                node, row = heappop(rising)
                if rising[0][0] == node:
                    forks.append((row, rising[0][1]))
                    heapreplace(rising, (node, len(forks) - 1))
                else:
                    heappush(rising, (self.parents[node], row))
            placed.append(rising[0])
        return np.array(forks, np.int64)
