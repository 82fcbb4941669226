"""Trees to and from DendroPy and ete3, which are optional. Depth is no obstacle."""

from collections.abc import Callable, Iterable, Iterator
from math import isnan, nan
from typing import Any

from retiphy.core.basics.errors import optional_library
from retiphy.core.data import Tree, TreeSet
from retiphy.core.data.base import present
from retiphy.core.data.newick.support import NUMBER, supports_among


def to_dendropy(tree: Tree | Iterable[Tree], taxon_namespace: Any = None) -> Any:
    """A `dendropy.Tree` with support as node labels or, for several, a `dendropy.TreeList`.

    Args:
        tree: A `Tree`, or several.
        taxon_namespace: DendroPy's, to share with other trees; by default, a new one.

    >>> len(to_dendropy(read("((A,B),C);")).leaf_nodes())
    3
    """
    dendropy = optional_library("dendropy")
    if taxon_namespace is None:
        taxon_namespace = dendropy.TaxonNamespace(is_case_sensitive=True)
    if not isinstance(tree, Tree):
        trees = [to_dendropy(one, taxon_namespace) for one in tree]
        return dendropy.TreeList(trees, taxon_namespace=taxon_namespace)
    known = {taxon.label: taxon for taxon in taxon_namespace}
    taxa = [known.get(name) or taxon_namespace.new_taxon(name) for name in tree.taxa]
    # The tree gets its root while that is bare: DendroPy walks whatever it is given.
    converted = dendropy.Tree(taxon_namespace=taxon_namespace, label=tree.name or None)
    converted.is_rooted = tree.rooted
    for index, node in _grown(tree, converted.seed_node, lambda above: above.new_child()):
        node.edge.length = present(tree.length[index])
        if index < len(taxa):
            node.taxon = taxa[index]
        elif (support := present(tree.support[index])) is not None or index in tree.labels:
            node.label = tree.labels.get(index, str(support))
    return converted


def from_dendropy(tree: Any) -> Tree | TreeSet:
    """A `Tree` or, from a list of them, a `TreeSet`. A number as an inner label is support.

    Args:
        tree: A `dendropy.Tree`, or several.

    >>> from_dendropy(to_dendropy(read("((A,B),C);")))
    <Tree: 3 taxa>
    """
    if hasattr(tree, "seed_node"):
        return _from_dendropy(tree)
    return TreeSet(tuple(map(_from_dendropy, tree)))


def _from_dendropy(tree: Any) -> Tree:
    nodes, parent = _flattened(tree.seed_node, lambda node: node.child_nodes())
    names = [(node.label if node.taxon is None else node.taxon.label) or "" for node in nodes]
    length = [nan if node.edge.length is None else node.edge.length for node in nodes]
    return _tree(parent, names, length, [nan] * len(nodes), tree.is_rooted, tree.label or "")


def to_ete3(tree: Tree) -> Any:
    """An `ete3.Tree`. It has no absent values: such a length or support becomes its default, 1.

    Args:
        tree: A `Tree`.

    >>> to_ete3(read("((A,B),C);")).get_leaf_names()
    ['A', 'B', 'C']
    """
    root = optional_library("ete3").Tree(dist=0)
    for index, node in _grown(tree, root, lambda above: above.add_child()):
        node.name = tree.taxa[index] if index < len(tree.taxa) else tree.labels.get(index, "")
        node.dist = node.dist if isnan(tree.length[index]) else tree.length[index]
        node.support = node.support if isnan(tree.support[index]) else tree.support[index]
    return root


def from_ete3(tree: Any) -> Tree:
    """From an `ete3.Tree`. Where all support is at its default, 1, there is none.

    Args:
        tree: The root of one.

    >>> from_ete3(to_ete3(read("((A,B),C);")))
    <Tree: 3 taxa>
    """
    nodes, parent = _flattened(tree, lambda node: node.children)
    support = [node.support if node.children and node is not tree else nan for node in nodes]
    if not any(abs(value - 1) > 0 for value in support):
        support = [nan] * len(nodes)
    length = [tree.dist or nan, *(node.dist for node in nodes[1:])]
    return _tree(parent, [node.name or "" for node in nodes], length, support, None, "")


def _grown(tree: Tree, root: Any, sprout: Callable[[Any], Any]) -> Iterator[tuple[int, Any]]:
    """Each node's number, with the other library's node for it."""
    pending = [(tree.root, root)]
    while pending:
        index, node = pending.pop()
        yield index, node
        pending += [(child, sprout(node)) for child in tree.children[index]]


def _flattened(root: Any, children: Callable[[Any], Iterable[Any]]) -> tuple[list[Any], list[int]]:
    """The nodes with their leaves from left to right, and the position of each one's parent."""
    nodes: list[Any] = []
    parent, pending = [], [(root, -1)]
    while pending:
        node, above = pending.pop()
        pending += [(child, len(nodes)) for child in reversed(list(children(node)))]
        nodes.append(node)
        parent.append(above)
    return nodes, parent


def _tree(
    parent: list[int],
    names: list[str],
    length: list[float],
    support: list[float],
    rooted: bool | None,
    name: str,
) -> Tree:
    inner, labels = set(parent) - {-1}, {}
    for node in inner:
        if NUMBER.fullmatch(names[node]):
            support[node] = float(names[node])
        elif names[node]:
            labels[node] = names[node]
    for node, value in supports_among(labels).items():
        support[node] = value
    leaves = {node: text for node, text in enumerate(names) if node not in inner}
    rooted = parent.count(0) == 2 if rooted is None else rooted
    return Tree.from_parents(parent, leaves, length, support, labels, rooted=rooted, name=name)
