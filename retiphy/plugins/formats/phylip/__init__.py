"""PHYLIP distance matrices and alignments."""

import re
from itertools import dropwhile, islice
from typing import BinaryIO

from retiphy import CharacterMatrix, Data, DistanceMatrix, InputError, InputFile, Result, Wordlist
from retiphy.plugins.formats.blocks import choose
from retiphy.plugins.formats.lines import START, Line, escape, first_word, lines
from retiphy.plugins.formats.phylip.alignments import alignments, headless_alignment
from retiphy.plugins.formats.phylip.distances import matrices
from retiphy.plugins.formats.phylip.names import STRICT_WIDTH
from retiphy.plugins.formats.sequences import characters_of, to_sequences
from retiphy.plugins.formats.triangles import format_numbers, title_or_taxon
from retiphy.toolkit import MAX_MATRIX_TAXA

_HEADER = re.compile(r"\s*+([0-9]{1,30})(?:\s++([0-9]{1,30})(?:\s++[ISOiso])*+)?")
_TITLE_LINES = 5
_NAMES = re.compile(r"(?:\s*+[^-.\d\s]\S*+)++")
_ENDS_IN_DECIMAL = re.compile(r"\s-?\d*+\.\d++(?:[eE][-+]?\d+)?$")


def read(file: InputFile) -> Data:
    text = file.text
    start = list(islice(dropwhile(lambda line: line.text[0] == "#", lines(text)), _TITLE_LINES + 1))
    if not start:
        raise InputError("the file holds no matrix")
    for line in start:
        if header := _HEADER.fullmatch(line.text):
            break
    else:
        return _without_header(file)
    if line is not start[0]:
        file.notes.append(f"What stands above line {line.number} was taken as a title.")
    row = next(lines(text, line), line)
    size, width = int(header[1]), int(header[2] or header[1])
    if header[2] and not (size == width and _ENDS_IN_DECIMAL.search(row.text)):
        return choose(file, {"alignments": alignments(text, line, size, width)})
    return choose(file, {"distance matrices": matrices(text, line, size)})


def _without_header(file: InputFile) -> Data:
    """A name and its values on each line: single symbols are characters, unless in a square."""
    size = sum(1 for _ in islice(lines(file.text), MAX_MATRIX_TAXA + 1))
    first = list(islice(lines(file.text), 2))
    if (
        size > 1
        and first_word(first[0].text)[0] == first_word(first[1].text)[0]
        and _NAMES.fullmatch(first[0].text)
    ):
        return matrices(file.text, first[0], size - 1)[0]()  # R heads the columns with the names.
    alignment = None if first_word(first[0].text)[0] == "0" else headless_alignment(file.text)
    if alignment and alignment.size != size:
        return alignment
    return _below_any_title(file, first[0], size)


def _below_any_title(file: InputFile, first: Line, size: int) -> Data:
    """A title and a triangle with its diagonal also pass for a larger triangle without one."""
    distances = matrices(file.text, START, size)[0]()
    assert isinstance(distances, DistanceMatrix)
    alone = size > 1 and first.text.strip() == distances.taxa[0]
    if not alone or distances.matrix.diagonal(-1).any():
        return distances
    if not distances.matrix.any():
        raise title_or_taxon(distances.taxa[0], first.number)
    file.notes.append(f"Line {first.number} was taken as a title.")
    return matrices(file.text, first, size - 1)[0]()


def write(
    result: Result[DistanceMatrix | CharacterMatrix | Wordlist], stream: BinaryIO, _: object
) -> None:
    value = result.value
    names = [escape(name) for name in value.taxa]
    if isinstance(value, DistanceMatrix):
        header, rows = f"{len(names)}", map(format_numbers, value.matrix)
    else:
        matrix = characters_of(value)
        header = f"{len(names)} {matrix.size}"
        rows = map(str.encode, to_sequences(matrix))
    stream.write(f"{header}\n".encode())
    # Names of up to ten letters suit strict and relaxed readers alike.
    width = max(STRICT_WIDTH, *map(len, names))
    for name, row in zip(names, rows, strict=True):
        stream.write(b"%s %s\n" % (name.ljust(width).encode(), row))
