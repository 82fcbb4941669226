"""From the user's request to the scoreboard."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import Any

from retiphy.core.basics.errors import InputError, MethodFailed, unknown
from retiphy.core.basics.options import describe
from retiphy.core.basics.wording import counted
from retiphy.core.benchmarking.attempts import Attempt, Entry, attempt_sets
from retiphy.core.benchmarking.estimates import averages, jackknife
from retiphy.core.benchmarking.plans import (
    Plan,
    Subject,
    described,
    plans_for,
    resolved,
    standard_scenarios,
)
from retiphy.core.benchmarking.scoreboard import Benchmark, Row
from retiphy.core.data import Data
from retiphy.core.files import reading_options
from retiphy.core.registry.contracts import Method, load
from retiphy.core.registry.installed import installed
from retiphy.core.running.analysis import Analysis
from retiphy.core.running.environment import Environment
from retiphy.core.running.replicates import replicate
from retiphy.core.running.settings import Settings

SETTINGS = {
    name: describe(Settings)[name]
    for name in ("set", "via", "groups", "seed", "threads", "scheduler")
}
MOST_SETS = 100_000


def benchmark(
    subjects: Sequence[Subject],
    methods: Sequence[Method | str],
    sets: int | None,
    keywords: Mapping[str, Any],
) -> Benchmark:
    """A keyword is one of `SETTINGS`, or an option for reading the user's own files."""
    if strays := keywords.keys() - {*SETTINGS, *reading_options()}:
        raise unknown("setting", min(strays), [*SETTINGS, *reading_options()])
    if sets is not None and not (isinstance(sets, int) and 1 <= sets <= MOST_SETS):
        raise InputError(f"--sets takes a whole number from 1 to {MOST_SETS:,}, not {sets!r}")
    reading = {name: value for name, value in keywords.items() if name not in SETTINGS}
    settings, context = _checked({k: v for k, v in keywords.items() if k in SETTINGS})
    asked = [installed().methods[m] if isinstance(m, str) else m for m in methods]
    given = [resolved(subject, reading) for subject in subjects]
    plans = plans_for(given or standard_scenarios(asked), asked)
    for plan in plans[1:]:
        plan.trial(0, settings.seed)  # Missing data should not cost the earlier scenarios' work.
    rows: list[Row] = []
    notes: list[str] = []
    for plan in plans:
        scenario, count = plan.scenario, sets or plan.scenario.sets
        if scenario.finite and count > scenario.sets:
            count = scenario.sets
        work = partial(attempt_sets, plan, settings)
        attempts = replicate(work, count, context, scenario.name)
        rows += _rows(plan, attempts, notes, asked=bool(asked))
    files = [file for data in given if isinstance(data, Data) for file in _files(data)]
    return Benchmark(
        tuple(rows),
        tuple(dict.fromkeys(notes)),
        {name: value for name, value in settings.recorded().items() if name in SETTINGS},
        {score.name: score.plotted for plan in plans for score in plan.scores},
        (*files, *context.files, *map(Path, filter(None, [settings.groups]))),
    )


def _checked(chosen: Mapping[str, Any]) -> tuple[Settings, Environment]:
    """An analysis without data checks all but the groups, which need taxa."""
    if not isinstance(groups := chosen.get("groups"), str | PathLike | None):
        raise InputError("a benchmark takes its groups from a file or a column")
    analysis = Analysis.of(None, {**chosen, "groups": None})
    return replace(analysis.settings, groups=str(groups) if groups else None), analysis.context


def _files(data: Data) -> tuple[Path, ...]:
    return tuple(data.source.files) if data.source else ()


def _rows(
    plan: Plan, sets: Sequence[Mapping[Entry, Attempt]], notes: list[str], *, asked: bool
) -> Iterator[Row]:
    scenario = plan.scenario.name
    for score in plan.scores:
        for entry in dict.fromkeys(e for made in sets for e in made if e.score == score.name):
            attempts = [made[entry] for made in sets if entry in made]
            errors = [attempt.error for attempt in attempts if attempt.error]
            if not asked and all(attempt.refused for attempt in attempts):
                notes.append(f"Left out: {errors[0].rstrip('.')}.")
                continue
            if errors and entry.role != "supported":
                fate = "count as no answer" if score.no_answer else "are left out"
                notes.append(
                    f"{entry.name} failed on {len(errors)} of {counted(len(attempts), 'data set')} "
                    f"of {scenario}, which {fate}. The first error: {errors[0]}"
                )
            try:
                summarise = load(score.summarise or averages)
                figures = jackknife([attempt.observations for attempt in attempts], summarise)
            except Exception as error:
                raise MethodFailed(f"the score {score.name} failed: {described(error)}") from error
            times = [attempt.seconds for attempt in attempts if attempt.seconds is not None]
            seconds = fmean(times) if times else None
            yield Row(scenario, *entry, figures, len(attempts), len(errors), seconds)
