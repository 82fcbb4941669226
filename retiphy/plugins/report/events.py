"""What the report says about each reticulation, and about each dialect chain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from retiphy import Comparison, Event, Network, Reticulation, Wordlist
from retiphy.plugins.report.facts import doubts, facts
from retiphy.plugins.report.tables import Sheet
from retiphy.plugins.report.words import Lexicon, Row, Sides
from retiphy.toolkit import parts_of

_MOST_EVENTS = 300
# Rows of words bound the file's size: in all, for events that do not hold up, and for an
# event that no method gave a probability.
_ALL_ROWS, _DOUBTFUL_ROWS, _ROWS_IF_UNTESTED = 1_500, 500, 8


@dataclass(frozen=True)
class Evidence:
    reticulation: Reticulation
    sides: Sides
    sentence: str
    recipient: str
    parents: list[str]
    doubts: list[str]
    # For each method, the event's number in its network, as its figure's arrows are tagged.
    arrows: dict[str, int]
    facts: dict[str, dict[str, str]]
    # The method that named the concepts; None if they were picked here, as fitting the event.
    named_by: str | None
    # Those that the recipient has a word for, and the other named ones.
    concepts: list[str]
    unrecorded: list[str]
    rows: list[Row]

    @property
    def event(self) -> Event:
        return self.reticulation.event

    @property
    def verdict(self) -> str:
        return self.reticulation.verdict

    @property
    def loci(self) -> Sequence[str]:
        return [str(locus) for locus in self.event.details.get("loci", ())]

    @property
    def lineages(self) -> list[tuple[str, ...]]:
        return [self.event.recipient, *(parent.taxa for parent in self.event.parents)]


def wordlist_of(comparison: Comparison) -> Wordlist | None:
    return next((part for part in parts_of(comparison.data) if isinstance(part, Wordlist)), None)


def describe_events(comparison: Comparison) -> list[Evidence]:
    words, wording = wordlist_of(comparison), comparison.wording
    lexicon = None if words is None else Lexicon(words)
    numbers = {
        (name, _key(event)): number
        for name, network in _networks(comparison).items()
        for number, event in enumerate(network.events)
    }
    described, room = [], _ALL_ROWS
    for row in comparison.reticulations[:_MOST_EVENTS]:
        sides = _sides(row.event)
        named_by = next((name for name, event in row.reports.items() if event.words), None)
        naming = row.reports[named_by] if named_by else row.event
        concepts, rows = list(naming.words), []
        if lexicon:
            if row.verdict != "supported":
                room = min(room, _DOUBTFUL_ROWS)
            tested = row.verdict == "supported" or row.event.probability is not None
            most = room if tested else min(room, _ROWS_IF_UNTESTED)
            concepts = lexicon.recorded(concepts, sides.recipient)
            concepts = concepts if named_by else lexicon.fitting(sides)
            rows = lexicon.rows(concepts[:most], sides, naming.details.get("sources", {}))
            room -= len(rows)
        described.append(
            Evidence(
                row,
                sides,
                wording.sentence(row.event),
                wording.name(row.event.recipient),
                wording.parents(row.event),
                list(doubts(row, comparison)),
                {name: numbers[name, _key(event)] for name, event in row.reports.items()},
                {name: facts(event) for name, event in row.reports.items()},
                named_by,
                concepts,
                [concept for concept in naming.words if concept not in concepts],
                rows,
            )
        )
    return described


def chains(comparison: Comparison) -> list[dict[str, Any]]:
    """Each dialect chain, with its strongest links first."""
    return [
        {
            "method": name,
            "taxa": chain["taxa"],
            "links": sorted(chain["links"], key=lambda link: -(link.get("share") or 0)),
        }
        for name, network in _networks(comparison).items()
        for chain in network.details.get("chains", ())
    ]


def event_table(events: Sequence[Evidence], comparison: Comparison) -> Sheet:
    """In the same order as the events, so that a row's number is its event's."""
    rows = [
        {
            "Recipient": found.recipient,
            "Donor, or parents": "; ".join(found.parents[-1 if found.event.donor else 0 :]),
            "Share (%)": _percent(found.event.parents[-1].share),
            "Support (%)": _percent(found.event.probability),
            "Stability (%)": _percent(found.reticulation.stability),
            "Found by": ", ".join(found.arrows),
            "Doubts": "; ".join(
                [*["direction"] * (found.event.directed is False), *found.event.doubts]
            ),
            "Verdict": found.verdict,
        }
        for found in events
    ]
    cut = len(rows) < len(comparison.reticulations)
    return Sheet("Events", rows, f"The first {len(rows)}; summary.json has them all." * cut)


def _networks(comparison: Comparison) -> dict[str, Network]:
    return {n: r.value for n, r in comparison.results.items() if isinstance(r.value, Network)}


def _percent(fraction: float | None) -> int | None:
    return None if fraction is None else round(100 * fraction)


def _key(event: Event) -> tuple[object, ...]:
    return event.recipient, event.parents, event.node, event.words


def _sides(event: Event) -> Sides:
    """Where one parent's clade holds another's, the inner one keeps the taxa that they share."""
    givers = set(event.parents[-1].taxa)
    relatives = {taxon for parent in event.parents[:-1] for taxon in parent.taxa}
    if relatives < givers:
        givers -= relatives
    return Sides(event.recipient, tuple(sorted(givers)), tuple(sorted(relatives - givers)))
