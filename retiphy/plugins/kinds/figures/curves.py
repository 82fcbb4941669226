"""The course of each arrow through a rooted figure."""

from collections import Counter
from dataclasses import replace

import numpy as np

from retiphy.plugins.kinds.figures.rooted import Frame
from retiphy.toolkit import Floats
from retiphy.toolkit.drawing.links import Link
from retiphy.toolkit.drawing.scene import Points, bezier, polylines

_FROM_OUTSIDE = -13 - 6j
_BOWS = np.array([1, -1, 0.45, -0.45, 1.7, -1.7])  # As multiples of the usual one.
_SLIDES, _CLEAR_OF_NODES, _TOO_CLOSE = 6, 5.0, 5.0
_SAMPLES = np.linspace(0, 1, 15)


def route(frame: Frame, links: list[Link], equal: bool, sliding: bool) -> tuple[Frame, Points]:
    """For each link, the controls of a cubic curve. The strongest choose theirs first.

    Each keeps clear of the earlier ones and of crossbars, by how it bends and, where branches are
    not to scale, by `sliding` its ends along them. The frame has the ends where they came to rest.
    """
    frame = replace(frame, across=frame.across.copy())
    taken, curves = frame.crossbar_points(_TOO_CLOSE), []
    uses = Counter(end for link in links for end in (link.source, link.target))
    for link in links:
        ends = [link.target if link.source is None else link.source, link.target]
        choosy = not (equal or link.minor or frame.circular)
        free = [choosy and (link.loose or (sliding and uses[end] == 1)) for end in ends]
        places = [_places(frame, n, link.loose, may) for n, may in zip(ends, free, strict=True)]
        *across, bows = (grid.ravel() for grid in np.meshgrid(*places, _BOWS if choosy else 1))
        start, end = (frame.project(x, frame.down[n]) for x, n in zip(across, ends, strict=True))
        options = _curves(frame, link, equal, start, end, bows)
        best = int(_costs(frame, options, taken).argmin()) if choosy else 0
        curves.append(options[best])
        if choosy:
            steps = int(abs(options[best, 3] - options[best, 0]) / _TOO_CLOSE) + 3
            taken = np.append(taken, bezier(options[best], np.linspace(0, 1, steps)))
        if link.source is not None and not link.loose:
            frame.across[ends] = across[0][best], across[1][best]
    return frame, np.array(curves, np.complex128).reshape(-1, 4)


def reach(frame: Frame, curves: Points) -> float:
    """How far from the root the names can stand clear of every branch and arrow."""
    points = bezier(curves, np.linspace(0, 1, 9))
    across = np.abs(points) if frame.circular else points.real
    return float(max(frame.across.max(), across.max(initial=0) + 1))


def _places(frame: Frame, node: int, loose: bool, sliding: bool) -> Floats:
    """How far from the root an arrow may end. It passes no other node, so their order stays."""
    parent = frame.skeleton.parent
    own, low = frame.across[[node, max(node, parent[node])]]
    if loose:
        own, high = (low + own) / 2, own
    else:
        high = frame.across[parent.index(node)] if parent.count(node) == 1 else low
    if not sliding or high - low < 3 * _CLEAR_OF_NODES:
        return np.array([own])
    return np.append(own, np.linspace(low + _CLEAR_OF_NODES, high - _CLEAR_OF_NODES, _SLIDES))


def _curves(
    frame: Frame, link: Link, equal: bool, start: Points, end: Points, bows: Floats
) -> Points:
    if link.source is None:
        slant = _FROM_OUTSIDE * np.exp(1j * frame.down[link.target] * frame.circular)
        return np.linspace(end + slant, end, 4, dtype=np.complex128, axis=1)
    chord = end - start
    if frame.circular:
        turn = np.angle(np.exp(1j * (frame.down[link.target] - frame.down[link.source])))
        pull = 1 - min(0.6, 0.02 + 0.4 * abs(turn))
        return polylines(start, pull * (start + chord / 4), pull * (end - chord / 4), end)
    if equal and (chord.real >= 0).all():
        return polylines(start, start + 0.7j * chord.imag, end - 0.8 * chord.real, end)
    bow = -1j * bows * chord * np.minimum(0.16, 36 / np.maximum(np.abs(chord), 1))
    return polylines(start, start + chord / 4 + bow, end - chord / 4 + bow, end)


def _costs(frame: Frame, curves: Points, taken: Points) -> Floats:
    """The length that runs close to other lines, and a little for running along the rows."""
    points, chord = bezier(curves, _SAMPLES), curves[:, 3] - curves[:, 0]
    cells = np.round(taken / _TOO_CLOSE)
    crowded = sum(
        np.isin(np.round(points / _TOO_CLOSE + shift), cells).mean(axis=1) for shift in (-0.4, 0.4)
    )
    # A head that arrives along its branch cannot be told from it.
    slant = np.abs(np.cos(np.angle(curves[:, 3] - curves[:, 2]))) ** 4
    beyond = (points.real.max(axis=1) - frame.across.max()).clip(0)
    beyond += np.ptp(points.imag, axis=1) - np.abs(chord.imag)
    bend = np.abs(curves[:, 1] - curves[:, 0] - chord / 4)
    costs = crowded * (np.abs(chord) + 60) + 0.25 * np.abs(chord.real) + 25 * slant + 2 * beyond
    return np.asarray((costs + 0.1 * bend).round(6))
