"""Which set copies which: the sum over all choices without a cycle, by the matrix-tree theorem."""

import numpy as np

from retiphy.toolkit import Floats, Ints


class Ancestry:
    """A cell for each two sets of one meaning. A set's cell with itself stands for no source."""

    def __init__(self, meaning_of_set: Ints) -> None:
        sizes = np.bincount(meaning_of_set)
        order = np.argsort(sizes, kind="stable")
        # Meanings with equally many sets lie together, to be solved at once.
        start = ((sizes[order] ** 2).cumsum() - sizes[order] ** 2)[np.argsort(order)]
        self._column = np.arange(len(meaning_of_set)) - (sizes.cumsum() - sizes)[meaning_of_set]
        self._row = start[meaning_of_set] + self._column * sizes[meaning_of_set]
        self._sizes, counts = np.unique(sizes, return_counts=True)
        self._ends = (counts * self._sizes**2).cumsum()
        self.count = int(self._ends[-1])

    def cells(self, sets: Ints, sources: Ints) -> Ints:
        return np.asarray(self._row[sets] + self._column[sources])

    def slopes(self, weights: Floats) -> Floats:
        """The slope of the log of the sum in each cell's weight."""
        slopes = []
        for size, part in zip(self._sizes, np.split(weights, self._ends[:-1]), strict=True):
            blocks, own = part.reshape(-1, size, size), np.arange(size)
            total = blocks.sum(axis=2, keepdims=True)
            laplacian = -blocks / total
            laplacian[:, own, own] = 1
            inverse = np.linalg.inv(laplacian)
            diagonal = inverse[:, own, own]
            slope = diagonal[:, :, None] - inverse.transpose(0, 2, 1)
            slope[:, own, own] = diagonal
            slopes.append((slope.clip(0) / total).ravel())
        return np.concatenate(slopes)
