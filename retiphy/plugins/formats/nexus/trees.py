"""The TREES block, which may also hold networks in extended Newick, and PhyloNet's NETWORKS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from retiphy import InputError, Network, Tree, to_newick
from retiphy.plugins.formats.nexus.commands import Block, Command, split_at_commas
from retiphy.plugins.formats.nexus.taxa import Taxa, quote
from retiphy.toolkit import parse_newick

_NAME_AND_EQUALS = re.compile(r"(?:[^='\[(]++|'[^']*+'|\[[^\]]*+\]|\([^=(),]*+\))*+=")


def read(block: Block, taxa: Taxa, text: str) -> Iterator[Tree | Network]:
    table = _translation(block, taxa)
    translated = set(table.values())

    @cache
    def rename(label: str) -> str:
        if label in table:
            return table[label]
        if not label.isdigit() or not table:
            return taxa.find(label) or label
        if label in taxa or label in translated:
            return label
        raise InputError(f"the tree has a leaf {label}, which TRANSLATE does not list")

    rooted = block.settings("PROPERTIES").get("ROOTED", "").lower() == "yes"
    for command in block.find("TREE", "UTREE", "NETWORK"):
        equals = _NAME_AND_EQUALS.match(text, command.start, command.end)
        graphs = list(parse_newick(text, rename, equals.end(), command.end)) if equals else []
        if len(graphs) != 1:
            raise command.error(f"{command.name} needs a name, '=' and one tree")
        if isinstance(tree := graphs[0], Tree):
            is_rooted = command.name != "UTREE" and (tree.rooted or rooted)
            yield replace(tree, name=_name(command), rooted=is_rooted)
        else:
            yield graphs[0]


def _translation(block: Block, taxa: Taxa) -> dict[str, str]:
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


def write(graphs: Sequence[Tree | Network], taxa: Sequence[str]) -> Iterator[str]:
    yield "BEGIN TREES;"
    names = {name: quote(name) for name in taxa}
    # ape reads awkward names only from a table, and a table only if every tree has every taxon.
    if all(len(graph.taxa) == len(taxa) for graph in graphs):
        numbered = (f"  {number} {name}" for number, name in enumerate(names.values(), 1))
        yield "TRANSLATE\n" + ",\n".join(numbered) + "\n;"
        names = {name: str(number) for number, name in enumerate(taxa, 1)}
    for number, graph in enumerate(graphs, 1):
        name, rooted = (graph.name, graph.rooted) if isinstance(graph, Tree) else ("", True)
        title = quote(name or f"{graph.kind}{number}")
        yield f"TREE {title} = [&{'R' if rooted else 'U'}] {to_newick(graph, names, comments=True)}"
    yield "END;"
