"""Distances from how often each base faces each other one in two DNA sequences."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retiphy import CharacterMatrix
from retiphy.plugins.distances.frequencies import weighted
from retiphy.plugins.distances.measures import Measure, expected_changes
from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.alleles import Alleles

A, C, G, T = range(4)
_CELLS_AT_ONCE = 2**22


class Substitutions(Measure):
    def from_shares(self, shares: Floats, bases: Floats, options: Any) -> Floats:
        """From shares[pair, base, base], and the frequencies of the bases in all sequences."""
        raise NotImplementedError

    def between_pairs(self, data: CharacterMatrix, options: Any) -> tuple[Floats, NDArray[Any]]:
        return self._from_counts(_facing(Alleles(data), np.arange(data.size)), options)

    def _replicates(self, data: CharacterMatrix, options: Any, counts: Ints) -> Iterator[Floats]:
        tally, sites = partial(_facing, Alleles(data)), np.arange(data.size)
        step = max(1, _CELLS_AT_ONCE // (4 * len(data.taxa)) ** 2)
        for start in range(0, len(counts), step):
            for facing in weighted(tally, data, sites, counts[start : start + step]):
                yield self._from_counts(facing, options)[0]

    def _from_counts(self, facing: Floats, options: Any) -> tuple[Floats, Floats]:
        bases = np.einsum("iaib->a", facing)
        rows, columns = np.tril_indices(len(facing), -1)
        pairs = facing[rows, :, columns]
        compared = pairs.sum(axis=(1, 2))
        with np.errstate(divide="ignore", invalid="ignore"):
            pairs /= compared[:, None, None]
            return self.from_shares(pairs, bases / bases.sum(), options).clip(0), compared


class K80(Substitutions):
    def from_shares(self, shares: Floats, bases: Floats, options: Any) -> Floats:
        purines, pyrimidines, across = _changes(shares)
        transitions = expected_changes(2 * (purines + pyrimidines) + across, options.gamma)
        return transitions / 2 + expected_changes(2 * across, options.gamma) / 4


class TN93(Substitutions):
    def from_shares(self, shares: Floats, bases: Floats, options: Any) -> Floats:
        purines, pyrimidines, across = _changes(shares)
        r, y = bases[A] + bases[G], bases[C] + bases[T]
        distances, rest = np.zeros(len(shares)), 2 * r * y
        for changes, one, other, kind in ((purines, A, G, r), (pyrimidines, C, T, y)):
            if bases[one] and bases[other]:
                weight = 2 * bases[one] * bases[other] / kind
                seen = changes / weight + across / (2 * kind)
                distances += weight * expected_changes(seen, options.gamma)
                rest -= weight * (1 - kind)
        return distances + (
            rest * expected_changes(across / (2 * r * y), options.gamma) if r * y else 0
        )


class LogDet(Substitutions):
    def from_shares(self, shares: Floats, bases: Floats, options: Any) -> Floats:
        even = -np.log(4)
        if options.paralinear:
            even = np.log(shares.sum(axis=1) * shares.sum(axis=2)).sum(axis=1) / 8
        return np.asarray(even - np.log(np.linalg.det(shares)) / 4)


k80, tn93, logdet = K80(), TN93(), LogDet()


def _facing(alleles: Alleles, sites: Ints) -> Floats:
    """[i, a, j, b]: the sites at which taxon i has base a and taxon j has base b."""
    count = len(alleles.species)
    facing = np.zeros((4 * count, 4 * count))
    for frequencies, _ in alleles.frequencies(sites):
        rows = frequencies.swapaxes(1, 2).reshape(4 * count, -1)
        facing += rows @ rows.T
    return facing.reshape(count, 4, count, 4)


def _changes(shares: Floats) -> tuple[Floats, Floats, Floats]:
    """Transitions between purines, those between pyrimidines, and transversions."""
    either = shares + shares.swapaxes(1, 2)
    return either[:, A, G], either[:, C, T], either[:, [A, G]][:, :, [C, T]].sum(axis=(1, 2))
