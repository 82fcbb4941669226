"""Fills the page's template."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from retiphy import (
    Comparison,
    DistanceMatrix,
    DrawOptions,
    Network,
    Result,
    SplitSystem,
    Tree,
    TreeSet,
)
from retiphy.plugins.report import tables
from retiphy.plugins.report.events import clade_name, describe_events, event_table
from retiphy.plugins.report.methods import methods_paragraph
from retiphy.toolkit import counted, listing
from retiphy.toolkit.drawing.figure import render_figure

_HEAT_MAP_UP_TO = 700


@dataclass(frozen=True)
class Figure:
    name: str
    summary: str
    facts: str
    notes: tuple[str, ...]
    svg: Markup


def write_report(comparison: Comparison, stream: BinaryIO, options: DrawOptions) -> None:
    templates = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    clade = partial(clade_name, groups=comparison.groups)
    templates.filters.update(clade=clade, listing=listing, counted=counted)
    events = describe_events(comparison)
    paragraph, references = methods_paragraph(comparison)
    page = templates.get_template("report.html").render(
        title=_title(comparison),
        comparison=comparison,
        provenance=comparison.history.to_dict(),
        events=events,
        figures=_figures(comparison, options),
        event_table=event_table(events, comparison),
        tables=tables.results(comparison),
        taxon_table=tables.taxa(comparison),
        paragraph=paragraph,
        references=references,
    )
    stream.write(page.encode(errors="replace"))


def _title(comparison: Comparison) -> str:
    """The input's name. Most CLDF folders are called cldf, so a folder brings its parent's."""
    given = comparison.history.input
    if given is None or (source := given.source) is None:
        return "Comparison"
    return "/".join(source.path.resolve().parts[-2:]) if source.path.is_dir() else source.path.name


def _figures(comparison: Comparison, options: DrawOptions) -> list[Figure]:
    """The networks whose events were tested come first, and what went in last."""
    figures = []
    for outcome in sorted(
        comparison.outcomes, key=lambda o: (not o.method.calibrated, _rank(o.method.gives))
    ):
        if result := outcome.result:
            facts = outcome.size + ("" if outcome.fit is None else f" · fit {outcome.fit:.2f}%")
            notes = tuple(note for note in result.notes if note not in comparison.notes)
            svg = _svg(result, options)
            figures.append(Figure(outcome.method.name, outcome.method.summary, facts, notes, svg))
    results = comparison.results.values()
    distances = next((result.distances for result in results if result.distances), None)
    drawn = any(isinstance(result.value, DistanceMatrix) for result in results)
    if distances and not drawn and len(distances.taxa) <= _HEAT_MAP_UP_TO:
        svg = _svg(Result(distances, groups=comparison.groups), options)
        summary = "The distances behind the fits, in the order of their neighbour-joining tree."
        figures.append(Figure("distances", summary, distances.describe(), (), svg))
    if isinstance(given := comparison.data, Network | SplitSystem | Tree | TreeSet):
        svg = _svg(replace(Result.of(given), groups=comparison.groups), options)
        figures.append(Figure("input", f"The {given.kind} as read.", given.describe(), (), svg))
    return figures


def _rank(kind: type) -> int:
    order = (Network, Tree, SplitSystem)
    return order.index(kind) if kind in order else len(order)


def _svg(result: Result[Any], options: DrawOptions) -> Markup:
    return Markup(render_figure(result, "svg", options).decode())
