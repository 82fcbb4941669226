"""What the report says about each reticulation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from retiphy import Comparison, Event, Network, Reticulation, Wordlist
from retiphy.plugins.report.tables import Sheet, as_text
from retiphy.plugins.report.words import Lexicon, Row, Sides
from retiphy.toolkit import lineage, parts_of, told_apart

_MOST_EVENTS = 400
# Rows of words: in all, which bounds the file's size, and for an event that does not hold up.
_ALL_ROWS, _ROWS_IF_DOUBTFUL = 2_500, 25


@dataclass(frozen=True)
class Evidence:
    reticulation: Reticulation
    sides: Sides
    # The donor's share; without one, no parent is known to be the donor.
    share: float | None
    directed: bool
    # For each method, the event's number in its network, as its figure's arrows are tagged.
    arrows: dict[str, int]
    facts: dict[str, dict[str, str]]
    # The method that named the concepts; None if they were picked here, as fitting the event.
    named_by: str | None
    concepts: list[str]
    rows: list[Row]

    @property
    def has_donor(self) -> bool:
        return self.share is not None or self.named_by is not None


def describe_events(comparison: Comparison) -> list[Evidence]:
    lists = (part for part in parts_of(comparison.data) if isinstance(part, Wordlist))
    lexicon = next(map(Lexicon, lists), None)
    numbers = {
        (name, _key(event)): number
        for name, result in comparison.results.items()
        if isinstance(result.value, Network)
        for number, event in enumerate(result.value.events)
    }
    described, room = [], _ALL_ROWS
    for row in comparison.reticulations[:_MOST_EVENTS]:
        sides, share = _sides(row.event)
        named_by = next((name for name, event in row.reports.items() if event.words), None)
        concepts = list(row.reports[named_by].words) if named_by else []
        if lexicon and not named_by:
            concepts = lexicon.fitting(sides)
        most = room if row.verdict == "supported" else min(room, _ROWS_IF_DOUBTFUL)
        rows = lexicon.rows(concepts[:most], sides) if lexicon else []
        room -= len(rows)
        directed = row.event.directed is not False
        arrows = {name: numbers[name, _key(event)] for name, event in row.reports.items()}
        facts = {name: _facts(event) for name, event in row.reports.items()}
        described.append(
            Evidence(row, sides, share, directed, arrows, facts, named_by, concepts, rows)
        )
    return described


def clade_name(taxa: Sequence[str], groups: Mapping[str, str]) -> str:
    """The name of the group, if these taxa are all of one."""
    group = groups.get(taxa[0]) if len(taxa) > 1 else None
    members = {taxon for taxon in groups if groups[taxon] == group}
    return group if group and members == set(taxa) else lineage(taxa)


def event_table(events: Sequence[Evidence], comparison: Comparison) -> Sheet:
    """In the same order as the events, so that a row's number is its event's."""
    rows = [
        {
            "Recipient": clade_name(row.event.recipient, comparison.groups),
            "Parents": "; ".join(
                clade_name(p.taxa, comparison.groups) for p in told_apart(row.event.parents)
            ),
            "Donor’s share (%)": _percent(share),
            "Support (%)": _percent(row.event.probability),
            "Stability (%)": _percent(row.stability),
            "Found by": ", ".join(row.reports),
            "Doubts": "; ".join(row.event.doubts) or None,
            "Verdict": row.verdict,
        }
        for row, share in ((event.reticulation, event.share) for event in events)
    ]
    cut = len(rows) < len(comparison.reticulations)
    return Sheet("Events", rows, f"The first {len(rows)}; summary.json has them all." * cut)


def _percent(fraction: float | None) -> int | None:
    return None if fraction is None else round(100 * fraction)


def _key(event: Event) -> tuple[object, ...]:
    return event.recipient, event.parents, event.node, event.words


def _sides(event: Event) -> tuple[Sides, float | None]:
    """Where one parent's clade holds another's, the inner one keeps the taxa that they share."""
    donor = event.parents[-1]
    givers = set(donor.taxa)
    relatives = {taxon for parent in event.parents if parent is not donor for taxon in parent.taxa}
    if relatives < givers:
        givers -= relatives
    sides = Sides(event.recipient, tuple(sorted(givers)), tuple(sorted(relatives - givers)))
    return sides, donor.share


def _facts(event: Event) -> dict[str, str]:
    facts = {"support": event.probability, "length": event.length, **event.facts, "verdict": None}
    for key in ("support", "stability", "stability_reversed", "recipient_support"):
        if facts.get(key) is not None:
            facts[key] = f"{facts[key]:.0%}"
    return {key.replace("_", " "): text for key, fact in facts.items() if (text := as_text(fact))}
