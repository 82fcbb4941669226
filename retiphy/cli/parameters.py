"""Command-line options, made from the same dataclasses that declare them for Python."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from retiphy.cli.app import Command, PluginFiles
from retiphy.core.basics.options import Option

# The options of one class that the user gave, by name, ready for `build`.
Given = dict[str, Any]
InputPath = Annotated[Path, typer.Argument(metavar="INPUT", help="A file, or a CLDF folder.")]
FormatName = Annotated[
    str | None, typer.Option("--format", help="The output's format, if not by its extension.")
]

_PLACEHOLDERS = {int: "N", float: "NUMBER", tuple: "A,B", str: "TEXT", bool: ""}
_SECTIONS = {"settings": "Settings of any method", "reading": "Reading the input"}


def with_options(**classes: Mapping[str, Option]) -> Callable[[Command], Command]:
    """Replace each named parameter of a command by a group of options.

    Where two share a name, the first keeps the flag.
    """

    def decorate(command: Command) -> Command:
        own = [p for p in signature(command).parameters.values() if p.name not in classes]
        taken = {"plugin", "help", *(parameter.name for parameter in own)}
        spread: dict[str, tuple[str, Option]] = {}
        for group, options in classes.items():
            fresh = options.keys() - taken
            spread |= {name: (group, o) for name, o in options.items() if name in fresh}
            taken |= fresh

        @wraps(command)
        def gathering(plugin: object = None, **values: Any) -> object:
            given: dict[str, Given] = {group: {} for group in classes}
            for name, (group, option) in spread.items():
                if (value := values.pop(name)) is not None:
                    given[group][name] = _unpacked(option, value)
            return command(**values, **given)

        parameters = [
            *(parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in own),
            *(_parameter(option, _SECTIONS.get(group)) for group, option in spread.values()),
            Parameter("plugin", Parameter.KEYWORD_ONLY, default=None, annotation=PluginFiles),
        ]
        gathering.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
        gathering.__annotations__ = {p.name: p.annotation for p in parameters}
        return gathering

    return decorate


def _unpacked(option: Option, value: Any) -> object:
    """A list may be spread over several flags and commas; an assignment keeps its commas."""
    return ",".join(value) if option.type is tuple and option.name != "set" else value


def _parameter(option: Option, section: str | None) -> Parameter:
    flag, kind = option.flag, {bool: bool, tuple: list[str]}.get(option.type, str)
    if option.type is bool and option.default is not False:
        flag += f"/--no-{flag[2:]}"
    shown = option.default not in (None, (), "") and option.default is not False
    default = ",".join(option.default) if isinstance(option.default, tuple) else option.default
    declaration = typer.Option(
        flag,
        metavar=option.metavar
        or "|".join(option.choices)
        or _PLACEHOLDERS.get(option.type, "FILE"),
        help=option.help + (f"  [default: {default}]" if shown else ""),
        rich_help_panel=section,
    )
    annotation = Annotated[kind | None, declaration]  # type: ignore[valid-type]
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
