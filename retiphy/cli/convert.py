"""retiphy convert"""

from pathlib import Path
from typing import Annotated, Any

import typer

from retiphy.cli.parameters import FormatName, Given, InputPath, with_options
from retiphy.cli.status import tell
from retiphy.core import files
from retiphy.core.basics.errors import InputError
from retiphy.core.basics.wording import listing
from retiphy.core.data import Data, Wordlist
from retiphy.core.data.bundle import parts_of, with_lone_trees
from retiphy.core.files import reading_options
from retiphy.core.running.result import Result

KindName = Annotated[
    str | None,
    typer.Option(help="The kind of data to take from a file with several, such as splits."),
]


@with_options(reading=reading_options())
def command(
    input: InputPath,
    output: Annotated[Path, typer.Argument(metavar="OUTPUT", help="The file to write.")],
    reading: Given,
    format: FormatName = None,
    kind: KindName = None,
) -> None:
    data = files.read(input, reading)
    writable(data, output, format, kind).write(output, format)


def writable(
    data: Data, output: Path, format: str | None, kind: str | None, *, last: bool = False
) -> Result[Any]:
    """The data whole if the format can hold them; else the first (or last) part that it can."""
    assert data.source
    parts = list(parts_of(data))[:: -1 if last else 1]
    readings = [*([] if last else [data]), *with_lone_trees(parts)]
    readings += [p.characters() for p in parts if isinstance(p, Wordlist) and p.is_coded]
    held = listing(list(dict.fromkeys(part.kind for part in parts)))
    faults = []
    for value in readings:
        if kind in (None, value.kind):
            try:
                files.writer_for(type(value), output, format)
            except InputError as error:
                faults.append(error)
                continue
            for note in data.source.notes:
                tell(f"note: {note}")
            for finding in data.source.saved.get("findings", ()):
                tell(finding)
            if value is not data and not kind:
                tell(f"note: the input holds {held}; writing {value.kind} (see --kind).")
            return Result.of(value.with_source(data.source))
    raise faults[0] if faults else InputError(f"holds {held}, not {kind}", data.source.path)
