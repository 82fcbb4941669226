"""Any result as NEXUS blocks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from retiphy import (
    CharacterMatrix,
    Data,
    DistanceMatrix,
    Network,
    Result,
    SplitSystem,
    Tree,
    TreeSet,
    Wordlist,
)
from retiphy.plugins.formats.nexus import characters, charsets, distances, splits, taxa, trees
from retiphy.plugins.formats.sequences import characters_of
from retiphy.toolkit import parts_of


def write(result: Result[Data], stream: BinaryIO, _: object) -> None:
    parts, fit = parts_of(result.value), None
    if isinstance(result.value, SplitSystem):
        fit = result.fit
        if result.distances is not None:
            parts = (result.distances, result.value)
    _save(_blocks(parts, fit), stream)


def write_for_beast(
    result: Result[CharacterMatrix | Wordlist], stream: BinaryIO, _: object
) -> None:
    _save(_blocks([charsets.with_ascertainment(characters_of(result.value))], None), stream)


def _save(lines: Iterable[str], stream: BinaryIO) -> None:
    stream.write(b"#NEXUS\n")
    for line in lines:
        stream.write(f"{chr(10) if line.startswith('BEGIN ') else ''}{line}\n".encode())


def _blocks(parts: Sequence[Data], fit: float | None) -> Iterator[str]:
    """Parts share a TAXA block where their taxa allow."""
    listed: tuple[str, ...] = ()
    for part in parts:
        part = characters_of(part) if isinstance(part, Wordlist) else part
        is_graph = isinstance(part, Tree | TreeSet | Network)
        stands_alone = isinstance(part, CharacterMatrix) and len(parts) == 1
        if set(listed) == set(part.taxa) or (is_graph and set(listed) > set(part.taxa)):
            part = part if is_graph or part.taxa == listed else part.select(listed)
        elif not stands_alone:
            yield from taxa.write(listed := part.taxa)
        match part:
            case CharacterMatrix():
                yield from characters.write(part, lists_taxa=stands_alone)
                yield from charsets.write(part)
            case DistanceMatrix():
                yield from distances.write(part)
            case SplitSystem():
                yield from splits.write(part, fit)
                yield from splits.write_network(part)
            case TreeSet():
                yield from trees.write(part.trees, listed)
            case Tree() | Network():
                yield from trees.write([part], listed)
