"""Taxa at their places, with their names."""

import cmath
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from retiphy import Data, DrawOptions, InputError, Network
from retiphy.toolkit import Clades, Floats, counted, listing, named_clades
from retiphy.toolkit.drawing import keys
from retiphy.toolkit.drawing.lettering import name_size
from retiphy.toolkit.drawing.maps.backdrop import add_backdrop
from retiphy.toolkit.drawing.maps.events import add_events
from retiphy.toolkit.drawing.maps.projection import Projection
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.placer import Placer
from retiphy.toolkit.drawing.scene import MUTED, Points, Scene

_LEAST_AREA, _MOST_AREA, _AREA_PER_TAXON = 280.0**2, 1500.0**2, 4400.0
_LEAST_ASPECT = 0.45
_LEAST_KM, _LONE_PLACE_KM = 2.0, 300.0
_RADIUS, _MARGIN = 2.4, 16 + 16j
_NAMES_UP_TO, _FEW_GROUPS = 1000, 12
_PATIENCE, _FARTHEST_NAME = 28.0, 90.0
# Ever farther from a point, and evenly around it, like the seeds of a sunflower.
_SPIRAL = 0.4 * _RADIUS * np.sqrt(np.arange(600)) * np.exp(2.39996j * np.arange(600))


def draw_map(data: Data, groups: Mapping[str, str], options: DrawOptions) -> tuple[Scene, Palette]:
    if not (coordinates := data.coordinates):
        raise InputError(
            "no taxon has a latitude and a longitude; give a table of them with --coordinates",
            data.path,
        )
    taxa = sorted(coordinates)
    north, east = np.array([coordinates[taxon] for taxon in taxa]).T
    projection, extent = _fitted(Projection.around(north, east), north, east)
    exact = projection.forward(north, east)
    points = _apart(exact)
    places = dict(zip(taxa, points.tolist(), strict=True))
    clades = named_clades(data, groups)
    palette = Palette(data.taxa, groups or _own_groups(clades))
    scene, size = Scene(), name_size(len(taxa))
    for taxon, at in places.items():
        symbol = palette.symbol(palette.group_of(taxon), at, _RADIUS)
        scene.add(replace(symbol, tags={"taxon": taxon}))
    beneath = Scene()
    if isinstance(data, Network):
        beneath = add_events(scene, data, places, clades, size, options)
    _add_names(scene, palette, places, size - 0.5)
    scene.marks[:0] = beneath.marks
    middle = complex(exact.real.min() + exact.real.max(), exact.imag.min() + exact.imag.max()) / 2
    corners = np.array([*scene.bounds(), middle - extent / 2, middle + extent / 2])
    low, high = (complex(end(corners.real), end(corners.imag)) for end in (np.min, np.max))
    add_backdrop(scene, projection, low - _MARGIN, high + _MARGIN)
    if projection.azimuthal:  # On the other projection, no one scale holds.
        keys.add_scale_bar(scene, projection.scale, "km")
    if (points != exact).any():
        scene.notes.append("Symbols that would overlap are moved apart.")
    if missing := sorted(set(data.taxa) - places.keys()):
        scene.notes.append(f"No coordinates: {listing(missing)}.")
    return scene, palette


def _own_groups(clades: Clades) -> dict[str, str]:
    """By the input's classification: its finest classes if they are few, or else its broadest."""
    by_size = sorted(clades, key=lambda name: len(clades[name]))
    finest = {taxon: name for name in reversed(by_size) for taxon in clades[name]}
    if len(set(finest.values())) <= _FEW_GROUPS:
        return finest
    return {taxon: name for name in by_size for taxon in clades[name]}


def _fitted(projection: Projection, north: Floats, east: Floats) -> tuple[Projection, complex]:
    """At a scale that leaves room for each name, and the least size of the map at that scale."""
    points = projection.forward(north, east)
    sides = np.array([np.ptp(points.real), np.ptp(points.imag)])
    least = max(_LEAST_ASPECT * sides.max(), _LEAST_KM) if sides.any() else _LONE_PLACE_KM
    width, height = np.maximum(sides, least)
    area = np.clip(_AREA_PER_TAXON * len(points), _LEAST_AREA, _MOST_AREA)
    scale = float(np.sqrt(area / (width * height)))
    extent = complex(width, height if projection.azimuthal else sides[1])
    return replace(projection, scale=scale), scale * extent


def _apart(points: Points) -> Points:
    """Each at the nearest spot where its symbol covers no earlier one, if there is one near."""
    moved = points.copy()
    for index, point in enumerate(points):
        near = moved[:index][np.abs(moved[:index] - point) < abs(_SPIRAL[-1]) + 3 * _RADIUS]
        gaps = np.abs(point + _SPIRAL[:, None] - near).min(axis=1, initial=np.inf)
        moved[index] += _SPIRAL[(gaps >= 2.4 * _RADIUS).argmax()]
    return moved


def _add_names(scene: Scene, palette: Palette, places: Mapping[str, complex], size: float) -> None:
    """The most crowded choose first, and face away from their neighbours."""
    if len(places) > _NAMES_UP_TO:
        scene.notes.append(f"Above {_NAMES_UP_TO:,} taxa, a map has no names.")
        return
    taxa, points = list(places), np.array(list(places.values()))
    offsets = points[:, None] - points
    crowding = np.exp(-np.abs(offsets) / 20)
    outwards = (crowding * offsets).sum(axis=1) + 0.5
    placer, unnamed = Placer(scene, MUTED), 0
    placer.reserve(points, _RADIUS - 0.8)
    for index in np.argsort(-crowding.sum(axis=1).round(6), kind="stable").tolist():
        label, away = palette.name(taxa[index], points[index], size), np.abs(offsets[index])
        rivals = points[(away > 0) & (away < _FARTHEST_NAME + label.width)]
        # Names read best to the left or right.
        towards = cmath.phase(complex(outwards[index].real, 0.3 * outwards[index].imag))
        cost = placer.place(label, towards, _RADIUS + 1.8, _PATIENCE, rivals, _FARTHEST_NAME)
        unnamed += cost == np.inf
    if unnamed:
        scene.notes.append(f"Left out for lack of room: {counted(unnamed, 'name')}.")
