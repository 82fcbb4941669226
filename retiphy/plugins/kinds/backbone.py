"""Drawing a network's events on a tree from elsewhere, and dating them by it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from retiphy import Event, Network, Parent, Transfer, Tree
from retiphy.toolkit import Floats, counted, listing, overlap
from retiphy.toolkit.tips import matching_tips

Note = Callable[[str], None]
# The latest and earliest time before the present.
Window = list[float]

# Tips this close to the deepest, as a fraction of its depth, count as living.
_LEVEL = 1e-3
_ROUNDING = 1e-6


def map_onto(network: Network, backbone: Tree, note: Note) -> Network:
    """The backbone, pruned to the network's taxa, with the network's events on its branches."""
    tips = matching_tips(network.taxa, backbone, note)
    # The backbone's support values are another study's, and would pass for this one's.
    pruned = backbone.select(list(tips.values()))
    tree = Tree(pruned.parent, pruned.length, rooted=True, taxa=tuple(tips))
    ages = None
    if (stated := _stated_ages(pruned)) is not None:
        ages, tree = stated, replace(tree, annotations=pruned.annotations)
    elif _is_dated(backbone):
        depths, kept = backbone.depths(), tree.depths()
        ages = depths.max() - depths[backbone.position[pruned.taxa[0]]] + kept[0] - kept
        ages[ages <= _LEVEL * depths.max()] = 0
    else:
        note("The backbone's branch lengths are not times, so the events have no dates.")
    placed, recipients = [], 0
    for event in _surviving(network.events, tips, note):
        placed.append(_Placed(event, tree, ages, recipients))
        recipients |= tree.mask(event.recipient)
    if inexact := _recipients(one.event for one in placed if not one.exact):
        note(
            f"The backbone lacks a clade of the events into {inexact}; "
            "each is drawn on the branch that matches best."
        )
    if apart := _recipients(one.event for one in placed if one.anachronistic):
        note(f"On the backbone, recipient and donor never coexisted for the events into {apart}.")

    mapped = Network.from_tree(tree, [transfer for one in placed for transfer in one.transfers])
    nodes = (event.node for event in mapped.events)
    events = []
    for one in placed:
        drawn = [node for node in [next(nodes) for _ in one.transfers] if node is not None]
        if drawn or not one.event.has_identical_parents:
            events.append(replace(one.event, node=drawn[0] if drawn else None))
    return replace(mapped, events=tuple(events), dated=ages is not None, details=network.details)


def _stated_ages(tree: Tree) -> Floats | None:
    """Those of its annotations, if they fit its lengths: a file may have means beside medians."""
    stated = tree.annotations.get("age", {})
    ages = np.array([stated.get(node, np.nan) for node in range(len(tree.parent))], float)
    if not np.allclose(ages + tree.depths(), ages[-1], rtol=_ROUNDING, atol=0):
        return None
    return np.where(ages > _ROUNDING * ages[-1], ages, 0.0)


def _is_dated(tree: Tree) -> bool:
    """Whether the living tips are level. Some may be ancient, but no more than two in three."""
    depths = tree.depths()[: len(tree.taxa)]
    living = np.count_nonzero(depths >= (1 - _LEVEL) * depths.max())
    return bool(tree.has_lengths and depths.max() > 0 and living >= max(2, len(depths) / 3))


def _surviving(events: Sequence[Event], tips: Mapping[str, str], note: Note) -> list[Event]:
    """The events, cut down to the matched taxa, that keep a recipient and a donor."""
    kept, lost = [], []
    for event in events:
        recipient = tuple(tips.keys() & event.recipient)
        first, *donors = (Parent(tuple(tips.keys() & taxa), share) for taxa, share in event.parents)
        # Pruning may leave nothing that tells a donor from the first parent.
        donors = [
            donor
            for donor, whole in zip(donors, event.parents[1:], strict=True)
            if donor.taxa
            and ({*donor.taxa} != {*first.taxa} or whole.taxa == event.parents[0].taxa)
        ]
        if recipient and donors:
            kept.append(replace(event, recipient=recipient, parents=(first, *donors)))
        else:
            lost.append(event)
    if lost:
        note(
            f"Left out {counted(len(lost), 'event')} whose recipient or donor is not in the "
            f"backbone: into {_recipients(lost)}."
        )
    return kept


def _recipients(events: Iterable[Event]) -> str:
    clades = sorted({event.recipient for event in events})
    return listing([" + ".join(taxa[:3]) + " + ..." * (len(taxa) > 3) for taxa in clades])


class _Placed:
    """An event on the tree. The recipient's own branch stands for its first parent.

    A method may name a clade without the recipients of `earlier` events, having set them aside.
    """

    def __init__(self, event: Event, tree: Tree, ages: Floats | None, earlier: int) -> None:
        self.tree, self.ages, self.earlier, self.exact = tree, ages, earlier, True
        taken = tree.mask(event.recipient)
        self.recipient = self._branch(taken, 0)
        first, *donors = event.parents
        if not first.taxa:
            relatives = tree.clusters[tree.parent[self.recipient]] & ~taken
            first, self.exact = Parent(tree.names(relatives), first.share), False
        branches = [(self._branch(tree.mask(p.taxa), taken), p) for p in (first, *donors)]
        # Where the tree makes one parent the recipient's sister, that is its line of descent.
        branches.sort(key=lambda pair: tree.parent[pair[0]] != tree.parent[self.recipient])
        self.transfers = [self._transfer(node, parent, event) for node, parent in branches[1:]]
        self.event = replace(event, parents=tuple(parent for _, parent in branches))
        self.anachronistic = False
        if ages is not None:
            window = self._window(*(node for node, _ in branches[1:]))
            each = [self._window(node) for node, _ in branches]
            self.anachronistic = window is None
            dates = {"window": window, "parent_windows": each}
            self.event = replace(self.event, details={**event.details, **dates})

    def _branch(self, taxa: int, ignored: int) -> int:
        """The node whose leaves are most like these taxa."""
        clusters = self.tree.clusters

        def likeness(node: int) -> tuple[float, int]:
            return overlap(clusters[node] & ~ignored, taxa), (clusters[node] & taxa).bit_count()

        node = max(range(len(clusters)), key=likeness)
        self.exact &= clusters[node] & ~ignored & (taxa | ~self.earlier) == taxa
        return node

    def _lifetime(self, node: int) -> tuple[float, float]:
        assert self.ages is not None
        above = node if node == self.tree.root else self.tree.parent[node]
        return float(self.ages[node]), float(self.ages[above])

    def _window(self, *donors: int) -> Window | None:
        """When these branches and the recipient's all existed."""
        ends, starts = zip(*map(self._lifetime, (self.recipient, *donors)), strict=True)
        latest, earliest = (float(f"{age:.10g}") for age in (max(ends), min(starts)))
        return [latest, earliest] if latest < earliest else None

    def _transfer(self, donor: int, parent: Parent, event: Event) -> Transfer:
        transfer = Transfer(self.recipient, donor, parent.share, support=event.support)
        if self.ages is None or not (window := self._window(donor)):
            return transfer
        recipient_at, donor_at = (
            float(np.interp(sum(window) / 2, self._lifetime(node), (0, 1)))
            for node in (self.recipient, donor)
        )
        return replace(transfer, recipient_at=recipient_at, donor_at=donor_at)
