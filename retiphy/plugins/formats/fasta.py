"""FASTA alignments. A taxon's name is the whole of its > line."""

from typing import BinaryIO

from retiphy import CharacterMatrix, InputError, InputFile, Result, Wordlist
from retiphy.plugins.formats.lines import Line, escape, lines, unescape
from retiphy.plugins.formats.sequences import (
    Coding,
    Row,
    aligned,
    characters_of,
    to_sequences,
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
    coding = Coding()
    rows = [
        Row(unescape(line.text.lstrip()[1:].strip()), coding.compact("".join(parts)), line.number)
        for line, parts in records
    ]
    return aligned(rows, coding)


def write(result: Result[CharacterMatrix | Wordlist], stream: BinaryIO, _: object) -> None:
    matrix = characters_of(result.value)
    for name, sequence in zip(matrix.taxa, to_sequences(matrix), strict=True):
        stream.write(f">{escape(name, keep_spaces=True)}\n{sequence}\n".encode())
