"""Numbers in cells, with a decimal point or a decimal comma."""

import re
from unicodedata import normalize

import numpy as np

from retiphy import InputError
from retiphy.toolkit import Floats

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_DRESSED = re.compile(r"-?(\d{1,15}\.0{1,2}|\d([.,]\d+)?[Ee]\+[01]\d)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def to_number(cell: str) -> float:
    return float(cell.replace(",", "."))


def is_zero(cell: str) -> bool:
    return is_number(cell) and not to_number(cell)


def whole(cell: str) -> str:
    """A whole number without what a spreadsheet adds, as in 2.0 and 2E+00; other text as it is."""
    if _DRESSED.fullmatch(plain := normalize("NFKC", cell).replace("−", "-")):
        number = to_number(plain)
        return f"{number:.0f}" if number.is_integer() else cell
    return plain if plain.lstrip("-").isdigit() else cell


class NumberReader:
    """Reads rows, and refuses a table in which a comma or point may group thousands."""

    def __init__(self, grouping: str) -> None:
        # The marks that might group thousands here, until a number shows otherwise.
        self._undecided = set(grouping)
        self._first: dict[str, tuple[str, int]] = {}
        self._has_whole = False

    def read(self, cells: list[str], line: int) -> Floats:
        """NaN for an empty cell. Raises ValueError for anything else that is no finite number."""
        text = "\t".join(cells)
        for mark in ".,":
            if mark in text and (mark not in self._first or mark in self._undecided):
                marked = [cell.strip() for cell in cells if mark in cell]
                self._first.setdefault(mark, (marked[0], line))
                if not all(map(_THOUSANDS.fullmatch, marked)):
                    self._undecided.discard(mark)
        if self._undecided and not self._has_whole:
            self._has_whole = any(cell.strip().isdigit() and cell.strip("0 ") for cell in cells)
        if "_" in text or "n" in text or "N" in text:
            raise ValueError(text)
        if "," in text:
            cells = [cell.replace(",", ".") for cell in cells]
        return np.array([cell or "nan" for cell in cells] if "" in cells else cells, np.float64)

    def finish(self) -> None:
        if len(self._first) == 2:
            (point, _), (comma, line) = self._first["."], self._first[","]
            message = f"the table has both {point} and {comma}; write all numbers one way"
            raise InputError(message, line=line)
        for mark, (cell, line) in self._first.items():
            if mark in self._undecided and self._has_whole:
                raise InputError(
                    f"{cell} may be a fraction or a number of thousands; write it as "
                    f"{cell.replace(mark, '')} or {cell}0",
                    line=line,
                )
