"""Files of trees and networks in Newick and extended Newick."""

from dataclasses import replace
from typing import BinaryIO

from retiphy import Data, Edge, InputError, InputFile, Network, Result, Tree, TreeSet, to_newick
from retiphy.plugins.formats.blocks import choose, sort_graphs
from retiphy.toolkit import parse_newick


def read(file: InputFile) -> Data:
    graphs = list(parse_newick(file.text))
    if not graphs:
        raise InputError("the file holds no tree")
    return choose(file, sort_graphs([graphs]))


def write(result: Result[Tree | TreeSet | Network], stream: BinaryIO, _: object) -> None:
    value = result.value
    for graph in value if isinstance(value, TreeSet) else [value]:
        stream.write(f"{to_newick(graph)}\n".encode())


def write_for_dendroscope(result: Result[Network], stream: BinaryIO, _: object) -> None:
    """Many of its versions stop at a second colon, so hybrid edges keep only their lengths."""
    network = result.value
    hybrids = set(network.reticulations)
    edges = (Edge(*edge[:3]) if edge.child in hybrids else edge for edge in network.edges)
    stream.write(f"{to_newick(replace(network, edges=tuple(edges)))}\n".encode())
