"""Events on simulated histories."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from time import thread_time
from typing import Any, NamedTuple

import retiphy
from benchmarks.accuracy.scoring import Tally
from retiphy.core.data import Bundle, Event, Network, Wordlist
from retiphy.core.running.context import Context
from retiphy.core.running.replicates import replicate

# Seeds below this were looked at while `contact` was designed.
FIRST_HELD_OUT = 2000

_NONE = {"languages": 30, "contacts": 0}
_THREE = {"languages": 30, "contacts": 3, "contact_age": "any"}
_UNEVEN = {"synonyms": 0.12, "rate_shape": 0.8, "branch_sd": 0.5}
SCENARIOS: dict[str, dict[str, Any]] = {
    "none": _NONE,
    "none-synonyms-uneven": _NONE | _UNEVEN,
    "none-parallel": _NONE | {"parallel": 0.25},
    "none-few-synonyms": _NONE | {"synonyms": 0.02},
    "none-synonyms-parallel": _NONE | _UNEVEN | {"parallel": 0.25},
    "none-chain-gaps": _NONE | {"dialect_chain": 1, "gaps": 0.2},
    "one-in-12": _THREE | {"languages": 12, "contacts": 1},
    "three-in-30": _THREE,
    "three-recent": _THREE | {"contact_age": "recent"},
    "three-ancient": _THREE | {"contact_age": "ancient"},
    "three-synonyms-uneven": _THREE | _UNEVEN,
    "three-own-sets": _THREE | {"own_set": 1},
}


class Outcome(NamedTuple):
    reported: Sequence[Event] | None  # None if the method failed
    true: Sequence[Event]
    seconds: float


def score(
    methods: Sequence[str], scenario: str, seeds: range, context: Context
) -> Iterator[dict[str, object]]:
    """A method that fails on a data set is scored as having reported nothing there."""
    work = partial(_replicates, methods, SCENARIOS[scenario], seeds)
    replicates = replicate(work, len(seeds), context, scenario)
    for method, outcomes in zip(methods, zip(*replicates, strict=True), strict=True):
        tally = Tally()
        for outcome in outcomes:
            tally.add(outcome.reported or (), outcome.true)
        cost = {
            "Seconds": fmean(outcome.seconds for outcome in outcomes),
            "Failed": sum(outcome.reported is None for outcome in outcomes),
        }
        yield {"Scenario": scenario, "Method": method, **tally.figures(), **cost}


def _replicates(
    methods: Sequence[str], options: dict[str, Any], seeds: range, _: Context, batch: range
) -> list[list[Outcome]]:
    made = (retiphy.run("simulate", seed=seeds[number], **options).value for number in batch)
    return [[_outcome(method, bundle) for method in methods] for bundle in made]


def _outcome(method: str, bundle: Bundle) -> Outcome:
    start = thread_time()
    try:
        reported = retiphy.run(method, bundle[Wordlist], threads=1).value.events
    except retiphy.RetiphyError:
        reported = None
    return Outcome(reported, bundle[Network].events, thread_time() - start)
