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
    """How far two numbers may be apart and still be the same.

    Args:
        size: For distances, lengths, weights and table cells.
        share: For shares, which have no unit.

    >>> Tolerance(size=0.01).share
    1e-09
    """

    size: float = 1e-9
    share: float = 1e-9


def differences(expected: Data, found: Data, tolerance: Tolerance) -> Iterator[str]:
    """A sentence for each way in which two values differ in meaning.

    Args:
        expected, found: The values. A number that `expected` leaves out is not compared.
        tolerance: For their numbers.

    >>> list(differences(read("(A,B);"), read("(A,C);"), Tolerance()))
    ['missing: taxon B', 'unexpected: taxon C']
    """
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
    """A sentence for each event that is missing, unexpected or has other numbers.

    Args:
        expected, found: The events.
        tolerance: For their lengths and shares.

    >>> event = Event(("B",), (Parent(("A",)), Parent(("C",))))
    >>> list(event_differences((event,), (), Tolerance()))
    ['missing: event {B} from {A} and {C}']
    """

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
    """A sentence for each thing that one side has more often than the other.

    Args:
        expected, found: Counters of the things.
        name: Gives the words for one.

    >>> from collections import Counter
    >>> list(unmatched(Counter("AB"), Counter("A"), "taxon {}".format))
    ['missing: taxon B']
    """
    yield from (f"missing: {name(key)}" for key in expected - found)
    yield from (f"unexpected: {name(key)}" for key in found - expected)


def number_differences(
    what: str, expected: float | None, found: float | None, tolerance: float
) -> Iterator[str]:
    """A sentence if two numbers differ.

    Args:
        what: What they measure.
        expected, found: The numbers. Nothing is compared with an `expected` of None.
        tolerance: How far they may be apart.

    >>> list(number_differences("the length", 1, 1.5, 0.1))
    ['the length is 1.5, expected 1 (off by 0.5)']
    """
    if expected is None:
        return
    if found is None:
        yield f"{what} is absent, expected {expected:.9g}"
    elif not isclose(expected, found, rel_tol=0, abs_tol=tolerance):
        yield f"{what} is {found:.9g}, expected {expected:.9g} (off by {abs(found - expected):.2g})"


def braced(taxa: tuple[str, ...]) -> str:
    """A set of taxa in a sentence.

    Args:
        taxa: Their names.

    >>> braced(("Irish", "Manx"))
    '{Irish and Manx}'
    """
    return "{" + listing(taxa, "and") + "}"
