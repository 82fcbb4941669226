"""The report's sortable tables, all in one shape."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from retiphy import CharacterMatrix, Comparison, Table, Wordlist
from retiphy.toolkit import parts_of, shortened

_MOST_ROWS, _MOST_ITEMS = 1_000, 4


@dataclass(frozen=True)
class Sheet:
    title: str
    rows: Sequence[Mapping[str, Any]]
    note: str = ""

    @property
    def columns(self) -> dict[str, bool]:
        """Each column that has a value, and whether it holds numbers."""
        numeric: dict[str, bool] = {}
        for row in self.rows:
            for column, cell in row.items():
                numeric.setdefault(column, True)
                numeric[column] &= cell is None or is_number(cell)
        filled = {column for row in self.rows for column in row if as_text(row[column])}
        return {column: is_numeric for column, is_numeric in numeric.items() if column in filled}

    def cells(self) -> Iterator[list[tuple[str, bool]]]:
        """For each row, each cell's text and whether it is in a column of numbers."""
        columns = self.columns
        places = {column: _decimals(self.rows, column) for column in columns if columns[column]}
        for row in self.rows:
            yield [(as_text(row.get(c), places.get(c)), columns[c]) for c in columns]


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def as_text(value: Any, decimals: int | None = None) -> str:
    """Any value that JSON can hold, for a reader."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if is_number(value) and decimals is not None:
        return f"{value:.{decimals}f}"
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 999 else f"{value:.0f}"
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {as_text(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        if len(value) == 2 and all(isinstance(item, float) for item in value):
            return " to ".join(map(as_text, value))
        items = [as_text(item) for item in value]
        shown = [*items[:_MOST_ITEMS], f"{len(items) - _MOST_ITEMS} more"][: len(items)]
        text = ("\n" if any(", " in item or ": " in item for item in shown) else ", ").join(shown)
        return shortened(text, items) if items[_MOST_ITEMS:] else text
    return str(value)


def results(comparison: Comparison) -> list[Sheet]:
    sheets = [_methods(comparison), _differences(comparison)]
    for name, result in comparison.results.items():
        if isinstance(result.value, Table):
            sheets.append(_from_table(name, result.value))
    return [sheet for sheet in sheets if sheet.rows]


def taxa(comparison: Comparison) -> Sheet:
    """How much is known about each taxon."""
    rows: dict[str, dict[str, Any]] = {
        taxon: {"Taxon": taxon, "Group": comparison.groups.get(taxon)}
        for taxon in sorted(comparison.data.taxa)
    }
    for part in parts_of(comparison.data):
        columns: dict[str, Any] = {}
        if isinstance(part, Wordlist):
            words = Counter(word.taxon for word in part.words)
            columns["Words"] = [words[taxon] for taxon in part.taxa]
            columns["Concepts recorded (%)"] = 100 * part.recorded().mean(axis=1)
            columns["With a cognate set (%)"] = 100 * part.recorded(coded=True).mean(axis=1)
        elif isinstance(part, CharacterMatrix):
            columns["Characters known (%)"] = 100 * (part.states >= 0).mean(axis=1)
        for column, values in columns.items():
            for taxon, value in zip(part.taxa, values, strict=True):
                rows[taxon][column] = value
    return Sheet("Taxa", list(rows.values()))


def options(comparison: Comparison) -> Sheet:
    rows = [
        {"Method": step.method, "Option": name.replace("_", "-"), "Value": as_text(value)}
        for step in comparison.history.steps
        for name, value in step.options.items()
    ]
    return Sheet("Options", [row for row in rows if row["Value"]])


def _methods(comparison: Comparison) -> Sheet:
    rows = [
        {
            "Method": outcome.method.name,
            "Gives": outcome.method.gives.kind,
            "Size": outcome.size,
            "Fit (%)": outcome.fit,
            "Remark": f"{'no result' if outcome.failed else 'left out'}: {outcome.reason}"
            if outcome.result is None
            else "lengths rescaled for the fit" * outcome.rescaled,
        }
        for outcome in comparison.outcomes
    ]
    note = "Fit is by least squares, of path lengths to the distances. More edges tend to raise it."
    return Sheet("Methods", rows, note * any(o.fit is not None for o in comparison.outcomes))


def _differences(comparison: Comparison) -> Sheet:
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for metric, first, second, distance in comparison.differences:
        rows.setdefault((first, second), {"First": first, "Second": second})[metric] = distance
    return Sheet("Differences between results", list(rows.values()), "0 means alike.")


def _from_table(name: str, table: Table) -> Sheet:
    """A long table is cut to the rows that are highest in its first column of numbers."""
    whole = Sheet(name, table.rows)
    if len(table.rows) <= _MOST_ROWS:
        return whole
    key = next((column for column, numeric in whole.columns.items() if numeric), "")
    rows = sorted(table.rows, key=lambda row: -(row.get(key) or 0))[:_MOST_ROWS]
    which = f"with the highest {key}" if key else "that come first"
    return Sheet(name, rows, f"The {len(rows):,} of {len(table.rows):,} rows {which}.")


def _decimals(rows: Sequence[Mapping[str, Any]], column: str) -> int | None:
    """Enough for three digits of the largest value, so that a column's points line up."""
    values = [abs(v) for row in rows if (v := row.get(column)) is not None and math.isfinite(v)]
    if all(value == round(value) for value in values):
        return 0
    decimals = max(1, 2 - math.floor(math.log10(max(values))))
    return decimals if decimals <= 6 else None
