"""The input trees as partial splits.

A rooted tree is read as an unrooted one with one more taxon, the root, which takes the bit after
the last taxon's. A split is known by its side without the tree's highest bit, so that for a rooted
tree that side is the cluster.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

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


def written_forest(trees: TreeSet) -> Forest:
    """Rooted where each tree happens to be written from, with every edge."""
    return _read(trees, trees, is_rooted=True, collapse=False)


def unrooted_forest(trees: TreeSet) -> Forest:
    return _read(trees, trees, is_rooted=False, collapse=True)


def rooted_forest(trees: TreeSet, context: Context) -> Forest:
    outgroup = set(context.outgroup)
    if guessed := sum(not tree.rooted and outgroup.isdisjoint(tree.taxa) for tree in trees):
        reason = "they lack the outgroup" if outgroup else "--outgroup names a better root"
        context.note(f"Rooted {counted(guessed, 'unrooted tree')} at the midpoint ({reason}).")
    # An edge of length zero must not be the one that best parts the outgroup from the rest.
    plain = (_collapsed(tree) for tree in trees) if len(outgroup) > 1 else trees
    forest = _read(trees, (rooted(tree, outgroup) for tree in plain), is_rooted=True, collapse=True)
    return replace(forest, has_guessed_roots=guessed > 0)


def _negligible(tree: Tree) -> float:
    return float(ROUNDING * np.abs(tree.spans).max())


def _collapsed(tree: Tree) -> Tree:
    return tree.collapse(np.flatnonzero(tree.length <= _negligible(tree)).tolist())


def _read(whole: TreeSet, trees: Iterable[Tree], *, is_rooted: bool, collapse: bool) -> Forest:
    root = is_rooted << len(whole.taxa)
    all_taxa, all_lengths = [], []
    measured = whole.has_lengths
    for tree in trees:
        below = clade_masks(tree.parent.tolist(), [1 << at for at in whole.positions(tree.taxa)])
        taxa = below[-1] | root
        highest = 1 << taxa.bit_length() - 1
        lengths: dict[int, float] = {}
        unmeasured = set()
        edges = zip(below[:-1], tree.spans.tolist(), tree.length.tolist(), strict=False)
        for clade, span, length in edges:
            side = taxa ^ clade if clade & highest else clade
            lengths[side] = lengths.get(side, 0.0) + span
            if length != length:
                unmeasured.add(side)
        if collapse:
            least = _negligible(tree)
            lengths = {
                side: max(span, 0.0) if measured else 1.0
                for side, span in lengths.items()
                if span > least or side in unmeasured or is_trivial(side, taxa)
            }
        all_taxa.append(taxa)
        all_lengths.append(lengths)
    counts = whole.counts if len(whole.weights) else None
    return Forest(len(whole.taxa) + is_rooted, is_rooted, all_taxa, all_lengths, counts=counts)


def is_trivial(side: int, taxa: int) -> bool:
    """Whether the split parts at most one taxon from the rest."""
    return side.bit_count() < 2 or (taxa ^ side).bit_count() < 2
