"""retiphy simulate"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from retiphy import api
from retiphy.cli.parameters import Given, with_options
from retiphy.cli.status import tell
from retiphy.core.basics.options import describe
from retiphy.core.data import Network, Wordlist
from retiphy.core.files import ResultsFolder, render, writer_for
from retiphy.core.registry.installed import installed

_FILES = ("wordlist.csv", "history.json")


@with_options(options=describe(installed().methods["simulate"].options))
def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The folder to fill.")],
    options: Given,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of everything random.")] = 0,
) -> None:
    folder = ResultsFolder(out, "simulate", _named_in_history)
    folder.check(_FILES)
    result = api.run("simulate", seed=seed, **options)
    words, history = result.value[Wordlist], result.value[Network]
    files = {
        name: render(replace(result, value=value), writer_for(type(value), Path(name)))
        for name, value in zip(_FILES, (words, history), strict=True)
    }
    for note in (*folder.replace(files), *result.notes):
        tell(f"note: {note}")
    tell(f"{out / 'wordlist.csv'}: {words.describe()} (simulated)")
    tell(f"{out / 'history.json'}: its true history, {history.describe()}")


def _named_in_history(folder: Path) -> tuple[str, ...]:
    steps = json.loads((folder / _FILES[-1]).read_bytes())["provenance"]["steps"]
    return _FILES if steps[-1]["method"] == "simulate" else ()
