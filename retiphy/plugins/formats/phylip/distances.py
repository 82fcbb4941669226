"""PHYLIP distances. Their shape and style of names are those under which every row fits."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TextIO

import numpy as np

from retiphy import InputError, InputFile, InvalidData
from retiphy.plugins.formats import MatrixOptions
from retiphy.plugins.formats.aliases import without_remarks
from retiphy.plugins.formats.blocks import Pending
from retiphy.plugins.formats.lines import Line, first_word, lines, lines_after, unescape
from retiphy.plugins.formats.phylip.names import ten_columns, up_to_a_gap
from retiphy.plugins.formats.triangles import Shape, blank_matrix, distance_matrix, parse_numbers
from retiphy.toolkit import ROUNDING, Floats, counted

_SQUARE = Shape("both", True)
_SHAPES = [
    Shape(triangle, diagonal)
    for diagonal in (True, False)
    for triangle in ("both", "lower", "upper")
]
_MORE_WORDS = re.compile(r"(?: (?![-+.,?\d]|(?i:n/?a|nan|inf|infinity)(?!\S))\S++)*+")
_HOLDS_A_VALUE = re.compile(r"\s[-+]?\d*+[.,]\d|\s\s\d|\t")
_COUNT = re.compile(r"\s*+[0-9]{1,30}")

# From a line, the shape and how many values are due: a name and the text of its values.
Naming = Callable[[str, Shape, int], tuple[str, str]]


def _words(line: str, *_: object) -> tuple[str, str]:
    """Up to the first number."""
    name, rest = first_word(line)
    more = _MORE_WORDS.match(rest)
    assert more
    return name + more[0], rest[more.end() :]


def _counted_back(line: str, shape: Shape, width: int) -> tuple[str, str]:
    """What is left of the values, as in "Pop 1 0.0 0.4".

    That fits almost anything, so it needs a square, whose symmetry is a check, or else values that
    their decimal points tell from a name.
    """
    name, *values = line.rsplit(None, width)
    if shape == _SQUARE or all("." in value for value in values):
        return name.strip(), " ".join(values)
    return _words(line)


def _unnamed(line: str, *_: object) -> tuple[str, str]:
    return "", line


_NAMINGS: list[Naming] = [
    _words,
    lambda line, *_: up_to_a_gap(line),
    lambda line, *_: ten_columns(line),
    _counted_back,
]


@dataclass
class _Attempt:
    shape: Shape
    naming: Naming
    holds_similarities: bool
    rows: list[tuple[str, int]] = field(default_factory=list)

    @property
    def progress(self) -> int:
        """The fault of the attempt that got furthest is the one to report."""
        return len(self.rows) - (self.naming is not _words)

    def read(self, matrix: Floats, header: Line, source: Iterator[Line]) -> Line:
        """Fill the matrix, and return its last line."""
        last, size = header, len(matrix)
        for row in range(size):
            if not (first := next(source, None)):
                message = f"the file ends after {row:,} of the matrix's {size:,} rows"
                raise InputError(message, line=last.number)
            name, values, last = self._row(first, self.shape.width(row, size), source)
            self.shape.fill(matrix, row, values)
            own = matrix[row, row]
            full = matrix[0, 0] if self.holds_similarities and own == values.max(initial=0) else 0
            if self.shape.diagonal and abs(own - full) > ROUNDING * max(values.max(), 1e-6):
                raise InvalidData(
                    f"the distance between {name!r} and itself is {own:g}, not 0; "
                    "are these similarities? If so, use --similarities",
                    line=first.number,
                )
            self.rows.append((unescape(name), first.number))
        endings = {name.rpartition(" ")[2] for name, _ in self.rows}
        if size > 1 == len(endings) and endings.pop().isdigit() and not self.shape.diagonal:
            self.rows.clear()
            raise InputError("the names have swallowed a diagonal that is not 0")
        return last

    def _row(self, first: Line, width: int, source: Iterator[Line]) -> tuple[str, Floats, Line]:
        name, rest = self.naming(first.text, self.shape, width)
        name = str(len(self.rows) + 1) if self.naming is _unnamed else name
        try:
            if self.naming is not _words and _HOLDS_A_VALUE.search(name):
                raise InputError("the name runs into the distances")
            parts, last = [parse_numbers(rest)], first
        except InputError as error:
            raise InputError(
                f"in the row of {name!r}, {error.message}", line=first.number
            ) from None
        found = len(parts[0])
        while found < width and (line := next(source, None)):
            try:
                parts.append(parse_numbers(line.text))
            except InputError:
                break
            if found + len(parts[-1]) > width:
                break
            found, last = found + len(parts[-1]), line
        if found != width:
            raise InputError(
                f"the row of {name!r} has {counted(found, 'distance')}, "
                f"where {self.shape} needs {width:,}",
                line=first.number,
            )
        return name, np.concatenate(parts), last


def matrices(
    file: InputFile, stream: TextIO, header: Line, size: int, remarked: list[str]
) -> list[Pending]:
    """The matrix below this header, and any that follow it."""
    found: list[Pending] = []
    similar = bool(file.options(MatrixOptions).similarities)
    length = stream.seek(0, io.SEEK_END)
    lines_after(stream, header)
    while True:
        matrix, rows, last = _matrix(stream, header, size, length, similar)
        found.append(partial(distance_matrix, matrix, rows, file))
        if not (following := next(without_remarks(lines(stream, last), remarked), None)):
            return found
        if not _COUNT.fullmatch(following.text):
            message = f"the matrix should end after {counted(size, 'row')}, but it goes on"
            raise InputError(message, line=following.number)
        header, size = following, int(following.text)


def _matrix(
    stream: TextIO, header: Line, size: int, length: int, similar: bool
) -> tuple[Floats, list[tuple[str, int]], Line]:
    try:
        matrix, start = blank_matrix(size, length), stream.tell()
    except InputError as error:
        raise InputError(error.message, line=header.number or 1) from None
    faults = []
    # Bare numbers with a diagonal of zeros come first, or their first column would pass for names.
    attempts = [_Attempt(s, _unnamed, similar) for s in _SHAPES if s.diagonal and size > 1]
    attempts += [_Attempt(shape, naming, similar) for naming in _NAMINGS for shape in _SHAPES]
    for attempt in attempts:
        try:
            stream.seek(start)
            last = attempt.read(matrix, header, lines(stream, header))
        except InputError as error:
            similarities = isinstance(error, InvalidData) and not attempt.rows
            similarities &= attempt.naming is not _unnamed
            faults.append((size if similarities else attempt.progress, error))
            np.fill_diagonal(matrix, 0)
        else:
            return matrix, attempt.rows, last
    raise max(faults, key=lambda fault: fault[0])[1]
