"""Which methods meet which scenarios, under which scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from retiphy.core.basics.errors import InputError, MethodFailed, NotApplicable, RetiphyError
from retiphy.core.basics.wording import listing
from retiphy.core.data import Data
from retiphy.core.files import read
from retiphy.core.registry.contracts import Method, load
from retiphy.core.registry.installed import installed
from retiphy.core.registry.trials import Scenario, Score, Trial
from retiphy.core.running.inputs import as_data

# A scenario or its name, or data that hold their own answers.
Subject = Scenario | Data | str | PathLike[str]


@dataclass(frozen=True)
class Plan:
    scenario: Scenario
    scores: tuple[Score, ...]
    methods: tuple[Method, ...]

    def trial(self, number: int, seed: int) -> Trial:
        try:
            trial = load(self.scenario.make)(number, seed)
            if not isinstance(trial, Trial):
                raise TypeError(f"expected a Trial, got {type(trial).__name__}")
        except RetiphyError:
            raise
        except Exception as error:
            name = self.scenario.name
            raise MethodFailed(f"the scenario {name} failed: {described(error)}") from error
        return trial


def described(error: Exception) -> str:
    return str(error) if isinstance(error, RetiphyError) else f"{type(error).__name__}: {error}"


def resolved(subject: Subject, reading: Mapping[str, object]) -> Scenario | Data:
    """A scenario's name wins over a file's, which can be given as ./NAME."""
    if isinstance(subject, Scenario):
        return subject
    if not isinstance(subject, str | PathLike):
        return as_data(subject)
    path, scenarios = Path(subject), installed().scenarios
    is_file = path.exists() or path.suffix or path.name != subject
    if isinstance(subject, str) and (subject in scenarios or not is_file):
        return scenarios[subject]
    return read(path, reading)


def plans_for(subjects: Sequence[Scenario | Data], asked: Sequence[Method]) -> list[Plan]:
    """Every scenario that the user names must score a method, and every such method be scored."""
    plans = []
    for subject in subjects:
        scenarios = _own_scenarios(subject) if isinstance(subject, Data) else [subject]
        made = [_plan(scenario, asked) for scenario in scenarios]
        if not any(plan.methods for plan in made):
            names = (name for scenario in scenarios for name in scenario.scores)
            kinds = list(dict.fromkeys(installed().scores[name].takes.kind for name in names))
            raise NotApplicable(
                f"{scenarios[0].name} scores only methods that give {listing(kinds, 'or')}"
            )
        plans += [plan for plan in made if plan.methods]
    for method in asked:
        if not any(method in plan.methods for plan in plans):
            raise NotApplicable(
                f"{method.name} gives {method.gives.kind}, which none of these scenarios scores"
            )
    return plans


def standard_scenarios(asked: Sequence[Method]) -> list[Scenario]:
    """Those that can score one of the methods; else all, which leads to the reason why not."""
    standard = [scenario for scenario in installed().scenarios if scenario.standard]
    return [scenario for scenario in standard if _plan(scenario, asked).methods] or standard


def _plan(scenario: Scenario, asked: Sequence[Method]) -> Plan:
    registry = installed()
    scores = [registry.scores[name] for name in scenario.scores]
    if not asked and scores:
        scores = scores[:1]
        named = [registry.methods[name] for name in scenario.methods or scores[0].methods]
        asked = named or sorted(registry.methods, key=lambda method: method.name)
    pairs = [(s, m) for s in scores for m in asked if m.inputs and issubclass(m.gives, s.takes)]
    return Plan(
        scenario,
        tuple({score.name: score for score, _ in pairs}.values()),
        tuple({method.name: method for _, method in pairs}.values()),
    )


def _own_scenarios(data: Data) -> list[Scenario]:
    """One for each score whose answers the data hold, since each hides something else."""
    name = str(data.path) if data.path else data.kind
    trials = {s.name: load(s.own_trial)(data) for s in installed().scores if s.own_trial}
    scenarios = [
        Scenario(
            name, data.describe(), make=partial(_given, trial), scores=(score,), sets=1, finite=True
        )
        for score, trial in trials.items()
        if trial
    ]
    if not scenarios:
        raise InputError(
            "found no answers to score against, such as loan marks or cognate sets beside forms",
            data.path,
        )
    return scenarios


def _given(trial: Trial, number: int, seed: int) -> Trial:
    return trial
