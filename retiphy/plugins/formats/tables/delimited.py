"""Split delimited text into rows, forgiving the quotation marks that real wordlists hold."""

import csv
import gc
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

# In order of preference: a file with tabs or semicolons often has commas inside its cells.
DELIMITERS = "\t;,|"
SAMPLE = 50

_QUOTED = re.compile(r'"[^"]*"')
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*', re.IGNORECASE)
_BLOCK = re.compile(r"<(taxa|json|tre|nwk|dst|csv|msa|scorer)\b[^>]*>\s*")


class Row(NamedTuple):
    line: int
    cells: list[str]
    # It starts with an unquoted `#` or `@`, as LingPy's comments and metadata do.
    marked: bool = False


@contextmanager
def without_collection() -> Iterator[None]:
    """Rows hold no cycles, and searching them for some would slow the reading."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def split_lines(text: str) -> list[str]:
    """Lines, with LingPy's `<taxa>...</taxa>` blocks blanked so that numbering is kept."""
    lines = text.split("\n")
    opened = {}
    for number, line in enumerate(lines if "\n</" in text else ()):
        if block := _BLOCK.fullmatch(line):
            opened[f"</{block[1]}>"] = number
        elif (start := opened.pop(line.strip(), None)) is not None:
            lines[start : number + 1] = [""] * (number + 1 - start)
    return lines


def find_delimiter(lines: list[str]) -> str | None:
    """The delimiter that splits most of the first lines, and into equal numbers of cells."""
    if declared := _DECLARED.fullmatch(lines[0]):
        return declared[1]
    content = (line for line in lines if line.strip() and line[0] not in "#@")
    sample = [_QUOTED.sub("", line) for line in islice(content, SAMPLE)]

    def score(delimiter: str) -> int:
        counts = Counter(line.count(delimiter) for line in sample if delimiter in line)
        return counts.total() + max(counts.values(), default=0)

    best = max(DELIMITERS, key=score)
    return best if score(best) else None


def split_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Rows as RFC 4180 has them, except that a quotation mark with no partner is a letter."""
    index = 1 if _DECLARED.fullmatch(lines[0]) else 0
    while index < len(lines):
        line = lines[index]
        cells, used = (
            _quoted(lines, index, delimiter) if '"' in line else (line.split(delimiter), 1)
        )
        yield tuple.__new__(Row, (index + 1, cells, line.startswith(("#", "@"))))
        index += used


def _quoted(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """The cells of the row that begins at `start`, and how many lines it takes."""
    following = (lines[index] + "\n" for index in range(start, len(lines)))
    reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return _literal(lines[start], delimiter), 1
    # Two stray marks in one column would otherwise swallow the whole rows between them.
    spanned = lines[start : start + reader.line_num]
    if len(spanned) > 1 and all(
        line.count(delimiter) >= max(1, len(cells) - 1) for line in (spanned[0], spanned[-1])
    ):
        return _literal(lines[start], delimiter), 1
    return cells, len(spanned)


def _literal(line: str, delimiter: str) -> list[str]:
    """Cells of one line, of which only those wholly inside quotation marks are unquoted."""
    end = re.escape(delimiter)
    cells = re.finditer(rf' *"((?:[^"]|"")*+)" *{end}|([^{end}]*){end}', line + delimiter)
    return [cell[2] if cell[1] is None else cell[1].replace('""', '"') for cell in cells]
