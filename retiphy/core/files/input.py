"""An input file as its reader sees it."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, BinaryIO, cast

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.options import Options, build, describe
from retiphy.core.data import Data
from retiphy.core.files.options import ReadOptions
from retiphy.core.files.unpacking import GZIP, ZIP, check_size, first_bytes, read_bytes, unzipped

_HEAD_LENGTH = 2**16


def extension_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@dataclass
class InputFile:
    """What a reader gets: a file, or a folder whose files it opens with `beside`.

    Args:
        path: Where it is. Take the data from `text` or `content`, since it may be a stream.
        given: The reading options that the user gave, by name, for any format.
        wanted: The kind of data that is wanted, where the caller knows.
        digest: The checksum of what has been read.
        notes: The reader adds a sentence for each choice that it made.
        saved: The reader adds what a saved result holds beside its value.
        read_from: The reader adds where it found each thing, as in {"concept": "column Gloss"}.
        companions: The other files that `beside` has opened.

    >>> from pathlib import Path
    >>> _ = Path("celtic.names").write_text("Irish")
    >>> InputFile(Path("celtic.names")).text
    'Irish'
    """

    path: Path
    given: Mapping[str, object] = field(default_factory=dict)
    wanted: type[Data] | None = None
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)
    notes: list[str] = field(default_factory=list)
    saved: dict[str, Any] = field(default_factory=dict)
    read_from: dict[str, str] = field(default_factory=dict)
    companions: list[Path] = field(default_factory=list)

    def options(self, declared: type[Options]) -> Options:
        """The user's choices among the options that a format declares."""
        if declared not in self._built:
            own = describe(cast(type, declared)).keys() & self.given.keys()
            self._built[declared] = build(declared, {name: self.given[name] for name in own})
        return cast(Options, self._built[declared])

    @cached_property
    def _built(self) -> dict[type, object]:
        return {}

    @property
    def extension(self) -> str:
        """In lower case, with its dot, and without that of a compression."""
        return extension_of(Path(self.path.name.lower().removesuffix(".zip")))

    @cached_property
    def content(self) -> bytes:
        """Its bytes, unpacked if they are gzipped or zipped."""
        try:
            content = read_bytes(self.path)
            self._count([content])
            return unzipped(content)
        except InputError as error:
            raise InputError(error.message, self.path) from None

    @cached_property
    def signature(self) -> bytes:
        """The first 64 KB of its content, without loading the rest; empty for a folder."""
        if self.path.is_dir():
            return b""
        start = first_bytes(self.path, _HEAD_LENGTH) if self.path.is_file() else ZIP
        return self.content[:_HEAD_LENGTH] if start.startswith((GZIP, ZIP)) else start

    @cached_property
    def text(self) -> str:
        """Decoded, with every line ending in a plain newline."""
        with self.opened() as stream:
            return stream.read()

    @cached_property
    def head(self) -> str:
        """The start of its text, to tell the format by; empty for a folder."""
        if self.path.is_dir():
            return ""
        with self.opened() as stream:
            return stream.read(_HEAD_LENGTH)

    @contextmanager
    def opened(self) -> Iterator[io.TextIOWrapper]:
        """Its text as a seekable stream, for a reader that need not hold all of it."""
        encoding = self.options(ReadOptions).encoding
        with self._bytes() as stream:
            try:
                text = io.TextIOWrapper(stream, encoding)
            except LookupError:
                raise InputError(f"--encoding {encoding} names no text encoding") from None
            try:
                yield text
            except UnicodeError as error:
                # The decoder fails on the piece that it has just read.
                unread = len(getattr(error, "object", b"")) - getattr(error, "start", 0)
                line = self.content.count(b"\n", 0, max(stream.tell() - unread, 0)) + 1
                message = (
                    f"not {encoding.removesuffix('-sig')} text; "
                    "name its encoding, as in --encoding cp1252 or --encoding utf-16"
                )
                raise InputError(message, self.path, line) from None

    @contextmanager
    def _bytes(self) -> Iterator[BinaryIO]:
        """From the disk, if it is a plain file."""
        if "content" not in vars(self) and self.path.is_file():
            with self.path.open("rb") as stream:
                check_size(self.path.stat().st_size)
                if not stream.peek().startswith((GZIP, ZIP)):
                    self._count(iter(partial(stream.read, 2**20), b""))
                    stream.seek(0)
                    yield stream
                    return
        yield io.BytesIO(self.content)

    def _count(self, chunks: Iterable[bytes]) -> None:
        """Towards the checksum, once."""
        if not vars(self).get("_is_counted"):
            vars(self)["_is_counted"] = True
            for chunk in chunks:
                self.digest.update(chunk)

    def beside(self, path: Path) -> "InputFile":
        """Another file of the same input. It counts towards the checksum."""
        self.companions.append(path)
        return replace(self, path=path)
