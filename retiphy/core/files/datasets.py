"""Published data sets, pinned to a commit and checked against their checksums."""

import logging
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from warnings import warn

from platformdirs import user_cache_path

from retiphy.core.basics.errors import InputError, RetiphyError, unknown
from retiphy.core.basics.progress import progress
from retiphy.core.basics.threads import in_threads

GITHUB = "https://raw.githubusercontent.com"
_CONNECTIONS = 4


@dataclass(frozen=True)
class Dataset:
    name: str
    summary: str
    repository: str
    commit: str
    # Where the files are in the repository, apart from those that `elsewhere` places.
    folder: str
    # The file or CLDF folder to analyse.
    input: str
    licence: str
    citation: str
    # Each file's SHA-256.
    files: Mapping[str, str]
    elsewhere: Mapping[str, str] = field(default_factory=dict)

    def url(self, file: str, mirror: str = GITHUB) -> str:
        folder = self.elsewhere.get(file, self.folder)
        return "/".join(
            filter(None, (mirror.rstrip("/"), self.repository, self.commit, folder, file))
        )


def catalogue() -> dict[str, Dataset]:
    entries = tomllib.loads(files(__package__).joinpath("datasets.toml").read_text("utf-8"))
    return {name: Dataset(name, **entry) for name, entry in entries.items()}


def find(name: str) -> Dataset:
    known = catalogue()
    if name not in known:
        raise unknown("data set", name, known)
    return known[name]


def locate(name: str) -> Path:
    """A data set's folder: under $RETIPHY_DATA if it is there, else fetched into the cache.

    Args:
        name: As `retiphy fetch` knows it, or any folder under $RETIPHY_DATA.

    >>> try:
    ...     locate("atlantis")
    ... except ValueError as error:
    ...     print(str(error).partition(";")[0])
    unknown data set 'atlantis'
    """
    given = os.environ.get("RETIPHY_DATA")
    if given and (Path(given) / name).is_dir():
        return Path(given) / name
    return fetch(find(name))


def fetch(
    dataset: Dataset,
    root: Path | None = None,
    mirror: str | None = None,
    note: Callable[[str], object] = warn,
) -> Path:
    """Download what is absent into `root`/NAME, and return that folder.

    A file that differs may hold a user's edits. In the cache it is set aside, and under their own
    `root` it is an error.
    """
    import pooch

    cache = cache_folder()
    folder = (root or cache) / dataset.name
    mirror = mirror or os.environ.get("RETIPHY_MIRROR") or GITHUB
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        needed = [
            file
            for file, checksum in dataset.files.items()
            if not (folder / file).exists() or pooch.file_hash(folder / file) != checksum
        ]
        for path in (folder / file for file in needed):
            if root and os.path.lexists(path):
                raise InputError("this differs from the published file; move it away first", path)
            if path.exists():
                kept = path.rename(f"{path}.changed-{pooch.file_hash(path)[:8]}")
                note(f"{path.name} differed from the published file, and is now {kept}.")
            path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", error.filename or folder) from None
    with progress(f"fetching {dataset.name}", len(needed)) as advance:

        def download(file: str) -> None:
            _download(dataset, file, folder, mirror)
            advance(1)

        in_threads(download, needed, _CONNECTIONS)
    return folder


def _download(dataset: Dataset, file: str, folder: Path, mirror: str) -> None:
    import pooch

    url, path = dataset.url(file, mirror), folder / file
    if not url.startswith(("https://", "http://")):
        raise InputError(f"the mirror must be an https:// or http:// address, not {mirror!r}")
    try:
        pooch.retrieve(url, dataset.files[file], path.name, path.parent)
    except OSError as error:
        response = getattr(error, "response", None)
        cause = type(error).__name__ if response is None else f"status {response.status_code}"
        raise RetiphyError(f"could not download {url} ({cause}); see --mirror") from None
    except ValueError:
        raise RetiphyError(f"{url} does not have the pinned checksum, so it was not kept") from None


def cache_folder() -> Path:
    return Path(os.environ.get("RETIPHY_CACHE") or user_cache_path("retiphy"))
