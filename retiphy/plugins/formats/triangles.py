"""Distance matrices as rows of numbers: whole or half, with or without the diagonal."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from retiphy import DistanceMatrix, InputError, InputFile, InvalidData
from retiphy.plugins.formats.lines import check_names
from retiphy.plugins.formats.similarities import as_distances
from retiphy.toolkit import MAX_MATRIX_TAXA, Floats, check_taxa

_FLOATS = msgspec.json.Decoder(list[float])
_ABSENT = {"?", "-", "NA", "N/A", "na", "n/a"}


class Shape(NamedTuple):
    triangle: Literal["both", "lower", "upper"]
    diagonal: bool

    def __str__(self) -> str:
        name = {"both": "a square", "lower": "a lower triangle", "upper": "an upper triangle"}
        return f"{name[self.triangle]} {'with' if self.diagonal else 'without'} its diagonal"

    def width(self, row: int, size: int) -> int:
        beside = {"both": size - 1, "lower": row, "upper": size - 1 - row}
        return beside[self.triangle] + self.diagonal

    def fill(self, matrix: Floats, row: int, values: Floats) -> None:
        if self.triangle == "both":
            matrix[row] = values if self.diagonal else np.insert(values, row, 0)
        else:
            start = 0 if self.triangle == "lower" else len(matrix) - len(values)
            columns = slice(start, start + len(values))
            matrix[row, columns] = matrix[columns, row] = values


def blank_matrix(size: int, text_length: int) -> Floats:
    """Allocated only if the text is long enough to fill it, whatever its header claims."""
    check_taxa(size, MAX_MATRIX_TAXA)
    if size < 1:
        raise InputError("the matrix has no taxa")
    if size > 1000 and size * (size - 1) > text_length:
        raise InputError(f"the file is too short for the distances between {size:,} taxa")
    return np.zeros((size, size))


def distance_matrix(
    matrix: Floats, rows: Sequence[tuple[str, int]], file: InputFile
) -> DistanceMatrix:
    """`rows` gives each taxon with its line, which an error then names."""
    check_names(rows)
    try:
        return as_distances(matrix, tuple(name for name, _ in rows), file)
    except InvalidData as error:
        blamed = (line for name, line in rows if f"between {name!r} and" in error.message)
        raise InvalidData(error.message, line=next(blamed, None)) from None


def title_or_taxon(text: str, line: int) -> InputError:
    """A lower triangle of zeros does not show whether it has a diagonal."""
    return InputError(
        f"all distances are 0, so {text!r} may be a title or the first taxon; "
        "remove it if it is a title, and otherwise add the diagonal",
        line=line,
    )


def parse_numbers(text: str) -> Floats:
    """Numbers between whitespace, with NaN for a missing one."""
    if "," not in text:
        # As a JSON list, a row reads five times faster than through float().
        listed = bytearray(f"[{text.strip()}]".replace("\t", " "), "utf-8")
        signs = np.frombuffer(listed, np.uint8)
        blank = signs == ord(" ")
        signs[1:] += (blank[1:] > blank[:-1]) * np.uint8(ord(",") - ord(" "))
        with suppress(msgspec.DecodeError):
            numbers = _FLOATS.decode(listed)
            return np.fromiter(numbers, np.float64, len(numbers))
    return np.fromiter(map(parse_number, text.split()), np.float64)


def parse_number(word: str) -> float:
    with suppress(ValueError):
        if "_" not in word:
            return np.nan if word in _ABSENT else float(word)
    advice = "; write decimals with a point, and no other commas" if "," in word else ""
    raise InputError(f"{word[:40]!r} is not a number{advice}")


def format_numbers(values: Floats) -> bytes:
    """Each in the fewest digits that read back exactly."""
    return msgspec.json.encode(values.tolist())[1:-1].replace(b",", b" ")
