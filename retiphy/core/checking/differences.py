"""How two values differ in what they mean, whatever their order or spelling in a file."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from math import isclose
from typing import TypeVar

from retiphy.core.basics.wording import listing
from retiphy.core.data import (
    Data,
    Event,
    Network,
    SplitSystem,
    Tree,
)
from retiphy.core.files.json import to_dict, to_json
from retiphy.core.registry.contracts import load
from retiphy.core.registry.installed import installed

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Tolerance:
    """For distances, lengths, weights and table cells; and for shares, which have no unit."""

    size: float = 1e-9
    share: float = 1e-9


def differences(expected: Data, found: Data, tolerance: Tolerance) -> Iterator[str]:
    """A sentence for each. A number that `expected` leaves out is not compared."""
    if isinstance(expected, Tree) and isinstance(found, Network):
        expected = Network.from_tree(expected)
    kinds = {type(expected), type(found)}
    if len(kinds) > 1 and kinds != {Tree, SplitSystem}:
        yield f"expected {expected.kind}, found {found.kind}"
    elif strays := list(unmatched(Counter(expected.taxa), Counter(found.taxa), "taxon {}".format)):
        yield from strays
    elif declared := installed().kind_of(type(expected)).differences:
        yield from load(declared)(expected.sorted(), found.sorted(), tolerance)
    else:
        wanted, got = to_dict(expected.sorted()), to_dict(found.sorted())
        yield from (
            f"`{key}` differs" for key in wanted if to_json(wanted[key]) != to_json(got.get(key))
        )


def event_differences(
    expected: tuple[Event, ...], found: tuple[Event, ...], tolerance: Tolerance
) -> Iterator[str]:
    def key(event: Event) -> tuple[tuple[str, ...], ...]:
        return event.recipient, *sorted(parent.taxa for parent in event.parents)

    def name(key: tuple[tuple[str, ...], ...]) -> str:
        return f"event {braced(key[0])} from {listing([braced(taxa) for taxa in key[1:]])}"

    yield from unmatched(Counter(map(key, expected)), Counter(map(key, found)), name)
    waiting = list(found)
    for event in expected:
        if other := next((other for other in waiting if key(other) == key(event)), None):
            waiting.remove(other)
            place = name(key(event))
            yield from number_differences(
                f"{place}: length", event.length, other.length, tolerance.size
            )
            for taxa, share in dict(event.parents).items():
                what = f"{place}: share of {braced(taxa)}"
                yield from number_differences(
                    what, share, dict(other.parents)[taxa], tolerance.share
                )


def unmatched(
    expected: Counter[Key], found: Counter[Key], name: Callable[[Key], str]
) -> Iterator[str]:
    yield from (f"missing: {name(key)}" for key in expected - found)
    yield from (f"unexpected: {name(key)}" for key in found - expected)


def number_differences(
    what: str, expected: float | None, found: float | None, tolerance: float
) -> Iterator[str]:
    if expected is None:
        return
    if found is None:
        yield f"{what} is absent, expected {expected:.9g}"
    elif not isclose(expected, found, rel_tol=0, abs_tol=tolerance):
        yield f"{what} is {found:.9g}, expected {expected:.9g} (off by {abs(found - expected):.2g})"


def braced(taxa: tuple[str, ...]) -> str:
    return "{" + listing(taxa, "and") + "}"
