"""Split networks and unrooted trees. A tree is the split network without boxes."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from retiphy.plugins.kinds.figures import ring
from retiphy.toolkit.drawing.lettering import name_size
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.placer import Placer, leaders
from retiphy.toolkit.drawing.scene import (
    MUTED,
    Label,
    Lines,
    Points,
    Scene,
    Shapes,
    dots,
    line_pitch,
    polylines,
)
from retiphy.toolkit.splits import SplitGraph

_LEVEL_LABELS_UP_TO = 36
_PATIENCE = 30.0
_INSIDE = "#dfe5ec"


@dataclass(frozen=True)
class _Placed:
    """A graph on the page: its nodes, the direction away from each taxon, points per unit."""

    nodes: Points
    tips: Points
    rays: Points
    scale: float


def draw_graph(
    graph: SplitGraph,
    taxa: Sequence[str],
    palette: Palette,
    split_colours: Sequence[str],
    split_labels: dict[int, str],
) -> tuple[Scene, float]:
    """The labelled graph, and its scale in points per unit of weight."""
    size = name_size(len(taxa))
    # Level names read best. If they find no clean places, even on a larger drawing, use a ring.
    for enlargement in (1.0, 1.3) if len(taxa) <= _LEVEL_LABELS_UP_TO else ():
        placed = _fit(graph, enlargement * min(480 + 22 * len(taxa), 1000))
        edges = _edges(graph, placed, split_colours)
        outwards = np.argsort(np.abs(placed.tips).round(6), kind="stable").tolist()
        attempts = [
            _with_level_labels(edges, placed, taxa, palette, size, order)
            for order in (outwards, outwards[::-1])
        ]
        cost, scene = min(attempts, key=lambda attempt: attempt[0])
        if cost < np.inf:
            break
    else:
        pitch = line_pitch(taxa, size)
        placed = _fit(graph, max(960, 1.12 * pitch * len(taxa)))
        scene = _edges(graph, placed, split_colours)
        _add_ring_labels(scene, placed, taxa, palette, size, pitch)
    _add_split_labels(scene, graph, placed, split_labels, size - 2)
    return scene, placed.scale


def _fit(graph: SplitGraph, perimeter: float) -> _Placed:
    """Turn the graph so that it lies on its long side, and scale it to the given perimeter."""
    nodes = graph.coordinates @ np.array([1, 1j])
    unit = np.abs(nodes).max() or 1.0
    nodes = (nodes - nodes[graph.taxon_node].mean()) / unit
    moment = (nodes[graph.taxon_node] ** 2).sum()
    turn = cmath.rect(1, -cmath.phase(moment.round(9) + 0j) / 2)
    scale = perimeter / (ring.perimeter(nodes) or 1.0)
    nodes = nodes * turn * scale
    rays = turn * np.exp(1j * graph.taxon_angle)
    return _Placed(nodes, nodes[graph.taxon_node], rays, scale / unit)


def _edges(graph: SplitGraph, placed: _Placed, colours: Sequence[str]) -> Scene:
    """Edges get thinner as they get more, so that the boxes stay open."""
    crowding = len(graph.edges) / (2 * len(graph.taxon_node))
    width = float(np.clip(0.95 / max(crowding, 1) ** 0.4, 0.25, 0.95))
    scene = Scene()
    scene.add(Shapes(placed.nodes[None, list(graph.boundary)], _INSIDE))
    edge_colours = np.array(colours, str)[graph.edge_split]
    for colour in sorted(set(edge_colours.tolist())):
        scene.add(Lines(placed.nodes[graph.edges[edge_colours == colour]], colour, width))
    return scene


def _with_level_labels(
    edges: Scene,
    placed: _Placed,
    taxa: Sequence[str],
    palette: Palette,
    size: float,
    order: list[int],
) -> tuple[float, Scene]:
    """Names choose their places in `order`. The cost is infinite if one finds no clean place."""
    scene, total = Scene(list(edges.marks)), 0.0
    for taxon, tip in zip(taxa, placed.tips.tolist(), strict=True):
        scene.add(palette.symbol(palette.group_of(taxon), tip, 2.3 if palette.groups else 1.6))
    placer = Placer(scene)
    for index in order:
        label = palette.name(taxa[index], placed.tips[index], size)
        rivals = placed.tips[np.abs(placed.tips - label.at) > 1.5]
        cost = placer.place(label, cmath.phase(placed.rays[index]), 4, _PATIENCE, rivals)
        if cost >= _PATIENCE:
            return np.inf, scene
        total += cost**2
    return total, scene


def _add_ring_labels(
    scene: Scene, placed: _Placed, taxa: Sequence[str], palette: Palette, size: float, pitch: float
) -> None:
    feet, normals, exits = ring.seat_labels(placed.nodes, placed.tips, placed.rays, pitch)
    bend = 0.45 * np.abs(feet - exits)
    start = exits - placed.rays * np.minimum(np.abs(exits - placed.tips), 4 * bend)
    scene.marks[:0] = [
        leaders(polylines(placed.tips, start)),
        leaders(polylines(start, exits, feet - bend * normals, feet), curved=True),
    ]
    colours = np.array([palette.colour(palette.group_of(taxon)) for taxon in taxa])
    scene.add(*(dots(placed.tips[colours == c], 1.0, c) for c in sorted(set(colours.tolist()))))
    for taxon, foot, normal in zip(taxa, feet, normals, strict=True):
        scene.add(*palette.badge(taxon, foot, size, cmath.phase(normal)))


def _add_split_labels(
    scene: Scene, graph: SplitGraph, placed: _Placed, texts: dict[int, str], size: float
) -> None:
    """Write beside an edge of each split that is long enough, where there is room."""
    if not texts:
        return
    placer = Placer(scene)
    for split, text in texts.items():
        ends = placed.nodes[graph.edges[graph.edge_split == split]]
        label = Label(text, 0, size, "middle", colour=MUTED)
        for start, end in _outermost(ends):
            if abs(end - start) >= size and placer.place_along(label, (start + end) / 2, end):
                break
    scene.notes.append("Numbers on edges are support, in percent, where there is room.")


def _outermost(ends: Points) -> list[list[complex]]:
    """The two edges at the sides of a band of parallel ones."""
    if not len(ends):
        return []
    across: NDArray[np.float64] = (ends[:, 0] * np.conj(ends[0, 1] - ends[0, 0])).imag
    return [ends[edge].tolist() for edge in sorted({across.argmin(), across.argmax()})]
