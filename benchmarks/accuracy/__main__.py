"""Score every installed network method: python -m benchmarks.accuracy [SCENARIO or DATA SET]..."""

import os
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Annotated

import typer

from benchmarks.accuracy import marked, simulated
from retiphy.core.basics.errors import unknown
from retiphy.core.data import Network
from retiphy.core.registry.installed import installed
from retiphy.core.running.context import Context


def main(
    cases: Annotated[list[str] | None, typer.Argument(help="By default, all of them.")] = None,
    method: Annotated[list[str] | None, typer.Option(help="By default, all of them.")] = None,
    sets: Annotated[int, typer.Option(min=1, help="Simulated data sets a scenario.")] = 20,
    first_seed: Annotated[int, typer.Option(min=0)] = simulated.FIRST_HELD_OUT,
    threads: Annotated[int, typer.Option(min=1, help="Data sets to work on at once.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
) -> None:
    """Print Markdown tables. The published data sets are read from RETIPHY_DATA."""
    networks = [m.name for m in installed().methods if m.gives is Network and m.inputs]
    known = [*simulated.SCENARIOS, *(marked.DATA_SETS if "RETIPHY_DATA" in os.environ else ())]
    for what, given, allowed in (("method", method, networks), ("case", cases, known)):
        if strays := set(given or ()) - set(allowed):
            raise typer.BadParameter(str(unknown(what, min(strays), allowed)))
    methods, cases, seeds = method or networks, cases or known, range(first_seed, first_seed + sets)
    context = Context(threads=threads, scheduler=scheduler)
    scenarios = (
        simulated.score(methods, c, seeds, context) for c in cases if c in simulated.SCENARIOS
    )
    print_table(chain.from_iterable(scenarios))
    print_table(
        chain.from_iterable(marked.score(methods, c) for c in cases if c in marked.DATA_SETS)
    )


def print_table(rows: Iterable[Mapping[str, object]]) -> None:
    for number, row in enumerate(rows):
        if not number:
            print("\n| " + " | ".join(row) + " |\n" + "| --- " * len(row) + "|")
        print("| " + " | ".join(map(_cell, row.values())) + " |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if 0 < value < 0.1 else f"{value:.2f}"
    return "" if value is None else str(value)


if __name__ == "__main__":
    typer.run(main)
