"""The SCA aligner. A word is a run of symbols; `ends` holds where each word stops."""

import numpy as np

from retiphy.plugins.words.sca_model import FORBIDDEN, Symbols
from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.kernels import kernel

GAP_EXTENSION = 0.5
ROUNDING = 1e-12


@kernel(inline="always")
def _cell(match: float, preferred: float, other: float) -> tuple[float, float, float]:
    """The best of a match and two gaps, and the factor on going on with each gap."""
    best = max(match, preferred)
    return (
        max(best, other),
        GAP_EXTENSION if (preferred > match) & (preferred >= other) else 1.0,
        GAP_EXTENSION if other > best else 1.0,
    )


@kernel(inline="always")
def _similarity(
    a: Symbols,
    b: Symbols,
    matches: Floats,
    gaps: Floats,
    boundary: Bools,
    free_starts: bool,
    free_ends: bool,
    work: Floats,
) -> float:
    """The score of the best alignment, in the better of the two directions.

    Ties steer later gap scores, so the order of the sums and comparisons is part of the definition.
    The directions differ only in which gap wins a tie, and are filled side by side: `work[j]` holds
    for each a cell's score and the factor on a gap that goes down from it.
    """
    border = 0.0 if free_starts else GAP_EXTENSION
    edge = top = 0.0
    for j in range(len(b)):
        top += gaps[b[j]] * border
        work[j, 0] = work[j, 2] = top
        work[j, 1] = work[j, 3] = 1.0
    one = two = 0.0
    for i in range(len(a)):
        x, last_row = a[i], i == len(a) - 1
        diagonal_one = diagonal_two = edge
        edge += gaps[x] * border
        one = two = edge
        right_one = right_two = 1.0
        for j in range(len(b)):
            y = b[j]
            gap_a = _gap(gaps[x], boundary[x] > boundary[y], j == len(b) - 1, free_ends)
            gap_b = _gap(gaps[y], boundary[y] > boundary[x], last_row, free_ends)
            score, bonus = matches[x, y, 0], matches[x, y, 1]
            match_one, match_two = score + (diagonal_one + bonus), score + (diagonal_two + bonus)
            diagonal_one, diagonal_two = work[j, 0], work[j, 2]
            one, right_one, work[j, 1] = _cell(
                match_one, one + gap_b * right_one, diagonal_one + gap_a * work[j, 1]
            )
            two, work[j, 3], right_two = _cell(
                match_two, diagonal_two + gap_a * work[j, 3], two + gap_b * right_two
            )
            work[j, 0], work[j, 2] = one, two
    return max(one, two)


@kernel(inline="always")
def _gap(score: float, lone_boundary: bool, at_end: bool, free_ends: bool) -> float:
    """A tone or break may be skipped only at another one, or past the other word's end."""
    if at_end:
        return 0.0 if free_ends else score
    return FORBIDDEN if lone_boundary else score


@kernel
def fill_distances(
    symbols: Symbols,
    ends: Ints,
    matches: Floats,
    gaps: Floats,
    boundary: Bools,
    overlap: bool,
    work: Floats,
    distances: Floats,
) -> None:
    """Distances from the first words (the rows) to the last (the columns), which may be the same.

    Each is the smaller of the pair's two directions.
    """
    rows, columns = distances.shape
    words = len(ends) - 1
    own = np.zeros(words)
    bounded = np.zeros(words, np.bool_)
    for word in range(words):
        for x in symbols[ends[word] : ends[word + 1]]:
            own[word] += matches[x, x, 0] + matches[x, x, 1]
            bounded[word] |= boundary[x]
    square = words == rows
    for i in range(rows):
        a = symbols[ends[i] : ends[i + 1]]
        for column in range(i if square else 0, columns):
            j = words - columns + column
            b = symbols[ends[j] : ends[j + 1]]
            free_starts = overlap and not (bounded[i] or bounded[j])
            best = _similarity(a, b, matches, gaps, boundary, free_starts, overlap, work)
            distance = 1 - 2 * best / (own[i] + own[j])
            distances[i, column] = distance if distance > ROUNDING else 0.0
            if square:
                distances[column, i] = distances[i, column]
