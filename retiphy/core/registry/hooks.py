"""The hooks through which built-ins and third parties alike register what they offer."""

from collections.abc import Iterable

import pluggy

from retiphy.core.registry.contracts import Format, Kind, Method, Metric, WordDistance
from retiphy.core.registry.trials import Scenario, Score

hookspec = pluggy.HookspecMarker("retiphy")
hookimpl = pluggy.HookimplMarker("retiphy")


@hookspec
def retiphy_kinds() -> Iterable[Kind]:
    """Kinds of data, from raw observations to conclusions."""
    raise NotImplementedError


@hookspec
def retiphy_methods() -> Iterable[Method]:
    """Steps from one kind of data to another."""
    raise NotImplementedError


@hookspec
def retiphy_formats() -> Iterable[Format]:
    """Readers and writers."""
    raise NotImplementedError


@hookspec
def retiphy_metrics() -> Iterable[Metric]:
    """Distances between results."""
    raise NotImplementedError


@hookspec
def retiphy_word_distances() -> Iterable[WordDistance]:
    """Distances between words."""
    raise NotImplementedError


@hookspec
def retiphy_scenarios() -> Iterable[Scenario]:
    """Data sets with known answers, for benchmarks."""
    raise NotImplementedError


@hookspec
def retiphy_scores() -> Iterable[Score]:
    """Measures of how right a value is, for benchmarks."""
    raise NotImplementedError
