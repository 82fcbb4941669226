"""A network of low level for one tangle: Cass (van Iersel, Kelk, Rupp and Huson 2010).

To reach level k, Cass takes out k conflict-free subtrees one after another, builds the tree of
what is left, and hangs them back in reverse order, each from two edges. Here all pairs of edges
are tested at once: each cluster gives the set of edges that would keep it displayed, and a pair
has to meet every such set.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from retiphy.plugins.networks.clusters.budget import Budget, OutOfBudget
from retiphy.plugins.networks.clusters.conflicts import Tangle, largest_first, nest
from retiphy.plugins.networks.clusters.graph import Links, reticulation_number, simplified
from retiphy.toolkit import members

# Edges as (parent, child), listed from the leaves up, so that the last is the one above the root.
# A node of a subtree is its cluster; other nodes are negative.
Draft = list[tuple[int, int]]
ROOT = 0


@dataclass(frozen=True)
class Levelled:
    """A tangle's network, and whether the search went through every lower level."""

    links: Links
    finished: bool


def resolve_level(tangle: Tangle, galled: Links, budget: Budget) -> Levelled:
    """Look for a level below that of the galled network, which stands if none is found."""
    best, search = galled, _Cass(tangle, budget)
    with suppress(OutOfBudget):
        # Dummy leaves multiply the work and seldom help, so they come second.
        for dummies in (False, True):
            for level in range(1, reticulation_number(best)):
                if links := search.network(level, dummies):
                    best = links
                    break
        return Levelled(best, finished=True)
    return Levelled(best, finished=False)


class _Cass:
    def __init__(self, tangle: Tangle, budget: Budget) -> None:
        self.size, self.clusters, self.budget = len(tangle.units), tangle.clusters, budget
        self.everyone = (1 << self.size) - 1
        self.fresh = count(-1, -1)
        self.known_subtrees: dict[int, list[int]] = {}
        self.known_trees: set[int] = set()
        self.known_hopeless: dict[int, int] = {}

    def network(self, level: int, dummies: bool) -> Links:
        """A network of this level, or no links at all."""
        for steps in self._removals(self.everyone, level, dummies):
            for draft in self._rebuilt(steps):
                return self._finished(draft)
        return []

    def _subtrees(self, taxa: int) -> list[int]:
        """The largest proper subsets of these taxa that no cluster cuts, and hold no conflict."""
        if taxa not in self.known_subtrees:
            clusters = {cluster & taxa for cluster in self.clusters}
            groups = [1 << taxon for taxon in members(taxa)]
            while True:
                self.budget.spend(len(groups) * (4 + len(clusters)) // 8)
                alike: dict[tuple[int, ...], int] = defaultdict(int)
                for group in groups:
                    alike[tuple([c for c in clusters if c & group and c & ~group])] |= group
                if len(alike) == len(groups):
                    break
                groups = list(alike.values())
            if len(groups) == 1:
                self.known_trees.add(taxa)
                groups = [child for parent, child in self._tree(taxa, ()) if parent == taxa]
            self.known_subtrees[taxa] = groups
        return self.known_subtrees[taxa]

    def _removals(self, taxa: int, level: int, dummies: bool) -> Iterator[list[int]]:
        """Ways to reach a tree in `level` steps, as the taxa left after each, last step first.

        A step that takes nothing out stands for a dummy leaf, which lends its reticulation to
        whatever is hung from its edge later.
        """
        self.budget.spend(2)
        if not level:
            yield [taxa]
            return
        subtrees = self._subtrees(taxa)
        for subtree in [*subtrees, 0] if dummies and taxa != self.everyone else subtrees:
            if self._can_finish(taxa ^ subtree, level - 1):
                for steps in self._removals(taxa ^ subtree, level - 1, dummies):
                    yield [*steps, taxa]

    def _can_finish(self, taxa: int, level: int) -> bool:
        """Whether at most `level` steps lead to a tree."""
        self.budget.spend(1)
        if self.known_hopeless.get(taxa, -1) >= level:
            return False
        subtrees = self._subtrees(taxa)
        if taxa in self.known_trees:
            return True
        if level and any(self._can_finish(taxa ^ subtree, level - 1) for subtree in subtrees):
            return True
        self.known_hopeless[taxa] = level
        return False

    def _rebuilt(self, steps: Sequence[int]) -> Iterator[Draft]:
        """Every network that comes of undoing these steps."""
        groups = {group for taxa in steps for group in self._subtrees(taxa)}
        stack = [iter([[*self._tree(steps[0], groups), (ROOT, steps[0])]])]
        while stack:
            draft = next(stack[-1], None)
            if draft is None:
                stack.pop()
            elif len(stack) == len(steps):
                yield draft
            else:
                before, taxa = steps[len(stack) - 1 : len(stack) + 1]
                stack.append(self._hangings(draft, taxa, taxa ^ before, groups))

    def _tree(self, taxa: int, groups: Iterable[int]) -> Draft:
        leaves = (1 << taxon for taxon in members(taxa))
        nodes = largest_first(
            c & taxa for c in (taxa, *leaves, *groups, *self.clusters) if c & taxa
        )
        return [(nodes[above], node) for node, above in zip(nodes, nest(nodes), strict=True)][:0:-1]

    def _hangings(self, draft: Draft, taxa: int, subtree: int, groups: set[int]) -> Iterator[Draft]:
        """The ways to hang a subtree from two edges that display the clusters on `taxa`."""
        needs = self._needs(draft, taxa, subtree) if subtree else set()
        whole = self._subtrees(taxa)
        allowed = sum(
            1 << index
            for index, (_, child) in enumerate(draft)
            if child < 0 or not any(child | group == group != child for group in whole)
        )
        below = self._tree(subtree, groups) if subtree else []
        for first in members(allowed):
            partners = allowed >> first << first
            for edges in needs:
                if not edges >> first & 1:
                    partners &= edges
            for second in members(partners):
                self.budget.spend(2)
                reticulation = next(self.fresh)
                grown = draft.copy()
                hung = [*below, (reticulation, subtree or next(self.fresh))]
                for index in (second, first):
                    (parent, child), middle = grown[index], next(self.fresh)
                    grown[index : index + 1] = (middle, child), (parent, middle)
                    hung.append((middle, reticulation))
                yield hung + grown

    def _needs(self, draft: Draft, taxa: int, subtree: int) -> set[int]:
        """For each cluster, the edges from which the subtree could hang with it displayed."""
        self.budget.spend(len(self.clusters) + (len(draft) << reticulation_number(draft)))
        with_it, without_it = defaultdict[int, int](int), defaultdict[int, int](int)
        for index, cluster, edges in self._displays(draft):
            with_it[cluster] |= edges
            without_it[cluster] |= ~edges | 1 << index
        return {
            (with_it if cluster & subtree else without_it)[cluster & taxa & ~subtree]
            for cluster in self.clusters
            if cluster & taxa & ~subtree
        }

    def _displays(self, draft: Draft) -> Iterator[tuple[int, int, int]]:
        """Each edge's index with each cluster that it displays, and the edges then at or below it.

        An edge that is switched off still counts as below its parent.
        """
        first_into: dict[int, int] = {}
        switchings = [0]  # Each is a mask of the edges that are off.
        for index, (_, child) in enumerate(draft):
            if (other := first_into.setdefault(child, index)) != index:
                switchings = [off | 1 << edge for off in switchings for edge in (other, index)]
        size, everyone = self.size, self.everyone
        for off in switchings:
            reach: dict[int, int] = {}  # Taxa in the low bits, edges above them.
            for index, (parent, child) in enumerate(draft):
                below = 1 << size + index
                if not off >> index & 1:
                    below |= reach.get(child, max(child, 0))
                    yield index, below & everyone, below >> size
                reach[parent] = reach.get(parent, 0) | below

    def _finished(self, draft: Draft) -> Links:
        """Number the nodes, and contract the tree edges that display no cluster."""
        clusters = set(self.clusters)
        useful = {draft[i][1] for i, cluster, _ in self._displays(draft) if cluster in clusters}
        parents = Counter(child for _, child in draft)
        number = {1 << unit: unit for unit in range(self.size)} | {ROOT: self.size}
        links = []
        for parent, child in reversed(draft):
            if child not in number and child not in useful and parents[child] == 1:
                number[child] = number[parent]
            else:
                links.append((number[parent], number.setdefault(child, len(number))))
        return simplified(links, self.size)
