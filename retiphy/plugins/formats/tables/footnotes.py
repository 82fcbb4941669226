"""Remarks typed under a table, told from its last rows by how they differ from the rows above."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from retiphy import InputError
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import clean, key
from retiphy.plugins.formats.tables.delimited import SAMPLE, Row
from retiphy.plugins.formats.tables.numbers import is_number

# A "remark" says that it is one. A "bare" row has one cell, and so no values to lose.
Verdict = Literal["data", "remark", "bare", "doubtful"]

_HEADING = r"(data )?(sources?|(foot)?notes?|n\.?b\.?|key|legend|remarks?|abbreviations)"
_HEADED = re.compile(rf"{_HEADING} ?:( |$)", re.IGNORECASE)
_MARKED = re.compile(r"[*†‡§©¹²³⁴-⁹]+ |\S = ")
_ONLY_A_MARK = re.compile(rf"{_HEADING}|\W+", re.IGNORECASE)
# What remarks have and few names do: a leading mark, a colon or sign, a year, a full stop.
_TRAITS = (
    _HEADED,
    _MARKED,
    *map(re.compile, (r"^(\W|[¹²³⁴-⁹]|\w[.)] )", "[:=]", r"\b(1[5-9]|20)\d\d\b", "[.!]$")),
)
_WORDS_IN_A_NAME = 3
# A remark starts near the left, and a matrix may have thousands of columns.
_CELLS_READ = 12


@dataclass(frozen=True)
class Footnotes:
    # The value of --footnotes, or "sure" to leave out only what is not in doubt.
    choice: str
    notes: list[str]

    def without(self, header: Row, rows: Iterator[Row]) -> Iterator[Row]:
        """A suspect row waits until data follow it, or the table ends."""
        if self.choice == "keep":
            yield from rows
            return
        judge, waiting = _Judge(header), list[tuple[Row, Verdict]]()
        for row in rows:
            if (verdict := judge.verdict(row)) != "data":
                waiting.append((row, verdict))
                continue
            if waiting:
                yield from self._settled(waiting, at_end=False)
                waiting = []
            yield row
        yield from self._settled(waiting, at_end=True)

    def _settled(self, waiting: list[tuple[Row, Verdict]], *, at_end: bool) -> Iterator[Row]:
        for row, verdict in waiting:
            text = ", ".join(filter(None, map(clean, row.cells)))
            shown = repr(text if len(text) <= 60 else text[:57] + "...")
            if verdict == "remark" or (at_end and (verdict == "bare" or self.choice == "drop")):
                what = "holds no values" if verdict == "bare" else "is read as a footnote"
                self.notes.append(f"Line {row.line}, {shown}, {what}, and is left out.")
            elif not at_end or self.choice == "sure":
                yield row
            else:
                raise InputError(
                    f"{shown} may be a footnote or a row of the table; "
                    "say which with --footnotes drop or --footnotes keep",
                    line=row.line,
                )


def is_prose(cells: Sequence[str]) -> bool:
    """Whether, by itself, a row looks like a sentence that its commas have split."""
    return _is_split(cells) or _announces_remark(clean(cells[0]))


class _Judge:
    """Takes the rows in turn, and learns from the first of them what data look like."""

    def __init__(self, header: Row) -> None:
        keys = [key(name) for name in header.cells]
        self._width = max((at + 1 for at, cell in enumerate(header.cells) if cell), default=0)
        self._across = set(keys) - {""}
        self._has_words = bool(usual.word_columns(header.cells))
        self._has_concepts = keys[0] in usual.CONCEPT
        # Taxa with their groups, or languages with a word each: a name alone does no harm there.
        self._is_list = (len(keys) == 2 and keys[1] in usual.TAXON_ATTRIBUTES) or (
            len(keys) <= 3
            and keys[0] not in ("", *usual.TAXON, *usual.NAME)
            and not is_number(header.cells[-1])
        )
        self._previous, self._in_footer = header, False
        self._labels: set[str] = set()
        self._learned, self._most_words = 0, _WORDS_IN_A_NAME
        self._lengths: set[int] = set()
        self._traits: set[re.Pattern[str]] = set()
        self._is_matrix = self._has_gaps = self._has_split = self._has_sparse = False

    def verdict(self, row: Row) -> Verdict:
        cells, previous, self._previous = row.cells, self._previous, row
        gap = row.line > previous.line + 1 and row.line > _last_line(previous) + 1
        apart = self._in_footer or (gap and not self._has_gaps)
        if not self._learned or (self._has_words and not apart and self._is_plain_word(cells)):
            verdict: Verdict = "data"
        else:
            verdict = self._weigh(cells, apart)
        self._in_footer = verdict != "data" and (apart or verdict == "remark")
        if verdict == "data":
            self._has_gaps |= gap and self._learned > 0
            self._labels.add(cells[0])
            if self._learned < SAMPLE:
                self._learn(cells)
        return verdict

    def _is_plain_word(self, cells: list[str]) -> bool:
        """A short cut, as a wordlist may have millions of rows."""
        return len(cells) > 2 and cells[1][:1].isalnum() and bool(cells[2]) and ":" not in cells[0]

    def _learn(self, cells: list[str]) -> None:
        label = clean(cells[0])
        self._learned += 1
        self._lengths.add(len(cells))
        self._traits.update(trait for trait in _TRAITS if trait.search(label))
        self._most_words = max(self._most_words, _most_words(cells))
        self._is_matrix |= key(label) in self._across
        self._has_split |= _is_split(cells)
        self._has_sparse |= self._is_sparse(cells)

    def _weigh(self, cells: list[str], apart: bool) -> Verdict:
        is_known = bool(cells[0]) and cells[0] in self._labels
        if is_known or (self._is_matrix and key(cells[0]) in self._across):
            return "data"
        first, *values = filter(str.strip, cells)
        label = clean(first)
        odd = self._is_odd(label, values if len(values) == 1 else [])
        announced = odd and _announces_remark(label)
        if not values:
            return "remark" if announced else self._alone(cells, label, odd or apart)
        split, sparse = _is_split(cells) and not self._has_split, self._is_sparse(cells)
        if split and (announced or (odd and len(values) >= self._width)):
            return "remark"
        if announced and _HEADED.match(label):
            return "remark" if len(values) == 1 else "doubtful"
        fits = len(values) > 1 or (len(cells) == self._width and not apart)
        if fits and not split and all(map(is_number, values[:_CELLS_READ])):
            return "data"
        if sparse and (self._in_footer or _ONLY_A_MARK.fullmatch(label)):
            return "doubtful"
        ragged = len(self._lengths) == 1 and len(cells) not in (self._width, *self._lengths)
        misshapen = ragged or (sparse and not self._has_sparse)
        return "doubtful" if odd + split + misshapen + apart > 1 else "data"

    def _alone(self, cells: list[str], label: str, stands_out: bool) -> Verdict:
        """If it is like the names above, it may be a taxon of which nothing is known."""
        if is_number(label) or not (stands_out or cells[0].strip()):
            return "data"
        if stands_out or self._has_concepts or self._is_matrix:
            return "bare" if cells[0].strip() or len(label.split()) > 1 else "doubtful"
        return "data" if self._is_list else "doubtful"

    def _is_odd(self, label: str, rest: list[str]) -> bool:
        """Whether it reads like a remark in some way that the first rows do not."""
        new = (trait for trait in _TRAITS if trait not in self._traits)
        marked = not is_number(label) and any(trait.search(label) for trait in new)
        return marked or _most_words([label, *rest]) > self._most_words

    def _is_sparse(self, cells: list[str]) -> bool:
        return len(cells) - cells.count("") < (3 if self._has_words else self._width)


def _announces_remark(label: str) -> bool:
    return bool(_HEADED.match(label) or _MARKED.match(label))


def _is_split(cells: Sequence[str]) -> bool:
    """The commas of a sentence are followed by spaces."""
    return any(map(str.strip, cells[1:])) and all(cell[:1] in ("", " ") for cell in cells[1:])


def _most_words(cells: Sequence[str]) -> int:
    return max(len(cell.split()) for cell in cells[:_CELLS_READ])


def _last_line(row: Row) -> int:
    return row.line + "".join(row.cells).count("\n")
