"""The rows of a MATRIX command, whether they hold states or distances."""

import re
from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from retiphy import InputError
from retiphy.plugins.formats.lines import first_word, lines
from retiphy.plugins.formats.nexus.commands import Block, is_on
from retiphy.plugins.formats.nexus.taxa import Taxa

Values = TypeVar("Values", bound=Sized)

_FIELD = re.compile(r"(?:[({][^(){}]*+[)}]|\S)++")


class _Stretch(NamedTuple):
    """A line, or the part of one from a quoted word on."""

    quoted: str | None
    text: str
    line: int

    def labelled(self) -> tuple[str, str]:
        if self.quoted is not None:
            return self.quoted, self.text
        return first_word(self.text)


@dataclass
class Record(Generic[Values]):
    name: str
    line: int
    parts: list[Values] = field(default_factory=list)
    size: int = 0

    def add(self, values: Values) -> None:
        self.parts.append(values)
        self.size += len(values)


@dataclass
class MatrixReader(Generic[Values]):
    """`width(row)` values are due in each row, and `misfit` is the error where they are not."""

    block: Block
    taxa: Taxa
    count: int | None
    parse: Callable[[str], Values]
    width: Callable[[int], int]
    misfit: Callable[[Record[Values], int], InputError]

    def records(self) -> list[Record[Values]]:
        format, stretches = self.block.settings("FORMAT"), list(self._stretches())
        labelled, command = is_on(format, "LABELS", True), self.block.find("MATRIX")[0]
        if not labelled and not self.count:
            raise command.error("a matrix without labels needs NTAX or a TAXA block")
        if is_on(format, "INTERLEAVE"):
            records = self._interleaved(stretches, labelled)
        else:
            if len(stretches) + (not labelled) < (self.count or 2):
                stretches = list(_field_by_field(stretches))
            records = self._sequential(stretches, labelled)
        for row, record in enumerate(records[: self.count]):
            if record.size != self.width(row):
                raise self.misfit(record, self.width(row))
        if not records or self.count not in (None, len(records)):
            expected = f", not {self.count:,}" if self.count else ""
            raise command.error(f"the matrix has {len(records):,} rows{expected}")
        return records

    def _sequential(self, stretches: list[_Stretch], labelled: bool) -> list[Record[Values]]:
        """A row takes lines until it is full."""
        records: list[Record[Values]] = []

        def due() -> int:
            return self.width(len(records) - 1) - records[-1].size if records else 0

        def start_unlabelled(line: int) -> None:
            while not labelled and due() <= 0 and len(records) < (self.count or 0):
                records.append(self._unlabelled(len(records), line))

        for stretch in stretches:
            start_unlabelled(stretch.line)
            if due() < 0 or (due() > 0 and labelled and self._starts_a_row(stretch, due())):
                break
            text = stretch.text
            if labelled and not due():
                label, text = stretch.labelled()
                records.append(self._labelled(label, stretch.line))
            records[-1].add(self._values(text, records[-1].name, stretch.line))
        start_unlabelled(self.block.line)
        return records

    def _starts_a_row(self, stretch: _Stretch, room: int) -> bool:
        """Whether a line cannot be the rest of a row that has room for so many more values."""
        label = stretch.labelled()[0]
        if stretch.quoted is not None or (not label.isdigit() and label in self.taxa):
            return True
        try:
            return len(self.parse(stretch.text)) > room
        except InputError:
            return True

    def _interleaved(self, stretches: list[_Stretch], labelled: bool) -> list[Record[Values]]:
        records: dict[str, Record[Values]] = {}
        for index, stretch in enumerate(stretches):
            if labelled:
                label, text = stretch.labelled()
                record = self._labelled(label, stretch.line)
            else:
                text = stretch.text
                record = self._unlabelled(index % (self.count or 1), stretch.line)
            record = records.setdefault(record.name, record)
            record.add(self._values(text, record.name, stretch.line))
        return list(records.values())

    def _labelled(self, label: str, line: int) -> Record[Values]:
        name = self.taxa.find(label) if self.taxa.names else label
        if name is None:
            raise InputError(f"{label[:80]!r} is not among the TAXLABELS", line=line)
        return Record(name, line)

    def _unlabelled(self, row: int, line: int) -> Record[Values]:
        return Record(self.taxa.names[row] if row < len(self.taxa.names) else str(row + 1), line)

    def _values(self, text: str, name: str, line: int) -> Values:
        try:
            return self.parse(text)
        except InputError as error:
            raise InputError(f"in the row of {name!r}, {error.message}", line=line) from None

    def _stretches(self) -> Iterator[_Stretch]:
        label = None
        for piece in self.block.find("MATRIX")[0].pieces:
            if piece.quoted:
                label = piece.text
                continue
            rest = lines(piece.text)
            first = next(rest, None)
            if label is not None:
                beside = first is not None and first.number == 1
                yield _Stretch(label, first.text if first and beside else "", piece.line)
                first = next(rest, None) if beside else first
            while first:
                yield _Stretch(None, first.text, piece.line + first.number - 1)
                first = next(rest, None)


def _field_by_field(stretches: list[_Stretch]) -> Iterator[_Stretch]:
    """For a matrix with several rows on a line."""
    for quoted, text, line in stretches:
        if quoted is not None:
            yield _Stretch(quoted, "", line)
        for word in _FIELD.findall(text):
            yield _Stretch(None, word, line)
