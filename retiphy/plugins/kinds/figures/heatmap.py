"""Distances as a heat map, in the order of their neighbour-joining tree."""

import math

import numpy as np

from retiphy import DistanceMatrix, DrawOptions, Tree
from retiphy.plugins.kinds.figures.rooted import Frame
from retiphy.plugins.kinds.figures.trees import skeleton_of
from retiphy.toolkit import Floats
from retiphy.toolkit.drawing import keys
from retiphy.toolkit.drawing.lettering import measure, name_size
from retiphy.toolkit.drawing.palette import Palette, ramp
from retiphy.toolkit.drawing.scene import INK, Label, Raster, Scene, line_pitch
from retiphy.toolkit.rooting import at_midpoint

_MOST_ROWS = 1_000
_NUMBERS_UP_TO = 20


def draw_distances(distances: DistanceMatrix, palette: Palette, _: DrawOptions) -> Scene:
    # Imported here, so that other figures do not wait for Numba.
    from retiphy.toolkit.joining import build_tree

    scene, distances = Scene(), distances.sorted()
    tree = at_midpoint(Tree(*build_tree(distances.matrix), taxa=distances.taxa))
    if (stride := math.ceil(len(tree.taxa) / _MOST_ROWS)) > 1:
        scene.notes.append(f"One in {stride} of the {len(tree.taxa):,} taxa is shown.")
        order = np.argsort(tree.leaf_ranges()[0][: len(tree.taxa)])
        tree = tree.select([tree.taxa[leaf] for leaf in order[::stride]])
    skeleton, taxa = skeleton_of(tree, measured=False), len(tree.taxa)
    rows = skeleton.rows()
    names = [tree.taxa[leaf] for leaf in np.argsort(rows[:taxa])]
    matrix = distances.select(names).matrix
    size = name_size(taxa) - 1
    cell = max(line_pitch(names, size), min(28, 400 / taxa))
    side = cell * taxa
    frame = Frame.fit(skeleton, rows, cell, 20 + 0.1 * side, circular=False)
    frame.add_branches(scene, palette.clade_colours(skeleton.parent, tree.taxa), 0.6)
    left = frame.across.max() + 2
    fractions = matrix / (matrix.max() or 1.0)
    scene.add(Raster(np.array([left, left + side * (1 + 1j)]), ramp(fractions)))
    for place, name in enumerate(names):
        middle = (place + 0.5) * cell
        scene.add(*palette.badge(name, complex(left + side + 1.5, middle), size, 0))
        scene.add(*palette.badge(name, complex(left + middle, -1.5), size, -math.pi / 2))
    if taxa <= _NUMBERS_UP_TO:
        _add_numbers(scene, matrix, fractions, left, cell)
    if matrix.any():
        _add_colour_bar(scene, complex(left, side + 9), 0.5 * side, float(matrix.max()))
    return scene


def _add_numbers(scene: Scene, matrix: Floats, fractions: Floats, left: float, cell: float) -> None:
    digits = 2 - math.floor(math.log10(matrix.max() or 1.0))
    whole = (matrix == matrix.round()).all()
    style = ".2g" if abs(digits) > 4 else f".{0 if whole else max(0, digits - (digits > 2))}f"
    texts = {place: format(value, style) for place, value in np.ndenumerate(matrix)}
    size = round(min(7.0, 0.85 * cell / max(measure(text).width for text in texts.values())), 1)
    for (row, column), text in texts.items():
        if row != column:
            at = left + cell * complex(column + 0.5, row + 0.5)
            colour = "#ffffff" if fractions[row, column] < 0.42 else INK
            scene.add(Label(text, at, size, "middle", colour=colour))


def _add_colour_bar(scene: Scene, corner: complex, width: float, largest: float) -> None:
    size, width = keys.key_size(scene), max(width, 110)
    scene.add(
        Raster(
            np.array([corner, corner + width + 1j * size]), ramp(np.linspace(0, 1, 256)[None, :])
        )
    )
    keys.add_axis(scene, corner + 1j * size, width / largest, (0, largest), "Distance", size)
