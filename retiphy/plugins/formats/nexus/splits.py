"""SplitsTree's SPLITS block, and the NETWORK block that draws it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from retiphy import InputError, SplitSystem
from retiphy.plugins.formats.aliases import aliases
from retiphy.plugins.formats.nexus.commands import Block, Command, is_on
from retiphy.plugins.formats.nexus.taxa import Taxa, confuse_phangorn, quote
from retiphy.plugins.formats.triangles import parse_numbers
from retiphy.toolkit import Floats, are_arcs, check_cells

_NO_CONFIDENCE = -1
_INTERVAL = re.compile(r"\([^()]*+\)")


def read(block: Block, taxa: Taxa) -> SplitSystem:
    if not taxa.names:
        raise block.error("a SPLITS block needs a TAXA block with TAXLABELS")
    size, format = len(taxa.names), block.settings("FORMAT")
    if block.dimension("NTAX") not in (None, size):
        raise block.error(f"the splits are on {block.dimension('NTAX'):,} taxa, not {size:,}")
    command = block.find("MATRIX")[0]
    rows = list(_rows(command))
    if (promised := block.dimension("NSPLITS")) not in (None, len(rows)):
        raise command.error(f"NSPLITS is {promised:,}, but there are {len(rows):,} splits")
    check_cells(size, len(rows), "splits")
    present = [is_on(format, "WEIGHTS", True), is_on(format, "CONFIDENCES")]
    sides = np.zeros((len(rows), size), np.bool_)
    values = np.full((len(rows), 2), [1, np.nan])
    for side, row, (text, line) in zip(sides, values, rows, strict=True):
        try:
            unlabelled = "".join(text.split(None, 1)[1:]) if is_on(format, "LABELS") else text
            numbers = parse_numbers(unlabelled.partition("|")[0].replace("\n", " "))
            if len(numbers) < sum(present):
                raise InputError("a split lacks its weight or its confidence")
            row[present] = numbers[: sum(present)]
            side[_positions(numbers[sum(present) :], size)] = True
        except InputError as error:
            raise InputError(error.message, line=line) from None
    values[values[:, 1] == _NO_CONFIDENCE, 1] = np.nan
    # phangorn writes the root of a tree as a split with an empty side.
    proper = sides.any(axis=1) & ~sides.all(axis=1)
    cycle = _cycle(block, size)
    cycle = cycle if cycle and are_arcs(sides, cycle).all() else ()
    return SplitSystem(sides[proper], values[proper, 0], values[proper, 1], cycle, taxa=taxa.names)


def _rows(command: Command) -> Iterator[tuple[str, int]]:
    """The text of each split, with its line. Labels and intervals are of no use."""
    text = "".join("label" if piece.quoted else piece.text for piece in command.pieces)
    line = command.line
    for row in _INTERVAL.sub("", text).split(","):
        if stripped := row.lstrip():
            yield stripped, line + row.count("\n", 0, len(row) - len(stripped))
        line += row.count("\n")


def _positions(numbers: Floats, size: int) -> list[int]:
    if len(strays := numbers[~((numbers >= 1) & (numbers <= size) & (numbers == numbers.round()))]):
        raise InputError(f"{strays[0]:g} is not the number of a taxon, from 1 to {size:,}")
    positions: list[int] = (numbers - 1).astype(np.int64).tolist()
    return positions


def _cycle(block: Block, size: int) -> tuple[int, ...]:
    """SplitsTree gives one even where the splits are not circular."""
    for command in block.find("CYCLE"):
        try:
            cycle = _positions(parse_numbers(" ".join(f.text for f in command.fields())), size)
        except InputError as error:
            raise command.error(f"in CYCLE, {error.message}") from None
        if cycle and sorted(cycle) != list(range(size)):
            raise command.error("CYCLE does not hold each taxon once")
        return tuple(cycle)
    return ()


def _words(system: SplitSystem) -> list[str]:
    return list(aliases(system.taxa, re.compile(r"\W++")).values())


def write(system: SplitSystem, fit: float | None) -> Iterator[str]:
    """With the tabs and line breaks that SplitsTree writes, on which phangorn relies."""
    size, supported = len(system.taxa), not np.isnan(system.support).all()
    if confuse_phangorn(system.taxa):
        yield "[ The same names for phangorn, which splits them at spaces:"
        yield f"TAXLABELS {' '.join(_words(system))};\n]"
    yield f"BEGIN SPLITS;\nDIMENSIONS NTAX={size} NSPLITS={len(system)};"
    yield f"FORMAT LABELS=NO WEIGHTS=YES CONFIDENCES={'YES' if supported else 'NO'};"
    yield f"PROPERTIES FIT={-1 if fit is None else fit}{' CYCLIC' if system.cycle else ''};"
    if system.cycle:
        yield f"CYCLE {' '.join(str(taxon + 1) for taxon in system.cycle)};"
    yield "MATRIX"
    numbers = np.array([str(number) for number in range(1, size + 1)], object)
    rows = zip(system.sides, system.weights.tolist(), system.support.tolist(), strict=True)
    for number, (side, weight, support) in enumerate(rows, 1):
        inside = np.count_nonzero(side)
        smaller = numbers[side if 2 * inside <= size else ~side]
        confidence = f" {support if support == support else _NO_CONFIDENCE} \t" if supported else ""
        yield f"[{number}, size={len(smaller)}] \t {weight} \t{confidence} {' '.join(smaller)},"
    yield ";\nEND;"


def write_network(system: SplitSystem) -> Iterator[str]:
    """The graph of the figure, with its coordinates."""
    from retiphy.toolkit.splits import split_graph

    graph = split_graph(system)
    if not len(graph.edges):
        return
    sizes = f"NVERTICES={len(graph.coordinates)} NEDGES={len(graph.edges)}"
    yield f"BEGIN NETWORK;\nDIMENSIONS NTAX={len(system.taxa)} {sizes};\nDRAW TO_SCALE;"
    at_node: dict[int, list[int]] = {}
    for taxon, node in sorted(enumerate(graph.taxon_node.tolist()), key=lambda pair: pair[1]):
        at_node.setdefault(node + 1, []).append(taxon)

    def placed(names: Sequence[str]) -> Iterator[str]:
        return (f"{node} {' '.join(names[t] for t in taxa)}," for node, taxa in at_node.items())

    if confuse_phangorn(system.taxa):
        yield from ["TRANSLATE [ First for phangorn:", *placed(_words(system)), ";\n]"]
    else:
        yield "TRANSLATE"
    yield from placed([quote(name) for name in system.taxa])
    yield ";\nVERTICES"
    # In SplitsTree, y runs down the page.
    yield from (f"{n} {x} {0 - y}," for n, (x, y) in enumerate(graph.coordinates.tolist(), 1))
    yield ";\nVLABELS"
    for node, taxa in at_node.items():
        yield f"{node} {quote(', '.join(system.taxa[taxon] for taxon in taxa))},"
    yield ";\nEDGES"
    weights = system.weights.tolist()
    edges = zip(graph.edges.tolist(), graph.edge_split.tolist(), strict=True)
    for number, ((near, far), split) in enumerate(edges, 1):
        yield f"{number} {near + 1} {far + 1} s={split + 1} w={weights[split]},"
    yield ";\nEND;"
