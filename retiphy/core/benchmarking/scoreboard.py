"""A benchmark's figures, and the files that it leaves."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from retiphy.core.basics.errors import unknown
from retiphy.core.basics.listings import Listing
from retiphy.core.basics.version import __version__
from retiphy.core.benchmarking.attempts import Role
from retiphy.core.benchmarking.estimates import Estimate
from retiphy.core.benchmarking.plot import Bar, Panel, draw
from retiphy.core.data.frames import new_frame
from retiphy.core.files import ResultsFolder
from retiphy.core.files.json import SCHEMA, to_json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FILES = "benchmark.svg", "benchmark.json"


def results_folder(path: Path) -> ResultsFolder:
    """It refuses at once if a benchmark could not be saved there without loss."""
    folder = ResultsFolder(path, "benchmark")
    folder.check(_FILES)
    return folder


@dataclass(frozen=True)
class Row:
    """One method or baseline in one scenario, under one score."""

    scenario: str
    score: str
    method: str
    role: Role
    figures: Mapping[str, Estimate]
    sets: int
    failed: int
    # The mean time on a data set, by the clock.
    seconds: float | None

    @property
    def label(self) -> str:
        return self.method if self.role == "method" else f"{self.method} ({self.role})"


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark:
    """What `benchmark` gives. `board["nj"]` is that method's figures in the first scenario.

    Args:
        rows: Each has `scenario`, `score`, `method`, `role`, `sets`, `failed`, `seconds` and
            `figures`, which are by name, each with a `value` and a standard `error`.
        notes: What failed or was left out.
        settings: Those that can change a figure.
        plotted: By score, the figures to plot.
        inputs: The files that no output may replace.

    >>> import retiphy
    >>> board = retiphy.benchmark("one-in-12", methods="nj", sets=2)
    >>> [row.label for row in board.rows]
    ['nj', 'upgma (baseline)']
    """

    rows: tuple[Row, ...]
    notes: tuple[str, ...]
    settings: Mapping[str, object]
    plotted: Mapping[str, tuple[str, ...]]
    inputs: tuple[Path, ...] = ()

    def __getitem__(self, label: str) -> Mapping[str, Estimate]:
        for row in self.rows:
            if row.label == label:
                return row.figures
        raise unknown("row", label, (row.label for row in self.rows))

    def __repr__(self) -> str:
        lines = []
        for title, (header, rows, _) in self.tables().items():
            cells = [[str(cell) for cell in row] for row in (header, *rows)]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            lines += [title, *("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)]
        return "\n".join([*lines, *self.notes])

    @property
    def status(self) -> int:
        """The exit status: 0 unless a method failed."""
        return int(any(row.failed for row in self.rows))

    def tables(self) -> dict[str, Listing]:
        """For a person: one for each scenario and score, by its title."""
        tables = {}
        for (scenario, score), rows in self._grouped().items():
            names = _figure_names(rows)
            columns = {
                "method": [row.label for row in rows],
                **{name: [str(row.figures.get(name, "")) for row in rows] for name in names},
                "failed": [str(row.failed or "") for row in rows],
                "seconds": ["" if row.seconds is None else f"{row.seconds:.2f}" for row in rows],
            }
            filled = {name: cells for name, cells in columns.items() if any(cells)}
            sets = max(row.sets for row in rows)
            title = f"{scenario}: {score}" + f" on {sets:,} data sets" * (sets > 1)
            tables[title] = Listing(
                list(filled), list(zip(*filled.values(), strict=True)), len(rows)
            )
        return tables

    def to_frame(self) -> Any:
        """As a pandas data frame, with each figure's standard error in the column after it."""
        return new_frame(
            {name: fact for name, fact in vars(row).items() if name != "figures"}
            | {
                column: number
                for name, estimate in row.figures.items()
                for column, number in zip((name, f"{name} ±"), estimate, strict=True)
            }
            for row in self.rows
        )

    def to_dict(self) -> dict[str, Any]:
        """As in its JSON file."""
        rows = [
            vars(row) | {"figures": {name: e._asdict() for name, e in row.figures.items()}}
            for row in self.rows
        ]
        return {
            "schema": SCHEMA,
            "kind": "benchmark",
            "rows": rows,
            "notes": self.notes,
            "provenance": {"program": "retiphy", "version": __version__, "settings": self.settings},
        }

    def plot(self) -> "Figure":
        """A Matplotlib figure: a line of panels for each scenario and score."""
        lines = {}
        for (scenario, score), rows in self._grouped().items():
            found = _figure_names(rows)
            names = [name for name in self.plotted[score] if name in found] or found
            lines[f"{scenario}: {score}"] = [
                Panel(name, [Bar(row.label, row.role, row.figures.get(name)) for row in rows])
                for name in names
            ]
        return draw({title: panels for title, panels in lines.items() if panels})

    def write(self, folder: str | PathLike[str]) -> list[Path]:
        """Save benchmark.svg and benchmark.json. Returns their paths."""
        from matplotlib import rc_context

        picture = BytesIO()
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "retiphy"}):
            self.plot().savefig(picture, format="svg", metadata={"Date": None})
        contents = picture.getvalue(), msgspec.json.format(to_json(self.to_dict()), indent=1)
        results_folder(Path(folder)).replace(dict(zip(_FILES, contents, strict=True)), self.inputs)
        return [Path(folder, name) for name in _FILES]

    def _grouped(self) -> dict[tuple[str, str], list[Row]]:
        groups: dict[tuple[str, str], list[Row]] = {}
        for row in self.rows:
            groups.setdefault((row.scenario, row.score), []).append(row)
        return groups


def _figure_names(rows: list[Row]) -> list[str]:
    """In the score's own order, which the fullest row shows best."""
    fullest_first = sorted(rows, key=lambda row: -len(row.figures))
    return list(dict.fromkeys(name for row in fullest_first for name in row.figures))
