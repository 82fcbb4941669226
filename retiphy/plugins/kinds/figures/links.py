"""What a network has beyond its backbone: a link for each further parent."""

from dataclasses import dataclass, replace
from math import isnan

from retiphy import Event, Network
from retiphy.toolkit import overlap, present

_LEAST_PROMINENT, _MOST_PROMINENT, _PROMINENT_PER_TAXON = 8, 30, 0.3


@dataclass(frozen=True)
class Link:
    """From node to node; or, if it is `loose`, between the middles of the edges above them."""

    source: int
    target: int
    share: float | None
    event: Event | None = None
    number: int | None = None
    """The event's position in the network's events."""
    loose: bool = False
    minor: bool = False
    """One of the lesser links of a crowded network."""

    @property
    def support(self) -> float | None:
        return self.event.support if self.event else None

    @property
    def unsupported(self) -> bool:
        return self.event is not None and self.event.verdict == "unsupported"

    @property
    def both_ways(self) -> bool:
        return self.event is not None and self.event.directed is False

    @property
    def strength(self) -> float:
        """From 0 to 1: how much ink, and how much say in the order of the leaves, it deserves."""
        if self.unsupported or self.minor:
            return 0.15
        return 1.0 if self.support is None else min(1.0, 0.25 + 0.75 * self.support)


def has_equal_parents(network: Network) -> bool:
    """Whether nothing marks one parent as the line of descent, as in a network of clusters."""
    edges = [edge for node in network.reticulations for edge in network.incoming[node]]
    unmarked = all(isnan(edge.share) and not edge.length > 0 for edge in edges)
    return bool(edges) and unmarked and not any(event.words for event in network.events)


def links_of(network: Network, equal: bool) -> list[Link]:
    """Strongest first: the edges outside the backbone, and the events that have no edge.

    Where parents are `equal`, the edge that happens to be in the backbone is a link too.
    """
    clades = network.backbone_clusters()
    number_at = _events_by_node(network, clades)
    links = []
    for node in network.reticulations:
        number = number_at.get(node)
        event = None if number is None else network.events[number]
        for edge in network.incoming[node][0 if equal else 1 :]:
            links.append(Link(edge.parent, node, present(edge.share), event, number))
    placed = set(number_at.values())
    for number, event in enumerate(network.events):
        if number not in placed and event.node is None:
            recipient = network.mask(event.recipient)
            target = _closest(clades, recipient, 0)
            for taxa, share in event.parents[1:] or event.parents:
                source = _closest(clades, network.mask(taxa), recipient)
                links.append(Link(source, target, share, event, number, loose=True))
    links.sort(key=_importance, reverse=True)
    room = round(_PROMINENT_PER_TAXON * len(network.taxa))
    room = min(max(_LEAST_PROMINENT, room), _MOST_PROMINENT)
    if equal or len(links) <= 1.5 * room:
        return links
    return [replace(link, minor=rank >= room) for rank, link in enumerate(links)]


def _importance(link: Link) -> tuple[float, float, int]:
    return link.strength, link.share or 0, len(link.event.words) if link.event else 0


def _events_by_node(network: Network, clades: list[int]) -> dict[int, int]:
    """An event that names no node takes a free reticulation with its recipient, if there is one."""
    number_at = {e.node: number for number, e in enumerate(network.events) if e.node is not None}
    free = [node for node in network.reticulations if node not in number_at]
    for number, event in enumerate(network.events):
        if event.node is None:
            recipient = network.mask(event.recipient)
            for node in free:
                if node not in number_at and recipient in (clades[node], network.clusters[node]):
                    number_at[node] = number
                    break
    return number_at


def _closest(clades: list[int], wanted: int, ignored: int) -> int:
    return max(range(len(clades)), key=lambda node: overlap(clades[node] & ~ignored, wanted))
