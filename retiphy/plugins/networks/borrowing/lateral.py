"""The language tree, and the network that the links of single words add up to on it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import fsum
from typing import Any, NamedTuple

import numpy as np

from retiphy import Context, Data, InputError, Network, Transfer, Tree
from retiphy.plugins.networks.borrowing.options import (
    ALL_EDGES_UP_TO,
    STRONGEST_EDGES,
    LateralOptions,
)
from retiphy.toolkit import counted
from retiphy.toolkit.rooting import rooted
from retiphy.toolkit.tips import matching_tips


class Link(NamedTuple):
    """A word that passed between the branches above two nodes of the language tree."""

    recipient: int
    donor: int
    word: str


def language_tree(data: Data, context: Context) -> Tree:
    """The user's backbone, on the taxa that it shares with the data; else the data's NJ tree."""
    if context.backbone:
        tips = matching_tips(data.taxa, context.backbone, context.note)
        return replace(context.backbone.select(list(tips.values())), taxa=tuple(tips), rooted=True)
    root = "the outgroup" if context.outgroup else "its midpoint (see --outgroup)"
    context.note(
        f"The language tree is the data's own NJ tree, rooted at {root}. Its errors look like "
        "borrowing; --backbone gives another."
    )
    return without_branches(rooted(context.run("nj", data, negative="zero"), context.outgroup), 0)


def without_branches(tree: Tree, longest: float) -> Tree:
    """The tree without its inner branches of up to this length."""
    spans = tree.spans
    short = np.flatnonzero(spans <= longest + 1e-9 * spans.max())
    inner = short[(short >= len(tree.taxa)) & (short < tree.root)]
    return tree.collapse(inner.tolist()) if len(inner) else tree


def lateral_network(
    tree: Tree,
    links: Iterable[Link],
    options: LateralOptions,
    context: Context,
    details: Mapping[str, Any],
    *,
    shares_of: int | None,
    weights: Mapping[str, float] | None = None,
) -> Network:
    """An edge for the words between each two branches, the strongest first.

    An edge's share is its words out of `shares_of`. Links without that have no direction either.
    A word counts once, unless it has `weights`.
    """
    edges = _summed(tree, links, options, context, directed=shares_of is not None)
    counts = {ends: fsum((weights or {}).get(w, 1) for w in words) for ends, words in edges.items()}
    strong = [ends for ends in edges if counts[ends] >= options.min_words]
    strong.sort(key=lambda ends: (-counts[ends], ends))
    most = options.max_edges or (STRONGEST_EDGES if len(strong) > ALL_EDGES_UP_TO else len(strong))
    if len(strong) > most:
        context.note(
            f"Of {len(strong):,} edges, only the {most:,} with the most words are kept "
            "(see --max-edges)."
        )
    transfers = []
    for ends in strong[:most]:
        words = tuple(sorted(edges[ends]))
        share = counts[ends] / shares_of if shares_of else None
        about = {"word count": len(words), "directed": shares_of is not None}
        transfers.append(Transfer(*ends, share, words=words, details=about))
    network = replace(Network.from_tree(tree, transfers), details=details)
    if undrawn := sum(event.node is None for event in network.events):
        context.note(
            f"The graph leaves out {counted(undrawn, 'event')} that would make a lineage its own "
            "ancestor; the list of events has them."
        )
    return network


def _summed(
    tree: Tree, links: Iterable[Link], options: LateralOptions, context: Context, directed: bool
) -> dict[tuple[int, int], set[str]]:
    if options.between == "groups" and not context.groups:
        raise InputError("--between groups needs --groups")
    groups = {} if options.between == "languages" else context.groups
    group, top = _groups_of_nodes(tree, groups)
    edges: dict[tuple[int, int], set[str]] = {}
    for recipient, donor, word in links:
        if group[recipient] is not None and group[recipient] == group[donor]:
            continue
        ends = top[recipient], top[donor]
        if not directed:
            ends = min(ends, ends[::-1], key=lambda way: (tree.clusters[way[0]].bit_count(), way))
        edges.setdefault(ends, set()).add(word)
    return edges


def _groups_of_nodes(tree: Tree, groups: Mapping[str, str]) -> tuple[list[str | None], list[int]]:
    """For each node, the one group of all its leaves, and its highest ancestor within that."""
    group = [groups.get(name) for name in tree.taxa]
    for children in tree.children[len(tree.taxa) :]:
        below = {group[child] for child in children}
        group.append(below.pop() if len(below) == 1 else None)
    top = list(range(len(group)))
    for node in reversed(range(tree.root)):
        if group[above := tree.parent[node]] is not None:
            top[node] = top[above]
    return group, top
