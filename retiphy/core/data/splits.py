"""Weighted bipartitions of the taxa."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from retiphy.core.basics.errors import InvalidData
from retiphy.core.basics.wording import counted
from retiphy.core.data.base import Bools, Data, Floats, frozen_array, no_numbers, optional_numbers
from retiphy.core.data.frames import new_frame
from retiphy.core.data.masks import as_split, from_rows, to_rows


@dataclass(frozen=True, eq=False, repr=False)
class SplitSystem(Data):
    """Weighted bipartitions of the taxa.

    Args:
        sides: `sides[split, taxon]` marks either side, and is kept as the side without taxon 0.
        weights: Each split's.
        support: Each split's, from 0 to 1, or NaN.
        cycle: If it is circular, the taxa's positions in an order in which every side is an arc.

    >>> SplitSystem([[1, 1, 0, 0]], [2.5], taxa=("A", "B", "C", "D")).splits()
    {12: 2.5}
    """

    kind = "splits"
    _shows_figure = True
    sides: Bools
    weights: Floats
    support: Floats = field(default_factory=no_numbers)
    cycle: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        weights = frozen_array(self.weights, np.float64)
        given = frozen_array(self.sides, np.bool_)
        if not self.taxa or weights.ndim != 1 or given.size != weights.size * len(self.taxa):
            raise InvalidData("each split needs one weight, and a side for every taxon")
        given = given.reshape(weights.size, len(self.taxa))
        self._set(
            sides=frozen_array(given ^ given[:, :1], np.bool_),
            weights=weights,
            support=optional_numbers(self.support, weights.size, "support"),
            cycle=tuple(map(int, self.cycle)),
        )
        if not self.sides.any(axis=1).all():
            raise InvalidData("a split has an empty side")
        if not np.isfinite(weights).all():
            raise InvalidData("a split's weight is not a finite number")
        if self.cycle and sorted(self.cycle) != list(range(len(self.taxa))):
            raise InvalidData("the cycle does not hold each taxon once")
        if self.cycle and not are_arcs(self.sides, self.cycle).all():
            raise InvalidData("a split does not fit the cycle")

    @classmethod
    def from_masks(
        cls, weights: Mapping[int, float], *, taxa: Sequence[str], cycle: Sequence[int] = ()
    ) -> Self:
        """From the mask of either side of each split, with its weight."""
        sides = to_rows(list(weights), len(taxa))
        return cls(sides, np.array(list(weights.values())), taxa=tuple(taxa), cycle=tuple(cycle))

    def __len__(self) -> int:
        return len(self.weights)

    def describe(self) -> str:
        return f"{super().describe()}, {counted(len(self), 'split')}"

    @cached_property
    def masks(self) -> list[int]:
        """Each split's side without taxon 0, as a mask."""
        return from_rows(self.sides)

    def splits(self) -> dict[int, float]:
        """Each split's mask, with its weight."""
        weights: dict[int, float] = {}
        for mask, weight in zip(self.masks, self.weights.tolist(), strict=True):
            weights[mask] = weights.get(mask, 0.0) + weight
        return weights

    def distances(self) -> Floats:
        """For each pair, the total weight of the splits that part it."""
        inside = self.sides.astype(np.float64)
        together = (inside.T * self.weights) @ inside
        alone = together.diagonal()
        return np.asarray(alone[:, None] + alone - (together + together.T))

    def to_frame(self) -> Any:
        sides = list(map(self.names, self.masks))
        return new_frame({"side": sides, "weight": self.weights, "support": self.support})

    def select(self, taxa: Sequence[str]) -> Self:
        """Splits that become one add up their weights, and keep the highest support."""
        columns = self.positions(taxa)
        weights: dict[int, float] = {}
        support: dict[int, float] = {}
        for index, side in enumerate(from_rows(self.sides[:, columns])):
            if mask := as_split(side, len(columns)):
                weights[mask] = weights.get(mask, 0.0) + self.weights[index]
                support[mask] = np.fmax(support.get(mask, np.nan), self.support[index])
        moved = {old: new for new, old in enumerate(columns)}
        cycle = [moved[old] for old in self.cycle if old in moved]
        kept = self.from_masks(weights, taxa=taxa, cycle=cycle)
        supports = np.array(list(support.values()))
        return replace(kept, support=supports, attributes=self.attributes, source=self.source)


def are_arcs(sides: Bools, cycle: Sequence[int]) -> Bools:
    """For each split, whether its sides are unbroken stretches of the cycle.

    Args:
        sides: `sides[split, taxon]`.
        cycle: The taxa's positions, once around.

    >>> are_arcs(np.array([[0, 1, 1, 0], [0, 1, 0, 1]], bool), [0, 1, 2, 3]).tolist()
    [True, False]
    """
    around = sides[:, list(cycle)]
    return np.asarray((around != np.roll(around, 1, axis=1)).sum(axis=1) <= 2)
