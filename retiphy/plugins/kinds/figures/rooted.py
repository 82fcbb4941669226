"""Puts a skeleton on the page, in rows or around a circle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from retiphy.plugins.kinds.figures.skeleton import Skeleton
from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.placer import leaders
from retiphy.toolkit.drawing.scene import Lines, Points, Scene, polylines

ROWS_UP_TO = 150
"""With more taxa, rows would not fit a page, and the default is a circle."""
_SWEEP = math.radians(352)
_ARC_STEP = math.radians(2)


@dataclass(frozen=True)
class Frame:
    """A node is `across` points from the root, and `down` points or radians from the first row."""

    skeleton: Skeleton
    across: Floats
    down: Floats
    scale: float
    circular: bool

    @classmethod
    def fit(
        cls, skeleton: Skeleton, rows: Floats, pitch: float, width: float, circular: bool
    ) -> "Frame":
        total = skeleton.heights[-1]
        if circular:
            width = max(0.45 * width, total * pitch / _SWEEP)
        scale = width / (skeleton.depth.max() or 1.0)
        down = rows * (_SWEEP / total if circular else pitch)
        return cls(skeleton, skeleton.depth * scale, down, scale, circular)

    @property
    def nodes(self) -> Points:
        return self.project(self.across, self.down)

    def project(self, across: Floats, down: Floats) -> Points:
        return np.asarray(across * np.exp(1j * down) if self.circular else across + 1j * down)

    def add_branches(self, scene: Scene, colours: Sequence[str], width: float) -> None:
        """Each branch turns off its parent's crossbar. `colours` has one for each node."""
        nodes, parents, starts = self._crossbars()
        own = np.array(colours, str)[nodes]
        turn = np.abs(starts - self.down[nodes]) * self.circular
        # Few lengths of polyline, so that few marks hold them all.
        steps = 2 ** np.ceil(np.log2(turn / _ARC_STEP + 1)).astype(int)
        for colour, count in sorted(set(zip(own.tolist(), steps.tolist(), strict=True))):
            chosen = (own == colour) & (steps == count)
            down = np.linspace(starts[chosen], self.down[nodes[chosen]], count + 1, axis=1)
            bars = self.project(self.across[parents[chosen], None], down)
            scene.add(Lines(np.column_stack([bars, self.nodes[nodes[chosen]]]), colour, width))

    def crossbar_points(self, step: float) -> Points:
        """Points along the upright lines; none for a circle."""
        nodes, parents, starts = self._crossbars()
        bars = zip(self.across[parents], starts, self.down[nodes], strict=True)
        points = [x + 1j * np.arange(min(ends), max(ends), step) for x, *ends in bars]
        return np.concatenate([np.empty(0, complex), *([] if self.circular else points)])

    def _crossbars(self) -> tuple[Ints, Ints, Floats]:
        """Nodes, their parents, and where each one's piece of the crossbar starts.

        That is at the parent, or at a sister on the way there, so that no line is drawn twice.
        """
        parent = np.array(self.skeleton.parent)
        nodes = np.setdiff1d(np.arange(len(parent) - 1), list(self.skeleton.detached))
        offset = self.down[nodes] - self.down[parent[nodes]]
        side = 2 * parent[nodes] + (offset > 0)
        order = np.lexsort((np.abs(offset), side))
        nodes, follows = nodes[order], np.diff(side[order], prepend=-1) == 0
        return nodes, parent[nodes], self.down[np.where(follows, np.roll(nodes, 1), parent[nodes])]

    def add_names(
        self, scene: Scene, palette: Palette, size: float, aligned_at: float | None = None
    ) -> None:
        """Names follow their tips, or stand in line at `aligned_at`, with leaders."""
        taxa = self.skeleton.taxa
        tips, down = self.across[: len(taxa)], self.down[: len(taxa)]
        if self.circular:
            aligned_at = max(aligned_at or 0, self.across.max(), 0.45 * size * len(taxa) / math.pi)
        across = tips if aligned_at is None else np.full(len(taxa), aligned_at)
        feet = self.project(across + 1.5, down)
        guides = polylines(self.project(tips + 1.5, down), feet)
        scene.marks[:0] = [leaders(guides[across - tips > 3])] if (across - tips > 3).any() else []
        for taxon, foot, angle in zip(taxa, feet.tolist(), down * self.circular, strict=True):
            scene.add(*palette.badge(taxon, foot, size, angle))
