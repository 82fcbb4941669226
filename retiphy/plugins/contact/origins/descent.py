"""Each set's gains and losses, summed over all its histories on the tree.

A site is a set on a branch that leads to one of its words. A set has one origin, and any number
of further gains and of losses.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from retiphy.plugins.contact.origins.branches import Branches
from retiphy.plugins.contact.origins.vocabulary import Vocabulary
from retiphy.toolkit import Bools, Floats, Ints


class Slopes(NamedTuple):
    """By site, the slope of its set's log likelihood in each weight."""

    origin: Floats
    gain: Floats
    keep: Floats


class Sites:
    def __init__(self, vocabulary: Vocabulary, branches: Branches) -> None:
        self.branches = branches
        tree, size = branches.tree, branches.count
        paths = csr_array(branches.below.T)[vocabulary.language].tocoo()
        word, node = paths.row.astype(np.int64), paths.col.astype(np.int64)
        self._keys, site = np.unique(vocabulary.set[word] * size + node, return_inverse=True)
        self.set, self.node = np.divmod(self._keys, size)
        self.meaning, self.count = vocabulary.meaning_of_set[self.set], len(self._keys)
        weight = branches.witnesses[node, vocabulary.language[word]]
        # Sites by words: how far each word of the set, below the site, speaks for it.
        self.words = csr_array(
            ((weight / np.bincount(site, weight)[site]).astype("f"), (site, word))
        )
        self.of_word = self._find(vocabulary.set, vocabulary.language)
        self.parent = np.where(
            self.node < tree.root, self._find(self.set, tree.parent[self.node]), self.count
        )
        self._children = np.array([own or [0, 0] for own in tree.children])
        self._below = self._find(self.set[:, None], self._children[self.node])
        level = np.zeros(size, np.int64)
        for inner in range(branches.languages, size):
            level[inner] = level[self._children[inner]].max() + 1
        order = np.argsort(level[self.node], kind="stable")
        # The leaves' sites, and then each lot whose children have come before.
        self.levels = np.split(order, np.bincount(level[self.node]).cumsum()[:-1])

    def _find(self, sets: Ints, nodes: Ints) -> Ints:
        """`count` where there is no such site."""
        keys = sets * self.branches.count + nodes
        place = np.searchsorted(self._keys, keys).clip(max=self.count - 1)
        return np.asarray(np.where(self._keys[place] == keys, place, self.count))

    def unseen(self, keep: Floats, recorded: Bools) -> Floats:
        """Meanings by nodes: the chance that a word at the node is recorded in no language."""
        unseen = np.zeros_like(keep)
        unseen[:, : self.branches.languages] = 1 - recorded
        for node in range(self.branches.languages, self.branches.count):
            own = self._children[node]
            unseen[:, node] = (1 - keep[:, own] * (1 - unseen[:, own])).prod(axis=1)
        return unseen

    def lost_beside(self, keep: Floats, unseen: Floats) -> Floats:
        """By site, the chance that the set dies out on a side that has none of its words."""
        where = self.meaning[:, None], self._children[self.node]
        lost = 1 - keep[where] * (1 - unseen[where])
        empty = (self._below == self.count) & (self.node >= self.branches.languages)[:, None]
        return np.asarray(np.where(empty, lost, 1).prod(axis=1))

    def slopes(self, keep: Floats, beside: Floats, origin: Floats, gain: Floats) -> Slopes:
        """All by site. `origin` and `gain` weigh the set's first and any further arrival."""
        # The likelihood below a branch's top, if the set is there; if not; if it arises below.
        upper = np.tile([[1.0], [1.0], [0.0]], self.count + 1)
        present, scale = np.empty((2, self.count))
        for level, at in enumerate(self.levels):
            there, absent, arises = np.ones(len(at)), np.zeros(len(at)), np.zeros(len(at))
            if level:
                one, other = upper[:, self._below[at, 0]], upper[:, self._below[at, 1]]
                there, absent = one[0] * other[0] * beside[at], one[1] * other[1]
                arises = one[2] * other[1] + one[1] * other[2]
            gained = gain[at] * there
            kept = keep[at] * there + (1 - keep[at]) * absent
            messages = np.array(
                [kept + (1 - keep[at]) * gained, absent + gained, arises + origin[at] * there]
            )
            scale[at] = messages.max(axis=0).clip(1e-300)
            upper[:, at], present[at] = messages / scale[at], there
        # The slope in each of those three, as they were before scaling.
        outer, top = np.zeros((3, self.count + 1)), np.flatnonzero(self.parent == self.count)
        outer[2, top] = 1 / (upper[2, top] * scale[top])
        scale = np.append(scale, 1)
        for at in self.levels[:0:-1]:
            if_there, if_absent, arises = outer[:, at]
            absent = if_there * (1 - keep[at]) + if_absent
            there = (if_there * keep[at] + absent * gain[at] + arises * origin[at]) * beside[at]
            for child, sister in (sides := self._below[at].T, sides[::-1]):
                other = upper[:, sister]
                slopes = there * other[0], absent * other[1] + arises * other[2], arises * other[1]
                outer[:, child] = slopes / scale[child]
        if_there, if_absent, arises = outer[:, :-1] * present
        return Slopes(arises, if_there * (1 - keep) + if_absent, if_there)
