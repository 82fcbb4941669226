"""What a network has beyond its backbone: a link for each further parent."""

from collections.abc import Collection

from retiphy import Network
from retiphy.toolkit import overlap, present
from retiphy.toolkit.drawing.links import Link, ranked


def links_of(network: Network, equal: bool, hidden: Collection[int]) -> list[Link]:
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
            target = closest(clades, recipient)
            for taxa, share in event.parents[1:] or event.parents:
                source = closest(clades, network.mask(taxa), recipient) if taxa else None
                links.append(Link(source, target, share, event, number, loose=True))
    return ranked([link for link in links if link.number not in hidden], len(network.taxa), equal)


def closest(clades: list[int], wanted: int, ignored: int = 0) -> int:
    return max(range(len(clades)), key=lambda node: overlap(clades[node] & ~ignored, wanted))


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
