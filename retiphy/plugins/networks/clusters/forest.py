"""The input trees as partial splits.

A rooted tree is read as an unrooted one with one more taxon, the root, which takes the bit after
the last taxon's. A split is known by its side without the tree's highest bit, so that for a rooted
tree that side is the cluster.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from retiphy import Context, Tree, TreeSet
from retiphy.toolkit import Floats, clade_masks, counted
from retiphy.toolkit.rooting import rooted

ROUNDING = 1e-9


@dataclass(frozen=True)
class Forest:
    """For each tree, its taxa and the length of each of its splits. `size` counts any root."""

    size: int
    is_rooted: bool
    taxa: list[int]
    lengths: list[dict[int, float]]
    has_guessed_roots: bool = False
    # How many trees each counts as, where they have weights.
    counts: Floats | None = None

    @property
    def everyone(self) -> int:
        return (1 << self.size) - 1

    @property
    def width(self) -> int:
        """The words that a set of taxa takes."""
        return (self.size + 63) // 64

    def trivial_sides(self) -> set[int]:
        """One for each taxon; the root's own split is not an edge."""
        last = self.size - 1
        sides = {1 << taxon for taxon in range(last)}
        return sides if self.is_rooted or not last else sides | {(1 << last) - 1}


class _Reading(NamedTuple):
    """All that a tree's splits depend on, but for the tree."""

    taxa: tuple[str, ...]
    measured: bool
    is_rooted: bool
    collapse: bool
    # None leaves the root where it is.
    outgroup: tuple[str, ...] | None = None


# A bootstrap draws the same trees again and again, so each keeps its last reading.
_known: WeakKeyDictionary[Tree, tuple[_Reading, tuple[int, dict[int, float]]]] = WeakKeyDictionary()


def written_forest(trees: TreeSet) -> Forest:
    """Rooted where each tree happens to be written from, with every edge."""
    return _read(trees, is_rooted=True, collapse=False)


def unrooted_forest(trees: TreeSet) -> Forest:
    return _read(trees, is_rooted=False, collapse=True)


def rooted_forest(trees: TreeSet, context: Context) -> Forest:
    outgroup = set(context.outgroup)
    if guessed := sum(not tree.rooted and outgroup.isdisjoint(tree.taxa) for tree in trees):
        reason = "they lack the outgroup" if outgroup else "--outgroup names a better root"
        context.note(f"Rooted {counted(guessed, 'unrooted tree')} at the midpoint ({reason}).")
    forest = _read(trees, is_rooted=True, collapse=True, outgroup=context.outgroup)
    return replace(forest, has_guessed_roots=guessed > 0)


def _negligible(tree: Tree) -> float:
    return float(ROUNDING * np.abs(tree.spans).max())


def _collapsed(tree: Tree) -> Tree:
    return tree.collapse(np.flatnonzero(tree.length <= _negligible(tree)).tolist())


def _read(whole: TreeSet, **how: Any) -> Forest:
    reading = _Reading(whole.taxa, whole.has_lengths, **how)
    splits = []
    for tree in whole:
        known = _known.get(tree)
        if known is None or known[0] != reading:
            known = _known[tree] = reading, _splits(tree, whole, reading)
        splits.append(known[1])
    taxa, lengths = map(list, zip(*splits, strict=True))
    size, counts = len(whole.taxa) + reading.is_rooted, whole.counts if len(whole.weights) else None
    return Forest(size, reading.is_rooted, taxa, lengths, counts=counts)


def _splits(tree: Tree, whole: TreeSet, reading: _Reading) -> tuple[int, dict[int, float]]:
    """The tree's taxa, and the length of each of its splits."""
    if reading.outgroup is not None:
        # An edge of length zero must not be the one that best parts the outgroup from the rest.
        tree = rooted(_collapsed(tree) if len(reading.outgroup) > 1 else tree, reading.outgroup)
    below = clade_masks(tree.parent.tolist(), [1 << at for at in whole.positions(tree.taxa)])
    taxa = below[-1] | reading.is_rooted << len(whole.taxa)
    highest = 1 << taxa.bit_length() - 1
    lengths: dict[int, float] = {}
    unmeasured = set()
    edges = zip(below[:-1], tree.spans.tolist(), tree.length.tolist(), strict=False)
    for clade, span, length in edges:
        side = taxa ^ clade if clade & highest else clade
        lengths[side] = lengths.get(side, 0.0) + span
        if length != length:
            unmeasured.add(side)
    if reading.collapse:
        least = _negligible(tree)
        lengths = {
            side: max(span, 0.0) if reading.measured else 1.0
            for side, span in lengths.items()
            if span > least or side in unmeasured or is_trivial(side, taxa)
        }
    return taxa, lengths


def is_trivial(side: int, taxa: int) -> bool:
    """Whether the split parts at most one taxon from the rest."""
    return side.bit_count() < 2 or (taxa ^ side).bit_count() < 2
