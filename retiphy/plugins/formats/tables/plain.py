"""Tables that are read as they stand, and tables of splits."""

import re
from collections.abc import Sequence

import numpy as np

from retiphy import InputError, SplitSystem, Table
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.numbers import is_number, to_number
from retiphy.plugins.formats.tables.sheet import Columns, Sheet
from retiphy.toolkit import are_arcs, distinct_names

_WHOLE = re.compile(r"0|-?[1-9]\d{0,17}")
# An age of 1,250 is seldom 1.25, so it stays as written, for whoever reads the ages to judge.
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[,.]\d{3}")
_TEXT = (
    *(*usual.TAXON, *usual.NAME, *usual.CONCEPT),
    *("form", "group", "recipient", "donor", "grapheme", "ipa"),
)


def read_table(sheet: Sheet) -> Table:
    table = sheet.columns
    names, columns = table.names, [table[index] for index in range(len(table.names))]
    if len(sheet.header) == 2 and not sheet.has((*_TEXT, *usual.TAXON_ATTRIBUTES)):
        # Taxa and their groups are often listed without a header.
        columns = [[name, *cells] for name, cells in zip(sheet.header, columns, strict=False)]
        names = ["taxon", "group"]
    kept = {
        "taxon" if name.casefold() == "taxon" else name or f"column {index + 1}": index
        for index, name in enumerate(names)
        if name or any(columns[index])
    }
    distinct_names(filter(None, names), "column")
    typed = [_typed(name, columns[index]) for name, index in kept.items()]
    rows = (zip(kept, cells, strict=True) for cells in zip(*typed, strict=True))
    return Table(tuple({k: v for k, v in row if v != "" or k != "taxon"} for row in rows))


def _typed(name: str, cells: list[str]) -> Sequence[object]:
    """Numbers where a whole column has them; a code such as 007 stays text."""
    given = [cell for cell in cells if cell]
    if name.casefold() in _TEXT or not all(map(is_number, given)):
        return cells
    if name.casefold() == "age" and any(map(_THOUSANDS.fullmatch, given)):
        return cells
    if all(map(_WHOLE.fullmatch, given)):
        return [int(cell) if cell else None for cell in cells]
    if any(re.match(r"0\d|\d{19}", cell) or np.isinf(to_number(cell)) for cell in given):
        return cells
    return [to_number(cell) if cell else None for cell in cells]


def read_splits(table: Columns) -> SplitSystem:
    """A split a row, and a column for each taxon with 1 on one side of the split."""
    used = [index for index, name in enumerate(table.names) if name or any(table[index])]
    taxa = [table.names[index] for index in used[len(usual.SPLIT_COLUMNS) :]]
    columns = [table[index] for index in used[1:]]
    for row, line in enumerate(table.lines):
        weight, support, *side = (cells[row] for cells in columns)
        if not (is_number(weight) and is_number(support or "0") and set(side) <= {"0", "1"}):
            raise InputError("a split needs a weight, and 0 or 1 for every taxon", line=line)
    sides = np.array(columns[2:], np.str_).reshape(len(taxa), len(table.lines)).T == "1"
    cycle = tuple(range(len(taxa)))
    return SplitSystem(
        sides,
        np.array([to_number(cell) for cell in columns[0]]),
        np.array([to_number(cell or "nan") for cell in columns[1]]),
        cycle if sides.size and are_arcs(sides ^ sides[:, :1], cycle).all() else (),
        taxa=tuple(taxa),
    )
