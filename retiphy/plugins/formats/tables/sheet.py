"""A table's header and body, found among titles, comments, footnotes and blank rows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter

from retiphy import InputError
from retiphy.plugins.formats.tables import columns
from retiphy.plugins.formats.tables.cells import clean, clean_all, key
from retiphy.plugins.formats.tables.delimited import SAMPLE, Row
from retiphy.plugins.formats.tables.footnotes import Footnotes, is_prose
from retiphy.plugins.formats.tables.numbers import is_number
from retiphy.plugins.formats.tables.totals import Totals
from retiphy.toolkit import listing

# Short rows are padded, which must not turn a small file into a huge table.
_MOST_ABSENT_CELLS = 10**7
_ROLE_OF = {name: role for role, names in columns.ROLES.items() for name in names}


class Columns:
    """A table's cells by column."""

    def __init__(self, header: Sequence[str], rows: Iterable[Row]) -> None:
        self.names = list(header)
        self.keys = [key(name) for name in header]
        self.lines: list[int] = []
        self.short_lines: list[int] = []
        self._rows: list[list[str]] = []
        self._cleaned: dict[int, list[str]] = {}
        width, absent = len(header), 0
        for line, cells, _ in rows:
            if len(cells) < width:
                self.short_lines.append(line)
                if (absent := absent + width - len(cells)) > _MOST_ABSENT_CELLS:
                    raise InputError(
                        f"most rows have far fewer than the header's {width:,} cells", line=line
                    )
                cells = cells + [""] * (width - len(cells))
            elif len(cells) > width and "".join(cells[width:]).strip():
                raise InputError(
                    f"this row has {len(cells)} cells, but the header has {width}; a cell that "
                    "holds the delimiter needs quotation marks, and row names need a heading",
                    line=line,
                )
            self.lines.append(line)
            self._rows.append(cells)

    def __getitem__(self, index: int) -> list[str]:
        if index not in self._cleaned:
            self._cleaned[index] = clean_all(list(map(itemgetter(index), self._rows)))
        return self._cleaned[index]

    def varies_within(self, index: int, other: int, rows: int = 2000) -> bool:
        """Whether the first rows already show several values in one column for one in another."""
        pairs = {(row[other], row[index]) for row in self._rows[:rows]}
        return len(dict(pairs)) < len(pairs)

    def find(self, names: Iterable[str]) -> list[int]:
        """The columns that have these names, in the order of the names."""
        return [index for name in names for index, own in enumerate(self.keys) if own == name]


class Sheet:
    """The header, the first rows below it, and the rest as a stream that is read once."""

    def __init__(
        self, rows: Iterable[Row], totals: Totals, footnotes: Footnotes | None = None
    ) -> None:
        content = filter(_has_content, rows)
        start = _first_rows(content)
        if not start:
            raise InputError("the table is empty")
        self._margin = min(_leading_blanks(row) for row in start)
        start = [self._without_margin(row) for row in start]
        at = _header_position(_above_prose(start))
        self.above = [trimmed(row.cells) for row in start[:at] if not row.marked]
        self.line, self._header_cells = start[at].line, start[at].cells
        self.header = trimmed(self._header_cells)
        self.keys = [key(name) for name in self.header]
        rest = map(self._without_margin, content) if self._margin else content
        body: Iterator[Row] = filter(self._is_data, chain(start[at + 1 :], rest))
        if footnotes:
            body = footnotes.without(Row(self.line, self.header), body)
        self._rest = totals.without_row(self.header, body)
        self._start = list(islice(self._rest, SAMPLE))
        self.sample = [trimmed(row.cells) for row in self._start]

    def rows(self) -> Iterator[Row]:
        return chain(self._start, self._rest)

    @cached_property
    def columns(self) -> Columns:
        unnamed = [""] * (len(self._header_cells) - len(self.header))
        return Columns(self.header + unnamed, self.rows())

    def has(self, names: Iterable[str]) -> bool:
        return not set(names).isdisjoint(self.keys)

    def with_columns(self, order: Sequence[int]) -> "Sheet":
        """Only these columns, in this order."""
        rows = chain([Row(self.line, self.header)], self.rows())
        padded = ((row.line, row.cells + [""] * (max(order) + 1)) for row in rows)
        chosen = (Row(line, [cells[at] for at in order]) for line, cells in padded)
        return Sheet(chosen, Totals("keep", []))

    def _without_margin(self, row: Row) -> Row:
        if "".join(row.cells[: self._margin]).strip():
            raise InputError("there is text to the left of the table", line=row.line)
        return row._replace(cells=row.cells[self._margin :])

    def _is_data(self, row: Row) -> bool:
        """Neither a comment nor the header again, as when files are joined."""
        if row.marked and (self.keys[0] == "id" or _is_comment(row, len(self.header))):
            return False
        return row.cells != self._header_cells or self.keys[0] not in ("id", *_ROLE_OF)


def require_names(names: list[str], what: str, lines: list[int]) -> None:
    if "" in names:
        missing = [str(line) for name, line in zip(names, lines, strict=True) if not name]
        more = f" (nor has line {listing(missing[1:], 'or', 4)})" if missing[1:] else ""
        raise InputError(f"this row has no {what}{more}", line=int(missing[0]))


def numbers_rows(cells: list[str]) -> bool:
    """Whether they count up from 0 or 1."""
    start = int(cells[:1] != ["0"])
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def trimmed(cells: list[str]) -> list[str]:
    """Clean cells, without the empty ones at the end."""
    texts = [clean(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _has_content(row: Row) -> bool:
    """Neither blank nor a rule or fence, as Markdown has them."""
    return bool("".join(row.cells).strip().strip(" -:`"))


def _first_rows(rows: Iterator[Row]) -> list[Row]:
    """Enough rows to judge the table by, however many comments come first."""
    start = list(islice(rows, SAMPLE))
    while start and start[-1].marked and (more := list(islice(rows, SAMPLE))):
        start += more
    return start if any(trimmed(row.cells) for row in start) else []


def _leading_blanks(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell.strip())


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if clean(cell))


def _is_comment(row: Row, width: int) -> bool:
    return len(row.cells) < width or _filled(row) < 2 or len(trimmed(row.cells)) > width


def _above_prose(rows: list[Row]) -> list[Row]:
    """A footnote's commas may split it into more cells than the header has."""
    end = len(rows)
    while end and (is_prose(rows[end - 1].cells) or _filled(rows[end - 1]) < 2):
        end -= 1
    return rows[:end] if 2 * end > len(rows) else rows


def _header_position(rows: list[Row]) -> int:
    """The first row that names a wordlist's columns, else the first that is not a title."""
    sizes = [_filled(row) for row in rows]
    plain = [at for at, row in enumerate(rows) if not row.marked and sizes[at]]
    widest = max((sizes[at] for at in plain), default=0)
    for at in [*plain[:10], *(at for at, row in enumerate(rows) if row.marked)]:
        roles = {_ROLE_OF.get(key(cell)) for cell in rows[at].cells}
        if {"taxon", "concept"} <= roles and (len(roles - {None}) > 2 or sizes[at] >= widest):
            return at
    for place, at in enumerate(plain[1:10], 1):
        above = [rows[before] for before in plain[:place]]
        if _stands_below_titles(trimmed(rows[at].cells), above):
            return at
    for at in plain:
        starts_triangle = sizes[at : at + 3] == [2, 3, 4]
        if starts_triangle or (sizes[at] > 1 and 2 * sizes[at] > widest):
            return at
    return plain[0] if plain else sizes.index(max(sizes))


def _stands_below_titles(cells: list[str], above: list[Row]) -> bool:
    """A title's commas split it into cells, but it has no corner and is narrower than a header."""

    def has_corner(row: list[str]) -> bool:
        return not row[0] or _ROLE_OF.get(key(row[0])) in ("taxon", "concept")

    titles = [trimmed(row.cells) for row in above]
    is_header = has_corner(cells) and not all(map(is_number, filter(None, cells[1:])))
    return is_header and all(len(row) < len(cells) and not has_corner(row) for row in titles)
