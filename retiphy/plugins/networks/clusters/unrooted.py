"""The methods that give splits."""

import numpy as np

from retiphy import Context, SplitSystem, TreeSet
from retiphy.plugins.networks.clusters.consensus import Consensus, Split, above
from retiphy.plugins.networks.clusters.dimension import within_dimension
from retiphy.plugins.networks.clusters.forest import unrooted_forest, written_forest
from retiphy.plugins.networks.clusters.options import SplitOptions
from retiphy.plugins.networks.clusters.threshold import AS_WRITTEN
from retiphy.toolkit import counted, to_rows

DIMENSION = 4


def z_closure(trees: TreeSet, options: SplitOptions, context: Context) -> SplitSystem:
    return _split_network(trees, options, context, usual_threshold=10)


def consensus_network(trees: TreeSet, options: SplitOptions, context: Context) -> SplitSystem:
    if any(len(tree.taxa) < len(trees.taxa) for tree in trees):
        context.note("Some trees lack some taxa, so Z-closure completed their splits first.")
    return _split_network(trees, options, context, usual_threshold=30)


def _split_network(
    trees: TreeSet, options: SplitOptions, context: Context, usual_threshold: float
) -> SplitSystem:
    forest = written_forest(trees) if options.as_written else unrooted_forest(trees)
    threshold, dimension = options.threshold, options.dimension
    if dimension is None:
        dimension = DIMENSION if threshold is None and not options.as_written else 0
    if threshold is None:
        threshold = AS_WRITTEN if options.as_written else usual_threshold
    splits = Consensus(forest, options.as_written).supported(threshold, options.runs, context)
    # A lone taxon's cluster parts it from nothing but the root.
    splits = above(splits, threshold, forest) if len(trees.taxa) > 1 else []
    if dimension:
        splits = _thinned(splits, dimension, context)
    support = [split.percent / 100 for split in splits]
    weights = {
        "overall": [split.weight for split in splits],
        "present": [split.length for split in splits],
        "support": support,
    }
    return SplitSystem(
        to_rows([split.side for split in splits], len(trees.taxa)),
        np.array(weights[options.weights]),
        np.array(support),
        taxa=trees.taxa,
    )


def _thinned(splits: list[Split], dimension: int, context: Context) -> list[Split]:
    longest = max((split.length for split in splits), default=0.0) or 1.0
    # Lengths break ties in support; rounded, so that a change of scale cannot reorder them.
    splits = sorted(splits, key=lambda split: (-split.percent, -round(split.length / longest, 9)))
    kept = within_dimension([split.side for split in splits], dimension)
    if dropped := len(splits) - len(kept):
        context.note(
            f"Dropped {counted(dropped, 'weak split')} to keep the network to "
            f"{counted(dimension, 'dimension')} (--dimension 0 keeps them)."
        )
    return [splits[position] for position in kept]
