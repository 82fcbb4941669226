"""Loans that sit in their source's set: it is far off in the tree, and the forms are too alike."""

from dataclasses import replace

import numpy as np

from retiphy import Tree
from retiphy.plugins.loans import links
from retiphy.plugins.loans.descent import borrowed
from retiphy.plugins.loans.forms import Forms
from retiphy.plugins.loans.sets import Sets
from retiphy.plugins.loans.suspicion import Suspicion, sums
from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.joining import build_tree
from retiphy.toolkit.rooting import rooted

# The odds of borrowing a set that all distant languages have, for each word that is replaced.
PRIOR_ODDS = 0.15
# The odds that a new word comes from a language outside the list.
FROM_OUTSIDE = 0.01
# Cognates are alike anyway, so their forms count for less than those of strangers.
FORM_WEIGHT = 0.6
# The weight, in clear loans, of the guess that a language, or a pair, borrows as others do.
LANGUAGE_WEIGHT, PAIR_WEIGHT = 1.0, 10.0
LEAST_SHARE, SHORTEST_EDGE = 0.02, 0.005
ROUNDS = 3
_CELLS = 2**20


def by_patterns(
    sets: Sets, forms: Forms | None, lends: Bools, outgroup: tuple[str, ...]
) -> Suspicion:
    words, taxa = sets.words, len(lends)
    family = _Family(sets, _tree(sets, outgroup))
    found, stands_for = links.same_set(sets, forms.measure if forms else None, lends)
    pair = words.taxon_of[found.word] * taxa + words.taxon_of[found.source]
    evidence = stands_for * (_too_alike(found, pair, forms, taxa**2) if forms else 1)
    prior = (PRIOR_ODDS / taxa * (1 - sets.kinship) ** 2 + 1e-9).ravel()
    flow, habit = prior, np.ones(taxa)
    for _ in range(ROUNDS):
        odds = flow[pair] * evidence
        probability = family.loans(found, odds, FROM_OUTSIDE * habit * lends.all())
        posterior = (
            odds
            * (probability / np.maximum(sums(found.word, odds, len(sets.of)), 1e-300))[found.word]
        )
        # Squares count the clear loans, and not the haze of faint ones that every language has.
        clear = sums(words.taxon_of, probability**2, taxa) + LANGUAGE_WEIGHT
        habit = clear / clear.mean()
        seen = sums(pair, posterior * probability[found.word], taxa**2).reshape(taxa, taxa)
        donors = (seen + PAIR_WEIGHT / taxa) / (
            seen.mean(axis=1, keepdims=True) + PAIR_WEIGHT / taxa
        )
        flow = prior * (habit[:, None] * donors).ravel()
    return Suspicion(probability, found.word, words.taxon_of[found.source], posterior)


def _tree(sets: Sets, outgroup: tuple[str, ...]) -> Tree:
    """With lengths in replacements for each word."""
    distances = -np.log(np.maximum(sets.kinship, LEAST_SHARE))
    np.fill_diagonal(distances, 0)
    parent, length = build_tree(distances)
    tree = rooted(Tree(parent, length.clip(SHORTEST_EDGE), taxa=sets.words.taxa), outgroup)
    return replace(tree, length=tree.spans.clip(SHORTEST_EDGE))


def _too_alike(found: links.Links, pair: Ints, forms: Forms, pairs: int) -> Floats:
    """Each link's evidence, against that of the other cognates between the same two languages."""
    measured = ~np.isnan(found.distance)
    likeness = forms.evidence(found) ** FORM_WEIGHT * measured
    overall = (likeness.sum() + 1) / (measured.sum() + 1)
    usual = (sums(pair, likeness, pairs) + 3 * overall) / (sums(pair, 1.0 * measured, pairs) + 3)
    return np.where(measured, likeness / usual[pair], 1)


class _Family:
    """The sets, laid on the tree."""

    def __init__(self, sets: Sets, tree: Tree) -> None:
        words, self.sets, self.tree = sets.words, sets, tree
        self.concept = np.zeros(len(sets.size), np.int64)
        self.concept[sets.of] = words.concept_of
        self.known = words.recorded(coded=True)
        # A meaning with more sets changes faster.
        variety = np.bincount(
            self.concept[np.unique(sets.of[sets.coded])], minlength=len(words.concepts)
        )
        self.rate = np.maximum(variety, 1) / variety[variety > 0].mean()
        start, stop = tree.leaf_ranges()
        leaves = start[: len(tree.taxa)]
        self.under = (start[:, None] <= leaves) & (leaves < stop[:, None])
        self.meeting = np.zeros((len(leaves), len(leaves)), np.int64)
        for node in reversed(range(len(start))):
            self.meeting[np.ix_(self.under[node], self.under[node])] = node

    def loans(self, found: links.Links, odds: Floats, from_outside: Floats) -> Floats:
        """Each word's probability of being a loan, given the odds of each link."""
        taxon, of, size = self.sets.words.taxon_of, self.sets.of, self.under.sum(axis=1)
        outside = (self.under * from_outside).sum(axis=1) / size**1.5
        probability, step = np.zeros(len(of)), max(1, _CELLS // len(size))
        bounds = np.searchsorted(of[found.word], np.arange(0, len(self.concept) + step, step))
        for part, first in enumerate(range(0, len(self.concept), step)):
            concept, chosen = self.concept[first : first + step], slice(*bounds[part : part + 2])
            here = np.flatnonzero((first <= of) & (of < first + step))
            has = np.zeros((len(self.tree.taxa), len(concept)), np.bool_)
            has[taxon[here], of[here] - first] = True
            word, source = found.word[chosen], found.source[chosen]
            pull = self._pull(has, taxon[word], taxon[source], of[word] - first, odds[chosen])
            known, rate = self.known[:, concept], self.rate[concept]
            pull *= self.tree.length[:, None] * rate
            by_cell = borrowed(self.tree, has, known, rate, pull / (1 + pull), outside)
            probability[here] = by_cell[taxon[here], of[here] - first]
        return probability * self.sets.coded

    def _pull(self, has: Bools, recipient: Ints, donor: Ints, column: Ints, odds: Floats) -> Floats:
        """By node and set: the mean odds of its members' links to languages that are not below it.

        A link counts on the way from its word up to where the two languages meet.
        """
        nodes, width = len(self.tree.parent), has.shape[1]
        ends = self.meeting[recipient, donor]
        pull = sums(recipient * width + column, odds, nodes * width)
        pull = (pull - sums(ends * width + column, odds, nodes * width)).reshape(nodes, width)
        members = np.zeros((nodes, width))
        members[: len(has)] = has
        for node, parent in enumerate(self.tree.parent[:-1]):
            pull[parent] += pull[node]
            members[parent] += members[node]
        return np.asarray(pull.clip(0) / np.maximum(members, 1))
