"""What trees and networks share: one way to number nodes, and the sums that it makes easy.

Leaves are nodes 0 to n - 1, in the order of the taxa. Every other node comes after its children,
so counting up visits children first, counting down parents first, and the root is last.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan
from typing import Any, NamedTuple, Self, TypeVar, cast

import numpy as np

from retiphy.core.basics.errors import InvalidData
from retiphy.core.data.base import Data, Floats

Node = TypeVar("Node", bound=Hashable)
Columns = Mapping[str, Mapping[int, Any]]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph(Data):
    """A tree or a network. Its columns run from a node to a value that JSON can hold."""

    _shows_figure = True
    # About the node itself, such as its age.
    annotations: Columns = field(default_factory=dict)
    # About the (main) edge above the node, such as a concordance factor.
    edge_annotations: Columns = field(default_factory=dict)

    def annotated_like(
        self, other: "Graph", nodes: Mapping[int, int], edges: Mapping[int, int] | None = None
    ) -> Self:
        """With the other's columns. `nodes` and `edges` give this graph's node for each of its."""
        if not (other.annotations or other.edge_annotations or other.attributes):
            return self
        return self._unchecked(
            attributes=other.attributes,
            annotations=_moved(other.annotations, nodes),
            edge_annotations=_moved(other.edge_annotations, nodes if edges is None else edges),
        )


def _moved(columns: Columns, number: Mapping[int, int]) -> Columns:
    """Where two nodes become one, the lower one's value stays."""
    if hasattr(columns, "moved"):  # A file's comments, which stay unparsed.
        return cast(Columns, columns.moved(number))
    return {
        column: {number[v]: values[v] for v in sorted(values, reverse=True) if v in number}
        for column, values in columns.items()
    }


def number_nodes(links: Iterable[tuple[Node, Node]], leaves: Sequence[Node]) -> dict[Node, int]:
    """Number the leaves and their ancestors, given (parent, child) pairs.

    A node is numbered as soon as its last child is, taking the leaves in order, so that a tree's
    numbering depends on its shape and the order of its leaves alone.
    """
    parents: dict[Node, list[Node]] = {}
    for parent, child in links:
        parents.setdefault(child, []).append(parent)
    waiting: dict[Node, int] = {}
    reached = list(leaves)
    for node in reached:
        for parent in parents.get(node, ()):
            if parent not in waiting:
                reached.append(parent)
            waiting[parent] = waiting.get(parent, 0) + 1
    if any(leaf in waiting for leaf in leaves):
        raise InvalidData("a taxon has descendants")
    number = {leaf: index for index, leaf in enumerate(leaves)}
    for leaf in leaves:
        ready = [leaf]
        while ready:
            for parent in parents.get(ready.pop(), ()):
                waiting[parent] -= 1
                if not waiting[parent]:
                    number[parent] = len(number)
                    ready.append(parent)
    if len(number) < len(reached):
        raise InvalidData("a node is its own ancestor")
    return number


def in_leaf_order(children: list[list[int]]) -> list[list[int]]:
    """Sort each node's children, in place, by the first leaf that each reaches."""
    first: list[int] = []
    for node, below in enumerate(children):
        below.sort(key=first.__getitem__)
        first.append(first[below[0]] if below else node)
    return children


def expected_distances(
    incoming: Mapping[int, Sequence[tuple[int, float, float]]], leaves: int
) -> Floats:
    """Path lengths between leaves, averaged over the choice of one parent for each node.

    `incoming` gives (parent, length, share) for each edge into each node but the root.
    """
    size = len(incoming) + 1
    between = np.zeros((size, size))
    for node in range(size - 2, -1, -1):
        above = slice(node + 1, size)
        for parent, length, share in incoming[node]:
            between[node, above] += share * (between[parent, above] + length)
        between[above, node] = between[node, above]
    return between[:leaves, :leaves].copy()


class Edge(NamedTuple):
    """An edge of a network. NaN stands for a number that is absent.

    Args:
        parent, child: The nodes at its ends.
        length: Its length.
        share: How much of a reticulation comes by this edge, from 0 to 1.
        support: From 0 to 1.

    >>> Edge(parent=2, child=0, length=1.5).share
    nan
    """

    parent: int
    child: int
    length: float = nan
    share: float = nan
    support: float = nan
