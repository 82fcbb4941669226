"""Kernels that join clusters pair by pair: neighbour joining, BIONJ and UPGMA.

Distances lie in one lower triangle. A new cluster is appended as its last row, so no column is
ever written, and the rows of dead clusters are squeezed out from time to time. A cluster's
distances are weighted means of its children's, so they include its `depth`.

The pair to join minimises d(i, j) - pull[i] - pull[j]. No pull has risen by more than `drift` in
all, so what a scan once found in a row remains a lower bound, and few rows are scanned again.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit.kernels import kernel, step

NJ, BIONJ, UPGMA = 0, 1, 2
RELATIVE_TOLERANCE = 1e-12
# Among this few clusters, the rounding errors that large sums have gathered would break ties.
_SUMMED_AFRESH = 256
_SHORT_ROW = 200

ROW = np.dtype(
    [
        ("node", np.int64),  # -1 once the cluster is gone
        ("partner", np.int64),  # the best earlier row at the last scan, or -1
        ("gap", np.float64),  # the distance to that partner
        ("others", np.float64),  # least d - pull + drift among the other earlier rows
        ("depth", np.float64),  # mean path length down to the cluster's leaves
        ("size", np.float64),
        ("surplus", np.float64),  # what BIONJ takes off a distance to get its variance
    ]
)
TALLY = np.dtype(
    [
        ("rule", np.int64),
        ("rows", np.int64),
        ("leaf_rows", np.int64),  # the first rows, which are single taxa
        ("live", np.int64),
        ("nodes", np.int64),
        ("drift", np.float64),
        ("tolerance", np.float64),
    ]
)


class State(NamedTuple):
    """An agglomeration under way. `parent` and `length` go by node, the other vectors by row."""

    square: NDArray[np.float64]  # the input
    origin: NDArray[np.uint64]  # each leaf's row in it
    triangle: NDArray[np.float64]
    sums: NDArray[np.float64]
    pull: NDArray[np.float64]  # minus infinity in dead rows, which thus never win
    bound: NDArray[np.float64]  # least d - pull + drift among the earlier rows
    spare: NDArray[np.float64]
    kept: NDArray[np.int64]
    row: NDArray[Any]
    tally: NDArray[Any]
    parent: NDArray[np.int64]
    length: NDArray[np.float64]


@kernel(fastmath={"reassoc"})
def gather(
    values: NDArray[np.float64],
    order: NDArray[np.uint64],
    triangle: NDArray[np.float64],
    sums: NDArray[np.float64],
    first: int,
    stride: int,
    source: NDArray[np.float64],
    picked: NDArray[np.float64],
) -> None:
    """Fill every `stride`-th row of the triangle, and its sum, from a square matrix."""
    for i in range(first, len(order), stride):
        given, target = values[order[i]], triangle[i * (i - 1) // 2 :]
        for j in range(len(given)):  # Memory is read far faster in order.
            source[j] = given[j]
        for j in range(len(order)):
            picked[j] = source[order[j]]
        total = 0.0
        for j in range(len(order)):
            total += picked[j]
        for j in range(i):
            target[j] = picked[j]
        sums[i] = total


@step
def begin(state: State, taxa: int, rule: int) -> None:
    """Make each gathered row a leaf."""
    tally = state.tally[0]
    tally.rule = rule
    tally.rows = tally.leaf_rows = tally.live = tally.nodes = taxa
    scale, factor = 0.0, _pull_factor(rule, taxa)
    for i in range(taxa):
        row = state.row[i]
        row.node, row.partner, row.others, row.size = i, -1, -np.inf, 1.0
        state.bound[i] = -np.inf
        state.pull[i] = state.sums[i] * factor
        scale = max(scale, state.sums[i] / taxa)
    tally.tolerance = RELATIVE_TOLERANCE * (scale if scale > 1e-290 else 1.0)


@step
def _pull_factor(rule: int, live: int) -> float:
    return 0.0 if rule == UPGMA or live <= 2 else 1.0 / (live - 2)


@step
def closest(state: State) -> tuple[int, int]:
    """The earlier and later row of the best pair. The first pair within the tolerance wins.

    Args:
        state: From `start`.

    >>> closest(start(1 - np.eye(4), None))
    (0, 1)
    """
    tally, pull, bound = state.tally[0], state.pull, state.bound
    drift, tolerance = tally.drift, tally.tolerance
    newest = tally.rows - 1
    while state.row[newest].node < 0:
        newest -= 1
    # The newest cluster is often in the best pair: its score lets most other rows be skipped.
    bar = _row_minimum(state.triangle, pull, bound, state.row, newest, np.inf, drift, tolerance)
    bar += tolerance - pull[newest]
    earlier, later = state.row[newest].partner, newest
    for i in range(tally.rows):
        if bound[i] - pull[i] < bar + drift:
            score = _row_minimum(
                state.triangle, pull, bound, state.row, i, bar + pull[i], drift, tolerance
            )
            if score - pull[i] < bar:
                bar = score - pull[i] - tolerance
                earlier, later = state.row[i].partner, i
    return earlier, later


@step
def _row_minimum(
    triangle: NDArray[np.float64],
    pull: NDArray[np.float64],
    bound: NDArray[np.float64],
    rows: NDArray[Any],
    i: int,
    bar: float,
    drift: float,
    tolerance: float,
) -> float:
    """The least d - pull in row i, or any value from `bar` up if none is below it."""
    row = rows[i]
    least = row.gap - pull[row.partner] if row.partner >= 0 else np.inf
    if row.others - drift < min(least + tolerance, bar):
        distances = triangle[i * (i - 1) // 2 :]
        least, second, partner = np.inf, np.inf, -1
        for j in range(i):
            score = distances[j] - pull[j]
            # In a short row, the second test would be mispredicted too often to save time.
            if i < _SHORT_ROW or score < second:
                partner = j if score < least - tolerance else partner
                least, second = min(least, score), min(second, max(least, score))
        row.partner, row.gap, row.others = partner, distances[max(partner, 0)], second + drift
    bound[i] = min(least + drift, row.others)
    return least


@step
def read_row(state: State, i: int, out: NDArray[np.float64]) -> None:
    """Copy the distances from row i to every row."""
    tally, triangle = state.tally[0], state.triangle
    before, later = triangle[i * (i - 1) // 2 :], max(i + 1, tally.leaf_rows)
    for j in range(i):
        out[j] = before[j]
    out[i] = 0.0
    if i < tally.leaf_rows:  # A row of the input is far quicker to read than a column here.
        given, leaves, to_leaves = state.square[state.origin[i]], state.origin[i:later], out[i:]
        for j in range(len(leaves)):
            to_leaves[j] = given[leaves[j]]
    after, cell = out[later : tally.rows], later * (later - 1) // 2 + i
    for j in range(len(after)):
        after[j] = triangle[np.uint64(cell)]
        cell += later + j


@step
def join(state: State, i: int, j: int) -> None:
    """Replace rows i < j by their parent. This may renumber the rows.

    Args:
        state: From `start`.
        i, j: The two rows.

    >>> state = start(1 - np.eye(4), None)
    >>> join(state, 1, 2)
    >>> finish(state)[0].tolist()
    [5, 4, 4, 5, 5, -1]
    """
    tally, sums, pull = state.tally[0], state.sums, state.pull
    new = tally.rows
    first, second, merged = state.row[i], state.row[j], state.row[new]
    from_first, from_second = state.triangle[new * (new - 1) // 2 :], state.spare
    read_row(state, i, from_first)
    read_row(state, j, from_second)
    gap, lean = from_first[j], pull[i] - pull[j]
    variance = gap - first.surplus - second.surplus
    weight = 0.5
    if tally.rule == UPGMA:
        weight = first.size / (first.size + second.size)
    elif tally.rule == BIONJ and abs(variance) > tally.tolerance:
        weight = min(max(0.5 - (lean - first.surplus + second.surplus) / (2 * variance), 0.0), 1.0)
    rest = 1.0 - weight

    merged.node, merged.partner, merged.others = tally.nodes, -1, -np.inf
    merged.size = first.size + second.size
    merged.depth = (gap + (weight - rest) * lean) / 2
    merged.surplus = weight * first.surplus + rest * second.surplus + weight * rest * variance
    state.parent[first.node] = state.parent[second.node] = merged.node
    state.length[first.node] = (gap + lean) / 2 - first.depth
    state.length[second.node] = (gap - lean) / 2 - second.depth
    sums[new] = weight * sums[i] + rest * sums[j] - gap
    for k in range(new):
        sums[k] -= rest * from_first[k] + weight * from_second[k]
        from_first[k] = weight * from_first[k] + rest * from_second[k]

    first.node = second.node = -1
    pull[i] = pull[j] = state.bound[new] = -np.inf
    pull[new] = np.inf  # no bound covers the new row yet, so it adds nothing to the drift
    tally.rows += 1
    tally.nodes += 1
    _count_down(state)


@step
def remove(state: State, i: int) -> None:
    """Take row i out, leaving its node without a parent. This may renumber the rows.

    Args:
        state: From `start`.
        i: The row.

    >>> state = start(1 - np.eye(4), None)
    >>> remove(state, 0)
    >>> finish(state)[0].tolist()
    [-1, 4, 4, 4, -1]
    """
    read_row(state, i, state.spare)
    for k in range(state.tally[0].rows):
        state.sums[k] -= state.spare[k]
    state.row[i].node = -1
    state.pull[i] = -np.inf
    _count_down(state)


@step
def _count_down(state: State) -> None:
    """Update the pulls and the drift for one cluster fewer."""
    tally, sums, pull = state.tally[0], state.sums, state.pull
    tally.live -= 1
    if tally.rows >= capacity(tally.live):
        _squeeze(state)
    factor, rise = _pull_factor(tally.rule, tally.live), -np.inf
    for k in range(tally.rows):
        now = sums[k] * factor if pull[k] > -np.inf else -np.inf
        if now - pull[k] > rise:
            rise = now - pull[k]
        pull[k] = now
    if rise > -np.inf:
        tally.drift += rise


@step
def capacity(live: int) -> int:
    """How many rows may stand, dead ones included, when `live` clusters are left."""
    return live + live // 4 + 24


@step
def _squeeze(state: State) -> None:
    """Drop the dead rows and columns."""
    tally, sums, kept, renumbered = state.tally[0], state.sums, state.kept, state.spare
    i = leaf_rows = 0
    for old in range(tally.rows):
        renumbered[old] = -1
        if state.row[old].node < 0:
            continue
        source, target = state.triangle[old * (old - 1) // 2 :], state.triangle[i * (i - 1) // 2 :]
        for j in range(i):
            target[j] = source[np.uint64(kept[j])]
        kept[i], renumbered[old], sums[i] = old, i, sums[old]
        if tally.live <= _SUMMED_AFRESH:
            sums[i] = 0.0
            for j in range(i):
                sums[i] += target[j]
                sums[j] += target[j]
        state.pull[i], state.bound[i] = state.pull[old], state.bound[old]
        state.row[i] = state.row[old]
        if state.row[i].partner >= 0:
            state.row[i].partner = int(renumbered[state.row[i].partner])
        i += 1
        if old < tally.leaf_rows:
            state.origin[i - 1], leaf_rows = state.origin[old], i
    tally.rows, tally.leaf_rows = i, leaf_rows


@step
def join_down_to(state: State, live: int) -> None:
    """Join the best pair until `live` clusters are left.

    Args:
        state: From `start`.
        live: At least 3, or 2 for UPGMA.

    >>> state = start(1 - np.eye(4), None)
    >>> join_down_to(state, 3)
    >>> finish(state)[0].tolist()
    [4, 4, 5, 5, 5, -1]
    """
    while state.tally[0].live > live:
        i, j = closest(state)
        join(state, i, j)


@step
def finish(state: State) -> int:
    """Hang the last two or three clusters from the root, and give the number of nodes."""
    tally = state.tally[0]
    _squeeze(state)
    total = 0.0
    for i in range(tally.rows):
        total += state.sums[i]
    if tally.rows > 1:
        for i in range(tally.rows):
            row = state.row[i]
            state.parent[row.node] = tally.nodes
            state.length[row.node] = state.sums[i] - total / 4 - row.depth
        tally.nodes += 1
    for node in range(tally.nodes):
        if abs(state.length[node]) <= tally.tolerance:
            state.length[node] = 0.0
    state.length[tally.nodes - 1] = np.nan
    return int(tally.nodes)
