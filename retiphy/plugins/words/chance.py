"""The kernel that sums distances between words of different meanings."""

import numpy as np

from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.kernels import kernel


@kernel
def add_chance(
    matrix: Floats, starts: Ints, taxon: Ints, concept: Ints, recorded: Bools, sums: Floats
) -> None:
    """Add up one taxon's distances to later taxa, over two different concepts that both have.

    `starts` marks off the words of each taxon and concept. The rows of the matrix are the first
    of the words, and the columns are the rest.
    """
    rows = len(matrix)
    for own in range(len(starts) - 1):
        i = starts[own]
        if i == rows:
            break
        for other in range(own, len(starts) - 1):
            j = starts[other]
            shared = recorded[taxon[j], concept[i]] and recorded[taxon[i], concept[j]]
            if j >= rows and shared and concept[i] != concept[j]:
                best = np.inf
                for word in range(i, starts[own + 1]):
                    for column in range(j - rows, starts[other + 1] - rows):
                        best = min(best, matrix[word, column])
                sums[taxon[j]] += best
