"""What explains a drawing, stacked beneath it: scale bar, axis, legend and notes.

Attributes:
    NEGATIVE_LENGTHS: The note for a figure that draws them as zero.
"""

import math
import textwrap

import numpy as np

from retiphy.toolkit import Floats
from retiphy.toolkit.drawing.lettering import measure
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.scene import MUTED, Label, Lines, Points, Scene, line_pitch, polylines

__all__ = [
    "NEGATIVE_LENGTHS",
    "add_axis",
    "add_scale_bar",
    "add_title",
    "as_fractions",
    "key_size",
    "support_texts",
]

NEGATIVE_LENGTHS = "Negative lengths are drawn as zero."
_GAP = 7.0


def key_size(scene: Scene) -> float:
    """A font size that can still be read when the whole page is in view.

    Args:
        scene: The drawing so far.

    >>> key_size(Scene())
    7.5
    """
    low, high = scene.bounds()
    return round(min(max(7.5, (high - low).real / 85), 20), 1)


def add_below(scene: Scene, key: Scene) -> None:
    low, high = scene.bounds()
    scene.paste(key, complex(low.real, high.imag + _GAP))


def add_scale_bar(scene: Scene, scale: float, unit: str = "") -> None:
    """Put a bar of a round length under a drawing.

    Args:
        scene: The drawing.
        scale: Its points to the unit.
        unit: Its name, if it has one.

    >>> add_scale_bar(scene := Scene(), 100)
    >>> scene.marks[-1].text
    '0.5'
    """
    size = key_size(scene)
    length = round_step(9 * size / scale)
    end = length * scale
    bar = Scene()
    bar.add(
        Lines(
            np.array([[0j, end], [-2j, 2j], [end - 2j, end + 2j]]), tags={"scale": f"{length:g}"}
        ),
        Label(f"{number(length)} {unit}".strip(), end + 4, size),
    )
    add_below(scene, bar)


def add_axis(
    scene: Scene, origin: complex, scale: float, span: tuple[float, float], title: str, size: float
) -> Points:
    """A level axis with zero at `origin`; gives its ticks. A negative `scale` runs to the left.

    Args:
        scene: The drawing.
        origin: The point that stands for zero.
        scale: Points to the unit.
        span: The lowest and highest values.
        title: What it measures.
        size: The font size.

    >>> _ = add_axis(scene := Scene(), 0j, 40, (0, 2), "years", 8)
    >>> [mark.text for mark in scene.marks[2:]]
    ['0', '1', '2', 'years']
    """
    low, high = span
    room = size * (1.5 + max(measure(number(float(f"{end:.3g}"))).width for end in span))
    step = round_step(2.5 * room / abs(scale))
    ticks = step * np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    feet = origin + ticks * scale
    scene.add(
        Lines(polylines(origin + low * scale, origin + high * scale), MUTED, 0.6),
        Lines(polylines(feet, feet + 3j), MUTED, 0.6),
        *(
            Label(number(tick), foot + 1j * (4 + 0.7 * size), size, "middle", colour=MUTED)
            for tick, foot in zip(ticks.tolist(), feet.tolist(), strict=True)
        ),
    )
    middle = origin + (low + high) / 2 * scale + 1j * (5 + 2.2 * size)
    scene.add(Label(title, middle, size, "middle"))
    return np.asarray(feet, np.complex128)


def add_legend(scene: Scene, palette: Palette) -> None:
    """The groups' symbols and names, in as many columns as fit."""
    if not palette.groups:
        return
    size, (low, high) = key_size(scene), scene.bounds()
    column = size * (2.8 + max(measure(group).width for group in palette.groups))
    rows = math.ceil(len(palette.groups) / max(1, int((high - low).real / column)))
    pitch = line_pitch(palette.groups, size) + 1
    legend = Scene()
    for rank, group in enumerate(palette.groups):
        at = complex(rank // rows * column, rank % rows * pitch)
        legend.add(
            palette.symbol(group, at, 0.33 * size),
            Label(group, at + size, size, colour=palette.colour(group)),
        )
    add_below(scene, legend)


def add_title(scene: Scene, title: str) -> None:
    """Put a heading above a drawing.

    Args:
        scene: The drawing.
        title: One line.

    >>> add_title(scene := Scene(), "Celtic")
    >>> scene.marks[0].text
    'Celtic'
    """
    label = Label(title, 0, 1.3 * key_size(scene))
    scene.paste(Scene([label]), scene.bounds()[0] - 1j * (_GAP + line_pitch([title], label.size)))


def add_notes(scene: Scene) -> None:
    size, (low, high) = key_size(scene) - 0.5, scene.bounds()
    lines = textwrap.wrap(" ".join(scene.notes), max(45, int((high - low).real / (0.55 * size))))
    pitch = line_pitch(lines, size)
    add_below(
        scene,
        Scene(
            [Label(line, 1j * row * pitch, size, colour=MUTED) for row, line in enumerate(lines)]
        ),
    )


def as_fractions(support: Floats) -> Floats:
    """Support from 0 to 1, also where it was given in percent.

    Args:
        support: All the values of one tree or network.

    >>> as_fractions(np.array([50.0, 100.0])).tolist()
    [0.5, 1.0]
    """
    return support / 100 if (support > 1).any() else support


def support_texts(support: Floats) -> dict[int, str]:
    """Support as labels in percent, by position, where there is any.

    Args:
        support: All the values of one tree or network.

    >>> support_texts(np.array([np.nan, 0.95]))
    {1: '95'}
    """
    percent = 100 * as_fractions(support)
    return {index: f"{percent[index]:.0f}" for index in np.flatnonzero(percent >= 0).tolist()}


def round_step(limit: float) -> float:
    """The largest 1, 2 or 5 times a power of ten that is at most `limit`."""
    power = 10.0 ** math.floor(math.log10(limit))
    return max(factor * power for factor in (0.5, 1, 2, 5) if factor * power <= limit)


def number(value: float) -> str:
    return f"{value + 0.0:.6g}".replace("-", "\N{MINUS SIGN}")
