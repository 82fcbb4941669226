"""Burn-in: the start of an MCMC chain, which is no sample of the posterior."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from retiphy import Tree
from retiphy.toolkit import counted

USUAL_SHARE = 0.1
# As BEAST, MrBayes and ExaBayes name their samples. Older MrBayes counts from rep.1.
_STATE = re.compile(r"(?:STATE_|gen[._]|rep\.)(\d{1,18})(?:\.\{\d+\})?")
_FIRST_STATES = ("gen.1", "rep.1")
_COMPARED = 40
_DEVIATIONS = 4


def after_burn_in(trees: Sequence[Tree], share: float | None, notes: list[str]) -> list[int]:
    """The places of the trees to keep. Without a `share`, only a chain's start is left out."""
    found = [_STATE.fullmatch(tree.name) for tree in trees]
    states = [int(state[1]) for state in found if state]
    is_named = len(states) == len(trees)
    restarts = [i for i in range(1, len(trees)) if is_named and states[i] == states[0]]
    kept: list[int] = []
    for start, stop in pairwise([0, *restarts, len(trees)]):
        own = share or 0.0
        if share is None and is_named and _is_whole_chain(trees[start:stop], states[start:stop]):
            own = USUAL_SHARE
        kept += range(min(start + ceil(round(own * (stop - start), 6)), stop - 1), stop)
    if len(kept) < len(trees):
        notes.append(
            f"Left out {len(trees) - len(kept):,} of {counted(len(trees), 'tree')} as burn-in, the "
            f"first {100 * (share or USUAL_SHARE):g}% of {'each' if restarts else 'the'} chain "
            "(--burn-in sets another share)."
        )
    return kept


def _is_whole_chain(trees: Sequence[Tree], states: list[int]) -> bool:
    # Trees that are numbered 1, 2, 3 are replicates, or a sample that was numbered afresh.
    from_start = states[0] == 0 or (trees[0].name in _FIRST_STATES and states[1:2] != [2])
    return from_start and states == sorted(set(states)) and not _starts_settled(trees)


def _starts_settled(trees: Sequence[Tree]) -> bool:
    """LogCombiner removes the burn-in and counts from 0 again, so only the trees can tell.

    They do if the later ones mostly agree, and the first is like them in length and in splits.
    """
    later = trees[len(trees) // 2 :: 1 + len(trees) // (2 * _COMPARED)]
    if len(later) < _COMPARED // 4 or any({*tree.taxa} != {*trees[0].taxa} for tree in later):
        return False
    first, *others = (tree.select(trees[0].taxa).splits() for tree in (trees[0], *later))
    seen = Counter(split for splits in others for split in splits)
    leaves = len(trees[0].taxa)

    def measures(splits: dict[int, float], own: int) -> tuple[float, float]:
        shared = sum(seen[split] - own for split in splits) / (len(others) - own) - leaves
        return sum(splits.values()), shared / max(len(splits) - leaves, 1)

    usual = np.array([measures(splits, 1) for splits in others])
    mean, spread = usual.mean(axis=0), usual.std(axis=0)
    is_like = (np.abs(measures(first, 0) - mean) <= _DEVIATIONS * spread).all()
    return bool(is_like and mean[1] > 0.5 and spread[0] > 1e-9 * mean[0])
