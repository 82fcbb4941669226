"""How a result came about, in enough detail to repeat it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from retiphy.core.basics.version import __version__
from retiphy.core.data import Data, DistanceMatrix
from retiphy.core.files.json import plain, to_dict

# Every result of a comparison names the same input.
_checksums: WeakKeyDictionary[Data, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class Step:
    """One method's part in a result.

    Args:
        method: Its name.
        package: The plugin that it came from.
        options: Every option, as it was used.
        citations: What to cite for it.
        description: What it did, in sentences for a paper. The citations belong to the first.

    >>> run("simulate").history.steps[0].package
    'retiphy'
    """

    method: str
    package: str
    options: Mapping[str, object]
    citations: tuple[str, ...]
    description: tuple[str, ...] = ()


@dataclass(frozen=True)
class Provenance:
    """It holds no time and no thread count, so that equal runs give equal files."""

    input: Data | None = None
    steps: tuple[Step, ...] = ()
    seed: int = 0
    settings: Mapping[str, object] = field(default_factory=dict)
    # Files read beside the input, such as the groups and the backbone.
    other_files: tuple[Path, ...] = ()

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that no output may replace."""
        source = None if self.input is None else self.input.source
        return (*source.files, *self.other_files) if source else self.other_files

    def to_dict(self) -> dict[str, Any]:
        return {
            "program": "retiphy",
            "version": __version__,
            "input": None if self.input is None else _identify(self.input),
            "seed": self.seed,
            "settings": recorded(self.settings),
            "steps": [asdict(step) for step in self.steps],
            "citations": list(dict.fromkeys(c for step in self.steps for c in step.citations)),
        }


def recorded(options: Mapping[str, object]) -> dict[str, object]:
    """Options as the provenance holds them, with a further input known by its checksum."""

    def record(value: object) -> object:
        if isinstance(value, Data):
            return _identify(value)
        return value.name if isinstance(value, Path) else value

    return {name: record(value) for name, value in options.items()}


def _identify(data: Data) -> dict[str, object]:
    if source := data.source:
        return {
            "file": source.path.name,
            "sha256": source.sha256,
            "format": source.format,
            "options": dict(source.options),
        }
    if data not in _checksums:
        _checksums[data] = _checksum(data)
    return {"file": None, "sha256": _checksums[data]}


def _checksum(data: Data) -> str:
    """Of data that were made in Python, not read from a file."""
    if isinstance(data, DistanceMatrix):
        digest = hashlib.sha256(json.dumps(data.taxa).encode())
        digest.update(data.matrix.data)
        return digest.hexdigest()
    return hashlib.sha256(json.dumps(to_dict(data), default=plain).encode()).hexdigest()
