"""Linear algebra over all splits of a circle of n taxa, each step in O(n^2).

Split (i, j), with i < j, has the taxa at positions i + 1 to j on one side. Weights and distances
are both held above the diagonal of an n x n array, and a split's *code* is its flat index there.
"""

import numpy as np

from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.kernels import kernel

NEGLIGIBLE = 1e-11  # A weight below this share of the largest distance is rounding error.


def split_distances(weights: Floats, out: Floats) -> Floats:
    """For each pair of taxa, the total weight of the splits that separate them."""
    _cut_sums(weights, 0, np.zeros(len(out)), out)
    return out


def separated_sums(distances: Floats, out: Floats) -> Floats:
    """For each split, the total distance of the pairs that it separates."""
    _cut_sums(distances, 1, np.zeros(len(out)), out)
    return out


def unconstrained_weights(distances: Floats) -> Floats:
    """The weights, of either sign, that give a symmetric matrix exactly."""
    weights = np.zeros_like(distances)
    _second_differences(distances, weights)
    return weights


def exact_splits(distances: Floats) -> tuple[Ints, Floats] | None:
    """The codes and weights of a metric that is circular in the order of its rows."""
    weights = unconstrained_weights(distances).ravel()
    if weights.min() < -NEGLIGIBLE:
        return None
    splits = np.flatnonzero(weights > NEGLIGIBLE)
    return splits, weights[splits]


def sides(splits: Ints, cycle: Ints) -> Bools:
    """Splits by taxa, where `cycle` gives the taxon at each position."""
    i, j = np.divmod(splits[:, None].astype(np.int32), len(cycle))
    position = np.argsort(cycle).astype(np.int32)
    return np.asarray((i < position) & (position <= j))


def in_order(distances: Floats, cycle: Ints) -> Floats:
    return distances.take(cycle, axis=0).take(cycle, axis=1)


def trivial_splits(n: int) -> Ints:
    """The codes of the splits that set one taxon apart."""
    return np.union1d(np.arange(n - 1) * (n + 1) + 1, [n - 1])


def promising_splits(gradient: Floats, tolerance: float) -> Ints:
    """For each gap of the circle, the best local maximum of the gradient that cuts there.

    Neighbouring splits are nearly the same, so only one of each such family is worth a trial.
    """
    codes = np.full(len(gradient), -1, dtype=np.int64)
    _best_peaks(gradient, tolerance, np.zeros(len(gradient)), codes)
    return np.unique(codes[codes >= 0])


@kernel
def _second_differences(distances: Floats, out: Floats) -> None:
    n = len(distances)
    for i in range(n - 1):
        here, after = distances[i], distances[i + 1]
        for j in range(i + 1, n):
            beyond = j + 1 if j + 1 < n else 0
            out[i, j] = ((here[j] - after[j]) - (here[beyond] - after[beyond])) / 2


@kernel(fastmath={"reassoc"})
def _cut_sums(values: Floats, shift: int, totals: Floats, out: Floats) -> None:
    """Set out[i, j] to the sum of the values with one index in [i + shift, j + shift)."""
    n = len(values)
    for i in range(n):
        row, later = values[i, i + 1 :], totals[i + 1 :]
        total = 0.0
        for j in range(len(row)):
            total += row[j]
            later[j] += row[j]
        totals[i] += total
    for i in range(n - 2, -1, -1):
        added = i + shift
        out[i, i + 1] = change = totals[added]
        row, shorter, longer = values[added, added + 1 :], out[i + 1, i + 2 :], out[i, i + 2 :]
        for j in range(len(longer)):
            change -= 2 * row[j]
            longer[j] = shorter[j] + change


@kernel
def _best_peaks(gradient: Floats, tolerance: float, scores: Floats, codes: Ints) -> None:
    n = len(gradient)
    for i in range(n):
        row = gradient[i]
        for j in range(i + 1, n):
            value = row[j]
            if value <= tolerance:
                continue
            score = value / ((j - i) * (n - j + i))
            if score <= scores[i] and score <= scores[j]:
                continue
            peak = True
            for near_i in range(max(i - 1, 0), i + 2):
                for near_j in range(max(j - 1, near_i + 1), min(j + 2, n)):
                    peak &= gradient[near_i, near_j] <= value
            for gap in (i, j):
                if peak and score > scores[gap]:
                    scores[gap], codes[gap] = score, i * n + j
