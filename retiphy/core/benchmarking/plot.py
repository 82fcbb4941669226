"""The scoreboard as bars, with a standard error either way."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from retiphy.core.benchmarking.attempts import Role
from retiphy.core.benchmarking.estimates import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLOURS = {"method": "#7fb2d8", "supported": "#1f6fae", "baseline": "#bdbdbd"}
# In inches.
_BAR, _MARGIN, _PANEL, _LABELS = 0.26, 0.85, 2.7, 2.4


class Bar(NamedTuple):
    label: str
    role: Role
    estimate: Estimate | None


class Panel(NamedTuple):
    figure: str
    bars: Sequence[Bar]


def draw(lines: Mapping[str, Sequence[Panel]]) -> "Figure":
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    heights = [_MARGIN + _BAR * len(panels[0].bars) for panels in lines.values()] or [1]
    columns = max(map(len, lines.values()), default=1)
    with rc_context({"text.parse_math": False, "font.size": 9}):
        figure = Figure((_LABELS + _PANEL * columns, sum(heights)), layout="constrained")
        grid = figure.add_gridspec(len(heights), columns, height_ratios=heights)
        for line, (title, panels) in enumerate(lines.items()):
            for column, panel in enumerate(panels):
                axes = figure.add_subplot(grid[line, column])
                _draw_panel(axes, panel)
                axes.tick_params(left=False, labelleft=not column)
                if not column:
                    axes.set_title(title, loc="left", fontweight="bold")
    return figure


def _draw_panel(axes: "Axes", panel: Panel) -> None:
    least, most = 0.0, 1.0
    for place, (_, role, estimate) in enumerate(panel.bars):
        if estimate:
            value, error = estimate.value, estimate.error or 0
            axes.barh(place, value, 0.7, xerr=error or None, color=_COLOURS[role], ecolor="#333333")
            end = max(value + error, 0), place
            text = str(Estimate(value))
            axes.annotate(text, end, (3, 0), textcoords="offset points", va="center", fontsize=8)
            least, most = min(least, value), max(most, value + error)
    axes.set_yticks(range(len(panel.bars)), [bar.label for bar in panel.bars])
    axes.set(xlabel=panel.figure, xlim=(least, 1.15 * most), ylim=(len(panel.bars) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
