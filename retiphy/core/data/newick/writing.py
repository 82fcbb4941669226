"""Trees and networks as one line of text."""

import re
from collections.abc import Mapping
from math import isnan, nan

from retiphy.core.data.graph import Columns, Edge
from retiphy.core.data.network import Network
from retiphy.core.data.newick.comments import BEAST_NAMES, to_comment
from retiphy.core.data.newick.support import NUMBER, supports_among
from retiphy.core.data.tree import Tree

_PLAIN = re.compile(r"[^\s()\[\]{}'\":;,#=\\]+")


def quote(name: str) -> str:
    plain = _PLAIN.fullmatch(name) and name.isprintable()
    return name if plain else "'" + name.replace("'", "''") + "'"


def hybrid_tags(network: Network) -> dict[int, int]:
    """The k of each reticulation's #Hk. They follow the order of the events.

    Args:
        network: The network that is to be written.

    >>> list(hybrid_tags(read("((A,(B)#H7),(#H7,C));")).values())
    [1]
    """
    reticulations = network.reticulations
    known = set(reticulations)
    nodes = [event.node for event in network.events if event.node in known]
    return {node: k for k, node in enumerate(dict.fromkeys([*nodes, *reticulations]), 1)}


def to_newick(
    graph: Tree | Network, names: Mapping[str, str] | None = None, *, comments: bool = False
) -> str:
    """One line, with support as node labels and shares in the third field of a hybrid edge.

    Args:
        graph: A tree or a network.
        names: The text to write for each taxon, in place of its quoted name.
        comments: Whether to write annotations, as FigTree reads them.

    >>> to_newick(read("(('Old Irish',Manx),Welsh);"))
    "(('Old Irish',Manx),Welsh);"
    """
    leaves = [names[taxon] if names else quote(taxon) for taxon in graph.taxa]
    labels, tags = (graph.labels, {}) if isinstance(graph, Tree) else ({}, hybrid_tags(graph))
    main, below = _edges(graph)
    implied = supports_among(labels)
    of_nodes, of_edges = _columns(graph, main) if comments else ({}, {})
    pieces: list[str] = []
    pending: list[Edge | str] = [";", main[-1]]
    while pending:
        edge = pending.pop()
        if isinstance(edge, str):
            pieces.append(edge)
            continue
        node = edge.child
        note = edge_note = ""
        if (of_nodes or of_edges) and edge is main[node]:
            values, of_edge = (
                {k: c[node] for k, c in cs.items() if node in c} for cs in (of_nodes, of_edges)
            )
            note = to_comment(values | of_edge if isnan(edge.length) else values)
            edge_note = "" if isnan(edge.length) else to_comment(of_edge)
        if node in tags:
            numbers = f":{edge_note}{_text(edge.length)}:{_text(edge.support)}:{_text(edge.share)}"
            suffix = f"#H{tags[node]}{note}{numbers.rstrip(':')}"
        else:
            label = labels.get(node, "")
            label = "" if node < len(leaves) else _label(label, edge.support, implied.get(node))
            if comments and label.isdigit():
                label += ".0"  # BEAST takes a whole number for the node's own.
            suffix = (
                label + note + ("" if isnan(edge.length) else f":{edge_note}{_text(edge.length)}")
            )
        if edge is not main[node]:
            pieces.append(suffix)
        elif node < len(leaves):
            pieces.append(leaves[node] + suffix)
        else:
            pieces.append("(")
            pending.append(")" + suffix)
            for child in reversed(below[node]):
                pending += child, ","
            pending.pop()
    return "".join(pieces)


def _edges(graph: Tree | Network) -> tuple[list[Edge], list[list[Edge]]]:
    """For each node, its main edge, and the edges out of it in the order of their leaves."""
    if isinstance(graph, Tree):
        fields = graph.parent.tolist(), graph.length.tolist(), graph.support.tolist()
        main = [
            Edge(parent, node, length, nan, support)
            for node, (parent, length, support) in enumerate(zip(*fields, strict=True))
        ]
        return main, [[main[child] for child in children] for children in graph.children]
    # Copies, so that a main edge is told from an equal one beside it.
    incoming = [[Edge(*edge) for edge in edges] for edges in graph.incoming[:-1]]
    between: dict[tuple[int, int], list[Edge]] = {}
    for edges in incoming:
        for edge in edges:
            between.setdefault(edge[:2], []).append(edge)
    below = [
        [edge for child in dict.fromkeys(children) for edge in between[node, child]]
        for node, children in enumerate(graph.children)
    ]
    return [*(edges[0] for edges in incoming), Edge(-1, graph.root)], below


def _columns(graph: Tree | Network, main: list[Edge]) -> tuple[Columns, Columns]:
    """Under BEAST's names. The support of a dated tree is a posterior probability."""
    of_nodes, of_edges = dict(graph.annotations), dict(graph.edge_annotations)
    if "age" in of_nodes:
        supports = {edge.child: edge.support for edge in main if edge.support <= 1}
        of_nodes["posterior"] = of_edges.pop("posterior", supports)
    for ours, theirs in BEAST_NAMES.items():
        if ours in of_nodes:
            of_nodes[theirs] = of_nodes.pop(ours)
    return of_nodes, of_edges


def _label(label: str, support: float, implied: float | None) -> str:
    """`implied` is the support that a reader would take from the label itself."""
    if not label:
        return _text(support)
    label = f"'{label}'" if NUMBER.fullmatch(label) else quote(label)
    return label + ("" if isnan(support) or support == implied else f"[&support={_text(support)}]")


def _text(number: float) -> str:
    return "" if isnan(number) else repr(float(number)).removesuffix(".0")
