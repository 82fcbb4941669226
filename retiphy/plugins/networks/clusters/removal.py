"""The fewest taxa whose removal ends every conflict among some clusters.

A conflict between A and B ends when all of A - B, of B - A, or of their overlap is removed.
Finding a smallest such set is NP-hard; this is a branch and bound over single taxa.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from retiphy.plugins.networks.clusters.budget import Budget, OutOfBudget
from retiphy.plugins.networks.clusters.conflicts import compatible, rivals, union
from retiphy.toolkit import members

MOST_OPTIMA = 50
MOST_CONFLICTS = 200_000  # Past this many the search stands no chance, and would fill the memory.

Conflict = tuple[int, ...]  # The sets of taxa of which one has to go.


@dataclass(frozen=True)
class Removals:
    """Equally small sets that each end all conflicts, and whether none smaller exists."""

    sets: list[int]
    proven: bool


def smallest_removals(
    clusters: Sequence[int], budget: Budget, most_optima: int = MOST_OPTIMA
) -> Removals:
    """Some of the smallest sets, or the best set found when the budget ran out."""
    against = rivals(clusters)
    best = _greedy_removal(clusters, against)
    if sum(map(int.bit_count, against)) > 2 * MOST_CONFLICTS:
        return Removals([best], proven=False)
    conflicts = _conflicts(clusters, against)
    try:
        for smaller in _search(conflicts, best.bit_count() - 1, budget, improving=True):
            best = smaller
    except OutOfBudget:
        return Removals([_give_back(clusters, best, list(members(best)))], proven=False)
    optima = {best}
    with suppress(OutOfBudget):
        optima.update(islice(_search(conflicts, best.bit_count(), budget), most_optima))
    return Removals(sorted(optima), proven=True)


def removal_size(clusters: Sequence[int], budget: Budget) -> int:
    return smallest_removals(clusters, budget, most_optima=0).sets[0].bit_count()


def stand_ins(clusters: Sequence[int], removed: int, taxon: int) -> list[int]:
    """The taxa that could be removed in the place of `taxon`."""
    left = list({cluster & ~(removed ^ 1 << taxon) for cluster in clusters} - {0})
    able = union(left) & ~(1 << taxon)
    for conflict in _conflicts(left, rivals(left)):
        able &= union(part for part in conflict if part.bit_count() == 1)
    return list(members(able))


def _conflicts(clusters: Sequence[int], against: Sequence[int]) -> list[Conflict]:
    return [
        (first & second, first & ~second, second & ~first)
        for position, first in enumerate(clusters)
        for second in (clusters[other] for other in members(against[position] % (1 << position)))
    ]


def _greedy_removal(clusters: Sequence[int], against: Sequence[int]) -> int:
    """Remove everything, then give back taxa, those in the fewest conflicts first."""
    trouble: dict[int, float] = defaultdict(float)
    for cluster, others in zip(clusters, against, strict=True):
        share = others.bit_count() / cluster.bit_count()
        for taxon in members(cluster):
            trouble[taxon] += share
    return _give_back(clusters, union(clusters), sorted(trouble, key=trouble.__getitem__))


def _give_back(clusters: Sequence[int], removed: int, order: Sequence[int]) -> int:
    for taxon in order:
        staying = ~removed | 1 << taxon
        if compatible(cluster & staying for cluster in clusters):
            removed = ~staying
    return removed


def _search(
    conflicts: list[Conflict], most: int, budget: Budget, improving: bool = False
) -> Iterator[int]:
    """Yield removals of at most `most` taxa; if `improving`, each smaller than the last."""
    stack = [(0, 0, conflicts)]
    while stack:
        removed, kept, unresolved = stack.pop()
        budget.spend(10 + 2 * len(unresolved))
        room = most - removed.bit_count()
        narrowed = _narrow(unresolved, removed, kept, room)
        if narrowed is None:
            continue
        if not narrowed:
            yield removed
            most = removed.bit_count() - 1 if improving else most
        elif forced := union(conflict[0] for conflict in narrowed if len(conflict) == 1):
            stack.append((removed | forced, kept, narrowed))
        elif _lower_bound(narrowed) <= room:
            taxon = _most_involved(narrowed)
            stack.append((removed, kept | taxon, narrowed))
            stack.append((removed | taxon, kept, narrowed))


def _narrow(conflicts: list[Conflict], removed: int, kept: int, room: int) -> list[Conflict] | None:
    """The open conflicts with the parts that can still go; None if one cannot be ended."""
    if room < 0:
        return None
    staying = ~removed
    narrowed = set()
    for conflict in conflicts:
        parts = []
        for whole in conflict:
            part = whole & staying
            if not part:
                break
            if not part & kept and part.bit_count() <= room:
                parts.append(part)
        else:
            if not parts:
                return None
            parts.sort()
            narrowed.add(tuple(parts))
    return sorted(narrowed, key=lambda parts: (len(parts), sum(parts).bit_count(), parts))


def _lower_bound(conflicts: list[Conflict]) -> int:
    """Count disjoint sets of one taxon from each part of a conflict: each set must lose one."""
    unused = -1
    count = 0
    for conflict in conflicts:
        while True:
            picked = 0
            for part in conflict:
                left = part & unused
                if not left:
                    break
                picked |= left & -left
            else:
                unused ^= picked
                count += 1
                continue
            break
    return count


def _most_involved(conflicts: list[Conflict]) -> int:
    """The bit of the taxon that does most to end conflicts, the tightest counting most."""
    weight: dict[int, float] = defaultdict(float)
    for conflict in conflicts:
        share = 4.0 ** -len(conflict)
        for part in conflict:
            weight[part] += share
    score: dict[int, float] = defaultdict(float)
    for part, total in weight.items():
        share = total / part.bit_count()
        for taxon in members(part):
            score[taxon] += share
    return 1 << max(score, key=score.__getitem__)
