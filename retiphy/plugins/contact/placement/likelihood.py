"""The likelihood of the meanings on one tree, with its fitted lengths, rates and classes."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from retiphy import Tree
from retiphy.plugins.contact.placement.meanings import Meanings
from retiphy.plugins.contact.placement.messages import (
    ANCESTOR,
    LANES,
    POINTS,
    WITHIN,
    Singles,
    place,
    sweep,
)
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.toolkit import Bools, Floats

# Where along a branch, from its foot, each point lies.
HEIGHTS = (np.arange(POINTS) + 0.5) / POINTS
SHORTEST = 1e-3
_LONGEST = 5.0
_KEPT_CELLS = 2**26


class Blocks:
    """The meanings in blocks of like size. State 0 is any word that the list does not have."""

    def __init__(self, meanings: Meanings) -> None:
        self.meanings, self.count = meanings, len(meanings.names)
        sizes = np.array([len(table) for table in meanings.tables])
        self.order = np.argsort(sizes, kind="stable")
        self.place = np.argsort(self.order)
        self.tips: list[Singles] = []
        self.priors: list[Singles] = []
        repeats = np.array(PARAMETERS.repeats)[:, None]
        # A set's first origin is no repeat, and so gets its chance back.
        self.log_new, self.log_repeat = np.log(1 - repeats), np.log(repeats)
        for start in range(0, self.count, LANES):
            held = self.order[start : start + LANES]
            tips = np.zeros((len(meanings.taxa), sizes[held].max() + 1, LANES), np.float32)
            prior = np.zeros((len(repeats), *tips.shape[1:]), np.float32)
            for lane, meaning in enumerate(held):
                # A widespread set is older, and likelier to turn up again.
                holders = meanings.tables[meaning].sum(axis=1)
                words = holders.sum() + meanings.unlisted[:, meaning].sum()
                tips[:, 1 : sizes[meaning] + 1, lane] = meanings.tables[meaning].T
                prior[:, 1 : sizes[meaning] + 1, lane] = repeats * holders / words
            prior[:, 0] = 1 - prior.sum(axis=1)
            self.tips.append(tips)
            self.priors.append(prior)

    def spread(self, values: Floats | Singles | Bools) -> Singles:
        """From [..., meaning] to [block, ..., lane]."""
        padded = np.zeros((*values.shape[:-1], len(self.tips) * LANES), np.float32)
        padded[..., : self.count] = values[..., self.order]
        return np.ascontiguousarray(
            np.moveaxis(padded.reshape(*values.shape[:-1], -1, LANES), -2, 0)
        )

    def gathered(self, values: Singles) -> Singles:
        """The reverse of `spread`."""
        return np.moveaxis(values, 0, -2).reshape(*values.shape[1:-1], -1).take(self.place, axis=-1)


class Likelihood:
    """`seen[taxon, meaning]` marks the words that count. Loans are left out, to fit the tree."""

    def __init__(
        self, blocks: Blocks, tree: Tree, seen: Bools, rates: Floats, classes: Floats
    ) -> None:
        self.blocks, self.tree, self.seen, self.rates = blocks, tree, seen, rates
        # The prior of each class, by meaning.
        self.classes = classes
        leaves, nodes = len(tree.taxa), len(tree.parent)
        self.children = np.array(tree.children[leaves:], np.int64)
        self.lengths = tree.spans
        self.exposure = np.outer(self.lengths, rates)
        self._placed: dict[int, tuple[Singles, Singles]] = {}
        self._keep = blocks.spread(np.exp(-self.exposure))
        shape = len(blocks.tips), len(classes), nodes, LANES
        match, scales = (
            np.empty(shape, np.float32),
            np.empty((*shape[:2], nodes + 1, LANES), np.float32),
        )
        self._below = []
        for block, known in enumerate(blocks.spread(seen)):
            prior, tips = blocks.priors[block], np.where(known[:, None] > 0, blocks.tips[block], 1)
            below = np.empty((len(prior), nodes, *prior.shape[1:]), np.float32)
            above = np.empty_like(below)
            # A word in none of the sets has no state: it only shows that its branch had a change.
            scales[block, :, :leaves] = np.einsum("tsl,csl->ctl", tips, prior) + ~tips.any(axis=1)
            below[:, :leaves], above[:, -1] = tips / scales[block, :, :leaves, None], prior
            for k in range(len(prior)):
                sweep(
                    below[k], above[k], prior[k], self._keep[block], self.children, scales[block, k]
                )
            match[block] = np.einsum("cnsl,cnsl->cnl", above, below)
            self._below.append(below)
        # A branch's likelihood if it keeps its word, over that if it does not.
        self.match = blocks.gathered(match)
        by_class = blocks.gathered(np.log(scales[:, :, :-1]).sum(axis=2)).astype(float)
        by_class += self._first_origins() + np.log(classes)
        by_meaning = np.logaddexp.reduce(by_class)
        self.posterior = np.exp(by_class - by_meaning)
        self.log = float(by_meaning.sum())

    def _first_origins(self) -> Floats:
        blocks = self.blocks
        counts = [blocks.meanings.origins(m, seen) for m, seen in enumerate(self.seen.T)]
        shared, alone = np.array(counts).T
        return np.asarray((shared + alone) * blocks.log_new - shared * blocks.log_repeat)

    def on(self, tree: Tree | None = None, seen: Bools | None = None) -> "Likelihood":
        seen = self.seen if seen is None else seen
        if tree is None and np.array_equal(seen, self.seen):
            return self
        return Likelihood(self.blocks, tree or self.tree, seen, self.rates, self.classes)

    def improved(self) -> "Likelihood":
        """After a step of expectation-maximisation on the lengths, rates and classes."""
        lengths, rates, weight = self.lengths, self.rates, self.posterior[:, None]
        fitted = 1 + np.exp(-self.exposure) * (self.match - 1)
        for _ in range(3):
            exposure = np.maximum(np.outer(lengths, rates), 1e-9)
            joint = weight / fitted
            changes = exposure * joint.sum(axis=0)
            changes /= (joint * (1 + np.exp(-exposure) * (self.match - 1))).sum(axis=0)
            changes[-1] = 0
            lengths = np.clip(changes.sum(axis=1) / rates.sum(), SHORTEST, _LONGEST)
        shape = PARAMETERS.rate_shape
        rates = (shape + changes.sum(axis=0)) / (shape + lengths[:-1].sum())
        lengths, rates = lengths * rates.mean(), rates / rates.mean()
        lengths[-1] = np.nan
        classes = np.empty_like(self.classes)
        for group in (synonyms := self.blocks.meanings.has_synonyms, ~synonyms):
            counts = self.posterior[:, group].sum(axis=1, keepdims=True) + 1
            classes[:, group] = counts / counts.sum()
        return Likelihood(
            self.blocks, replace(self.tree, length=lengths), self.seen, rates, classes
        )

    def placements(self, lineage: int) -> tuple[Singles, Singles]:
        """A lineage's `match` by [node, point, meaning], and by meaning where it is."""
        if lineage not in self._placed:
            if len(self._placed) * POINTS * self.exposure.size > _KEPT_CELLS:
                self._placed.popitem()
            self._placed[lineage] = self._place(lineage)
        return self._placed[lineage]

    def _place(self, lineage: int) -> tuple[Singles, Singles]:
        match = self.match[:, lineage]
        weights = self.posterior / (1 + np.exp(-self.exposure[lineage]) * (match - 1))
        weights /= weights.sum(axis=0)
        out = np.zeros((len(self._below), len(self.tree.parent), POINTS, LANES), np.float32)
        own, sums = self.tree.clusters[lineage], np.empty((4, LANES), np.float32)
        roles = np.array(
            [WITHIN if c | own == own else ANCESTOR * (c & own > 0) for c in self.tree.clusters]
        )
        for block, weight in enumerate(self.blocks.spread(weights)):
            keep, prior = self._keep[block].copy(), self.blocks.priors[block]
            keep[lineage] = 0
            work = np.empty((2, *self._below[block].shape[1:]), np.float32)
            for k, below in enumerate(self._below[block]):
                place(
                    lineage,
                    roles,
                    below,
                    prior[k],
                    keep,
                    self._keep_to_point[block],
                    self.children,
                    weight[k],
                    work,
                    sums,
                    out[block],
                )
        return self.blocks.gathered(out), (weights * match).sum(axis=0).astype(np.float32)

    @cached_property
    def _keep_to_point(self) -> Singles:
        return self.blocks.spread(np.exp(-np.multiply.outer(HEIGHTS, self.exposure)))
