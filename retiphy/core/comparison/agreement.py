"""One list of reticulations across the methods, each with a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from retiphy.core.comparison.outcomes import Outcome
from retiphy.core.comparison.sentences import Wording
from retiphy.core.data import Event, Network
from retiphy.core.data.events import Verdict

# The customary bar for a calibrated method's own probability.
ENOUGH_PROBABILITY = 0.9


@dataclass(frozen=True)
class Reticulation:
    """One contact in a comparison.

    Args:
        reports: The event as each method that found it reports it. The most trusted comes first.
        verdict: "supported", "untested" or "unsupported".

    >>> event = Event(("English",), (Parent(("Dutch",), 0.75), Parent(("French",), 0.25)))
    >>> print(Reticulation({"contact": event}, "supported"))
    English took about 25% of its ancestry from French
    """

    reports: dict[str, Event]
    verdict: Verdict

    @property
    def event(self) -> Event:
        """The most trusted report."""
        return next(iter(self.reports.values()))

    @property
    def stability(self) -> float | None:
        """The greatest that a bootstrap gave it. That is no test of it."""
        shares = [e.stability for e in self.reports.values() if e.stability is not None]
        return max(shares, default=None)

    def __str__(self) -> str:
        return Wording().sentence(self.event)


def agree(outcomes: Sequence[Outcome]) -> list[Reticulation]:
    """The events that hold up first, then by how many methods found each, then the stablest."""
    rows: list[dict[str, Event]] = []
    for outcome in sorted(outcomes, key=lambda outcome: not outcome.method.calibrated):
        name = outcome.method.name
        for event in _events(outcome):
            open_rows = (row for row in rows if name not in row)
            row = next((r for r in open_rows if next(iter(r.values())).matches(event)), {})
            if not row:
                rows.append(row)
            row[name] = event
    tests = [outcome for outcome in outcomes if outcome.result and outcome.method.calibrated]
    found = [Reticulation(row, _verdict(row, tests)) for row in rows]
    order = get_args(Verdict)
    return sorted(
        found, key=lambda row: (order.index(row.verdict), -len(row.reports), -(row.stability or 0))
    )


def _verdict(reports: dict[str, Event], tests: Sequence[Outcome]) -> Verdict:
    """Only a calibrated method gives one, since a bootstrap repeats any bias of its method."""
    own = [reports[test.method.name].support for test in tests if test.method.name in reports]
    if any(support is None or support >= ENOUGH_PROBABILITY for support in own):
        return "supported"
    recipient = next(iter(reports.values())).recipient
    return "unsupported" if own or any(test.covers(recipient) for test in tests) else "untested"


def with_verdicts(outcome: Outcome, reticulations: Sequence[Reticulation]) -> Outcome:
    """Each event carries its verdict into the method's own files and figure."""
    if not outcome.result or not _events(outcome):
        return outcome
    verdict = {id(event): row.verdict for row in reticulations for event in row.reports.values()}
    events = tuple(replace(event, verdict=verdict[id(event)]) for event in _events(outcome))
    network = replace(outcome.result.value, events=events)
    return replace(outcome, result=replace(outcome.result, value=network))


def _events(outcome: Outcome) -> tuple[Event, ...]:
    value = outcome.result.value if outcome.result else None
    return value.events if isinstance(value, Network) else ()
