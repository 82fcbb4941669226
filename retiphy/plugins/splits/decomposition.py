"""Split decomposition (Bandelt and Dress 1992), adding one taxon at a time.

Let g(x, y) = d(t, x) + d(t, y) - d(x, y) for the new taxon t. Twice the isolation index of the
quartet t a | b c is then g(b, c) - min(g(a, b), g(a, c)).
"""

from dataclasses import replace

import numpy as np

from retiphy import Context, DistanceMatrix, NotApplicable, SplitSystem
from retiphy.plugins.splits import circle
from retiphy.toolkit import Bools, Floats, Ints, are_arcs
from retiphy.toolkit.kernels import kernel
from retiphy.toolkit.splits.ordering import circular_ordering

MAX_WORK = 3 * 10**11  # Distances looked at: about a minute.
# The search runs on whole numbers, whose maxima compile to vector instructions.
_UNIT = 2**52
_FAR = 8 * _UNIT
_ROUNDING = 32
_NEGLIGIBLE = round(circle.NEGLIGIBLE * _UNIT)


def split_decomposition(distances: DistanceMatrix, _: object, context: Context) -> SplitSystem:
    scale = distances.matrix.max() or 1.0
    matrix = distances.matrix / scale
    # A circular metric, such as a tree's, has the most splits, and is its own decomposition.
    cycle = circular_ordering(matrix)
    if exact := circle.exact_splits(circle.in_order(matrix, cycle)):
        sides, indices = circle.sides(exact[0], cycle), exact[1]
    else:
        sides, indices = isolated_splits(matrix)
        if not len(indices):
            context.note(
                "Split decomposition found no split, as happens with many taxa and noisy "
                "distances: one quartet against a split removes it."
            )
    splits = SplitSystem(sides, indices * scale, taxa=distances.taxa)
    return replace(splits, cycle=_cycle_for(splits, matrix, tuple(cycle.tolist())))


def _cycle_for(splits: SplitSystem, matrix: Floats, cycle: tuple[int, ...]) -> tuple[int, ...]:
    """A cycle that fits every split, if one is found. The distances settle what is left open."""
    if are_arcs(splits.sides, cycle).all():
        return cycle
    counts = replace(splits, weights=np.ones(len(splits))).distances()
    cycle = tuple(circular_ordering(counts + matrix / (10 * len(matrix))).tolist())
    return cycle if are_arcs(splits.sides, cycle).all() else ()


def isolated_splits(matrix: Floats) -> tuple[Bools, Floats]:
    """The splits with a positive isolation index, and that index, for distances of at most 1."""
    n, work = len(matrix), 0
    whole = np.rint(matrix * _UNIT).astype(np.int64)
    sides, indices = np.zeros((0, n), np.bool_), np.zeros(0, np.int64)
    space = np.empty(n * n, np.int64)
    for taxon in range(1, n):
        # The split of all earlier taxa from none of them gives rise to the new taxon's own.
        sides = np.vstack([sides, np.zeros(n, np.bool_)])
        extended = np.repeat(np.append(indices, _FAR), 2).reshape(-1, 2)
        extended[-1, 0] = 0
        products = space[: taxon * taxon].reshape(taxon, taxon)
        work += _extend(whole, products, sides, extended, np.empty((2, taxon), np.int64))
        if work > MAX_WORK:
            raise NotApplicable(
                f"the first {taxon + 1:,} taxa already have {len(sides):,} splits, too many to "
                "go on; neighbor-net suits such distances"
            )
        split, side = np.nonzero(extended > _NEGLIGIBLE)
        sides, indices = sides[split], extended[split, side]
        sides[:, taxon] = side
    return sides, indices / (2 * _UNIT)


@kernel
def _extend(matrix: Ints, products: Ints, sides: Bools, indices: Ints, scratch: Ints) -> int:
    """Lower each doubled index to its value with the new taxon on that side. Returns the work."""
    new, rows_read = len(products), 0
    for x in range(new):
        for y in range(new):
            products[x, y] = matrix[new, x] + matrix[new, y] - matrix[x, y]
    joined, bounds = scratch[0], scratch[1]
    for split in range(len(sides)):
        for side in range(2):
            if indices[split, side] > 0:
                for taxon in range(new):
                    joined[taxon] = _FAR if sides[split, taxon] == side else -_FAR
                    bounds[taxon] = -_FAR
                least, rows = _isolation(products, joined, indices[split, side], bounds)
                indices[split, side] = least
                rows_read += rows
    return rows_read * new


@kernel
def _isolation(products: Ints, joined: Ints, least: int, bounds: Ints) -> tuple[int, int]:
    """The least g(b, c) - min(g(a, b), g(a, c)), where `joined` is positive for a alone."""
    rows = 0
    for b in range(len(products)):
        if joined[b] > 0:
            continue
        row = products[b]
        bounds[b] = highest = _closest(row, row, joined)
        rows += 2
        # On a tree this bound is exact, so hardly any pair needs a pass over every a.
        doubtful = 0
        for c in range(b + 1):
            doubtful += row[c] - min(highest, bounds[c]) < least - _ROUNDING
        for c in range(b + 1 if doubtful else 0):
            if row[c] - min(highest, bounds[c]) < least - _ROUNDING:
                least = min(least, row[c] - _closest(row, products[c], joined))
                rows += 1
                if least <= _NEGLIGIBLE:
                    return 0, rows
    return least, rows


@kernel
def _closest(first: Ints, second: Ints, joined: Ints) -> int:
    """The highest min(g(a, b), g(a, c)); for the new taxon itself as a, that is 0."""
    highest = 0
    for a in range(len(joined)):
        highest = max(highest, min(first[a], second[a], joined[a]))
    return highest
