"""Trees."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from retiphy.core.basics.errors import InvalidData
from retiphy.core.data.base import Floats, Ints, frozen_array, no_numbers, optional_numbers
from retiphy.core.data.frames import new_frame
from retiphy.core.data.graph import Graph, in_leaf_order, number_nodes
from retiphy.core.data.masks import as_split, clade_masks


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Graph):
    """A tree. Leaves are nodes 0 to n - 1, and each node comes before its parent.

    Args:
        parent: Each node's. The root is last, and has -1.
        length, support: Of the edge above each node; NaN where absent.
        labels: The names of inner nodes.
        rooted: An unrooted tree still hangs from some node, which then means nothing.
        name: Its name in a set of trees.
        annotations: Columns about nodes, each from node to a value that JSON can hold.
        edge_annotations: Likewise, about the edge above each node.

    >>> to_newick(Tree([3, 3, 4, 4, -1], taxa=("A", "B", "C")))
    '((A,B),C);'
    """

    kind = "tree"
    parent: Ints
    length: Floats = field(default_factory=no_numbers)
    support: Floats = field(default_factory=no_numbers)
    labels: Mapping[int, str] = field(default_factory=dict)
    rooted: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        parent = frozen_array(self.parent, np.int64)
        size, leaves = parent.size, len(self.taxa)
        self._set(
            parent=parent,
            length=optional_numbers(self.length, size, "branch length"),
            support=optional_numbers(self.support, size, "support"),
        )
        if not 0 < leaves <= size or parent.ndim != 1 or parent[-1] != -1:
            raise InvalidData("a tree needs a node for each taxon, and its root last")
        if (parent[:-1] <= np.arange(size - 1)).any() or parent.max() >= size:
            raise InvalidData("each node of a tree must come before its parent")
        children = np.bincount(parent[:-1], minlength=size)
        if children[:leaves].any() or not children[leaves:].all():
            raise InvalidData("the leaves of a tree must be its taxa")

    @classmethod
    def trusted(cls, parent: Ints, length: Floats, taxa: tuple[str, ...]) -> Self:
        """An unrooted tree from arrays that are valid by construction: no copy and no checks."""
        tree, support = object.__new__(cls), np.full(len(parent), np.nan)
        parent.flags.writeable = length.flags.writeable = support.flags.writeable = False
        tree._set(taxa=taxa, parent=parent, length=length, support=support, labels={})
        tree._set(attributes={}, annotations={}, edge_annotations={})
        return tree

    @classmethod
    def from_parents(
        cls,
        parent: Sequence[int],
        leaves: Mapping[int, str],
        length: ArrayLike = (),
        support: ArrayLike = (),
        labels: Mapping[int, str] | None = None,
        *,
        rooted: bool = False,
        name: str = "",
    ) -> Self:
        """From nodes in any order. Those with none of the `leaves` below them are dropped."""
        number = _numbering(parent, leaves)
        old = list(number)
        return cls(
            np.array([number.get(parent[node], -1) for node in old]),
            optional_numbers(length, len(parent), "branch length")[old],
            optional_numbers(support, len(parent), "support")[old],
            {number[node]: text for node, text in (labels or {}).items() if node in number},
            rooted,
            name,
            taxa=tuple(leaves.values()),
        )

    @property
    def root(self) -> int:
        """The last node."""
        return len(self.parent) - 1

    @cached_property
    def has_lengths(self) -> bool:
        """Whether most edges have one. A cladogram may carry a few stray lengths."""
        return 2 * int(np.isnan(self.length[:-1]).sum()) < self.root

    @property
    def has_any_length(self) -> bool:
        """Whether any edge has a length."""
        return not np.isnan(self.length[:-1]).all()

    @property
    def spans(self) -> Floats:
        """Lengths to measure with: an absent one is 0, or 1 if all are absent."""
        spans = np.nan_to_num(self.length, nan=0.0 if self.has_any_length else 1.0)
        spans[-1] = 0
        return spans

    @cached_property
    def children(self) -> list[list[int]]:
        """For each node, those just below it."""
        children: list[list[int]] = [[] for _ in self.parent]
        for node, above in enumerate(self.parent[:-1].tolist()):
            children[above].append(node)
        return in_leaf_order(children)

    @cached_property
    def clusters(self) -> list[int]:
        """For each node, the leaves below it, as a mask."""
        return clade_masks(self.parent.tolist(), [1 << leaf for leaf in range(len(self.taxa))])

    def splits(self) -> dict[int, float]:
        """Each edge's split, as the mask of the side without taxon 0, with its length."""
        weights: dict[int, float] = {}
        for cluster, span in zip(self.clusters, self.spans.tolist(), strict=True):
            if mask := as_split(cluster, len(self.taxa)):
                weights[mask] = weights.get(mask, 0.0) + span
        return weights

    def depths(self) -> Floats:
        """Each node's distance from the root."""
        depth, parent = self.spans.tolist(), self.parent.tolist()
        for node in range(self.root - 1, -1, -1):
            depth[node] += depth[parent[node]]
        return np.array(depth)

    def leaf_ranges(self) -> tuple[Ints, Ints]:
        """With the leaves laid out in a row, where those below each node start and stop."""
        size = [0] * len(self.parent)
        for node, below in enumerate(self.children):
            size[node] = sum(size[child] for child in below) or 1
        start = [0] * len(size)
        for node in range(self.root, -1, -1):
            place = start[node]
            for child in self.children[node]:
                start[child] = place
                place += size[child]
        return np.array(start), np.add(start, size)

    def distances(self) -> Floats:
        """Path lengths between the taxa."""
        leaves, depth = len(self.taxa), self.depths()
        start, stop = self.leaf_ranges()
        # The depth at which two leaves meet, filled in blocks with the leaves in a row.
        meeting = np.empty((leaves, leaves))
        for node, above in enumerate(self.parent[:-1].tolist()):
            own, later = slice(start[node], stop[node]), slice(stop[node], stop[above])
            meeting[own, later] = meeting[later, own] = depth[above]
        paths = meeting[np.ix_(start[:leaves], start[:leaves])]
        np.fill_diagonal(paths, depth[:leaves])
        for leaf in range(leaves):
            paths[leaf] = (depth[leaf] + depth[:leaves]) - 2 * paths[leaf]
        return paths

    def common_ancestor(self, taxa: Iterable[str]) -> int:
        """The lowest node that has all these taxa below it."""
        mask = self.mask(taxa)
        return next(node for node, cluster in enumerate(self.clusters) if cluster & mask == mask)

    def to_frame(self) -> Any:
        """A node a row."""
        names = dict(self.labels) | dict(enumerate(self.taxa))
        frame = new_frame({"parent": self.parent, "length": self.length, "support": self.support})
        columns = {"name": names, **self.annotations, **self.edge_annotations}
        return frame.assign(
            **{name: list(map(of.get, frame.index)) for name, of in columns.items()}
        )

    def select(self, taxa: Sequence[str]) -> Self:
        """Pruned to these taxa, joining the edges on either side of a node left with one child."""
        leaves = dict(zip(self.positions(taxa), taxa, strict=True))
        return self.rebuilt(self.parent.tolist(), leaves=leaves).without_unary_nodes()

    def sorted(self) -> Self:
        return self.select(sorted(self.taxa))

    def without_unary_nodes(self) -> Self:
        """With the edges on either side of each node of one child joined."""
        unary = np.bincount(self.parent[:-1], minlength=len(self.parent)) == 1
        if not unary.any():
            return self
        parent, length, support = self.parent.tolist(), self.length.copy(), self.support.copy()
        edges = list(range(len(parent)))
        for node in range(self.root - 1, -1, -1):
            if unary[above := parent[node]]:
                parent[node], edges[above] = parent[above], node
                pair = length[[node, above]]
                length[node] = (
                    np.nan if parent[node] < 0 or np.isnan(pair).all() else np.nansum(pair)
                )
                if node >= len(self.taxa):
                    support[node] = np.fmax(support[node], support[above])
        for node in np.flatnonzero(unary).tolist():
            edges[node] = edges[edges[node]]
        return self.rebuilt(parent, length, support, edges=edges)

    def collapse(self, nodes: Iterable[int]) -> Self:
        """Without the edges above these inner nodes."""
        gone = {node for node in nodes if len(self.taxa) <= node < self.root}
        parent = self.parent.tolist()
        for node in range(self.root - 1, -1, -1):
            if parent[node] in gone:
                parent[node] = parent[parent[node]]
        return self.rebuilt(parent)

    def rebuilt(
        self,
        parent: Sequence[int],
        length: ArrayLike | None = None,
        support: ArrayLike | None = None,
        leaves: Mapping[int, str] | None = None,
        edges: Sequence[int] = (),
    ) -> Self:
        """This tree's nodes under other parents, numbered afresh.

        `edges` gives, for each old edge, the node that it now stands above, where edges move.
        """
        leaves = leaves or dict(enumerate(self.taxa))
        # A label such as 98.5/100 is about an edge.
        labels = {edges[v] if edges and "/" in text else v: text for v, text in self.labels.items()}
        tree = self.from_parents(
            parent,
            leaves,
            self.length if length is None else length,
            self.support if support is None else support,
            labels,
            rooted=self.rooted,
            name=self.name,
        )
        number = _numbering(parent, leaves) if self.annotations or self.edge_annotations else {}
        moved = {old: number[new] for old, new in enumerate(edges) if new in number}
        tree = tree.annotated_like(self, number, moved if edges else None)
        return tree.with_source(self.source) if self.source else tree


def _numbering(parent: Sequence[int], leaves: Iterable[int]) -> dict[int, int]:
    links = ((above, node) for node, above in enumerate(parent) if above >= 0)
    return number_nodes(links, list(leaves))
