"""The tree under a rooted figure, and the order of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retiphy.toolkit import Floats

_STUB_HEIGHT = 0.4
_PASSES = 6


@dataclass(frozen=True)
class Skeleton:
    """Nodes numbered as in a `Tree`, at a `depth` each.

    In a network, a node whose children all hang from other parents is a stub: it ends a branch
    without being a taxon.
    """

    taxa: Sequence[str]
    parent: list[int]
    depth: Floats
    detached: frozenset[int] = frozenset()
    """Nodes that have their rows beside their parent's other children, but no branch from it."""

    @cached_property
    def heights(self) -> list[float]:
        """How many rows each node's subtree takes."""
        heights = [1.0] * len(self.taxa) + [0.0] * (len(self.parent) - len(self.taxa))
        for node, above in enumerate(self.parent[:-1]):
            heights[node] = heights[node] or _STUB_HEIGHT
            heights[above] += heights[node]
        return heights

    def ladder(self) -> list[list[int]]:
        """Each node's children, the smaller clades first, and like ones by name."""
        children: list[list[int]] = [[] for _ in self.parent]
        first_name = [*self.taxa, *[""] * (len(self.parent) - len(self.taxa))]
        for node, above in enumerate(self.parent):
            if below := children[node]:
                below.sort(key=lambda child: (self.heights[child], first_name[child]))
                first_name[node] = first_name[below[0]]
            if above >= 0:
                children[above].append(node)
        return children

    def tops(self, children: list[list[int]]) -> list[float]:
        """Where each node's rows begin."""
        tops = [0.0] * len(self.parent)
        for node in reversed(range(len(tops))):
            top = tops[node]
            for child in children[node]:
                tops[child] = top
                top += self.heights[child]
        return tops

    def rows(self, links: Sequence[tuple[int, int, float]] = ()) -> Floats:
        """Each node's place down the page, keeping weighted `links` between nodes short."""
        children = self.ladder()
        if links:
            _Untangler(self, children, links).run()
        rows = [
            top + height / 2 for top, height in zip(self.tops(children), self.heights, strict=True)
        ]
        for node, below in enumerate(children):
            if held := [child for child in below if child not in self.detached] or below:
                rows[node] = (rows[held[0]] + rows[held[-1]]) / 2
        return np.array(rows)


class _Untangler:
    """Swaps sisters and mirrors clades for as long as that shortens the links.

    A link crosses about one branch for each row that it spans, so this is what keeps crossings few.
    """

    def __init__(
        self, skeleton: Skeleton, children: list[list[int]], links: Sequence[tuple[int, int, float]]
    ) -> None:
        self.children, self.heights = children, skeleton.heights
        ends = np.array([link[:2] for link in links])
        self.weights = np.array([link[2] for link in links])
        self.rows = (np.array(skeleton.tops(children)) + np.array(self.heights) / 2)[ends]
        # For each node, the places in `rows` of the link ends in its subtree.
        self.held: list[list[int]] = [[] for _ in children]
        for place, node in enumerate(ends.ravel().tolist()):
            while node >= 0:
                self.held[node].append(place)
                node = skeleton.parent[node]

    def run(self) -> None:
        for _ in range(_PASSES):
            before = self._cost(self.rows)
            pending = [(len(self.children) - 1, 0.0, False)]
            while pending:
                pending += self._improve(*pending.pop())
            if self._cost(self.rows) >= before:
                return

    def _improve(self, node: int, top: float, mirrored: bool) -> list[tuple[int, float, bool]]:
        """Reorder one node's children. A mirroring is handed down, to be carried out there."""
        below = self.children[node]
        if mirrored:
            below.reverse()
        for place in [*range(len(below) - 1), *reversed(range(len(below) - 2))]:
            upper, lower = below[place : place + 2]
            rows = self.rows.copy()
            rows.flat[self.held[upper]] += self.heights[lower]
            rows.flat[self.held[lower]] -= self.heights[upper]
            if self._accept(rows):
                below[place : place + 2] = lower, upper
        visits = []
        for child in below:
            if held := self.held[child]:
                rows = self.rows.copy()
                rows.flat[held] = 2 * top + self.heights[child] - rows.flat[held]
                visits.append((child, top, mirrored ^ self._accept(rows)))
            top += self.heights[child]
        return visits

    def _accept(self, rows: Floats) -> bool:
        better = self._cost(rows) < self._cost(self.rows) - 1e-9
        if better:
            self.rows = rows
        return better

    def _cost(self, rows: Floats) -> float:
        return float(self.weights @ np.abs(rows[:, 0] - rows[:, 1]))
