"""Kernels that look for a hybrid among the live clusters: Formulas 1 to 4 of Willems et al. (2016).

A triplet is a hybrid h and its parents p and k. Clusters are known here by their place in `live`,
and distances are in units of the matrix's scale.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.joining import RELATIVE_TOLERANCE
from retiphy.toolkit.kernels import kernel

# Files round their distances. Those that agree this well count as exact, and a pair that is
# no further than the second figure from being true neighbours gives no sign of a hybrid.
EXACT, _NEGLIGIBLE = 1e-5, 1e-4
_ROUNDING = 1e-9

SEARCH = np.dtype(
    [
        ("scale", np.float64),
        ("min_score", np.float64),
        ("min_alpha", np.float64),
        ("max_alpha", np.float64),
        # The best triplet so far.
        ("h", np.int64),
        ("p", np.int64),
        ("k", np.int64),
        ("alpha", np.float64),  # p's share
        ("score", np.float64),
        ("misfit", np.float64),
        ("length", np.float64),  # from the reticulation down to h's leaves
        ("p_height", np.float64),  # from each parent's leaves up to where h left its branch
        ("k_height", np.float64),
    ]
)


@kernel
def find_hybrid(
    triangle: Floats,
    live: Ints,
    eligible: Bools,
    scratch: Floats,
    search: NDArray[Any],
    i: int,
    j: int,
    lean: float,
) -> bool:
    """Whether a hybrid goes before the join of i and j, whose pulls differ by `lean`."""
    best, from_i, from_j, from_h = search[0], scratch[0], scratch[1], scratch[2]
    _read(triangle, live, i, best.scale, from_i)
    _read(triangle, live, j, best.scale, from_j)
    largest = 0.0  # Formula 4, over n - 2
    for h in range(len(live)):
        if h != i and h != j and eligible[h]:
            largest = max(largest, abs(from_j[h] - from_i[h] + lean))
    best.h, best.misfit = -1, (len(live) - 2) * largest * largest
    if largest <= _NEGLIGIBLE:
        return False
    for h in range(len(live)):
        tied = abs(from_j[h] - from_i[h] + lean) >= largest - RELATIVE_TOLERANCE
        if tied and h != i and h != j and eligible[h]:
            _read(triangle, live, h, best.scale, from_h)
            for side in range(2):
                p = j if side else i
                if eligible[p]:
                    _try(triangle, live, eligible, search, h, p, from_h, scratch[side], scratch[3])
    return bool(best.h >= 0)


@kernel
def find_mixture(
    triangle: Floats,
    live: Ints,
    eligible: Bools,
    scratch: Floats,
    search: NDArray[Any],
    pull: Floats,
) -> bool:
    """Whether some cluster is an exact mixture of two others."""
    best, from_p, from_h, from_k = search[0], scratch[0], scratch[2], scratch[3]
    for h in range(len(live)):
        _read(triangle, live, h, best.scale, from_h)
        for other in range(len(live)):
            from_p[other] = pull[live[other]] / best.scale
        p = h
        for _ in range(2):
            # Compared with the average cluster, or with one parent, h is nearest to a parent.
            p, _, _ = _two_least(from_h, from_p, len(live), h, p)
            _read(triangle, live, p, best.scale, from_p)
            best.h, best.misfit = -1, len(live) * EXACT**2
            _try(triangle, live, eligible, search, h, p, from_h, from_p, from_k)
            if best.h >= 0 and best.score > EXACT:
                _read(triangle, live, best.k, best.scale, from_k)
                if _opens_cycle(triangle, live, search, from_p, from_k):
                    return True
    return False


@kernel
def _opens_cycle(
    triangle: Floats, live: Ints, search: NDArray[Any], from_p: Floats, from_k: Floats
) -> bool:
    """Whether a tree is left without h: between its parents, or at least around one of them.

    Every cluster on a cycle is a mixture of the two beside it, but only the hybrid passes this.
    """
    best, near_p, near_k, low, high = search[0], 0, 0, np.inf, -np.inf
    for other in range(len(live)):
        if other != best.h and other != best.p and other != best.k:
            side = from_p[other] - from_k[other]
            if side < low:
                near_p, low = other, side
            if side > high:
                near_k, high = other, side
    p, k, h, slack = live[best.p], live[best.k], live[best.h], EXACT * best.scale
    near_p, near_k = live[near_p], live[near_k]
    lean_p = _cell(triangle, p, k) - _cell(triangle, near_p, k)
    lean_k = _cell(triangle, p, k) - _cell(triangle, near_k, p)
    return high - low > EXACT and (
        abs(lean_p - _cell(triangle, p, near_k) + _cell(triangle, near_p, near_k)) <= slack
        or _are_neighbours(triangle, live, p, near_p, lean_p, slack, h)
        or _are_neighbours(triangle, live, k, near_k, lean_k, slack, h)
    )


@kernel
def find_neighbours(
    triangle: Floats, live: Ints, pull: Floats, first: int, slack: float
) -> tuple[int, int]:
    """The first exact neighbours a < b with b from `first` on; or -1 twice."""
    for b in range(first, len(live)):
        for a in range(b):
            lean = pull[live[a]] - pull[live[b]]
            if _are_neighbours(triangle, live, live[a], live[b], lean, slack, live[a]):
                return a, b
    return -1, -1


@kernel
def _are_neighbours(
    triangle: Floats, live: Ints, a: int, b: int, lean: float, slack: float, ignored: int
) -> bool:
    """Whether every other row is further from row a than from row b by `lean`."""
    for row in live:
        other = row != a and row != b and row != ignored
        if other and abs(_cell(triangle, a, row) - _cell(triangle, b, row) - lean) > slack:
            return False
    return True


@kernel
def _cell(triangle: Floats, first: int, second: int) -> float:
    row = max(first, second)
    return float(triangle[np.uint64((row * (row - 1) >> 1) + min(first, second))])


@kernel
def _read(triangle: Floats, live: Ints, place: int, scale: float, out: Floats) -> None:
    """The distances from one cluster to each."""
    row, factor = live[place], 1 / scale
    own, later, out_later = triangle[row * (row - 1) >> 1 :], live[place + 1 :], out[place + 1 :]
    for other in range(place):
        out[other] = own[np.uint64(live[other])] * factor
    out[place] = 0.0
    for other in range(len(later)):
        out_later[other] = (
            triangle[np.uint64((later[other] * (later[other] - 1) >> 1) + row)] * factor
        )


@kernel
def _two_least(
    from_h: Floats, from_p: Floats, count: int, h: int, p: int
) -> tuple[int, float, float]:
    """Where d(h, .) - d(p, .) is least, its value there, and the next least."""
    place, least, runner_up = 0, np.inf, np.inf
    for other in range(count):
        excess = from_h[other] - from_p[other]
        if excess < runner_up and other != h and other != p:
            if excess < least:
                place, least, runner_up = other, excess, least
            else:
                runner_up = excess
    return place, least, runner_up


@kernel
def _try(
    triangle: Floats,
    live: Ints,
    eligible: Bools,
    search: NDArray[Any],
    h: int,
    p: int,
    from_h: Floats,
    from_p: Floats,
    from_k: Floats,
) -> None:
    """Try each second parent that can still exceed the least score.

    With g = d(h, .) - d(p, .), half of Formula 3 is the least g(l) - g(k). So a positive score
    leaves one k to try, that of the least g, and a step takes linear time.
    """
    bar = search[0].min_score + RELATIVE_TOLERANCE
    nearest, least, runner_up = _two_least(from_h, from_p, len(live), h, p)
    if runner_up - least <= bar:
        return
    for k in range(len(live)) if bar < 0 else range(nearest, nearest + 1):
        score = (runner_up if k == nearest else least) - (from_h[k] - from_p[k])
        if score > bar and k != h and k != p and eligible[k]:
            _read(triangle, live, k, search[0].scale, from_k)
            nearest_to_k, term, next_term = _two_least(from_h, from_k, len(live), h, k)
            score = min(score, (next_term if nearest_to_k == p else term) + from_p[k] - from_p[h])
            if score > bar:
                _fit(search, len(live), h, p, k, from_h, from_p, from_k, score)


@kernel
def _fit(
    search: NDArray[Any],
    count: int,
    h: int,
    p: int,
    k: int,
    from_h: Floats,
    from_p: Floats,
    from_k: Floats,
    score: float,
) -> None:
    """Formulas 1 and 2: regress h's distances on its parents', and keep the best triplet."""
    mean_x = mean_y = xx = xy = yy = seen = 0.0
    for other in range(count):
        if other != h and other != p and other != k:
            x, y = from_p[other] - from_k[other] - mean_x, from_h[other] - from_k[other] - mean_y
            seen += 1
            mean_x, mean_y, weight = mean_x + x / seen, mean_y + y / seen, 1 - 1 / seen
            xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
    best, alpha = search[0], xy / xx
    if xx <= _ROUNDING**2 or not best.min_alpha - _ROUNDING <= alpha <= best.max_alpha + _ROUNDING:
        return
    misfit = max(yy - alpha * xy, 0.0)
    if misfit < best.misfit - RELATIVE_TOLERANCE * yy:
        best.h, best.p, best.k = h, p, k
        best.alpha, best.score, best.misfit = min(max(alpha, 0.0), 1.0), score, misfit
        best.length = (from_h[p] + from_h[k] - from_p[k]) / 2
        # The intercept and d(h, p) - d(h, k) give the weighted heights' sum and difference.
        both = best.length - (mean_y - alpha * mean_x)
        apart = (from_h[p] - from_h[k] + (2 * alpha - 1) * from_p[k]) / 2
        best.p_height = (both + apart) / (2 * max(alpha, _ROUNDING))
        best.k_height = (both - apart) / (2 * max(1 - alpha, _ROUNDING))
