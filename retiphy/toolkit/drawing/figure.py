"""A result's figure, as the kind of its data declares it."""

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
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.scene import Scene
from retiphy.toolkit.drawing.svg import render_svg

__all__ = ["draw", "render_figure"]

# A comparison asks for each figure twice: for its own file, and for the report.
latest: WeakKeyDictionary[Data, tuple[object, Scene]] = WeakKeyDictionary()


def scene_of(result: Result[Data], options: DrawOptions) -> Scene:
    value, groups = parts_of(result.value)[-1], dict(result.groups)
    key = groups, options, result.findings
    if value not in latest or latest[value][0] != key:
        latest[value] = key, _compose(value, Palette(value.taxa, groups), options, result.findings)
    return latest[value][1]


def render_figure(result: Result[Data], file_format: str, options: DrawOptions) -> bytes:
    """A figure as the bytes of a file. Matplotlib is imported only where it is needed.

    Args:
        result: Of a kind that has a `figure` or a `plot`.
        file_format: "svg", "pdf" or "png".
        options: The user's.

    >>> b"<svg" in render_figure(Result(read("((A,B),C);")), "svg", DrawOptions())
    True
    """
    if file_format == "svg" and not installed().kind_of(type(result.value)).plot:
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
    if kind.plot is None:
        return scene_of(result, options)
    _check_layout(kind, options)
    return partial(_plot, load(kind.plot), result.value, options.title)


def _plot(plot: Callable[[Any, Any], object], value: Data, title: str | None, axes: Any) -> None:
    plot(value, axes)
    if title:
        axes.set_title(title, parse_math=False)


def _check_layout(kind: Kind, options: DrawOptions) -> None:
    if options.layout not in (choices := ("auto", *kind.layouts)):
        raise InputError(f"for {kind.name}, --layout must be {listing(choices, 'or')}")


def _compose(value: Data, palette: Palette, options: DrawOptions, findings: Sequence[str]) -> Scene:
    kind = installed().kind_of(type(value))
    if kind.figure is None:
        raise InputError(f"there is no figure for {value.kind}")
    _check_layout(kind, options)
    scene: Scene = load(kind.figure)(value, palette, options)
    keys.add_legend(scene, palette)
    scene.notes += findings
    keys.add_notes(scene)
    if options.title:
        keys.add_title(scene, options.title)
    scene.title = options.title or f"{value.kind.capitalize()}: {value.describe()}"
    return scene
