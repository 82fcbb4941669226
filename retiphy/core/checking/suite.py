"""Reading a suite of cases from TOML."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from string import Template
from typing import Any

import msgspec

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.options import names
from retiphy.core.checking.case import Case
from retiphy.core.data import Event, Parent
from retiphy.core.files import InputFile
from retiphy.core.files.datasets import locate

Scalar = str | int | float
Names = str | list[str]


class _Parent(msgspec.Struct, forbid_unknown_fields=True):
    taxa: Names
    share: float | None = None


class _Event(msgspec.Struct, forbid_unknown_fields=True):
    recipient: Names
    parents: list[_Parent]
    length: float | None = None


class _Case(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    method: str
    input: str
    data: str | None = None
    read: dict[str, Any] = {}
    first_trees: int | None = None
    options: dict[str, Any] = {}
    groups: dict[str, Names] = {}
    expected: str | None = None
    reader: str | None = None
    events: list[_Event] | None = None
    figures: dict[str, float] = {}
    tolerance: float = 1e-9
    relative: bool = False


class _Suite(msgspec.Struct, forbid_unknown_fields=True):
    case: list[dict[str, Any]]
    defaults: dict[str, Any] = {}


def read_suite(path: Path) -> list[Case]:
    place = ""
    try:
        suite, cases = msgspec.convert(tomllib.loads(InputFile(path).text), _Suite), []
        for number, table in enumerate(suite.case, 1):
            place, table = f"case {number}: ", _merged(suite.defaults, table)
            for variables in _combinations(table.pop("each", {})):
                written = msgspec.convert(_filled(table, variables), _Case)
                cases.append(_case(written, variables, path.parent))
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{place}{error}", path) from None
    except InputError as error:
        raise InputError(place + error.message, error.path or path, error.line) from None
    if not cases:
        raise InputError("the suite has no cases", path)
    return cases


def _merged(defaults: Mapping[str, Any], table: Mapping[str, Any]) -> dict[str, Any]:
    options = [msgspec.convert(t.get("options", {}), dict[str, Any]) for t in (defaults, table)]
    return {**defaults, **table, "options": options[0] | options[1]}


def _combinations(each: object) -> Iterator[dict[str, Scalar]]:
    """Every combination within a table of lists, for each of one or several such tables."""
    tables = each if isinstance(each, list) else [each]
    for table in msgspec.convert(tables, list[dict[str, Scalar | list[Scalar]]]):
        choices = [values if isinstance(values, list) else [values] for values in table.values()]
        yield from (dict(zip(table, chosen, strict=True)) for chosen in product(*choices))


def _filled(value: Any, variables: Mapping[str, Scalar]) -> Any:
    """With each $NAME replaced, from the case's variables or else the environment."""
    if isinstance(value, dict):
        return {key: _filled(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, variables) for item in value]
    try:
        return Template(value).substitute(os.environ, **variables) if type(value) is str else value
    except KeyError as error:
        raise InputError(f"${error.args[0]} is not set") from None
    except ValueError:
        raise InputError(f"write $$ for a plain $ in {value!r}") from None


def _case(written: _Case, variables: Mapping[str, Scalar], folder: Path) -> Case:
    if written.expected is None and written.events is None and not written.figures:
        raise InputError("it expects nothing; give it `expected`, `events` or `figures`")
    data = locate(written.data) if written.data else folder
    file, _, function = (written.reader or "").rpartition(":")
    events = [
        Event(
            names(e.recipient), tuple(Parent(names(p.taxa), p.share) for p in e.parents), e.length
        )
        for e in written.events or ()
    ]
    files = {k: folder / v for k in ("groups", "backbone") if (v := written.options.get(k))}
    options = written.options | {name: file for name, file in files.items() if file.exists()}
    if written.groups:
        options["groups"] = {
            t: group for group, taxa in written.groups.items() for t in names(taxa)
        }
    return Case(
        written.name,
        written.method,
        data / written.input,
        written.read,
        written.first_trees,
        options,
        data / written.expected if written.expected else None,
        (folder / file, function) if written.reader else None,
        variables,
        None if written.events is None else tuple(events),
        written.figures,
        written.tolerance,
        written.relative,
    )
