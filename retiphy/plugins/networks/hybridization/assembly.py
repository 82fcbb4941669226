"""From runs to one network: the last run's backbone, with each hybrid hung from both parents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from retiphy import Context, Edge, Event, Network, Parent, Tree
from retiphy.plugins.networks.hybridization.search import Donor, Hybrid, Run
from retiphy.toolkit import clade_masks, listing, members, overlap
from retiphy.toolkit.rooting import at_outgroup, rooted


def assemble(
    taxa: tuple[str, ...], runs: Sequence[tuple[Run, Mapping[str, object]]], context: Context
) -> Network:
    graph = _Graph(taxa)
    last = runs[-1][0]
    donors = [donor for run, _ in runs for hybrid in run.hybrids for donor in hybrid.donors]
    graph.add_backbone(last, donors, context)
    # A hybrid's parents outlast it, so going backwards finds them in place.
    events = [
        graph.add_hybrid(run, hybrid, details, children)
        for run, details in reversed(runs)
        for children in [_children(run)]
        for hybrid in reversed(run.hybrids)
    ]
    return Network.from_edges(graph.edges(), dict(enumerate(taxa)), reversed(events))


def _children(run: Run) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in run.parent]
    for node, above in enumerate(run.parent):
        if above >= 0:
            children[above].append(node)
    return children


class _Graph:
    """Branches by the cluster below them, and the points on them that hybrids come from."""

    def __init__(self, taxa: tuple[str, ...]) -> None:
        self.taxa = taxa
        self.fresh = count(len(taxa))
        self.branches: dict[int, Edge] = {}
        self.cuts: dict[int, list[tuple[float, int]]] = {}
        self.reticulate: list[Edge] = []
        self.backbone = 0

    def names(self, mask: int) -> tuple[str, ...]:
        return tuple(self.taxa[taxon] for taxon in members(mask))

    def add_backbone(self, run: Run, donors: Sequence[Donor], context: Context) -> None:
        self.backbone = run.clusters[-1]
        leaves = {
            node: self.taxa[cluster.bit_length() - 1]
            for node, cluster in enumerate(run.clusters)
            if cluster.bit_count() == 1 and cluster & self.backbone
        }
        tree = Tree.from_parents(run.parent, leaves, np.maximum(run.length, 0))
        if context.outgroup and tree.position.keys().isdisjoint(context.outgroup):
            context.note(
                f"The outgroup ({listing(context.outgroup)}) is a hybrid, "
                "so the network is rooted at its midpoint."
            )
        tree = rooted(tree, context.outgroup)
        clusters = self._clusters(tree)
        # The midpoint means little, so it yields to a parent that it would turn upside down.
        upturned = {donor.taxa for donor in donors} & {self.backbone ^ c for c in clusters}
        if (upturned := upturned - {*clusters}) and not context.outgroup:
            tree = at_outgroup(tree, self.names(max(sorted(upturned), key=int.bit_count)))
            clusters = self._clusters(tree)
        tree = _root_above(tree, clusters, donors)
        nodes = [self._node(cluster) for cluster in clusters]
        for node, above in enumerate(tree.parent[:-1].tolist()):
            self.branches[clusters[node]] = Edge(nodes[above], nodes[node], tree.length[node])

    def add_hybrid(
        self, run: Run, hybrid: Hybrid, details: Mapping[str, object], children: list[list[int]]
    ) -> Event:
        reticulation, parents = next(self.fresh), []
        for donor in sorted(hybrid.donors, key=lambda donor: (-round(donor.share, 9), donor.taxa)):
            source = next(self.fresh)
            parents.append(Parent(self.names(self._attach(donor, source)), donor.share))
            self.reticulate.append(Edge(source, reticulation, 0.0, donor.share))
        pending = [(reticulation, hybrid.node, hybrid.stem)]
        for above, node, length in pending:
            edge = Edge(above, self._node(run.clusters[node]), max(length, 0.0))
            self.branches[run.clusters[node]] = edge
            pending += [(edge.child, child, run.length[child]) for child in children[node]]
        return Event(
            self.names(run.clusters[hybrid.node]),
            tuple(parents),
            hybrid.length,
            details={"score": hybrid.score, **details},
            node=reticulation,
        )

    def edges(self) -> list[Edge]:
        edges = list(self.reticulate)
        for cluster, branch in self.branches.items():
            lower, reached = branch.child, 0.0
            for height, upper in [
                *sorted(self.cuts.get(cluster, ())),
                (branch.length, branch.parent),
            ]:
                edges.append(Edge(upper, lower, height - reached))
                lower, reached = upper, height
        return edges

    def _attach(self, donor: Donor, source: int) -> int:
        """Put `source` on the donor's branch, and give the taxa that it is then known by."""
        known = cluster = donor.taxa
        height = donor.height
        if cluster not in self.branches:
            if self.backbone ^ cluster in self.branches:  # The outgroup lies within it.
                known = cluster = self.backbone ^ cluster
                height = self.branches[cluster].length - height
            else:  # It comes from an earlier run, whose tree differed.
                cluster = max(self.branches, key=lambda other: overlap(other, donor.taxa))
        height = min(max(height, 0.0), self.branches[cluster].length)
        self.cuts.setdefault(cluster, []).append((height, source))
        return known

    def _node(self, cluster: int) -> int:
        return cluster.bit_length() - 1 if cluster.bit_count() == 1 else next(self.fresh)

    def _clusters(self, tree: Tree) -> list[int]:
        """The backbone's clusters as masks over all the taxa."""
        return clade_masks(tree.parent.tolist(), [1 << taxon for taxon in members(self.backbone)])


def _root_above(tree: Tree, clusters: list[int], donors: Sequence[Donor]) -> Tree:
    """With a root that halves a parent's branch slid up past the points that hybrids come from."""
    top, length = tree.children[tree.root], tree.length.copy()
    for node, other in (top, top[::-1]) if len(top) == 2 else ():
        highest = max((donor.height for donor in donors if donor.taxa == clusters[node]), default=0)
        shift = min(max(highest - length[node], 0), length[other])
        length[node] += shift
        length[other] -= shift
    return replace(tree, length=length)
