"""The meanings in blocks of sixteen, as the kernels take them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Bools, Floats
from retiphy.toolkit.contacts._parameters import EVEN_REPEATS, MANY_SYNONYMS
from retiphy.toolkit.contacts._pruning import BASE, CLASSES, WEIGHT, Words
from retiphy.toolkit.likelihood._vectors import WIDTH, Singles, zeros

# Where words linger, this many rare sets stand for the endless unrecorded ones.
POOL = 300


class Meaning(NamedTuple):
    """Its rows start with those that head a run."""

    lingering: bool
    # Rows by taxa, and last by a taxon without words. Where words linger, -1 is an absence.
    tips: Floats
    # By row: the set's part in the meaning's repeats.
    weights: Floats
    # How many sets it needs, and how many languages have a word.
    sets: int
    recorded: int


def meaning_of(table: Bools) -> Meaning:
    """The table's first row marks the words that are in no set."""
    recorded = np.append(table.any(axis=0), False)
    sets = np.pad(np.vstack([table[1:], np.diag(table[0])[table[0]]]), ((0, 0), (0, 1)))
    sets = sets[sets.any(axis=1)]
    lingering = bool((sets.sum(axis=0) > 1).sum() > MANY_SYNONYMS * recorded.sum())
    if not lingering:
        sets = needed_sets(sets)
    holders = sets.sum(axis=1)
    weights = EVEN_REPEATS / len(sets) + (1 - EVEN_REPEATS) * holders / holders.sum()
    if lingering:
        head = [np.zeros(len(recorded)), -1.0 * recorded]
        tips = np.where(sets, 1.0, -1.0) * recorded
    else:
        head = [np.zeros(len(recorded)), 1.0 * ~recorded, np.ones(len(recorded))]
        shared, weights = sets[holders > 1], weights[holders > 1]
        tips = shared / shared.sum(axis=0).clip(1)
    weights = np.append(np.zeros(len(head)), weights)
    return Meaning(lingering, np.vstack([*head, tips]), weights, len(sets), int(recorded.sum()))


def needed_sets(sets: Bools) -> Bools:
    """Without those, rarest first, that only ever stand beside a synonym."""
    words, kept = sets.sum(axis=0), []
    for row in np.argsort(sets.sum(axis=1), kind="stable").tolist():
        if (words[sets[row]] == 1).any():
            kept.append(row)
        else:
            words -= sets[row]
    return sets[kept]


class Layout:
    """Meanings of one kind and of like size share a block."""

    def __init__(self, tables: Sequence[Bools]) -> None:
        meanings = [meaning_of(table) for table in tables]
        order = sorted(range(len(meanings)), key=lambda index: -len(meanings[index].tips))
        blocks: list[list[int]] = []
        for lingering in (False, True):
            kind = [index for index in order if meanings[index].lingering == lingering]
            blocks += [kind[first : first + WIDTH] for first in range(0, len(kind), WIDTH)]
        self.blocks, self.taxa = len(blocks), tables[0].shape[1]
        # For each meaning of the input, and for each block: whether its words linger.
        self.kind = np.array([meaning.lingering for meaning in meanings], np.int64)
        self.lingering = np.array([meanings[block[0]].lingering for block in blocks])
        heights = np.repeat([len(meanings[block[0]].tips) for block in blocks], CLASSES)
        self.start = np.append(0, heights.cumsum())
        self._run = np.repeat(np.arange(len(heights)), heights)
        self._place = np.zeros(len(meanings), np.int64)
        self.tips, self._weights = zeros(self.taxa + 1, self.start[-1]), zeros(self.start[-1])
        for run, top in enumerate(self.start[:-1]):
            block = blocks[run // CLASSES]
            self.tips[:, top + BASE : top + WEIGHT + 1] = not meanings[block[0]].lingering
            for lane, index in enumerate(block):
                self._place[index] = run // CLASSES * WIDTH + lane
                rows = slice(top, top + len(meanings[index].tips))
                self.tips[:, rows, lane] = meanings[index].tips.T
                self._weights[rows, lane] = meanings[index].weights
        self._sets, self._recorded = (
            self.in_blocks(np.array(counts)).repeat(CLASSES, axis=0)
            for counts in zip(*((one.sets, one.recorded) for one in meanings), strict=True)
        )
        self._holders, self._lacking = self.tips.clip(0).sum(axis=0), (self.tips < 0).sum(axis=0)
        self._lingering_rows = self.start[CLASSES * int((~self.lingering).sum())]

    def set_repeats(self, words: Words, repeats: Floats) -> Floats:
        """Give `words` these chances of a repeat, by kind and class.

        Returns what scaling takes out of each log likelihood, by block, class and lane.
        """
        repeat = repeats[self.lingering.astype(int)].reshape(-1, 1)
        is_set, lingering = self._weights > 0, self.lingering.repeat(CLASSES)[:, None]
        chance = np.where(is_set, repeat[self._run] * self._weights, 1 / POOL)
        words.surprise[:] = 1 / chance - lingering[self._run]
        words.unrecorded[:] = POOL * (1 - repeat)
        rows = slice(self._lingering_rows, None)
        leaves, tips = words.messages[-len(self.tips) :, rows], self.tips[:, rows]
        np.maximum(tips, 0, out=leaves)
        leaves += np.minimum(tips, 0) / words.surprise[rows]
        by_set = is_set * ((self._holders - 1) * np.log(chance) + self._lacking * np.log1p(-chance))
        scale = np.add.reduceat(by_set, self.start[:-1]) + self._sets * np.log1p(-repeat)
        scale += lingering * repeat * self._recorded
        return np.asarray(scale).reshape(-1, CLASSES, WIDTH)

    def in_blocks(self, values: NDArray[Any]) -> Singles:
        """From the input's meanings to blocks and lanes."""
        blocks = zeros(self.blocks)
        blocks.ravel()[self._place] = values
        return blocks

    def in_input_order(self, blocks: NDArray[Any]) -> NDArray[Any]:
        return blocks.reshape(*blocks.shape[:-2], self.blocks * WIDTH)[..., self._place]
