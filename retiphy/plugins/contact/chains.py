"""Dialect chains: groups of close relatives with so many contacts that none is an event."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from retiphy import Tree
from retiphy.plugins.contact.history import OUTSIDE, Contact
from retiphy.toolkit import members

# Varieties this close, in replacements a meaning, still share three words in five.
_CLOSE = 0.5
# A chain has this many links, whose supports sum to this much.
_FEWEST_LINKS, _LEAST_SUPPORT = 3, 1.5
_FAINTEST = 0.15


@dataclass(frozen=True)
class Chain:
    node: int
    # Strongest first.
    links: tuple[Contact, ...]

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


def find_chains(tree: Tree, contacts: Sequence[Contact]) -> list[Chain]:
    """Each is the smallest clade that holds the contacts within a group of close relatives."""
    depths, chains, pending = tree.depths(), [], [tree.root]
    inside = [one for one in contacts if one.donor != OUTSIDE and one.support > _FAINTEST]
    ends = {one: tree.clusters[one.recipient] | tree.clusters[one.donor] for one in inside}
    while pending:
        node = pending.pop()
        if 2 * (depths[list(members(tree.clusters[node]))].mean() - depths[node]) > _CLOSE:
            pending += tree.children[node]
            continue
        links = [one for one in inside if not ends[one] & ~tree.clusters[node]]
        if len(links) >= _FEWEST_LINKS and sum(link.support for link in links) >= _LEAST_SUPPORT:
            joined = (name for link in links for name in tree.names(ends[link]))
            links.sort(key=lambda link: (-round(link.support, 2), -link.share))
            chains.append(Chain(tree.common_ancestor(joined), tuple(links)))
    return chains
