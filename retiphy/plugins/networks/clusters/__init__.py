"""Networks from the clusters and splits of a set of trees."""

from functools import partial

from retiphy import Data, Method, Network, SplitSystem, TreeSet, hookimpl
from retiphy.plugins.networks.clusters.options import (
    MOST_SPLITS,
    OVERSAMPLING,
    NetworkOptions,
    SplitOptions,
    TreeSetOptions,
)
from retiphy.toolkit import parts_of

COMPARE_UP_TO = 1_000

_Z_CLOSURE = (
    "Huson, Dezulian, Klöpper and Steel 2004. Phylogenetic super-networks from partial trees. "
    "IEEE/ACM Transactions on Computational Biology and Bioinformatics 1: 151-158."
)
_CONSENSUS = (
    "Holland and Moulton 2003. Consensus networks: a method for visualising incompatibilities in "
    "collections of trees. WABI 2003: 165-176."
)
_GALLED = (
    "Huson, Rupp, Berry, Gambette and Paul 2009. Computing galled networks from real data. "
    "Bioinformatics 25: i85-i93."
)
_CLUSTER = (
    "Huson and Rupp 2008. Summarizing multiple gene trees using cluster networks. "
    "WABI 2008: 296-305."
)
_CASS = (
    "van Iersel, Kelk, Rupp and Huson 2010. Phylogenetic networks do not need to be complex: using "
    "fewer reticulations to represent conflicting clusters. Bioinformatics 26: i124-i131."
)


def _memory(trees: TreeSet, options: TreeSetOptions) -> float:
    """Each edge as Python objects, and each run's completed splits, held about three times over.

    The kept splits, of which a threshold allows only so many, take a few bits for each pair.
    """
    leaves, row = sum(len(tree.taxa) for tree in trees), len(trees.taxa) / 8 + 8
    runs = options.runs * (OVERSAMPLING if options.as_written else 1)
    if leaves == len(trees) * len(trees.taxa):
        runs = 0
    threshold = 10 if options.threshold is None else max(options.threshold, 1e-3)
    kept = min(MOST_SPLITS, leaves, 100 * len(trees.taxa) / threshold)
    return 50e6 + leaves * (1_000 + (10 + 3 * runs) * row) + kept**2


def _is_trees(data: Data) -> bool:
    return any(isinstance(part, TreeSet) for part in parts_of(data))


@hookimpl
def retiphy_methods() -> list[Method]:
    method = partial(Method, takes=TreeSet, memory=_memory, compare_up_to=0)
    splits = partial(method, gives=SplitSystem, options=SplitOptions)
    network = partial(method, gives=Network, options=NetworkOptions)
    return [
        splits(
            "z-closure",
            "A split network from trees whose taxa may differ (a supernetwork).",
            run=f"{__name__}.unrooted:z_closure",
            citation=_Z_CLOSURE,
            compare_up_to=COMPARE_UP_TO,
            compare_if=_is_trees,
            description="The trees' partial splits were combined into a supernetwork by Z-closure.",
        ),
        splits(
            "consensus-network",
            "A split network of the splits that many trees share.",
            run=f"{__name__}.unrooted:consensus_network",
            citation=_CONSENSUS,
            description="The splits that many trees share were drawn as a consensus network.",
        ),
        network(
            "galled",
            "A galled network that displays the trees' clusters with the fewest reticulations.",
            run=f"{__name__}.rooted:galled",
            citation=_GALLED,
            compare_up_to=COMPARE_UP_TO,
            description="A galled network was sought that displays the trees' clusters with the "
            "fewest reticulations.",
        ),
        network(
            "cluster-network",
            "A network with one edge for each cluster of the trees.",
            run=f"{__name__}.rooted:cluster_network",
            citation=_CLUSTER,
            description="The trees' clusters were drawn as a cluster network.",
        ),
        network(
            "level-k",
            "A network of low level that displays the trees' clusters (Cass).",
            run=f"{__name__}.rooted:level_k",
            citation=_CASS,
            description="A network of low level that displays the trees' clusters was built by "
            "the Cass algorithm.",
        ),
    ]
