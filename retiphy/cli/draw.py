"""retiphy draw"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from retiphy.cli.convert import KindName, writable
from retiphy.cli.parameters import FormatName, Given, InputPath, with_options
from retiphy.cli.status import tell
from retiphy.core import files
from retiphy.core.basics.options import describe
from retiphy.core.files import DrawOptions, reading_options
from retiphy.core.running.taxon_tables import find_groups, with_coordinates


@with_options(drawing=describe(DrawOptions), reading=reading_options())
def command(
    input: InputPath,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="An .svg, .pdf or .png file.")
    ],
    drawing: Given,
    reading: Given,
    groups: Annotated[
        str | None, typer.Option(metavar="FILE", help="A table of taxon and group, to colour by.")
    ] = None,
    coordinates: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A table of taxon, latitude and longitude, for a map."),
    ] = None,
    format: FormatName = None,
    kind: KindName = None,
) -> None:
    data = files.read(input, reading)
    # A file with several kinds of data ends with its conclusion, which is what people draw.
    result = writable(data, output, format, kind, last=True)
    files.refuse_to_overwrite(output, map(Path, filter(None, (groups, coordinates))))
    if groups:
        result = replace(result, groups=find_groups(result.value, groups, _note))
    if coordinates:
        result = replace(result, value=with_coordinates(result.value, coordinates, _note))
        drawing = {"layout": "map", **drawing}
    result.write(output, format, **drawing)


def _note(sentence: str) -> None:
    tell(f"note: {sentence}")
