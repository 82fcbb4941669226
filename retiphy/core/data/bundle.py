"""Several kinds of data from one file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from retiphy.core.basics.errors import InputError, InvalidData
from retiphy.core.data.base import Data
from retiphy.core.data.trees import TreeSet

Kind = TypeVar("Kind", bound=Data)


@dataclass(frozen=True, eq=False, repr=False)
class Bundle(Data):
    """Several kinds of data from one file. Each method gets the part that it needs.

    Args:
        parts: The values. `bundle[Tree]` is the first of that kind.

    >>> Bundle([read("(A,B);"), Table([{"taxon": "A"}])])[Tree]
    <Tree: 2 taxa>
    """

    kind = "bundle"
    parts: tuple[Data, ...]

    def __post_init__(self) -> None:
        if not self.parts:
            raise InvalidData("there is no data")
        taxa = self.taxa or dict.fromkeys(name for part in self.parts for name in part.taxa)
        self._set(parts=tuple(self.parts), taxa=taxa)
        super().__post_init__()

    def __getitem__(self, kind: type[Kind]) -> Kind:
        return part_of(self, kind)

    def describe(self) -> str:
        return "; ".join(f"{part.kind} ({part.describe()})" for part in self.parts)

    def select(self, taxa: Sequence[str]) -> Self:
        self.positions(taxa)
        held = [(part, [name for name in taxa if name in part.position]) for part in self.parts]
        parts = tuple(part.select(names) for part, names in held if names)
        return replace(self, parts=parts, taxa=tuple(taxa))


def parts_of(data: Data) -> tuple[Data, ...]:
    """The parts of a bundle, or else the value alone.

    Args:
        data: A value of any kind.

    >>> parts_of(read("(A,B);"))
    (<Tree: 2 taxa>,)
    """
    return data.parts if isinstance(data, Bundle) else (data,)


def with_lone_trees(parts: Sequence[Data]) -> list[Data]:
    """The parts, and then the tree of each set that has only one, since that counts as a tree."""
    lone = (part.trees[0] for part in parts if isinstance(part, TreeSet) and len(part) == 1)
    return [*parts, *lone]


def part_of(data: Data, kind: type[Kind]) -> Kind:
    for part in parts_of(data):
        if isinstance(part, kind):
            return part.with_source(data.source) if data.source else part
    held = " and ".join(part.kind for part in parts_of(data))
    raise InputError(f"expected {kind.kind}, found {held}", data.path)
