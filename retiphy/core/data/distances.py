"""Pairwise distances."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np

from retiphy.core.basics.errors import InvalidData
from retiphy.core.data.base import Bools, Data, Floats, distinct_names, frozen_array
from retiphy.core.data.frames import is_frame, labelled_cells, new_frame

# Files round their numbers, so the two halves may differ by this much of the largest distance.
ROUNDING = 1e-4
# A larger array is shared with the caller, not copied: 20,000 taxa take 3.2 GB.
COPIED_CELLS = 2**22
_TILE = 128


@dataclass(frozen=True, eq=False, repr=False)
class DistanceMatrix(Data):
    """Pairwise distances: symmetric, finite and non-negative, with a zero diagonal.

    Args:
        matrix: A square array, or a data frame with the taxa as labels.

    >>> DistanceMatrix([[0, 3], [3, 0]], taxa=("Irish", "Welsh"))["Irish", "Welsh"]
    3.0
    """

    kind = "distances"
    matrix: Floats

    def __post_init__(self) -> None:
        if is_frame(self.matrix):
            rows, columns, cells = labelled_cells(self.matrix)
            if sorted(rows or columns) != sorted(columns):
                raise InvalidData("the data frame's rows and columns name different taxa")
            order = Data(taxa=tuple(columns)).positions(rows or columns)
            self._set(matrix=cells[:, order], taxa=self.taxa or rows or columns)
        super().__post_init__()
        large = isinstance(self.matrix, np.ndarray) and self.matrix.size > COPIED_CELLS
        matrix = (
            np.ascontiguousarray(self.matrix, np.float64).view()
            if large
            else frozen_array(self.matrix, np.float64)
        )
        if not self.taxa or matrix.shape != (len(self.taxa),) * 2:
            raise InvalidData(f"{len(self.taxa)} taxa, but the matrix has shape {matrix.shape}")
        if not _is_clean(matrix):
            matrix = self._evened(matrix)
        matrix.flags.writeable = False
        self._set(matrix=matrix)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.matrix, dtype, copy=copy)

    def to_frame(self) -> Any:
        return new_frame(self.matrix.copy(), index=list(self.taxa), columns=list(self.taxa))

    def __getitem__(self, pair: tuple[str, str]) -> float:
        return float(self.matrix[tuple(self.positions(pair))])

    def select(self, taxa: Sequence[str]) -> Self:
        rows = self.positions(taxa)
        if not rows:
            raise InvalidData("the matrix has no taxa")
        matrix = self.matrix[np.ix_(rows, rows)]
        matrix.flags.writeable = False
        return self._unchecked(matrix=matrix, taxa=distinct_names(taxa, "taxon"))

    def with_trusted(self, matrix: Floats) -> Self:
        """The same taxa with a matrix that is valid by construction: no copy and no checks."""
        matrix.flags.writeable = False
        return self._unchecked(matrix=matrix, source=None)

    def fit(self, implied: Floats) -> float:
        """How well other distances between the same taxa match these: least squares, in percent."""
        scale = self.matrix.max() or 1.0
        total = residual = 0.0
        for start in range(0, len(self.taxa), _TILE):
            rows = self.matrix[start : start + _TILE] / scale
            total += np.square(rows).sum()
            residual += np.square(rows - implied[start : start + _TILE] / scale).sum()
        return round(float(100 * (1 - residual / (total or 1.0))), 9)

    def _evened(self, matrix: Floats) -> Floats:
        """The matrix without its rounding errors; any greater fault is an error."""
        if (faulty := ~np.isfinite(matrix)).any():
            self._refuse(matrix, faulty, "is {0}")
        largest = np.abs(matrix).max()
        if (faulty := matrix < -1e-12 * largest).any():
            self._refuse(matrix, faulty, "is negative ({0:g})")
        tolerance = max(ROUNDING * largest, _last_place(matrix, largest))
        if (faulty := np.abs(matrix - matrix.T) > tolerance).any():
            self._refuse(matrix, faulty, "is {0:g} one way and {1:g} the other")
        if (faulty := np.diag(matrix.diagonal() > ROUNDING * largest)).any():
            self._refuse(matrix, faulty, "is {0:g}, not 0; are these similarities?")
        evened: Floats = np.maximum(matrix / 2 + matrix.T / 2, 0)
        np.fill_diagonal(evened, 0)
        return evened

    def _refuse(self, matrix: Floats, faulty: Bools, fault: str) -> NoReturn:
        row, column = divmod(int(faulty.argmax()), len(matrix))
        other = "itself" if row == column else repr(self.taxa[column])
        raise InvalidData(
            f"the distance between {self.taxa[row]!r} and {other} "
            + fault.format(matrix[row, column], matrix[column, row])
        )


def _last_place(matrix: Floats, largest: float) -> float:
    """Just over one unit of the last decimal place, if numbers were cut to three or four digits."""
    for places in range(1, 13):
        unit = 10.0**-places
        if 100 * unit <= largest <= unit / ROUNDING and (matrix.round(places) == matrix).all():
            return 1.001 * unit
    return 0.0


def _is_clean(matrix: Floats) -> bool:
    """Checked tile by tile, so that the transpose stays in the cache."""
    for row in range(0, len(matrix), _TILE):
        rows = slice(row, row + _TILE)
        band = matrix[rows, row:]
        if not (band.min() >= 0 and band.max() < np.inf):
            return False
        for column in range(row, len(matrix), _TILE):
            columns = slice(column, column + _TILE)
            if (matrix[rows, columns] != matrix[columns, rows].T).any():
                return False
    return not matrix.diagonal().any()
