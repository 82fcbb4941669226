"""One dated family tree with contacts between its lineages, and the edits that it allows.

Ages are in replacements a meaning. Leaves come first, and edge v is the one above node v.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit.kernels import step

Records = NDArray[Any]
# In annotations; a record has its fields as attributes only in compiled code.
Record = Any
NODE = np.dtype(
    [
        ("parent", "i8"),
        ("left", "i8"),
        ("right", "i8"),
        ("size", "i8"),  # leaves below it
        ("side", "i8"),  # of the root, where an outgroup fixes that
        ("top", "i8"),  # the highest vertex on its edge, while a graph is laid out
        ("age", "f8"),
        ("pace", "f8"),  # its edge's rate of replacement
        ("log_pace", "f8"),
    ]
)
# Each end is the lineage that leads to a leaf, so that no edit of the tree leaves it dangling.
CONTACT = np.dtype(
    [
        ("taker", "i8"),
        ("giver", "i8"),
        ("recipient", "i8"),  # the edges of those two lineages at that age
        ("donor", "i8"),
        ("age", "f8"),
        ("density", "f8"),  # the log of its prior
    ]
)
WHOLE = np.dtype([("root", "i8"), ("contacts", "i8")])
BOTH_SIDES = 2


class History(NamedTuple):
    nodes: Records
    contacts: Records  # with room to spare
    whole: Records  # one record


@step
def copy(source: History, target: History) -> None:
    for node in range(len(source.nodes)):
        target.nodes[node] = source.nodes[node]
    for contact in range(source.whole[0].contacts):
        target.contacts[contact] = source.contacts[contact]
    target.whole[0] = source.whole[0]


@step
def same_tree(first: Records, second: Records) -> bool:
    same = True
    for index in range(len(first)):
        one, other = first[index], second[index]
        same &= (one.parent == other.parent) & (one.age == other.age) & (one.pace == other.pace)
    return same


@step
def lineage(nodes: Records, node: int, age: float) -> int:
    """The edge that leads to `node` at that age."""
    while nodes[node].parent >= 0 and nodes[nodes[node].parent].age <= age:
        node = nodes[node].parent
    return node


@step
def sister(nodes: Records, node: int) -> int:
    above = nodes[nodes[node].parent]
    return int(above.left + above.right - node)


@step
def duration(nodes: Records, node: int) -> float:
    parent = nodes[node].parent
    return float(nodes[parent].age - nodes[node].age) if parent >= 0 else 0.0


@step
def coexistence(nodes: Records, first: int, second: int) -> tuple[float, float]:
    """The youngest and the oldest age that two edges share."""
    one, other = nodes[first], nodes[second]
    return max(one.age, other.age), min(nodes[one.parent].age, nodes[other.parent].age)


@step
def parting(nodes: Records, first: int, second: int) -> float:
    """The age of the last common ancestor."""
    while first != second:
        if nodes[first].size < nodes[second].size:
            first = nodes[first].parent
        else:
            second = nodes[second].parent
    return float(nodes[first].age)


@step
def any_leaf(nodes: Records, node: int) -> int:
    rank = int(np.random.random() * nodes[node].size)
    while nodes[node].size > 1:
        left = nodes[node].left
        if rank < nodes[left].size:
            node = left
        else:
            rank, node = rank - nodes[left].size, nodes[node].right
    return node


@step
def prune(history: History, clade: int) -> int:
    """Cut a clade off, with the node that joined it, and return its former sister."""
    nodes = history.nodes
    other = sister(nodes, clade)
    _replace(history, nodes[clade].parent, other, -nodes[clade].size)
    return other


@step
def graft(history: History, clade: int, target: int, age: float) -> None:
    nodes = history.nodes
    joint = nodes[clade].parent
    _replace(history, target, joint, nodes[clade].size)
    nodes[target].parent = joint
    nodes[joint].left, nodes[joint].right = min(clade, target), max(clade, target)
    nodes[joint].size, nodes[joint].age = nodes[clade].size + nodes[target].size, age


@step
def _replace(history: History, old: int, new: int, more_leaves: int) -> None:
    nodes = history.nodes
    parent = nodes[new].parent = nodes[old].parent
    if parent < 0:
        history.whole[0].root = new
    else:
        other = sister(nodes, old)
        nodes[parent].left, nodes[parent].right = min(new, other), max(new, other)
    while parent >= 0:
        nodes[parent].size += more_leaves
        parent = nodes[parent].parent
