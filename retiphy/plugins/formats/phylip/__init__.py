"""PHYLIP distance matrices and alignments."""

import re
from dataclasses import replace
from itertools import dropwhile, islice
from typing import BinaryIO, TextIO

from retiphy import CharacterMatrix, Data, DistanceMatrix, InputError, InputFile, Result, Wordlist
from retiphy.plugins.formats.aliases import aliases, announce, remarks, true_names, without_remarks
from retiphy.plugins.formats.blocks import choose
from retiphy.plugins.formats.lines import START, Line, escape, first_word, lines, lines_after
from retiphy.plugins.formats.phylip.alignments import alignments, headless_alignment
from retiphy.plugins.formats.phylip.distances import matrices
from retiphy.plugins.formats.phylip.names import STRICT_WIDTH
from retiphy.plugins.formats.sequences import characters_of, to_sequences
from retiphy.plugins.formats.triangles import format_numbers, title_or_taxon
from retiphy.toolkit import MAX_MATRIX_TAXA

Writable = DistanceMatrix | CharacterMatrix | Wordlist

_HEADER = re.compile(r"\s*+([0-9]{1,30})(?:\s++([0-9]{1,30})(?:\s++[ISOiso])*+)?")
_TITLE_LINES = 5
# PHYLIP counts bytes, and keeps the signs of Newick out of names.
_UNSAFE = re.compile(r"""(?:[^!-~]|[():;,\[\]'"#%])++""")
_NAMES = re.compile(r"(?:\s*+[^-.\d\s]\S*+)++")
_ENDS_IN_DECIMAL = re.compile(r"\s-?\d*+\.\d++(?:[eE][-+]?\d+)?$")


def read(file: InputFile) -> Data:
    remarked: list[str] = []
    with file.opened() as stream:
        data = _read(file, stream, remarked)
    true = true_names("\n".join(remarked))["taxon"]
    return replace(data, taxa=tuple(true.get(name, name) for name in data.taxa)) if true else data


def _read(file: InputFile, stream: TextIO, remarked: list[str]) -> Data:
    below_remarks = dropwhile(lambda line: line.text[0] == "#", lines(stream))
    start = list(islice(below_remarks, _TITLE_LINES + 1))
    if not start:
        raise InputError("the file holds no matrix")
    for line in start:
        if header := _HEADER.fullmatch(line.text):
            break
    else:
        return _without_header(file, stream)
    if line is not start[0]:
        file.notes.append(f"What stands above line {line.number} was taken as a title.")
    row = next(lines_after(stream, line), line)
    size, width = int(header[1]), int(header[2] or header[1])
    if header[2] and not (size == width and _ENDS_IN_DECIMAL.search(row.text)):
        return choose(
            file,
            {
                "alignments": alignments(
                    without_remarks(lines_after(stream, line), remarked), line, size, width
                )
            },
        )
    return choose(file, {"distance matrices": matrices(file, stream, line, size, remarked)})


def _without_header(file: InputFile, stream: TextIO) -> Data:
    """A name and its values on each line: single symbols are characters, unless in a square."""
    size = sum(1 for _ in islice(lines_after(stream), MAX_MATRIX_TAXA + 1))
    first = list(islice(lines_after(stream), 2))
    if (
        size > 1
        and first_word(first[0].text)[0] == first_word(first[1].text)[0]
        and _NAMES.fullmatch(first[0].text)
    ):
        return matrices(file, stream, first[0], size - 1, [])[
            0
        ]()  # R heads the columns with the names.
    alignment = (
        None if first_word(first[0].text)[0] == "0" else headless_alignment(lines_after(stream))
    )
    if alignment and alignment.size != size:
        return alignment
    return _below_any_title(file, stream, first[0], size)


def _below_any_title(file: InputFile, stream: TextIO, first: Line, size: int) -> Data:
    """A title and a triangle with its diagonal also pass for a larger triangle without one."""
    distances = matrices(file, stream, START, size, [])[0]()
    assert isinstance(distances, DistanceMatrix)
    alone = size > 1 and first.text.strip() == distances.taxa[0]
    if not alone or distances.matrix.diagonal(-1).any():
        return distances
    if not distances.matrix.any():
        raise title_or_taxon(distances.taxa[0], first.number)
    file.notes.append(f"Line {first.number} was taken as a title.")
    return matrices(file, stream, first, size - 1, [])[0]()


def write(result: Result[Writable], stream: BinaryIO, _: object) -> None:
    """With names that suit strict and relaxed readers alike."""
    safe = aliases(result.value.taxa, _UNSAFE, STRICT_WIDTH)
    announce(safe, "PHYLIP", " --format phylip-relaxed keeps long names.")
    _write(result.value, list(safe.values()), stream)
    stream.writelines(f"# {line}\n".encode() for line in remarks("taxon", safe.items()))


def write_relaxed(result: Result[Writable], stream: BinaryIO, _: object) -> None:
    _write(result.value, [escape(name) for name in result.value.taxa], stream)


def _write(value: Writable, names: list[str], stream: BinaryIO) -> None:
    if isinstance(value, DistanceMatrix):
        header, rows = f"{len(names)}", map(format_numbers, value.matrix)
    else:
        matrix = characters_of(value)
        header = f"{len(names)} {matrix.size}"
        rows = map(str.encode, to_sequences(matrix))
    stream.write(f"{header}\n".encode())
    width = max(STRICT_WIDTH, *map(len, names))
    for name, row in zip(names, rows, strict=True):
        stream.write(b"%s %s\n" % (name.ljust(width).encode(), row))
