"""retiphy benchmark"""

from pathlib import Path
from typing import Annotated

import typer

from retiphy import api
from retiphy.cli.display import say, show_table
from retiphy.cli.parameters import Given, with_options
from retiphy.cli.status import tell
from retiphy.core.benchmarking import SETTINGS, Benchmark
from retiphy.core.benchmarking.scoreboard import results_folder
from retiphy.core.files import reading_options
from retiphy.core.registry.installed import installed


@with_options(settings=SETTINGS, reading=reading_options())
def command(
    settings: Given,
    reading: Given,
    scenarios: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCENARIO]...",
            help="A name from --list, or your own wordlist with loan marks or cognate sets.",
        ),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A method to score; by default, those that suit."),
    ] = None,
    sets: Annotated[
        int | None, typer.Option(metavar="N", help="Data sets a scenario; by default, its own.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="Save the figures as JSON, and a plot."),
    ] = None,
    show: Annotated[bool, typer.Option("--list", help="List the scenarios and scores.")] = False,
) -> int:
    if show:
        _list()
        return 0
    if out:
        results_folder(out)
    methods = [name.strip() for names in method or () for name in names.split(",")]
    board = api.benchmark([*dict.fromkeys(scenarios or ())], methods, sets, **settings, **reading)
    try:
        if out:
            tell(f"Saved {' and '.join(map(str, board.write(out)))}.")
    finally:  # Saving comes first, as the reader of a pipe may stop early.
        _show(board)
    return board.status


def _show(board: Benchmark) -> None:
    for title, table in board.tables().items():
        say(title, "bold")
        show_table(*table)
        say()
    for note in board.notes:
        tell(f"note: {note}")
    tell("± is one standard error.")


def _list() -> None:
    registry = installed()
    scenarios = [(s.name, s.sets, ", ".join(s.scores), s.summary) for s in registry.scenarios]
    show_table(["scenario", "sets", "scores", "summary"], scenarios, len(scenarios))
    say()
    scores = [(s.name, s.takes.kind, ", ".join(s.baselines), s.summary) for s in registry.scores]
    show_table(["score", "of", "baselines", "summary"], scores)
