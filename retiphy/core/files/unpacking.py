"""A file's bytes, within the limits on size."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.limits import MAX_FILE_BYTES, MAX_GZIP_RATIO, MAX_UNPACKED_BYTES
from retiphy.core.basics.memory import available_memory

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
_CLUTTER = re.compile(r"/$|^__MACOSX/|\.DS_Store$")
_OF_A_WORKBOOK = re.compile(r"\[Content_Types\]|mimetype$|xl/")
_CHUNK = 2**22
_ALWAYS_FITS = 2**26
# The bytes, their text and what is read from it are all held at once.
_MEMORY_PER_BYTE = 3


def read_bytes(path: Path) -> bytes:
    if path.is_file():
        check_size(path.stat().st_size)
        return path.read_bytes()
    with path.open("rb") as pipe:
        return b"".join(chunk for chunk, _ in _chunks(pipe))


def first_bytes(path: Path, count: int) -> bytes:
    """Unzipped if they are gzipped, and sound."""
    with suppress(OSError, EOFError, zlib.error), gzip.open(path) as packed:
        return packed.read(count)
    with path.open("rb") as stream:
        return stream.read(count)


def unzipped(content: bytes) -> bytes:
    """The content itself, unless it is gzipped or is the one file of a zip archive."""
    packed = io.BytesIO(content)
    try:
        if content.startswith(GZIP):
            return _unpacked(gzip.GzipFile(fileobj=packed), packed)
        if content.startswith(ZIP) and (member := _only_member(packed)):
            return _unpacked(member, packed)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        kind = "gzip" if content.startswith(GZIP) else "zip"
        raise InputError(f"damaged {kind} file: {error}") from None
    return content


def _only_member(packed: io.BytesIO) -> IO[bytes] | None:
    """None for a workbook, which is a zip archive too, and for what may be a damaged one."""
    if not zipfile.is_zipfile(packed):
        return None
    archive = zipfile.ZipFile(packed)
    names = [name for name in archive.namelist() if not _CLUTTER.search(name)]
    if any(map(_OF_A_WORKBOOK.match, names)):
        return None
    if len(names) != 1:
        raise InputError(f"the archive holds {len(names):,} files; unzip it, and name one of them")
    return archive.open(names[0])


def _unpacked(stream: IO[bytes] | gzip.GzipFile, packed: io.BytesIO) -> bytes:
    chunks = []
    for chunk, size in _chunks(stream):
        if size > max(MAX_UNPACKED_BYTES, MAX_GZIP_RATIO * packed.tell()):
            raise InputError(
                f"it unpacks to more than the limit of {MAX_GZIP_RATIO} times its size; "
                "if you trust it, unzip it first"
            )
        chunks.append(chunk)
    return b"".join(chunks)


def _chunks(stream: IO[bytes] | gzip.GzipFile) -> Iterator[tuple[bytes, int]]:
    """Each with the size so far."""
    size = 0
    while chunk := stream.read(_CHUNK):
        size += len(chunk)
        check_size(size, held=size)
        yield chunk, size


def check_size(size: int, held: int = 0) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 30} GB")
    if size > _ALWAYS_FITS and _MEMORY_PER_BYTE * size > (free := available_memory() + held):
        raise InputError(f"the file is too large to read in the {free / 1e9:.1f} GB that are free")
