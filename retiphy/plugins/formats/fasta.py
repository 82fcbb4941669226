"""FASTA alignments. A taxon's name is the whole of its > line."""

from collections import Counter
from typing import BinaryIO

from retiphy import CharacterMatrix, InputError, InputFile, Result, Wordlist
from retiphy.plugins.formats.lines import Line, escape, lines, unescape
from retiphy.plugins.formats.sequences import (
    Coding,
    Row,
    character_matrix,
    characters_of,
    to_sequences,
    wrong_length,
)
from retiphy.toolkit import check_taxa


def read(file: InputFile) -> CharacterMatrix:
    check_taxa(file.text.count("\n>") + 1)
    records: list[tuple[Line, list[str]]] = []
    for line in lines(file.text):
        first = line.text.lstrip()[0]
        if first == ">":
            records.append((line, []))
        elif first not in ";#":
            if not records:
                raise InputError("expected a name after '>'", line=line.number)
            records[-1][1].append(line.text)
    if not any(parts for _, parts in records):
        raise InputError("the file holds no sequence")
    coding = Coding()
    rows = [
        Row(unescape(line.text.lstrip()[1:].strip()), coding.compact("".join(parts)), line.number)
        for line, parts in records
    ]
    ((usual, _),) = Counter(len(row.symbols) for row in rows if row.symbols).most_common(1)
    for row in rows:
        if len(row.symbols) != usual:
            error = wrong_length(row, len(row.symbols), usual)
            raise InputError(f"{error.message}; are the sequences aligned?", line=row.line)
    return character_matrix(rows, coding)


def write(result: Result[CharacterMatrix | Wordlist], stream: BinaryIO, _: object) -> None:
    matrix = characters_of(result.value)
    for name, sequence in zip(matrix.taxa, to_sequences(matrix), strict=True):
        stream.write(f">{escape(name, keep_spaces=True)}\n{sequence}\n".encode())
