"""Sets of trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, overload

import numpy as np

from retiphy.core.basics.errors import InvalidData
from retiphy.core.basics.wording import counted
from retiphy.core.data.base import Data, Ints
from retiphy.core.data.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class TreeSet(Data):
    """Trees whose taxa may differ. `taxa` defaults to all of theirs.

    Args:
        trees: They can be had by position, by name or by slice.

    >>> TreeSet([read("((A,B),C);"), read("((A,C),D);")]).taxa
    ('A', 'B', 'C', 'D')
    """

    kind = "trees"
    trees: tuple[Tree, ...]

    def __post_init__(self) -> None:
        self._set(trees=tuple(self.trees))
        if not self.trees:
            raise InvalidData("there are no trees")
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
            return replace(self, trees=self.trees[which], taxa=())
        return (
            {tree.name: tree for tree in self}[which]
            if isinstance(which, str)
            else self.trees[which]
        )

    def describe(self) -> str:
        return f"{super().describe()}, {counted(len(self), 'tree')}"

    @property
    def has_lengths(self) -> bool:
        """Whether every tree has branch lengths."""
        return all(tree.has_lengths for tree in self if len(tree.taxa) > 1)

    def select(self, taxa: Sequence[str]) -> Self:
        self.positions(taxa)
        held = [(tree, [name for name in taxa if name in tree.position]) for tree in self]
        trees = tuple(tree.select(names) for tree, names in held if names)
        return replace(self, trees=trees, taxa=tuple(taxa))

    def sorted(self) -> Self:
        """Taxa by name, and the trees in an order that follows from their content."""
        trees = sorted(
            (tree.sorted() for tree in self),
            key=lambda tree: (tree.taxa, tree.parent.tolist(), tree.spans.tolist(), tree.name),
        )
        return replace(self, trees=tuple(trees), taxa=tuple(sorted(self.taxa)))

    @property
    def units(self) -> int:
        return len(self) if len(self) > 1 else 0

    def resample(self, counts: Ints) -> Self:
        drawn = np.repeat(np.arange(len(self)), counts).tolist()
        return replace(self, trees=tuple(self.trees[index] for index in drawn))
