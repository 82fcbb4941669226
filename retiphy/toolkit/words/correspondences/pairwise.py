"""Kernels over many pairs of words.

An alignment is a run of rows in `columns`. A row holds the places of two sounds in the lexicon,
or -1 for a gap. The rows of pair p are `bounds[p]` to `bounds[p + 1]`.
"""

import numpy as np

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import step
from retiphy.toolkit.words.correspondences.parameters import Singles
from retiphy.toolkit.words.sounds import BREAK, CONSONANT, TONE

SCORE_FEATURES, SHAPE_FEATURES = 7, 13
_BOTH, _FIRST, _SECOND = range(3)


@step
def align(
    pairs: Ints,
    sounds: Ints,
    starts: Ints,
    scores: Singles,
    gaps: Singles,
    best: Singles,
    moves: Ints,
    columns: Ints,
    bounds: Ints,
) -> None:
    """Needleman and Wunsch's alignment. `gaps` has a row for inner gaps and one for the ends.

    `best` and `moves` are square work space, longer than any word.
    """
    row = 0
    for pair in range(len(pairs)):
        a, b = starts[pairs[pair, 0]], starts[pairs[pair, 1]]
        n, m = starts[pairs[pair, 0] + 1] - a, starts[pairs[pair, 1] + 1] - b
        best[n, m] = 0
        for j in range(m - 1, -1, -1):
            best[n, j], moves[n, j] = best[n, j + 1] + gaps[1, sounds[b + j]], _SECOND
        for i in range(n - 1, -1, -1):
            x = np.uint64(sounds[a + i])
            right = best[i + 1, m] + gaps[1, x]
            best[i, m], moves[i, m] = right, _FIRST
            here, below, at_start = np.uint64(i), np.uint64(i + 1), np.uint64(i == 0)
            for j in range(m - 1, -1, -1):
                # Unsigned indices spare Numba its test for negative ones.
                k, y = np.uint64(j), np.uint64(sounds[np.uint64(b + j)])
                both = best[below, np.uint64(j + 1)] + scores[x, y]
                first = best[below, k] + gaps[np.uint64(j == 0), x]
                second = right + gaps[at_start, y]
                move = _FIRST if first > both else _BOTH
                both = first if first > both else both
                moves[here, k] = _SECOND if second > both else move
                right = second if second > both else both
                best[here, k] = right
        i = j = 0
        while i < n or j < m:
            move = moves[i, j]
            columns[row, 0] = -1 if move == _SECOND else a + i
            columns[row, 1] = -1 if move == _FIRST else b + j
            i += move != _SECOND
            j += move != _FIRST
            row += 1
        bounds[pair + 1] = row


@step
def _count(
    columns: Ints, bounds: Ints, weights: Floats, sounds: Ints, counts: Floats, run: range, by: int
) -> None:
    """The last two rows and columns of `counts` are for gaps and for all sounds together."""
    gap, total = len(counts) - 2, len(counts) - 1
    for pair in run:
        weight = by * weights[pair]
        if weight:
            for row in range(bounds[pair], bounds[pair + 1]):
                x = sounds[columns[row, 0]] if columns[row, 0] >= 0 else gap
                y = sounds[columns[row, 1]] if columns[row, 1] >= 0 else gap
                counts[x, y] += weight
                if x != gap and y != gap:
                    counts[x, total] += weight
                    counts[total, y] += weight


@step
def score_by_pair(
    columns: Ints,
    bounds: Ints,
    weights: Floats,
    keys: Ints,
    sounds: Ints,
    frequency: Floats,
    family_ratios: Floats,
    prior: float,
    counts: Floats,
    found: Singles,
) -> None:
    """For each column of the pairs of weight 0, what the other concepts of its languages say.

    That is the ratio of observed to expected for two sounds, and the rate of loss for one alone.
    The rows of `keys` (language, language, concept) must be sorted. `counts` is zeroed work space.
    """
    gap, total = len(counts) - 2, len(counts) - 1
    start = 0
    while start < len(keys):
        one, other, stop = keys[start, 0], keys[start, 1], start
        while stop < len(keys) and keys[stop, 0] == one and keys[stop, 1] == other:
            stop += 1
        _count(columns, bounds, weights, sounds, counts, range(start, stop), 1)
        low = start
        while low < stop:
            high = low
            while high < stop and keys[high, 2] == keys[low, 2]:
                high += 1
            _count(columns, bounds, weights, sounds, counts, range(low, high), -1)
            for pair in range(low, high):
                for row in range(bounds[pair], bounds[pair + (weights[pair] == 0)]):
                    x = sounds[columns[row, 0]] if columns[row, 0] >= 0 else gap
                    y = sounds[columns[row, 1]] if columns[row, 1] >= 0 else gap
                    seen, of_x, of_y = counts[x, y], counts[x, total], counts[total, y]
                    if x == gap or y == gap:
                        found[row] = (seen + 0.5) / (seen + of_x + of_y + 3)
                    else:
                        expected = (of_x * frequency[other, y] + of_y * frequency[one, x]) / 2
                        found[row] = (seen + prior) / (expected + prior / family_ratios[x, y])
            _count(columns, bounds, weights, sounds, counts, range(low, high), 1)
            low = high
        _count(columns, bounds, weights, sounds, counts, range(start, stop), -1)
        start = stop


@step
def sum_scores(
    columns: Ints,
    bounds: Ints,
    chosen: Ints,
    kinds: Ints,
    scores: Singles,
    features: Singles,
) -> None:
    """Sum up the chosen alignments by a score for each column, in `SCORE_FEATURES` ways."""
    for place in range(len(chosen)):
        consonants = vowels = against = run = best_run = first = second = length = 0.0
        seen = 0
        for row in range(bounds[chosen[place]], bounds[chosen[place] + 1]):
            x, y = columns[row, 0], columns[row, 1]
            kind, score = kinds[max(x, y)], scores[row]
            if min(x, y) < 0:
                if kind < TONE:
                    run = max(run - 0.7, 0.0)
                    length += 0.5
            elif kind == TONE:
                vowels += score / 2
            elif kind != BREAK:
                if kind == CONSONANT:
                    consonants += score
                    first = score if seen == 0 else first
                    second = score if seen == 1 else second
                    seen += 1
                else:
                    vowels += score
                against += min(score, 0.0)
                length += 1
                run = max(run + score, 0.0)
                best_run = max(best_run, run)
        mean = (consonants + vowels) / (length + 0.5)
        found = consonants, vowels, against, best_run, first, second, mean
        for feature in range(SCORE_FEATURES):
            features[place, feature] = found[feature]


@step
def sum_shapes(
    columns: Ints,
    bounds: Ints,
    chosen: Ints,
    kinds: Ints,
    sounds: Ints,
    classes: Ints,
    loss: Singles,
    features: Singles,
) -> None:
    """Sum up where the chosen alignments have gaps and like sounds, in `SHAPE_FEATURES` ways."""
    for place in range(len(chosen)):
        leading = inner = pending = consonants = vowels = same = alike = regular = width = 0.0
        alone_x = alone_y = all_x = all_y = 0.0
        for row in range(bounds[chosen[place]], bounds[chosen[place] + 1]):
            x, y = columns[row, 0], columns[row, 1]
            kind = kinds[max(x, y)]
            if kind >= TONE:
                continue
            width += 1
            of_x, of_y = x >= 0, y >= 0
            all_x += of_x
            all_y += of_y
            if min(x, y) < 0:
                share = 1.0 if kind == CONSONANT else 0.5
                pending += share
                alone_x += share * of_x
                alone_y += share * of_y
                regular += loss[row] - 1 / 6
            else:
                if consonants + vowels:
                    inner += pending
                else:
                    leading = pending
                pending = 0.0
                consonants += kind == CONSONANT
                vowels += kind != CONSONANT
                same += sounds[x] == sounds[y]
                alike += classes[x] == classes[y]
        gaps = leading, inner, pending, min(alone_x, alone_y), max(alone_x, alone_y), regular
        matches = consonants, vowels, same / width, alike / width, alike
        found = gaps + matches + (min(all_x, all_y), max(all_x, all_y))
        for feature in range(SHAPE_FEATURES):
            features[place, feature] = found[feature]
