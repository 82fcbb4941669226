"""How often each species has each state, a stretch of sites at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from retiphy import CharacterMatrix
from retiphy.toolkit import GAP, Ints
from retiphy.toolkit.species import sample_of

__all__ = ["Alleles", "heterozygous_states"]

_CELLS_AT_ONCE = 2**19


def heterozygous_states(characters: CharacterMatrix) -> list[int]:
    """The states that stand for two bases, such as R for A and G.

    Args:
        characters: Any characters. Only DNA has such states.

    >>> heterozygous_states(CharacterMatrix([[-3]], "ACGT", "dna", ("AG", "ACG"), taxa=("F1",)))
    [-3]
    """
    if characters.alphabet != "dna":
        return []
    return [GAP - 1 - k for k, bases in enumerate(characters.ambiguities) if len(bases) == 2]


class Alleles:
    """Each individual has two copies of a site: of one base, or one of each if it is heterozygous.

    Any other ambiguity is unknown.

    Args:
        characters: Pooled by `--species`, or not. Species come in order of name.

    >>> alleles = Alleles(CharacterMatrix([[0, -3]], "ACGT", "dna", ("AG",), taxa=("F1",)))
    >>> next(alleles.frequencies(np.arange(2)))[0].tolist()
    [[[1.0, 0.0, 0.0, 0.0], [0.5, 0.0, 0.5, 0.0]]]
    """

    def __init__(self, characters: CharacterMatrix) -> None:
        self.species, self.individuals, owner = sample_of(characters)
        self._rows = np.argsort(owner, kind="stable")[np.count_nonzero(owner < 0) :]
        self._starts = np.searchsorted(owner[self._rows], np.arange(len(self.species) + 1))
        symbols = self.individuals.symbols
        # A negative state counts from the end of the table.
        self._shares = np.zeros((256, len(symbols)), np.float32)
        self._shares[: len(symbols)] = np.eye(len(symbols))
        for state in heterozygous_states(self.individuals):
            bases = self.individuals.ambiguities[GAP - 1 - state]
            self._shares[state, [symbols.index(base) for base in bases]] = 0.5

    def variable(self) -> NDArray[np.bool_]:
        """Whether the known states at each site differ."""
        states, halves = self.individuals.states, heterozygous_states(self.individuals)
        highest = np.full(states.shape[1], -1, np.int8)
        lowest, mixed = highest.view(np.uint8).copy(), np.zeros(len(highest), np.bool_)
        for row in self._rows:
            np.maximum(highest, states[row], out=highest)
            np.minimum(lowest, states[row].view(np.uint8), out=lowest)
            for state in halves:
                mixed |= states[row] == state
        return np.asarray(mixed | (highest > lowest))

    def frequencies(
        self, sites: Ints, dtype: DTypeLike = np.float32
    ) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        """For a few of these sites at a time, frequencies[species, site, state] and known[species,
        site], which is 1 where the frequencies add up to 1 and 0 where they are all 0."""
        shares, counted = self._shares.astype(dtype), self._shares.sum(axis=1).astype(dtype)
        step = max(256, 4 * _CELLS_AT_ONCE // (len(self.individuals.taxa) * shares.shape[1]))
        for start in range(0, len(sites), step):
            some = sites[start : start + step]
            states = self.individuals.states.take(some, axis=1)[self._rows].view(np.uint8)
            frequencies, known = shares.take(states, axis=0), counted.take(states)
            if len(self._rows) > len(self.species):
                frequencies, known = self._pooled(frequencies), self._pooled(known)
                frequencies /= known.clip(1)[:, :, None]
                known = known.clip(0, 1)
            yield frequencies, known

    def differences(self, sites: Ints) -> NDArray[np.float64]:
        """For each two species, the sites known in both, and how many of them differ on average
        between an individual of each."""
        compared, same = tallies = np.zeros((2, len(self.species), len(self.species)))
        for frequencies, known in self.frequencies(sites):
            flat = frequencies.reshape(len(known), -1)
            compared += known @ known.T
            same += flat @ flat.T
        tallies[1] = (compared - same).clip(0)
        return tallies

    def _pooled(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.array([part.sum(axis=0) for part in np.split(values, self._starts[1:-1])])
