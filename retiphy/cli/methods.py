"""retiphy methods"""

from typing import Annotated

import typer

from retiphy.cli.display import say, show_table
from retiphy.cli.parameters import with_options
from retiphy.core.basics.options import describe
from retiphy.core.registry.contracts import Method
from retiphy.core.registry.installed import installed


@with_options()
def command(
    name: Annotated[str | None, typer.Argument(help="One method to describe in full.")] = None,
) -> None:
    registry = installed()
    if name:
        _describe(registry.methods[name], registry.methods.packages[name])
        return
    methods = sorted(registry.methods, key=lambda method: (method.gives.kind, method.name))
    show_table(
        ["method", "takes", "gives", "package", "summary"],
        [
            (m.name, _takes(m), m.gives.kind, registry.methods.packages[m.name], m.summary)
            for m in methods
        ],
    )
    say()
    for catalogue in (registry.kinds, registry.word_distances, registry.metrics, registry.formats):
        names = [
            item if package == "retiphy" else f"{item} ({package})"
            for item, package in sorted(catalogue.packages.items())
        ]
        say(f"{catalogue.noun.capitalize()}s: {', '.join(names)}")


def _describe(method: Method, package: str) -> None:
    say(f"{method.name}: {method.summary}", "bold")
    say(f"Takes {_takes(method)}; gives {method.gives.kind}. Package: {package}.")
    if method.citation:
        say(f"Cite: {method.citation}")
    if options := describe(method.options).values():
        say()
        rows = [(" ".join([o.flag, "|".join(o.choices)]), o.default, o.help) for o in options]
        show_table(["option", "default", "meaning"], rows)


def _takes(method: Method) -> str:
    return " or ".join(kind.kind for kind in method.inputs) or "nothing"
