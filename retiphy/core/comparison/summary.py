"""A comparison as a whole."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from warnings import warn

import msgspec

from retiphy.core.basics.errors import MethodFailed, NotApplicable, unknown
from retiphy.core.basics.wording import FullLists, keeping_full_lists
from retiphy.core.comparison import agreement, conclusions
from retiphy.core.comparison.agreement import Reticulation
from retiphy.core.comparison.folder import SUMMARY, render_all, results_folder
from retiphy.core.comparison.outcomes import Outcome, run_methods
from retiphy.core.comparison.sentences import Wording
from retiphy.core.comparison.terms import terms_for
from retiphy.core.data import Data, Network
from retiphy.core.data.bundle import parts_of
from retiphy.core.data.frames import new_frame
from retiphy.core.files import ResultsFolder, render
from retiphy.core.files.json import SCHEMA, to_json
from retiphy.core.inspection.summary import warnings
from retiphy.core.registry.contracts import Metric, load
from retiphy.core.registry.installed import installed
from retiphy.core.running.analysis import Analysis
from retiphy.core.running.provenance import Provenance
from retiphy.core.running.result import Result


class Difference(NamedTuple):
    metric: str
    first: str
    second: str
    distance: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` gives. `comparison["nj"]` is that method's result.

    Args:
        data: The input.
        outcomes: Each method's `result`, time and fit, or its `error`.
        reticulations: One for each contact that any method found.
        differences: Each is (metric, first method, second method, distance).
        findings: The conclusions, in plain sentences.
        notes: What was left out of the input, and what is doubtful in it.
        groups: The group of each taxon that has one.
        history: How it came about.
        command: The shell command that gives this comparison again.
        wording: Its `name(taxa)` for a clade, its `sentence(event)` and its `terms`.
        full_lists: What each text such as "A, B and 12 more" stands for.
        is_example: The input is the built-in example, which is simulated.

    >>> list(compare(methods=["nj"], bootstrap=0).results)
    ['nj']
    """

    data: Data
    outcomes: tuple[Outcome, ...]
    reticulations: tuple[Reticulation, ...]
    differences: tuple[Difference, ...]
    findings: tuple[str, ...]
    notes: tuple[str, ...]
    groups: Mapping[str, str]
    history: Provenance
    command: str
    wording: Wording
    full_lists: FullLists
    is_example: bool = False

    def __getitem__(self, method: str) -> Result[Any]:
        for outcome in self.outcomes:
            if outcome.method.name == method:
                if outcome.result is None:
                    raise outcome.error or MethodFailed(method)
                return outcome.result
        raise unknown("method", method, self.results)

    def __repr__(self) -> str:
        heading = f"<Comparison of {', '.join(self.results)} on {self.data.describe()}>"
        return "\n".join([heading, *self.findings])

    def _repr_html_(self) -> str:
        """The report, in a frame that keeps its styles and scripts from the notebook's."""
        size = 'width="100%" height="700"'
        page = escape(render(self, installed().formats["html"]).decode())
        return f'<iframe srcdoc="{page}" sandbox="allow-scripts" {size}></iframe>'

    def to_frame(self) -> Any:
        """A method a row, as a pandas data frame."""
        return new_frame(map(_describe, self.outcomes))

    @property
    def results(self) -> dict[str, Result[Any]]:
        """The result of each method that gave one."""
        return {o.method.name: o.result for o in self.outcomes if o.result}

    @property
    def conclusion(self) -> conclusions.Conclusion:
        """On reticulation: supported, untested, none detected or not testable."""
        return conclusions.conclusion(self.outcomes, self.reticulations)

    @property
    def map_method(self) -> str | None:
        """The method whose events the map shows: that of the best event, or one that tests them."""
        held = [next(iter(r.reports)) for r in self.reticulations if r.verdict != "unsupported"]
        tests = [o.method.name for o in self.outcomes if o.method.calibrated]
        networks = {name for name, r in self.results.items() if isinstance(r.value, Network)}
        return next((name for name in held + tests if name in networks), None)

    @property
    def map(self) -> Result[Any] | None:
        """What to draw with `layout="map"`; None if no taxon has coordinates."""
        if not (placed := [part for part in parts_of(self.data) if part.coordinates]):
            return None
        if (method := self.map_method) and (result := self[method]).value.coordinates:
            return replace(result, findings=(f"Method: {method}.", *result.findings))
        return Result(placed[0], groups=self.groups)

    @property
    def status(self) -> int:
        """The exit status: 0 unless a method failed."""
        return max((o.error.status for o in self.outcomes if o.error and o.failed), default=0)

    def to_dict(self) -> dict[str, Any]:
        """As in summary.json."""
        return {
            "schema": SCHEMA,
            "kind": "comparison",
            "taxa": sorted(self.data.taxa),
            "conclusion": self.conclusion,
            "findings": self.findings,
            "notes": self.notes,
            "methods": [_describe(outcome) for outcome in self.outcomes],
            "differences": [difference._asdict() for difference in self.differences],
            "reticulations": [
                {
                    "sentence": self.wording.sentence(row.event),
                    "recipient": row.event.recipient,
                    "parents": row.event.to_dict()["parents"],
                    "verdict": row.verdict,
                    "stability": row.stability,
                    "doubts": row.event.doubts,
                    "methods": {name: event.to_dict() for name, event in row.reports.items()},
                }
                for row in self.reticulations
            ],
            "command": self.command,
            "provenance": self.history.to_dict(),
        }

    def write(self, folder: str | PathLike[str]) -> list[Path]:
        """Save the summary, the report and each method's files. Returns their paths.

        They take the place of an earlier run, and of nothing else.
        A file that cannot be made is an error only once all the others are saved.
        """
        return self.save(results_folder(Path(folder)))

    def save(self, folder: ResultsFolder, note: Callable[[str], object] = warn) -> list[Path]:
        """Like `write`, for a folder that was checked before the analysis."""
        files, faults = render_all(self, self.results, self.map)
        files[SUMMARY] = msgspec.json.format(to_json(self.to_dict()), indent=1)
        for sentence in folder.replace(files, self.history.inputs):
            note(sentence)
        if faults:
            raise MethodFailed("; ".join(faults))
        return [folder.path / name for name in dict.fromkeys([SUMMARY, *files])]


def compare(analysis: Analysis, methods: Sequence[str] = ()) -> Comparison:
    with keeping_full_lists() as full_lists:
        return _compare(analysis, methods, full_lists)


def _compare(analysis: Analysis, methods: Sequence[str], full_lists: FullLists) -> Comparison:
    outcomes = run_methods(analysis, methods)
    results = {o.method.name: o.result for o in outcomes if o.result}
    if not results:
        errors = (o.error for o in sorted(outcomes, key=lambda o: not o.failed) if o.error)
        raise next(errors, NotApplicable("no method applies to this input"))
    reticulations = agreement.agree(outcomes)
    stated = dict.fromkeys(line for outcome in outcomes for line in outcome.stated)
    notes = [*analysis.notes, *warnings(analysis.data), *analysis.idle_choices(results.values())]
    differences = [d for metric in installed().metrics for d in _measure(metric, results, notes)]
    steps = [step for result in results.values() for step in result.history.steps]
    history = replace(
        analysis.provenance(), steps=tuple(s for i, s in enumerate(steps) if s not in steps[:i])
    )
    terms = terms_for(analysis.data, [result.value for result in results.values()])
    wording = Wording(terms, analysis.context.clades)
    return Comparison(
        analysis.data,
        tuple(agreement.with_verdicts(outcome, reticulations) for outcome in outcomes),
        tuple(reticulations),
        tuple(differences),
        (*stated, *conclusions.findings(outcomes, reticulations, wording)),
        tuple(notes),
        analysis.context.groups,
        history,
        analysis.compare_command(methods),
        wording,
        full_lists,
    )


def _measure(
    metric: Metric, results: Mapping[str, Result[Any]], notes: list[str]
) -> list[Difference]:
    values = {name: r.value for name, r in results.items() if isinstance(r.value, metric.takes)}
    differences = []
    try:
        for (first, one), (second, other) in combinations(values.items(), 2):
            shared = [name for name in one.taxa if name in other.position]
            pair = (
                (one, other)
                if one.taxa == other.taxa
                else (one.select(shared), other.select(shared))
            )
            distance = float(load(metric.measure)(*pair))
            differences.append(Difference(metric.name, first, second, distance))
    except Exception as error:
        notes.append(f"The metric {metric.name} failed: {type(error).__name__}: {error}")
    return differences


def _describe(outcome: Outcome) -> dict[str, Any]:
    name, result = outcome.method.name, outcome.result
    if result is None:
        status = "failed" if outcome.failed else "left out"
        return {"name": name, "status": status, "reason": outcome.reason}
    return {
        "name": name,
        "status": "done",
        "kind": result.value.kind,
        "size": outcome.size,
        "fit": outcome.fit,
        "rescaled": outcome.rescaled,
        "seconds": round(outcome.seconds, 3),
        "notes": result.notes,
        "findings": result.findings,
    }
