"""The time axis of a dated tree or network, and the intervals of its nodes' ages."""

import numpy as np

from retiphy import Network, Tree
from retiphy.plugins.kinds.figures.rooted import Frame
from retiphy.toolkit.drawing import keys
from retiphy.toolkit.drawing.scene import FAINT, Lines, Scene, Shapes, polylines

_INTERVAL_COLOUR = "#3b7dc4"


def has_ages(graph: Tree | Network) -> bool:
    return graph.root in graph.annotations.get("age", {})


def share_of_width(graph: Tree | Network) -> float:
    """What is left for the branches, beside intervals that reach back beyond the root."""
    if not has_ages(graph) or (root_age := graph.annotations["age"][graph.root]) <= 0:
        return 1.0
    return float(max(0.6, root_age / _oldest(graph)))


def add_timeline(scene: Scene, frame: Frame, graph: Tree | Network, size: float) -> None:
    """Call it last: the bars and the grid go beneath all else, so labels may lie over them."""
    ages, intervals = graph.annotations["age"], graph.annotations.get("interval", {})
    # The axis follows the branches, since a file may state mean ages beside median lengths.
    youngest = int(frame.skeleton.depth[: len(graph.taxa)].argmax())
    latest = ages.get(youngest, 0.0)
    latest = latest if latest * frame.scale > 1 else 0.0  # Rounding must not cost the tick at zero.
    root_age = latest + float(frame.skeleton.depth[youngest])
    present, (top, bottom) = root_age * frame.scale, (corner.imag for corner in scene.bounds())
    axis, beneath = Scene(), Scene()
    title = _axis_title(graph)
    span = round(latest, 6), max(root_age, _oldest(graph))
    ticks = keys.add_axis(axis, complex(present, bottom + 6), -frame.scale, span, title, size)
    beneath.add(Lines(polylines(ticks.real + 1j * top, ticks), FAINT, 0.4, 0.45))
    if wide := [node for node, (low, high) in intervals.items() if low < high]:
        young, old = (present - frame.scale * np.array([intervals[node] for node in wide])).T
        upper, lower = (1j * (frame.down[wide] + side * 0.22 * size) for side in (-1, 1))
        bars = polylines(old + upper, young + upper, young + lower, old + lower)
        # A mark for each, so that two bars are darker where they overlap.
        beneath.add(*(Shapes(bar[None], _INTERVAL_COLOUR, 0.28) for bar in bars))
        scene.notes.append("Bars are 95% intervals of age.")
    scene.marks[:0] = beneath.marks
    scene.add(*axis.marks)


def _axis_title(graph: Tree | Network) -> str:
    if list(graph.annotations.get("interval", {}).get(graph.root, ())) == [1, 1]:
        return "Age, as a share of the root’s"
    # A file's heights may as well be in millennia, or in millions of years.
    from_file = any(column.startswith("height") for column in graph.annotations)
    return "Age, in the file’s units" if from_file else "Years before the present"


def _oldest(graph: Tree | Network) -> float:
    ends = [high for _, high in graph.annotations.get("interval", {}).values()]
    return float(max([graph.annotations["age"][graph.root], *ends]))
