"""Recognising a distance matrix, and where its names are."""

from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import is_blank, is_missing, key
from retiphy.plugins.formats.tables.matrices.characters import all_symbols
from retiphy.plugins.formats.tables.numbers import is_number, is_zero
from retiphy.plugins.formats.tables.sheet import Sheet
from retiphy.toolkit import listing

_CORNERS = (*usual.TAXON, *usual.NAME)
_ASIDE = (*usual.COMMENT, *usual.TAXON_ATTRIBUTES, "id", "")
# With more rows than this in the sample, the table may go on below it.
_LONG_SAMPLE = 30


def pair_columns(sheet: Sheet) -> list[int]:
    """In a list of pairs, the columns of the two names and of their distance."""
    used = [at for at, name in enumerate(sheet.keys) if name and name not in usual.COMMENT]
    values = [at for at in used if sheet.keys[at] in ("distance", "dist")]
    return [*(at for at in used if at not in values), *values] if len(used) == 3 and values else []


def put_names_first(sheet: Sheet, notes: list[str]) -> None:
    """If a column repeats the header's names, it is a matrix's: put it first, and drop remarks."""
    width = max(map(len, [sheet.header, *sheet.sample]))
    for at in (0, 1, width - 1) if width > 3 and len(sheet.sample) > 2 else ():
        down = {row[at] for row in sheet.sample if len(row) > at}
        across = {other: name for other, name in enumerate(sheet.header) if other != at}
        repeats = len(down) == len(sheet.sample) and down <= set(across.values()) - {""}
        if repeats and not all(map(is_number, down)) and len(across) == width - 1:
            kept = [n for n, name in across.items() if name in down or key(name) not in _ASIDE]
            if aside := [name for n, name in across.items() if name and n not in kept]:
                notes.append(f"These columns are not read as distances: {listing(aside)}.")
            if at or len(kept) < width - 1:
                sheet.keep_columns([at, *kept])
            return


def has_same_names(sheet: Sheet) -> bool:
    """Whether the header's names run down the first column too, beside numbers."""
    rows, across = [row for row in sheet.sample if row], set(sheet.header[1:])
    if len(sheet.header) < len(max(rows, key=len, default=[])):
        across.add(sheet.header[0])
    found = sum(row[0] in across for row in rows)
    cells = [cell for row in rows for cell in row[1:60]]
    mostly = 2 * found > len(rows) > 2 and all_symbols(cells) is None
    named = (found == len(rows) or mostly) and labels_columns(sheet)
    return named and _is_square(sheet) and any(map(is_number, cells))


def has_no_names(sheet: Sheet) -> bool:
    """Whether it is a square of numbers alone, as NumPy saves one."""
    rows = [sheet.header, *sheet.sample]
    size = len(rows)
    fits = all(len(row) == len(sheet.header) >= size for row in rows)
    if not fits or size < min(len(sheet.header), _LONG_SAMPLE) or size < 2:
        return False
    hollow = all(is_zero(row[at]) for at, row in enumerate(rows))
    return hollow and [row[0] for row in rows] == sheet.header[:size]


def is_matrix(sheet: Sheet) -> bool:
    """Where the names do not tell: numbers in a triangle, or around a zero diagonal."""
    rows = sheet.sample if labels_columns(sheet) else [sheet.header, *sheet.sample]
    values = [row[1:] if labels_rows(sheet) else row for row in rows]
    cells = [cell for row in values for cell in row[:60] if not is_missing(cell)]
    if sheet.keys[0] in usual.CONCEPT or 2 * sum(map(is_number, cells)) <= len(cells):
        return False
    size, lengths = len(values), [len(row) for row in values]
    if size > 1 and lengths == list(range(1, size + 1)):
        return True
    diagonal = (row[at] for at, row in enumerate(values) if at < len(row))
    if not _is_square(sheet) or not all(is_missing(cell) or is_zero(cell) for cell in diagonal):
        return False
    if all_symbols(cells) is None:
        return True
    # These could be the states of characters, so the evidence must be complete.
    square = [(row + [""] * size)[:size] for row in values]
    symmetric = square == [list(column) for column in zip(*square, strict=True)]
    complete = max(lengths) == size or size > _LONG_SAMPLE
    return symmetric and complete and sheet.keys[0] not in _CORNERS


def _is_square(sheet: Sheet) -> bool:
    """As far as the sample shows."""
    rows, width = len(sheet.sample), max(map(len, [sheet.header, *sheet.sample]))
    return abs(rows - width) <= 2 or _LONG_SAMPLE < rows < width


def labels_rows(sheet: Sheet) -> bool:
    """Names may be numbers, but unlabelled rows start with the first taxon's 0 to itself."""
    first = sheet.sample[0][0] if sheet.sample and sheet.sample[0] else ""
    if not sheet.header[0] or not labels_columns(sheet):
        return True
    is_value = is_blank(first) or is_zero(first) or (is_number(first) and first not in sheet.header)
    return sheet.keys[0] in _CORNERS or not is_value


def labels_columns(sheet: Sheet) -> bool:
    corner, *rest = sheet.header
    if not corner or key(corner) in _CORNERS:
        return True
    if is_number(corner) and rest:
        return not is_zero(rest[0])
    return not all(is_number(cell) or is_blank(cell) for cell in rest)
