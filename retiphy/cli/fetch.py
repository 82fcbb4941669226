"""retiphy fetch"""

from pathlib import Path
from typing import Annotated

import typer

from retiphy.cli.status import tell
from retiphy.core.files import datasets


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Without it, the data sets are listed.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save in DIR/NAME, not in the cache.")
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help=f"A server to use for {datasets.GITHUB}.")
    ] = None,
) -> None:
    """Download a published data set, and print the path to give to `compare`."""
    if name is None:
        from retiphy.cli.display import show_table

        listed = datasets.catalogue().values()
        show_table(["name", "holds", "licence"], [(d.name, d.summary, d.licence) for d in listed])
        return
    dataset = datasets.find(name)
    folder = datasets.fetch(dataset, out, mirror, lambda note: tell(f"note: {note}"))
    tell(f"{dataset.name}: {dataset.summary}.")
    tell(f"Licence: {dataset.licence}.")
    tell(f"Cite: {dataset.citation}")
    print(folder / dataset.input)
