"""Support values for any pipeline, by resampling its meanings, genes or sites."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from retiphy.core.basics.errors import InputError, NotApplicable
from retiphy.core.basics.options import without_outputs
from retiphy.core.basics.wording import counted
from retiphy.core.data import Data, Ints
from retiphy.core.registry.contracts import Method, load
from retiphy.core.running.environment import Environment
from retiphy.core.running.pipeline import Stage, call
from retiphy.core.running.replicates import replicate

_FEW_UNITS = 10


@dataclass(frozen=True)
class Rerun:
    """The steps from the data that are resampled to the value that needs support."""

    data: Data
    steps: tuple[tuple[Method, Any], ...]
    taxa: tuple[str, ...]
    # Gives what is kept of a replicate's value.
    observe: Callable[[Data], object]

    def __call__(self, context: Environment, batch: range) -> list[object]:
        counts = _draw(self.data.units, context.seed, batch)
        context = replace(context, via=())
        values, steps = self._resampled(counts)
        return [None if value is None else self._finish(value, steps, context) for value in values]

    def _resampled(
        self, counts: Ints
    ) -> tuple[Iterable[Data | None], tuple[tuple[Method, Any], ...]]:
        method, options = self.steps[0]
        if method.reweighted:
            return load(method.reweighted)(self.data, options, counts), self.steps[1:]
        return map(self.data.resample, counts), self.steps

    def _finish(
        self, value: Any, steps: tuple[tuple[Method, Any], ...], context: Environment
    ) -> object:
        try:
            for method, options in steps:
                value = call(method, value, options, context)
        except InputError:  # Such as two languages left with no meaning in common.
            return None
        if value.taxa != self.taxa:
            if not value.position.keys() >= set(self.taxa):
                return None
            value = value.select(self.taxa)
        return self.observe(value)


def _draw(units: int, seed: int, batch: range) -> Ints:
    """How often each replicate holds each unit. A replicate has its own stretch of one stream."""
    stream = np.random.Generator(np.random.PCG64(seed).advance(batch.start * units))
    draws = ((stream.random(units) * units).astype(np.int64) for _ in batch)
    return np.array([np.bincount(drawn, minlength=units) for drawn in draws])


def bootstrap(stage: Stage, count: int, context: Environment) -> Data:
    """The stage's value with support, from the last data on its way that can be resampled."""
    value, lineage = stage.value, stage.lineage()
    if not (declared := context.registry.kind_of(type(value)).support):
        context.note("--bootstrap gives support only to trees, splits and networks.")
        return value
    start = max(index for index, earlier in enumerate(lineage[:-1]) if earlier.value.units)
    steps = tuple(
        (later.method, without_outputs(later.options))
        for later in lineage[start + 1 :]
        if later.method
    )
    support = load(declared)(value)
    rerun = Rerun(lineage[start].value, steps, value.taxa, support.observe)
    if rerun.data.units < _FEW_UNITS:
        context.note(f"Support is coarse: there are only {rerun.data.units} units to resample.")
    outcomes = replicate(rerun, count, context, f"bootstrap of {steps[-1][0].name}")
    done = [outcome for outcome in outcomes if outcome is not None]
    if not done:
        raise NotApplicable("no bootstrap replicate gave a result: the data are too sparse")
    if failed := count - len(done):
        context.note(f"{counted(failed, 'replicate')} of {count} gave no result and do not count.")
    return cast(Data, support.summarise(done))
