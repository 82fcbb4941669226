"""A network as a tree with contacts between its edges."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from math import nan
from typing import Any

from retiphy.core.data.events import Event, Parent
from retiphy.core.data.graph import Edge
from retiphy.core.data.tree import Tree


@dataclass(frozen=True)
class Transfer:
    """A contact between the edges above two nodes of a tree, for `Network.from_tree`.

    Args:
        recipient, donor: The two nodes.
        share: The donor's, from 0 to 1.
        recipient_at, donor_at: Where each end lies: a fraction of its edge, up from the node.
        support, words, details, interval, directed, strength: As in `Event`.

    >>> network = Network.from_tree(read("((A,B),(C,D));"), [Transfer(1, 2, share=0.2)])
    >>> network.events[0].donor
    Parent(taxa=('C',), share=0.2)
    """

    recipient: int
    donor: int
    share: float | None = None
    recipient_at: float = 0.4
    donor_at: float = 0.6
    support: float | None = None
    words: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    interval: tuple[float, float] | None = None
    directed: bool | None = None
    strength: str | None = None


def add_transfers(tree: Tree, transfers: list[Transfer]) -> tuple[list[Edge], list[Event]]:
    """The network's edges and events. The tree's nodes keep their numbers."""
    drawn = _acyclic(tree, transfers)
    edges = _subdivided(tree, transfers, drawn)
    shares = {}
    for index in drawn:
        share = transfers[index].share
        _, recipient = _ends(tree, index)
        shares[recipient] = nan if share is None else share
    edges = [edge._replace(share=1 - shares.get(edge.child, nan)) for edge in edges]
    for index in drawn:
        donor, recipient = _ends(tree, index)
        edges.append(Edge(donor, recipient, 0.0 if tree.has_any_length else nan, shares[recipient]))
    events = [
        _event(tree, transfer, _ends(tree, index)[1] if index in drawn else None)
        for index, transfer in enumerate(transfers)
    ]
    return edges, events


def _ends(tree: Tree, index: int) -> tuple[int, int]:
    """The new nodes at a transfer's donor and recipient."""
    return len(tree.parent) + 2 * index, len(tree.parent) + 2 * index + 1


def _subdivided(tree: Tree, transfers: list[Transfer], chosen: list[int]) -> list[Edge]:
    """The tree's edges, cut at the ends of the chosen transfers."""
    cuts: dict[int, list[tuple[float, int]]] = {}
    for index in chosen:
        transfer, (donor, recipient) = transfers[index], _ends(tree, index)
        cuts.setdefault(transfer.donor, []).append((transfer.donor_at, donor))
        cuts.setdefault(transfer.recipient, []).append((transfer.recipient_at, recipient))
    edges = []
    for node, above in enumerate(tree.parent.tolist()):
        length = tree.spans[node] if above < 0 and tree.has_any_length else tree.length[node]
        lower, height, support = node, 0.0, tree.support[node]
        for fraction, upper in [*sorted(cuts.get(node, ())), (1.0, above)]:
            if upper >= 0:
                edges.append(Edge(upper, lower, length * (fraction - height), nan, support))
            lower, height, support = upper, fraction, nan
    return edges


def _acyclic(tree: Tree, transfers: list[Transfer]) -> list[int]:
    """The transfers that can be edges, taken in turn."""
    parents: dict[int, list[int]] = {}
    for edge in _subdivided(tree, transfers, list(range(len(transfers)))):
        parents[edge.child] = [edge.parent]
    drawn = []
    for index, transfer in enumerate(transfers):
        donor, recipient = _ends(tree, index)
        ancestors, frontier = {donor}, [donor]
        while frontier:
            fresh = set(parents.get(frontier.pop(), ())) - ancestors
            ancestors |= fresh
            frontier += fresh
        if recipient not in ancestors and transfer.recipient != tree.root:
            parents[recipient].append(donor)
            drawn.append(index)
    return drawn


def _event(tree: Tree, transfer: Transfer, node: int | None) -> Event:
    recipient, share = tree.clusters[transfer.recipient], transfer.share
    relatives = tree.clusters[tree.parent[transfer.recipient]] & ~recipient
    return Event(
        tree.names(recipient),
        (
            Parent(tree.names(relatives), None if share is None else 1 - share),
            Parent(tree.names(tree.clusters[transfer.donor] & ~recipient), share),
        ),
        support=transfer.support,
        words=transfer.words,
        details=transfer.details,
        node=node,
        interval=transfer.interval,
        directed=transfer.directed,
        strength=transfer.strength,
    )
