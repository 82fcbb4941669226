"""retiphy compare"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from retiphy import api
from retiphy.cli.display import say, show_filled, show_table, show_value
from retiphy.cli.parameters import Given, with_options
from retiphy.cli.status import tell
from retiphy.core.basics.listings import Stack
from retiphy.core.basics.options import describe
from retiphy.core.basics.wording import keeping_full_lists
from retiphy.core.comparison import Comparison, compare
from retiphy.core.comparison.folder import check_folder, results_folder
from retiphy.core.data import Network
from retiphy.core.files import reading_options
from retiphy.core.registry.installed import installed
from retiphy.core.running.analysis import Analysis
from retiphy.core.running.settings import Settings

# Supported reticulations are all listed; the others, as far as this many rows in all.
_MOST_RETICULATIONS = 12


@with_options(settings=describe(Settings) | installed().shared_options(), reading=reading_options())
def command(
    settings: Given,
    reading: Given,
    input: Annotated[
        Path | None,
        typer.Argument(metavar="[INPUT]", help="A file or a CLDF folder; else a built-in example."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="Save the report and every result here."),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A method to run; by default, those that suit the input."
        ),
    ] = None,
) -> int:
    folder = results_folder(out) if out else None
    methods = [name.strip() for names in method or () for name in names.split(",")]
    with keeping_full_lists():
        analysis = Analysis.of(api.read(input, **reading) if input else api.example(), settings)
        if folder:
            check_folder(folder, analysis, methods)
        comparison = replace(compare(analysis, methods), is_example=input is None)
    try:
        if folder:
            comparison.save(folder, lambda note: tell(f"note: {note}"))
    finally:  # Saving comes first, as the reader of a pipe may stop early.
        with suppress(BrokenPipeError, SystemExit):
            _show(comparison, input)
    for outcome in comparison.outcomes:
        if outcome.failed:
            tell(f"error: {outcome.error}")
    tell(f"Saved in {out}; open report.html." if out else "--out DIR saves a report and figures.")
    return comparison.status


def _show(comparison: Comparison, input: Path | None) -> None:
    for note in _notes(comparison):
        tell(f"note: {note}")
    say(f"{input or 'The built-in example (simulated data)'}: {comparison.data.describe()}", "bold")
    _show_methods(comparison)
    _show_differences(comparison)
    if isinstance(comparison.data, Network) and comparison.data.events:
        _heading("Reticulations in the input")
        show_value(comparison.data, comparison.groups)
    _show_reticulations(comparison)
    say()
    for finding in comparison.findings:
        say(finding)


def _notes(comparison: Comparison) -> list[str]:
    """Each once, under the first method that made it."""
    notes = dict.fromkeys(comparison.notes, "")
    for name, result in comparison.results.items():
        for note in result.notes:
            notes.setdefault(note, f"{name}: ")
    return [prefix + note for note, prefix in notes.items()]


def _heading(text: str) -> None:
    say()
    say(text, "bold")


def _show_methods(comparison: Comparison) -> None:
    say()
    show_table(
        ["method", "size", "fit", "seconds"],
        [
            (
                o.method.name,
                o.size,
                "" if o.fit is None else f"{o.fit:.2f}%{'*' if o.rescaled else ' '}",
                f"{o.seconds:.2f}",
            )
            for o in comparison.outcomes
            if o.result
        ],
    )
    if any(outcome.rescaled for outcome in comparison.outcomes):
        say("* Not built from the distances; its lengths were scaled to them.")
    for outcome in comparison.outcomes:
        if outcome.error:
            why = f"{outcome.method.name}: {outcome.reason.rstrip('.')}"
            say(f"{'Failed' if outcome.failed else 'Left out'}: {why}.")


def _show_differences(comparison: Comparison) -> None:
    """A square for each two metrics: one above the diagonal, the other below."""
    metrics = list(dict.fromkeys(d.metric for d in comparison.differences))
    for upper, *lower in (metrics[start : start + 2] for start in range(0, len(metrics), 2)):
        cells = {
            (first, second) if metric == upper else (second, first): f"{distance:.2f}"
            for metric, first, second, distance in comparison.differences
            if metric in (upper, *lower)
        }
        names = [name for name in comparison.results if any(name in pair for pair in cells)]
        below = f" above the diagonal, {lower[0]} below" if lower else ""
        _heading(f"Differences: {upper}{below}")
        show_table(
            ["", *(str(number) for number in range(1, len(names) + 1))],
            [
                [f"{number} {row}", *(cells.get((row, column)) for column in names)]
                for number, row in enumerate(names, 1)
            ],
        )


def _show_reticulations(comparison: Comparison) -> None:
    if not comparison.reticulations:
        return
    rows = [
        (
            comparison.wording.name(row.event.recipient),
            row.event.parent_lines(comparison.wording.clades),
            Stack(
                name + ("" if event.probability is None else f" ({event.probability:.0%})")
                for name, event in row.reports.items()
            ),
            row.verdict,
            "" if row.stability is None else f"{row.stability:.0%}",
            Stack(row.event.doubts),
        )
        for row in comparison.reticulations
    ]
    supported = sum(row.verdict == "supported" for row in comparison.reticulations)
    _heading("Reticulations")
    header = ["recipient", "parents", "found by", "verdict", "stability", "doubts"]
    show_filled(header, rows, max(supported, _MOST_RETICULATIONS))
