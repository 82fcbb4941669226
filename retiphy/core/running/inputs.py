"""The further files and values that a method declares among its options."""

from collections.abc import Mapping
from io import IOBase
from os import PathLike
from pathlib import Path
from typing import Any, cast

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.options import describe, parse
from retiphy.core.data import Data
from retiphy.core.data.bundle import part_of
from retiphy.core.data.frames import is_frame
from retiphy.core.files import check_output, read
from retiphy.core.files.sources import Readable
from retiphy.core.running.result import Result


def as_data(given: object, kind: type[Data] | None = None) -> Data:
    """From anything that can be read, a result or a value."""
    if isinstance(given, str | PathLike | bytes | IOBase) or is_frame(given):
        return read(cast(Readable, given), wanted=kind)
    data = given.value if isinstance(given, Result) else given
    if not isinstance(data, Data):
        raise InputError(
            f"expected a path, a data frame or retiphy data, not {type(data).__name__}; "
            "wrap an array as retiphy.DistanceMatrix(array, taxa=names)"
        )
    return part_of(data, kind) if kind else data


def options_with_inputs(
    options: type, values: Mapping[str, object], files: dict[Path, Data | None]
) -> Any:
    """An instance whose inputs are read, and entered in `files`, and whose outputs harm none."""
    described = describe(options)
    parsed: dict[str, Any] = parse(described, values)
    given = [(described[name], value) for name, value in parsed.items() if value is not None]
    for option, value in given:
        if option.type is Path and not option.output:
            if not value.exists():
                raise InputError(f"{option.flag} names no file", value)
            files.setdefault(value, None)
        elif issubclass(option.type, Data):
            path = Path(value) if isinstance(value, str | PathLike) else None
            if path and not isinstance(files.get(path), option.type):
                files[path] = as_data(path, option.type)
            parsed[option.name] = files[path] if path else as_data(value, option.type)
    for option, value in given:
        if option.output:
            check_output(value, files)
    return options(**parsed)
