"""Whether runs on one input with different seeds report the same events."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from retiphy import Event, Network, Trial

FIRM, CONFIRMED = 0.9, 0.8


def measure(network: Network, trial: Trial) -> Iterator[tuple[Event, ...]]:
    yield network.events


def summarise(runs: Sequence[tuple[Event, ...]]) -> dict[str, float | None]:
    """A firm event is confirmed if every other run gives it nearly as much support."""
    firm = [
        min(_support_in(other, event) for other in (*runs[:place], *runs[place + 1 :]))
        for place, run in enumerate(runs)
        for event in run
        if len(runs) > 1 and _support(event) >= FIRM
    ]
    again = [_support_in(other, e) > 0 for run, other in permutations(runs, 2) for e in run]
    return {
        "events": sum(map(len, runs)) / len(runs),
        "found again": sum(again) / len(again) if again else None,
        "firm events": sum(_support(event) >= FIRM for run in runs for event in run) / len(runs),
        "confirmed": sum(least >= CONFIRMED for least in firm) / len(firm) if firm else None,
        "least support": min(firm, default=None),
    }


def _support(event: Event) -> float:
    return 1.0 if event.support is None else event.support


def _support_in(run: Sequence[Event], event: Event) -> float:
    return max((_support(other) for other in run if _same(event, other)), default=0.0)


def _same(first: Event, second: Event) -> bool:
    """An event whose direction is open may be told either way round."""
    if first.matches(second):
        return True
    ends = {first.recipient, first.parents[-1].taxa}, {second.recipient, second.parents[-1].taxa}
    return False in (first.directed, second.directed) and ends[0] == ends[1]
