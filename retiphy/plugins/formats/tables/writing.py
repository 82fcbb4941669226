"""CSV, TSV and LingPy files. Text that a spreadsheet would run as a formula is escaped."""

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
    Word,
    Wordlist,
)
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import escape, key
from retiphy.plugins.formats.tables.words.codes import Code, parse_code
from retiphy.toolkit import GAP, MISSING

Rows = Iterator[Sequence[object]]

# Any delimiter is quoted, since a spreadsheet may split on another one than ours.
_NEEDS_QUOTES = re.compile(r'[\t,;|"\r\n]|^#')


def write_csv(result: Result[Data], stream: BinaryIO, options: DrawOptions) -> None:
    _write(rows_of(result.value), ",", stream)


def write_tsv(result: Result[Data], stream: BinaryIO, options: DrawOptions) -> None:
    _write(rows_of(result.value), "\t", stream)


def write_lingpy(result: Result[Wordlist], stream: BinaryIO, options: DrawOptions) -> None:
    """LingPy's sets are numbers that never restart, and its files know no quotation marks."""
    words = result.value.words
    partial = any(len(word.cognates) > 1 for word in words)
    header = ["ID", "DOCULECT", "CONCEPT", "IPA", "TOKENS", "COGIDS" if partial else "COGID"]
    lines = [[*header, "LOAN", "DONOR"]]
    for number, (word, sets) in enumerate(zip(words, _numbered(words), strict=True), 1):
        texts = map(_bare, (word.taxon, word.concept, word.form, " ".join(word.segments)))
        lines.append([str(number), *texts, sets or "0", str(int(word.loan)), _bare(word.donor)])
    stream.write("".join("\t".join(cells) + "\n" for cells in lines).encode())


def _bare(text: str) -> str:
    if re.search(r"[\t\r\n]", text):
        raise InputError(f"a LingPy file cannot hold the tab or line break in {text!r}; use CSV")
    return _quoted(text) if text.startswith('"') else escape(text)


def _write(rows: Rows, delimiter: str, stream: BinaryIO) -> None:
    for row in rows:
        cells = (
            repr(cell) if type(cell) is float and cell == cell else _cell(cell) for cell in row
        )
        stream.write((delimiter.join(cells) + "\n").encode())


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool | int | float):
        return str(value).lower()
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    text = escape(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return _quoted(text) if _NEEDS_QUOTES.search(text) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def rows_of(value: Data) -> Rows:
    """The header, and then the body."""
    match value:
        case Wordlist():
            return _wordlist(value)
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


def _wordlist(wordlist: Wordlist) -> Rows:
    words = wordlist.words
    partial = any(len(word.cognates) > 1 for word in words)
    sets = [" ".join(word.cognates) for word in words]
    # Labels such as 0 or -3 would mean something else when read.
    labels = {word.cognates for word in words}
    if any(parse_code(" ".join(own), several=partial) != Code(own) for own in labels):
        sets = _numbered(words)
    columns: dict[str, Sequence[object]] = {
        "language": [word.taxon for word in words],
        "concept": [word.concept for word in words],
        "form": [word.form for word in words],
        "segments": [" ".join(word.segments) for word in words],
        "cognate_sets" if partial else "cognate_set": sets,
        "loan": [word.loan for word in words],
        "donor": [word.donor for word in words],
    }
    reserved = {name for names in usual.ROLES.values() for name in names} | {"id"}
    for name, values in wordlist.attributes.items():
        column = f"{name} of language" if key(name) in reserved else name
        columns[column] = [values.get(word.taxon, "") for word in words]
    kept = {name: cells for name, cells in columns.items() if any(cells)}
    yield list(kept)
    yield from zip(*kept.values(), strict=True)
    for taxon in sorted(set(wordlist.taxa) - {word.taxon for word in words}):
        yield [taxon, wordlist.concepts[0], *[""] * (len(kept) - 2)]


def _numbered(words: Iterable[Word]) -> list[str]:
    number: dict[tuple[str, str], int] = {}
    return [
        " ".join(str(number.setdefault((w.concept, s), len(number) + 1)) for s in w.cognates)
        for w in words
    ]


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
