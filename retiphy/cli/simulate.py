"""retiphy simulate"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from retiphy import api
from retiphy.cli.parameters import Given, with_options
from retiphy.cli.status import tell
from retiphy.core.basics.options import describe
from retiphy.core.data import Network, Wordlist
from retiphy.core.registry.installed import installed


@with_options(options=describe(installed().methods["simulate"].options))
def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The folder to fill.")],
    options: Given,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of everything random.")] = 0,
) -> None:
    result = api.run("simulate", seed=seed, **options)
    words, history = result.value[Wordlist], result.value[Network]
    replace(result, value=words).write(out / "wordlist.csv")
    replace(result, value=history).write(out / "history.json")
    for note in result.notes:
        tell(f"note: {note}")
    tell(f"{out / 'wordlist.csv'}: {words.describe()} (simulated)")
    tell(f"{out / 'history.json'}: its true history, {history.describe()}")
