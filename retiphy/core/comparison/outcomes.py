"""Choosing the methods that suit an input, and running each without risk to the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from retiphy.core.basics.errors import NotApplicable, RetiphyError
from retiphy.core.basics.options import describe
from retiphy.core.basics.wording import counted
from retiphy.core.data import Data, DistanceMatrix, Network, SplitSystem, Table, Tree
from retiphy.core.registry.contracts import Method
from retiphy.core.running.analysis import Analysis
from retiphy.core.running.claims import untestable
from retiphy.core.running.environment import Untestable
from retiphy.core.running.pipeline import blame
from retiphy.core.running.result import Result


@dataclass(frozen=True)
class Outcome:
    """A method's result, or the reason that it has none."""

    method: Method
    result: Result[Any] | None = None
    error: RetiphyError | None = None
    seconds: float = 0.0
    fit: float | None = None
    # The method does not measure in the distances' units, so its lengths were scaled to fit.
    rescaled: bool = False
    # What its steps concluded, and where it could not look for reticulation.
    stated: tuple[str, ...] = ()
    untestable: tuple[Untestable, ...] = ()

    @property
    def failed(self) -> bool:
        """Something went wrong, as opposed to the method not suiting the input."""
        return self.error is not None and not isinstance(self.error, NotApplicable)

    def covers(self, taxa: Sequence[str] = ()) -> bool:
        """Whether it could look for reticulation: into these taxa, or else anywhere."""
        return self.result is not None and not any(
            not gap.among or (taxa and set(taxa) <= set(gap.among)) for gap in self.untestable
        )

    @property
    def reason(self) -> str:
        return str(self.error or "").removeprefix(f"{self.method.name}: ")

    @property
    def size(self) -> str:
        value = self.result.value if self.result else None
        if isinstance(value, Network):
            return counted(len(value.events), "event")
        if isinstance(value, Tree | SplitSystem):
            return counted(len(value.splits()), "split")
        return "" if value is None else value.describe()


def chosen_methods(analysis: Analysis, names: Sequence[str]) -> list[Method]:
    """The named methods or, with none named, those that offer themselves for this input."""
    methods = analysis.context.registry.methods
    names = names and [*(method.name for method in analysis.backbone_methods()), *names]
    return [methods[name] for name in dict.fromkeys(names)] or list(_on_offer(analysis))


def run_methods(analysis: Analysis, names: Sequence[str]) -> list[Outcome]:
    chosen = chosen_methods(analysis, names)
    outcomes = [attempt(analysis, method, asked=bool(names)) for method in chosen]
    results = [outcome.result for outcome in outcomes if outcome.result]
    distances = next((result.distances for result in results if result.distances), None)
    return [_with_fit(outcome, distances) for outcome in outcomes]


def _on_offer(analysis: Analysis) -> Iterator[Method]:
    methods = sorted(analysis.context.registry.methods, key=lambda method: method.name)
    for kind in (Tree, SplitSystem, Network, Table):
        for method in methods:
            if method.gives is kind and method.inputs and _is_wanted(method, analysis):
                with blame(method):
                    offered = method.compare_if is None or method.compare_if(analysis.data)
                if offered:
                    yield method


def _is_wanted(method: Method, analysis: Analysis) -> bool:
    """One that runs only on request is requested by a further input that it declares."""
    return bool(method.compare_up_to or analysis.shared.keys() & describe(method.options).keys())


def attempt(analysis: Analysis, method: Method, *, asked: bool) -> Outcome:
    try:
        if not asked and 0 < method.compare_up_to < len(analysis.data.taxa):
            raise NotApplicable(
                f"it is slow past {method.compare_up_to:,.0f} taxa; "
                f"--method {method.name} runs it all the same"
            )
        stage, start = analysis.pipeline.run(method), perf_counter()
        result = analysis.finish(stage, resample=not method.calibrated)
    except RetiphyError as error:
        return Outcome(method, error=error)
    seconds = stage.seconds + perf_counter() - start
    stated, gaps = analysis.stated(stage), untestable(stage)
    return Outcome(method, result, seconds=seconds, stated=stated, untestable=gaps)


def _with_fit(outcome: Outcome, distances: DistanceMatrix | None) -> Outcome:
    if outcome.result is None:
        return outcome
    value: Data = outcome.result.value
    if outcome.result.fit is not None or not isinstance(value, Tree | SplitSystem | Network):
        return replace(outcome, fit=outcome.result.fit)
    if distances is None or distances.taxa != value.taxa:
        return outcome
    implied = value.distances()
    if not implied.any():
        return outcome
    scale = (implied * distances.matrix).sum() / np.square(implied).sum()
    return replace(outcome, fit=distances.fit(scale * implied), rescaled=True)
