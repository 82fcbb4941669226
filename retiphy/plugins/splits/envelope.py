"""Least-squares weights of a few circular splits, by a Cholesky factor that stays sparse.

Cut the circle open, so that each split is an interval. Two intervals of a and b taxa with c in
common separate ab + c (n - 2a - 2b + 2c) pairs together. The Gram matrix is thus a term of rank
one plus a term that vanishes for disjoint intervals. With the intervals sorted by right end, that
second term fills one run of columns in each row, its *envelope*, and the factor keeps this form:

    L[row, column] = envelope[row, column] + size[row] * common[column]
"""

import numpy as np

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import kernel


class TooDenseError(Exception):
    """So many of the splits overlap that the factor would cost more than was allowed."""


def solve_by_envelope(splits: Ints, sums: Floats, max_work: float) -> Floats:
    """The weights of `splits`, of either sign, given `separated_sums` of the distances."""
    n, count = len(sums), len(splits)
    left, right = _as_intervals(splits, n)
    order = np.argsort(right * n - left)
    left, right = left[order], right[order]
    first = np.searchsorted(right, left, side="right")
    widths = np.arange(count) - first
    if np.square(widths, dtype=np.float64).sum() > max_work:
        raise TooDenseError
    stops = np.cumsum(widths)
    envelope, common, inverse = np.empty(stops[-1]), np.empty(count), np.empty(count)
    solution, size = sums.ravel()[splits[order]], (right - left).astype(np.float64)
    _factor(n, right.astype(np.float64), size, first, stops, envelope, common, inverse)
    _substitute(size, first, stops, envelope, common, inverse, solution)
    weights = np.empty(count)
    weights[order] = solution
    return weights


def _as_intervals(splits: Ints, n: int) -> tuple[Ints, Ints]:
    """Open the circle where it cuts the smaller side of the fewest splits."""
    i, j = np.divmod(splits, n)
    sign = np.where(2 * (j - i) <= n, 1.0, -1.0)
    start = np.argmin(np.cumsum(np.bincount(i, sign, n) - np.bincount(j, sign, n))) + 1
    i, j = (i - start) % n, (j - start) % n
    return np.minimum(i, j), np.maximum(i, j)


@kernel(fastmath={"reassoc", "contract"})
def _dot(a: Floats, a_stop: int, b: Floats, b_stop: int, length: int) -> float:
    """The product of the `length` values before each stop. Unsigned indices vectorise."""
    a_start, b_start = np.uint64(a_stop - length), np.uint64(b_stop - length)
    total = 0.0
    for k in range(length):
        total += a[a_start + np.uint64(k)] * b[b_start + np.uint64(k)]
    return total


@kernel
def _factor(
    n: int,
    right: Floats,
    size: Floats,
    first: Ints,
    stops: Ints,
    envelope: Floats,
    common: Floats,
    inverse: Floats,
) -> None:
    """Fill the envelope, the common row and the inverse of the diagonal."""
    common_square = 0.0
    for row in range(len(size)):
        b, origin = size[row], stops[row] - row
        with_common = 0.0
        for column in range(first[row], row):
            a = size[column]
            c = min(a, right[column] - right[row] + b)
            shared = column - max(first[row], first[column])
            known = _dot(envelope, stops[column], envelope, origin + column, shared)
            entry = (c * (n - 2 * (a + b - c)) - known - a * with_common) * inverse[column]
            envelope[origin + column] = entry
            with_common += common[column] * entry
        square = _dot(envelope, stops[row], envelope, stops[row], row - first[row])
        inverse[row] = 1 / np.sqrt(b * (n - b - b * common_square - 2 * with_common) - square)
        common[row] = (b - with_common - b * common_square) * inverse[row]
        common_square += common[row] * common[row]


@kernel
def _substitute(
    size: Floats,
    first: Ints,
    stops: Ints,
    envelope: Floats,
    common: Floats,
    inverse: Floats,
    values: Floats,
) -> None:
    """Replace `values` by the solution of L L' x = values."""
    carried = 0.0
    for row in range(len(size)):
        known = _dot(envelope, stops[row], values, row, row - first[row])
        values[row] = (values[row] - known - size[row] * carried) * inverse[row]
        carried += common[row] * values[row]
    carried = 0.0
    for row in range(len(size) - 1, -1, -1):
        values[row] = value = (values[row] - common[row] * carried) * inverse[row]
        carried += size[row] * value
        for column in range(first[row], row):
            values[column] -= envelope[stops[row] - row + column] * value
