"""Dialect chains: groups of close relatives with so many contacts that none is an event."""

from dataclasses import dataclass
from typing import Any

from retiphy import Tree
from retiphy.plugins.contact.history import OUTSIDE, Contact, History
from retiphy.toolkit import ENOUGH_PROBABILITY, members

# Varieties this close, in replacements a meaning, still share about half of their words.
_CLOSE = 0.8
# The sampled histories have this many contacts within a chain, though seldom the same ones.
_FEWEST_CONTACTS = 4


@dataclass(frozen=True)
class Chain:
    node: int
    # Strongest first.
    links: tuple[Contact, ...]

    def absorbs(self, contact: Contact, tree: Tree) -> bool:
        """Within a chain, only a supported contact is an event."""
        return contact.support < ENOUGH_PROBABILITY and _is_within(contact, self.node, tree)

    def to_dict(self, tree: Tree) -> dict[str, Any]:
        def names(node: int) -> list[str]:
            return list(tree.names(tree.clusters[node]))

        links = [
            {
                "between": [names(link.recipient), names(link.donor)],
                "share": round(link.share, 4),
                "support": round(link.support, 4),
            }
            for link in self.links
        ]
        return {"taxa": names(self.node), "links": links}


def find_chains(history: History) -> list[Chain]:
    """Each is the smallest clade that holds most of the contacts in a group of close relatives."""
    tree, crowd = history.tree, history.crowd
    depths, chains, pending = tree.depths(), [], [tree.root]
    while pending:
        node = pending.pop()
        if crowd[node] < _FEWEST_CONTACTS:
            continue
        span = 2 * (depths[list(members(tree.clusters[node]))].mean() - depths[node])
        if span > _CLOSE or crowd[tree.children[node]].max() > 0.9 * crowd[node]:
            pending += tree.children[node]
        elif links := [one for one in history.contacts if _is_within(one, node, tree)]:
            links.sort(key=lambda link: (-round(link.support, 2), -link.share))
            chains.append(Chain(node, tuple(links)))
    return chains


def _is_within(contact: Contact, node: int, tree: Tree) -> bool:
    ends = tree.clusters[contact.recipient] | tree.clusters[contact.donor]
    return contact.donor != OUTSIDE and not ends & ~tree.clusters[node]
