"""Sets of trees."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, overload

import numpy as np

from retiphy.core.basics.errors import InvalidData
from retiphy.core.basics.wording import counted
from retiphy.core.data.base import Data, Floats, Ints, frozen_array, no_numbers
from retiphy.core.data.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class TreeSet(Data):
    """Trees whose taxa may differ. `taxa` defaults to all of theirs.

    Args:
        trees: They can be had by position, by name or by slice.
        weights: One for each tree, such as its posterior probability; empty if all count alike.

    >>> TreeSet([read("((A,B),C);"), read("((A,C),D);")]).taxa
    ('A', 'B', 'C', 'D')
    """

    kind = "trees"
    trees: tuple[Tree, ...]
    weights: Floats = field(default_factory=no_numbers)

    def __post_init__(self) -> None:
        self._set(trees=tuple(self.trees), weights=frozen_array(self.weights, np.float64))
        if not self.trees:
            raise InvalidData("there are no trees")
        positive = np.isfinite(self.weights) & (self.weights > 0)
        if self.weights.shape not in ((0,), (len(self),)) or not positive.all():
            raise InvalidData("each tree needs one weight above 0, or else none may have any")
        found = dict.fromkeys(name for tree in self.trees for name in tree.taxa)
        self._set(taxa=self.taxa or found)
        super().__post_init__()
        if strays := found.keys() - self.taxa:
            raise InvalidData(f"a tree holds {min(strays)!r}, which is not listed")

    def __len__(self) -> int:
        return len(self.trees)

    def __iter__(self) -> Iterator[Tree]:
        return iter(self.trees)

    @overload
    def __getitem__(self, which: int | str) -> Tree: ...
    @overload
    def __getitem__(self, which: slice) -> Self: ...
    def __getitem__(self, which: int | str | slice) -> Tree | Self:
        """A tree by position or by name; for a slice, a smaller set."""
        if isinstance(which, slice):
            return replace(self, trees=self.trees[which], weights=self.weights[which], taxa=())
        return (
            {tree.name: tree for tree in self}[which]
            if isinstance(which, str)
            else self.trees[which]
        )

    def describe(self) -> str:
        return f"{super().describe()}, {counted(len(self), 'tree')}"

    @property
    def counts(self) -> Floats:
        """How many trees each one counts as: the weights scaled to a mean of 1, or else ones."""
        relative: Floats = (
            self.weights / self.weights.max() if len(self.weights) else np.ones(len(self))
        )
        return relative / float(relative.mean())

    @property
    def has_lengths(self) -> bool:
        """Whether every tree has branch lengths."""
        return all(tree.has_lengths for tree in self if len(tree.taxa) > 1)

    def select(self, taxa: Sequence[str]) -> Self:
        self.positions(taxa)
        held = [[name for name in taxa if name in tree.position] for tree in self]
        trees = {
            place: self.trees[place].select(names) for place, names in enumerate(held) if names
        }
        return self._taken(list(trees), trees, taxa)

    def sorted(self) -> Self:
        """Taxa by name, and the trees in an order that follows from their content."""
        trees, counts = [tree.sorted() for tree in self], self.counts.tolist()

        def content(place: int) -> tuple[object, ...]:
            tree = trees[place]
            return tree.taxa, tree.parent.tolist(), tree.spans.tolist(), tree.name, counts[place]

        return self._taken(sorted(range(len(self)), key=content), trees, sorted(self.taxa))

    @property
    def units(self) -> int:
        return len(self) if len(self) > 1 else 0

    def resample(self, counts: Ints) -> Self:
        return self._taken(np.repeat(np.arange(len(self)), counts).tolist(), self.trees, self.taxa)

    def _taken(
        self, places: list[int], trees: Sequence[Tree] | Mapping[int, Tree], taxa: Sequence[str]
    ) -> Self:
        weights = self.weights[places] if len(self.weights) else self.weights
        return replace(
            self, trees=tuple(trees[p] for p in places), weights=weights, taxa=tuple(taxa)
        )
