"""Split systems: their circular order and their graph."""

from dataclasses import replace

import numpy as np

from retiphy import SplitSystem
from retiphy.toolkit import Ints, are_arcs
from retiphy.toolkit.splits.graph import SplitGraph, lay_out_splits

__all__ = ["SplitGraph", "split_graph"]


def split_graph(splits: SplitSystem, outline: bool | None = None) -> SplitGraph:
    """The nodes, edges and coordinates of a split network's figure.

    Args:
        splits: Those of weight zero or less get no edge.
        outline: Whether to give only the boundary of a circular system; by default, if it is large.

    >>> box = SplitSystem([[0, 1, 1, 0], [0, 0, 1, 1]], [1, 2], taxa=("A", "B", "C", "D"))
    >>> len(split_graph(box).edges)
    4
    """
    return lay_out_splits(splits.sides, splits.weights, _cycle(splits), outline)


def _cycle(splits: SplitSystem) -> Ints:
    """An order in which every split is an arc, if there is one; else one that suits the heavy."""
    given = splits.cycle or tuple(range(len(splits.taxa)))
    drawn = splits.weights > 0
    if are_arcs(splits.sides[drawn], given).all():
        return np.array(given)
    from retiphy.toolkit.splits.ordering import circular_ordering

    # NeighborNet finds the order of any circular system; equal weights let it see the light splits.
    cycle = circular_ordering(replace(splits, weights=drawn.astype(np.float64)).distances())
    if are_arcs(splits.sides[drawn], cycle.tolist()).all():
        return cycle
    return circular_ordering(replace(splits, weights=splits.weights.clip(0)).distances())
