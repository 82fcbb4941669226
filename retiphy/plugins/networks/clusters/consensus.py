"""From trees to the complete splits that enough of them support."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from retiphy import Context, InputError
from retiphy.plugins.networks.clusters.bit_sets import BitSets, from_bit_sets, to_bit_sets
from retiphy.plugins.networks.clusters.completion import completed
from retiphy.plugins.networks.clusters.conflicts import rivals
from retiphy.plugins.networks.clusters.forest import Forest, is_trivial
from retiphy.plugins.networks.clusters.options import MOST_SPLITS
from retiphy.plugins.networks.clusters.tally import ABSENT, SILENT, Edges, EdgeTable
from retiphy.toolkit import Floats, from_rows, in_threads, members, to_rows

CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Split:
    """A split of all the taxa, known by its side without the forest's highest bit."""

    side: int
    percent: float
    trees: float  # How many show it.
    witnesses: float  # The fewest that show it with any two of its members.
    length: float  # Its edge's mean length in the trees that show it.
    weight: float  # The same over all the trees that could show it.
    placed: int  # The taxa whose side follows from the trees. Any others are on the outer side.


class Consensus:
    """The support that a forest gives to splits; if `as_written`, counted as Dendroscope does."""

    def __init__(self, forest: Forest, as_written: bool) -> None:
        self.forest, self.as_written = forest, as_written
        self._table = EdgeTable(forest)
        self._counts = np.ones(len(forest.taxa)) if forest.counts is None else forest.counts
        self._present = to_rows(forest.taxa, forest.size)
        # Taxa that occur in the same trees count alike.
        held = np.array(from_rows(self._present.T), object)
        _, firsts, self._pattern_of = np.unique(held, return_index=True, return_inverse=True)
        self._patterns = self._present.T[firsts].astype(np.float64)

    def supported(self, percent: float, runs: int, context: Context) -> list[Split]:
        """The trivial splits, and all others with support above `percent`, best supported first."""
        sides, placed = completed(self.forest, runs, self.as_written, context)
        step = 1 + CELLS_AT_ONCE // max(self._present.shape)
        splits: list[Split] = []
        # The table counts all trees alike, so it must pass any split that weights could lift.
        least = percent * (self._counts.min() / self._counts.max())

        def add(start: int) -> None:
            found = self._table.find(sides[start : start + step], 2 - self.as_written, least)
            splits.extend(s for s in self._scored(*found, placed) if s.percent > percent)
            if len(splits) > MOST_SPLITS:
                raise InputError(
                    f"more than {MOST_SPLITS:,} splits have support above {percent:g}%; "
                    "raise --threshold"
                )

        in_threads(add, range(0, len(sides), step), context.threads)
        splits += self.look_up(self.forest.trivial_sides(), least=1)
        return sorted(splits, key=lambda split: (-split.percent, split.side))

    def look_up(self, sides: Iterable[int], least: int = 2) -> list[Split]:
        """These splits' support among the trees that have `least` taxa on each side."""
        return self._scored(*self._table.find(to_bit_sets(sides, self.forest.width), least, -1), {})

    def _scored(self, sides: BitSets, edges: Edges, placed: Mapping[int, int]) -> list[Split]:
        masks = from_bit_sets(sides)
        showing, telling = (edges > ABSENT) * self._counts, (edges > SILENT) * self._counts
        # Summed in sorted order, so that the order of the trees cannot change the last digit.
        total = np.sort(self._table.lengths[edges] * self._counts, axis=1).sum(axis=1)
        shown, told = showing.sum(axis=1), telling.sum(axis=1).clip(self._counts.min())
        percent, witnesses = 100 * shown / told, shown
        # A weight that equals the threshold must not pass it by a rounding error.
        percent = percent if self.forest.counts is None else percent.round(9)
        if self.as_written:
            length = weight = total / (telling @ self._present.sum(axis=1)).clip(1)
        else:
            length, weight = total / shown.clip(self._counts.min()), total / told
            if len(self._patterns) > 1:
                by_pairs, witnesses = self._by_pairs(masks, showing, telling)
                percent = np.minimum(percent, by_pairs)
        known = [placed.get(mask, self.forest.everyone) for mask in masks]
        figures = (column.tolist() for column in (percent, shown, witnesses, length, weight))
        return list(map(Split, masks, *figures, known))

    def _by_pairs(
        self, masks: list[int], showing: Floats, telling: Floats
    ) -> tuple[Floats, Floats]:
        """The lowest support in the trees that hold any two members, given one more that shows it.

        Without this, two groups that seldom share a tree would form a well supported cluster,
        since each alone looks like all of it. Also returns each split's witnesses.
        """
        inside = to_rows(masks, self.forest.size)
        if not self.forest.is_rooted:
            excess = 2 * inside.sum(axis=1, keepdims=True) - self.forest.size
            inside = (inside ^ (excess > 0)) | (excess == 0)
        percent, witnesses = np.empty(len(masks)), np.empty(len(masks))
        for row, taxa in enumerate(inside):
            held = self._patterns[np.unique(self._pattern_of.ravel()[taxa])]
            shown, told = (held * showing[row]) @ held.T, (held * telling[row]) @ held.T
            percent[row], witnesses[row] = (100 * (shown + 1) / (told + 1)).min(), shown.min()
        return percent, witnesses


def above(splits: Sequence[Split], percent: float, forest: Forest) -> list[Split]:
    """Those that pass a threshold, less any whose unplaced taxa alone would cause a conflict."""
    everyone = forest.everyone
    passing = [s for s in splits if s.percent > percent or is_trivial(s.side, everyone)]
    if all(split.placed == everyone for split in passing):
        return passing
    kept = sum(1 << index for index, split in enumerate(passing) if split.placed == everyone)
    for index, others in enumerate(rivals([split.side for split in passing])):
        if not kept >> index & 1 and all(
            _conflict_is_real(passing[index], passing[other]) for other in members(others & kept)
        ):
            kept |= 1 << index
    return [passing[index] for index in members(kept)]


def _conflict_is_real(first: Split, second: Split) -> bool:
    placed = first.placed & second.placed
    return all(
        placed & one & other
        for one in (first.side, ~first.side)
        for other in (second.side, ~second.side)
    )
