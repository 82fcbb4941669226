"""Everything that `import retiphy` offers."""

from collections.abc import Iterable
from dataclasses import replace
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
from retiphy.core.basics.wording import keeping_full_lists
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
    """The data in a file, CLDF folder, string, stream or data frame.

    Args:
        path: A path, the content as a string, an open file, or a data frame.
        kind: The kind to take from a file that holds several; without it, that gives a `Bundle`.
        **options: The command line's reading options, such as `encoding`.

    >>> read("((Irish,Manx),Welsh);").taxa
    ('Irish', 'Manx', 'Welsh')
    """
    return files.read(path, options, kind)


def write(
    data: Data | Result[Any],
    path: str | PathLike[str],
    format: str | None = None,
    **options: object,
) -> None:
    """Save a value or a result, in the format that the extension names.

    Args:
        data: A value or a `Result`.
        path: The file to write. It is never the one that the data came from.
        format: A format's name, where the extension does not tell.
        **options: The fields of `DrawOptions`, for a figure.

    >>> write(read("((A,B),C);"), "tree.json")
    >>> read("tree.json")
    <Tree: 3 taxa>
    """
    (data if isinstance(data, Result) else Result.of(data)).write(path, format, **options)


def run(method: str | Method, data: Input | None = None, **options: Any) -> Result[Any]:
    """One method's `Result`, with the steps that lead to it filled in.

    Args:
        method: A method or its name.
        data: A value, a result, or anything that `read` takes.
        **options: The method's options, and settings such as `taxa` and `seed`.

    >>> run("hamming", example(), seed=1)
    <Result: distances, 14 taxa>
    """
    return analysis.run(method, data, options)


def compare(data: Input | None = None, methods: Iterable[str] = (), **settings: Any) -> Comparison:
    """Several methods on one input.

    Args:
        data: As for `run`; by default, the built-in example.
        methods: Their names; by default, those that suit the data.
        **settings: The options of `retiphy compare`, with underscores for hyphens.

    >>> compare(methods=["nj", "upgma"], bootstrap=0)["nj"]
    <Result: tree, 14 taxa>
    """
    names = [methods] if isinstance(methods, str) else list(methods)
    with keeping_full_lists():
        given = example() if data is None else data
        compared = comparison.compare(Analysis.of(given, settings), names)
    return replace(compared, is_example=data is None)


def benchmark(
    scenarios: Subject | list[Subject] | tuple[Subject, ...] = (),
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
        **settings: `set`, `via`, `groups`, `seed`, `threads`, `scheduler`, and the
            keywords of `read`.

    >>> benchmark("one-in-12", methods="nj", sets=2)["nj"]["splits found"].value > 0.5
    True
    """
    subjects = scenarios if isinstance(scenarios, list | tuple) else [scenarios]
    chosen = [methods] if isinstance(methods, str | Method) else methods
    return benchmarking.benchmark(list(subjects), list(chosen), sets, settings)


def inspect(data: Data | Readable, **options: object) -> Inspection:
    """What was read, and what is doubtful in it.

    Args:
        data: A value, or anything that `read` takes.
        **options: Those of `read`.

    >>> inspect("((A,B),C);").reports[0].size
    '3 taxa'
    """
    return summary.inspect(data if isinstance(data, Data) else read(data, None, **options))


def example() -> Data:
    """The built-in example: a simulated wordlist with known contacts.

    >>> len(example().taxa)
    14
    """
    return part_of(run("simulate").value, Wordlist)


def methods() -> list[Method]:
    """The methods that are installed.

    >>> "nj" in [method.name for method in methods()]
    True
    """
    return list(installed().methods)


def load_plugin(path: str | PathLike[str]) -> None:
    """Register what a Python file offers, as `--plugin` does.

    Args:
        path: The file. Any fault in it raises `InputError`.

    >>> from pathlib import Path
    >>> _ = Path("mine.py").write_text('''
    ... import retiphy
    ... @retiphy.hookimpl
    ... def retiphy_methods():
    ...     kinds = {"takes": retiphy.Tree, "gives": retiphy.Tree}
    ...     return [retiphy.Method("same", "No change.", run=lambda tree, *_: tree, **kinds)]
    ... ''')
    >>> load_plugin("mine.py")
    >>> methods()[-1].name
    'same'
    """
    registry = installed()
    known = len(registry.problems)
    registry.add_file(Path(path))
    if problems := registry.problems[known:]:
        raise InputError("; ".join(problems))
