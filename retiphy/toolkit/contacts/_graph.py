"""A history laid out for pruning, with a vertex at both ends of every contact.

The tree's nodes keep their numbers, and each contact adds its recipient, then its donor. Last come
vertices that never change: each leaf's words, and one that stands for no words at all.
"""

from typing import NamedTuple

import numpy as np

from retiphy.toolkit import Ints
from retiphy.toolkit.contacts._history import History, Record, Records
from retiphy.toolkit.kernels import step

SHORTEST = 1e-4
VERTEX = np.dtype(
    [
        ("left", "i4"),
        ("right", "i4"),
        ("gate", "i4"),  # says in which meanings `right` descends from it
        ("length", "f4"),  # of the edge above it
        ("plain", "i4"),  # the place of its message without the contact in focus
        ("carried", "i4"),  # and with it; the same place, if that makes no difference
        ("fresh", "i4"),
    ]
)
# Gates. Contact k has two: the meanings that it left alone, and those that it carried.
OPEN, SHUT, FIRST_GATE = 0, 1, 2


class Graph(NamedTuple):
    vertices: Records
    order: Ints  # the vertices in use, youngest first


@step
def lay_out(history: History, graph: Graph, known: Graph) -> int:
    """Return the number of vertices in use. The order of a `known` graph saves sorting anew."""
    nodes, vertices, order = history.nodes, graph.vertices, graph.order
    taxa, nothing = (len(nodes) + 1) // 2, len(vertices) - 1
    count = _sort_by_age(history, order, known.order)
    for vertex in order[:count]:
        index, end = divmod(vertex - len(nodes), 2)
        if vertex < taxa:
            _join(vertices[vertex], nothing - taxa + vertex, nothing, OPEN)
            nodes[vertex].top = vertex
        elif vertex < len(nodes):
            node = nodes[vertex]
            left = _cap(history, graph, node.left, vertex, node.age)
            _join(vertices[vertex], left, _cap(history, graph, node.right, vertex, node.age), OPEN)
            node.top = vertex
        elif end == 0:
            contact, gate = history.contacts[index], FIRST_GATE + 2 * index
            taker = _cap(history, graph, contact.recipient, vertex, contact.age)
            giver = _cap(history, graph, contact.donor, vertex + 1, contact.age)
            _join(vertices[vertex], nothing, taker, gate)
            _join(vertices[vertex + 1], giver, taker, gate + 1)
    vertices[history.whole[0].root].length = 0.0
    return count


@step
def _join(vertex: Record, left: int, right: int, gate: int) -> None:
    vertex.left, vertex.right, vertex.gate = left, right, gate


@step
def _cap(history: History, graph: Graph, edge: int, vertex: int, age: float) -> int:
    """Put a vertex on an edge of the tree, and return the one below it."""
    node = history.nodes[edge]
    below, node.top = node.top, vertex
    graph.vertices[below].length = max(SHORTEST, (age - _age(history, below)) * node.pace)
    return int(below)


@step
def _age(history: History, vertex: int) -> float:
    beyond = vertex - len(history.nodes)
    return float(history.nodes[vertex].age if beyond < 0 else history.contacts[beyond // 2].age)


@step
def _sort_by_age(history: History, order: Ints, known: Ints) -> int:
    """Insertion sort, since one edit moves few vertices. Those not in use stay at the end."""
    taxa = (len(history.nodes) + 1) // 2
    used, count = len(history.nodes) + 2 * history.whole[0].contacts, taxa
    for vertex in known[taxa : used + 2]:
        if vertex < used:
            age, at = _age(history, vertex), count
            while at > taxa and _age(history, order[at - 1]) > age:
                order[at] = order[at - 1]
                at -= 1
            order[at] = vertex
            count += 1
    order[used], order[used + 1] = used, used + 1
    return int(used)
