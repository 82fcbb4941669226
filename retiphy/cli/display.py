"""Results as tables for a person."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from retiphy.cli.status import printable
from retiphy.core.basics.listings import Listing, Stack
from retiphy.core.basics.wording import counted, listing
from retiphy.core.data import (
    Data,
)
from retiphy.core.data.bundle import parts_of
from retiphy.core.registry.contracts import load
from retiphy.core.registry.installed import installed
from retiphy.core.running.result import Result

_MOST_ROWS = 200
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
        show_value(part, result.groups)
    for finding in result.findings:
        say(finding)


def show_value(value: Data, groups: Mapping[str, str]) -> None:
    value = value.with_attributes({"group": groups} if groups else {})
    show = installed().kind_of(type(value)).show
    for item in load(show)(value) if show else ():
        if isinstance(item, Listing):
            show_filled(*item)
        else:
            say(item)


def show_filled(header: Sequence[str], rows: Sequence[Sequence[object]], most: int) -> None:
    """Without the columns that are empty."""
    if kept := [place for place in range(len(header)) if any(_cell(row[place]) for row in rows)]:
        show_table([header[p] for p in kept], [[row[p] for p in kept] for row in rows], most)


def _cell(value: object) -> Text:
    return Text("\n".join(map(printable, value)) if isinstance(value, Stack) else _text(value))


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) >= 1000 else f"{value:.4g}"
    return printable(listing(list(map(str, value))) if isinstance(value, list | tuple) else value)


def _console() -> Console:
    """A file or a pipe gets long lines whole."""
    return Console(highlight=False, width=None if sys.stdout.isatty() else 200)
