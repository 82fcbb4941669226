"""A result's figure, as the kind of its data declares it."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from retiphy import (
    Data,
    DrawOptions,
    InputError,
    Kind,
    Result,
)
from retiphy.toolkit import installed, listing, load, parts_of
from retiphy.toolkit.drawing import keys
from retiphy.toolkit.drawing.lettering import printable
from retiphy.toolkit.drawing.maps.figure import draw_map
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.scene import MUTED, Scene
from retiphy.toolkit.drawing.svg import render_svg

__all__ = ["draw", "render_figure"]

_FINDINGS_SIZE = 7.5
# A comparison asks for each figure twice: for its own file, and for the report.
latest: WeakKeyDictionary[Data, dict[str, tuple[object, Scene]]] = WeakKeyDictionary()


def scene_of(result: Result[Data], options: DrawOptions) -> Scene:
    value, groups = parts_of(result.value)[-1], dict(result.groups)
    key = groups, options, result.findings
    scenes, layout = latest.setdefault(value, {}), options.layout
    if layout not in scenes or scenes[layout][0] != key:
        scenes[layout] = key, _compose(value, groups, options, result.findings)
    return scenes[layout][1]


def render_figure(result: Result[Data], file_format: str, options: DrawOptions) -> bytes:
    """A figure as the bytes of a file. Matplotlib is imported only where it is needed.

    Args:
        result: Of a kind that has a `figure` or a `plot`.
        file_format: "svg", "pdf" or "png".
        options: The user's.

    >>> b"<svg" in render_figure(Result(read("((A,B),C);")), "svg", DrawOptions())
    True
    """
    if file_format == "svg" and not _is_plotted(result.value, options):
        return render_svg(scene_of(result, options)).encode()
    from retiphy.toolkit.drawing.mpl import render_file

    return render_file(_picture(result, options), file_format, options.dpi)


def draw(result: Result[Data], axes: Any, options: DrawOptions) -> Any:
    """Put the figure on Matplotlib axes, new ones for None.

    Args:
        result: Of a kind that has a `figure` or a `plot`.
        axes: Where to draw. They are returned.
        options: The user's.

    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> draw(Result(read("((A,B),C);")), axes, DrawOptions()) is axes
    True
    """
    from matplotlib import pyplot

    from retiphy.toolkit.drawing.mpl import fill

    return fill(_picture(result, options), axes, pyplot.figure)


def _picture(result: Result[Data], options: DrawOptions) -> Scene | Callable[[Any], object]:
    kind = installed().kind_of(type(result.value))
    if kind.plot is None or not _is_plotted(result.value, options):
        return scene_of(result, options)
    _check_layout(kind, options)
    return partial(_plot, load(kind.plot), result, options.title)


def _is_plotted(value: Data, options: DrawOptions) -> bool:
    return options.layout != "map" and installed().kind_of(type(value)).plot is not None


def _plot(
    plot: Callable[[Any, Any], object], result: Result[Data], title: str | None, axes: Any
) -> None:
    plot(result.value, axes)
    if title:
        axes.set_title(title, parse_math=False)
    if result.findings:
        letters = int(axes.bbox.width * 72 / axes.figure.dpi / (0.55 * _FINDINGS_SIZE))
        axes.annotate(
            textwrap.fill(printable(" ".join(result.findings)), max(30, letters)),
            (0, 0),
            (0, -6),
            xycoords=("axes fraction", axes.xaxis.label if axes.axison else axes),
            textcoords="offset points",
            verticalalignment="top",
            fontsize=_FINDINGS_SIZE,
            color=MUTED,
            parse_math=False,
        )


def _check_layout(kind: Kind, options: DrawOptions) -> None:
    if options.layout not in (choices := ("auto", *kind.layouts, "map")):
        raise InputError(f"for {kind.name}, --layout must be {listing(choices, 'or')}")


def _compose(
    value: Data, groups: dict[str, str], options: DrawOptions, findings: Sequence[str]
) -> Scene:
    kind = installed().kind_of(type(value))
    _check_layout(kind, options)
    if options.layout == "map":
        scene, palette = draw_map(value, groups, options)
    elif kind.figure is None:
        raise InputError(f"there is no figure for {value.kind}")
    else:
        scene = load(kind.figure)(value, palette := Palette(value.taxa, groups), options)
    keys.add_legend(scene, palette)
    scene.notes += findings
    keys.add_notes(scene)
    if options.title:
        keys.add_title(scene, options.title)
    subject = "Map" if options.layout == "map" else value.kind.capitalize()
    scene.title = options.title or f"{subject}: {value.describe()}"
    return scene
