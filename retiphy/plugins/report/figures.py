"""The report's figures, in the order in which a reader wants them."""

from dataclasses import dataclass, replace
from typing import Any, Literal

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
from retiphy.toolkit import counted
from retiphy.toolkit.drawing.figure import render_figure

_HEAT_MAP_UP_TO, _DRAWN_TWICE_UP_TO = 700, 150


@dataclass(frozen=True)
class Figure:
    name: str
    summary: str
    facts: str
    svg: Markup
    notes: tuple[str, ...] = ()
    # The method whose events its arrows stand for.
    arrows_of: str | None = None
    # Of a network that is drawn twice, for the reader to switch between.
    unsupported: Literal["hidden", "shown"] | None = None


def figures(comparison: Comparison, options: DrawOptions) -> list[Figure]:
    """The networks whose events were tested come first, and what went in last."""
    drawn = []
    for outcome in sorted(
        comparison.outcomes, key=lambda o: (not o.method.calibrated, _rank(o.method.gives))
    ):
        if result := outcome.result:
            name, summary = outcome.method.name, outcome.method.summary
            facts = outcome.size + ("" if outcome.fit is None else f" · fit {outcome.fit:.2f}%")
            # The findings are in the drawing, where a shortened list cannot open.
            cut = [
                line for line in result.findings if any(s in line for s in comparison.full_lists)
            ]
            notes = tuple(note for note in (*cut, *result.notes) if note not in comparison.notes)
            figure = Figure(name, summary, facts, _svg(result, options), notes, name)
            drawn += _with_unsupported(figure, result, options)
    if (places := comparison.map) is not None:
        svg = _svg(places, replace(options, layout="map"))
        summary = "Where the taxa are, by the coordinates given."
        facts = counted(len(places.value.coordinates), "place")
        after_first = sum(figure.name == drawn[0].name for figure in drawn)
        drawn.insert(
            after_first, Figure("map", summary, facts, svg, arrows_of=comparison.map_method)
        )
    results = comparison.results.values()
    distances = next((result.distances for result in results if result.distances), None)
    has_own = any(isinstance(result.value, DistanceMatrix) for result in results)
    if distances and not has_own and len(distances.taxa) <= _HEAT_MAP_UP_TO:
        svg = _svg(Result(distances, groups=comparison.groups), options)
        summary = "The distances behind the fits, in the order of their neighbour-joining tree."
        drawn.append(Figure("distances", summary, distances.describe(), svg))
    if isinstance(given := comparison.data, Network | SplitSystem | Tree | TreeSet):
        svg = _svg(replace(Result.of(given), groups=comparison.groups), options)
        drawn.append(Figure("input", f"The {given.kind} as read.", given.describe(), svg))
    return drawn


def _with_unsupported(figure: Figure, result: Result[Any], options: DrawOptions) -> list[Figure]:
    """A network's figure hides its unsupported events if it has others."""
    network = result.value
    if isinstance(network, Network) and len(network.taxa) <= _DRAWN_TWICE_UP_TO:
        verdicts = {event.verdict for event in network.events}
        if {"unsupported"} < verdicts:
            svg = _svg(result, replace(options, unsupported=True))
            if svg != figure.svg:
                whole = replace(figure, svg=svg, unsupported="shown")
                return [replace(figure, unsupported="hidden"), whole]
    return [figure]


def _rank(kind: type) -> int:
    order = (Network, Tree, SplitSystem)
    return order.index(kind) if kind in order else len(order)


def _svg(result: Result[Any], options: DrawOptions) -> Markup:
    return Markup(render_figure(result, "svg", options).decode())
