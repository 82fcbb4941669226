"""NeighborNet's circular ordering (Bryant and Moulton 2004), with SplitsTree's choices.

A cluster is a chain of taxa, known by its two ends. Only the ends keep a row of distances.
"""

import numpy as np

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import kernel

__all__ = ["circular_ordering"]

# Scores this close, for each taxon and relative to the largest distance, are tied. The first
# one met then wins, so that rounding, and with it the scale of the input, decides nothing.
TIE = 1e-13


def circular_ordering(distances: Floats) -> Ints:
    """Return the rows of a square distance matrix in NeighborNet's circular order.

    The cycle starts at row 0 and goes on to the lower of its two neighbours. Ties follow the
    order of the rows. Takes O(n^3) time and two copies of the matrix.

    Args:
        distances: A square matrix.

    >>> circular_ordering(read("((A,B),(C,D));").distances()).tolist()
    [0, 1, 2, 3]
    """
    n = len(distances)
    if n <= 3:
        return np.arange(n)
    between_ends = np.divide(distances, distances.max() or 1.0, dtype=np.float64, order="C")
    links = np.empty((n, 2), dtype=np.int64)
    _agglomerate(
        between_ends,
        np.ones(n),
        between_ends.copy(),
        between_ends.sum(axis=1),
        np.arange(n),
        np.arange(n),
        links,
    )
    neighbours: list[list[int]] = [[] for _ in range(n)]
    for a, b in links.tolist():
        neighbours[a].append(b)
        neighbours[b].append(a)
    cycle = [0, min(neighbours[0])]
    while len(cycle) < n:
        cycle.append(sum(neighbours[cycle[-1]]) - cycle[-2])
    return np.array(cycle, dtype=np.int64)


@kernel
def _agglomerate(
    ends: Floats,
    share: Floats,
    clusters: Floats,
    totals: Floats,
    head: Ints,
    tail: Ints,
    links: Ints,
) -> None:
    """Join chains until one is left, and write the pairs of taxa that become neighbours.

    `ends` and `share`, a taxon's part in its cluster's distances, are indexed by taxon. The rest
    is indexed by cluster, with the live ones in front.
    """
    n = len(ends)
    tie = TIE * n
    for count in range(n, 1, -1):
        low, high = _closest_clusters(clusters, totals, count, tie)
        first, second = (high, low) if head[high] > head[low] else (low, high)
        share[head[low]] = share[tail[low]] = share[head[high]] = share[tail[high]] = 1.0
        x, y = _closest_ends(ends, share, head, tail, count, first, second, tie)
        links[n - count, 0], links[n - count, 1] = x, y
        far_x, far_y = head[first] + tail[first] - x, head[second] + tail[second] - y
        if far_x == x and far_y == y:
            head[low], tail[low] = y, x
        elif far_x == x:
            _reduce(ends, x, y, far_y)
            head[low], tail[low] = x, far_y
        elif far_y == y:
            _reduce(ends, y, x, far_x)
            head[low], tail[low] = y, far_x
        else:
            _reduce(ends, far_x, x, y)
            _reduce(ends, far_x, y, far_y)
            head[low], tail[low] = far_x, far_y
        share[x] = share[y] = 0.0
        share[far_x] = share[far_y] = 0.5
        _merge_rows(ends, clusters, totals, head, tail, count, low, high)
    links[n - 1, 0], links[n - 1, 1] = head[0], tail[0]


@kernel
def _closest_clusters(clusters: Floats, totals: Floats, count: int, tie: float) -> tuple[int, int]:
    """The pair that neighbour joining would choose."""
    best, low, high = np.inf, 0, 1
    factor = count - 2.0
    for i in range(1, count):
        row = clusters[i]
        limit = best + totals[i]
        better = 0
        for j in range(i):  # Counting compiles to vector instructions; a minimum does not.
            better += factor * row[j] - totals[j] < limit
        if better:
            for j in range(i):
                score = factor * row[j] - totals[j] - totals[i]
                if score < best:
                    best, low, high = score - tie, j, i
    return low, high


@kernel(fastmath={"reassoc"})
def _closest_ends(
    ends: Floats,
    share: Floats,
    head: Ints,
    tail: Ints,
    count: int,
    first: int,
    second: int,
    tie: float,
) -> tuple[int, int]:
    """The same criterion, with each end of the two chosen clusters as a cluster of its own."""
    factor = count - 2.0 + (head[first] != tail[first]) + (head[second] != tail[second])
    best, best_x, best_y = np.inf, 0, 0
    for y in (head[second], tail[second]):
        for x in (head[first], tail[first]):
            score = factor * ends[x, y]
            for other in range(len(ends)):
                score -= share[other] * (ends[x, other] + ends[y, other])
            if score < best:
                best, best_x, best_y = score - tie, x, y
    return best_x, best_y


@kernel
def _reduce(ends: Floats, left: int, middle: int, right: int) -> None:
    """Share the middle of three neighbours out between the rows of the outer two."""
    for outer in (left, right):
        row, inner = ends[outer], ends[middle]
        for other in range(len(ends)):
            row[other] += (inner[other] - row[other]) * (1 / 3)


@kernel
def _merge_rows(
    ends: Floats,
    clusters: Floats,
    totals: Floats,
    head: Ints,
    tail: Ints,
    count: int,
    joined: int,
    freed: int,
) -> None:
    """Give the joined cluster its distances, and move the last cluster into the freed row."""
    x, y = head[joined], tail[joined]
    # The distance within a chain would add the same to either end's score.
    ends[x, x] = ends[x, y] = ends[y, x] = ends[y, y] = total = 0.0
    for other in range(count):
        if other != joined and other != freed:
            a, b = head[other], tail[other]
            ends[a, x], ends[b, x] = ends[x, a], ends[x, b]
            ends[a, y], ends[b, y] = ends[y, a], ends[y, b]
            mean = (ends[x, a] + ends[x, b] + ends[y, a] + ends[y, b]) / 4
            totals[other] += mean - clusters[joined, other] - clusters[freed, other]
            clusters[joined, other] = clusters[other, joined] = mean
            total += mean
    totals[joined] = total
    last = count - 1
    head[freed], tail[freed], totals[freed] = head[last], tail[last], totals[last]
    for other in range(last):
        clusters[freed, other] = clusters[other, freed] = clusters[last, other]
