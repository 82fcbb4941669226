"""Felsenstein's pruning, and from it the fit of one lineage at every other place in the tree.

A word is kept along a branch, or else replaced by state k with chance `prior[k]`. Arrays end in
(state, lane): a block holds `LANES` meanings side by side, so that the inner loops are vectors.
`below` is scaled so that its mean under the prior is 1, and `above` is a distribution.
"""

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import kernel

Singles = NDArray[np.float32]

LANES = 32
# Along each branch, from its foot, a lineage may be placed at 1/6, 1/2 and 5/6.
POINTS = 3
ANCESTOR, WITHIN = 1, 2
_ONE = np.float32(1)

_fast = kernel(fastmath=True, _nrt=False)


@_fast
def _combine(
    first: Singles,
    keep_first: Singles,
    second: Singles,
    keep_second: Singles,
    prior: Singles,
    downwards: bool,
    out: Singles,
    total: Singles,
) -> None:
    """The product of two messages, each after its branch. `first` may come from above."""
    for lane in range(LANES):
        total[lane] = 0
    for state in range(len(prior)):
        for lane in range(LANES):
            chance = prior[state, lane]
            fresh, weight = (chance, _ONE) if downwards else (_ONE, chance)
            product = keep_first[lane] * (first[state, lane] - fresh) + fresh
            product *= keep_second[lane] * (second[state, lane] - _ONE) + _ONE
            out[state, lane] = product
            total[lane] += weight * product
    for state in range(len(prior)):
        for lane in range(LANES):
            out[state, lane] *= _ONE / total[lane]


@_fast
def sweep(
    below: Singles, above: Singles, prior: Singles, keep: Singles, children: Ints, scales: Singles
) -> None:
    """Fill `below` from the leaves, with the `scales` taken out of it, and then `above`."""
    leaves = len(below) - len(children)
    for node in range(leaves, len(below)):
        a, b = children[node - leaves, 0], children[node - leaves, 1]
        _combine(below[a], keep[a], below[b], keep[b], prior, node < 0, below[node], scales[node])
    for node in range(len(below) - 1, leaves - 1, -1):
        for side in range(2):
            a, b = children[node - leaves, side], children[node - leaves, 1 - side]
            _combine(
                above[node], keep[node], below[b], keep[b], prior, node > 0, above[a], scales[-1]
            )


@_fast
def place(
    lineage: int,
    roles: Ints,
    below: Singles,
    prior: Singles,
    keep: Singles,
    keep_to_point: Singles,
    children: Ints,
    weight: Singles,
    work: Singles,
    sums: Singles,
    out: Singles,
) -> None:
    """Add to `out[node, point]` the `match` of the lineage's branch if it hung from there.

    The lineage's `keep` must be 0. `roles` marks its ancestors, and the nodes of its own clade.
    """
    leaves, rest, above, own = len(below) - len(children), work[0], work[1], below[lineage]
    for node in range(leaves, len(below)):
        if roles[node] == ANCESTOR:
            a, b = children[node - leaves, 0], children[node - leaves, 1]
            left = rest[a] if roles[a] == ANCESTOR else below[a]
            right = rest[b] if roles[b] == ANCESTOR else below[b]
            _combine(left, keep[a], right, keep[b], prior, node < 0, rest[node], sums[0])
    for node in range(len(below) - 1, leaves - 1, -1):
        for side in range(2):
            a, b = children[node - leaves, side], children[node - leaves, 1 - side]
            if roles[a] == WITHIN:
                continue
            beside = rest[b] if roles[b] == ANCESTOR else below[b]
            source = prior if node == len(below) - 1 else above[node]
            _combine(source, keep[node], beside, keep[b], prior, node > 0, above[a], sums[0])
            top, foot = above[a], rest[a] if roles[a] == ANCESTOR else below[a]
            for row in range(4):
                for lane in range(LANES):
                    sums[row, lane] = 0
            for state in range(len(prior)):
                for lane in range(LANES):
                    both = top[state, lane] * foot[state, lane]
                    sums[0, lane] += both
                    sums[1, lane] += both * own[state, lane]
                    sums[2, lane] += top[state, lane] * own[state, lane]
                    sums[3, lane] += prior[state, lane] * foot[state, lane] * own[state, lane]
            for point in range(POINTS):
                for lane in range(LANES):
                    whole, down = keep[a, lane], keep_to_point[point, a, lane]
                    up = keep_to_point[POINTS - 1 - point, a, lane]
                    match = whole * sums[1, lane] + up * (_ONE - down) * sums[2, lane]
                    match += (_ONE - up) * (down * (sums[3, lane] - _ONE) + _ONE)
                    out[a, point, lane] += (
                        weight[lane] * match / (whole * (sums[0, lane] - _ONE) + _ONE)
                    )


@_fast
def add_log_mixtures(ratios: Singles, shares: Floats, product: Floats, logs: Floats) -> None:
    """For each row and share, the log of the product of 1 + share * (ratio - 1)."""
    columns = ratios.shape[1]
    for row in range(len(ratios)):
        for column in range(columns):
            excess = ratios[row, column] - 1.0
            for at in range(len(shares)):
                product[at] *= 1 + shares[at] * excess
            # The greatest share strays furthest from 1.
            if column == columns - 1 or not 1e-150 < product[-1] < 1e100:
                for at in range(len(shares)):
                    logs[row, at] += np.log(product[at])
                    product[at] = 1


def log_mixtures(ratios: Singles, shares: Floats) -> Floats:
    logs = np.zeros((len(ratios), len(shares)))
    add_log_mixtures(ratios, shares, np.ones(len(shares)), logs)
    return logs
