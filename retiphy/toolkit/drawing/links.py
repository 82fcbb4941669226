"""The links that a figure shows for a network's events, and its dialect chains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import NamedTuple

from retiphy import Event, Network
from retiphy.toolkit import ENOUGH_PROBABILITY, counted

__all__ = ["Link", "chains_of", "has_equal_parents", "hidden_events", "ranked"]

_LEAST_PROMINENT, _MOST_PROMINENT, _PROMINENT_PER_TAXON = 8, 30, 0.3


@dataclass(frozen=True)
class Link:
    """What one arrow stands for.

    Args:
        source, target: Its ends, as the layout numbers them. A donor outside the data is None.
        share: How much the source gave.
        event, number: The event, and its position among the network's events.
        loose: Its ends are the middles of the edges above these nodes.
        minor: It is one of the lesser links of a crowded network.

    >>> Link(0, 1, 0.25).strength
    1.0
    """

    source: int | None
    target: int
    share: float | None
    event: Event | None = None
    number: int | None = None
    loose: bool = False
    minor: bool = False

    @property
    def support(self) -> float | None:
        """That of its event."""
        return self.event.support if self.event else None

    @property
    def unsupported(self) -> bool:
        """Whether its event failed a test."""
        return self.event is not None and _is_unsupported(self.event)

    @property
    def both_ways(self) -> bool:
        """Whether its direction is unknown."""
        return self.event is not None and self.event.directed is False

    @property
    def strength(self) -> float:
        """From 0 to 1: how much ink, and how much say in the order of the leaves, it deserves."""
        if self.unsupported or self.minor:
            return 0.15
        return 1.0 if self.support is None else min(1.0, 0.25 + 0.75 * self.support)


class Tie(NamedTuple):
    """Two neighbours in a chain."""

    between: tuple[Sequence[str], Sequence[str]]
    share: float
    support: float


class Chain(NamedTuple):
    taxa: list[str]
    ties: list[Tie]


def has_equal_parents(network: Network) -> bool:
    """Whether nothing marks one parent as the line of descent, as in a network of clusters.

    Args:
        network: Any.

    >>> has_equal_parents(read("((A,(B)#H1),(#H1,C));"))
    True
    """
    edges = [edge for node in network.reticulations for edge in network.incoming[node]]
    unmarked = all(isnan(edge.share) and not edge.length > 0 for edge in edges)
    return bool(edges) and unmarked and not any(event.words for event in network.events)


def hidden_events(network: Network, show_all: bool, notes: list[str]) -> set[int]:
    """The positions of the unsupported events, unless the network has no others.

    Args:
        network: Any.
        show_all: Whether the user asked for them.
        notes: The figure's. One is added that counts them.

    >>> hidden_events(read("((A,(B)#H1),(#H1,C));"), False, [])
    set()
    """
    failed = {number for number, event in enumerate(network.events) if _is_unsupported(event)}
    if show_all or len(failed) in (0, len(network.events)):
        return set()
    notes.append(f"Not drawn: {counted(len(failed), 'unsupported event')} (see --unsupported).")
    return failed


def ranked(links: Sequence[Link], taxa: int, equal: bool) -> list[Link]:
    """Strongest first. Among very many, the weaker ones are marked as minor.

    Args:
        links: Those to be drawn.
        taxa: How many the figure has.
        equal: Whether parents are equal, so that no link can be spared.

    >>> [link.share for link in ranked([Link(0, 1, 0.1), Link(2, 3, 0.4)], 4, False)]
    [0.4, 0.1]
    """
    links = sorted(links, key=_importance, reverse=True)
    room = min(max(_LEAST_PROMINENT, round(_PROMINENT_PER_TAXON * taxa)), _MOST_PROMINENT)
    if equal or len(links) <= 1.5 * room:
        return links
    return [replace(link, minor=rank >= room) for rank, link in enumerate(links)]


def chains_of(network: Network) -> list[Chain]:
    """Each dialect chain's `taxa` and strongest `ties`, at most one for each of its taxa.

    Args:
        network: Its `details` may hold "chains".

    >>> chains_of(read("((A,(B)#H1),(#H1,C));"))
    []
    """
    chains = []
    for chain in network.details.get("chains", ()):
        # The network may have been pruned since.
        taxa = [taxon for taxon in chain["taxa"] if taxon in network.position]
        ties = []
        for link in chain["links"]:
            one, other = ([t for t in end if t in network.position] for end in link["between"])
            if one and other:
                ties.append(Tie((one, other), link["share"], link["support"]))
        ties.sort(key=lambda tie: -tie.share * tie.support)
        if len(taxa) > 1:
            chains.append(Chain(taxa, ties[: len(taxa)]))
    return chains


def _is_unsupported(event: Event) -> bool:
    """By a comparison's verdict or else by the method's own test, which gives a `strength`."""
    if event.verdict or not event.strength or event.support is None:
        return event.verdict == "unsupported"
    return event.support < ENOUGH_PROBABILITY


def _importance(link: Link) -> tuple[float, float, int]:
    return link.strength, link.share or 0, len(link.event.words) if link.event else 0
