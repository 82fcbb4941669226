"""One list of reticulations across the methods, each with a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from retiphy.core.basics.wording import counted, listing
from retiphy.core.comparison.outcomes import Outcome
from retiphy.core.data import Event, Network
from retiphy.core.data.events import Verdict, lineage, told_apart

# The customary bars for bootstrap support, and for a calibrated method's own probability.
ENOUGH_SUPPORT, ENOUGH_PROBABILITY = 0.7, 0.9
_EVENTS_TOLD = 6


@dataclass(frozen=True)
class Reticulation:
    """One contact in a comparison.

    Args:
        reports: The event as each method that found it reports it. The most trusted comes first.
        verdict: "supported", "untested" or "unsupported".

    >>> event = Event(("English",), (Parent(("Dutch",), 0.75), Parent(("French",), 0.25)))
    >>> print(Reticulation({"contact": event}, "supported"))
    English, from Dutch (75%) and French (25%)
    """

    reports: dict[str, Event]
    verdict: Verdict

    @property
    def event(self) -> Event:
        """The most trusted report."""
        return next(iter(self.reports.values()))

    def __str__(self) -> str:
        """Such as 'English, from Dutch (76%) and French (24%)'."""
        parents = [
            lineage(taxa) + ("" if share is None else f" ({share:.0%})")
            for taxa, share in told_apart(self.event.parents)
        ]
        doubt = ", or the other way round" if self.event.directed is False else ""
        return f"{lineage(self.event.recipient)}, from {listing(parents)}{doubt}"


def agree(outcomes: Sequence[Outcome]) -> list[Reticulation]:
    """The events that hold up first, then by how many methods found each."""
    rows: list[dict[str, Event]] = []
    for outcome in sorted(outcomes, key=lambda outcome: not outcome.method.calibrated):
        name = outcome.method.name
        for event in _events(outcome):
            open_rows = (row for row in rows if name not in row)
            row = next((r for r in open_rows if next(iter(r.values())).matches(event)), {})
            if not row:
                rows.append(row)
            row[name] = event
    tests = _tests(outcomes)
    found = [Reticulation(row, _verdict(row, tests)) for row in rows]
    order = get_args(Verdict)
    return sorted(found, key=lambda row: (order.index(row.verdict), -len(row.reports)))


def _verdict(reports: dict[str, Event], tests: list[str]) -> Verdict:
    """A calibrated method has the last word, since a bootstrap repeats any bias of its method."""
    if tests:
        own = (reports[name].support for name in tests if name in reports)
        holds = any(support is None or support >= ENOUGH_PROBABILITY for support in own)
        return "supported" if holds else "unsupported"
    if supports := [event.support for event in reports.values() if event.support is not None]:
        return "supported" if max(supports) >= ENOUGH_SUPPORT else "unsupported"
    return "untested"


def with_verdicts(outcome: Outcome, reticulations: Sequence[Reticulation]) -> Outcome:
    """Each event carries its verdict into the method's own files and figure."""
    if not outcome.result or not _events(outcome):
        return outcome
    verdict = {id(event): row.verdict for row in reticulations for event in row.reports.values()}
    events = tuple(replace(event, verdict=verdict[id(event)]) for event in _events(outcome))
    network = replace(outcome.result.value, events=events)
    return replace(outcome, result=replace(outcome.result, value=network))


def findings(outcomes: Sequence[Outcome], reticulations: Sequence[Reticulation]) -> Iterator[str]:
    supported, untested, unsupported = (
        [row for row in reticulations if row.verdict == verdict] for verdict in get_args(Verdict)
    )
    tests = _tests(outcomes)
    bar = (
        f"strong support from {listing(tests)}"
        if tests
        else f"{ENOUGH_SUPPORT:.0%} bootstrap support"
    )
    for row in supported[:_EVENTS_TOLD]:
        yield f"Supported: {row}; found by {listing(list(row.reports))}."
    if rest := len(supported[_EVENTS_TOLD:]):
        yield f"Also supported: {counted(rest, 'further event')}."
    if unsupported:
        yield f"Unsupported, for lacking {bar}: {_tally(unsupported)}."
    if untested:
        yield (
            f"Untested: {_tally(untested)}. These methods also report events where there was "
            "no contact; --bootstrap shows which are stable, if the input can be resampled."
        )
    if not reticulations and any(o.result and o.method.gives is Network for o in outcomes):
        yield "No method found a reticulation."


def _tally(rows: Sequence[Reticulation]) -> str:
    methods = dict.fromkeys(name for row in rows for name in row.reports)
    return f"{counted(len(rows), 'event')} reported by {listing(list(methods), 'or')}"


def _tests(outcomes: Sequence[Outcome]) -> list[str]:
    return [o.method.name for o in outcomes if o.result and o.method.calibrated]


def _events(outcome: Outcome) -> tuple[Event, ...]:
    value = outcome.result.value if outcome.result else None
    return value.events if isinstance(value, Network) else ()
