"""What lies beneath the taxa: land and sea, the graticule, and a globe to find the place on."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from retiphy.toolkit import Bools, Floats
from retiphy.toolkit.drawing.keys import number, round_step
from retiphy.toolkit.drawing.maps.land import CELL_KM, is_land
from retiphy.toolkit.drawing.maps.projection import EARTH_KM, Projection
from retiphy.toolkit.drawing.placer import Placer
from retiphy.toolkit.drawing.scene import (
    ACCENT,
    FAINT,
    MUTED,
    Label,
    Lines,
    Mark,
    Points,
    Scene,
    Shapes,
    dots,
    polylines,
)

LAND, SEA, _COAST = "#fbfaf6", "#e1ecf4", "#9db4c6"
_MOST_SAMPLES = 700  # Along the longer side.
_FINEST, _STRAIGHT_ENOUGH, _LEAST_AREA = 0.5, 0.2, 0.8  # In points.
_GLOBE_RADIUS = 30.0
_GLOBE_BELOW_KM = 1500


def add_backdrop(scene: Scene, projection: Projection, low: complex, high: complex) -> None:
    """Fill the frame from `low` to `high`. Call it last, so that labels may lie over it."""
    frame = polylines(low, complex(high.real, low.imag), high, complex(low.real, high.imag), low)
    beneath, degrees = Scene([Shapes(frame, SEA)]), Scene()
    finest = max(_FINEST, CELL_KM * projection.scale / 2)
    beneath.add(*_land(lambda points: is_land(*projection.inverse(points)), low, high, finest))
    _add_graticule(beneath, Placer(degrees), projection, low, high)
    scene.marks[:0] = [*beneath.marks, Lines(frame, MUTED, 0.6), *degrees.marks]
    if abs(high - low) / projection.scale < _GLOBE_BELOW_KM:
        scene.paste(_globe(projection), complex(high.real + 8, low.imag))


def _land(
    test: Callable[[Points], Bools], low: complex, high: complex, finest: float
) -> Iterator[Mark]:
    """Land and the seas within it, the largest first, so that each is painted over its host."""
    from contourpy import contour_generator

    size = high - low
    step = max(finest, max(size.real, size.imag) / _MOST_SAMPLES)
    x = np.linspace(low.real, high.real, int(size.real / step) + 2)
    y = np.linspace(low.imag, high.imag, int(size.imag / step) + 2)
    # A border of sea, of no width, closes every coast along the frame.
    land = np.pad(_blurred(test(x + 1j * y[:, None]).astype(np.float64)), 1)
    tracer = contour_generator(np.pad(x, 1, "edge"), np.pad(y, 1, "edge"), land)
    rings = [np.asarray(ring) @ np.array([1, 1j]) for ring in tracer.lines(0.45)]
    areas = [float((ring[:-1].conj() * ring[1:]).imag.sum()) / 2 for ring in rings]
    for area, ring in sorted(zip(areas, rings, strict=True), key=lambda pair: -abs(pair[0])):
        if abs(area) >= _LEAST_AREA:
            yield Shapes(_simplified(ring)[None, :], LAND if area > 0 else SEA, outline=_COAST)


def _blurred(grid: Floats) -> Floats:
    """So that a coast does not follow the steps of the grid."""
    for _ in range(2):
        wide = np.pad(grid, ((1, 1), (0, 0)), "edge")
        grid = ((wide[:-2] + 2 * wide[1:-1] + wide[2:]) / 4).T
    return grid


def _simplified(ring: Points) -> Points:
    """Drop corners that barely leave the line between their neighbours, never two in a row."""
    ring = ring[np.diff(ring, prepend=np.inf) != 0]
    for turn in range(8):
        chord, arm = ring[2:] - ring[:-2], ring[1:-1] - ring[:-2]
        spare = np.abs((chord.conj() * arm).imag) < _STRAIGHT_ENOUGH * np.abs(chord)
        spare[turn % 2 :: 2] = False
        if len(ring) > 8:
            ring = np.delete(ring, 1 + np.flatnonzero(spare))
    return ring.round(1)


def _add_graticule(
    scene: Scene, placer: Placer, projection: Projection, low: complex, high: complex
) -> None:
    """Parallels are named at the left edge, and meridians at the bottom."""
    x, y = np.linspace(low.real, high.real, 41), np.linspace(low.imag, high.imag, 41)
    north, east = projection.inverse(x + 1j * y[:, None])
    norths = _span(north, -90, 90)
    easts = _span(east, projection.longitude - 179.999, projection.longitude + 179.999)
    for value in _round_values(norths):
        line = _add_line(scene, projection.forward(np.array(value), easts), low, high)
        if len(line) and (end := line[line.real.argmin()]).real < low.real + 4:
            at = complex(low.real - 3, end.imag)
            placer.place_if_free(Label(_degrees(value, "NS"), at, 6, "end", colour=MUTED))
    for value in _round_values(easts):
        line = _add_line(scene, projection.forward(norths, np.array(value)), low, high)
        if len(line) and (end := line[line.imag.argmax()]).imag > high.imag - 4:
            text, at = _degrees((value + 180) % 360 - 180, "EW"), complex(end.real, high.imag + 6)
            placer.place_if_free(Label(text, at, 6, "middle", colour=MUTED))


def _add_line(scene: Scene, line: Points, low: complex, high: complex) -> Points:
    """Draw the stretches that lie within the frame, and give their points."""
    inside = line == line.real.clip(low.real, high.real) + 1j * line.imag.clip(low.imag, high.imag)
    shown = np.flatnonzero(inside)
    for run in np.split(shown, np.flatnonzero(np.diff(shown) > 1) + 1):
        if len(run) > 1:
            some = np.linspace(run[0], run[-1], 30).round().astype(int)
            scene.add(Lines(line[None, some], FAINT, 0.3, 0.55))
    return np.asarray(line[inside])


def _span(seen: Floats, least: float, most: float) -> Floats:
    """Close values that cover what is seen, with some to spare."""
    spare = np.ptp(seen) / 40
    return np.linspace(max(seen.min() - spare, least), min(seen.max() + spare, most), 3000)


def _round_values(span: Floats) -> list[float]:
    step = 30.0 if np.ptp(span) > 150 else round_step(np.ptp(span) / 3.5)
    return [step * n for n in range(int(np.ceil(span[0] / step)), int(span[-1] // step) + 1)]


def _degrees(value: float, sides: str) -> str:
    side = "" if round(abs(value), 6) in (0, 180) else sides[value < 0]
    return f"{number(round(abs(value), 6))}°{side}"


def _globe(projection: Projection) -> Scene:
    """The half of the world that has the map at its centre."""
    whole = replace(projection, scale=_GLOBE_RADIUS / (EARTH_KM * 2**0.5))
    rim = _GLOBE_RADIUS * np.exp(1j * np.linspace(0, 2 * np.pi, 61))[None, :]
    corner = _GLOBE_RADIUS * (1 + 1j)

    def is_seen_land(points: Points) -> Bools:
        return is_land(*whole.inverse(points)) & (np.abs(points) < _GLOBE_RADIUS)

    land = _land(is_seen_land, -corner, corner, _FINEST)
    return Scene([Shapes(rim, SEA), *land, Lines(rim, MUTED, 0.6), dots(0, 1.8, ACCENT)])
