"""From nodes as Newick writes them to a tree or, where tags join them, a network."""

import re
from collections.abc import Callable
from dataclasses import replace
from math import isnan, nan
from typing import Any

import numpy as np

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.limits import MAX_EVENT_NAMES, MAX_NETWORK_SIZE
from retiphy.core.data.graph import Edge, number_nodes
from retiphy.core.data.network import Network
from retiphy.core.data.newick.comments import columns_in
from retiphy.core.data.newick.support import NUMBER, supports_among
from retiphy.core.data.tree import Tree

# The numbers after each colon in turn.
LENGTH, SUPPORT, SHARE = range(3)

_TAG = re.compile(r"(#?)#([A-Za-z]*)(\d{1,9})$")


class Node:
    __slots__ = (
        "awaits_number",
        "colons",
        "comments",
        "is_leaf",
        "label",
        "numbers",
        "parent",
        "quoted",
        "suffix",
        "title",
    )

    def __init__(self, parent: int) -> None:
        self.parent = parent
        self.is_leaf = True
        self.label = ""
        self.quoted = False
        # What follows a quoted label, where only a tag may stand.
        self.suffix = ""
        # What precedes the root's bracket, where ape puts the name of a tree.
        self.title = ""
        self.numbers = [nan, nan, nan]
        self.colons = 0
        self.comments = ""
        self.awaits_number = False


def build(nodes: list[Node], rooted: bool | None, rename: Callable[[str], str]) -> Tree | Network:
    hybrids = _hybrids(nodes)
    repeats = {index for places in hybrids for index in places[1:]}
    leaves, labels = dict[int, str](), dict[int, str]()
    for index, node in enumerate(nodes):
        if not node.is_leaf:
            if not node.quoted and NUMBER.fullmatch(node.label):
                node.numbers[SUPPORT] = float(node.label)
            elif node.label:
                labels[index] = node.label
        elif index not in repeats:
            if not node.label:
                raise InputError(f"leaf {len(leaves) + 1} of the tree has no name")
            leaves[index] = rename(node.label + node.suffix)
    for index, support in supports_among(labels).items():
        if isnan(nodes[index].numbers[SUPPORT]):
            nodes[index].numbers[SUPPORT] = support
    if hybrids:
        return _network(nodes, leaves, hybrids)
    parent = [node.parent for node in nodes]
    length, supports, _ = zip(*(node.numbers for node in nodes), strict=True)
    rooted = parent.count(0) == 2 if rooted is None else rooted
    number = number_nodes(zip(parent[1:], range(1, len(nodes)), strict=True), list(leaves))
    old = list(number)
    return Tree(
        np.array([number.get(parent[node], -1) for node in old]),
        np.array(length)[old],
        np.array(supports)[old],
        {number[node]: label for node, label in labels.items()},
        rooted,
        nodes[0].title,
        taxa=tuple(leaves.values()),
        **_annotations(nodes, number),
    )


def _annotations(nodes: list[Node], number: dict[int, int]) -> dict[str, Any]:
    comments = {new: text for old, new in number.items() if (text := nodes[old].comments)}
    of_nodes, of_edges = columns_in(comments) if comments else (None, None)
    return {"annotations": of_nodes or {}, "edge_annotations": of_edges or {}}


def _hybrids(nodes: list[Node]) -> list[list[int]]:
    """The places of each reticulation, in the order of the tags, which leave the labels.

    The place with the descendants comes first. `Sample#1` and `Other#1` are merely names.
    """
    tagged: dict[tuple[int, str], dict[int, str]] = {}
    for index, node in enumerate(nodes):
        written = node.suffix if node.quoted else node.label
        if tag := "#" in written and _TAG.search(written):
            name = node.label if node.quoted else written[: tag.start()].rstrip()
            tagged.setdefault((int(tag[3]), tag[2]), {})[index] = name
    hybrids = []
    for (number, letters), names in sorted(tagged.items()):
        inner = [index for index in names if not nodes[index].is_leaf]
        leaf_names = {name for index, name in names.items() if nodes[index].is_leaf}
        if not letters and len(leaf_names - {""}) > 1:
            continue
        if len(names) == 1 and leaf_names == {""}:
            raise InputError(f"the reticulation #{letters}{number} occurs only once")
        if len(names) == 1 or (not letters and not leaf_names):
            continue
        if len(inner) > 1 or len(leaf_names - {""}) > 1:
            raise InputError(f"the reticulation #{letters}{number} has descendants in two places")
        for index, name in names.items():
            nodes[index].label, nodes[index].suffix = name, ""
        hybrids.append(sorted(names, key=lambda index: (nodes[index].is_leaf, not names[index])))
    return hybrids


def _network(nodes: list[Node], leaves: dict[int, str], hybrids: list[list[int]]) -> Network:
    if len(leaves) * (len(nodes) - len(leaves)) > MAX_NETWORK_SIZE:
        raise InputError(
            f"a network's taxa times its other nodes may not pass {MAX_NETWORK_SIZE:,}"
        )
    if len(leaves) * len(hybrids) > MAX_EVENT_NAMES:
        raise InputError(
            f"a network's taxa times its reticulations may not pass {MAX_EVENT_NAMES:,}"
        )
    joined = {index for places in hybrids for index in places}
    edges = [
        Edge(node.parent, index, node.numbers[LENGTH], nan, node.numbers[SUPPORT])
        for index, node in enumerate(nodes)
        if index and index not in joined
    ]
    for places in hybrids:
        if 0 in places:
            raise InputError("the root is its own descendant")
        shares = [nodes[index].numbers[SHARE] for index in places]
        if sum(map(isnan, shares)) == 1:
            rest = round(1 - sum(share for share in shares if not isnan(share)), 15)
            shares = [rest if isnan(share) else share for share in shares]
        for index, share in zip(places, shares, strict=True):
            length, support, _ = nodes[index].numbers
            edges.append(Edge(nodes[index].parent, places[0], length, share, support))
    network = Network.from_edges(edges, leaves)
    number = number_nodes(((edge.parent, edge.child) for edge in edges), list(leaves))
    rank = {number.get(places[0]): index for index, places in enumerate(hybrids)}
    events = tuple(sorted(network.events, key=lambda event: rank[event.node]))
    return replace(network, events=events, **_annotations(nodes, number))
