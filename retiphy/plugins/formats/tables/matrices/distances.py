"""Distance matrices: square or triangular, labelled on either side, or as a list of pairs."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from retiphy import DistanceMatrix, InputError, InputFile
from retiphy.plugins.formats.similarities import as_distances
from retiphy.plugins.formats.tables.cells import clean, composed, is_missing, key, trimmed
from retiphy.plugins.formats.tables.delimited import Row
from retiphy.plugins.formats.tables.matrices.shapes import (
    has_no_names,
    labels_columns,
    labels_rows,
    pair_columns,
)
from retiphy.plugins.formats.tables.numbers import NumberReader, is_number
from retiphy.plugins.formats.tables.sheet import Columns, Sheet, require_names
from retiphy.plugins.formats.triangles import title_or_taxon
from retiphy.toolkit import MAX_MATRIX_TAXA, Floats, check_taxa, distinct_names, listing


class _Line(NamedTuple):
    number: int
    label: str
    # NaN where a cell holds no number.
    values: Floats
    # Those cells that are not simply empty, by column.
    strays: dict[int, str]


Named = tuple[Floats, tuple[str, ...]]


def read(sheet: Sheet, numbers: NumberReader, file: InputFile) -> DistanceMatrix:
    if pair := pair_columns(sheet):
        matrix, taxa = _pairs(sheet.columns, pair, numbers)
    elif has_no_names(sheet):
        file.notes.append("The matrix has no names, so its taxa are numbered from 1.")
        rows = enumerate(chain([Row(sheet.line, sheet.header)], sheet.rows), 1)
        lines = [_line(row, False, numbers)._replace(label=str(n)) for n, row in rows]
        matrix, taxa = _assembled(lines, [line.label for line in lines])
    else:
        matrix, taxa = _labelled(sheet, numbers)
    numbers.finish()
    may_be_similarities = not pair and bool(np.isnan(matrix.diagonal()).all())
    _mirror(matrix, taxa)
    return as_distances(matrix, taxa, file, in_doubt=may_be_similarities)


def _labelled(sheet: Sheet, numbers: NumberReader) -> Named:
    rows = sheet.rows
    labelled, header = labels_rows(sheet), sheet.header if labels_columns(sheet) else []
    if not header:
        rows = chain([Row(sheet.line, sheet.header)], rows)
    check_taxa(len(header) - 1, MAX_MATRIX_TAXA)
    lines = [_line(row, labelled, numbers) for row in rows]
    if not labelled:
        _require_count(header, len(lines))
        lines = [line._replace(label=name) for line, name in zip(lines, header, strict=True)]
    if not lines:
        raise InputError("there are no rows below the header", line=sheet.line)
    labels = [line.label for line in lines]
    require_names(labels, "name", [line.number for line in lines])
    # R's `write.table` leaves out the corner cell.
    has_corner = labelled and not (len(header) == len(labels) and header[0] in labels)
    across = header[has_corner:]
    if first := _first_of_triangle(across, lines, sheet):
        lines = [_Line(0, first, np.empty(0), {}), *lines]
        labels = [first, *labels]
    if not across or (not lines[0].values.size and across == labels[:-1]):
        across = labels
    return _assembled(lines, across)


def _assembled(lines: list[_Line], across: list[str]) -> Named:
    taxa = distinct_names((line.label for line in lines), "taxon")
    order = _order(across, lines)
    _refuse_strays(lines, across, order)
    matrix = _square(lines)
    if order != list(range(len(taxa))):
        matrix = matrix[:, order]
    return matrix, taxa


def _line(row: Row, labelled: bool, numbers: NumberReader) -> _Line:
    label, cells = clean(row.cells[0]) if labelled else "", row.cells[labelled:]
    while cells and not cells[-1].strip():
        cells.pop()
    try:
        return _Line(row.line, label, numbers.read(cells, row.line), {})
    except ValueError:
        cells = [clean(cell) for cell in cells]
    strays = {
        at: cell for at, cell in enumerate(cells) if cell.strip("-–—") and not is_number(cell)
    }
    kept = [cell if is_number(cell) else "" for cell in cells]
    return _Line(row.line, label, numbers.read(kept, row.line), strays)


def _first_of_triangle(across: list[str], lines: list[_Line], sheet: Sheet) -> str:
    """Without a diagonal, a lower triangle's first taxon has no row, or one like a title."""
    labels = [line.label for line in lines]
    if any(len(line.values) != at for at, line in enumerate(lines, 1)):
        return ""
    if across:
        return across[0] if across[1:] == labels[:-1] and across[0] not in labels else ""
    if not sheet.above:
        return ""
    name = trimmed(sheet.above[-1].cells)[0]
    if not any(line.values.any() for line in lines):
        raise title_or_taxon(name, sheet.above[-1].line)
    ends = {float(line.values[-1]) for line in lines}
    # A diagonal is 0 throughout or, among similarities, the largest value.
    is_diagonal = ends == {0} or (len(lines) > 2 and ends in ({1}, {100}))
    return "" if is_diagonal or sheet.above[-1].marked else name


def _refuse_strays(lines: list[_Line], across: list[str], order: list[int]) -> None:
    """NA may fill the diagonal, or the whole of one triangle, but not single places."""
    strays = [
        (line, column, cell)
        for line, own in zip(lines, order, strict=True)
        for column, cell in line.strays.items()
        if column != own or not is_missing(cell)
    ]
    is_triangle = len(strays) == len(lines) * (len(lines) - 1) // 2 and len(lines) > 2
    for line, column, cell in strays:
        if not (is_triangle and is_missing(cell)):
            other = repr(across[column]) if column < len(across) else f"taxon {column + 1}"
            message = f"the distance between {line.label!r} and {other} is {cell!r}, not a number"
            raise InputError(message, line=line.number)


def _require_count(names: list[str], rows: int) -> None:
    if len(names) != rows:
        raise InputError(f"the header names {len(names)} taxa, but {rows} rows follow")


def _square(lines: list[_Line]) -> Floats:
    """Rows in a square, NaN where absent. An upper triangle may be written flush left."""
    size, lengths = len(lines), [len(line.values) for line in lines]
    for length, line in zip(lengths, lines, strict=True):
        if length > size:
            message = f"this row has {length} distances, but there are {size} rows"
            raise InputError(message, line=line.number)
    if 2 * sum(lengths) < size * (size - 1):
        raise InputError(f"there are too few distances for {size} taxa")
    flush_left = lengths in (list(range(size, 0, -1)), list(range(size - 1, -1, -1)))
    matrix = np.full((size, size), np.nan)
    for target, length, line in zip(matrix, lengths, lines, strict=True):
        start = size - length if flush_left else 0
        target[start : start + length] = line.values
    return matrix


def _order(across: list[str], lines: list[_Line]) -> list[int]:
    """Each row's column. R respells a header's names, or replaces them with V1, V2 and so on."""
    down = [line.label for line in lines]
    for spell in (str, composed, lambda name: key(name).removeprefix("x")):
        position = {spell(name): at for at, name in enumerate(across)}
        if len(position) == len(across) == len(down) and position.keys() == set(map(spell, down)):
            return [position[spell(name)] for name in down]
    names = set(across)
    if names.isdisjoint(down):
        _require_count(across, len(down))
        return list(range(len(down)))
    distinct_names(across, "taxon")
    if stray := next((line for line in lines if line.label not in names), None):
        spare = listing([repr(name) for name in sorted(names - set(down))], most=4)
        hint = f"; it has {spare}" if spare else ""
        raise InputError(f"the header has no column for {stray.label!r}{hint}", line=stray.number)
    raise InputError(f"the header names {min(names - set(down))!r}, but there is no such row")


def _mirror(matrix: Floats, taxa: tuple[str, ...]) -> None:
    """Fill each gap from across the diagonal."""
    np.fill_diagonal(matrix, np.nan_to_num(matrix.diagonal(), posinf=np.inf, neginf=-np.inf))
    for row, values in enumerate(matrix):
        gaps = np.flatnonzero(np.isnan(values))
        values[gaps] = matrix[gaps, row]
        if (absent := gaps[np.isnan(values[gaps])]).size:
            raise InputError(f"no distance is given between {taxa[row]!r} and {taxa[absent[0]]!r}")


def _pairs(table: Columns, columns: list[int], numbers: NumberReader) -> Named:
    first, second, cells = (table[index] for index in columns)
    for names in (first, second):
        require_names(names, "name", table.lines)
    taxa = tuple(dict.fromkeys(chain.from_iterable(zip(first, second, strict=True))))
    if 2 * len(cells) < len(taxa) * (len(taxa) - 1) and len(taxa) > 1000:
        raise InputError(f"there are too few distances for {len(taxa)} taxa")
    position = {name: at for at, name in enumerate(taxa)}
    matrix = np.full((len(taxa), len(taxa)), np.nan)
    for a, b, cell, line in zip(first, second, cells, table.lines, strict=True):
        pair, place = f"the distance between {a!r} and {b!r}", (position[a], position[b])
        if not is_number(cell):
            raise InputError(f"{pair} is {cell!r}, not a number", line=line)
        (value,) = numbers.read([cell], line)
        if not np.isnan(matrix[place]) and matrix[place] != value:
            raise InputError(f"{pair} is given twice, with different values", line=line)
        matrix[place] = value
    return matrix, taxa
