"""What a layout hands to a back end: a few kinds of marks, already in their places.

A point is a complex number, `x + 1j * y`, in typographic points, with y growing downwards.

Attributes:
    INK, MUTED, FAINT: The colours of lines and text, from dark to light.
    ACCENT: The colour of what should stand out.
    Points: The type of an array of points.
"""

import cmath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retiphy.toolkit.drawing.lettering import measure

__all__ = [
    "ACCENT",
    "FAINT",
    "INK",
    "MUTED",
    "Label",
    "Lines",
    "Points",
    "Raster",
    "Scene",
    "Shapes",
    "bezier",
    "dots",
    "line_pitch",
    "polylines",
]

Points: TypeAlias = NDArray[np.complex128]
Anchor: TypeAlias = Literal["start", "middle", "end"]
Tags: TypeAlias = Mapping[str, str]
"""What a mark stands for, such as `{"taxon": "Irish"}`; SVG keeps them as data attributes."""

INK = "#22272e"
MUTED = "#5f6873"
FAINT = "#a0a8b2"
ACCENT = "#c4401c"

HAIRLINE = 0.4
_MARGIN = 8.0
_MIDLINE = 0.34  # Height of the optical middle of a line of text above its baseline.
_BEHIND_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0}


@dataclass(frozen=True)
class Lines:
    """Polylines of one style.

    Args:
        points: A row of points for each.
        colour, width, opacity: Of the stroke.
        dashes: The lengths of dash and gap; none for a solid line.
        curved: Whether each row holds the four controls of a cubic Bézier curve.
        tags: What they stand for, which SVG keeps as data attributes.

    >>> Scene([Lines(polylines(0, 30 + 10j), MUTED)]).bounds()
    (0j, (30+10j))
    """

    points: Points
    colour: str = INK
    width: float = 0.8
    opacity: float = 1.0
    dashes: tuple[float, ...] = ()
    curved: bool = False
    tags: Tags = field(default_factory=dict)


@dataclass(frozen=True)
class Shapes:
    """Filled polygons of one style.

    Args:
        points: A row of corners for each.
        colour, opacity: Of the fill.
        tags: As for `Lines`.
        outline: The colour of a hairline around them, if any.

    >>> Shapes(polylines(0, 10, 10j), ACCENT).points.shape
    (1, 3)
    """

    points: Points
    colour: str = INK
    opacity: float = 1.0
    tags: Tags = field(default_factory=dict)
    outline: str | None = None


@dataclass(frozen=True)
class Raster:
    """A grid of coloured cells.

    Args:
        points: Its top left and bottom right corners.
        pixels: RGB, by row and column.

    >>> Scene([Raster(np.array([0, 20 + 20j]), np.zeros((2, 2, 3), np.uint8))]).bounds()
    (0j, (20+20j))
    """

    points: Points
    pixels: NDArray[np.uint8]


@dataclass(frozen=True)
class Label:
    """One line of text.

    Args:
        text: What it says.
        at: A point on its midline.
        size: The font size.
        anchor: Which part lies at that point: "start", "middle" or "end".
        angle: Clockwise, in radians.
        colour: Of the letters.
        tags: As for `Lines`. The report finds a name by {"taxon": name}.

    >>> Label("Irish", 0j, 9).width < 30
    True
    """

    text: str
    at: complex
    size: float
    anchor: Anchor = "start"
    angle: float = 0.0
    colour: str = INK
    tags: Tags = field(default_factory=dict)

    @property
    def width(self) -> float:
        """In points."""
        return measure(self.text).width * self.size

    @property
    def baseline(self) -> complex:
        """The anchor's point on the baseline."""
        return self.at + 1j * _MIDLINE * self.size * cmath.rect(1, self.angle)

    @property
    def points(self) -> Points:
        """The corners of the box that no other label may enter."""
        width, ascent, descent = measure(self.text)
        left = -width * _BEHIND_ANCHOR[self.anchor]
        top, bottom = left - 1j * ascent, left + 1j * descent
        box = np.array([top, top + width, bottom + width, bottom])
        return np.asarray(self.baseline + box * cmath.rect(self.size, self.angle))


Mark: TypeAlias = Lines | Shapes | Raster | Label


@dataclass
class Scene:
    """Marks in drawing order. The page is whatever holds them.

    Args:
        marks: `Lines`, `Shapes`, `Raster`s and `Label`s.
        notes: What a reader must know, which is written under the finished figure.
        title: The file's title, for screen readers.

    >>> scene = Scene()
    >>> scene.add(Lines(polylines(0, 40)), Label("Irish", 42, 9))
    >>> len(scene.marks)
    2
    """

    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    title: str = ""

    def add(self, *marks: Mark) -> None:
        """Draw these marks over the others. Empty ones are left out."""
        self.marks.extend(mark for mark in marks if mark.points.size)

    def paste(self, other: "Scene", corner: complex) -> None:
        """Add another scene's marks, with the top left of their bounds at `corner`."""
        shift = corner - other.bounds()[0]
        for mark in other.marks:
            if isinstance(mark, Label):
                self.add(replace(mark, at=mark.at + shift))
            else:
                self.add(replace(mark, points=mark.points + shift))

    def bounds(self) -> tuple[complex, complex]:
        """The top left and bottom right corners of all marks."""
        points = np.concatenate(
            [mark.points.ravel() for mark in self.marks] or [np.zeros(1, complex)]
        )
        return (
            complex(points.real.min(), points.imag.min()),
            complex(points.real.max(), points.imag.max()),
        )

    def page(self) -> tuple[complex, complex]:
        """The top left corner and the size of the page."""
        low, high = self.bounds()
        margin = _MARGIN * (1 + 1j)
        return low - margin, high - low + 2 * margin


def line_pitch(texts: Iterable[str], size: float) -> float:
    """The least distance between lines at which none of the texts can touch another.

    Args:
        texts: The lines.
        size: Their font size.

    >>> round(line_pitch(["Irish", "Welsh"], 10), 1)
    13.1
    """
    extents = [measure(text) for text in texts] or [measure("")]
    return size * (max(e.ascent for e in extents) + max(e.descent for e in extents) + 0.12)


def dots(
    at: ArrayLike, radius: float, colour: str, opacity: float = 1.0, tags: Tags | None = None
) -> Lines:
    """Round dots, as lines too short to see.

    Args:
        at: Their centres.
        radius: In points.
        colour, opacity, tags: As for `Lines`.

    >>> dots([0, 10j], 1.5, INK).width
    3.0
    """
    return Lines(polylines(at, np.add(at, 0.02)), colour, 2 * radius, opacity, tags=tags or {})


def polylines(*vertices: ArrayLike) -> Points:
    """Rows for `Lines` or `Shapes`.

    Args:
        *vertices: All first vertices, all second vertices and so on. They are broadcast.

    >>> polylines(0, [10, 10j]).tolist()
    [[0j, (10+0j)], [0j, 10j]]
    """
    return np.column_stack(np.broadcast_arrays(*vertices)).astype(np.complex128)


def bezier(controls: Points, steps: NDArray[np.float64]) -> Points:
    """Points on cubic curves.

    Args:
        controls: Four points for each curve.
        steps: Where on the curves, from 0 to 1.

    >>> bezier(polylines(0, 4j, 4 + 4j, 4), np.array([0.5])).tolist()
    [[(2+3j)]]
    """
    rest = 1 - steps
    basis = np.stack([rest**3, 3 * rest**2 * steps, 3 * rest * steps**2, steps**3])
    return np.asarray(controls @ basis, np.complex128)
