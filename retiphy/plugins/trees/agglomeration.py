"""The agglomerative methods: taxa in order of name, negative lengths, and the root."""

import numpy as np

from retiphy import Context, DistanceMatrix, Tree
from retiphy.plugins.trees import JoiningOptions
from retiphy.toolkit import Floats, Ints, counted
from retiphy.toolkit.joining import BIONJ, NJ, UPGMA, build_tree
from retiphy.toolkit.rooting import rooted


def nj(distances: DistanceMatrix, options: JoiningOptions, context: Context) -> Tree:
    return _joined(distances, NJ, options, context)


def bionj(distances: DistanceMatrix, options: JoiningOptions, context: Context) -> Tree:
    return _joined(distances, BIONJ, options, context)


def upgma(distances: DistanceMatrix, _: object, context: Context) -> Tree:
    taxa, parent, length = _by_name(distances, UPGMA, context)
    return rooted(Tree(parent, length, rooted=True, taxa=taxa), context.outgroup)


def _joined(
    distances: DistanceMatrix, rule: int, options: JoiningOptions, context: Context
) -> Tree:
    taxa, parent, length = _by_name(distances, rule, context)
    if options.negative == "shift":
        _shift_negatives(parent, length)
    if options.negative != "keep":
        length = np.maximum(length, 0)
    elif negative := int(np.count_nonzero(length < 0)):
        context.note(
            f"The tree has {counted(negative, 'branch', 'branches')} of negative length, "
            "where the distances fit no tree (see --negative)."
        )
    tree = Tree.trusted(parent, length, taxa)
    return rooted(tree, context.outgroup) if context.outgroup or options.midpoint else tree


def _by_name(
    distances: DistanceMatrix, rule: int, context: Context
) -> tuple[tuple[str, ...], Ints, Floats]:
    taxa = tuple(sorted(distances.taxa))
    order = None if taxa == distances.taxa else distances.positions(taxa)
    return taxa, *build_tree(distances.matrix, order, rule, context.threads)


def _shift_negatives(parent: Ints, length: Floats) -> None:
    """Take what a branch lacks off its sisters, which keeps the path between them as it was."""
    lacking = np.minimum(length[:-1], 0)
    length[:-1] += np.bincount(parent[:-1], lacking)[parent[:-1]] - lacking
