"""Finds free room for level labels, as near as possible to what they name."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.drawing.scene import (
    FAINT,
    Label,
    Lines,
    Points,
    Scene,
    Shapes,
    bezier,
    polylines,
)

__all__ = ["Placer", "leaders"]

_TURNS = np.radians([0, 22, -22, 45, -45, 68, -68, 90, -90, 120, -120, 150, -150, 180])
_CLEARANCE = np.array([2.0, 0.8])  # Across and down. Browsers round a line's height to pixels.
_SAMPLE_STEP = 2.0
_MAX_SAMPLES = 400_000
_LEADER_FROM = 7.0
_NO_POINTS = np.empty(0, np.complex128)


class Placer:
    """Adds labels to a scene. They never touch other labels, and avoid lines where they can.

    Args:
        scene: The drawing so far.
        leader_colour: Of the dotted line to a label that had to move.

    >>> placer = Placer(Scene([Label("Irish", 0j, 9)]))
    >>> [placer.place_if_free(Label("Welsh", at, 9)) for at in (5, 20j)]
    [False, True]
    """

    def __init__(self, scene: Scene, leader_colour: str = FAINT) -> None:
        self._scene, self._leader_colour = scene, leader_colour
        corners = [mark.points for mark in scene.marks if isinstance(mark, Label)]
        self._boxes = _boxes(np.array(corners, np.complex128).reshape(-1, 4))
        self._ink = _NO_POINTS
        self._add_ink(_sample_ink(scene))

    def reserve(self, centres: Points, radius: float) -> None:
        """Let no label come within `radius` of these points."""
        corner = radius * (1 + 1j)
        self._boxes = np.vstack(
            [self._boxes, _boxes(polylines(centres - corner, centres + corner))]
        )

    def place(
        self,
        label: Label,
        towards: float,
        gap: float,
        patience: float,
        rivals: Points = _NO_POINTS,
        farthest: float = np.inf,
    ) -> float:
        """Put the label beside `label.at`, preferably in the direction `towards`.

        It goes up to `patience` points further to keep clear of lines, and of `rivals`: points
        that it could be taken to name. A leader joins it to its own point if it had to move.
        Returns the cost of the place, which is below `patience` if it is a clean one. With no room
        within `farthest`, the label is left out and the cost is infinite.
        """
        best: tuple[float, complex, complex] = np.inf, 0, 0
        for reach, spots, centres, boxes in self._candidates(label, towards, gap):
            if reach > min(best[0], farthest):
                break
            if (blocked := self._collides(boxes)).all():
                continue
            faults = np.minimum(self._ink_in(boxes), 9) ** 0.1
            faults += (
                _distances(boxes, rivals).min(axis=1, initial=np.inf) < gap + min(reach, 4) - 1
            )
            faults += self._obstructed(label.at, spots, rivals)
            costs = reach + 3 * np.abs(_TURNS) + patience * faults
            costs[blocked] = np.inf
            if costs[pick := costs.argmin()] < best[0]:
                best = costs[pick], spots[pick], centres[pick]
        cost, spot, centre = best
        if cost == np.inf:
            return cost
        self._add(_moved(label, spot, centre))
        if abs(spot - label.at) > _LEADER_FROM:
            leader = leaders(polylines(label.at, spot))
            self._scene.marks.insert(0, replace(leader, colour=self._leader_colour))
            self._add_ink(np.linspace(label.at, spot, 20, dtype=np.complex128))
        return float(cost)

    def place_if_free(self, label: Label) -> bool:
        """Add the label where it is, unless it would touch a label or a line."""
        box = _boxes(label.points[None, :])
        if self._collides(box)[0] or self._ink_in(box)[0]:
            return False
        self._add(label)
        return True

    def place_along(self, label: Label, at: complex, ahead: complex, gap: float = 1.0) -> bool:
        """Add a centred label on either side of a line through two points, if there is room."""
        normal = 1j * (ahead - at) / (abs(ahead - at) or 1)
        reach = gap + abs(normal.real) * label.width / 2 + abs(normal.imag) * 0.5 * label.size
        spots = (complex(at + side * reach * normal) for side in (1, -1))
        return any(self.place_if_free(replace(label, at=spot)) for spot in spots)

    def _add(self, label: Label) -> None:
        self._scene.add(label)
        self._boxes = np.vstack([self._boxes, _boxes(label.points[None, :])])

    def _add_ink(self, points: Points) -> None:
        """Kept in order from top to bottom, so that a label's strip is found by bisection."""
        points = points[np.argsort(points.imag)]
        self._ink = np.insert(self._ink, np.searchsorted(self._ink.imag, points.imag), points)

    def _obstructed(self, start: complex, ends: Points, rivals: Points) -> Bools:
        """For each end, whether a leader to it would run through a label or a rival."""
        points = np.linspace(start, ends, 7, dtype=np.complex128, axis=1)[:, 1:].ravel()
        away = _distances(self._boxes, np.array([start]))[:, 0]
        near = self._boxes[(away > 0) & (away < abs(ends[0] - start))]
        hits = (_distances(near, points) == 0).any(axis=0)
        hits |= (np.abs(points - rivals[:, None]) < 2.5).any(axis=0)
        return np.asarray(hits.reshape(len(ends), -1).any(axis=1))

    def _candidates(
        self, label: Label, towards: float, gap: float
    ) -> Iterator[tuple[float, Points, Points, Floats]]:
        """Ever wider circles of spots, each with the box that touches it from outside."""
        left, top, right, bottom = _boxes(label.points[None, :])[0]
        half = complex(right - left, bottom - top) / 2
        rays = np.exp(1j * (towards + _TURNS))
        offsets = np.clip(2.5 * rays.real, -1, 1) * half.real
        offsets = offsets + 1j * np.clip(1.3 * rays.imag, -1, 1) * half.imag
        for step in count():
            reach = 2.0 * step * (1 + step / 16)
            spots = label.at + (gap + reach) * rays
            centres = spots + offsets
            yield reach, spots, centres, _boxes(np.column_stack([centres - half, centres + half]))

    def _collides(self, boxes: Floats) -> Bools:
        low, high = boxes[:, None, :2] - _CLEARANCE, boxes[:, None, 2:] + _CLEARANCE
        near = self._boxes[(self._boxes[:, 1] < high[..., 1].max())]
        near = near[near[:, 3] > low[..., 1].min()]
        return np.asarray(((low < near[:, 2:]) & (high > near[:, :2])).all(axis=2).any(axis=1))

    def _ink_in(self, boxes: Floats) -> Ints:
        # Letters seldom reach the top and bottom of their line, so lines may pass there.
        boxes = boxes + 0.17 * (boxes[:, 3:] - boxes[:, 1:2]) * np.array([0, 1, 0, -1])
        start, stop = np.searchsorted(self._ink.imag, [boxes[:, 1].min(), boxes[:, 3].max()])
        ink = self._ink[start:stop]
        ink = ink[(ink.real > boxes[:, 0].min()) & (ink.real < boxes[:, 2].max())]
        left, top, right, bottom = boxes.T[:, :, None]
        inside = (ink.real > left) & (ink.real < right) & (ink.imag > top) & (ink.imag < bottom)
        return np.asarray(inside.sum(axis=1))


def leaders(points: Points, curved: bool = False) -> Lines:
    """Dotted lines, which nobody can take for edges.

    Args:
        points, curved: As for `Lines`.

    >>> leaders(polylines(0, 20)).dashes
    (0.6, 1.5)
    """
    return Lines(points, FAINT, 0.55, dashes=(0.6, 1.5), curved=curved)


def _moved(label: Label, spot: complex, centre: complex) -> Label:
    """The label with its box at `centre`, anchored at the end nearest to `spot`.

    With a narrower substitute font it then stays next to its point.
    """
    lean = (centre - spot).real / max(label.width, 1e-9)
    anchored = replace(label, anchor="start" if lean > 0.3 else "end" if lean < -0.3 else "middle")
    return replace(anchored, at=anchored.at + complex(centre - anchored.points.mean()))


def _boxes(corners: Points) -> Floats:
    """Left, top, right and bottom of each row of points."""
    x, y = corners.real, corners.imag
    return np.column_stack([x.min(axis=1), y.min(axis=1), x.max(axis=1), y.max(axis=1)])


def _distances(boxes: Floats, points: Points) -> Floats:
    """From each box to each point; zero inside."""
    left, top, right, bottom = boxes.T[:, :, None]
    nearest = points.real.clip(left, right) + 1j * points.imag.clip(top, bottom)
    return np.asarray(np.abs(points - nearest))


def _sample_ink(scene: Scene) -> Points:
    """Points along every line and outline in the scene."""
    starts, ends = [_NO_POINTS], [_NO_POINTS]
    for mark in scene.marks:
        if isinstance(mark, Shapes) or (isinstance(mark, Lines) and mark.colour != FAINT):
            curved = isinstance(mark, Lines) and mark.curved
            rows = bezier(mark.points, np.linspace(0, 1, 13)) if curved else mark.points
            starts.append(rows[:, :-1].ravel())
            ends.append(rows[:, 1:].ravel())
    start = np.concatenate(starts)
    vector = np.concatenate(ends) - start
    step = max(_SAMPLE_STEP, np.abs(vector).sum() / _MAX_SAMPLES)
    counts = (np.abs(vector) / step).astype(np.intp) + 1
    segment = np.repeat(np.arange(len(start)), counts)
    along = (np.arange(len(segment)) - (np.cumsum(counts) - counts)[segment] + 0.5) / counts[
        segment
    ]
    return np.asarray(start[segment] + along * vector[segment])
