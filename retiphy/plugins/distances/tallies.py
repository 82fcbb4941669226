"""For every pair of taxa, count the characters that are compared, that differ and that are shared.

States are packed 64 to a word, with one plane of bits for "known" and one for each binary digit.
Pairs (i, j) with j < i are numbered row by row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Bools, Ints
from retiphy.toolkit.kernels import kernel

BitSets = NDArray[np.uint64]
Tallies = NDArray[np.int32]

COMPARED, DIFFERENT, SHARED = range(3)
_BLOCK = 2**19  # Tallies of one sort that are worked on at a time.


def pairs_before(row: int) -> int:
    return row * (row - 1) // 2


@dataclass(frozen=True)
class PackedStates:
    """`planes[word, plane, taxon]`. Each part of the characters starts on a word of its own."""

    planes: BitSets
    part_starts: Ints
    # A part that is a meaning is compared, or shared, once, however many characters it has.
    by_meaning: bool

    @classmethod
    def pack(
        cls, states: NDArray[np.int8], part_of: Ints, by_meaning: bool, left_out: Bools
    ) -> Self:
        blanks = np.where(left_out, np.int8(-1), np.int8(0)) if left_out.any() else None
        sizes = np.bincount(part_of)
        starts = np.concatenate([[0], np.cumsum((sizes + 63) // 64)])
        padding = 64 * starts[:-1] - (np.cumsum(sizes) - sizes)
        place = np.empty(len(part_of), np.int64)
        place[np.argsort(part_of, kind="stable")] = np.arange(len(place)) + padding.repeat(sizes)
        digits = max(int(states.max()), 1).bit_length()
        planes = np.empty((starts[-1], 1 + digits, len(states)), np.uint64)
        row = np.full(64 * starts[-1], -1, np.int8)
        columns = slice(len(place)) if len(sizes) == 1 else place
        for taxon, own in enumerate(states):
            row[columns] = own if blanks is None else own | blanks
            planes[:, 0, taxon] = np.packbits(row >= 0).view(np.uint64)
            for digit in range(digits):
                planes[:, 1 + digit, taxon] = np.packbits(row & (1 << digit)).view(np.uint64)
        return cls(planes, starts, by_meaning)

    def totals(self) -> Tallies:
        """Tallies[sort, pair] over all parts."""
        return np.concatenate([block[:, 0] for block in self._blocks(slots=1)], axis=1)

    def weighted(self, counts: Ints, sorts: tuple[int, ...]) -> NDArray[np.float32]:
        """Tallies[sort, replicate, pair] for `sorts`, with part p taken counts[replicate, p]."""
        weights = counts.astype(np.float32)  # Exact for totals up to 2^24.
        out = np.empty((len(sorts), len(counts), pairs_before(self.planes.shape[2])), np.float32)
        done = 0
        for block in self._blocks(slots=counts.shape[1]):
            pairs = slice(done, done := done + block.shape[2])
            for sums, sort in zip(out, sorts, strict=True):
                np.matmul(weights, block[sort].astype(np.float32), out=sums[:, pairs])
        return out

    def _blocks(self, slots: int) -> Iterator[Tallies]:
        """Tallies[sort, slot, pair] for a few rows at a time, in one slot or one a part."""
        n = self.planes.shape[2]
        most = 1 if self.by_meaning else np.iinfo(np.int32).max
        rows = max(1, _BLOCK // (slots * n))
        for start in range(0, n, rows):
            stop = min(start + rows, n)
            block = np.zeros((3, slots, pairs_before(stop) - pairs_before(start)), np.int32)
            scratch = np.zeros((4, n), np.uint64)
            _tally(self.planes, self.part_starts, most, start, stop, scratch, block)
            yield block


@kernel
def _count_bits(word: np.uint64) -> np.uint64:
    """The compiler knows this idiom, and emits the processor's own instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    twos = np.uint64(0x3333333333333333)
    word = (word & twos) + ((word >> np.uint64(2)) & twos)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)


@kernel
def _tally(
    planes: BitSets,
    part_starts: Ints,
    most: int,
    start: int,
    stop: int,
    scratch: BitSets,
    out: Tallies,
) -> None:
    compared, different, shared, unlike = scratch[0], scratch[1], scratch[2], scratch[3]
    for part in range(len(part_starts) - 1):
        slot, pair = part % out.shape[1], 0
        for i in range(start, stop):
            for word in range(part_starts[part], part_starts[part + 1]):
                for plane in range(2, planes.shape[1]):
                    digit, own = planes[word, plane], planes[word, plane, i]
                    for j in range(i):
                        unlike[j] |= own ^ digit[j]
                known, odd = planes[word, 0], planes[word, 1]
                own_known, own_odd = known[i], odd[i]
                for j in range(i):
                    both = own_known & known[j]
                    compared[j] += _count_bits(both)
                    different[j] += _count_bits(both & (unlike[j] | (own_odd ^ odd[j])))
                    shared[j] += _count_bits(both & own_odd & odd[j])
                    unlike[j] = 0
            for sort in range(3):
                limit = 2**31 if sort == DIFFERENT else most
                counted, totals = scratch[sort], out[sort, slot, pair:]
                for j in range(i):
                    totals[j] += min(np.int64(counted[j]), limit)
                    counted[j] = 0
            pair += i
