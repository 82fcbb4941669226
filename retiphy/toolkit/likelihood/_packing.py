"""Lays sites out in rows of sixteen lanes for the fast path.

A block is a run of rows in which each lane keeps one rate. With a single rate there is one block,
of the distinct patterns. With rate classes each lane holds a class, beside others of like size.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Ints
from retiphy.toolkit.likelihood._vectors import WIDTH, Singles, zeros
from retiphy.toolkit.likelihood.sites import Sites

# After a block's patterns come rows that hold the chance of being present in at least one taxon
# and, where `least` is 2, each is followed by that of two. Unlike one minus the chance of being
# unseen, these lose no precision when they are small.
BLOCK = np.dtype([("start", "i8"), ("patterns_end", "i8"), ("end", "i8")])


class Packed(NamedTuple):
    least: int
    blocks: NDArray[Any]
    # For each block and lane, its rate class. Spare lanes have class 0, and weights of 0.
    lane_class: Ints
    weights: Singles
    # Taxa by rows by absent and present.
    leaves: Singles


def pack(sites: Sites) -> Packed:
    patterns = [_patterns(sites, group) for group in range(sites.classes)]
    # For each class, a character from each of its partitions, with the partition's size.
    corrections: list[list[tuple[int, int]]] = [[] for _ in patterns]
    for members in sites.partitions if sites.least else ():
        corrections[sites.rate_class[members[0]]].append((members[0], len(members)))
    if sites.classes == 1:
        lanes = [(0, patterns[0][k::WIDTH], corrections[0][k::WIDTH]) for k in range(WIDTH)]
    else:
        lanes = list(zip(range(sites.classes), patterns, corrections, strict=True))
        lanes.sort(key=lambda lane: len(lane[1]))
    groups = [lanes[max(0, stop - WIDTH) : stop] for stop in range(len(lanes), 0, -WIDTH)]

    blocks, end = np.zeros(len(groups), BLOCK), 0
    for index, group in enumerate(groups):
        start, middle = end, end + max(len(lane[1]) for lane in group)
        end = middle + sites.least * max(len(lane[2]) for lane in group)
        blocks[index] = start, middle, end
    lane_class = np.zeros((len(groups), WIDTH), np.int64)
    weights, leaves = zeros(end), zeros(len(sites.states), end, 2)
    leaves[:] = 1
    for index, group in enumerate(groups):
        start, middle, _ = blocks[index]
        for lane, (rate_class, own_patterns, own_corrections) in enumerate(group):
            lane_class[index, lane] = rate_class
            for row, (site, count) in enumerate(own_patterns, start):
                weights[row, lane] = count
                leaves[:, row, :, lane] = sites.states[:, [site]] != (1, 0)
            for number, (site, count) in enumerate(own_corrections):
                row = middle + sites.least * number
                weights[row + sites.least - 1, lane] = -count
                leaves[:, row : row + sites.least, :, lane] = 0
                leaves[:, row, 1, lane] = sites.states[:, site] >= 0
    return Packed(sites.least, blocks, lane_class, weights, leaves)


def _patterns(sites: Sites, rate_class: int) -> list[tuple[int, int]]:
    """A character of each distinct pattern in the class, with the pattern's count."""
    alike: dict[bytes, list[int]] = {}
    for site in np.flatnonzero(sites.rate_class == rate_class).tolist():
        alike.setdefault(sites.states[:, site].tobytes(), []).append(site)
    return [(members[0], len(members)) for _, members in sorted(alike.items())]
