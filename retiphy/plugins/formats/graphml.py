"""GraphML, for general graph programs."""

import re
from collections.abc import Mapping, Sequence
from typing import BinaryIO
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from retiphy import Network, Result, SplitSystem, Tree
from retiphy.toolkit.splits import split_graph

Attributes = dict[str, str | float | bool]
Graph = tuple[list[Attributes], list[tuple[int, int, Attributes]]]

_TYPES = {str: "string", float: "double", int: "int", bool: "boolean"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(result: Result[Tree | Network | SplitSystem], stream: BinaryIO, _: object) -> None:
    value = result.value
    if isinstance(value, SplitSystem):
        nodes, edges = _split_network(value)
    else:
        nodes, edges = _tree(value) if isinstance(value, Tree) else _network(value)
    for node in nodes:
        if node.get("taxon") in result.groups:
            node["group"] = result.groups[str(node["taxon"])]
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    _declare(root, "node", nodes)
    _declare(root, "edge", [attributes for _, _, attributes in edges])
    directed = isinstance(value, Network) or (isinstance(value, Tree) and value.rooted)
    graph = SubElement(root, "graph", edgedefault="directed" if directed else "undirected")
    for index, attributes in enumerate(nodes):
        _describe(SubElement(graph, "node", id=f"n{index}"), attributes)
    for source, target, attributes in edges:
        _describe(SubElement(graph, "edge", source=f"n{source}", target=f"n{target}"), attributes)
    indent(root)
    ElementTree(root).write(stream, encoding="utf-8", xml_declaration=True)


def _nodes(taxa: Sequence[str], count: int) -> list[Attributes]:
    leaves: list[Attributes] = [{"label": name, "taxon": name} for name in taxa]
    return leaves + [{} for _ in range(count - len(taxa))]


def _tree(tree: Tree) -> Graph:
    nodes = _nodes(tree.taxa, len(tree.parent))
    for node, label in tree.labels.items():
        nodes[node].setdefault("label", label)
    above = zip(
        tree.parent[:-1].tolist(), tree.length.tolist(), tree.support.tolist(), strict=False
    )
    return nodes, [
        (parent, node, {"length": length, "support": support})
        for node, (parent, length, support) in enumerate(above)
    ]


def _network(network: Network) -> Graph:
    return _nodes(network.taxa, network.root + 1), [
        (
            parent,
            child,
            {"length": length, "share": share, "support": support, "backbone": not rank},
        )
        for edges in network.incoming
        for rank, (parent, child, length, share, support) in enumerate(edges)
    ]


def _split_network(system: SplitSystem) -> Graph:
    """A taxon that shares its place with another gets a node of its own, at no distance."""
    graph = split_graph(system)
    nodes: list[Attributes] = [{"x": x, "y": y} for x, y in graph.coordinates.tolist()]
    weights, support = system.weights.tolist(), system.support.tolist()
    edges: list[tuple[int, int, Attributes]] = [
        (near, far, {"length": weights[split], "support": support[split], "split": split + 1})
        for (near, far), split in zip(graph.edges.tolist(), graph.edge_split.tolist(), strict=True)
    ]
    for name, node in zip(system.taxa, graph.taxon_node.tolist(), strict=True):
        if "taxon" in nodes[node]:
            edges.append((node, len(nodes), {"length": 0.0}))
            nodes.append(nodes[node] | {"label": name, "taxon": name})
        else:
            nodes[node] |= {"label": name, "taxon": name}
    return nodes, edges


def _declare(root: Element, owner: str, described: Sequence[Attributes]) -> None:
    kinds = {name: type(value) for item in described for name, value in _given(item).items()}
    for name, kind in kinds.items():
        key = {"id": name, "for": owner, "attr.name": name, "attr.type": _TYPES[kind]}
        SubElement(root, "key", key)


def _describe(element: Element, attributes: Attributes) -> None:
    for name, value in _given(attributes).items():
        text = _NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else str(value).lower()
        SubElement(element, "data", key=name).text = text


def _given(attributes: Attributes) -> Mapping[str, str | float | bool]:
    return {name: value for name, value in attributes.items() if value == value}
