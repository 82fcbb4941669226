"""What one line of evidence concludes."""

from typing import NamedTuple

import numpy as np

from retiphy.toolkit import Floats, Ints


class Suspicion(NamedTuple):
    """Each word's probability of being a loan, and how that is spread over donor languages."""

    probability: Floats
    word: Ints
    donor: Ints
    weight: Floats


def sums(index: Ints, values: Floats, size: int) -> Floats:
    """The total of the values at each index."""
    return np.bincount(index, values, size).astype(np.float64)
