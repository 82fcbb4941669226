"""Sets of taxa as rows of 64-bit words, which is how the kernels take them."""

from collections.abc import Iterable
from math import prod

import numpy as np
from numpy.typing import NDArray

BitSets = NDArray[np.uint64]


def to_bit_sets(masks: Iterable[int], width: int) -> BitSets:
    if width == 1:
        return np.fromiter(masks, np.uint64).reshape(-1, 1)
    packed = bytearray().join(mask.to_bytes(8 * width, "little") for mask in masks)
    return np.frombuffer(packed, np.uint64).reshape(-1, width)


def from_bit_sets(rows: BitSets) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in rows]


def distinct(rows: BitSets, at_least: float = 1) -> BitSets:
    """Once each, the rows that occur `at_least` times, in an order that follows from them alone."""
    flat = rows.reshape(len(rows), prod(rows.shape[1:]))
    order = np.lexsort(flat.T)
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (flat[order[1:]] != flat[order[:-1]]).any(axis=1)
    firsts = np.flatnonzero(fresh)
    return rows[order[firsts[np.diff(firsts, append=len(rows)) >= at_least]]]
