"""retiphy inspect"""

import json
import sys
from typing import Annotated, Any, Literal

import typer

from retiphy.cli.parameters import Given, InputPath, with_options
from retiphy.core import files
from retiphy.core.basics.options import build
from retiphy.core.basics.wording import listing
from retiphy.core.files import reading_options
from retiphy.core.inspection.summary import Inspection, inspect
from retiphy.core.running.settings import Settings

# Facts that the findings state in words.
_AMONG_FINDINGS = ("identical_taxa", "possible_bins", "under_min_coverage")
_MOST_ROWS = 1000


@with_options(reading=reading_options())
def command(
    input: InputPath,
    reading: Given,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print it.")] = "text",
    min_coverage: Annotated[
        float, typer.Option(help="Name the languages with under this percentage of the concepts.")
    ] = Settings.min_coverage,
) -> None:
    settings = build(Settings, {"min_coverage": min_coverage})
    inspection = inspect(files.read(input, reading), settings.min_coverage)
    if format == "json":
        text = json.dumps(inspection.to_dict(), ensure_ascii=False, indent=1)
        sys.stdout.buffer.write(f"{text}\n".encode())
    else:
        _show(inspection)


def _show(inspection: Inspection) -> None:
    """The long table comes first, so that the findings stay on the screen."""
    from retiphy.cli.display import say, show_table

    source = inspection.data.source
    assert source
    for report in inspection.reports:
        if rows := sorted(report.coverage, key=lambda row: (-row["percent"], row["taxon"])):
            if len(rows) > _MOST_ROWS:
                say(f"The {_MOST_ROWS:,} least covered taxa; --format json has all.")
            show_table(list(rows[0]), [list(r.values()) for r in rows[-_MOST_ROWS:]], _MOST_ROWS)
            say()
    say(f"{source.path}, read as {source.format}", "bold")
    for what, place in source.read_from.items():
        say(f"  {what}: from {place}")
    for report in inspection.reports:
        say(f"{report.kind.capitalize()}: {report.size}", "bold")
        if not report.coverage and inspection.data.taxa and report is inspection.reports[0]:
            say(f"  taxa: {listing(inspection.data.taxa, most=100)}")
        for name, value in report.facts.items():
            if name not in _AMONG_FINDINGS and value != []:
                say(f"  {name.replace('_', ' ')}: {_fact(value)}")
    doubts = [finding.text for finding in inspection.findings]
    for title, lines in (("Choices made in reading", inspection.notes), ("Findings", doubts)):
        if lines:
            say(title, "bold")
        for line in lines:
            say(f"  - {line}")
    if not doubts:
        say("Nothing doubtful was found.")


def _fact(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:g}"
        case list():
            return listing(value, most=20)
        case {"taxa": pair, "shared": shared, "of": total}:
            return f"{listing(pair)}, with {shared:,} of {total:,} in common"
    return str(value)
