"""A galled network for one tangle (Huson, Rupp, Berry, Gambette and Paul 2009).

A smallest set of units is taken out, so that the rest of the clusters form a backbone tree. Each
of those units then hangs from the backbone by as few edges as will display every cluster.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from retiphy.plugins.networks.clusters.budget import Budget, OutOfBudget
from retiphy.plugins.networks.clusters.conflicts import Tangle, largest_first, nest, union
from retiphy.plugins.networks.clusters.graph import Links, reticulation_number, simplified
from retiphy.plugins.networks.clusters.removal import smallest_removals, stand_ins
from retiphy.toolkit import members


@dataclass(frozen=True)
class Galls:
    """A tangle's network, its reticulate units, and the other sets that would do as well."""

    links: Links
    reticulate: int
    others: list[int]
    proven: bool


def resolve_galled(tangle: Tangle, budget: Budget) -> Galls:
    removals = smallest_removals(tangle.clusters, budget)
    networks = {removed: _attach(tangle, removed, budget) for removed in removals.sets}

    def awkwardness(removed: int) -> tuple[int, int, int]:
        # Of AH and HB, it is H that sides with two neighbours: prefer units in many clusters.
        shared = sum((cluster & removed).bit_count() for cluster in tangle.clusters)
        return reticulation_number(networks[removed]), -shared, tangle.taxa(removed).bit_count()

    best, *others = sorted(networks, key=awkwardness)
    return Galls(networks[best], best, others, removals.proven)


def alternatives(tangle: Tangle, galls: Galls, unit: int) -> list[int]:
    """The units that could be reticulate in this one's place, with the fewest other changes."""
    if galls.proven and (swaps := stand_ins(tangle.clusters, galls.reticulate, unit)):
        return swaps
    entering = [other & ~galls.reticulate for other in galls.others if not other >> unit & 1]
    fewest = min(map(int.bit_count, entering), default=0)
    return list(members(union(units for units in entering if units.bit_count() == fewest)))


def _attach(tangle: Tangle, removed: int, budget: Budget) -> Links:
    backbone = _Backbone(tangle.clusters, removed)
    with suppress(OutOfBudget):
        backbone.place_hubs(budget)
    first = len(tangle.units)
    links = [(first + above, first + node) for node, above in enumerate(backbone.parent) if node]
    for unit in range(first):
        if removed >> unit & 1:
            links += [(first + node, unit) for node in members(backbone.attachments(unit))]
        else:
            links.append((first + backbone.home[unit], unit))
    return simplified(links, first)


class _Backbone:
    """The tree of the clusters less the removed units. Node 0 lies above all of them.

    A cluster made of removed units alone has no place in that tree, so each largest such cluster
    gets a node of its own, a hub. Parents are numbered before their children.
    """

    def __init__(self, clusters: Sequence[int], removed: int) -> None:
        remains = largest_first(cluster & ~removed for cluster in clusters if cluster & ~removed)
        self.parent = [-1, *(above + 1 for above in nest(remains))]
        node_of = {remain: node for node, remain in enumerate(remains, 1)}
        self.home = {unit: node for remain, node in node_of.items() for unit in members(remain)}
        self.hubs: dict[int, int] = {}
        # For each removed unit, the nodes that must display a cluster with it, and one without.
        self.wanted = dict.fromkeys(members(removed), 0)
        self.unwanted = dict.fromkeys(members(removed), 0)
        for cluster in largest_first(clusters):
            node = node_of.get(cluster & ~removed) or self._hub_for(cluster)
            for unit in self.wanted:
                (self.wanted if cluster >> unit & 1 else self.unwanted)[unit] |= 1 << node
        self.ancestors = [0]
        for above in self.parent[1:]:
            self.ancestors.append(self.ancestors[above] | 1 << above)

    def _hub_for(self, cluster: int) -> int:
        for node, units in self.hubs.items():
            if not cluster & ~units:
                return node
        self.hubs[len(self.parent)] = cluster
        self.parent.append(0)
        return len(self.parent) - 1

    def attachments(self, unit: int) -> int:
        """The lowest nodes that want the unit, and one more if it could not otherwise leave."""
        wanted = self.wanted[unit]
        lowest = wanted & ~union(self.ancestors[node] for node in members(wanted))
        inescapable = self.unwanted[unit]
        for node in members(lowest):
            inescapable &= self.ancestors[node] | 1 << node
        if inescapable:
            return lowest | 1 << self.parent[next(members(inescapable))]
        return lowest

    def place_hubs(self, budget: Budget) -> None:
        """Move each hub to where its edges make the most others needless."""
        tree_nodes = (1 << len(self.parent) - len(self.hubs)) - 1
        for hub, cluster in self.hubs.items():
            units = list(members(cluster))
            wanting = union(self.wanted[unit] for unit in units)
            places = [0, *members(wanting & tree_nodes)]
            budget.spend(len(places) * len(units) * wanting.bit_count())
            edge_counts = []
            for place in places:
                self._move(hub, place)
                edge_counts.append(sum(self.attachments(unit).bit_count() for unit in units))
            self._move(hub, places[edge_counts.index(min(edge_counts))])

    def _move(self, hub: int, place: int) -> None:
        self.parent[hub] = place
        self.ancestors[hub] = self.ancestors[place] | 1 << place
