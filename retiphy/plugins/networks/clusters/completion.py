"""Pooling runs of Z-closure, whose outcome depends on the order in which splits meet."""

import numpy as np

from retiphy import Context
from retiphy.plugins.networks.clusters.bit_sets import BitSets, distinct, from_bit_sets, to_bit_sets
from retiphy.plugins.networks.clusters.closure import close
from retiphy.plugins.networks.clusters.forest import Forest, is_trivial
from retiphy.plugins.networks.clusters.options import OVERSAMPLING
from retiphy.toolkit import in_threads


def completed(
    forest: Forest, runs: int, as_written: bool, context: Context
) -> tuple[BitSets, dict[int, int]]:
    """The sides of splits of all the taxa, and for those that had to be padded, the taxa placed."""
    if set(forest.taxa) == {forest.everyone}:
        sides = set[int]().union(*forest.lengths)
        inner = (side for side in sorted(sides) if not is_trivial(side, forest.everyone))
        return to_bit_sets(inner, forest.width), {}
    if as_written:
        # Dendroscope pools its runs, so its answer varies with its seed. Its typical answer holds
        # the splits that such a pool is more likely to find than to miss.
        found, _ = _run_closure(forest, OVERSAMPLING * runs, context)
        return distinct(found, at_least=OVERSAMPLING * runs * (1 - 0.5 ** (1 / runs))), {}
    found, stuck = map(distinct, _run_closure(forest, runs, context))
    padded = _padded(stuck, forest)
    placed = {side: padded[side] for side in padded.keys() - from_bit_sets(found)} if padded else {}
    return np.concatenate([found, to_bit_sets(placed, forest.width)]), placed


def _run_closure(forest: Forest, runs: int, context: Context) -> tuple[BitSets, BitSets]:
    """Each run's complete sides, once for the run, and the splits that it left partial."""
    partial = {
        (side, taxa ^ side)
        for taxa, lengths in zip(forest.taxa, forest.lengths, strict=True)
        for side in lengths
        if not is_trivial(side, taxa)
    }
    splits = to_bit_sets((side for pair in sorted(partial) for side in pair), forest.width)
    highest, everyone = to_bit_sets([1 << forest.size - 1, forest.everyone], forest.width)

    def run(rng: np.random.Generator) -> tuple[BitSets, BitSets]:
        complete, stuck = close(splits.reshape(-1, 2, forest.width), everyone, rng)
        flipped = (complete[:, 0] & highest).any(axis=1)
        return distinct(np.where(flipped[:, None], complete[:, 1], complete[:, 0])), stuck

    outcomes = in_threads(run, np.random.default_rng(context.seed).spawn(runs), context.threads)
    found, stuck = zip(*outcomes, strict=True)
    return np.concatenate(found), np.concatenate(stuck)


def _padded(stuck: BitSets, forest: Forest) -> dict[int, int]:
    """Put the taxa that no tree places on the outer side: the root's, or else the larger.

    Dropping these splits instead would let one such taxon wipe out the whole network.
    """
    placed: dict[int, int] = {}
    for inner, outer in map(from_bit_sets, stuck):
        if not forest.is_rooted and inner.bit_count() > outer.bit_count():
            inner, outer = outer, inner
        side = forest.everyone ^ inner if inner >> forest.size - 1 else inner
        placed[side] = placed.get(side, 0) | inner | outer
    return placed
