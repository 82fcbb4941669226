"""Tables as bar charts, and raw data as the share of it that each taxon has."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from retiphy import CharacterMatrix, DrawOptions, Table, Wordlist
from retiphy.toolkit import Floats
from retiphy.toolkit.drawing import keys
from retiphy.toolkit.drawing.lettering import name_size
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.scene import FAINT, Label, Lines, Scene, Shapes, line_pitch, polylines

_BAR = "#4878a8"
_MOST_COLUMNS, _MOST_ROWS = 4, 2_000
_ROWS_IN_A_BLOCK = 110


def draw_wordlist(words: Wordlist, palette: Palette, _: DrawOptions) -> Scene:
    return _chart(
        words.taxa, {"Concepts recorded (%)": 100 * words.recorded().mean(axis=1)}, palette
    )


def draw_characters(characters: CharacterMatrix, palette: Palette, _: DrawOptions) -> Scene:
    known = 100 * (characters.states >= 0).mean(axis=1)
    return _chart(characters.taxa, {"Characters known (%)": known}, palette)


def draw_table(table: Table, palette: Palette, _: DrawOptions) -> Scene:
    """A panel for each column of numbers. Rows about the same thing are averaged."""
    numeric = [column for column in table.columns if _is_numeric(table.rows, column)]
    texts = [column for column in table.columns if column not in numeric]
    key = "taxon" if "taxon" in table.columns else next(iter(texts), None)
    rows_of: dict[str, list[Mapping[str, Any]]] = {}
    for number, row in enumerate(table.rows, 1):
        rows_of.setdefault(str(number if key is None else row.get(key, "")), []).append(row)
    if not rows_of:
        return Scene([Label("The table has no rows.", 0, 9)])
    prefix = "mean " if len(rows_of) < len(table.rows) else ""
    columns = {
        prefix + column.replace("_", " "): np.array(
            [_mean(rows, column) for rows in rows_of.values()]
        )
        for column in numeric[:_MOST_COLUMNS]
    }
    counts = np.array([len(rows) for rows in rows_of.values()], np.float64)
    return _chart(list(rows_of), columns or {"rows": counts}, palette)


def _is_numeric(rows: Sequence[Mapping[str, Any]], column: str) -> bool:
    cells = [row[column] for row in rows if row.get(column) is not None]
    return bool(cells) and all(isinstance(cell, Real) for cell in cells)


def _mean(rows: Sequence[Mapping[str, Any]], column: str) -> float:
    cells = [cell for row in rows if (cell := row.get(column)) is not None and math.isfinite(cell)]
    return float(sum(cells) / len(cells)) if cells else math.nan


def _chart(names: Sequence[str], columns: dict[str, Floats], palette: Palette) -> Scene:
    """Largest first. A long list is cut into blocks that stand side by side, on the same scales."""
    first = np.nan_to_num(next(iter(columns.values())), nan=-np.inf)
    order = sorted(range(len(names)), key=lambda row: (-first[row], names[row]))[:_MOST_ROWS]
    blocks = np.array_split(order, math.ceil(len(order) / _ROWS_IN_A_BLOCK))
    width = (330 if len(blocks) == 1 else 170) / len(columns) ** 0.8
    scene, left = Scene(), 0.0
    for rows in blocks:
        block = _block(names, rows.tolist(), columns, palette, width)
        scene.paste(block, left)
        left = scene.bounds()[1].real + 16
    if len(order) < len(names):
        scene.notes.append(f"The first {len(order):,} of {len(names):,} rows.")
    return scene


def _block(
    names: Sequence[str],
    rows: list[int],
    columns: dict[str, Floats],
    palette: Palette,
    width: float,
) -> Scene:
    size, scene = name_size(len(names)), Scene()
    pitch = max(line_pitch(names, size), min(20, 320 / len(names)))
    middles = 1j * pitch * (np.arange(len(rows)) + 0.5)
    groups = [palette.group_of(names[row]) for row in rows]
    colours = np.array([_BAR if group is None else palette.colour(group) for group in groups])
    for row, middle in zip(rows, middles.tolist(), strict=True):
        scene.add(*palette.badge(names[row], middle - 2, size, math.pi))
    left = 0.0
    for title, column in columns.items():
        values = np.nan_to_num(column)
        low, high = min(0.0, values.min()), max(0.0, values.max())
        high += low == high
        span = max(width, Label(title, 0, size).width)
        scale = span / (high - low)
        zero, foot = left - low * scale, 1j * (pitch * len(rows) + 2)
        starts, half = zero + middles, 0.34j * pitch
        ends = starts + scale * values[rows]
        bars = polylines(starts - half, ends - half, ends + half, starts + half)
        scene.add(Lines(polylines(zero, zero + foot), FAINT, 0.6))
        scene.add(*(Shapes(bars[colours == c], c, 0.85) for c in sorted(set(colours.tolist()))))
        keys.add_axis(scene, zero + foot, scale, (low, high), title, size - 0.5)
        left = max(left + span + 16, scene.bounds()[1].real + 5 * size * (low < 0) + 8)
    return scene
