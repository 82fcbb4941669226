"""A last row or column of numbers labelled Total: a spreadsheet's sums, or data with that name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from retiphy import InputError
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import clean, key
from retiphy.plugins.formats.tables.delimited import SAMPLE, Row
from retiphy.plugins.formats.tables.numbers import is_number, to_number

_LABELS = ("total", "totals", "grandtotal", "sum")
# Rounded numbers may add up to this many times their rounded sum.
_ROUNDED = 1.2


@dataclass(frozen=True)
class Totals:
    # The value of --totals.
    choice: str
    notes: list[str]

    def without_row(self, header: list[str], rows: Iterator[Row]) -> Iterator[Row]:
        if not (last := next(rows, None)):
            return
        labels, first = {header[0]}, list[list[str]]()
        for row in rows:
            yield last
            labels.add(last.cells[0].strip())
            first += [last.cells] * (len(first) < SAMPLE)
            last = row
        cells = [clean(cell) for cell in last.cells]
        if self._is_doubtful(cells) and cells[0] not in labels:
            words = usual.word_columns(header)
            is_sums = any(at >= len(cells) or not cells[at] for at in words)
            is_data = _cannot_be_sums(cells, header, first)
            if self._leave_out(f"row {cells[0]!r}", last.line, is_sums=is_sums, is_data=is_data):
                return
        yield last

    def ends_in_column(self, header: list[str], sample: list[list[str]], line: int) -> bool:
        """Whether the last column is to be left out."""
        width = len(header)
        padded = [(row + [""] * width)[:width] for row in (header, *sample)]
        names, *body = map(list, zip(*padded, strict=True))
        keyed = usual.word_columns(header) or header[:3] == usual.SPLIT_COLUMNS
        if not body or keyed or not self._is_doubtful(last := body.pop()):
            return False
        given = [cell for column in body for cell in column[1:] if cell]
        is_sums = 2 * sum(any(map(str.isdigit, cell)) for cell in given) < len(given)
        is_data = last[0] in names[1:] or _cannot_be_sums(last, names, body)
        return self._leave_out(f"column {last[0]!r}", line, is_sums=is_sums, is_data=is_data)

    def _is_doubtful(self, cells: Sequence[str]) -> bool:
        labelled = self.choice != "keep" and key(cells[0]) in _LABELS
        return labelled and all(is_number(cell or "0") for cell in cells[1:])

    def _leave_out(self, what: str, line: int, *, is_sums: bool, is_data: bool) -> bool:
        if self.choice == "drop" or (is_sums and not is_data):
            self.notes.append(f"The {what} (line {line}) is read as totals, and left out.")
            return True
        if is_data:
            return False
        raise InputError(
            f"the {what} may hold sums or data; say which with --totals drop or --totals keep",
            line=line,
        )


def _cannot_be_sums(cells: list[str], names: list[str], others: list[list[str]]) -> bool:
    """Whether it has a taxon's 0 to itself, or a 0 (among 0s and 1s, any number) below its sum."""
    numbers = {at: to_number(cell) for at, cell in enumerate(cells) if is_number(cell)}
    small = all(number <= 1 for number in numbers.values())
    for at, number in numbers.items():
        against = [other[at].strip() for other in others if at < len(other)]
        own = names[at] == cells[0] if at < len(names) else not any(against)
        total = sum(to_number(cell) for cell in against if is_number(cell))
        if (own or total > 0) if number == 0 else (small and total > _ROUNDED * number):
            return True
    return False
