"""A NEXUS file as one value of each kind that it holds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from retiphy import CharacterMatrix, Data, InputError, InputFile
from retiphy.plugins.formats.aliases import true_names
from retiphy.plugins.formats.blocks import Pending, choose, sort_graphs
from retiphy.plugins.formats.nexus import characters, charsets, distances, splits, taxa, trees
from retiphy.plugins.formats.nexus.commands import Block, blocks
from retiphy.plugins.formats.nexus.taxa import Taxa, loosely
from retiphy.toolkit import listing

Value = TypeVar("Value")

_CHARACTERS = ("CHARACTERS", "DATA")
_WITH_A_MATRIX = (*_CHARACTERS, "DISTANCES", "SPLITS")
# Without a TAXA block, these go by the taxa of an earlier matrix.
_BY_NUMBER = ("TREES", "NETWORKS", "SPLITS", "ST_SPLITS")
_SETS = ("SETS", "ASSUMPTIONS", "MRBAYES", "PAUP")


def read(file: InputFile) -> Data:
    found, true = blocks(file.text, file.notes), true_names(file.text)
    matrices: list[Pending] = []
    tables: list[Pending] = []
    systems: list[Pending] = []
    graphs, translated = [], dict[str, str]()
    current, titled = Taxa(), dict[str, Taxa]()
    for index, block in enumerate(found):
        if block.name in _WITH_A_MATRIX and block.find("DIMENSIONS") and not block.find("MATRIX"):
            raise block.error(f"this {block.name} block has no MATRIX; is a semicolon missing?")
        if block.name == "TAXA":
            current = titled[loosely(block.title)] = _within(block, partial(taxa.read, block))
        declared = titled.get(loosely(block.settings("LINK").get("TAXA", "\0")), current)
        if block.name in _BY_NUMBER and not declared.names and (matrices or tables):
            declared = Taxa((matrices or tables)[-1]().taxa)
        if block.name in ("TREES", "NETWORKS"):
            graphs.append(trees.read(block, declared, file.text, true["taxon"]))
            translated = trees.translation(block, declared)
        elif block.name in (*_CHARACTERS, "DISTANCES") and block.find("MATRIX"):
            if block.find("TAXLABELS") or "NEWTAXA" in block.settings("DIMENSIONS"):
                declared = current = _within(block, partial(taxa.read, block))
            if block.name == "DISTANCES":
                table = partial(distances.read, block, declared, file)
                tables.append(cache(partial(_within, block, table)))
            elif characters.is_discrete(block):
                reader = partial(_characters, found, index, declared, true, file)
                matrices.append(cache(partial(_within, block, reader)))
            else:
                file.notes.append(f"The continuous characters in line {block.line} were not read.")
        elif block.name in ("SPLITS", "ST_SPLITS") and block.find("MATRIX"):
            numbered = [translated.get(str(n), "") for n in range(1, len(translated) + 1)]
            declared = declared if declared.names or not all(numbered) else Taxa(numbered)
            systems.append(partial(_within, block, partial(splits.read, block, declared)))
    sets, networks = sort_graphs(file, graphs).items()
    kinds = {"character matrices": matrices, "distance matrices": tables}
    kinds |= dict([sets, ("split systems", systems), networks])
    for plural in "character matrices", "distance matrices", "split systems":
        kinds[plural] = [partial(_renamed, read, true["taxon"]) for read in kinds[plural]]
    if not any(kinds.values()):
        names = listing(list(dict.fromkeys(block.name[:40] for block in found))) or "none"
        raise InputError(f"no discrete characters, distances, trees or splits; its blocks: {names}")
    return choose(file, kinds)


def _renamed(read: Pending, names: dict[str, str]) -> Data:
    data = read()
    return replace(data, taxa=tuple(names.get(n, n) for n in data.taxa)) if names else data


def _characters(
    found: Sequence[Block],
    index: int,
    declared: Taxa,
    true: dict[str, dict[str, str]],
    file: InputFile,
) -> CharacterMatrix:
    matrix = characters.read(found[index], declared, true["character"])
    return charsets.organize(
        matrix, [found[index], *_sets_of(found, index)], true["set"], file.notes
    )


def _sets_of(found: Sequence[Block], index: int) -> list[Block]:
    """The blocks of sets that link to these characters, or else that follow them."""
    title, is_latest, sets = loosely(found[index].title), True, []
    for block in found[index + 1 :]:
        is_latest &= not (block.name in _CHARACTERS and block.find("MATRIX"))
        if block.name in _SETS:
            link = block.settings("LINK").get("CHARACTERS")
            sets += [block] if (loosely(link) == title if link else is_latest) else []
    return sets


def _within(block: Block, read: Callable[[], Value]) -> Value:
    """An error that has no line of its own gets the block's."""
    try:
        return read()
    except InputError as error:
        raise InputError(error.message, line=error.line or block.line) from None
