"""The Matplotlib back end: PDF, PNG, and drawing onto a user's axes."""

import io
import math
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from retiphy.toolkit.drawing.lettering import FAMILY, is_covered, printable
from retiphy.toolkit.drawing.scene import HAIRLINE, Label, Lines, Points, Raster, Scene, Shapes

_ALIGNMENT = {"start": "left", "middle": "center", "end": "right"}
_WIDE_COVERAGE = (
    "Noto Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Arial Unicode MS", "PingFang SC",
    "Microsoft YaHei", "Nirmala UI", "Droid Sans Fallback",
)  # fmt: skip
_MAX_PIXELS, _MAX_SIDE = 30e6, 60_000


Picture = Scene | Callable[[Axes], object]
# Journals refuse Type 3 fonts, Matplotlib's default. The rest keep an SVG file's text and bytes.
_STYLE: Any = {
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "text.parse_math": False,
}


def render_file(picture: Picture, file_format: str, dpi: int) -> bytes:
    """A scene, or a plot onto axes, at its natural size. The bytes depend on nothing else."""
    title = picture.title if isinstance(picture, Scene) else None
    settings: dict[str, Any] = {
        "pdf": {"metadata": {"Title": title, "CreationDate": None}},
        "svg": {"metadata": {"Date": None}},
        "png": {"pil_kwargs": {"compress_level": 3}},
    }
    encoded = io.BytesIO()
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        figure = cast(Figure, fill(picture, None, Figure).figure)
        width, height = figure.get_size_inches()
        dots = min(dpi, math.sqrt(_MAX_PIXELS / (width * height)), _MAX_SIDE / max(width, height))
        figure.savefig(encoded, format=file_format, dpi=dots, **settings[file_format])
    return encoded.getvalue()


def fill(picture: Picture, axes: Axes | None, new_figure: Callable[..., Figure]) -> Axes:
    """Draw on the axes or, with none, on those of a new figure."""
    if isinstance(picture, Scene):
        inches = picture.page()[1] / 72
        axes = axes or new_figure(figsize=(inches.real, inches.imag)).add_axes((0, 0, 1, 1))
        render_axes(picture, axes)
    else:
        picture(axes := axes or new_figure(layout="constrained").add_subplot())
    return axes


def render_axes(scene: Scene, ax: Axes) -> None:
    """Fill the axes with the scene. Text and lines scale with the axes, so labels stay apart."""
    scaler = _Scaler(ax)
    for order, mark in enumerate(scene.marks):
        match mark:
            case Label():
                artist: Artist = _label(mark, ax, scaler)
            case Lines():
                artist = _lines(mark, ax, scaler)
            case Shapes():
                artist = _shapes(mark, ax, scaler)
            case Raster():
                artist = _raster(mark, ax)
        artist.set_zorder(1 + order / len(scene.marks))
    corner, size = scene.page()
    ax.set_xlim(corner.real, corner.real + size.real)
    ax.set_ylim(corner.imag + size.imag, corner.imag)
    ax.set_aspect("equal")
    ax.set_axis_off()
    ax.apply_aspect()
    ax.add_artist(scaler)
    scaler.rescale()


class _Scaler(Artist):
    """Drawn before everything else, it fits font sizes and line widths to the axes' scale."""

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self.setters: list[tuple[Callable[[float], None], float]] = []
        self.set_zorder(-math.inf)
        self.set_in_layout(False)

    def rescale(self) -> None:
        origin, unit = self.ax.transData.transform([(0, 0), (1, 0)])
        scale = abs(unit[0] - origin[0]) * 72 / self.ax.figure.dpi
        for setter, size in self.setters:
            setter(size * scale)

    def draw(self, renderer: RendererBase) -> None:
        self.rescale()


def _label(label: Label, ax: Axes, scaler: _Scaler) -> Text:
    text = ax.text(
        label.baseline.real,
        label.baseline.imag,
        printable(label.text),
        color=label.colour,
        fontfamily=[FAMILY] if all(map(is_covered, label.text)) else [FAMILY, *_substitutes()],
        horizontalalignment=_ALIGNMENT[label.anchor],
        verticalalignment="baseline",
        rotation=-math.degrees(label.angle),
        rotation_mode="anchor",
        parse_math=False,
        usetex=False,
        clip_on=True,
    )
    scaler.setters.append((text.set_fontsize, label.size))
    return text


def _lines(lines: Lines, ax: Axes, scaler: _Scaler) -> Artist:
    patch = PathPatch(
        _path(lines.points, Path.CURVE4 if lines.curved else Path.LINETO),
        fill=False,
        edgecolor=lines.colour,
        alpha=lines.opacity,
        linestyle=(0, [dash / lines.width for dash in lines.dashes]) if lines.dashes else "solid",
        capstyle="round",
        joinstyle="round",
        snap=False,
    )
    scaler.setters.append((patch.set_linewidth, lines.width))
    return ax.add_artist(patch)


def _shapes(shapes: Shapes, ax: Axes, scaler: _Scaler) -> Artist:
    path = _path(shapes.points, Path.LINETO)
    patch = PathPatch(path, facecolor=shapes.colour, alpha=shapes.opacity, linewidth=0, snap=False)
    if shapes.outline:
        patch.set(edgecolor=shapes.outline, joinstyle="round")
        scaler.setters.append((patch.set_linewidth, HAIRLINE))
    return ax.add_artist(patch)


def _raster(raster: Raster, ax: Axes) -> Artist:
    low, high = raster.points
    extent = (low.real, high.real, high.imag, low.imag)
    return ax.imshow(raster.pixels, extent=extent, origin="upper", interpolation="none")


def _path(rows: Points, onwards: np.uint8) -> Path:
    codes = np.full(rows.shape, onwards)
    codes[:, 0] = Path.MOVETO
    return Path(np.column_stack([rows.real.ravel(), rows.imag.ravel()]), codes.ravel())


@cache
def _substitutes() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [family for family in _WIDE_COVERAGE if family in installed]
