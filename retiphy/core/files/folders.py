"""A folder that holds one whole run of a command, beside whatever else the user keeps there."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from retiphy.core.basics.errors import InputError
from retiphy.core.files.saving import WRITING, check_output, is_input, save, writing

# In seconds: how much file times may be out of order, and the longest that saving takes.
_JITTER, _SAVING = 0.05, 300


@dataclass(frozen=True)
class ResultsFolder:
    """Make it before the work, since that fails if the folder cannot be written to.

    A hidden list holds the checksum of each file that `command` wrote. Every other file is the
    user's, and so is one that has changed.

    Args:
        path: The folder, which need not exist.
        command: Each command has its own list, so that several can share a folder.
        unlisted: For a folder from before there were lists: `unlisted(path)` names the files of
            its run, from the first written to the last.
    """

    path: Path
    command: str
    unlisted: Callable[[Path], Sequence[str]] | None = None

    def __post_init__(self) -> None:
        with writing(self.path):
            if self._real.exists() and not self._real.is_dir():
                raise InputError("--out takes a folder, and this is a file", self.path)
        try:
            check_output(self._list)
        except InputError as error:
            raise InputError(error.message, self.path) from None

    def check(self, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
        """Refuse if files with these names could not be saved without loss."""
        with writing(self.path):
            self._replaceable(list(names), list(inputs))

    def replace(self, files: Mapping[str, bytes], inputs: Iterable[Path] = ()) -> list[str]:
        """Put these files in the place of the earlier run. Returns notes for the user.

        The last of them is the first to go and the last to come, so it marks a whole run.
        """
        with WRITING, writing(self.path):
            listed, old = self._listed(), self._replaceable(list(files), list(inputs))
            self._real.mkdir(parents=True, exist_ok=True)
            new = {name: [hashlib.sha256(content).hexdigest()] for name, content in files.items()}
            scratch = Path(tempfile.mkdtemp(prefix=".retiphy-", dir=self._real))
            try:
                self._stage(files, scratch)
                if listed or not old:
                    # If the process is killed, the next run must know the files of both.
                    self._record({n: listed.get(n, []) + new.get(n, []) for n in listed | new})
                _move_all(
                    [(self._real / name, scratch / "old" / name) for name in reversed(old)]
                    + [(scratch / "new" / name, self._real / name) for name in files]
                )
                self._record(new)
            finally:
                # Without checksums, an edit cannot be ruled out.
                if not (keep := not listed and any(scratch.glob("old/*"))):
                    shutil.rmtree(scratch, ignore_errors=True)
                with suppress(OSError):
                    (scratch / "new").rmdir()
        notes = [
            f"{self.path / name} is from an earlier run. It was kept, as it was changed or read."
            for name in listed
            if name not in files and os.path.lexists(self._real / name)
        ]
        return notes + [f"The earlier run is now in {self.path / scratch.name / 'old'}."] * keep

    @property
    def _real(self) -> Path:
        return Path(os.path.realpath(self.path))

    @property
    def _list(self) -> Path:
        return self._real / f".retiphy-{self.command}.json"

    def _listed(self) -> dict[str, list[str]]:
        with suppress(OSError, ValueError, AttributeError, TypeError):
            entries = json.loads(self._list.read_bytes()).items()
            return {name: list(sums) for name, sums in entries if Path(name).name == name}
        return {}

    def _record(self, checksums: Mapping[str, list[str]]) -> None:
        save(self._list, json.dumps(checksums, indent=1).encode())

    def _replaceable(self, names: list[str], inputs: list[Path]) -> list[str]:
        listed = self._listed()
        own = [name for name, sums in listed.items() if _checksum(self._real / name) in sums]
        own = own if listed else self._untouched_unlisted()
        for name in names:
            path = self.path / name
            if (
                os.path.lexists(self._real / name)
                and name not in own
                and not is_input(path, inputs)
            ):
                fault = (
                    "this has changed since retiphy wrote it"
                    if name in listed
                    else f"there is no record that `retiphy {self.command}` wrote this"
                )
                raise InputError(f"{fault}; move it away, or choose another folder", path)
            check_output(path, inputs)
        return [name for name in own if not is_input(self._real / name, inputs)]

    def _untouched_unlisted(self) -> list[str]:
        """Those whose times lie within the run's."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            names = self.unlisted(self._real) if self.unlisted else []
            time = {name: (self._real / name).lstat().st_mtime for name in names}
            first, last = time[names[0]], time[names[-1]]
            span = first - _JITTER, min(last, first + _SAVING) + _JITTER
            return [n for n in names if span[0] <= time[n] <= span[1] and _checksum(self._real / n)]
        return []

    def _stage(self, files: Mapping[str, bytes], scratch: Path) -> None:
        for part in ("old", "new"):
            (scratch / part).mkdir()
        for name, content in files.items():
            (scratch / "new" / name).write_bytes(content)
            with suppress(FileNotFoundError):
                shutil.copymode(self._real / name, scratch / "new" / name)


def _checksum(path: Path) -> str | None:
    """None for all but a plain file."""
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Every move or, after an error or an interrupt, none."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.rename(source)
        raise
