"""Character tables: a taxon a row, and a state in each cell."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_letters, digits

import numpy as np

from retiphy import CharacterMatrix, InputError
from retiphy.plugins.formats.tables.cells import each, is_missing
from retiphy.plugins.formats.tables.numbers import whole
from retiphy.plugins.formats.tables.sheet import require_names
from retiphy.toolkit import GAP, MISSING

SYMBOLS = digits + ascii_letters
# Cells of a matrix for each value given, past which a list of values is not meant as one.
_SPARSEST = 100
_POLYMORPHIC = re.compile(r"[{(]\w(?:[ ,]?\w)+[})]|\w(?:\s*[/&+]\s*\w)+")
_TRUTH = {"true": "1", "false": "0", "yes": "1", "no": "0", "present": "1", "absent": "0"}


def symbols_in(cell: str) -> str | None:
    """The states that a cell allows: none if unknown. None if it is not written in symbols."""
    if is_missing(cell):
        return ""
    if len(state := whole(cell)) == 1:
        return state if state.isalnum() or state == "+" else None
    if _POLYMORPHIC.fullmatch(cell):
        return "".join(sorted(set(filter(str.isalnum, cell))))
    return _TRUTH.get(cell.casefold())


def all_symbols(cells: Iterable[str]) -> set[str] | None:
    """Every symbol that the cells use, or None if any cell is something else."""
    found = [symbols_in(cell) for cell in set(cells)]
    return None if None in found else {symbol for given in found for symbol in given or ""}


def read(
    taxa: Sequence[str], labels: Sequence[str], columns: list[list[str]], groups: Sequence[str] = ()
) -> CharacterMatrix:
    """`columns` holds each character's cells. Labels such as `hand:2` give the groups."""
    if not columns or not taxa:
        raise InputError("the table has no characters")
    if any("+" in cells for cells in columns):
        columns = list(map(without_signs, columns))
    columns = [_in_symbols(cells, label) for cells, label in zip(columns, labels, strict=True)]
    distinct = sorted({cell for cells in columns for cell in cells})
    used = all_symbols(distinct) or set()
    dna = len(used) > 2 and used <= set("ACGTN")
    symbols = "ACGT" if dna else "01" if used <= set("01") else "".join(sorted(used))
    allowed = {cell: "" if dna and "N" in cell else symbols_in(cell) or "" for cell in distinct}
    ambiguities = sorted({given for given in allowed.values() if len(given) > 1})
    if max(len(symbols), len(ambiguities)) > 120:
        raise InputError("the table has more than 120 different states")
    state_of = {"": MISSING} | {symbol: state for state, symbol in enumerate(symbols)}
    state_of |= {given: GAP - 1 - index for index, given in enumerate(ambiguities)}
    states = {cell: GAP if cell == "-" else state_of[given] for cell, given in allowed.items()}
    if not groups and all(label.find(":") > 0 for label in labels):
        groups = [label.partition(":")[0] for label in labels]
    position = {group: index for index, group in enumerate(dict.fromkeys(groups))}
    return CharacterMatrix(
        np.array([[states[cell] for cell in cells] for cells in columns], np.int8).T,
        symbols,
        "dna" if dna else "standard",
        tuple(ambiguities),
        tuple(labels) if any(labels) else (),
        tuple(position),
        np.array([position[group] for group in groups], np.int64),
        taxa=tuple(taxa),
    )


def without_signs(cells: list[str]) -> list[str]:
    """Where + is a state, so is a minus: 1 and 0, unless the character has those too."""
    plus, minus = ("1", "0") if {"0", "1"}.isdisjoint(cells) else ("plus", "minus")
    return each(lambda cell: {"+": plus, **dict.fromkeys("-–—−", minus)}.get(cell, cell), cells)


def _in_symbols(cells: list[str], label: str) -> list[str]:
    """States that are written as words or long numbers get a symbol each."""
    if all_symbols(cells) is not None:
        return cells
    states = sorted({cell for cell in cells if not is_missing(cell)})
    if len(states) > len(SYMBOLS):
        raise InputError(f"the character {label!r} has more than {len(SYMBOLS)} states")
    symbol_of = dict(zip(states, SYMBOLS, strict=False))
    return each(lambda cell: symbol_of.get(cell, cell), cells)


def read_long(
    taxa: list[str], features: list[str], values: list[str], lines: list[int]
) -> CharacterMatrix:
    """From rows of a taxon, a feature and its value. Several values are a polymorphism."""
    require_names(taxa, "taxon", lines)
    require_names(features, "feature", lines)
    given: dict[str, list[tuple[str, str]]] = {}
    for name, label, cell in zip(taxa, features, values, strict=True):
        given.setdefault(label, []).append((name, cell))
    names, signed, columns = list(dict.fromkeys(taxa)), "+" in values, []
    if len(names) * len(given) > _SPARSEST * max(len(lines), 10_000):
        raise InputError(f"{len(lines):,} values are too few for so many taxa and features")
    for label, pairs in given.items():
        cells, held = [cell for _, cell in pairs], dict[str, str]()
        cells = _in_symbols(without_signs(cells) if signed else cells, label)
        for (name, _), cell in zip(pairs, cells, strict=True):
            if held.setdefault(name, cell) != cell:
                held[name] = "/".join(sorted(all_symbols([held[name], cell]) or ()))
        columns.append([held.get(name, "") for name in names])
    return read(names, list(given), columns)
