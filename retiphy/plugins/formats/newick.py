"""Files of trees and networks in Newick and extended Newick."""

import re
from dataclasses import replace
from typing import BinaryIO

from retiphy import (
    Data,
    Edge,
    InputError,
    InputFile,
    Network,
    Result,
    Transfer,
    Tree,
    TreeSet,
    to_newick,
)
from retiphy.plugins.formats.blocks import choose, sort_graphs
from retiphy.plugins.formats.lines import Line, lines
from retiphy.plugins.formats.triangles import parse_number
from retiphy.toolkit import parse_newick

# SNaQ scores each network. In an .out file, a log follows the best one.
_SNAQ_SCORE = re.compile(r";(?:,? *+with -loglik.*+| *+-Ploglik *+=[\s\S]*+)")
# TreeMix: a weight, perhaps its jackknife estimate, error and p-value, the source and the target.
_MIGRATION = re.compile(r"\s*+([-\d.][-+.\de]*+)(?:\s++[^\s():]++){0,3}+\s++(\S*:\S+)\s++(\S*:\S+)")


def read(file: InputFile) -> Data:
    text, scores = _SNAQ_SCORE.subn(";", file.text)
    if scores:
        file.notes.append("SNaQ does not find the root: the one in the file is arbitrary.")
    rest = lines(text)
    first, second = next(rest, None), next(rest, None)
    if first and second and first.text.endswith(";") and re.match(r"\s*+[-.\d]++\s", second.text):
        return _with_migrations(first, [second, *rest])
    weights: list[float] = []
    graphs = list(parse_newick(text, weights=weights))
    if not graphs:
        raise InputError("the file holds no tree")
    return choose(file, sort_graphs(file, [list(zip(graphs, weights, strict=True))]))


def _with_migrations(first: Line, migrations: list[Line]) -> Network:
    tree, transfers = next(parse_newick(first.text), None), []
    for line in migrations:
        try:
            if not (fields := _MIGRATION.fullmatch(line.text)) or not isinstance(tree, Tree):
                raise InputError("expected a TreeMix migration: its weight, source and target")
            if not 0 <= (share := parse_number(fields[1])) <= 1:
                raise InputError(f"a migration's weight must be from 0 to 1, not {share:g}")
            clades = (next(parse_newick(f"({clade});")).taxa for clade in fields.group(3, 2))
            recipient, donor = map(tree.common_ancestor, clades)
            if tree.root == recipient or recipient == donor:
                raise InputError("a migration needs two branches of the tree")
        except InputError as error:
            raise InputError(error.message, line=line.number) from None
        transfers.append(Transfer(recipient, donor, share))
    assert isinstance(tree, Tree)
    return Network.from_tree(tree, transfers)


def weight_comments(value: Data) -> list[str]:
    """What stands before each tree. Without its weights, a set would say something else."""
    if not isinstance(value, TreeSet):
        return [""]
    return [f"[&W {weight}] " for weight in value.weights.tolist()] or [""] * len(value)


def write(result: Result[Tree | TreeSet | Network], stream: BinaryIO, _: object) -> None:
    value = result.value
    graphs = value.trees if isinstance(value, TreeSet) else [value]
    for weight, graph in zip(weight_comments(value), graphs, strict=True):
        stream.write(f"{weight}{to_newick(graph)}\n".encode())


def write_for_dendroscope(result: Result[Network], stream: BinaryIO, _: object) -> None:
    """Many of its versions stop at a second colon, so hybrid edges keep only their lengths."""
    network = result.value
    hybrids = set(network.reticulations)
    edges = (Edge(*edge[:3]) if edge.child in hybrids else edge for edge in network.edges)
    stream.write(f"{to_newick(replace(network, edges=tuple(edges)))}\n".encode())
