"""Distances between rows of characters. Each is a formula over tallies, which add up by group."""

from collections.abc import Iterator
from functools import partial
from math import isqrt
from typing import Any, NamedTuple, NoReturn
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from retiphy import CharacterMatrix, Context, DistanceMatrix, NotApplicable
from retiphy.plugins.distances.frequencies import mixed_sites, weighted
from retiphy.plugins.distances.tallies import (
    COMPARED,
    DIFFERENT,
    SHARED,
    PackedStates,
    pairs_before,
)
from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.alleles import Alleles

# The share of sites at which unrelated sequences differ.
SATURATION = {"dna": 3 / 4, "protein": 19 / 20}
# A bootstrap tallies each unit apart, unless there are more units times taxa than this.
_MAX_UNIT_WORDS = 2**21
_CELLS_AT_ONCE = 2**23


class Counts(NamedTuple):
    """What a formula sees: the measure's tallies, and the meanings or characters in all."""

    tallies: NDArray[Any]
    total: int
    alphabet: str
    options: Any


class Measure:
    """One distance, on the data as they are and on any number of reweightings."""

    sorts: tuple[int, ...] = (COMPARED, DIFFERENT)

    def formula(self, counts: Counts) -> Floats:
        """A distance for each pair; not finite where there is none."""
        compared, different = counts.tallies
        return _ratio(different, compared)

    def by_meaning(self, data: CharacterMatrix) -> bool:
        return False

    def states(self, data: CharacterMatrix, options: Any) -> NDArray[np.int8]:
        return data.states

    def run(self, data: CharacterMatrix, options: Any, context: Context) -> DistanceMatrix:
        values, compared = self.between_pairs(data, options)
        if not compared.all():
            what = "meaning" if self.by_meaning(data) else "character"
            _refuse(
                data, compared == 0, f"have no {what} that is recorded in both", "--exclude one"
            )
        if not np.isfinite(values).all():
            fault = "differ as much as unrelated sequences, so their distance is infinite"
            _refuse(data, ~np.isfinite(values), fault, "use p-distance, or --exclude one")
        square = np.append(0.0, values).take(_pair_numbers(len(data.taxa)))
        return DistanceMatrix(square, taxa=data.taxa)

    def between_pairs(self, data: CharacterMatrix, options: Any) -> tuple[Floats, NDArray[Any]]:
        """Each pair's distance, and the number of meanings or characters that it rests on."""
        by_meaning, mixed = self.by_meaning(data), self._mixed(data, options)
        tallies: NDArray[Any] = np.zeros((len(self.sorts), 1), np.int32)
        if not mixed.all():
            part_of = data.group_of if by_meaning else np.zeros(data.size, np.int64)
            packed = PackedStates.pack(self.states(data, options), part_of, by_meaning, mixed)
            tallies = packed.totals()[list(self.sorts)]
        if mixed.any():
            tallies = tallies + _differences(Alleles(data), np.flatnonzero(mixed))
        total = len(data.groups) if by_meaning else data.size
        return self._evaluate(Counts(tallies, total, data.alphabet, options)), tallies[COMPARED]

    def _mixed(self, data: CharacterMatrix, options: Any) -> Bools:
        """The sites that are tallied by allele frequency rather than by state."""
        is_plain = self.sorts == Measure.sorts and getattr(options, "missing", "") != "absent"
        if not is_plain or self.by_meaning(data):
            return np.zeros(data.size, np.bool_)
        mixed = mixed_sites(data)
        return np.ones_like(mixed) if mixed.mean() > 0.5 else mixed

    def reweighted(
        self, data: CharacterMatrix, options: Any, counts: Ints
    ) -> Iterator[DistanceMatrix | None]:
        numbers, padded = _pair_numbers(len(data.taxa)), np.zeros(1 + pairs_before(len(data.taxa)))
        blank = DistanceMatrix(np.zeros(numbers.shape), taxa=data.taxa)
        for values in self._replicates(data, options, counts):
            padded[1:] = values
            yield blank.with_trusted(padded.take(numbers)) if padded.max() < np.inf else None

    def _replicates(self, data: CharacterMatrix, options: Any, counts: Ints) -> Iterator[Floats]:
        n, by_meaning = len(data.taxa), self.by_meaning(data)
        sizes = np.ones(data.units, np.int64) if by_meaning else np.bincount(data.unit_of)
        too_large = data.units * n > _MAX_UNIT_WORDS or data.size * counts.max() >= 2**24
        mixed = self._mixed(data, options)
        if (too_large and not mixed.all()) or len(data.groups) == 1:
            yield from (self.between_pairs(data.resample(row), options)[0] for row in counts)
            return
        states = self.states(data, options)
        packed = None if mixed.all() else PackedStates.pack(states, data.unit_of, by_meaning, mixed)
        step = max(1, _CELLS_AT_ONCE // n**2)
        for start in range(0, len(counts), step):
            some = counts[start : start + step]
            replicates: Any = packed.weighted(some, self.sorts).swapaxes(0, 1) if packed else 0
            if mixed.any():
                tally = partial(_differences, Alleles(data))
                replicates = replicates + weighted(tally, data, np.flatnonzero(mixed), some)
            for tallies, total in zip(replicates, (some @ sizes).tolist(), strict=True):
                yield self._evaluate(Counts(tallies, total, data.alphabet, options))

    def _evaluate(self, counts: Counts) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(counts)


class Hamming(Measure):
    def formula(self, counts: Counts) -> Floats:
        compared, different = counts.tallies
        return _ratio(np.multiply(different, counts.total, dtype=np.float64), compared)

    def by_meaning(self, data: CharacterMatrix) -> bool:
        """Groups are meanings if they are binary, and each is recorded as a whole or not at all."""
        if not (data.is_binary and data.groups):
            return False
        _, first = np.unique(data.group_of, return_index=True)
        known = data.states >= 0
        return np.array_equal(known, known.take(first[data.group_of], axis=1))

    def states(self, data: CharacterMatrix, options: Any) -> NDArray[np.int8]:
        if options.missing == "pairwise":
            return data.states
        if not data.is_binary:
            raise NotApplicable("--missing absent needs binary characters (0 absent, 1 present)")
        return data.states.clip(0)


class Jaccard(Measure):
    sorts = (COMPARED, DIFFERENT, SHARED)

    def formula(self, counts: Counts) -> Floats:
        compared, different, shared = counts.tallies
        either = np.maximum(different + shared, compared > 0)  # Two empty sets are alike.
        return _ratio(different, either)


class SharedCognates(Measure):
    sorts = (COMPARED, SHARED)

    def formula(self, counts: Counts) -> Floats:
        compared, shared = counts.tallies
        return _ratio(compared - shared, compared)

    def by_meaning(self, data: CharacterMatrix) -> bool:
        return True

    def states(self, data: CharacterMatrix, options: Any) -> NDArray[np.int8]:
        """A meaning with no set at all has no known word, though a file may write it as zeros."""
        has_word = np.zeros((len(data.taxa), len(data.groups)), np.bool_)
        taxa, columns = np.nonzero(data.states == 1)
        has_word[taxa, data.group_of[columns]] = True
        return np.where(has_word.take(data.group_of, axis=1), data.states, np.int8(-1))


class PDistance(Measure):
    def run(self, data: CharacterMatrix, options: Any, context: Context) -> DistanceMatrix:
        distances = super().run(data, options, context)
        if distances.matrix.max() >= SATURATION.get(data.alphabet, np.inf):
            context.note(
                "Some sequences differ as much as unrelated ones, so the distances cannot be "
                "corrected for repeated changes. Are the sequences aligned?"
            )
        return distances


class JukesCantor(Measure):
    def formula(self, counts: Counts) -> Floats:
        limit = SATURATION[counts.alphabet]
        return limit * expected_changes(super().formula(counts) / limit, counts.options.gamma)


hamming, jaccard, shared_cognates = Hamming(), Jaccard(), SharedCognates()
p_distance, jukes_cantor = PDistance(), JukesCantor()

_saturated: WeakKeyDictionary[CharacterMatrix, bool] = WeakKeyDictionary()


def is_saturated(sequences: CharacterMatrix) -> bool:
    """Whether some pair has no finite Jukes-Cantor distance. Every pipeline asks, so it is kept."""
    if sequences not in _saturated:
        shares, _ = p_distance.between_pairs(sequences, None)
        _saturated[sequences] = bool((shares >= SATURATION[sequences.alphabet]).any())
    return _saturated[sequences]


def expected_changes(seen: Floats, gamma: float | None) -> Floats:
    """The mean number of events that leaves this share of the sites hit at least once.

    The sites' rates are equal, or follow a gamma distribution of this shape.
    """
    even = -np.log1p(-seen)
    return even if gamma is None else gamma * np.expm1(even / gamma)


def _differences(alleles: Alleles, sites: Ints) -> Floats:
    rows, columns = np.tril_indices(len(alleles.species), -1)
    return alleles.differences(sites)[:, rows, columns]


def _ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    return np.asarray(np.divide(part, whole, dtype=np.float64))


def _pair_numbers(n: int) -> Ints:
    """Each cell's pair, counted from 1, with 0 on the diagonal."""
    rows = np.arange(n)
    lower = np.tril((rows * (rows - 1) // 2 + 1)[:, None] + rows, -1)
    return np.asarray(lower + lower.T)


def _refuse(data: CharacterMatrix, faulty: NDArray[np.bool_], fault: str, cure: str) -> NoReturn:
    pair, count = int(faulty.argmax()), int(faulty.sum())
    row = (1 + isqrt(1 + 8 * pair)) // 2
    first, second = data.taxa[pair - pairs_before(row)], data.taxa[row]
    more = f" (the first of {count:,} such pairs)" if count > 1 else ""
    raise NotApplicable(f"{first!r} and {second!r} {fault}{more}; {cure}")
