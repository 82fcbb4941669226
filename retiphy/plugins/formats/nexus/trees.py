"""The TREES block, which may also hold networks in extended Newick, and PhyloNet's NETWORKS."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from retiphy import InputError, Network, Tree, TreeSet, to_newick
from retiphy.plugins.formats.blocks import Weighted
from retiphy.plugins.formats.newick import weight_comments
from retiphy.plugins.formats.nexus.commands import Block, Command, split_at_commas
from retiphy.plugins.formats.nexus.taxa import Taxa, quote
from retiphy.toolkit import parse_newick

_NAME_AND_EQUALS = re.compile(r"(?:[^='\[(]++|'[^']*+'|\[[^\]]*+\]|\([^=(),]*+\))*+=")


def read(block: Block, taxa: Taxa, text: str, true: Mapping[str, str]) -> list[Weighted]:
    table = translation(block, taxa)
    translated = set(table.values())

    @cache
    def rename(label: str) -> str:
        return true.get(name := as_listed(label), name)

    def as_listed(label: str) -> str:
        if label in table:
            return table[label]
        if not label.isdigit() or not table:
            return taxa.find(label) or label
        if label in taxa or label in translated:
            return label
        raise InputError(f"the tree has a leaf {label}, which TRANSLATE does not list")

    rooted = block.settings("PROPERTIES").get("ROOTED", "").lower() == "yes"
    graphs, weights = list[Tree | Network](), list[float]()
    for command in block.find("TREE", "UTREE", "NETWORK"):
        equals = _NAME_AND_EQUALS.match(text, command.start, command.end)
        found = (
            list(parse_newick(text, rename, equals.end(), command.end, weights)) if equals else []
        )
        if not equals or len(found) != 1:
            raise command.error(f"{command.name} needs a name, '=' and one tree")
        if isinstance(graph := found[0], Tree):
            is_rooted = command.name != "UTREE" and (graph.rooted or rooted)
            graph = replace(graph, name=_name(command), rooted=is_rooted)
        graphs.append(graph)
    leaves = {name for graph in graphs for name in graph.taxa}
    if inner := {key: name for key, name in table.items() if true.get(name, name) not in leaves}:
        graphs = [_with_named_nodes(g, inner) if isinstance(g, Tree) else g for g in graphs]
    return list(zip(graphs, weights, strict=True))


def _with_named_nodes(tree: Tree, names: dict[str, str]) -> Tree:
    """Numbers on inner nodes are support, unless TRANSLATE lists each of them for no leaf."""
    numbered = np.flatnonzero(~np.isnan(tree.support)).tolist()
    keys = {node: f"{tree.support[node]:.15g}" for node in numbered if node not in tree.labels}
    labels = {node: names.get(label, label) for node, label in tree.labels.items()}
    if len(names.keys() & keys.values()) < len(keys):
        return replace(tree, labels=labels)
    support = tree.support.copy()
    support[list(keys)] = np.nan
    return replace(
        tree, labels=labels | {v: names[key] for v, key in keys.items()}, support=support
    )


def translation(block: Block, taxa: Taxa) -> dict[str, str]:
    names = {}
    for command in block.find("TRANSLATE"):
        for key, *words in split_at_commas(command.fields()):
            if not words or (len(words) > 1 and any(w.quoted or "=" in w.text for w in words)):
                raise command.error(f"TRANSLATE needs one name and a comma after {key.text!r}")
            if key.text in names:
                raise command.error(f"TRANSLATE lists {key.text!r} twice")
            name = " ".join(word.text for word in words)
            names[key.text] = (None if name.isdigit() else taxa.find(name)) or name
    return names


def _name(command: Command) -> str:
    words = []
    for piece in command.pieces:
        before, equals, _ = ("", "", "") if piece.quoted else piece.text.partition("=")
        words += [piece.text] if piece.quoted else before.strip().removeprefix("*").split()
        if equals:
            break
    return " ".join(words)


def write(value: Tree | TreeSet | Network, names: Mapping[str, str]) -> Iterator[str]:
    """`names` gives the text for each taxon of the TAXA block."""
    graphs = value.trees if isinstance(value, TreeSet) else [value]
    yield "BEGIN TREES;"
    # ape reads awkward names only from a table, and a table only if every tree has every taxon.
    if all(len(graph.taxa) == len(names) for graph in graphs):
        numbered = (f"  {number} {name}" for number, name in enumerate(names.values(), 1))
        yield "TRANSLATE\n" + ",\n".join(numbered) + "\n;"
        names = {name: str(number) for number, name in enumerate(names, 1)}
    for number, (graph, weight) in enumerate(zip(graphs, weight_comments(value), strict=True), 1):
        name, rooted = (graph.name, graph.rooted) if isinstance(graph, Tree) else ("", True)
        title = quote(name or f"{graph.kind}{number}")
        newick = to_newick(graph, names, comments=True)
        yield f"TREE {title} = [&{'R' if rooted else 'U'}] {weight}{newick}"
    yield "END;"
