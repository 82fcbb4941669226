"""Colours and symbols for groups of taxa, and the ramp of the heat map."""

import cmath
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Bools
from retiphy.toolkit.drawing.scene import INK, Anchor, Label, Mark, Points, Shapes

__all__ = ["Palette", "ramp"]

# From the colour-blind-safe schemes of Okabe and Ito and of Paul Tol; the pale ones are darkened
# until they can be read as text. No twelve colours are distinct to everyone, hence the symbols.
# Vermilion comes late, as arrows are nearly that colour.
_COLOURS = (
    "#0072b2", "#008a66", "#aa4499", "#a67c00", "#332288", "#cc6677",
    "#2b93b8", "#77771f", "#882255", "#117733", "#d55e00", "#6b6b6b",
)  # fmt: skip
_SYMBOLS = tuple(
    radius * np.exp(1j * (2 * np.pi * np.arange(corners) / corners + turn))
    for corners, radius, turn in (
        (16, 1.0, 0.0),
        (4, 1.25, np.pi / 4),
        (3, 1.35, -np.pi / 2),
        (4, 1.3, 0.0),
        (3, 1.35, np.pi / 2),
    )
)
_RAMP = np.array(
    [(8, 29, 88), (34, 94, 168), (65, 182, 196), (199, 233, 180), (255, 255, 229)], np.float64
)  # ColorBrewer's YlGnBu: it gets lighter all the way, so it also works in grey.


class Palette:
    """The colour and symbol of each taxon. Groups get theirs in order of name.

    Args:
        taxa: Those in the figure.
        groups: The group of each taxon that has one.

    >>> palette = Palette(["Irish", "Welsh"], {"Irish": "Goidelic"})
    >>> palette.colour(palette.group_of("Irish"))
    '#0072b2'
    """

    def __init__(self, taxa: Sequence[str], groups: Mapping[str, str] | None) -> None:
        self._group = {taxon: groups[taxon] for taxon in taxa if groups and taxon in groups}
        self._rank = {group: rank for rank, group in enumerate(sorted(set(self._group.values())))}

    @property
    def groups(self) -> list[str]:
        """Their names, in order."""
        return list(self._rank)

    def group_of(self, taxon: str) -> str | None:
        """The taxon's group, if it has one."""
        return self._group.get(taxon)

    def colour(self, group: str | None) -> str:
        """The group's colour; ink for None."""
        return INK if group is None else _COLOURS[self._rank[group] % len(_COLOURS)]

    def clade_colours(self, parent: Sequence[int], taxa: Sequence[str]) -> list[str]:
        """For each node, the colour of the group that holds all its leaves, if one does."""
        below = [{self.group_of(taxon)} for taxon in taxa] + [set() for _ in parent[len(taxa) :]]
        for node, above in enumerate(parent[:-1]):
            below[above] |= below[node]
        return [self.colour(groups.pop() if len(groups) == 1 else None) for groups in below]

    def split_colours(self, sides: Bools, taxa: Sequence[str]) -> list[str]:
        """For each split, the colour of the group that holds all of its smaller side."""
        smaller = sides ^ (2 * sides.sum(axis=1, keepdims=True) > len(taxa))
        groups = np.array([self._rank.get(self._group.get(taxon, ""), -1) for taxon in taxa])
        first = smaller.argmax(axis=1)
        pure = ~(smaller & (groups != groups[first, None])).any(axis=1)
        return [
            self.colour(self.group_of(taxa[member]) if is_pure else None)
            for member, is_pure in zip(first.tolist(), pure.tolist(), strict=True)
        ]

    def badge(self, taxon: str, foot: complex, size: float, angle: float) -> list[Mark]:
        """The taxon's symbol and name, leading away from `foot`, and never upside down."""
        ray, group = cmath.rect(1, angle), self.group_of(taxon)
        at = foot + ray * (size if self._rank else 1.5)
        if ray.real > -1e-9:
            name = self.name(taxon, at, size, "start", cmath.phase(ray))
        else:
            name = self.name(taxon, at, size, "end", round(cmath.phase(-ray), 9))
        if group is None:
            return [name]
        return [self.symbol(group, foot + 0.4 * size * ray, 0.28 * size), name]

    def name(
        self, taxon: str, at: complex, size: float, anchor: Anchor = "start", angle: float = 0.0
    ) -> Label:
        """The taxon's label, in its colour, and tagged so that a page can find it."""
        colour = self.colour(self.group_of(taxon))
        return Label(taxon, complex(at), size, anchor, angle, colour, {"taxon": taxon})

    def symbol(self, group: str | None, at: complex, radius: float) -> Shapes:
        """The group's symbol, centred on `at`."""
        shape = _SYMBOLS[0 if group is None else self._rank[group] % len(_SYMBOLS)]
        corners: Points = at + radius * shape[None, :]
        return Shapes(corners, self.colour(group))


def ramp(fractions: NDArray[np.float64]) -> NDArray[np.uint8]:
    """RGB for values from 0 (dark) to 1 (light).

    Args:
        fractions: An array of any shape.

    >>> ramp(np.array([0.0])).tolist()
    [[8, 29, 88]]
    """
    stops, levels = np.linspace(0, 1, len(_RAMP)), np.linspace(0, 1, 256)
    table = np.column_stack([np.interp(levels, stops, channel) for channel in _RAMP.T])
    return table.round().astype(np.uint8)[(np.clip(fractions, 0, 1) * 255).astype(np.uint8)]
