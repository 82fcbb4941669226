"""The report's figures, in the order in which a reader wants them."""

from dataclasses import dataclass, replace
from typing import Any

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
from retiphy.toolkit.drawing.figure import render_figure

_HEAT_MAP_UP_TO = 700


@dataclass(frozen=True)
class Figure:
    name: str
    summary: str
    facts: str
    svg: Markup
    notes: tuple[str, ...] = ()
    # The method whose events its arrows stand for.
    arrows_of: str | None = None


def figures(comparison: Comparison, options: DrawOptions) -> list[Figure]:
    """The networks whose events were tested come first, and what went in last."""
    drawn = []
    for outcome in sorted(
        comparison.outcomes, key=lambda o: (not o.method.calibrated, _rank(o.method.gives))
    ):
        if result := outcome.result:
            name, summary = outcome.method.name, outcome.method.summary
            facts = outcome.size + ("" if outcome.fit is None else f" · fit {outcome.fit:.2f}%")
            told = {*comparison.notes, *comparison.findings}
            notes = tuple(note for note in (*result.findings, *result.notes) if note not in told)
            drawn.append(Figure(name, summary, facts, _svg(result, options), notes, name))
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


def _rank(kind: type) -> int:
    order = (Network, Tree, SplitSystem)
    return order.index(kind) if kind in order else len(order)


def _svg(result: Result[Any], options: DrawOptions) -> Markup:
    return Markup(render_figure(result, "svg", options).decode())
