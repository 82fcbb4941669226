"""The SVG back end: real text, and data attributes that say what each mark stands for."""

import base64
import io
import math
from html import escape

import numpy as np
from PIL import Image

from retiphy.toolkit.drawing.lettering import FAMILY, printable
from retiphy.toolkit.drawing.scene import (
    HAIRLINE,
    Label,
    Lines,
    Mark,
    Points,
    Raster,
    Scene,
    Shapes,
    Tags,
)

_RASTER_SIDE = 1000  # Editors that smooth images blur a cell less when it spans many pixels.


def render_svg(scene: Scene) -> str:
    """The scene as one `<svg>` element, fit for a file or for a page."""
    corner, size = scene.page()
    box = f'x="{corner.real:.2f}" y="{corner.imag:.2f}" '
    box += f'width="{size.real:.2f}" height="{size.imag:.2f}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{size.real:.2f}pt" height="{size.imag:.2f}pt" '
        f'viewBox="{corner.real:.2f} {corner.imag:.2f} {size.real:.2f} {size.imag:.2f}" '
        f'role="img" aria-label="{_text(scene.title)}" '
        f'font-family="{FAMILY}, Arial, Helvetica, sans-serif" '
        f'text-rendering="geometricPrecision" stroke-linecap="round" stroke-linejoin="round">'
    )
    return "\n".join([head, f'<rect {box} fill="#fff"/>', *map(_element, scene.marks), "</svg>\n"])


def _element(mark: Mark) -> str:
    match mark:
        case Lines():
            style = f'fill="none" stroke="{mark.colour}" stroke-width="{mark.width:.3g}"'
            if mark.dashes:
                style += f' stroke-dasharray="{" ".join(f"{dash:g}" for dash in mark.dashes)}"'
            path = _path(mark.points, "C" if mark.curved else " ", "")
            return f'<path d="{path}" {style}{_opacity(mark.opacity)}{_data(mark.tags)}/>'
        case Shapes():
            style = f'fill="{mark.colour}"{_opacity(mark.opacity)}'
            if mark.outline:
                style += f' stroke="{mark.outline}" stroke-width="{HAIRLINE}"'
            return f'<path d="{_path(mark.points, " ", "Z")}" {style}{_data(mark.tags)}/>'
        case Label():
            return _label(mark)
        case Raster():
            return _raster(mark)


def _path(rows: Points, onwards: str, end: str) -> str:
    template = "M%g %g" + onwards + " ".join(["%g %g"] * (rows.shape[1] - 1)) + end
    numbers = np.ascontiguousarray(rows, np.complex128).view(np.float64).round(2)
    if np.abs(numbers).max() >= 1e4:
        template = template.replace("%g", "%.2f")
    return (template * len(rows)) % tuple(numbers.ravel().tolist())


def _label(label: Label) -> str:
    x, y = f"{label.baseline.real:.2f}", f"{label.baseline.imag:.2f}"
    attributes = f'x="{x}" y="{y}" font-size="{label.size:g}" fill="{label.colour}"'
    if label.anchor != "start":
        attributes += f' text-anchor="{label.anchor}"'
    if label.angle:
        attributes += f' transform="rotate({math.degrees(label.angle):.2f} {x} {y})"'
    if "  " in label.text:
        attributes += ' xml:space="preserve"'
    return f"<text {attributes}{_data(label.tags)}>{_text(label.text)}</text>"


def _raster(raster: Raster) -> str:
    corner, size = raster.points[0], raster.points[1] - raster.points[0]
    repeats = max(1, _RASTER_SIDE // max(raster.pixels.shape[:2]))
    image = Image.fromarray(raster.pixels)
    encoded = io.BytesIO()
    image = image.resize((image.width * repeats, image.height * repeats), Image.Resampling.NEAREST)
    image.save(encoded, "png", compress_level=3)
    return (
        f'<image x="{corner.real:.2f}" y="{corner.imag:.2f}" width="{size.real:.2f}" '
        f'height="{size.imag:.2f}" preserveAspectRatio="none" style="image-rendering:pixelated" '
        f'xlink:href="data:image/png;base64,{base64.b64encode(encoded.getvalue()).decode()}"/>'
    )


def _opacity(opacity: float) -> str:
    return "" if opacity == 1 else f' opacity="{opacity:.2f}"'


def _data(tags: Tags) -> str:
    return "".join(f' data-{key}="{_text(value)}"' for key, value in tags.items())


def _text(text: str) -> str:
    return escape(printable(text))
