"""Putting bytes on disk without harm to what is there."""

import os
import secrets
import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from retiphy.core.basics.errors import InputError

# Held while a draft exists, so that an interrupt can wait for it to be gone.
WRITING = threading.RLock()
# Names here stand for open streams, even where the shell has led one to a file.
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def refuse_to_overwrite(path: Path, inputs: Iterable[Path]) -> None:
    for source in inputs:
        with suppress(OSError):
            if path.is_file() and path.samefile(source):
                raise InputError("this is an input; choose another name for the output", path)


def save(path: Path, content: bytes) -> None:
    """A file gets the content whole or not at all. A pipe or a device is written to as it is."""
    try:
        if path.exists() and (not path.is_file() or path.parent in _STREAM_FOLDERS):
            with path.open("ab") as stream:
                stream.write(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", path) from None


def _replace(path: Path, content: bytes) -> None:
    """The new file keeps the permissions of the old."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".retiphy-{secrets.token_hex(6)}.part")
    with WRITING:
        try:
            with draft.open("xb") as stream:
                if path.exists():
                    path.open("ab").close()  # A rename alone would replace a read-only file.
                    shutil.copymode(path, draft)
                stream.write(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
