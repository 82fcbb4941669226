"""Rooted networks."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isinf, isnan, nan
from typing import Any, Self

from retiphy.core.basics.errors import InvalidData
from retiphy.core.basics.wording import counted
from retiphy.core.data.base import Floats, present
from retiphy.core.data.events import Event, Parent
from retiphy.core.data.frames import new_frame
from retiphy.core.data.graph import (
    Edge,
    Graph,
    expected_distances,
    in_leaf_order,
    number_nodes,
)
from retiphy.core.data.masks import clade_masks
from retiphy.core.data.transfers import Transfer, add_transfers
from retiphy.core.data.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Network(Graph):
    """A rooted acyclic graph, with nodes numbered as in a `Tree`.

    Args:
        edges: The first edge into a node is its main one. The main edges form the backbone tree.
        events: By default, they are read off the graph.
        dated: Whether lengths are times.
        details: Whatever else the method reports about the whole, in values that JSON can hold.
        annotations: Columns about nodes, each from node to a value that JSON can hold.
        edge_annotations: Likewise, about the main edge above each node.

    >>> Network([Edge(2, 0), Edge(2, 1)], taxa=("A", "B"))
    <Network: 2 taxa, 0 events>
    >>> read("((A,(B)#H1),(#H1,C));").events[0].recipient
    ('B',)
    """

    kind = "network"
    edges: tuple[Edge, ...]
    events: tuple[Event, ...] = ()
    dated: bool = False
    details: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(edges=tuple(self.edges))
        leaves = len(self.taxa)
        if not leaves or any(not 0 <= edge.child < edge.parent for edge in self.edges):
            raise InvalidData("a network needs taxa, and each node before its parents")
        if self.root < leaves - 1 or not all(self.incoming[:-1]):
            raise InvalidData("a network must have one root")
        if any(self.children[:leaves]) or not all(self.children[leaves:]):
            raise InvalidData("the leaves of a network must be its taxa")
        if any(isinf(edge.length) or edge.share < 0 or edge.share > 1 for edge in self.edges):
            raise InvalidData("an edge has an infinite length, or a share outside 0 to 1")
        self._set(events=tuple(self.events or map(self._event_at, self.reticulations)))
        lineages = (taxa for event in self.events for taxa, _ in event.parents)
        named = set[str]().union(*(event.recipient for event in self.events), *lineages)
        if strays := named - self.position.keys():
            raise InvalidData(f"an event names {min(strays)!r}, which is not a taxon")

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Edge],
        leaves: Mapping[int, str],
        events: Iterable[Event] = (),
        like: Graph | None = None,
    ) -> Self:
        """From nodes numbered in any way. Those with none of the `leaves` below are dropped.

        The nodes keep the annotations that they have in `like`.
        """
        edges = list(edges)
        number = number_nodes(((edge.parent, edge.child) for edge in edges), list(leaves))
        kept = [
            Edge(number[edge.parent], number[edge.child], *map(float, edge[2:]))
            for edge in edges
            if edge.child in number
        ]
        moved: Mapping[Hashable, int] = dict(number.items())
        network = cls(
            tuple(sorted(kept, key=lambda edge: edge.child)),
            tuple(replace(event, node=moved.get(event.node)) for event in events),
            taxa=tuple(leaves.values()),
        )
        return network if like is None else network.annotated_like(like, number)

    @classmethod
    def from_tree(cls, tree: Tree, transfers: Iterable[Transfer] = ()) -> Self:
        """A tree with an edge for each transfer. Where they form a cycle, earlier ones win."""
        edges, events = add_transfers(tree, list(transfers))
        return cls.from_edges(edges, dict(enumerate(tree.taxa)), events, like=tree)

    @cached_property
    def root(self) -> int:
        """The last node."""
        return max((edge.parent for edge in self.edges), default=0)

    @cached_property
    def incoming(self) -> list[list[Edge]]:
        """For each node, the edges into it, the main one first."""
        incoming: list[list[Edge]] = [[] for _ in range(self.root + 1)]
        for edge in self.edges:
            incoming[edge.child].append(edge)
        return incoming

    @cached_property
    def children(self) -> list[list[int]]:
        """For each node, those just below it."""
        children: list[list[int]] = [[] for _ in range(self.root + 1)]
        for edge in self.edges:
            children[edge.parent].append(edge.child)
        return in_leaf_order(children)

    @cached_property
    def clusters(self) -> list[int]:
        """For each node, the leaves below it by any path, as a mask."""
        masks = [1 << node if node < len(self.taxa) else 0 for node in range(self.root + 1)]
        for edges in self.incoming:
            for edge in edges:
                masks[edge.parent] |= masks[edge.child]
        return masks

    def backbone_clusters(self) -> list[int]:
        """For each node, the leaves below it by main edges, as a mask."""
        main = [edges[0].parent if edges else -1 for edges in self.incoming]
        return clade_masks(main, [1 << leaf for leaf in range(len(self.taxa))])

    @property
    def reticulations(self) -> list[int]:
        """The nodes that have several parents."""
        return [node for node, edges in enumerate(self.incoming) if len(edges) > 1]

    def describe(self) -> str:
        return f"{super().describe()}, {counted(len(self.events), 'event')}"

    def backbone(self) -> Tree:
        """The tree of the main edges."""
        main = [edges[0] if edges else Edge(-1, self.root) for edges in self.incoming]
        parent, _, length, _, support = zip(*main, strict=True)
        leaves = dict(enumerate(self.taxa))
        return Tree.from_parents(parent, leaves, length, support, rooted=True).without_unary_nodes()

    def splits(self) -> dict[int, float]:
        """The backbone's splits, with their lengths."""
        return self.backbone().splits()

    def distances(self) -> Floats:
        """Path lengths averaged by the shares; parents without one divide the rest evenly."""
        absent = 1.0 if all(isnan(edge.length) for edge in self.edges) else 0.0
        incoming = {}
        for node, edges in enumerate(self.incoming[:-1]):
            known = [edge.share for edge in edges if not isnan(edge.share)]
            rest = (1 - sum(known)) / max(1, len(edges) - len(known))
            incoming[node] = [
                (parent, absent if isnan(length) else length, rest if isnan(share) else share)
                for parent, _, length, share, _ in edges
            ]
        return expected_distances(incoming, len(self.taxa))

    def to_frame(self) -> Any:
        """An event a row."""
        rows = [
            {
                "recipient": event.recipient,
                "donor": event.parents[-1].taxa,
                "share": event.parents[-1].share,
            }
            | event.to_dict()
            for event in self.events
        ]
        return new_frame(rows, columns=None if rows else ["recipient", "donor", "share"])

    def select(self, taxa: Sequence[str]) -> Self:
        """Pruned to these taxa. An event goes if its recipient does, or all but one parent."""
        leaves, kept = dict(zip(self.positions(taxa), taxa, strict=True)), set(taxa)
        events = []
        for event in self.events:
            recipient = tuple(kept.intersection(event.recipient))
            parents = tuple(Parent(tuple(kept.intersection(t)), s) for t, s in event.parents)
            lost = sum(
                bool(old.taxa) > bool(new.taxa)
                for old, new in zip(event.parents, parents, strict=True)
            )
            distinct = event.node is not None or event.words or len(dict(parents)) > 1
            if recipient and distinct and (not lost or len(parents) - lost > 1):
                events.append(replace(event, recipient=recipient, parents=parents))
        gone = {event.node for event in self.events} - {event.node for event in events}
        edges = [
            edge._replace(share=nan) if node in gone else edge
            for node, edges in enumerate(self.incoming)
            for edge in (edges[:1] if node in gone else edges)
        ]
        pruned = self.from_edges(edges, leaves, events, like=self)
        return replace(pruned, dated=self.dated, details=self.details, source=self.source)

    def _event_at(self, node: int) -> Event:
        recipient, parents = self.clusters[node], []
        for edge in self.incoming[node]:
            above = edge.parent
            # A parent that left no other descendants is known by its nearest relatives.
            while self.clusters[above] == recipient and self.incoming[above]:
                above = self.incoming[above][0].parent
            parents.append(
                Parent(self.names(self.clusters[above] & ~recipient), present(edge.share))
            )
        return Event(self.names(recipient), tuple(parents), node=node)
