"""Spreads many labels around a drawing.

Labels stand upright on a convex curve that hugs the drawing. Normals of a convex curve diverge,
so labels whose feet are one line apart cannot overlap, however long they are.
"""

from typing import NamedTuple

import numpy as np

from retiphy.toolkit import Floats
from retiphy.toolkit.drawing.scene import Points

_DIRECTIONS = 720
_ROUNDING = np.radians(11)
_NORMALS = np.exp(2j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)


class Seats(NamedTuple):
    """For each label: its foot, its outward direction, and where its tip's ray leaves the hull."""

    feet: Points
    normals: Points
    exits: Points


def perimeter(points: Points) -> float:
    """The length of the convex hull."""
    return float(2 * np.pi * _reach(points).mean())


def seat_labels(points: Points, tips: Points, rays: Points, pitch: float) -> Seats:
    """Seats around all `points`, `pitch` apart, each near where its tip's ray points."""
    reach = _rounded(_reach(points)) + 1
    hull = reach * _NORMALS + 1j * _NORMALS * _slope(reach)
    exits, bearings = _leave(hull, reach, tips, rays)
    gap = max(5.0, len(tips) * pitch / (2 * np.pi) - reach.mean() + 1)
    places, arc = _spread(hull + gap * _NORMALS, bearings, pitch)
    # Leaders that have far to go sideways need more room to do it in.
    slide = np.abs(places - np.interp(bearings, np.arange(_DIRECTIONS + 1), arc)).max()
    ring = hull + (gap + 0.2 * slide) * _NORMALS
    places, arc = _spread(ring, bearings, pitch)
    normals = np.interp(places, arc[:-1], _NORMALS, period=arc[-1])
    return Seats(
        np.interp(places, arc[:-1], ring, period=arc[-1]), np.exp(1j * np.angle(normals)), exits
    )


def _reach(points: Points) -> Floats:
    """How far the points extend in each direction: the support function of their hull."""
    return np.array([(points * normal.conjugate()).real.max() for normal in _NORMALS])


def _rounded(reach: Floats) -> Floats:
    """Blurring a support function rounds its shape and keeps it convex."""
    blur = np.exp(-0.5 * (np.angle(_NORMALS) / _ROUNDING) ** 2)
    smooth = np.fft.irfft(np.fft.rfft(reach) * np.fft.rfft(blur / blur.sum()))
    return np.asarray(smooth + (reach - smooth).max())


def _slope(reach: Floats) -> Floats:
    return (np.roll(reach, -1) - np.roll(reach, 1)) * _DIRECTIONS / (4 * np.pi)


def _leave(hull: Points, reach: Floats, tips: Points, rays: Points) -> tuple[Points, Floats]:
    """Where each ray crosses the hull, as a point and as a fractional index of `_NORMALS`."""
    room = reach - (tips[:, None] * _NORMALS.conj()).real
    speed = (rays[:, None] * _NORMALS.conj()).real
    times = room / np.maximum(speed, 1e-12)
    side = times.argmin(axis=1)
    exits = tips + rays * times.min(axis=1)
    chord = hull[(side + 1) % _DIRECTIONS] - hull[side - 1]
    along = 2 * ((exits - hull[side]) * chord.conj()).real / np.abs(chord) ** 2
    return exits, (side + along) % _DIRECTIONS


def _spread(ring: Points, bearings: Floats, pitch: float) -> tuple[Floats, Floats]:
    """Arc positions nearest to the bearings that are `pitch` apart, and the ring's arc lengths.

    Less `pitch` times its rank, each position must not be below the one before: an isotonic
    regression. Solving it over three laps and keeping the middle one closes the circle.
    """
    arc = np.concatenate([[0], np.cumsum(np.abs(np.roll(ring, -1) - ring))])
    wanted = np.interp(bearings, np.arange(_DIRECTIONS + 1), arc)
    order, labels = np.argsort(wanted.round(6), kind="stable"), len(wanted)
    laps = np.concatenate([wanted[order] + lap * arc[-1] for lap in (-1, 0, 1)])
    ranks = pitch * np.arange(3 * labels)
    places = np.empty(labels)
    places[order] = (_isotonic(laps - ranks) + ranks)[labels : 2 * labels]
    return places, arc


def _isotonic(values: Floats) -> Floats:
    """Pool adjacent violators. SciPy has it, behind an import slower than a whole figure."""
    means: list[float] = []
    sizes: list[int] = []
    for value in values.tolist():
        mean, size = value, 1
        while means and means[-1] > mean:
            mean = (mean * size + means.pop() * sizes[-1]) / (size + sizes[-1])
            size += sizes.pop()
        means.append(mean)
        sizes.append(size)
    return np.repeat(means, sizes)
