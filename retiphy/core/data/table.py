"""Rows of named values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from retiphy.core.basics.wording import counted
from retiphy.core.data.base import Data
from retiphy.core.data.frames import is_frame, new_frame, records


@dataclass(frozen=True, eq=False, repr=False)
class Table(Data):
    """Rows of named values.

    Args:
        rows: Dictionaries of what JSON can hold, or a data frame. A row about one taxon names it
            under "taxon".

    >>> Table([{"taxon": "Irish", "delta": 0.2}]).taxa
    ('Irish',)
    """

    kind = "table"
    rows: tuple[Mapping[str, Any], ...]

    def __post_init__(self) -> None:
        rows = tuple(map(dict, records(self.rows) if is_frame(self.rows) else self.rows))
        named = dict.fromkeys(row["taxon"] for row in rows if "taxon" in row)
        self._set(rows=rows, taxa=self.taxa or named)
        super().__post_init__()

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of its columns, in order of appearance."""
        return tuple(dict.fromkeys(column for row in self.rows for column in row))

    def describe(self) -> str:
        return counted(len(self.rows), "row")

    def to_frame(self) -> Any:
        return new_frame(list(self.rows))

    def select(self, taxa: Sequence[str]) -> Self:
        dropped = set(self.taxa) - set(taxa)
        rows = tuple(row for row in self.rows if row.get("taxon") not in dropped)
        return replace(self, rows=rows, taxa=tuple(taxa))
