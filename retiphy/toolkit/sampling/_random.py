"""Random numbers from a state of one integer, which a chain carries with it (SplitMix64)."""

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit.kernels import step

Random = NDArray[np.uint64]


@step
def uniform(random: Random) -> float:
    """Strictly between 0 and 1."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = random[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(12))) + 0.5) * 2.0**-52


@step
def jump(random: Random) -> float:
    """A symmetric step of variance 1 that is never tiny: the box of Yang and Rodríguez (2013)."""
    draw = 2 * uniform(random) - 1
    return 0.93 * draw + (0.5 if draw > 0 else -0.5)
