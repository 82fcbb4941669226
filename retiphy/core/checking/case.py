"""One run of one method, and what it should give."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from runpy import run_path
from time import perf_counter
from typing import Any, NamedTuple

from retiphy.core import files
from retiphy.core.basics.errors import InputError, MethodFailed, NotApplicable, unknown
from retiphy.core.checking.differences import (
    Tolerance,
    differences,
    event_differences,
    number_differences,
)
from retiphy.core.data import Data, Event, Network, SplitSystem, Tree, TreeSet
from retiphy.core.data.bundle import parts_of
from retiphy.core.running.analysis import run
from retiphy.core.running.result import Result


class Verdict(NamedTuple):
    differences: list[str]
    seconds: float


@dataclass(frozen=True)
class Case:
    """The manual's page on checking explains each field."""

    name: str
    method: str
    input: Path
    read: Mapping[str, Any] = field(default_factory=dict)
    first_trees: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    expected: Path | None = None
    reader: tuple[Path, str] | None = None
    variables: Mapping[str, Any] = field(default_factory=dict)
    events: tuple[Event, ...] | None = None
    figures: Mapping[str, float] = field(default_factory=dict)
    tolerance: float = 1e-9
    relative: bool = False

    def run(self) -> Result[Any]:
        data = files.read(self.input, self.read)
        if self.first_trees:
            if not isinstance(data, TreeSet):
                raise InputError("first_trees needs an input of trees", self.input)
            data = data[: self.first_trees]
        return run(self.method, data, self.options)

    def check(self) -> Verdict:
        start = perf_counter()
        try:
            result = self.run()
        except (MethodFailed, NotApplicable) as error:
            return Verdict([str(error)], perf_counter() - start)
        seconds = perf_counter() - start
        return Verdict(list(self._differences(result)), seconds)

    def inputs(self) -> list[Path]:
        """Every file that it reads, but for an expected one that can be recorded."""
        paths = [self.input, *([self.reader[0], self.expected] if self.reader else [])]
        with suppress(InputError):  # That is reported when the case runs.
            source = files.read(self.input, self.read).source
            paths += source.files if source else ()
        for value in self.options.values():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, str | Path):
                    paths += [Path(item), Path(str(item).rpartition("=")[2].removeprefix("@"))]
        return [path for path in paths if path]

    def record(self) -> None:
        """Make today's result the expected one."""
        if self.expected is None or self.reader:
            raise InputError(f"{self.name}: only a plain `expected` file can be recorded")
        self.run().write(self.expected)

    def _differences(self, result: Result[Any]) -> Iterator[str]:
        scale = result.distances.matrix.max() if self.relative and result.distances else 1.0
        tolerance = Tolerance(self.tolerance * scale, self.tolerance)
        figures, expected = dict(self.figures), self._expected(result.value)
        if isinstance(expected, Data):
            yield from differences(expected, result.value, tolerance)
        else:
            figures |= expected
        if self.events is not None:
            found = getattr(result.value, "events", ())
            yield from event_differences(self.events, found, tolerance)
        measured = _figures(result) if figures else {}
        for name, figure in figures.items():
            if name not in measured:
                raise unknown("figure", name, measured)
            yield from number_differences(name, figure, measured[name], self.tolerance)

    def _expected(self, found: Data) -> Data | Mapping[str, float]:
        if self.expected is None:
            return {}
        if self.reader:
            file, function = self.reader
            try:
                return run_path(str(file))[function](self.expected, **self.variables)  # type: ignore[no-any-return]
            except Exception as error:
                raise InputError(f"{function} failed: {error!r}", file) from error
        parts = parts_of(files.read(self.expected))
        return next((part for part in parts if part.kind == found.kind), parts[0])


def _figures(result: Result[Any]) -> dict[str, Any]:
    """The numbers by which a result can be checked where it is not unique."""
    value = result.value
    figures = {"taxa": len(value.taxa), "fit": result.fit}
    if isinstance(value, Tree | SplitSystem):
        figures["splits"] = len(value.splits())
    if isinstance(value, TreeSet):
        figures["trees"] = len(value)
    if isinstance(value, Network):
        extra_edges = len(value.edges) - value.root
        figures |= {"events": len(value.events), "reticulation_number": extra_edges}
        figures |= {k: v for k, v in value.details.items() if isinstance(v, int | float)}
    return figures
