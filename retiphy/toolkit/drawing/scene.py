"""What a layout hands to a back end: a few kinds of marks, already in their places.

A point is a complex number, `x + 1j * y`, in typographic points, with y growing downwards.
"""

import cmath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retiphy.toolkit.drawing.lettering import measure

Points: TypeAlias = NDArray[np.complex128]
Anchor: TypeAlias = Literal["start", "middle", "end"]
Tags: TypeAlias = Mapping[str, str]
"""What a mark stands for, such as `{"taxon": "Irish"}`; SVG keeps them as data attributes."""

INK = "#22272e"
MUTED = "#5f6873"
FAINT = "#a0a8b2"
ACCENT = "#c4401c"

_MARGIN = 8.0
_MIDLINE = 0.34  # Height of the optical middle of a line of text above its baseline.
_BEHIND_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0}


@dataclass(frozen=True)
class Lines:
    """Polylines of one style, a row each. With `curved`, rows are cubic Bézier controls."""

    points: Points
    colour: str = INK
    width: float = 0.8
    opacity: float = 1.0
    dashes: tuple[float, ...] = ()
    curved: bool = False
    tags: Tags = field(default_factory=dict)


@dataclass(frozen=True)
class Shapes:
    """Filled polygons of one style, a row each."""

    points: Points
    colour: str = INK
    opacity: float = 1.0
    tags: Tags = field(default_factory=dict)


@dataclass(frozen=True)
class Raster:
    """A grid of RGB cells between two corners."""

    points: Points
    pixels: NDArray[np.uint8]


@dataclass(frozen=True)
class Label:
    """One line of text whose midline passes through `at`, turned clockwise by `angle`."""

    text: str
    at: complex
    size: float
    anchor: Anchor = "start"
    angle: float = 0.0
    colour: str = INK
    tags: Tags = field(default_factory=dict)

    @property
    def width(self) -> float:
        return measure(self.text).width * self.size

    @property
    def baseline(self) -> complex:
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
    """Marks in drawing order. The page is whatever holds them."""

    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What a reader must know; `keys.add_notes` writes it under the finished figure."""
    title: str = ""

    def add(self, *marks: Mark) -> None:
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
    """The least distance between lines at which none of the texts can touch another."""
    extents = [measure(text) for text in texts] or [measure("")]
    return size * (max(e.ascent for e in extents) + max(e.descent for e in extents) + 0.12)


def dots(
    at: ArrayLike, radius: float, colour: str, opacity: float = 1.0, tags: Tags | None = None
) -> Lines:
    """Lines too short to see, with round ends."""
    return Lines(polylines(at, np.add(at, 0.02)), colour, 2 * radius, opacity, tags=tags or {})


def polylines(*vertices: ArrayLike) -> Points:
    """Rows for `Lines` or `Shapes`, from all first vertices, all second vertices and so on."""
    return np.column_stack(np.broadcast_arrays(*vertices)).astype(np.complex128)


def bezier(controls: Points, steps: NDArray[np.float64]) -> Points:
    """Points on cubic curves, at each of the `steps` from 0 to 1."""
    rest = 1 - steps
    basis = np.stack([rest**3, 3 * rest**2 * steps, 3 * rest * steps**2, steps**3])
    return np.asarray(controls @ basis, np.complex128)
