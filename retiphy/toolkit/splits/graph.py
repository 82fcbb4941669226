"""The graph of a split system, with coordinates.

Every edge stands for one split, and all edges of a split are parallel and as long as its weight.
A shortest path between two taxa takes one edge of each split that separates them, and no other.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Bools, Floats, Ints, from_rows

MAX_BOXES = 20_000
"""A circular system with more boxes than this is drawn as an outline, unless told otherwise."""
_HULL_NODES = 3_000
_PATH_NODES, _PATH_STEPS = 20_000, 2_000_000
_GOLDEN = 0.6180339887


@dataclass(frozen=True)
class SplitGraph:
    """What `split_graph` gives. All edges of a split are parallel and as long as its weight.

    Args:
        coordinates: Each node's x and y, in units of split weight.
        edges: Pairs of nodes.
        edge_split: For each edge, the row of its split.
        taxon_node: For each taxon, its node. Taxa may share a node, or sit on an inner one.
        taxon_angle: For each taxon, the direction that leads away from the graph.
        boundary: Of an outline: its nodes, once around.
        omitted: Light splits that were left out because the graph would have been too large.

    >>> split_graph(SplitSystem([[0, 1, 1]], [1], taxa=("A", "B", "C"))).taxon_node.tolist()
    [0, 1, 1]
    """

    coordinates: Floats
    edges: Ints
    edge_split: Ints
    taxon_node: Ints
    taxon_angle: Floats
    boundary: tuple[int, ...] = ()
    omitted: tuple[int, ...] = ()

    @property
    def is_outline(self) -> bool:
        """Only the boundary is here, so paths may be longer than split distances."""
        return bool(self.boundary)


@dataclass(frozen=True)
class _Topology:
    """Edges as (near node, far node, split). Node 0 holds the cycle's first taxon."""

    edges: list[tuple[int, int, int]]
    taxon_node: list[int]
    omitted: tuple[int, ...] = ()
    boundary: tuple[int, ...] = ()


def lay_out_splits(
    sides: Bools, weights: Floats, cycle: Ints, outline: bool | None = None
) -> SplitGraph:
    """The equal-angle graph; planar if each split is an arc of `cycle`.

    `outline` asks for the boundary alone, which only a circular system has. By default it is
    chosen for large ones. Splits of weight zero or less get no edge.
    """
    taxa = len(cycle)
    far = sides[:, cycle] ^ sides[:, cycle[:1]]
    rows, weights = _distinct(far, weights)
    far = far[rows]
    is_arc = np.count_nonzero(far[:, 1:] & ~far[:, :-1], axis=1) == 1
    if is_arc.all():
        first = far.argmax(axis=1)
        last = first + far.sum(axis=1) - 1
        outline = _count_boxes(first, last, taxa) > MAX_BOXES if outline is None else outline
        topology = (_outline if outline else _sweep)(first, last, taxa)
    else:
        topology = _convex_hull(far, weights)
        if topology.omitted:
            topology = _geodesics(far) or topology
    angles = 2 * np.pi * np.arange(taxa) / taxa
    points = _place(topology.edges, weights * _directions(far, angles, is_arc))
    edges = np.array(topology.edges, np.int64).reshape(-1, 3)
    rank = np.argsort(cycle)
    return SplitGraph(
        coordinates=np.column_stack([points.real, points.imag]),
        edges=edges[:, :2],
        edge_split=rows[edges[:, 2]],
        taxon_node=np.array(topology.taxon_node, np.int64)[rank],
        taxon_angle=angles[rank],
        boundary=topology.boundary,
        omitted=tuple(sorted(rows[list(topology.omitted)].tolist())),
    )


def _distinct(far: Bools, weights: Floats) -> tuple[Ints, Floats]:
    """The first row of each split that has a length, and that length with its repeats added."""
    rows = np.flatnonzero((weights > 0) & far.any(axis=1))
    seen: dict[bytes, int] = {}
    firsts = np.array([seen.setdefault(far[row].tobytes(), row) for row in rows.tolist()], np.int64)
    distinct = np.unique(firsts)
    return distinct, np.bincount(firsts, weights[rows])[distinct].astype(np.float64)


def _directions(far: Bools, angles: Floats, is_arc: Bools) -> NDArray[np.complex128]:
    """A unit vector for each split, towards the middle of its far side."""
    spokes = np.exp(1j * angles)
    middle = np.angle(np.array([spokes[side].sum() for side in far], np.complex128))
    # Splits that are no arcs can share a middle, which would flatten their boxes.
    nudge = 0.8 * (np.cumsum(~is_arc) * _GOLDEN % 1 - 0.5)
    return np.asarray(np.exp(1j * (middle + nudge * ~is_arc)), np.complex128)


def _place(
    edges: list[tuple[int, int, int]], steps: NDArray[np.complex128]
) -> NDArray[np.complex128]:
    """Walk the graph from node 0, adding up the edges' vectors."""
    neighbours: dict[int, list[tuple[int, complex]]] = {0: []}
    vectors = steps.tolist()
    for near, far, split in edges:
        neighbours.setdefault(near, []).append((far, vectors[split]))
        neighbours.setdefault(far, []).append((near, -vectors[split]))
    points, pending = {0: 0j}, [0]
    while pending:
        node = pending.pop()
        for neighbour, vector in neighbours[node]:
            if neighbour not in points:
                points[neighbour] = points[node] + vector
                pending.append(neighbour)
    return np.array([points[node] for node in range(len(points))])


def _count_boxes(first: Ints, last: Ints, taxa: int) -> int:
    """The number of pairs of arcs that cross."""
    boxes = 0
    for end in range(taxa):
        passing = np.sort(first[(first <= end) & (last > end)])
        boxes += int((len(passing) - np.searchsorted(passing, first[last == end], "right")).sum())
    return boxes


def _sweep(first: Ints, last: Ints, taxa: int) -> _Topology:
    """Carry a shortest path from the first taxon once around the cycle.

    An arc joins the path's end at its first taxon. After its last, it trades places with each
    arc behind it, which closes one box each time, and drops off the end.
    """
    starting: list[list[int]] = [[] for _ in range(taxa)]
    ending: list[list[int]] = [[] for _ in range(taxa)]
    for split in np.lexsort((-last, first)).tolist():
        starting[first[split]].append(split)
        ending[last[split]].append(split)
    edges: list[tuple[int, int, int]] = []
    taxon_node, splits, path, nodes = [], [], [0], 1
    for taxon in range(taxa):
        for split in starting[taxon]:
            edges.append((path[-1], nodes, split))
            splits.append(split)
            path.append(nodes)
            nodes += 1
        taxon_node.append(path[-1])
        for split in reversed(ending[taxon]):
            start = splits.index(split)
            for place in range(start + 1, len(splits)):
                edges += [(path[place - 1], nodes, splits[place]), (nodes, path[place + 1], split)]
                path[place] = nodes
                nodes += 1
            del splits[start], path[-1]
    return _Topology(edges, taxon_node)


def _outline(first: Ints, last: Ints, taxa: int) -> _Topology:
    """Walk around the boundary of the sweep's graph, crossing each arc outwards and back."""
    starts = [(int(first[s]), 0, -int(last[s]), s) for s in range(len(first))]
    ends = [(int(last[s]), 2, -int(first[s]), -s) for s in range(len(first))]
    visits = [(taxon, 1, 0, 0) for taxon in range(taxa)]
    nodes, crossed = {0: 0}, 0
    edges: dict[tuple[int, int, int], None] = {}
    taxon_node, walk = [], [0]
    for _, step, _, split in sorted(starts + visits + ends):
        before = walk[-1]
        if step == 1:
            taxon_node.append(before)
            continue
        crossed ^= 1 << abs(split)
        after = nodes.setdefault(crossed, len(nodes))
        walk.append(after)
        edges[(before, after, split) if step == 0 else (after, before, -split)] = None
    return _Topology(list(edges), taxon_node, boundary=tuple(walk))


def _convex_hull(far: Bools, weights: Floats) -> _Topology:
    """The Buneman graph, heaviest split first, without those that would make it too large.

    A node is the set of splits on whose far side it lies. A new split doubles the nodes that are
    in the convex hull of both its sides.
    """
    budget = _HULL_NODES + 2 * len(far)
    order = np.argsort(-weights, kind="stable")
    far = far[order]
    nodes, kept, omitted = [0], 0, []
    for position, side in enumerate(far):
        hulls = []
        for members in (far[:, ~side], far[:, side]):
            always, never = from_rows(np.stack([members.all(axis=1), ~members.any(axis=1)]))
            fixed, wanted = always | never, always & kept
            hulls.append([node for node in nodes if node & fixed == wanted])
        size = len(hulls[0]) + len(hulls[1])
        if size > max(budget, len(nodes) + 1):
            omitted.append(int(order[position]))
        else:
            nodes = hulls[0] + [node | 1 << position for node in hulls[1]]
            kept |= 1 << position
    return _connect(nodes, [home & kept for home in from_rows(far.T)], order, tuple(omitted))


def _geodesics(far: Bools) -> _Topology | None:
    """One shortest path for each pair of taxa: polynomial where the Buneman graph is not."""
    sizes, taxa = far.sum(axis=1), far.shape[1]
    if (sizes * (taxa - sizes)).sum() > _PATH_STEPS:
        return None
    order = np.argsort(-sizes, kind="stable")
    homes = from_rows(far[order].T)
    nodes = dict.fromkeys(homes)
    for one, other in combinations(homes, 2):
        shared = one & other
        for node in (one, other):
            while node != shared:
                node ^= 1 << (node ^ shared).bit_length() - 1
                nodes[node] = None
        if len(nodes) > _PATH_NODES:
            return None
    return _connect(list(nodes), homes, order, ())


def _connect(
    nodes: list[int], homes: list[int], order: Ints, omitted: tuple[int, ...]
) -> _Topology:
    """Join the nodes that differ in one split."""
    number = {node: index for index, node in enumerate(nodes)}
    edges = []
    for node, index in number.items():
        rest = node
        while rest:
            position = rest.bit_length() - 1
            rest ^= 1 << position
            if (near := number.get(node ^ 1 << position)) is not None:
                edges.append((near, index, int(order[position])))
    return _Topology(edges, [number[home] for home in homes], omitted)
