"""Everything that `import retiphy` offers."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from retiphy.core import benchmarking, comparison, files
from retiphy.core.basics.errors import (
    InputError,
    InvalidData,
    MethodFailed,
    NotApplicable,
    RetiphyError,
)
from retiphy.core.basics.listings import Listing
from retiphy.core.basics.options import option
from retiphy.core.benchmarking import Benchmark
from retiphy.core.benchmarking.plans import Subject
from retiphy.core.comparison import Comparison, Reticulation
from retiphy.core.data import (
    Bundle,
    CharacterMatrix,
    Data,
    DistanceMatrix,
    Edge,
    Event,
    Network,
    Parent,
    SplitSystem,
    Table,
    Transfer,
    Tree,
    TreeSet,
    Word,
    Wordlist,
)
from retiphy.core.data.bundle import part_of
from retiphy.core.data.interop import from_dendropy, from_ete3, to_dendropy, to_ete3
from retiphy.core.data.newick import to_newick
from retiphy.core.files import DrawOptions, InputFile
from retiphy.core.files.sources import Readable
from retiphy.core.inspection import summary
from retiphy.core.inspection.report import Report
from retiphy.core.inspection.summary import Inspection
from retiphy.core.registry.contracts import Format, Kind, Method, Metric, WordDistance
from retiphy.core.registry.hooks import hookimpl
from retiphy.core.registry.installed import installed
from retiphy.core.registry.trials import Scenario, Score, Trial
from retiphy.core.running import analysis
from retiphy.core.running.analysis import Analysis, Input
from retiphy.core.running.context import Context
from retiphy.core.running.result import Result

__all__ = [
    "Benchmark",
    "Bundle",
    "CharacterMatrix",
    "Comparison",
    "Context",
    "Data",
    "DistanceMatrix",
    "DrawOptions",
    "Edge",
    "Event",
    "Format",
    "InputError",
    "InputFile",
    "Inspection",
    "InvalidData",
    "Kind",
    "Listing",
    "Method",
    "MethodFailed",
    "Metric",
    "Network",
    "NotApplicable",
    "Parent",
    "Report",
    "Result",
    "Reticulation",
    "RetiphyError",
    "Scenario",
    "Score",
    "SplitSystem",
    "Table",
    "Transfer",
    "Tree",
    "TreeSet",
    "Trial",
    "Word",
    "WordDistance",
    "Wordlist",
    "benchmark",
    "compare",
    "example",
    "from_dendropy",
    "from_ete3",
    "hookimpl",
    "inspect",
    "load_plugin",
    "methods",
    "option",
    "read",
    "run",
    "to_dendropy",
    "to_ete3",
    "to_newick",
    "write",
]


def read(path: Readable, kind: type[Data] | None = None, **options: object) -> Any:
    """The data in a file, CLDF folder, string, stream or data frame."""
    return files.read(path, options, kind)


def write(
    data: Data | Result[Any],
    path: str | PathLike[str],
    format: str | None = None,
    **options: object,
) -> None:
    """Save a value or a result, in the format that the extension names."""
    (data if isinstance(data, Result) else Result.of(data)).write(path, format, **options)


def run(method: str | Method, data: Input | None = None, **options: Any) -> Result[Any]:
    """One method's result. Keywords are its options, or settings such as `taxa` and `seed`."""
    return analysis.run(method, data, options)


def compare(data: Input | None = None, methods: Iterable[str] = (), **settings: Any) -> Comparison:
    """Several methods on one input: by default those that suit it, on the built-in example."""
    names = [methods] if isinstance(methods, str) else list(methods)
    return comparison.compare(Analysis.of(example() if data is None else data, settings), names)


def benchmark(
    scenarios: Subject | Iterable[Subject] = (),
    methods: str | Method | Iterable[str | Method] = (),
    sets: int | None = None,
    **settings: Any,
) -> Benchmark:
    """Methods scored on data whose answers are known, beside simple baselines.

    Args:
        scenarios: Scenarios or their names, or your own wordlists (values or paths) with loan
            marks or cognate sets, which the methods do not see. By default, the standard ones.
        methods: Methods or their names; by default, those that suit each scenario.
        sets: How many data sets of each scenario to use.
        **settings: `set`, `via`, `groups`, `bootstrap`, `seed`, `threads`, `scheduler`, and the
            keywords of `read`.

    >>> benchmark("one-in-12", methods="nj", sets=2)["nj"]["splits found"].value > 0.5
    True
    """
    subjects = [scenarios] if isinstance(scenarios, str | PathLike | Data | Scenario) else scenarios
    chosen = [methods] if isinstance(methods, str | Method) else methods
    return benchmarking.benchmark(list(subjects), list(chosen), sets, settings)


def inspect(data: Data | Readable, **options: object) -> Inspection:
    """What was read, and what is doubtful in it. Keywords are those of `read`."""
    return summary.inspect(data if isinstance(data, Data) else read(data, None, **options))


def example() -> Data:
    """The built-in example: a simulated wordlist with known contacts."""
    return part_of(run("simulate").value, Wordlist)


def methods() -> list[Method]:
    """What is installed."""
    return list(installed().methods)


def load_plugin(path: str | PathLike[str]) -> None:
    """Register what a Python file offers, as `--plugin` does."""
    registry = installed()
    known = len(registry.problems)
    registry.add_file(Path(path))
    if problems := registry.problems[known:]:
        raise InputError("; ".join(problems))
