"""Looking up complete splits in every tree."""

from itertools import chain
from math import log

import numpy as np
from numpy.typing import NDArray

from retiphy.plugins.networks.clusters.bit_sets import BitSets, to_bit_sets
from retiphy.plugins.networks.clusters.forest import Forest
from retiphy.toolkit import Ints
from retiphy.toolkit.kernels import kernel

ABSENT = -1  # The tree could show the split, and does not.
SILENT = -2  # The tree has too few taxa on a side to tell.
# A split is given up early if, with enough support, it would start this badly once in 10^12 times.
LOG_ODDS = 12 * log(10)
MIXER = np.uint64(0x9E3779B97F4A7C15)

Edges = NDArray[np.int32]


class EdgeTable:
    """Every tree's splits in one array, with a hash table of rows for each tree."""

    def __init__(self, forest: Forest) -> None:
        self._sides = to_bit_sets(chain.from_iterable(forest.lengths), forest.width)
        counts = [len(lengths) for lengths in forest.lengths]
        self._slots = np.full((len(counts), 4 << max(counts).bit_length()), ABSENT, np.int32)
        _fill_slots(self._sides, np.repeat(np.arange(len(counts)), counts), self._slots)
        self._taxa = to_bit_sets(forest.taxa, forest.width)
        self._highest = to_bit_sets((1 << t.bit_length() - 1 for t in forest.taxa), forest.width)
        self._order = np.random.default_rng(0).permutation(len(counts))
        # The two zeros at the end are what ABSENT and SILENT index.
        self.lengths = np.fromiter(chain(*map(dict.values, forest.lengths), (0, 0)), np.float64)

    def find(self, sides: BitSets, least: int, percent: float) -> tuple[BitSets, Edges]:
        """The splits in more than `percent` of the trees that can tell, and their edge in each.

        A tree can tell if it has at least `least` taxa, 1 or 2, on each side.
        """
        edges = np.empty((len(sides), len(self._taxa)), np.int32)
        passed = np.ones(len(sides), bool)
        table = self._sides, self._slots, self._taxa, self._highest, self._order
        _find(sides, *table, least, float(percent), np.empty_like(self._taxa[0]), edges, passed)
        return sides[passed], edges[passed]


@kernel
def _find(
    sides: BitSets,
    table: BitSets,
    slots: Edges,
    taxa: BitSets,
    highest: BitSets,
    order: Ints,
    least: int,
    percent: float,
    restricted: BitSets,
    edges: Edges,
    passed: NDArray[np.bool_],
) -> None:
    trees, width = taxa.shape
    zero, one = np.uint64(0), np.uint64(1)
    for split in range(len(sides)):
        telling, absent = trees, 0
        for step in range(trees):
            tree = order[step]
            inside = outside = 0
            flipped = False
            for word in range(width):
                here = sides[split, word] & taxa[tree, word]
                there = here ^ taxa[tree, word]
                inside += (here != zero) + (here & (here - one) != zero)
                outside += (there != zero) + (there & (there - one) != zero)
                flipped |= here & highest[tree, word] != zero
                restricted[word] = here
            if inside < least or outside < least:
                edges[split, tree] = SILENT
                telling -= 1
            else:
                if flipped:
                    for word in range(width):
                        restricted[word] ^= taxa[tree, word]
                edges[split, tree] = slots[tree, _slot_of(restricted, table, slots[tree])]
                absent += edges[split, tree] == ABSENT
            # Stop once the split would fail even if every tree still to come showed it.
            hopeless = percent >= 0 and 100 * (telling - absent) <= percent * telling
            asked = telling - (trees - 1 - step)
            if hopeless or (step % 64 == 63 and _far_short(asked - absent, asked * percent / 100)):
                passed[split] = False
                break


@kernel(inline="always")
def _far_short(shown: int, expected: float) -> bool:
    """Chernoff's bound, which keeps the work linear in the trees when there are thousands."""
    if shown >= expected:
        return False
    return expected - shown + shown * log(max(shown, 1) / expected) > LOG_ODDS


@kernel
def _fill_slots(table: BitSets, trees: Ints, slots: Edges) -> None:
    for row in range(len(table)):
        slots[trees[row], _slot_of(table[row], table, slots[trees[row]])] = row


@kernel(inline="always")
def _slot_of(side: BitSets, table: BitSets, slots: Edges) -> int:
    """Where in one tree's hash table the side is, or else the empty slot where it would go."""
    key = np.uint64(0)
    for word in range(len(side)):
        key = (key ^ side[word]) * MIXER
        key ^= key >> np.uint64(32)
    slot = int(np.int64(key * MIXER >> np.uint64(33))) & (len(slots) - 1)
    while slots[slot] != ABSENT:
        differences = np.uint64(0)
        for word in range(len(side)):
            differences |= table[slots[slot], word] ^ side[word]
        if not differences:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot
