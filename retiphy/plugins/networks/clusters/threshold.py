"""The default threshold: as much of the trees' signal as a readable network can hold."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import sqrt

from retiphy.plugins.networks.clusters.budget import Budget
from retiphy.plugins.networks.clusters.conflicts import rivals, untangle
from retiphy.plugins.networks.clusters.consensus import Consensus, Split, above
from retiphy.plugins.networks.clusters.forest import Forest
from retiphy.plugins.networks.clusters.removal import removal_size
from retiphy.toolkit import members

AS_WRITTEN = 20.0
# All lie below 50, since clusters that most trees share cannot conflict.
CANDIDATES = (10.0, 15.0, 20.0, 25.0, 30.0, 35.0, 40.0, 45.0)
WEAK = 20.0
FEWEST_WITNESSES = 0.02  # As a share of the trees.
STANDARD_ERRORS = 4
STEPS_FOR_EACH_TANGLE = 50_000


def with_one_root(splits: Sequence[Split], forest: Forest) -> list[Split]:
    """Turn round each cluster that conflicts with a better one only in where it puts the root.

    Midpoints wander from tree to tree, and that is no sign of reticulation.
    """
    taxa = forest.everyone >> 1
    kept: dict[int, Split] = {}
    large: list[int] = []  # Of two clusters that cover all the taxa, one has more than half.
    for split in splits:
        side = split.side
        others = kept if 2 * side.bit_count() > taxa.bit_count() else large
        if any(side & other and side | other == taxa for other in others):
            side ^= taxa
        if side.bit_count() > 1 or side == split.side:
            kept.setdefault(side, replace(split, side=side))
            large += [side] * (2 * side.bit_count() > taxa.bit_count())
    return list(kept.values())


def without_noise(splits: Sequence[Split], consensus: Consensus) -> list[Split]:
    """Less the weak clusters that rest on very few trees, or whose conflicts could be chance.

    Where the history is ((A, B), C), chance gives as many trees with AC as with BC, but contact
    favours one of them. So a weak BC has to occur in clearly more trees than AC does.
    """
    kept = 0
    for index, others in enumerate(rivals([split.side for split in splits])):
        split, better = splits[index], others & kept
        is_weak = split.percent <= WEAK and split.side.bit_count() > 1
        if is_weak and split.witnesses < FEWEST_WITNESSES * len(consensus.forest.taxa):
            continue
        if is_weak and better:
            if split.trees <= STANDARD_ERRORS**2:
                continue
            mirrors = consensus.look_up(split.side ^ splits[i].side for i in members(better))
            most = max(mirror.trees for mirror in mirrors)
            if split.trees - most <= STANDARD_ERRORS * sqrt(split.trees + most):
                continue
        kept |= 1 << index
    return [splits[index] for index in members(kept)]


def readable_threshold(splits: Sequence[Split], forest: Forest) -> float:
    """The lowest candidate at which a galled network needs few reticulations.

    With a handful of trees the next candidate may leave no conflict at all. Rather than show
    none, the network may then have up to one reticulation for every three taxa.
    """
    taxa = forest.size - 1

    @cache
    def reticulations(clusters: tuple[int, ...]) -> int:
        _, tangles = untangle(clusters)
        return sum(removal_size(t.clusters, Budget(STEPS_FOR_EACH_TANGLE)) for t in tangles)

    def needed(percent: float) -> int:
        return reticulations(tuple(split.side for split in above(splits, percent, forest)))

    # From the top, so that the densest tangles need never be looked at.
    chosen = CANDIDATES[-1]
    for percent in reversed(CANDIDATES[:-1]):
        if needed(percent) > max(2 + taxa // 10, needed(chosen) or taxa // 3):
            break
        chosen = percent
    return chosen
