"""Dialect chains beside a tree: a band along their names, and an arc for each tie."""

import numpy as np

from retiphy import Network
from retiphy.plugins.kinds.figures.links import closest
from retiphy.plugins.kinds.figures.rooted import Frame
from retiphy.toolkit.drawing.arrows import CHAIN_COLOURS, tie_line
from retiphy.toolkit.drawing.links import chains_of
from retiphy.toolkit.drawing.scene import Label, Scene, Shapes, dots, polylines

_PULL = 0.3  # Of an arrow's say in the order of the leaves.
_HALF_TURN = np.exp(1j * np.linspace(0, np.pi, 25))


def tied_nodes(network: Network) -> list[tuple[int, int, float]]:
    """The pairs of nodes that chains would have near each other, with a weight."""
    clades = network.backbone_clusters()
    return [
        (closest(clades, network.mask(one)), closest(clades, network.mask(other)), _PULL * support)
        for chain in chains_of(network)
        for (one, other), _, support in chain.ties
    ]


def add_chains(scene: Scene, frame: Frame, network: Network, names_from: float) -> None:
    if not (chains := chains_of(network)):
        return
    names = [mark for mark in scene.marks if isinstance(mark, Label) and "taxon" in mark.tags]
    edge = names_from + max(name.width + name.size for name in names) + 6
    per_point = 1 / names_from if frame.circular else 1.0
    half = np.diff(np.sort(frame.down[: len(network.taxa)])).min() / 2
    for number, chain in enumerate(chains):
        colour, tags = CHAIN_COLOURS[number % len(CHAIN_COLOURS)], {"chain": str(number)}
        rows = frame.down[network.positions(chain.taxa)]
        corners = (names_from, -half), (edge, -half), (edge, half), (names_from, half)
        band = polylines(*(frame.project(np.array(x), rows + y) for x, y in corners))
        scene.marks.insert(0, Shapes(band, colour, 0.13, tags))
        for tie in chain.ties:
            one, other = (frame.down[network.positions(end)] for end in tie.between)
            middle, radius = (one.mean() + other.mean()) / 2, (one.mean() - other.mean()) / 2
            bulge = min(5 + 0.45 * abs(radius) / per_point, 55)
            arc = frame.project(edge + bulge * _HALF_TURN.imag, middle + radius * _HALF_TURN.real)
            scene.add(tie_line(arc, tie.share, tie.support, number))
            scene.add(dots(arc[[0, -1]], 1.5, colour, tags=tags))
    scene.notes.append(
        "Shaded names form a dialect chain; arcs are its strongest links, wider for a larger share."
    )
