"""CSV and TSV files. Text that a spreadsheet would run as a formula is escaped."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, BinaryIO

from retiphy import (
    CharacterMatrix,
    Data,
    DistanceMatrix,
    DrawOptions,
    InputError,
    Network,
    Result,
    SplitSystem,
    Table,
    Wordlist,
)
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import escape, quoted
from retiphy.plugins.formats.tables.words.writing import rows_of_words
from retiphy.toolkit import GAP, MISSING

Rows = Iterator[Sequence[object]]

# Any delimiter is quoted, since a spreadsheet may split on another one than ours.
_NEEDS_QUOTES = re.compile(r'[\t,;|"\r\n]|^#')


def write_csv(result: Result[Data], stream: BinaryIO, options: DrawOptions) -> None:
    _write(rows_of(result.value), ",", stream)


def write_tsv(result: Result[Data], stream: BinaryIO, options: DrawOptions) -> None:
    _write(rows_of(result.value), "\t", stream)


def _write(rows: Rows, delimiter: str, stream: BinaryIO) -> None:
    for row in rows:
        cells = (
            repr(cell) if type(cell) is float and cell == cell else _cell(cell) for cell in row
        )
        stream.write((delimiter.join(cells) + "\n").encode())


def _cell(value: object) -> str:
    text = text_of(value) if isinstance(value, int | float) else escape(text_of(value))
    return quoted(text) if _NEEDS_QUOTES.search(text) else text


def text_of(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool | int | float):
        return str(value).lower()
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def rows_of(value: Data) -> Rows:
    """The header, and then the body."""
    match value:
        case Wordlist():
            return rows_of_words(value)
        case CharacterMatrix():
            return _characters(value)
        case DistanceMatrix():
            return _distances(value)
        case SplitSystem():
            return _splits(value)
        case Network():
            return _events(value)
        case Table():
            return _records(value.rows, value.columns)
    raise InputError(f"{value.kind} cannot be written as a table")


def _characters(matrix: CharacterMatrix) -> Rows:
    labels = list(matrix.labels) or [f"c{number}" for number in range(1, matrix.size + 1)]
    for index, group in enumerate(matrix.group_of.tolist()):
        prefix = f"{matrix.groups[group]}:"
        labels[index] = prefix + labels[index].removeprefix(prefix)
    text = {MISSING: "?", GAP: "-"} | dict(enumerate(matrix.symbols))
    text |= {GAP - 1 - index: f"{{{given}}}" for index, given in enumerate(matrix.ambiguities)}
    yield ["taxon", *labels]
    for taxon, states in zip(matrix.taxa, matrix.states, strict=True):
        yield [taxon, *map(text.__getitem__, states.tolist())]


def _distances(distances: DistanceMatrix) -> Rows:
    yield ["taxon", *distances.taxa]
    for taxon, row in zip(distances.taxa, distances.matrix, strict=True):
        yield [taxon, *row.tolist()]


def _splits(splits: SplitSystem) -> Rows:
    """Taxa stand in the order of the cycle, and 1 marks the smaller side."""
    order = list(splits.cycle or range(len(splits.taxa)))
    yield [*usual.SPLIT_COLUMNS, *(splits.taxa[index] for index in order)]
    numbers = zip(splits.weights.tolist(), splits.support.tolist(), strict=True)
    for number, (side, pair) in enumerate(zip(splits.sides, numbers, strict=True), 1):
        smaller = side ^ (2 * side.sum() > len(order))
        yield [number, *pair, *smaller[order].astype(int).tolist()]


def _events(network: Network) -> Rows:
    """An event a row."""
    most = max((len(event.parents) for event in network.events), default=2)
    parents = [f"{name}_{n}" for n in range(1, most + 1) for name in ("parent", "share")]
    fixed = ["recipient", *parents, "length", "support", "words"]
    records = []
    for event in network.events:
        given = [part for parent in event.parents for part in parent]
        record = dict(zip(parents, given, strict=False)) | {"recipient": event.recipient}
        record |= {"length": event.length, "support": event.support, "words": event.words}
        records.append({**event.facts, **record})
    return _records(records, list(dict.fromkeys([*fixed, *(k for row in records for k in row)])))


def _records(records: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> Rows:
    yield columns
    for record in records:
        yield [record.get(column) for column in columns]
