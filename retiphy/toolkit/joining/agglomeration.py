"""Trees from plain arrays, for callers that need many of them or step in between the joins."""

from collections.abc import Sequence

import numpy as np

from retiphy import NotApplicable
from retiphy.toolkit import Floats, Ints, in_threads
from retiphy.toolkit.joining import steps
from retiphy.toolkit.joining.steps import NJ, UPGMA, State

# A kernel cannot be interrupted, so it returns after this many joins.
_JOINS_AT_ONCE = 256
_THREADED_FROM = 1000
_LARGEST_SUM = 1e300


def build_tree(
    matrix: Floats, order: Sequence[int] | None = None, rule: int = NJ, threads: int = 1
) -> tuple[Ints, Floats]:
    """The `parent` and `length` of a `Tree`. Ties go to earlier leaves; lengths may be negative.

    Args:
        matrix: Square distances.
        order: The row of each leaf; by default, all rows in turn.
        rule: `NJ`, `BIONJ` or `UPGMA`.
        threads: The most to use.

    >>> parent, length = build_tree(np.array([[0, 3, 4], [3, 0, 5], [4, 5, 0]]))
    >>> to_newick(Tree(parent, length, taxa=("A", "B", "C")))
    '(A:1,B:2,C:3);'
    """
    state = start(matrix, order, rule, threads)
    last = 2 if rule == UPGMA else 3
    for live in range(state.tally["live"][0], last, -_JOINS_AT_ONCE):
        steps.join_down_to(state, max(live - _JOINS_AT_ONCE, last))
    return finish(state)


def start(matrix: Floats, order: Sequence[int] | None, rule: int = NJ, threads: int = 1) -> State:
    """The state of a joining that is to be taken step by step: each taxon in its own cluster.

    Args:
        matrix, order, rule, threads: As for `build_tree`.

    >>> start(1 - np.eye(5), None).sums[:5].tolist()
    [4.0, 4.0, 4.0, 4.0, 4.0]
    """
    leaves = np.arange(len(matrix), dtype="u8") if order is None else np.array(order, "u8")
    taxa = leaves.size
    rows = steps.capacity(taxa)
    sums, pull, bound, spare = np.zeros((4, rows))
    # Numba would compile once for writable arrays and once for read-only ones.
    values = np.ascontiguousarray(matrix, np.float64).view()
    values.flags.writeable = False
    state = State(
        values,
        leaves,
        np.empty(rows * (rows + 1) // 2),
        sums,
        pull,
        bound,
        spare,
        np.empty(rows, np.int64),
        np.zeros(rows, steps.ROW),
        np.zeros(1, steps.TALLY),
        np.full(2 * taxa, -1),
        np.zeros(2 * taxa),
    )
    parts = threads if taxa >= _THREADED_FROM else 1

    def gather(part: int) -> None:
        buffers = np.empty(len(values)), np.empty(taxa)
        steps.gather(values, leaves, state.triangle, sums, part, parts, *buffers)

    in_threads(gather, range(parts), parts)
    if not sums.max() < _LARGEST_SUM:
        raise NotApplicable("the distances are too large to add up; divide them by a constant")
    steps.begin(state, taxa, rule)
    return state


def finish(state: State) -> tuple[Ints, Floats]:
    """Close the tree over the last three clusters or fewer, and give `parent` and `length`.

    Args:
        state: From `start`.

    >>> finish(start(1 - np.eye(3), None))[0].tolist()
    [3, 3, 3, -1]
    """
    nodes = steps.finish(state)
    return state.parent[:nodes], state.length[:nodes]
