"""Thinning splits until their network can be read."""

from collections.abc import Sequence

from retiphy.plugins.networks.clusters.conflicts import rivals
from retiphy.toolkit import members


def within_dimension(sides: Sequence[int], dimension: int) -> list[int]:
    """Take the splits in turn, skipping any that would make `dimension` + 1 all conflict.

    Every side must lack one and the same taxon. Returns the positions of those taken.
    """
    against = rivals(sides)
    kept = 0
    for position, others in enumerate(against):
        if not _has_clique(others & kept, dimension, against):
            kept |= 1 << position
    return list(members(kept))


def _has_clique(candidates: int, size: int, against: Sequence[int]) -> bool:
    stack = [(candidates, size)]
    while stack:
        candidates, size = stack.pop()
        if not size:
            return True
        if candidates.bit_count() >= size:
            first = next(members(candidates))
            stack += (candidates ^ 1 << first, size), (candidates & against[first], size - 1)
    return False
