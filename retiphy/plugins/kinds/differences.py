"""How two values of one kind differ in what they mean, whatever their order in a file."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from retiphy import (
    CharacterMatrix,
    DistanceMatrix,
    Network,
    SplitSystem,
    Table,
    Tree,
    TreeSet,
    Wordlist,
)
from retiphy.toolkit.differences import (
    Tolerance,
    braced,
    differences,
    event_differences,
    number_differences,
    unmatched,
)


def distances(
    expected: DistanceMatrix, found: DistanceMatrix, tolerance: Tolerance
) -> Iterator[str]:
    for row, column in np.argwhere(np.triu(abs(expected.matrix - found.matrix) > tolerance.size)):
        what = f"distance between {expected.taxa[row]} and {expected.taxa[column]}"
        yield from number_differences(
            what, expected.matrix[row, column], found.matrix[row, column], 0
        )


def splits(
    expected: Tree | SplitSystem, found: Tree | SplitSystem, tolerance: Tolerance
) -> Iterator[str]:
    """A split of no weight is as good as absent."""
    everyone = (1 << len(expected.taxa)) - 1

    def name(mask: int) -> str:
        return f"split {braced(expected.names(min(mask, everyone ^ mask, key=int.bit_count)))}"

    wanted, got = expected.splits(), found.splits()
    if isinstance(expected, Tree) and not expected.has_lengths:
        yield from unmatched(Counter(wanted.keys()), Counter(got.keys()), name)
        return
    for mask in sorted(wanted.keys() | got.keys()):
        if abs(wanted.get(mask, 0) - got.get(mask, 0)) > tolerance.size:
            if mask not in got:
                yield f"missing: {name(mask)}, of weight {wanted[mask]:.9g}"
            elif mask not in wanted:
                yield f"unexpected: {name(mask)}, of weight {got[mask]:.9g}"
            else:
                yield from number_differences(f"{name(mask)}: weight", wanted[mask], got[mask], 0)


def trees(expected: TreeSet, found: TreeSet, tolerance: Tolerance) -> Iterator[str]:
    if len(expected) != len(found):
        yield f"expected {len(expected)} trees, found {len(found)}"
        return
    waiting = list(found)
    for number, tree in enumerate(expected, 1):
        waiting.sort(key=lambda other: (other.name != tree.name, other.taxa != tree.taxa))
        same = (other for other in waiting if not any(differences(tree, other, tolerance)))
        waiting.remove(other := next(same, waiting[0]))
        for sentence in differences(tree, other, tolerance):
            yield f"tree {tree.name or number}: {sentence}"


def network(expected: Network, found: Network, tolerance: Tolerance) -> Iterator[str]:
    yield from event_differences(expected.events, found.events, tolerance)
    wanted, got = (Counter(set(network.clusters)) for network in (expected, found))
    yield from unmatched(wanted, got, lambda mask: f"cluster {braced(expected.names(mask))}")


def wordlist(expected: Wordlist, found: Wordlist, _: Tolerance) -> Iterator[str]:
    """Cognate sets are known by their members, not their labels."""

    def contents(words: Wordlist) -> Counter[str]:
        sets: dict[tuple[str, str], list[str]] = {}
        for word in words.words:
            for label in word.cognates:
                sets.setdefault((word.concept, label), []).append(f"{word.taxon} {word.form}")
        return Counter(
            [f"word {word.form!r} for {word.concept} in {word.taxon}" for word in words.words]
            + [f"set for {concept}: {', '.join(held)}" for (concept, _), held in sets.items()]
        )

    yield from unmatched(contents(expected), contents(found), str)


def characters(expected: CharacterMatrix, found: CharacterMatrix, _: Tolerance) -> Iterator[str]:
    def columns(matrix: CharacterMatrix) -> Counter[str]:
        symbols = np.array([*matrix.symbols, "?"])[matrix.states.clip(-1).T]
        return Counter(map("".join, symbols.tolist()))

    yield from unmatched(columns(expected), columns(found), "character {}".format)


def table(expected: Table, found: Table, tolerance: Tolerance) -> Iterator[str]:
    """Rows are known by their text cells. Only the expected columns count."""
    texts = [c for c in expected.columns if all(isinstance(r.get(c), str) for r in expected.rows)]

    def key(row: Mapping[str, Any]) -> str:
        return "row " + ", ".join(str(row.get(column)) for column in texts)

    yield from unmatched(Counter(map(key, expected.rows)), Counter(map(key, found.rows)), str)
    waiting: dict[str, list[Mapping[str, Any]]] = {}
    for row in found.rows:
        waiting.setdefault(key(row), []).append(row)
    for row in expected.rows:
        if waiting.get(key(row)):
            other = waiting[key(row)].pop(0)
            for column, cell in row.items():
                what, got = f"{key(row)}: {column}", other.get(column)
                if isinstance(cell, int | float) and isinstance(got, int | float):
                    yield from number_differences(what, cell, got, tolerance.size)
                elif _plain(cell) != _plain(got):
                    yield f"{what} is {got!r}, expected {cell!r}"


def _plain(cell: object) -> object:
    return list(cell) if isinstance(cell, tuple) else cell
