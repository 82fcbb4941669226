"""Plain, slow definitions to hold the fast code to, and small inputs."""

from itertools import combinations, product

import networkx as nx
import numpy as np

from retiphy import Tree, TreeSet
from retiphy.core.data.newick import parse_newick as parse
from tests.samples import random_tree


def trees_of(*lines):
    return TreeSet(tuple(parse("".join(lines))))


def trees_with(clusters, taxa):
    """One rooted tree for each cluster, which resolves nothing else."""
    trees = []
    for cluster in clusters:
        parent = [len(taxa) + (name not in cluster) for name in taxa] + [len(taxa) + 1, -1]
        trees.append(Tree(np.array(parent), rooted=True, taxa=tuple(taxa)))
    return TreeSet(tuple(trees))


def moved_trees(leaves, count, seed, swaps=1, missing=0):
    """Copies of a random tree, each with some taxa swapped and some left out."""
    rng, source = np.random.default_rng(seed), random_tree(leaves, seed)
    trees = []
    for _ in range(count):
        taxa = list(source.taxa)
        for first, second in rng.integers(leaves, size=(swaps, 2)):
            taxa[first], taxa[second] = taxa[second], taxa[first]
        tree = Tree(source.parent, source.length, rooted=True, taxa=tuple(taxa))
        trees.append(tree.select(rng.permutation(taxa)[missing:].tolist()))
    return TreeSet(tuple(trees))


def kept(network):
    return {frozenset(cluster["taxa"]) for cluster in network.details["clusters"]}


def clusters_of(graph):
    """A tree's or network's clusters, without the trivial ones."""
    found = {frozenset(graph.names(mask)) for mask in graph.clusters}
    return {cluster for cluster in found if 1 < len(cluster) < len(graph.taxa)}


def digraph(network):
    return nx.DiGraph([(edge.parent, edge.child) for edge in network.edges])


def blobs(network):
    graph = digraph(network)
    return [graph.subgraph(nodes) for nodes in nx.biconnected_components(graph.to_undirected())]


def level(network):
    return max(len(blob.edges) - len(blob) + 1 for blob in blobs(network))


def reticulation_number(network):
    return len(network.edges) - network.root


def displayed(network):
    """The clusters of every choice of one parent for each reticulation, a blob at a time."""
    found = set()
    for blob in blobs(network):
        nodes = sorted(blob)
        own = dict.fromkeys(nodes, 0)
        for node in nodes:
            outside = [child for child in network.children[node] if child not in blob]
            for child in outside:
                own[node] |= network.clusters[child]
            own[node] = own[node] if network.children[node] else 1 << node
        for choice in product(*(list(blob.predecessors(node)) for node in nodes[:-1])):
            below = own.copy()
            for node, parent in zip(nodes[:-1], choice, strict=True):
                below[parent] |= below[node]
                found.add(below[node])
    return {frozenset(network.names(mask)) for mask in found}


def is_galled(network):
    """Whether tree edges alone join the parents of each reticulation."""
    graph = digraph(network)
    forest = nx.Graph([edge for edge in graph.edges if graph.in_degree(edge[1]) == 1])
    forest.add_nodes_from(graph)
    return all(
        nx.has_path(forest, first, second)
        for node in network.reticulations
        for first, second in combinations(graph.predecessors(node), 2)
    )


def conflict(first, second):
    return bool(first & second and first - second and second - first)


def fewest_removals(clusters):
    """For each connected set of conflicts, all smallest sets of inseparable groups that end it."""
    graph = nx.Graph([pair for pair in combinations(clusters, 2) if conflict(*pair)])
    answers = []
    for tangle in nx.connected_components(graph):
        groups = {}
        for taxon in frozenset().union(*tangle):
            groups.setdefault(frozenset(c for c in tangle if taxon in c), set()).add(taxon)
        for size in range(len(groups)):
            found = {
                frozenset(chosen)
                for chosen in combinations(map(frozenset, groups.values()), size)
                if not any(
                    conflict(a.difference(*chosen), b.difference(*chosen))
                    for a, b in graph.edges(tangle)
                )
            }
            if found:
                answers.append(found)
                break
    return answers
