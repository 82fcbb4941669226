"""What a method reports of an event, and what puts it in doubt, in a reader's words."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from retiphy import Comparison, Event, Reticulation
from retiphy.plugins.report.tables import as_text
from retiphy.toolkit import AUTOMATIC_COGNATES, listing


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def share_range(bounds: Sequence[float]) -> str:
    return " to ".join(f"{bound:.0%}" for bound in bounds)


def _window(ages: Sequence[float] | None) -> str:
    return " to ".join(as_text(float(age)) for age in ages or ()) or "never"


# In the order shown. Other facts follow under their own names.
_LABELLED: dict[str, tuple[str, Callable[[Any], str]]] = {
    "interval": ("Range of the donor’s share", share_range),
    "support": ("Support", percent),
    "strength": ("Evidence", str),
    "p_value": ("p, corrected for the search", "{:.2g}".format),
    "z": ("Standard errors from no event", "{:.1f}".format),
    "stability": ("Bootstrap replicates with it", percent),
    "recipient_support": ("Replicates with this recipient", percent),
    "window": ("Both lineages existed, in time before the present", _window),
    "score": ("The method’s score", as_text),
}
# These are said in the headline, the doubts or the evidence, or tell a reader nothing.
_TOLD_ELSEWHERE = {
    *("verdict", "directed", "both_ways", "share_is_least", "sources", "loci", "doubts", "rivals"),
    *("alternatives", "support_reversed", "stability_reversed", "round", "scope"),
}
_WORTH_A_DOUBT = 0.1


def facts(event: Event) -> dict[str, str]:
    known = {**event.facts, "support": event.probability}
    labelled = {
        label: show(known[key])
        for key, (label, show) in _LABELLED.items()
        if known.get(key) is not None or (key == "window" and key in known)
    }
    others = {
        key.replace("_", " ").capitalize(): as_text(fact)
        for key, fact in known.items()
        if key not in _LABELLED and key not in _TOLD_ELSEWHERE
    }
    return labelled | {label: text for label, text in others.items() if text}


def doubts(row: Reticulation, comparison: Comparison) -> Iterator[str]:
    event, name, things = row.event, comparison.wording.name, comparison.wording.terms.things
    if event.directed is False and not event.details.get("both_ways"):
        yield f"The data do not tell which way the {things} went."
    elif (back := event.details.get("support_reversed", 0)) >= _WORTH_A_DOUBT:
        yield f"The other direction has a support of {percent(back)}."
    if rivals := event.details.get("rivals"):
        told = [f"{name(rival['donor'])} into {name(rival['recipient'])}" for rival in rivals]
        yield f"Another reading fits about as well: {listing(told, 'or', most=3)}."
    if "window" in event.details and not event.details["window"]:
        yield "On the dated tree, donor and recipient never existed at the same time."
    yield from (f"{doubt[:1].upper()}{doubt[1:]}." for doubt in event.doubts)
    if AUTOMATIC_COGNATES in comparison[next(iter(row.reports))].findings:
        yield AUTOMATIC_COGNATES
