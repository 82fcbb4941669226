"""Every method and baseline on one data set."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from retiphy.core.basics.errors import MethodFailed, NotApplicable
from retiphy.core.benchmarking.plans import Plan, described
from retiphy.core.comparison import Outcome
from retiphy.core.comparison.agreement import agree
from retiphy.core.comparison.outcomes import attempt
from retiphy.core.data import Data, Network
from retiphy.core.registry.contracts import load
from retiphy.core.registry.trials import Score, Trial
from retiphy.core.running.analysis import Analysis
from retiphy.core.running.environment import Environment
from retiphy.core.running.settings import Settings

# A method's whole value, only the events that `compare` would call supported, or a baseline's.
Role = Literal["method", "supported", "baseline"]


class Entry(NamedTuple):
    """A row of the scoreboard."""

    score: str
    name: str
    role: Role


@dataclass(frozen=True)
class Attempt:
    observations: list[Any]
    seconds: float | None = None
    error: str = ""
    # The method does not suit the data, as opposed to having broken down.
    refused: bool = False


def attempt_sets(
    plan: Plan, settings: Settings, context: Environment, batch: range
) -> list[dict[Entry, Attempt]]:
    settings = replace(settings, threads=context.threads, scheduler=None)
    return [dict(_attempts(plan, plan.trial(number, settings.seed), settings)) for number in batch]


def _attempts(plan: Plan, trial: Trial, settings: Settings) -> Iterator[tuple[Entry, Attempt]]:
    analysis = Analysis(trial.data, replace(settings, seed=settings.seed + trial.seed))
    for method in plan.methods:
        outcome = attempt(analysis, method, asked=True)
        for score in plan.scores:
            if issubclass(method.gives, score.takes):
                yield from _scored(outcome, score, trial)
    for score in plan.scores:
        for name, baseline in score.baselines.items():
            try:
                if (value := load(baseline)(trial)) is not None:
                    yield Entry(score.name, name, "baseline"), _measured(value, score, trial)
            except Exception as error:
                yield Entry(score.name, name, "baseline"), _failed(error, score, trial)


def _scored(outcome: Outcome, score: Score, trial: Trial) -> Iterator[tuple[Entry, Attempt]]:
    method, value = outcome.method, outcome.result.value if outcome.result else None
    roles: list[Role] = ["method"]
    if method.calibrated and issubclass(method.gives, Network):
        roles.append("supported")
    for role in roles:
        if value is None:
            scored = _failed(outcome.error or MethodFailed(method.name), score, trial)
        elif role == "supported":
            scored = _measured(_supported(value, outcome), score, trial)
        else:
            scored = replace(_measured(value, score, trial), seconds=outcome.seconds)
        yield Entry(score.name, method.name, role), scored


def _supported(network: Network, outcome: Outcome) -> Network:
    held = [row.event for row in agree([outcome]) if row.verdict == "supported"]
    events = tuple(event for event in network.events if event in held)
    # A network without events would read them off its graph again.
    return replace(network, events=events) if events else Network.from_tree(network.backbone())


def _measured(value: Data, score: Score, trial: Trial) -> Attempt:
    try:
        return Attempt(list(load(score.measure)(value, trial)))
    except Exception as error:
        fault = MethodFailed(f"the score {score.name} cannot use it: {described(error)}")
        return _failed(fault, score, trial)


def _failed(error: Exception, score: Score, trial: Trial) -> Attempt:
    try:
        blank = load(score.no_answer)(trial) if score.no_answer else None
        observations = [] if blank is None else list(load(score.measure)(blank, trial))
    except Exception as fault:
        raise MethodFailed(f"the score {score.name} failed: {described(fault)}") from fault
    return Attempt(observations, error=described(error), refused=isinstance(error, NotApplicable))
