"""Any result as NEXUS blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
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
from retiphy.plugins.formats.aliases import NOT_IN_A_WORD, aliases, announce, remarks
from retiphy.plugins.formats.nexus import characters, charsets, distances, splits, taxa, trees
from retiphy.plugins.formats.sequences import characters_of
from retiphy.toolkit import parts_of

# Even in quotation marks, BEAST, SplitsTree or ape stops at each of these.
_UNQUOTABLE = re.compile(r"""['"();:,\\\[\]\x00-\x1f]++""")
_LONGEST_FOR_MRBAYES = 99


def write(result: Result[Data], stream: BinaryIO, _: object) -> None:
    parts, fit = parts_of(result.value), None
    if isinstance(result.value, SplitSystem):
        fit = result.fit
        if result.distances is not None:
            parts = (result.value, result.distances)
    # SplitsTree takes the first block of data as its input, and drops the splits of a later one.
    parts = tuple(sorted(parts, key=lambda part: not isinstance(part, SplitSystem)))
    _save(_blocks(parts, fit), stream)


def write_for_beast(
    result: Result[CharacterMatrix | Wordlist], stream: BinaryIO, _: object
) -> None:
    matrix = charsets.with_ascertainment(characters_of(result.value))
    _save(_blocks([matrix], None, labelled=True), stream)


def _save(lines: Iterable[str], stream: BinaryIO) -> None:
    stream.write(b"#NEXUS\n")
    for line in lines:
        stream.write(f"{chr(10) if line.startswith('BEGIN ') else ''}{line}\n".encode())


def _blocks(parts: Sequence[Data], fit: float | None, *, labelled: bool = False) -> Iterator[str]:
    """Parts share a TAXA block where their taxa allow. MrBayes refuses `labelled` characters."""
    parts = [characters_of(part) if isinstance(part, Wordlist) else part for part in parts]
    everyone = list(dict.fromkeys(name for part in parts for name in part.taxa))
    if any(isinstance(part, CharacterMatrix) for part in parts):
        written = safe = aliases(everyone, NOT_IN_A_WORD, _LONGEST_FOR_MRBAYES)
        announce(safe, "MrBayes")
    else:
        safe = aliases(everyone, _UNQUOTABLE)
        written = {name: taxa.quote(alias) for name, alias in safe.items()}
        announce(safe, "SplitsTree or BEAST")
    listed, last_lines = dict[str, str](), list(remarks("taxon", safe.items()))
    for part in parts:
        is_graph = isinstance(part, Tree | TreeSet | Network)
        stands_alone = isinstance(part, CharacterMatrix) and len(parts) == 1
        if set(listed) == set(part.taxa) or (is_graph and set(listed) > set(part.taxa)):
            part = part if is_graph or part.taxa == (*listed,) else part.select([*listed])
        else:
            listed = {name: written[name] for name in part.taxa}
            yield from () if stands_alone else taxa.write(listed.values())
        match part:
            case CharacterMatrix():
                sets = aliases(part.groups, NOT_IN_A_WORD, _LONGEST_FOR_MRBAYES)
                part = replace(part, taxa=tuple(listed.values()))
                yield from characters.write(part, lists_taxa=stands_alone, labelled=labelled)
                yield from charsets.write(part, sets.values())
                last_lines += remarks("set", sets.items())
                numbered = ((label, str(number)) for number, label in enumerate(part.labels, 1))
                last_lines += remarks(
                    "character", (n for n in numbered if not labelled or "'" in n[0])
                )
            case DistanceMatrix():
                yield from distances.write(part, listed.values())
            case SplitSystem():
                part = replace(part, taxa=tuple(map(safe.__getitem__, listed)))
                yield from splits.write(part, fit)
                yield from splits.write_network(part)
            case Tree() | TreeSet() | Network():
                yield from trees.write(part, listed)
    yield from (f"[{line}]" for line in last_lines)
