"""Giving a tree its root."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from retiphy import Tree
from retiphy.core.data import Floats
from retiphy.core.data.masks import as_split, overlap

__all__ = ["at_midpoint", "at_outgroup", "on_edge", "rooted"]

_ROUNDING = 1e-9


def rooted(tree: Tree, outgroup: Iterable[str] = ()) -> Tree:
    """At the outgroup if the tree has any of it; else as it is if rooted; else at the midpoint.

    Args:
        tree: Rooted or not.
        outgroup: Names, which the tree need not have.

    >>> to_newick(rooted(read("(A,B,(C,D));"), ["D"]))
    '(((A,B),C),D);'
    """
    held = [name for name in outgroup if name in tree.position]
    if 0 < len(held) < len(tree.taxa):
        return at_outgroup(tree, held)
    return tree if tree.rooted else at_midpoint(tree)


def at_outgroup(tree: Tree, outgroup: Iterable[str]) -> Tree:
    """Rooted halfway along the edge that best parts the outgroup from the rest.

    Args:
        tree: Rooted or not.
        outgroup: Some of its taxa.

    >>> to_newick(at_outgroup(read("(A,B,C);"), ["C"]))
    '((A,B),C);'
    """
    tree = _unrooted(tree)
    mask, everyone = tree.mask(outgroup), tree.clusters[-1]

    def match(node: int) -> tuple[float, int]:
        cluster = tree.clusters[node]
        best = max(overlap(cluster, mask), overlap(everyone ^ cluster, mask))
        return best, -as_split(cluster, len(tree.taxa))

    return on_edge(tree, max(range(tree.root), key=match), 0.5)


def at_midpoint(tree: Tree) -> Tree:
    """Rooted halfway between the two most distant taxa.

    Args:
        tree: Rooted or not.

    >>> to_newick(at_midpoint(read("(A:1,B:1,C:5);")))
    '((A:1,B:1):2,C:3);'
    """
    if len(tree.taxa) < 2:
        return replace(tree, rooted=True)
    tree = _unrooted(tree)
    spans = np.maximum(tree.spans, 0)
    below, above = _farthest_leaves(tree, spans)
    # On each edge, the point whose farthest leaf is nearest; the best of these is the midpoint.
    height = np.clip((above + spans - below) / 2, 0, spans)[:-1]
    reach = np.maximum(below[:-1] + height, above[:-1] + spans[:-1] - height)
    slack = _ROUNDING * reach.max()
    node = int(np.argmax(reach <= reach.min() + slack))
    if height[node] >= spans[node] - slack:
        return _hung_from(tree, int(tree.parent[node]))
    if height[node] <= slack and node >= len(tree.taxa):
        return _hung_from(tree, node)
    return on_edge(tree, node, height[node] / spans[node])


def on_edge(tree: Tree, node: int, fraction: float) -> Tree:
    """Rooted on the edge above a node.

    Args:
        tree: Rooted or not.
        node: Any but the root.
        fraction: How far up the edge, from 0 to 1.

    >>> to_newick(on_edge(read("(A:1,B:1,C:4);"), 2, 0.25))
    '((A:1,B:1):3,C:1);'
    """
    parent, length = [*tree.parent.tolist(), int(tree.parent[node])], tree.length.tolist()
    length.append(length[node] * (1 - fraction))
    length[node] *= fraction
    parent[node] = new = len(tree.parent)
    return _turned(tree, parent, length, [*tree.support.tolist(), tree.support[node]], new)


def _hung_from(tree: Tree, node: int) -> Tree:
    return _turned(tree, tree.parent.tolist(), tree.length.tolist(), tree.support.tolist(), node)


def _turned(
    tree: Tree, parent: list[int], length: list[float], support: list[float], root: int
) -> Tree:
    """Reverse the edges on the way from the new root to the old."""
    node, edge, edges = root, (-1, np.nan, np.nan), list(range(len(parent)))
    while node >= 0:
        above, reversed_edge = parent[node], (node, length[node], support[node])
        parent[node], length[node], support[node] = edge
        edges[node] = above
        node, edge = above, reversed_edge
    turned = tree.rebuilt(parent, length, support, edges=edges)
    return replace(turned.without_unary_nodes(), rooted=True)


def _unrooted(tree: Tree) -> Tree:
    """Without a root of two children, whose two edges are really one."""
    tree = tree.without_unary_nodes()
    top = tree.children[tree.root]
    return _hung_from(tree, max(top)) if len(top) == 2 < len(tree.taxa) else tree


def _farthest_leaves(tree: Tree, spans: Floats) -> tuple[Floats, Floats]:
    """The farthest leaf below each node, and the farthest from its parent that is not below it."""
    span = spans.tolist()
    below, above = [0.0] * len(span), [-np.inf] * len(span)
    for node, children in enumerate(tree.children):
        below[node] = max((below[child] + span[child] for child in children), default=0.0)
    for node in range(tree.root, len(tree.taxa) - 1, -1):
        ways = [(below[child] + span[child], child) for child in tree.children[node]]
        (best, way), (second, _) = sorted([*ways, (above[node] + span[node], -1)])[:-3:-1]
        for child in tree.children[node]:
            above[child] = second if child == way else best
    return np.array(below), np.array(above)
