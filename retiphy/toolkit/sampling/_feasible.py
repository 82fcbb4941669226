"""Finds a tree's shape that the calibrations allow, or names those that conflict."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from retiphy.toolkit.sampling.calibrations import Calibration, conflict
from retiphy.toolkit.sampling.model import Density
from retiphy.toolkit.sampling.posterior import Posterior

_TRIES = 4000


class Bounds(NamedTuple):
    """What the calibrations leave open of the ages in a tree of a given shape."""

    # Parents come before their children.
    order: list[int]
    low: list[float]
    high: list[float]
    anchors: list[tuple[int, Density]]
    # Pairs of an upper bound and a lower bound that it falls short of.
    clashes: list[tuple[Calibration, Calibration]]
    # How many taxa lie under the upper bounds that clash. Fewer is nearer to a solution.
    badness: float


def allowed_shape(
    parent: list[int], posterior: Posterior, random: np.random.Generator
) -> tuple[list[int], Bounds]:
    """This shape, which has the clades, or one near it in which the ages can hold too."""
    rows = list(posterior.calibrations)
    rows += [row for row in posterior.constraints if row not in rows]
    best = _bounds(parent, rows, posterior)
    for _ in range(_TRIES):
        if not best.clashes:
            return parent, best
        pair = best.clashes[random.integers(len(best.clashes))]
        near = sorted(pair[random.integers(2)].taxa)
        moved = _regrafted(parent, near, len(posterior.taxa), random)
        if (bounds := _bounds(moved, rows, posterior)).badness <= best.badness:
            parent, best = moved, bounds
    named = [row for pair in best.clashes for row in pair]
    involved = frozenset[int]().union(*(row.taxa for row in named))
    # A clade that holds or splits the clashing groups is what keeps them from getting clear.
    named += [row for row in rows if row.clade and 1 < len(row.taxa & involved) == len(row.taxa)]
    named.sort(key=rows.index)
    raise conflict(named, f"none of the {_TRIES:,} trees tried has room for their ages")


def _bounds(parent: list[int], rows: Sequence[Calibration], posterior: Posterior) -> Bounds:
    leaves, margin = len(posterior.taxa), 1e-9 * posterior.time_unit
    children: list[list[int]] = [[] for _ in range(len(parent) + 1)]
    for node, above in enumerate(parent):
        children[above].append(node)
    order = children[-1]
    for node in order:
        order += children[node]
    below = [1 << node if node < leaves else 0 for node in range(len(parent))]
    for node in order[:0:-1]:
        below[parent[node]] |= below[node]

    low, high = [0.0] * len(parent), [0.0] * leaves + [inf] * (leaves - 1)
    floor, ceiling, anchors = dict[int, Calibration](), dict[int, Calibration](), []
    for row in rows:
        node, mask = min(row.taxa), sum(1 << taxon for taxon in row.taxa)
        while below[node] & mask != mask:
            node = parent[node]
        if row.clade and below[node] != mask:
            return Bounds(order, low, high, [], [], inf)
        if row.age:
            node = parent[node] if row.stem and parent[node] >= 0 else node
            anchors.append((node, row.age))
            inset = 0.0 if row.age.is_exact else margin
            if row.age.low + inset > low[node]:
                low[node], floor[node] = row.age.low + inset, row
            if row.age.high - inset < high[node] or row.dates_a_taxon:
                high[node], ceiling[node] = row.age.high - inset, row
    for node in order[:0:-1]:
        if low[node] + margin > low[parent[node]]:
            low[parent[node]] = low[node] + margin
            if node in floor:
                floor[parent[node]] = floor[node]
    tight = [node for node in ceiling if low[node] > high[node]]
    clashes = [(ceiling[node], floor.get(node, ceiling[node])) for node in tight]
    return Bounds(order, low, high, anchors, clashes, sum(below[n].bit_count() for n in tight))


def _regrafted(
    parent: list[int], near: list[int], leaves: int, random: np.random.Generator
) -> list[int]:
    """With one subtree moved: from beside these taxa or from anywhere, to the same."""

    def path_from_a_taxon() -> list[int]:
        path = [int(random.choice(near) if random.random() < 0.6 else random.integers(leaves))]
        while parent[path[-1]] >= 0:
            path.append(parent[path[-1]])
        return path

    path, other = path_from_a_taxon(), path_from_a_taxon()
    subtree = path[min(random.geometric(0.4) - 1, len(path) - 2)]
    joint = parent[subtree]
    targets = other[other.index(subtree) + 1 :] if subtree in other else other
    target = targets[random.integers(len(targets))]
    if target == joint:
        return parent
    moved = [parent[joint] if above == joint else above for above in parent]
    moved[subtree], moved[joint], moved[target] = joint, moved[target], joint
    return moved
