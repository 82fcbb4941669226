"""Z-closure: completing partial splits from each other (Huson, Dezulian, Klöpper and Steel 2004).

If exactly one of the four overlaps between the sides of A1|B1 and A2|B2 is empty, that of A1 and
B2, then any tree with both splits also has A1|(B1 + B2) and (A1 + A2)|B2.

Splits are rows of 64-bit words, shaped (split, side, word). Trying all pairs would be quadratic.
Instead a split meets others only until it is complete, and only those that could place one of its
missing taxa.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from retiphy.plugins.networks.clusters.bit_sets import BitSets, distinct
from retiphy.toolkit.kernels import kernel

OPENING = 128
ZERO, ONE = np.uint64(0), np.uint64(1)


def close(splits: BitSets, everyone: BitSets, rng: np.random.Generator) -> tuple[BitSets, BitSets]:
    """One run in a random order: the splits that became complete, and those that stayed partial."""
    splits = splits[rng.permutation(len(splits))]
    _meet_the_first(splits, everyone)
    changed = True
    while True:
        done = ((splits[:, 0] | splits[:, 1]) == everyone).all(axis=1)
        if done.all() or not changed:
            return splits[done], splits[~done]
        # Splits that stay partial soon become copies of each other.
        partial = distinct(splits[~done])
        splits = np.concatenate([splits[done], partial[rng.permutation(len(partial))]])
        holders = np.zeros((64 * len(everyone) + 1, (len(splits) + 63) // 64), np.uint64)
        changed = _place_missing_taxa(splits, everyone, holders)


@kernel
def _meet_the_first(splits: BitSets, everyone: BitSets) -> None:
    """The first few splits settle most taxa, as they do when all pairs are tried in order."""
    for this in range(len(splits)):
        for other in range(min(this, OPENING)):
            if _apply_rule(splits, this, other) and _is_complete(splits, this, everyone):
                break


@kernel
def _place_missing_taxa(splits: BitSets, everyone: BitSets, holders: BitSets) -> bool:
    """Let each partial split meet all that could extend it. Returns whether any split changed.

    `holders[taxon]` is filled with a bit for each split that has the taxon on side 0, which is
    usually the small side. The last row is for scratch.
    """
    count, _, width = splits.shape
    for split in range(count):
        for word in range(width):
            taxa = splits[split, 0, word]
            while taxa:
                holders[64 * word + _lowest(taxa), split >> 6] |= ONE << np.uint64(split & 63)
                taxa &= taxa - ONE
    changed = False
    for this in range(count):
        # A taxon comes with the other split's side 0, which then holds it...
        for word in range(width):
            missing = everyone[word] ^ (splits[this, 0, word] | splits[this, 1, word])
            while missing:
                taxon = 64 * word + _lowest(missing)
                changed |= _meet_until_placed(
                    splits, this, holders[taxon], word, ONE << np.uint64(taxon & 63)
                )
                missing &= (missing - ONE) & ~(splits[this, 0, word] | splits[this, 1, word])
        if _is_complete(splits, this, everyone):
            continue
        # ...or with its side 1, and then its side 0 overlaps this split's.
        overlapping = holders[-1]
        for block in range(len(overlapping)):
            overlapping[block] = ZERO
        for word in range(width):
            taxa = splits[this, 0, word]
            while taxa:
                row = holders[64 * word + _lowest(taxa)]
                for block in range(len(overlapping)):
                    overlapping[block] |= row[block]
                taxa &= taxa - ONE
        for word in range(width):
            missing = everyone[word] ^ (splits[this, 0, word] | splits[this, 1, word])
            if missing:
                changed |= _meet_until_placed(splits, this, overlapping, word, missing)
    return changed


@kernel
def _meet_until_placed(
    splits: BitSets, this: int, others: BitSets, word: int, taxa: np.uint64
) -> bool:
    """Meet the splits whose bits are set in `others`, until these taxa of one word have a side."""
    changed = False
    for block in range(len(others)):
        bits = others[block]
        while bits:
            if _apply_rule(splits, this, 64 * block + _lowest(bits)):
                changed = True
                if not taxa & ~(splits[this, 0, word] | splits[this, 1, word]):
                    return True
            bits &= bits - ONE
    return changed


@kernel(inline="always")
def _apply_rule(splits: BitSets, this: int, other: int) -> bool:
    """Returns whether either split gained a taxon."""
    in_in = in_out = out_in = out_out = gained = ZERO
    for word in range(splits.shape[2]):
        in_in |= splits[this, 0, word] & splits[other, 0, word]
        in_out |= splits[this, 0, word] & splits[other, 1, word]
        out_in |= splits[this, 1, word] & splits[other, 0, word]
        out_out |= splits[this, 1, word] & splits[other, 1, word]
    if (in_in == ZERO) + (in_out == ZERO) + (out_in == ZERO) + (out_out == ZERO) == 1:
        near = 0 if in_in == ZERO or in_out == ZERO else 1
        far = 0 if in_in == ZERO or out_in == ZERO else 1
        for word in range(splits.shape[2]):
            mine, theirs = splits[this, near, word], splits[other, far, word]
            gained |= theirs & ~splits[this, 1 - near, word] | mine & ~splits[other, 1 - far, word]
            splits[this, 1 - near, word] |= theirs
            splits[other, 1 - far, word] |= mine
    return bool(gained)


@kernel(inline="always")
def _is_complete(splits: BitSets, split: int, everyone: BitSets) -> bool:
    missing = ZERO
    for word in range(len(everyone)):
        missing |= everyone[word] ^ (splits[split, 0, word] | splits[split, 1, word])
    return not missing


@kernel(inline="always")
def _lowest(bits: np.uint64) -> int:
    return int(np.int64(trailing_zeros(bits)))
