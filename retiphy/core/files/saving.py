"""Putting bytes on disk without harm to what is there."""

import errno
import os
import secrets
import shutil
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from retiphy.core.basics.errors import InputError
from retiphy.core.registry.installed import installed

# Held while a draft exists, so that an interrupt can wait for it to be gone.
WRITING = threading.RLock()
# Names here stand for open streams, even where the shell has led one to a file.
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def is_input(path: Path, inputs: Iterable[Path]) -> bool:
    """Whether saving there would replace one of these files, or a plugin's, under any name."""
    target = Path(os.path.realpath(path))
    for source in (*inputs, *installed().files):
        with suppress(OSError):
            if target.is_file() and target.samefile(source):
                return True
    return False


def refuse_to_overwrite(path: Path, inputs: Iterable[Path]) -> None:
    if is_input(path, inputs):
        raise InputError("this is an input; choose another name for the output", path)


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse now, before any work, what saving would refuse. Nothing is made or changed."""
    refuse_to_overwrite(path, inputs)
    with writing(path):
        if (target := _target(path)) is None:
            return
        with suppress(FileNotFoundError):
            os.close(os.open(target, os.O_WRONLY))
        folder = next(parent for parent in target.parents if parent.exists())
        tempfile.TemporaryFile(dir=folder).close()


def save(path: Path, content: bytes) -> None:
    """A file gets the content whole or not at all. A pipe or a device is written to as it is."""
    with writing(path):
        if target := _target(path):
            _replace(target, content)
        else:
            with path.open("ab") as stream:
                stream.write(content)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", path) from None


def _target(path: Path) -> Path | None:
    """The file that the name leads to; None for a stream."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    is_named_stream = path.exists() and (not path.is_file() or path.parent in _STREAM_FOLDERS)
    return None if is_named_stream or (target.exists() and not target.is_file()) else target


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
