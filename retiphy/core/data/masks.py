"""Sets of taxa as Python integers: bit i stands for taxon i."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray


def members(mask: int) -> Iterator[int]:
    """The positions of the set bits, rising.

    Args:
        mask: A set of taxa, in which bit i stands for taxon i.

    >>> list(members(0b101))
    [0, 2]
    """
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def to_rows(masks: Sequence[int], size: int) -> NDArray[np.bool_]:
    """A Boolean matrix with a row for each mask.

    Args:
        masks: Sets of taxa.
        size: The number of taxa.

    >>> to_rows([0b001], 3).tolist()
    [[True, False, False]]
    """
    width = (size + 7) // 8
    packed = np.frombuffer(b"".join(mask.to_bytes(width, "little") for mask in masks), np.uint8)
    rows = packed.reshape(len(masks), width)
    return np.unpackbits(rows, axis=1, count=size, bitorder="little").view(np.bool_)


def from_rows(rows: NDArray[np.bool_]) -> list[int]:
    """A mask for each row.

    Args:
        rows: A Boolean matrix with a column for each taxon.

    >>> from_rows(np.array([[True, False, True]]))
    [5]
    """
    packed = np.packbits(rows, axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in packed]


def as_split(mask: int, size: int) -> int:
    """The side without taxon 0, which is how a split is known.

    Args:
        mask: Either side.
        size: The number of taxa.

    >>> bin(as_split(0b0011, 4))
    '0b1100'
    """
    return mask ^ ((1 << size) - 1) if mask & 1 else mask


def overlap(first: int, second: int) -> float:
    """The Jaccard index.

    Args:
        first, second: Sets of taxa, as masks.

    >>> overlap(0b01, 0b11)
    0.5
    """
    return (first & second).bit_count() / max(1, (first | second).bit_count())


def clade_masks(parent: Sequence[int], leaves: Sequence[int]) -> list[int]:
    """For each node of a tree, the union of the masks of the leaves below it.

    Args:
        parent: Each node's parent. Leaves come first, and each node before its parent.
        leaves: The mask of each leaf.

    >>> clade_masks([3, 3, 4, 4, -1], [1, 2, 4])
    [1, 2, 4, 3, 7]
    """
    masks = [*leaves, *[0] * (len(parent) - len(leaves))]
    for node, above in enumerate(parent[:-1]):
        masks[above] |= masks[node]
    return masks
