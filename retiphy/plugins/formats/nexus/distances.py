"""The DISTANCES block."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np

from retiphy import DistanceMatrix, InputError, InputFile
from retiphy.plugins.formats.nexus.commands import Block, is_on
from retiphy.plugins.formats.nexus.matrix import MatrixReader, Record
from retiphy.plugins.formats.nexus.taxa import Taxa
from retiphy.plugins.formats.triangles import (
    Shape,
    blank_matrix,
    distance_matrix,
    format_numbers,
    parse_numbers,
)
from retiphy.toolkit import Floats, counted

_TRIANGLES: dict[str, Literal["lower", "upper", "both"]] = {
    "LOWER": "lower",
    "UPPER": "upper",
    "BOTH": "both",
}


def read(block: Block, taxa: Taxa, file: InputFile) -> DistanceMatrix:
    format, command = block.settings("FORMAT"), block.find("MATRIX")[0]
    if (triangle := _TRIANGLES.get(format.get("TRIANGLE", "lower").upper())) is None:
        raise block.find("FORMAT")[0].error("TRIANGLE must be LOWER, UPPER or BOTH")
    shape = Shape(triangle, is_on(format, "DIAGONAL", True))
    if not (size := block.dimension("NTAX") or taxa.count):
        raise block.error("a DISTANCES block needs NTAX or a TAXA block")
    matrix = blank_matrix(size, command.end - command.start)

    def misfit(record: Record[Floats], width: int) -> InputError:
        return InputError(
            f"the row of {record.name!r} has {counted(record.size, 'distance')}, "
            f"where FORMAT, which says {shape}, needs {width:,}",
            line=record.line,
        )

    reader = MatrixReader(block, taxa, size, parse_numbers, lambda i: shape.width(i, size), misfit)
    records = reader.records()
    for row, record in enumerate(records):
        shape.fill(matrix, row, np.concatenate(record.parts or [np.empty(0)]))
        record.parts.clear()
    return distance_matrix(matrix, [(record.name, record.line) for record in records], file)


def write(distances: DistanceMatrix, names: Iterable[str]) -> Iterator[str]:
    yield f"BEGIN DISTANCES;\nDIMENSIONS NTAX={len(distances.taxa)};"
    yield "FORMAT TRIANGLE=BOTH DIAGONAL LABELS;\nMATRIX"
    for name, row in zip(names, distances.matrix, strict=True):
        yield f"{name} {format_numbers(row).decode()}"
    yield ";\nEND;"
