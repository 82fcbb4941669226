"""Rows and columns that stand in a table without being data: comments, footnotes and totals.

Each is left out with a note if it cannot be data, and refused if it may be.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from retiphy import InputError, InputFile
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import key, trimmed
from retiphy.plugins.formats.tables.delimited import SAMPLE, Row
from retiphy.plugins.formats.tables.numbers import is_number, is_zero
from retiphy.toolkit import listing

_HEADING = r"(data )?(sources?|(foot)?notes?|n\.?b\.?|key|legend|remarks?|abbreviations)"
_HEADED = re.compile(rf"{_HEADING} ?:( |$)", re.IGNORECASE)
_ANNOUNCED = re.compile(rf"{_HEADED.pattern}|[*†‡§©¹²³⁴-⁹#]+ |@\w+:|\S = ", re.IGNORECASE)
_ONLY_A_MARK = re.compile(rf"{_HEADING}|\W+", re.IGNORECASE)
# What remarks have and few names do: a leading mark, a colon, a year, a full stop, four words.
_UNLIKE_A_NAME = re.compile(r"^\W|[:=]|\b(1[5-9]|20)\d\d\b|[.!]$|(\s\S+){3}")
_TOTALS = ("total", "totals", "grandtotal", "sum")


@dataclass
class Remarks:
    header: Row
    # The first rows below it.
    sample: list[Row]
    file: InputFile
    # In a table of unknown meaning, a row that may be data is data.
    is_plain: bool

    def without(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows that are data. Only the last few may be footnotes or totals."""
        last, skipped = deque[Row](), []
        repeatable = key(self.header.cells[0]) in ("id", *usual.ROLE_OF)
        for row in rows:
            if (row.marked and self._is_comment(row)) or (
                repeatable and row.cells == self.header.cells
            ):
                skipped += [row] if "".join(row.cells).strip("# ") else []
                continue
            last.append(row)
            if len(last) > SAMPLE:
                yield last.popleft()
        note_left_out(skipped, "a comment or the header again", self.file)
        footer = list[Row]()
        while len(last) > 1 and (self._is_total_row(last[-1]) or self._ends_in_note(last)):
            footer.insert(0, last.pop())
        note_left_out(footer, "a footnote or totals", self.file)
        yield from last

    def ends_in_totals(self) -> bool:
        """Whether the last column is to be left out."""
        *names, last = trimmed(self.header.cells)
        if key(last) not in _TOTALS or not names or names[:3] == usual.SPLIT_COLUMNS:
            return False
        rows = [(trimmed(row.cells) + [""] * len(names))[: len(names) + 1] for row in self.sample]
        if usual.word_columns(names) or not all(is_number(row[-1] or "0") for row in rows):
            return False
        is_taxon = any(row[0] == last and is_zero(row[-1]) for row in rows)
        if is_taxon or not self._are_totals(f"the column {last!r}", self.header.line, rows):
            return False
        self.file.notes.append(f"The column {last!r} is read as totals, and left out.")
        return True

    def _is_comment(self, row: Row) -> bool:
        """LingPy skips every line with a mark. Elsewhere a name or an ID may start with one."""
        names, cells = trimmed(self.header.cells), trimmed(row.cells)
        asked = self.file.given.get("input_format") == "lingpy"
        if asked or self.file.extension == ".qlc" or names[:2] == ["ID", "DOCULECT"]:
            return self.file.options(TableOptions).footnotes != "keep" or len(cells) < 2
        fits = len(row.cells) >= len(names) >= len(cells)
        announced = _ANNOUNCED.match(cells[0]) and not fits
        return len(cells) < 2 or bool(announced) or self._is_sentence(row)

    def _is_total_row(self, row: Row) -> bool:
        label, *values = trimmed(row.cells)
        if key(label) not in _TOTALS or not all(is_number(cell or "0") for cell in values):
            return False
        rows = [trimmed(other.cells) for other in self.sample if other.line < row.line]
        # A taxon of this name has other rows, or its 0 to itself at the end of a matrix.
        in_matrix = label in self.header.cells or len(values) >= len(self.header.cells)
        if any(other[0] == label for other in rows) or (in_matrix and is_zero(row.cells[-1])):
            return False
        return self._are_totals(f"the row {label!r}", row.line, rows)

    def _are_totals(self, what: str, line: int, rows: list[list[str]]) -> bool:
        """Numbers beside words cannot be data."""
        choice = self.file.options(TableOptions).totals
        if choice != "auto" or self.is_plain:
            return choice == "drop"
        cells = [cell for row in rows for cell in row[1:SAMPLE] if cell]
        if any(cell.isalpha() and len(cell) > 1 and cell != "NA" for cell in cells):
            return True
        advice = "say which with --totals drop or --totals keep"
        raise InputError(f"{what} may hold sums or data; {advice}", line=line)

    def _ends_in_note(self, rows: deque[Row]) -> bool:
        choice, row = self.file.options(TableOptions).footnotes, rows[-1]
        label, *values = filter(None, trimmed(row.cells))
        names = trimmed(self.header.cells)
        if choice == "keep" or label in names[1:] or is_number(label):
            return False
        is_sentence, is_announced = self._is_sentence(row), bool(_ANNOUNCED.match(label))
        if (is_announced and is_sentence) or (_HEADED.match(label) and len(values) < 2):
            return True
        if values:
            is_set_off = (
                is_announced or _ONLY_A_MARK.fullmatch(label) or row.line > rows[-2].line + 1
            )
            is_doubtful = is_sentence and len(values) != len(names) - 1
            is_short = len(values) == 1 < len(names) - 1 and not is_number(values[0])
            is_doubtful |= bool(is_set_off) and is_short
        elif _UNLIKE_A_NAME.search(label) or any(_HEADED.match(r.cells[0]) for r in rows):
            return True
        else:
            # A concept may have no words, and a list of one concept a space for a tab.
            is_doubtful = key(names[0]) not in usual.CONCEPT and len(names) > 3
        if is_doubtful and choice == "auto" and not self.is_plain:
            advice = "say which with --footnotes drop or --footnotes keep"
            raise InputError(f"{_shown(row)} may be a footnote or a row; {advice}", line=row.line)
        return choice == "drop" and (is_doubtful or not values)

    def _is_sentence(self, row: Row) -> bool:
        return is_split(row) and not is_split(self.sample[0])


def is_split(row: Row) -> bool:
    """The commas of a sentence are followed by spaces."""
    rest = row.cells[1:]
    return any(map(str.strip, rest)) and all(cell[:1] in ("", " ") for cell in rest)


def note_left_out(rows: list[Row], what: str, file: InputFile) -> None:
    if rows:
        named = listing([f"line {row.line} ({_shown(row)})" for row in rows], most=5)
        file.notes.append(f"Left out as {what}: {named}.")


def _shown(row: Row) -> str:
    text = ", ".join(filter(None, trimmed(row.cells)))
    return repr(text if len(text) <= 40 else text[:37] + "...")
