"""From a file's square of numbers to distances, in any format."""

from itertools import combinations

import numpy as np

from retiphy import DistanceMatrix, InputError, InputFile, InvalidData
from retiphy.plugins.formats import MatrixOptions
from retiphy.toolkit import Floats, counted

# A negative distance is small above this part of the largest distance, or of 1 if that is more.
_SMALL = 0.1
_SAMPLED_TAXA = 24
# Rounding to whole percentages can make a side this much longer than the two others.
_ROUNDED_PERCENT = 1.5


def as_distances(
    matrix: Floats, taxa: tuple[str, ...], file: InputFile, *, in_doubt: bool = False
) -> DistanceMatrix:
    """Changes the matrix. It is `in_doubt` if no diagonal or heading says what it holds."""
    options = file.options(MatrixOptions)
    if options.similarities:
        top = _full_similarity(matrix)
        np.subtract(top, matrix, out=matrix)
        np.fill_diagonal(matrix, 0)
        file.notes.append(f"Each distance is {top:g} minus the similarity.")
    if options.zero_negatives:
        small = (matrix < 0) & (matrix >= -_SMALL * max(1, matrix.max()))
        matrix[small] = 0
        file.notes.append(f"Set {counted(int(np.triu(small).sum()), 'negative distance')} to 0.")
    try:
        distances = DistanceMatrix(matrix, taxa=taxa)
    except InvalidData as error:
        advice = " If so, use --similarities" if error.message.endswith("similarities?") else ""
        if "is negative" in error.message:
            advice = "; --zero-negatives sets small ones to 0, down to a tenth of the scale"
        raise InvalidData(error.message + advice) from None
    if in_doubt and options.similarities is None and _seem_similarities(distances):
        raise InputError(
            "these numbers have no diagonal, and fit similarities, such as percentages of shared "
            "cognates, better than distances; say which with --similarities or --no-similarities"
        )
    return distances


def _full_similarity(matrix: Floats) -> float:
    """The diagonal's value; without one, 1 or 100."""
    own = matrix.diagonal()
    top = float(own[0]) or (1 if matrix.max() <= 1 else 100)
    if (own != own[0]).any() or matrix.max() > top:
        raise InputError(
            "similarities must be shares, percentages, or at most one value on the whole diagonal"
        )
    return top


def _seem_similarities(distances: DistanceMatrix) -> bool:
    """Whether they are percentages and no metric, or far more like a tree when turned round."""
    names = sorted(distances.taxa)
    given = distances.select(names[:: -(-len(names) // _SAMPLED_TAXA)]).matrix
    if not 0 < distances.matrix.max() <= 100:
        return False
    # Shares are spared this test, as distances such as Fst are seldom a metric.
    excess = (given[:, :, None] - given[:, None, :] - given[None, :, :]).max()
    if given.max() > 10 and excess > _ROUNDED_PERCENT:
        return True
    # Of a quartet's three sums, a tree makes the larger two equal; as similarities, the smaller.
    a, b, c, d = np.array(list(combinations(range(len(given)), 4)), np.int64).reshape(-1, 4).T
    sums = given[a, b] + given[c, d], given[a, c] + given[b, d], given[a, d] + given[b, c]
    low, middle, high = np.sort(sums, axis=0).sum(axis=1)
    # Chance gives a half, and more among few taxa.
    return bool(high - middle > (0.5 + 0.8 / len(given) ** 0.5) * (high - low) + 1e-9)
