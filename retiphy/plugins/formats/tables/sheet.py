"""A table's header and body, found among titles, comments, footnotes and blank rows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter

from retiphy import InputError, InputFile
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import clean_all, key, trimmed
from retiphy.plugins.formats.tables.delimited import SAMPLE, Row
from retiphy.plugins.formats.tables.numbers import is_number
from retiphy.plugins.formats.tables.remarks import Remarks, is_split, note_left_out
from retiphy.toolkit import listing, unknown

# Short rows are padded, which must not turn a small file into a huge table.
_MOST_ABSENT_CELLS = 10**7


class Columns:
    """A table's cells by column."""

    def __init__(self, header: Sequence[str], rows: Iterable[Row]) -> None:
        self.names = list(header)
        self.keys = list(map(usual.key_of, header))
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
            self._cleaned[index] = self._clean(index, list(map(itemgetter(index), self._rows)))
        return self._cleaned[index]

    def _clean(self, index: int, cells: list[str]) -> list[str]:
        return clean_all(cells)

    def varies_within(self, index: int, other: int, rows: int = 2000) -> bool:
        """Whether the first rows already show several values in one column for one in another."""
        pairs = {(row[other], row[index]) for row in self._rows[:rows]}
        return len(dict(pairs)) < len(pairs)

    def find(self, names: Iterable[str]) -> list[int]:
        """The columns that have these names, in the order of the names."""
        return [index for name in names for index, own in enumerate(self.keys) if own == name]


class Sheet:
    """The header, the first rows below it, and the rest as a stream that is read once."""

    def __init__(self, rows: Iterable[Row], file: InputFile, *, is_plain: bool = False) -> None:
        options, content = file.options(TableOptions), filter(_has_content, rows)
        start = list(islice(content, SAMPLE + (options.header_line or 0)))
        while start and start[-1].marked and (more := list(islice(content, SAMPLE))):
            start += more
        if not start:
            raise InputError("the table is empty")
        if margin := min(_leading_blanks(row) for row in start):
            start = [_without_margin(row, margin) for row in start]
            content = filter(None, (_without_margin(row, margin) for row in content))
        at = _header_position(start, options.header_line)
        self.above, header, below = start[:at], start[at], start[at + 1 :]
        remarks = Remarks(header, below, file, is_plain)
        self._start(header, remarks.without(chain(below, content)))
        ignored = {position_of(name, clean_all(header.cells)) for name in options.ignore_columns}
        if remarks.ends_in_totals():
            ignored.add(len(self.header) - 1)
        if ignored:
            self.keep_columns([at for at in range(len(header.cells)) if at not in ignored])

    def _start(self, header: Row, rows: Iterator[Row]) -> None:
        self.line, self.header, self._width = header.line, trimmed(header.cells), len(header.cells)
        self.keys = list(map(usual.key_of, self.header or [""]))
        first = list(islice(rows, SAMPLE))
        self.sample = [trimmed(row.cells) for row in first]
        self.rows: Iterator[Row] = chain(first, rows)

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.header + [""] * (self._width - len(self.header)), self.rows)

    def has(self, names: Iterable[str]) -> bool:
        return not set(names).isdisjoint(self.keys)

    def keep_columns(self, order: Sequence[int]) -> None:
        """Only these of the header's columns, in this order. Cells beyond the header stay."""
        if not order:
            raise InputError("--ignore-columns leaves no column")
        end = max(self._width, max(order) + 1)

        def chosen(row: Row) -> Row:
            cells = row.cells + [""] * (end - len(row.cells))
            return Row(row.line, [cells[at] for at in order] + cells[end:])

        self._start(chosen(Row(self.line, self.header)), map(chosen, self.rows))

    def note_title(self, file: InputFile, taken: Sequence[str] = ()) -> None:
        """Name the rows above the header, but for mere comments and the name of a taxon."""
        rows = (row for row in self.above if not row.marked or trimmed(row.cells)[1:])
        titles = [row for row in rows if trimmed(row.cells)[0] not in taken]
        note_left_out(titles, "a title (see --header-line)", file)


def position_of(name: str, header: list[str]) -> int:
    """A column by its name, or by its number from 1."""
    for spell in (str, key):
        if spell(name) in (names := list(map(spell, header))):
            return names.index(spell(name))
    if name.isdecimal() and 0 < int(name) <= len(header):
        return int(name) - 1
    raise unknown("column", name, filter(None, header))


def require_names(names: list[str], what: str, lines: list[int]) -> None:
    if "" in names:
        missing = [str(line) for name, line in zip(names, lines, strict=True) if not name]
        more = f" (nor has line {listing(missing[1:], 'or', 4)})" if missing[1:] else ""
        raise InputError(f"this row has no {what}{more}", line=int(missing[0]))


def numbers_rows(cells: list[str]) -> bool:
    """Whether they count up from 0 or 1."""
    start = int(cells[:1] != ["0"])
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _has_content(row: Row) -> bool:
    """Neither blank nor a rule or fence, as Markdown has them."""
    return row.cells[0][:1].isalnum() or bool("".join(trimmed(row.cells)).strip(" -:`"))


def _leading_blanks(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell.strip())


def _without_margin(row: Row, margin: int) -> Row:
    if "".join(row.cells[:margin]).strip():
        raise InputError("there is text to the left of the table", line=row.line)
    return row._replace(cells=row.cells[margin:])


def _header_position(rows: list[Row], line: int | None) -> int:
    """The first row that names a wordlist's columns, else the first that is not a title."""
    if line:
        if line not in (lines := [row.line for row in rows]):
            raise InputError("--header-line names a line that holds nothing", line=line)
        return lines.index(line)
    cells = [trimmed(row.cells) for row in rows]
    sizes = [len(row) - row.count("") for row in cells]
    # A sentence's commas may split it into more cells than the header has.
    spaced = 2 * sum(map(is_split, rows)) >= len(rows)
    plain = [at for at, row in enumerate(rows) if not row.marked and (spaced or not is_split(row))]
    widest = max((sizes[at] for at in plain), default=0)
    for at, row in enumerate(cells):
        roles = {usual.ROLE_OF.get(key(cell)) for cell in row[:SAMPLE]}
        is_early = at in plain[:10] or not any(other < at for other in plain)
        is_full = len(roles - {None}) > 2 or sizes[at] >= widest
        if is_early and is_full and {"taxon", "concept"} <= roles:
            return at
    for at in plain[:10]:
        corner, *names = cells[at]
        if not corner or usual.ROLE_OF.get(key(corner)) in ("taxon", "concept"):
            is_widest = all(len(cells[title]) < len(cells[at]) for title in plain if title < at)
            if is_widest and names and not all(map(is_number, filter(None, names))):
                return at
    for at in plain:
        if sizes[at : at + 3] == [2, 3, 4] or (sizes[at] > 1 and 2 * sizes[at] > widest):
            return at
    return plain[0] if plain else sizes.index(max(sizes))
