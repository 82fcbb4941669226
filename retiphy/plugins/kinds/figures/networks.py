"""Rooted networks: the backbone tree, with arrows from donors to recipients."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan

import numpy as np

from retiphy import DrawOptions, Network
from retiphy.plugins.kinds.figures.chains import add_chains, tied_nodes
from retiphy.plugins.kinds.figures.curves import reach, route
from retiphy.plugins.kinds.figures.links import links_of
from retiphy.plugins.kinds.figures.rooted import ROWS_UP_TO, Frame
from retiphy.plugins.kinds.figures.skeleton import Skeleton
from retiphy.plugins.kinds.figures.timeline import add_timeline, has_ages
from retiphy.plugins.kinds.figures.trees import add_support
from retiphy.toolkit import Bools, Floats
from retiphy.toolkit.drawing import keys
from retiphy.toolkit.drawing.arrows import add_arrows
from retiphy.toolkit.drawing.lettering import name_size
from retiphy.toolkit.drawing.links import Link, has_equal_parents, hidden_events
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.scene import INK, Scene, line_pitch

_SHORTEST_VISIBLE = 0.02  # Of the tree's depth.
_CLEAR_OF_CROSSBAR = 9.0
_INNER_STEP = 0.6
_TIP_PER_LINK = 0.012  # Of the tree's depth.


def draw_network(network: Network, palette: Palette, options: DrawOptions) -> Scene:
    taxa, equal = len(network.taxa), has_equal_parents(network)
    main = [edges[0] for edges in network.incoming[:-1]]
    parent = [*(edge.parent for edge in main), -1]
    scene, omissions = Scene(), list[str]()
    # Where parents are equal, no edge can go without leaving a lineage in the air.
    hidden = hidden_events(network, options.unsupported or equal, omissions)
    links = links_of(network, equal, hidden)
    depth, crowded = _depths(network), any(link.minor for link in links)
    legible = network.dated or (not (equal or crowded) and _shows_ends(links, parent, depth))
    wanted = legible if options.lengths is None else options.lengths
    measured = wanted and any(edge.length > 0 for edge in main)
    dated = measured and network.dated
    if not measured:
        depth = _even_depths(parent) if crowded or hidden else _ranks(network)
        if not equal:
            _lengthen_tips(depth, parent, taxa, _TIP_PER_LINK * min(len(links), 30))
    skeleton = Skeleton(network.taxa, parent, depth, frozenset(network.reticulations * equal))
    pulls = [(link.source, link.target, link.strength) for link in links if link.source is not None]
    rows = skeleton.rows(pulls + tied_nodes(network))
    circular = options.layout == "circular" or (
        options.layout == "auto" and taxa > ROWS_UP_TO and not dated
    )
    size, roomy = name_size(taxa), min(32 if crowded else 24, 8 + 200 / taxa)
    pitch = max(line_pitch(network.taxa, size), 0 if circular else roomy)
    frame = Frame.fit(
        skeleton, rows, pitch, min(270 + 3 * taxa, 400) + min(3 * len(links), 70), circular
    )
    if not dated and not equal:
        frame = _off_the_crossbars(frame)
    frame, curves = route(frame, links, equal, sliding=not measured)
    frame.add_branches(scene, [INK] * len(parent), size / 9)
    frame.add_names(scene, palette, size, names_from := reach(frame, curves))
    add_chains(scene, frame, network, names_from)
    add_arrows(scene, links, curves, size, equal)
    scene.notes += omissions
    if options.support and not equal:
        support = np.array([*(edge.support for edge in main), np.nan])
        support[_passing(parent)] = np.nan
        add_support(scene, frame, support, size - 2, {}, _measure(network, support))
    if dated and has_ages(network) and not circular:
        add_timeline(scene, frame, network, size - 1)
    else:
        _add_scale(scene, frame, measured, dated, size - 1)
    if measured and any(edge.length < 0 for edge in main):
        scene.notes.append(keys.NEGATIVE_LENGTHS)
    return scene


def _measure(network: Network, support: Floats) -> str:
    """A bootstrap or another backbone puts its own support in place of concordance factors."""
    factors = [edge["factor"] for edge in network.details.get("concordance", ())]
    same = np.isclose(support[~np.isnan(support), None], factors, atol=1e-4).any(axis=1)
    return "concordance factors" if same.all() else "support"


def _add_scale(scene: Scene, frame: Frame, measured: bool, dated: bool, size: float) -> None:
    if dated and not frame.circular:
        origin = complex(frame.across.max(), scene.bounds()[1].imag + 6)
        span = (0.0, float(frame.skeleton.depth.max()))
        keys.add_axis(scene, origin, -frame.scale, span, "Time before the youngest taxon", size)
    elif measured:
        keys.add_scale_bar(scene, frame.scale)
    else:
        scene.notes.append("Branches are not to scale.")


def _depths(network: Network) -> Floats:
    depth = np.zeros(network.root + 1)
    for node in reversed(range(network.root)):
        main = network.incoming[node][0]
        depth[node] = depth[main.parent] + (main.length if main.length > 0 else 0)
    return depth


def _ranks(network: Network) -> Floats:
    """Leaves in line, no node before any of its parents, and arrows level where they can be."""
    height = np.zeros(network.root + 1)
    for node, edges in enumerate(network.incoming):
        step = 1.0 if node < len(network.taxa) else _INNER_STEP
        for place, edge in enumerate(edges):
            is_arrow = place and not isnan(edge.share)
            height[edge.parent] = max(height[edge.parent], height[node] + (0 if is_arrow else step))
    for node in reversed(network.reticulations):
        main, *others = network.incoming[node]
        if not isnan(main.share):
            level = min(height[main.parent] - _INNER_STEP, *(height[e.parent] for e in others))
            height[node] = max(height[node], level)
    return np.asarray(height[-1] - height)


def _even_depths(parent: list[int]) -> Floats:
    """Leaves in line, with the ends of arrows spread evenly along their branches.

    Giving each of many arrows a rank of its own would squeeze the tree out of the picture.
    """
    passing, height = _passing(parent), np.zeros(len(parent))
    for node, above in enumerate(parent[:-1]):
        step = 0 if passing[above] else 1 if height[node] else 2
        height[above] = max(height[above], height[node] + step)
    for branch in _branches(parent):
        low, high = height[[branch[0], branch[-1]]]
        height[branch] = np.linspace(low, max(high, low + 1), len(branch))
    return np.asarray(height[-1] - height)


def _lengthen_tips(depth: Floats, parent: list[int], taxa: int, share: float) -> None:
    """Most arrows end on the branches of leaves, so these get more room, and share it out."""
    depth[:taxa] += share * depth.max()
    for leaf, *places, _ in _branches(parent):
        if leaf < taxa and places:
            depth[places] = np.linspace(depth[leaf], depth[places[-1]], len(places) + 1)[1:]


def _passing(parent: list[int]) -> Bools:
    """The nodes that only mark a place on a branch."""
    return np.asarray(np.bincount(np.array(parent[:-1], np.int64), minlength=len(parent)) == 1)


def _branches(parent: list[int]) -> Iterator[list[int]]:
    """The nodes along each branch of the backbone, from its lower end to its upper."""
    passing = _passing(parent)
    for node in np.flatnonzero(~passing[:-1]).tolist():
        branch = [node, parent[node]]
        while passing[branch[-1]] and parent[branch[-1]] >= 0:
            branch.append(parent[branch[-1]])
        yield branch


def _shows_ends(links: list[Link], parent: list[int], depth: Floats) -> bool:
    """Whether every branch on which an arrow ends is long enough to be seen."""
    ends = {end for link in links for end in (link.source, link.target)}
    lengths = (depth[b[0]] - depth[b[-1]] for b in _branches(parent) if ends.intersection(b[:-1]))
    return all(length >= _SHORTEST_VISIBLE * depth.max() for length in lengths)


def _off_the_crossbars(frame: Frame) -> Frame:
    """Slide arrow ends a little along their branches, so that it is plain whose they are."""
    across = frame.across.copy()
    for low, *places, high in _branches(frame.skeleton.parent):
        margin = min(_CLEAR_OF_CROSSBAR, (across[low] - across[high]) / 3)
        across[places] = across[places].clip(across[high] + margin, across[low] - margin)
    return replace(frame, across=across)
