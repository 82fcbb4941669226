"""Which clusters conflict, and the independent tangles that they form.

A cluster is an int with one bit for each taxon. Two clusters conflict if they overlap and
neither holds the other.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

from retiphy.toolkit import from_rows, members, to_rows

ROWS_AT_ONCE = 2048


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def largest_first(clusters: Iterable[int]) -> list[int]:
    return sorted(set(clusters), key=lambda cluster: (-cluster.bit_count(), cluster))


def holders(clusters: Sequence[int]) -> list[int]:
    """For each taxon, a mask of the positions of the clusters that hold it."""
    held = [0] * union(clusters).bit_length()
    for start in range(0, len(clusters), ROWS_AT_ONCE):
        columns = from_rows(to_rows(clusters[start : start + ROWS_AT_ONCE], len(held)).T)
        held = [earlier | column << start for earlier, column in zip(held, columns, strict=True)]
    return held


def supersets(clusters: Sequence[int], among: Sequence[int]) -> list[int]:
    """For each cluster, a mask of the positions in `among` of those that hold all of it."""
    return _fold(and_, holders(among), clusters)


def rivals(clusters: Sequence[int]) -> list[int]:
    """For each cluster, a mask of the positions of those that conflict with it."""
    held = holders(clusters)
    overlapping, containing = _fold(or_, held, clusters), _fold(and_, held, clusters)
    relations = zip(overlapping, containing, holders(containing), strict=True)
    return [meeting & ~(larger | smaller) for meeting, larger, smaller in relations]


def _fold(join: Callable[[int, int], int], values: list[int], clusters: Sequence[int]) -> list[int]:
    """Join the values of each cluster's taxa, reusing the result for a smaller cluster in it."""
    known = {1 << taxon: value for taxon, value in enumerate(values)}
    starting_at: dict[int, int] = {}
    for cluster in sorted(clusters, key=int.bit_count):
        parts, rest = [], cluster
        while rest:
            part = starting_at.get(rest & -rest, -1)
            parts.append(rest & -rest if part & ~cluster else part)
            rest &= ~parts[-1]
        known[cluster] = reduce(join, map(known.__getitem__, parts))
        starting_at[cluster & -cluster] = cluster
    return [known[cluster] for cluster in clusters]


def compatible(clusters: Iterable[int]) -> bool:
    """Whether one tree can hold all the clusters."""
    outermost: dict[int, int] = {}  # By lowest bit.
    covered = 0
    for cluster in sorted(set(clusters), key=int.bit_count):
        rest = cluster & covered
        while rest:
            inner = outermost.pop(rest & -rest, -1)
            if inner & ~cluster:
                return False
            rest ^= inner
        outermost[cluster & -cluster] = cluster
        covered |= cluster
    return True


def nest(clusters: Sequence[int]) -> list[int]:
    """The position of each cluster's parent, or -1, given compatible clusters largest first."""
    parents = [-1] * len(clusters)
    outermost: dict[int, int] = {}  # Positions, by lowest bit.
    covered = 0
    for position, cluster in reversed(list(enumerate(clusters))):
        rest = cluster & covered
        while rest:
            inner = outermost.pop(rest & -rest)
            parents[inner] = position
            rest ^= clusters[inner]
        outermost[cluster & -cluster] = position
        covered |= cluster
    return parents


@dataclass(frozen=True)
class Tangle:
    """A connected set of conflicts, which can be resolved without regard to any other.

    `units` are the groups of taxa that none of its clusters separates, and `clusters` have one
    bit for each unit.
    """

    units: tuple[int, ...]
    clusters: tuple[int, ...]

    def taxa(self, units: int) -> int:
        return union(self.units[unit] for unit in members(units))


def untangle(clusters: Sequence[int]) -> tuple[list[int], list[Tangle]]:
    """Separate the clusters that conflict with none from the tangles, which come smallest first."""
    against = rivals(clusters)
    unseen = union(against)
    tangles = []
    while unseen:
        frontier = unseen & -unseen
        component: list[int] = []
        while frontier:
            unseen &= ~frontier
            component += members(frontier)
            frontier = union(against[position] for position in members(frontier)) & unseen
        tangles.append(_merge_units([clusters[position] for position in sorted(component)]))
    free = [cluster for cluster, others in zip(clusters, against, strict=True) if not others]
    return free, sorted(tangles, key=lambda tangle: (len(tangle.clusters), tangle.units))


def _merge_units(clusters: Sequence[int]) -> Tangle:
    alike: dict[int, int] = {}
    for taxon, positions in enumerate(holders(clusters)):
        if positions:
            alike[positions] = alike.get(positions, 0) | 1 << taxon
    return Tangle(tuple(alike.values()), tuple(holders(list(alike))))
