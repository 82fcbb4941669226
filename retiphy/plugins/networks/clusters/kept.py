"""The clusters that a rooted network has to display, and its lengths and support from them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from statistics import fmean

from retiphy import Context, Edge, Network, TreeSet
from retiphy.plugins.networks.clusters.conflicts import supersets
from retiphy.plugins.networks.clusters.consensus import Consensus, Split, above
from retiphy.plugins.networks.clusters.forest import rooted_forest, written_forest
from retiphy.plugins.networks.clusters.graph import Links, level, reticulation_number
from retiphy.plugins.networks.clusters.options import NetworkOptions
from retiphy.plugins.networks.clusters.threshold import (
    AS_WRITTEN,
    CANDIDATES,
    readable_threshold,
    with_one_root,
    without_noise,
)
from retiphy.toolkit import counted, members


@dataclass(frozen=True)
class KeptClusters:
    """`clusters` have at least two taxa, and come best supported first."""

    trees: TreeSet
    threshold: float
    leaves: list[Split]
    clusters: list[Split]

    @cached_property
    def masks(self) -> list[int]:
        return [cluster.side for cluster in self.clusters]

    def best(self, count: int) -> "KeptClusters":
        return replace(self, clusters=self.clusters[:count])

    def network(self, links: Links, **details: object) -> Network:
        """The network with these links, each reticulation on an edge of its own."""
        leaves = dict(enumerate(self.trees.taxa))
        shape = Network.from_edges((Edge(*link) for link in _set_apart(links)), leaves)
        shown = self._clusters_by_node(shape)
        support = {node: clusters[0].percent / 100 for node, clusters in shown.items()}
        measured = self.trees.has_lengths
        edges = []
        # A reticulation's main edge is the one from its best supported parent.
        for parent, child, *_ in sorted(shape.edges, key=lambda e: (e[1], -support.get(e[0], 0))):
            length = fmean(cluster.length for cluster in shown[child]) if child in shown else 0.0
            inner = support.get(child, nan) if child not in leaves else nan
            edges.append(Edge(parent, child, length if measured else nan, support=inner))
        listed = [
            {"taxa": list(shape.names(c.side)), "support": c.percent / 100, "length": c.length}
            for c in self.clusters
        ]
        details |= {
            "threshold": self.threshold,
            "reticulations": len(shape.reticulations),
            "reticulation_number": reticulation_number(links),
            "level": level([(edge.parent, edge.child) for edge in edges]),
            "clusters": listed,
        }
        return Network(tuple(edges), taxa=shape.taxa, details=details)

    def _clusters_by_node(self, shape: Network) -> dict[int, list[Split]]:
        """Give each cluster to the lowest node that has all of it below."""
        nodes = sorted(range(shape.root + 1), key=lambda node: shape.clusters[node].bit_count())
        kept = [*self.leaves, *self.clusters]
        holding = supersets([c.side for c in kept], [shape.clusters[node] for node in nodes])
        shown = defaultdict(list)
        for cluster, holders in zip(kept, holding, strict=True):
            shown[nodes[next(members(holders))]].append(cluster)
        return dict(shown)


def kept_clusters(trees: TreeSet, options: NetworkOptions, context: Context) -> KeptClusters:
    forest = written_forest(trees) if options.as_written else rooted_forest(trees, context)
    consensus = Consensus(forest, options.as_written)
    given = AS_WRITTEN if options.as_written and options.threshold is None else options.threshold
    threshold = CANDIDATES[0] if given is None else given
    splits = consensus.supported(threshold, options.runs, context)
    noise = 0
    if given is None:
        candidates = with_one_root(splits, forest) if forest.has_guessed_roots else splits
        splits = without_noise(candidates, consensus)
        threshold = readable_threshold(splits, forest)
        noise = sum(split.percent > threshold for split in set(candidates).difference(splits))
    splits = above(splits, threshold, forest)
    leaves = [split for split in splits if split.side.bit_count() == 1]
    clusters = [split for split in splits if split.side.bit_count() > 1]
    if not clusters and len(trees.taxa) > 2:
        context.note(f"No cluster has support above {threshold:g}%, so the network is a star.")
    elif given is None and len(trees) > 1:
        context.note(
            f"Kept {counted(len(clusters), 'cluster')} with support above {threshold:g}%"
            + (f", leaving out {noise:,} that could be chance" if noise else "")
            + " (--threshold keeps exactly those above a level)."
        )
    return KeptClusters(trees, threshold, leaves, clusters)


def _set_apart(links: Links) -> Links:
    """Put a new node above each that has several parents, to take those edges."""
    parents = Counter(child for _, child in links)
    shift = 1 + max((parent for parent, _ in links), default=0)
    moved = [(parent, child + shift * (parents[child] > 1)) for parent, child in links]
    return moved + [(child + shift, child) for child, count in parents.items() if count > 1]
