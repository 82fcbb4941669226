"""What can be read: a path, or the content itself."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import IO, Any

from retiphy.core.data import Data
from retiphy.core.data.frames import as_text, is_frame
from retiphy.core.files.input import InputFile
from retiphy.core.files.options import ReadOptions
from retiphy.core.files.unpacking import unzipped

# Or a data frame.
Readable = str | PathLike[str] | bytes | IO[Any]


def open_input(source: Any, given: Mapping[str, object], wanted: type[Data] | None) -> InputFile:
    if isinstance(source, PathLike) or (isinstance(source, str) and not _is_content(source)):
        return InputFile(Path(source), given, wanted)
    name, content = "text", source
    if is_frame(source):
        name, content = "frame.tsv", as_text(source)
    elif hasattr(source, "read"):
        name, content = str(getattr(source, "name", "stream")), source.read()
    if isinstance(content, str):
        content, given = content.encode(), {**given, "encoding": ReadOptions.encoding}
    file = InputFile(Path(name), given, wanted)
    file.digest.update(content)
    vars(file)["content"] = unzipped(content)
    return file


def _is_content(text: str) -> bool:
    """No file is named with a line break, or like a tree or a JSON object."""
    text = text.strip()
    return "\n" in text or text[:1] + text[-1:] in ("(;", "[;", "()", "{}")
