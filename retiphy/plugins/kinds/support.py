"""The bootstrap support of splits and events."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from retiphy import Event, Network, Parent, SplitSystem, Tree
from retiphy.toolkit import Ints, as_split

Supported = Tree | SplitSystem | Network

_OTHER_PARENTS_SHOWN = 5


class Replicate(NamedTuple):
    """What is kept of one: which of the original's splits it has, and its own events."""

    found: Ints
    events: tuple[Event, ...]


class Support:
    def __init__(self, value: Supported) -> None:
        self.value, self.splits = value, list(value.splits())
        everyone = (1 << len(value.taxa)) - 1
        # The number of each of the original's splits, under the mask of either side.
        self.number = {
            side: index
            for index, mask in enumerate(self.splits)
            for side in (mask, everyone ^ mask)
        }

    def observe(self, value: Supported) -> Replicate:
        sides = value.clusters if isinstance(value, Tree) else value.splits()
        found = set(map(self.number.get, sides)) - {None}
        return Replicate(np.fromiter(found, np.int64), getattr(value, "events", ()))

    def summarise(self, done: list[Replicate]) -> Supported:
        tally = np.bincount(np.concatenate([one.found for one in done]), minlength=len(self.splits))
        frequency = dict(zip(self.splits, (tally / len(done)).tolist(), strict=True))
        return _with_support(self.value, frequency, [one.events for one in done])


def _with_support(
    value: Supported, frequency: dict[int, float], events: list[tuple[Event, ...]]
) -> Supported:
    def support(clusters: list[int]) -> Iterator[float]:
        """A leaf's edge, or the root's, is in every tree and has no support to speak of."""
        size = len(value.taxa)
        for cluster in clusters:
            inner = 1 < cluster.bit_count() < size - 1
            yield frequency[as_split(cluster, size)] if inner else np.nan

    if isinstance(value, SplitSystem):
        return replace(value, support=np.array([frequency[mask] for mask in value.masks]))
    if isinstance(value, Tree):
        return replace(value, support=np.array(list(support(value.clusters))))
    of_node = list(support(value.backbone_clusters()))
    return replace(
        value,
        edges=tuple(
            edge._replace(support=of_node[edge.child])
            if edge is value.incoming[edge.child][0] and len(value.incoming[edge.child]) == 1
            else edge
            for edge in value.edges
        ),
        events=tuple(_event_support(event, events) for event in value.events),
    )


def _event_support(event: Event, replicates: list[tuple[Event, ...]]) -> Event:
    matched = reticulate = turned = 0
    others: Counter[tuple[str, ...]] = Counter()
    for events in replicates:
        alike = [other for other in events if event.has_recipient_of(other)]
        reticulate += bool(alike)
        matched += any(map(event.matches, alike))
        turned += not any(map(event.matches, alike)) and any(_reverses(e, event) for e in events)
        parents = {parent for other in alike for parent in other.parents}
        others.update({new.taxa for new in parents if not any(map(new.is_like, event.parents))})
    ranked = sorted(others.items(), key=lambda item: (-item[1], item[0]))[:_OTHER_PARENTS_SHOWN]
    stability = matched / len(replicates)
    details = {
        "stability": stability,
        "stability_reversed": turned / len(replicates),
        "recipient_support": reticulate / len(replicates),
        "other_parents": [
            {"taxa": list(taxa), "frequency": times / len(replicates)} for taxa, times in ranked
        ],
    }
    support = event.support if event.strength else stability
    return replace(event, support=support, details={**event.details, **details})


def _reverses(one: Event, other: Event) -> bool:
    """Whether each one's recipient is a parent in the other."""
    return not one.has_recipient_of(other) and all(
        any(map(Parent(first.recipient).is_like, second.parents))
        for first, second in ((one, other), (other, one))
    )
