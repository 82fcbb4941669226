"""Drawing: from finished results to files."""

from collections.abc import Callable

import retiphy
from benchmarks.harness import Case, Job, data_folder
from benchmarks.inputs import DATA_SETS, distances
from retiphy.toolkit.drawing import figure


def afresh(write: Callable[[], object]) -> Callable[[], object]:
    """Without the layouts that an earlier repeat left behind."""
    return lambda: (figure.latest.clear(), write())


def report(case: Case, seed: int) -> Callable[[], object]:
    """Every file of a comparison: the figures, the report, and each result's own files."""
    comparison = retiphy.compare(data_folder() / DATA_SETS[case.kind], seed=seed)
    return afresh(lambda: comparison.write("results"))


def outline(case: Case, seed: int) -> Callable[[], object]:
    """The case's kind is the file's extension."""
    splits = retiphy.run("neighbor-net", distances(case._replace(kind="noisy"), seed))
    return afresh(lambda: splits.write(f"outline.{case.kind}", layout="outline"))


JOBS = (
    Job("report", (Case("paper", target=5),), report),
    Job(
        "outline",
        (Case("svg", 100), *(Case(kind, 1000, target=10) for kind in ("svg", "pdf", "png"))),
        outline,
    ),
)
