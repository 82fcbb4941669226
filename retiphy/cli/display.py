"""Results as tables for a person."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from retiphy.cli.status import printable
from retiphy.core.comparison.agreement import lineage, told_apart
from retiphy.core.data import (
    Data,
    DistanceMatrix,
    Event,
    Network,
    SplitSystem,
    Table,
    Tree,
    TreeSet,
    Wordlist,
)
from retiphy.core.data.base import counted
from retiphy.core.data.bundle import parts_of
from retiphy.core.data.newick import to_newick
from retiphy.core.errors import listing
from retiphy.core.result import Result

_MOST_ROWS = 200
_MOST_RANKED = 40
_MOST_COLUMNS = 12
_NUMBER = re.compile(r"-?\d[\d.,e+-]*%?[* ]?")


def say(sentence: str = "", style: str = "") -> None:
    """A terminal breaks lines between words; a file gets them whole."""
    _console().print(Text(printable(sentence), style), soft_wrap=not sys.stdout.isatty())


def show_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], most: int = _MOST_ROWS
) -> None:
    rows = list(rows)
    shown = [[_cell(value) for value in row] for row in rows[:most]]
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, title in enumerate(header):
        numeric = all(_NUMBER.fullmatch(row[place].plain) for row in shown if row[place])
        grid.add_column(
            Text(printable(title)), justify="right" if numeric else "left", overflow="fold"
        )
    for cells in shown:
        grid.add_row(*cells)
    _console().print(grid)
    if len(rows) > most:
        say(f"... and {counted(len(rows) - most, 'more row')}; save the result to see them all.")


def show_result(result: Result[Any]) -> None:
    for part in parts_of(result.value):
        fit = "" if result.fit is None else f"; fit {result.fit:.2f}%"
        say(f"{part.kind.capitalize()}: {part.describe()}{fit}", "bold")
        _show_value(part)
    for finding in result.findings:
        say(finding)


def stacked(lines: Iterable[str]) -> Text:
    """A cell of several lines."""
    return Text("\n".join(map(printable, lines)))


def parents_of(event: Event) -> Text:
    """A line for each, with the donor last."""
    lines = [
        ("- " if share is None else f"{share:.0%} ") + lineage(taxa)
        for taxa, share in told_apart(event.parents)
    ]
    return stacked(lines + ["(direction unknown)"] * (not event.details.get("directed", True)))


def show_events(events: Sequence[Event]) -> None:
    rows = [
        {
            "recipient": lineage(event.recipient),
            "parents": parents_of(event),
            "donor's share": _span(event.details.get("interval"), "{:.0%}".format),
            "words": len(event.words) or None,
            "score": event.details.get("score"),
            "length": event.length,
            "support": None if event.support is None else f"{event.support:.0%}",
            "evidence": event.details.get("strength"),
            "window": _span(event.details.get("window", ""), _date, absent="none"),
        }
        for event in events
    ]
    _show_filled(list(rows[0]), [list(row.values()) for row in rows], _MOST_RANKED)


def _date(time: float) -> str:
    return f"{time:,.0f}" if time >= 100 else f"{time:.3g}"


def _span(bounds: object, style: Callable[[float], str], absent: str = "") -> str:
    if isinstance(bounds, list | tuple):
        return " to ".join(map(style, bounds))
    return absent if bounds is None else _text(bounds)


def _show_value(value: Data) -> None:
    match value:
        case Wordlist():
            rows = [(w.taxon, w.concept, w.form, w.cognates) for w in value.words]
            show_table(["language", "concept", "form", "cognate set"], rows)
        case DistanceMatrix():
            _show_distances(value)
        case Tree():
            _show_tree(value)
        case TreeSet():
            show_table(["tree", "taxa"], [(tree.name, len(tree.taxa)) for tree in value])
        case SplitSystem():
            _show_splits(value)
        case Network(events=()):
            _show_tree(value.backbone())
        case Network():
            show_events(value.events)
            say("-o FILE.svg draws the network; -o FILE.json saves it all.")
        case Table():
            _show_rows(value)


def _show_rows(table: Table) -> None:
    """Scores about taxa come highest first."""
    columns, rows, most = table.columns, table.rows, _MOST_ROWS
    scores = [c for c in columns if all(isinstance(row.get(c), float) for row in rows)]
    if scores and table.taxa:
        rows = tuple(sorted(rows, key=lambda row: -row[scores[0]]))
        most = max(_MOST_RANKED, len(table.taxa))
    show_table(columns, [[row.get(column) for column in columns] for row in rows], most)


def _show_distances(value: DistanceMatrix) -> None:
    if len(value.taxa) <= _MOST_COLUMNS:
        rows = zip(value.taxa, value.matrix.tolist(), strict=True)
        show_table(["", *value.taxa], [[name, *row] for name, row in rows])
        return
    nearest = []
    for index, (name, row) in enumerate(zip(value.taxa, value.matrix, strict=True)):
        other = next(place for place in row.argsort(kind="stable")[:2] if place != index)
        nearest.append((name, value.taxa[other], row[other], row.sum() / (len(row) - 1)))
    show_table(["taxon", "nearest", "its distance", "mean distance"], nearest)
    say("-o FILE.csv saves the whole matrix.")


def _show_tree(tree: Tree) -> None:
    lines, pending = [], [(tree.root, "", "")]
    while pending and len(tree.taxa) <= _MOST_ROWS:
        node, branch, indent = pending.pop()
        name = tree.taxa[node] if node < len(tree.taxa) else ""
        lines.append((f"{branch}{name or '+'}", tree.length[node], tree.support[node]))
        for place, child in enumerate(reversed(tree.children[node])):
            pending.append(
                (child, indent + ("|-" if place else "`-"), indent + ("| " if place else "  "))
            )
    _show_filled(["tree", "length", "support"], lines, len(lines))
    print(printable(to_newick(tree)))


def _show_splits(splits: SplitSystem) -> None:
    everyone = (1 << len(splits.taxa)) - 1
    rows: list[tuple[float, float, str]] = []
    for index in (-splits.weights).argsort(kind="stable"):
        side = min(splits.masks[index], everyone ^ splits.masks[index], key=int.bit_count)
        names = splits.names(side) if len(rows) < _MOST_ROWS else ()
        rows.append((splits.weights[index], splits.support[index], listing(names)))
    _show_filled(["weight", "support", "smaller side"], rows)


def _show_filled(
    header: Sequence[str], rows: Sequence[Sequence[object]], most: int = _MOST_ROWS
) -> None:
    """Without the columns that are empty."""
    if kept := [place for place in range(len(header)) if any(_cell(row[place]) for row in rows)]:
        show_table([header[p] for p in kept], [[row[p] for p in kept] for row in rows], most)


def _cell(value: object) -> Text:
    return value if isinstance(value, Text) else Text(_text(value))


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) >= 1000 else f"{value:.4g}"
    return printable(listing(list(map(str, value))) if isinstance(value, list | tuple) else value)


def _console() -> Console:
    """A file or a pipe gets long lines whole."""
    return Console(highlight=False, width=None if sys.stdout.isatty() else 200)
