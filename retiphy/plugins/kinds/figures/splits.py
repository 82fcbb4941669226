"""Split networks."""

from dataclasses import replace

import numpy as np

from retiphy import DrawOptions, InputError, SplitSystem
from retiphy.plugins.kinds.figures.unrooted import draw_graph
from retiphy.toolkit import counted
from retiphy.toolkit.drawing import keys
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.scene import Scene
from retiphy.toolkit.splits import split_graph


def draw_splits(splits: SplitSystem, palette: Palette, options: DrawOptions) -> Scene:
    if options.lengths is False:
        weights = (splits.weights > 0).astype(np.float64)
        splits = replace(splits, weights=weights)
    graph = split_graph(splits, {"unrooted": False, "outline": True}.get(options.layout))
    if options.layout == "outline" and not graph.is_outline:
        raise InputError("these splits fit no circular order, so they have no outline")
    scene, scale = draw_graph(
        graph,
        splits.taxa,
        palette,
        palette.split_colours(splits.sides, splits.taxa),
        _support_labels(splits) if options.support else {},
    )
    if len(graph.edges) and options.lengths is not False:
        keys.add_scale_bar(scene, scale)
    if graph.is_outline:
        scene.notes.append("Outline only: the boxes inside are not drawn.")
    if graph.omitted:
        share = splits.weights[list(graph.omitted)].sum() / splits.weights.clip(0).sum()
        scene.notes.append(
            f"Not drawn, as the graph would be too large: {counted(len(graph.omitted), 'split')}, "
            f"with {share:.1%} of the weight."
        )
    if (splits.weights < 0).any():
        scene.notes.append(keys.NEGATIVE_LENGTHS)
    return scene


def _support_labels(splits: SplitSystem) -> dict[int, str]:
    """For the splits that part more than one taxon from the rest, heaviest first."""
    sizes = splits.sides.sum(axis=1)
    inner = (sizes > 1) & (sizes < len(splits.taxa) - 1)
    texts = keys.support_texts(np.where(inner, splits.support, np.nan))
    return {split: texts[split] for split in sorted(texts, key=lambda s: -splits.weights[s])}
