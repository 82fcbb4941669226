"""The branches of a tree over one family or several."""

from functools import cached_property

import numpy as np

from retiphy import Tree
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.toolkit import Bools, Floats, Ints, to_rows

# Loans into all the members of a larger clade than this are not sought as one contact.
_LARGEST_AREA = 30
# Varieties that differ less than this have like words for too many reasons.
_DIALECTS = 0.35


class Branches:
    """A branch is known by the node below it. Nothing is inherited along a family's stem."""

    def __init__(self, tree: Tree, family_of_language: Ints, share: Floats) -> None:
        self.share = share
        self.tree, self.count, self.languages = tree, len(tree.parent), len(tree.taxa)
        self.below: Bools = to_rows(tree.clusters, self.languages).astype(np.bool_)
        first = family_of_language[self.below.argmax(axis=1)]
        # Nodes that only join families are of none, and have no words.
        self.real: Bools = ~(self.below & (family_of_language != first[:, None])).any(axis=1)
        family = np.where(self.real, first, -1)
        self.related: Bools = family[:, None] == family
        self.is_stem: Bools = self.real & np.append(~self.real[tree.parent[:-1]], True)
        self.inherits = self.real & ~self.is_stem
        self.length = self.inherits * (tree.spans + PARAMETERS.least_length)
        holds = self.below.astype(np.float32)
        sizes, shared = holds.sum(axis=1), holds @ holds.T
        self.overlap = shared / (sizes[:, None] + sizes - shared)

    @cached_property
    def distance(self) -> Floats:
        """Replacements a meaning between two nodes of one family."""
        distance = np.zeros((self.count, self.count))
        for node in range(self.count - 2, -1, -1):
            row = distance[self.tree.parent[node], node + 1 :] + self.length[node]
            distance[node, node + 1 :] = distance[node + 1 :, node] = row
        return distance

    @cached_property
    def differ(self) -> Floats:
        """The chance that two nodes have words of different sets."""
        return np.asarray(1 - np.exp(-self.distance) * self.related)

    @cached_property
    def remote(self) -> Bools:
        """Relatives so far apart that a loan between them stands out in its set."""
        sisters = self.tree.parent[:, None] == self.tree.parent
        share = np.maximum(1 - self.differ, self.witnesses @ self.share @ self.witnesses.T)
        return np.asarray(self.related & ~sisters & (share < PARAMETERS.close))

    @cached_property
    def witnesses(self) -> Floats:
        """Nodes by languages: how far each descendant speaks for the node, the nearer the more."""
        weights, remove = np.eye(self.count, self.languages), self.length + PARAMETERS.least_length
        for node in range(self.languages, self.count):
            children = self.tree.children[node]
            trust = 1 / remove[children]
            weights[node] = trust @ weights[children] / trust.sum()
            remove[node] += 1 / trust.sum()
        return weights

    @cached_property
    def height(self) -> Floats:
        """How long ago each node was, by the languages below it."""
        return np.asarray((self.witnesses * self.distance[:, : self.languages]).sum(axis=1))

    @cached_property
    def start(self) -> Floats:
        """How long ago each branch began."""
        return np.where(self.is_stem, np.inf, self.height + self.length)

    @cached_property
    def recency(self) -> Floats:
        return np.asarray(np.exp(-self.height / PARAMETERS.recent))

    @cached_property
    def nearness(self) -> Floats:
        """Nodes by languages. It is 0 between strangers."""
        nearness = np.exp(-self.distance / PARAMETERS.near) * self.related
        return np.asarray(nearness[:, : self.languages])

    def others(self, *, related: bool, near: bool = False) -> Floats:
        """Nodes by languages: its relatives or its strangers, with weights that sum to 1.

        They go by nearness, or else so that a group of dialects counts as one language.
        """
        chosen = (self.related[:, : self.languages] == related) & ~self.below & self.real[:, None]
        weights = chosen * (self.nearness if near else 1 / self.nearness[: self.languages].sum(0))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1e-300))

    @cached_property
    def spreads(self) -> Floats:
        """Recipients by the branches that take their loans: the ancestor, or the whole clade."""
        within = (self.overlap > 0) & np.tri(self.count, dtype=np.bool_) & self.real[:, None]
        within &= (self.below.sum(axis=1) <= _LARGEST_AREA)[:, None]
        since = within * self.length / (self.height + self.length).clip(1e-9)[:, None]
        return np.array([np.diag(self.real), since])

    @cached_property
    def contact_prior(self) -> Floats:
        """By [spread, recipient, donor], summing to 1.

        A recipient counts by its time, and the two must have lived at about the same time.
        """
        start, end = self.start, np.multiply.outer([1, 0], self.height)[:, :, None]
        gap = np.maximum(end - start, self.height - start[:, None]).clip(0)
        blur = PARAMETERS.blur * self.height[self.real].max() + PARAMETERS.least_length
        weights = (1 + (gap / blur) ** 2) ** -2
        weights *= (self.overlap == 0) * np.outer(self.real, self.real) * (self.differ > _DIALECTS)
        weights *= np.where(self.is_stem, 1, self.length + PARAMETERS.near / 2)[:, None]
        # Loans into all of a family are the background, against which its parts stand out.
        weights[1, : self.languages] = 0
        weights[1, self.is_stem] = 0
        weights[1] *= self.spreads[1].any(axis=1)[:, None]
        return np.asarray(weights / max(weights.sum(), 1e-300))
