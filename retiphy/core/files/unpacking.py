"""A file's bytes, within the limits on size."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.limits import MAX_FILE_BYTES, MAX_GZIP_RATIO, MAX_UNPACKED_BYTES
from retiphy.core.basics.memory import available_memory

_CHUNK = 2**22
_ALWAYS_FITS = 2**26
# The bytes, their text and what is read from it are all held at once.
_MEMORY_PER_BYTE = 3


def read_bytes(path: Path) -> bytes:
    if path.is_file():
        _check_size(path.stat().st_size)
        return path.read_bytes()
    with path.open("rb") as pipe:
        return b"".join(chunk for chunk, _ in _chunks(pipe))


def unzipped(content: bytes) -> bytes:
    """The content itself, unless it is gzipped."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    packed, chunks = io.BytesIO(content), []
    try:
        for chunk, size in _chunks(gzip.GzipFile(fileobj=packed)):
            if size > max(MAX_UNPACKED_BYTES, MAX_GZIP_RATIO * packed.tell()):
                raise InputError(
                    f"it unpacks to more than the limit of {MAX_GZIP_RATIO} times its size; "
                    "if you trust it, unzip it first"
                )
            chunks.append(chunk)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"damaged gzip file: {error}") from None
    return b"".join(chunks)


def _chunks(stream: io.BufferedIOBase) -> Iterator[tuple[bytes, int]]:
    """Each with the size so far."""
    size = 0
    while chunk := stream.read(_CHUNK):
        size += len(chunk)
        _check_size(size, held=size)
        yield chunk, size


def _check_size(size: int, held: int = 0) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 30} GB")
    if size > _ALWAYS_FITS and _MEMORY_PER_BYTE * size > (free := available_memory() + held):
        raise InputError(f"the file is too large to read in the {free / 1e9:.1f} GB that are free")
