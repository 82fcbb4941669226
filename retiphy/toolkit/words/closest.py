"""The kernel that sums word distances by language. Of synonyms, the closest pair counts."""

import numpy as np

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import kernel


@kernel
def add_closest(matrix: Floats, row: Ints, taxon: Ints, sums: Floats) -> None:
    """For each two taxa a > b, add the least distance between their words to `sums[a, b]`.

    Word i is row `row[i]` of the matrix and belongs to `taxon[i]`, which must rise.
    """
    # The taxa passed so far, each with its first word; their other words, each with its taxon.
    earlier, first_rows = np.empty(len(row), np.uint32), np.empty(len(row), np.uint32)
    places, other_rows = np.empty(len(row), np.uint32), np.empty(len(row), np.uint32)
    closest = np.full(len(row), np.inf)
    taxa = others = 0
    for i in range(len(row)):
        if i > 0 and taxon[i - 1] == taxon[i]:
            places[others], other_rows[others] = taxa - 1, row[i]
            others += 1
        else:
            earlier[taxa], first_rows[taxa] = taxon[i], row[i]
            taxa += 1
        distances = matrix[row[i]]
        for k in range(others):
            closest[places[k]] = min(closest[places[k]], distances[other_rows[k]])
        if i + 1 < len(row) and taxon[i + 1] == taxon[i]:
            for k in range(taxa - 1):
                closest[k] = min(closest[k], distances[first_rows[k]])
        else:
            own = sums[taxon[i]]
            for k in range(taxa - 1):
                own[earlier[k]] += min(closest[k], distances[first_rows[k]])
            for k in range(taxa):
                closest[k] = np.inf
