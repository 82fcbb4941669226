"""Figures of every kind of data, as SVG, PDF and PNG, or on Matplotlib axes."""

from functools import partial
from typing import BinaryIO

from retiphy import Data, DrawOptions, Format, Result, hookimpl


def _write(name: str, result: Result[Data], stream: BinaryIO, options: DrawOptions) -> None:
    from retiphy.toolkit.drawing.figure import render_figure

    stream.write(render_figure(result, name, options))


@hookimpl
def retiphy_formats() -> list[Format]:
    return [
        Format(
            name,
            summary,
            extensions=(f".{name}",),
            write=partial(_write, name),
            writes=(Data,),
            draw="retiphy.toolkit.drawing.figure:draw",
        )
        for name, summary in (
            ("svg", "A vector figure whose text can be searched and edited."),
            ("pdf", "A vector figure with its font embedded."),
            ("png", "A figure in pixels."),
        )
    ]
