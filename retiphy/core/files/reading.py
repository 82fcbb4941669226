"""Finding a file's format, and running its reader."""

from collections.abc import Callable, Mapping
from dataclasses import asdict

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.options import Option, describe, parse
from retiphy.core.basics.wording import listing
from retiphy.core.data import Data, Source, Table
from retiphy.core.data.bundle import part_of
from retiphy.core.files.input import InputFile
from retiphy.core.files.options import ReadOptions
from retiphy.core.files.sources import Readable, open_input
from retiphy.core.registry.contracts import Format, load
from retiphy.core.registry.installed import installed


def reading_options() -> dict[str, Option]:
    """Those that every format has, and those that any declares."""
    classes = [ReadOptions, *(format.options for format in installed().formats)]
    return {name: option for options in classes for name, option in describe(options).items()}


def read(
    given: Readable,
    options: Mapping[str, object] | None = None,
    wanted: type[Data] | None = None,
) -> Data:
    file = open_input(given, parse(reading_options(), options or {}), wanted)
    path = file.path
    try:
        format = _format_of(file)
        if format.read is None:
            raise InputError(f"{format.name} files can be written, but not read")
        data = _run(load(format.read), file, reads_tables=Table in format.writes)
    except InputError as error:
        raise InputError(_shortened(error.message), error.path or path, error.line) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), error.filename or path) from None
    except MemoryError:
        raise InputError("there is too little free memory to read it", path) from None
    source = Source(
        file.path,
        file.digest.hexdigest(),
        format.name,
        asdict(file.options(ReadOptions)) | asdict(file.options(format.options)),
        tuple(file.notes),
        file.saved,
        file.read_from,
        tuple(path.absolute() for path in (file.path, *file.companions)),
    )
    data = data.with_source(source)
    return part_of(data, wanted) if wanted else data


def _run(reader: Callable[[InputFile], Data], file: InputFile, *, reads_tables: bool) -> Data:
    try:
        data = reader(file)
    except InputError:
        if reads_tables:
            _refuse_as_a_table(file)
        raise
    if reads_tables and isinstance(data, Table):
        _refuse_as_a_table(file)
    return data


def _shortened(message: str) -> str:
    """In a damaged file, the name that a message quotes may run on for pages."""
    return message if len(message) < 1000 else f"{message[:300]} ... {message[-300:]}"


def _format_of(file: InputFile) -> Format:
    """By content, trying binary formats first, and then those that the extension suggests."""
    formats = installed().formats
    if name := file.options(ReadOptions).input_format:
        return formats[name]
    for format in formats:
        if format.by_start and format.sniff and load(format.sniff)(file):
            return format
    if not file.path.is_dir() and not file.signature:
        raise InputError("the file is empty")
    readers = [format for format in formats if format.read]
    for format in sorted(readers, key=lambda f: (not f.binary, file.extension not in f.extensions)):
        if load(format.sniff)(file) if format.sniff else file.extension in format.extensions:
            return format
    for format in readers:
        if file.extension in format.extensions:
            return format
    if not file.path.is_dir() and not file.text.strip():
        raise InputError("the file is blank")
    names = listing([format.name for format in readers], "or", most=20)
    raise InputError(f"this does not look like {names}; --input-format names the format")


def _refuse_as_a_table(file: InputFile) -> None:
    """Almost any text passes for a plain table. In a .json or .nex file, it is a fault to name."""
    for format in installed().formats:
        if format.read and file.extension in format.extensions and Table not in format.writes:
            load(format.read)(file)
            return
