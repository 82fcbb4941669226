"""Finding an output's format, and running its writer."""

import gzip
import io
from collections.abc import Iterable
from pathlib import Path

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.wording import listing
from retiphy.core.data import Data
from retiphy.core.files.folders import ResultsFolder
from retiphy.core.files.input import extension_of
from retiphy.core.files.options import DrawOptions
from retiphy.core.files.saving import refuse_to_overwrite, save
from retiphy.core.registry.contracts import Format, load
from retiphy.core.registry.installed import installed


def can_write(format: Format, kind: type[Data]) -> bool:
    """A format of figures can write only the kinds that have one."""
    if not issubclass(kind, format.writes) or not format.draw:
        return issubclass(kind, format.writes)
    declared = installed().kind_of(kind)
    return bool(declared.figure or declared.plot)


def writer_for(kind: type[Data], path: Path | None, name: str | None = None) -> Format:
    """The format with this name or, without one, with the path's extension.

    Args:
        kind: What is to be written. If no such format can write it, that is an `InputError`.
        path: Where to.
        name: The format's name.

    >>> from pathlib import Path
    >>> from retiphy import Tree
    >>> writer_for(Tree, Path("sample.trees")).name
    'nexus'
    """
    formats = installed().formats
    able = [format for format in formats if can_write(format, kind)]
    extension = extension_of(path) if path else ""
    for format in able:
        if format is formats[name] if name else extension in format.extensions:
            return format
    choices = listing([f"{format.name} ({format.extensions[0]})" for format in able], "or", 20)
    if not (name or extension):
        raise InputError(f"the name has no extension, so give --format: {choices}", path)
    raise InputError(f"cannot write {kind.kind} as {name or extension}; use {choices}", path)


def render(result: object, format: Format, options: DrawOptions | None = None) -> bytes:
    if format.write_folder:
        raise InputError(f"{format.name} is a folder of files; name it with -o")
    if format.write is None:
        raise InputError(f"{format.name} files can be read, but not written")
    stream = io.BytesIO()
    load(format.write)(result, stream, options or DrawOptions())
    return stream.getvalue()


def write(
    result: object, path: Path, writer: Format, options: DrawOptions, inputs: Iterable[Path]
) -> None:
    if writer.write_folder:
        ResultsFolder(path, writer.name).replace(load(writer.write_folder)(result), inputs)
        return
    refuse_to_overwrite(path, inputs)
    content = render(result, writer, options)
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, compresslevel=6, mtime=0)
    save(path, content)
