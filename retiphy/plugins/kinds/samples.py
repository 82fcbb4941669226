"""Small values for `check_method`, of kinds that the built-in wordlist does not lead to."""

import numpy as np

from retiphy import CharacterMatrix

_TAXA, _GENES, _SITES = 8, 20, 60


def alignment() -> CharacterMatrix:
    """DNA on a random tree: each sequence is a changed copy of an earlier one."""
    rng = np.random.default_rng(0)
    states = rng.integers(4, size=(_TAXA, _GENES * _SITES), dtype=np.int8)
    for taxon in range(1, _TAXA):
        kept = rng.random(states.shape[1]) > 0.1
        states[taxon, kept] = states[rng.integers(taxon), kept]
    return CharacterMatrix(
        states,
        "ACGT",
        "dna",
        groups=tuple(f"gene{number}" for number in range(_GENES)),
        group_of=np.repeat(np.arange(_GENES), _SITES),
        taxa=tuple("ABCDEFGH"),
    )
