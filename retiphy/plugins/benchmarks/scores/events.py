"""Reported events against true ones.

The truth is a network. An event of it with `directed=False` ran both ways. The trial's fact
"unscored" may list further events, whose report is neither right nor false.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from retiphy import Event, Network, Parent, Trial
from retiphy.plugins.benchmarks.answers import part, with_events
from retiphy.toolkit import jaccard


@dataclass
class Tally:
    true: int = 0
    found: int = 0
    false: int = 0
    share_errors: list[float] = field(default_factory=list)
    covered: list[bool] = field(default_factory=list)


def measure(network: Network, trial: Trial) -> Iterator[Tally]:
    yield tally(network.events, part(trial.truth, Network).events, trial.facts.get("unscored", ()))


def tally(
    reported: Sequence[Event], true: Sequence[Event], unscored: Sequence[Event] = ()
) -> Tally:
    """Each report can find one true event. A second report is false, unless that ran both ways."""
    counts, unused = Tally(len(true)), list(reported)
    for event in true:
        for report in unused:
            if donor := reported_donor(report, event):
                unused.remove(report)
                counts.found += 1
                _add_share(counts, report, donor, event)
                break
    excused = [*unscored, *(event for event in true if event.directed is False)]
    counts.false = sum(not any(reported_donor(r, event) for event in excused) for r in unused)
    return counts


def reported_donor(report: Event, true: Event) -> Parent | None:
    """The parent that is like the true donor, if the recipient too is like the true one."""
    ways = [true]
    if true.directed is False:
        ways.append(Event(true.parents[-1].taxa, (Parent(true.recipient),)))
    for way in ways:
        alike = [parent for parent in reversed(report.parents) if parent.is_like(way.parents[-1])]
        if alike and report.has_recipient_of(way):
            donor = way.parents[-1].taxa
            return max(alike, key=lambda parent: jaccard(parent.taxa, donor))
    return None


def _add_share(counts: Tally, report: Event, donor: Parent, true: Event) -> None:
    share = true.parents[-1].share
    if share is not None and donor.share is not None:
        counts.share_errors.append(abs(donor.share - share))
    if share is not None and report.interval:
        low, high = report.interval
        counts.covered.append(low <= (share if donor == report.parents[-1] else 1 - share) <= high)


def pooled(tallies: Iterable[Tally]) -> Tally:
    whole = Tally()
    for counts in tallies:
        whole = Tally(**{name: sum_ + vars(counts)[name] for name, sum_ in vars(whole).items()})
    return whole


def summarise(tallies: Sequence[Tally]) -> dict[str, float | None]:
    true, found, false, errors, covered = vars(pooled(tallies)).values()

    def ratio(some: float, whole: int) -> float | None:
        return some / whole if whole and true else None

    return {
        "false events": false / len(tallies),
        "precision": ratio(found, found + false),
        "recall": ratio(found, true),
        "F1": ratio(2 * found, found + false + true),
        "share error": ratio(sum(errors), len(errors)),
        "in interval": ratio(sum(covered), len(covered)),
    }


def no_events(trial: Trial) -> Network:
    return with_events(trial.data.taxa)
