"""Options as frozen dataclasses: declared once, then parsed, checked and shown from that."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache
from math import isnan
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from retiphy.core.basics.errors import InputError, unknown
from retiphy.core.basics.wording import listing

Value = TypeVar("Value")
Options = TypeVar("Options")

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class NoOptions:
    """The options of a method or a format that has none.

    >>> Method("copy", "Nothing.", takes=Tree, gives=Tree, run="mine:copy").options is NoOptions
    True
    """


def option(
    default: Value,
    help: str,
    *,
    min: float | None = None,
    max: float | None = None,
    metavar: str = "",
    shared: bool = False,
    output: bool = False,
) -> Value:
    """A field of an options class.

    Its type is bool, int, float, str, a Literal of strings, tuple[str, ...], Path or a kind of
    data, and may allow None. For a kind of data, the user gives a file or a value, and the method
    gets the value. Check options against each other in `__post_init__`, raising `InputError`.

    Args:
        default: The value when the user gives none.
        help: A sentence for `--help`.
        min: The least number allowed.
        max: The greatest number allowed.
        metavar: What stands for the value in `--help`.
        shared: Whether it is a flag of `compare` and of every `run`, which sets it for all the
            methods that declare it.
        output: Whether its Path is a file that the method writes, with `context.save`.

    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Options:
    ...     rounds: int = option(10, "How often to repeat.", min=1)
    >>> Options().rounds
    10
    """
    described = {"help": help, "min": min, "max": max, "metavar": metavar}
    return field(default=default, metadata=described | {"shared": shared, "output": output})


@dataclass(frozen=True)
class Option:
    """What an options class says about one of its fields."""

    name: str
    type: Any
    default: object
    choices: tuple[str, ...] = ()
    optional: bool = False
    help: str = ""
    min: float | None = None
    max: float | None = None
    metavar: str = ""
    shared: bool = False
    output: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, value: object) -> object:
        """The checked value, from a Python value or from text."""
        if value is None and self.optional:
            return None
        if self.choices and value not in self.choices:
            raise InputError(f"{self.flag} must be {listing(self.choices, 'or')}, not {value!r}")
        if self.type is bool:
            if str(value).lower() not in _TRUTH:
                raise InputError(f"{self.flag} must be true or false, not {value!r}")
            return _TRUTH[str(value).lower()]
        if self.type is tuple:
            if not isinstance(value, Iterable):
                raise InputError(f"{self.flag} must be a list of names, not {value!r}")
            return names(value)
        if self.type is Path:
            if not isinstance(value, str | PathLike):
                raise InputError(f"{self.flag} must name a file, not {value!r}")
            return Path(value)
        return self._number(value) if self.type in (int, float) else value

    def _number(self, value: Any) -> float:
        try:
            number: float = self.type(value)
            valid = isinstance(value, str | (Integral if self.type is int else Real))
        except (TypeError, ValueError, OverflowError):
            valid = False
        if not valid or (self.type is float and isnan(number)):
            whole = "whole " if self.type is int else ""
            raise InputError(f"{self.flag} must be a {whole}number, not {value!r}")
        if self.min is not None and number < self.min:
            raise InputError(f"{self.flag} must be at least {self.min:g}, not {value}")
        if self.max is not None and number > self.max:
            raise InputError(f"{self.flag} must be at most {self.max:,g}, not {value}")
        return number


def names(given: Iterable[object]) -> tuple[str, ...]:
    """From a list, or from text with commas."""
    items = map(str.strip, given.split(",")) if isinstance(given, str) else map(str, given)
    return tuple(filter(None, items))


@cache
def describe(options: type) -> dict[str, Option]:
    hints, described = get_type_hints(options), {}
    for declared in fields(options):
        if declared.default is MISSING:
            raise InputError(f"the option {declared.name!r} has no default")
        hint = hints[declared.name]
        kinds = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        choices = get_args(kinds[0]) if get_origin(kinds[0]) is Literal else ()
        described[declared.name] = Option(
            declared.name,
            str if choices else get_origin(kinds[0]) or kinds[0],
            declared.default,
            choices,
            NoneType in kinds,
            **declared.metadata,
        )
    return described


def parse(described: Mapping[str, Option], values: Mapping[str, object]) -> dict[str, object]:
    """The checked values by name, where a name may be spelled with hyphens."""
    parsed = {}
    for spelled, value in values.items():
        name = spelled.replace("-", "_")
        if name not in described:
            raise unknown("option", spelled, described)
        parsed[name] = described[name].parse(value)
    return parsed


def build(options: type[Options], values: Mapping[str, object]) -> Options:
    """An instance of an options class, from values or text that are checked first.

    Args:
        options: The class.
        values: Values by field name.

    >>> build(DrawOptions, {"dpi": "72"}).dpi
    72
    """
    return options(**parse(describe(cast(type, options)), values))


def values_of(options: Any) -> dict[str, Any]:
    return {name: getattr(options, name) for name in describe(options.__class__)}


def without_outputs(options: Any) -> Any:
    """For a replicate, which must not write the files of the real run."""
    outputs = {name: None for name, option in describe(options.__class__).items() if option.output}
    return replace(options, **outputs) if outputs else options


def as_arguments(options: Mapping[str, Option], values: Mapping[str, Any]) -> list[str]:
    """The command-line words for the values that differ from their defaults."""
    words = []
    for name, value in values.items():
        declared = options[name]
        if value == declared.default:
            continue
        if declared.type is bool:
            words.append(declared.flag if value else "--no-" + declared.flag[2:])
        else:
            items = value if declared.type is tuple else [value]
            words += [word for item in items for word in (declared.flag, str(item))]
    return words
