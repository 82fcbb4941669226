"""Mean path lengths over a set of trees whose taxa may differ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from retiphy import Context, DistanceMatrix, NotApplicable, Tree, TreeSet
from retiphy.toolkit import Floats, Ints, counted

_ABSURD = 5
_CELLS_AT_ONCE = 2**22
_EDGES_TO_TELL = 15  # In a smaller tree, lengths of 1 may be meant.
_RATE_ROUNDS = 200
_WITNESSES = 16  # Taxa from whose distances an unseen pair's is estimated.


def path_distance(trees: TreeSet, _: object, context: Context) -> DistanceMatrix:
    if not _lengths_compare(trees):
        context.note("Not every tree has branch lengths, so distances count the edges on a path.")
    trees, mended = _without_absurd_branches(trees)
    if mended:
        context.note(
            f"Shortened an absurdly long branch in {counted(mended, 'tree')}: over "
            f"{_ABSURD} times the longest branch of three quarters of the trees."
        )
    means = next(_means(trees, np.ones((1, len(trees)), np.int64)))
    if unseen := int(np.isinf(means).sum()) // 2:
        context.note(
            f"No tree holds both taxa of {counted(unseen, 'pair')}; "
            "those distances are estimated from the others."
        )
    if not _complete(means):
        first, second = (trees.taxa[taxon] for taxon in np.argwhere(np.isinf(means))[0])
        raise NotApplicable(f"no chain of overlapping trees links {first!r} with {second!r}")
    return DistanceMatrix(means, taxa=trees.taxa)


def reweighted(trees: TreeSet, _: object, counts: Ints) -> Iterator[DistanceMatrix | None]:
    for means in _means(_without_absurd_branches(trees)[0], counts):
        yield DistanceMatrix(means, taxa=trees.taxa) if _complete(means) else None


def _without_absurd_branches(trees: TreeSet) -> tuple[TreeSet, int]:
    """A saturated or misaligned sequence can give one branch more length than all the other trees.

    Such a branch takes its tree's median length, and that tree no more than the usual total.
    """
    spans = [np.abs(tree.spans) for tree in trees]
    longest = np.array([edges.max() for edges in spans])
    if len(trees) < 3 or not longest.any() or not _lengths_compare(trees):
        return trees, 0
    limit = _ABSURD * np.quantile(longest[longest > 0], 0.75, method="lower")
    usual, mended = np.median([edges.sum() for edges in spans if edges.any()]), list(trees)
    for index in np.flatnonzero(longest > limit):
        edges = spans[index]
        length = np.where(edges > limit, np.median(edges[:-1]), mended[index].length)
        length *= usual / max(usual, np.nansum(length[:-1]))
        mended[index] = replace(mended[index], length=length)
    return replace(trees, trees=tuple(mended)), int((longest > limit).sum())


def _lengths_compare(trees: TreeSet) -> bool:
    """A 1 on every edge marks a cladogram, which cannot be averaged with measured trees."""
    lengths = (tree.length[:-1] for tree in trees)
    ones = {(edges == 1).mean() > 0.9 for edges in lengths if len(edges) >= _EDGES_TO_TELL}
    return trees.has_lengths and len(ones) < 2


def _edge_counts(tree: Tree) -> Floats:
    """The two edges at a root of degree two are one edge of the unrooted tree."""
    tree = tree.without_unary_nodes()
    length = np.ones(len(tree.parent))
    if len(below_root := tree.children[tree.root]) == 2:
        length[below_root] = 0.5
    return replace(tree, length=length).distances()


def _means(trees: TreeSet, counts: Ints) -> Iterator[Floats]:
    """For each row of counts, the weighted mean; infinite for a pair that is in no tree."""
    n = len(trees.taxa)
    measure = Tree.distances if _lengths_compare(trees) else _edge_counts
    step = max(1, _CELLS_AT_ONCE // n**2)
    for start in range(0, len(counts), step):
        some = counts[start : start + step] * trees.counts
        totals = np.zeros((len(some), n, n))
        holds, extents = np.zeros((len(trees), n)), np.zeros(len(trees))
        for index, tree in enumerate(trees):
            taxa, paths = trees.positions(tree.taxa), np.zeros((n, n))
            paths[np.ix_(taxa, taxa)] = measure(tree).clip(0)
            totals += some[:, index, None, None] * paths
            holds[index, taxa], extents[index] = 1, paths.sum()
        for total, weights in zip(totals, some, strict=True):
            drawn = weights > 0
            yield _mean_at_one_rate(total, holds[drawn], extents[drawn], weights[drawn])


def _mean_at_one_rate(total: Floats, holds: Floats, extents: Floats, weights: Floats) -> Floats:
    """Fit each tree's paths as its rate times the distances, where the mean rate is 1.

    Otherwise a taxon known only from slow genes would look close to all others. If every tree
    holds every taxon, this is the plain mean.
    """
    sizes = holds.sum(axis=1)
    one_pair = 2 * extents / np.maximum(sizes * (sizes - 1), 1)  # The pull towards a rate of 1.
    rates = np.ones(len(holds))
    for _ in range(_RATE_ROUNDS):
        exposure = (holds.T * (weights * rates)) @ holds
        means = np.divide(total, exposure, out=np.zeros_like(total), where=exposure > 0)
        expected = ((holds @ means) * holds).sum(axis=1) + one_pair
        fitted = np.divide(extents + one_pair, expected, out=rates.copy(), where=expected > 0)
        fitted = np.maximum(fitted / np.average(fitted, weights=weights), 1e-12)
        if np.abs(fitted / rates - 1).max() < 1e-9:
            break
        rates = fitted
    means[exposure == 0] = np.inf
    np.fill_diagonal(means, 0)
    return means


def _complete(distances: Floats) -> bool:
    """Estimate the infinite entries in place, and say whether all could be."""
    while (unseen := np.triu(np.isinf(distances))).any():
        known = distances.copy()
        for taxon in np.flatnonzero(unseen.any(axis=1)).tolist():
            others = np.flatnonzero(unseen[taxon])
            distances[taxon, others] = distances[others, taxon] = _estimate(known, taxon, others)
        if np.isinf(distances[unseen]).all():
            return False
    return True


def _estimate(known: Floats, taxon: int, others: Ints) -> Floats:
    """In a tree, d(i, j) = d(i, k) + d(j, l) - d(k, l) if k leaves the path from i to j after l.

    The estimate is the median over witnesses k and l that leave it well apart, and stays within
    what the triangle inequality allows. It is infinite where there is no witness.
    """
    detours = known[taxon] + known[others]
    witnesses = np.argsort(detours, axis=1, kind="stable")[:, :_WITNESSES]
    near, far = known[taxon, witnesses], known[others[:, None], witnesses]
    across = known[witnesses[:, :, None], witnesses[:, None, :]]
    implied = near[:, :, None] + far[:, None, :]
    seen = np.isfinite(near + far)
    usable = np.isfinite(across) & seen[:, :, None] & seen[:, None, :]
    along = np.subtract(near, far, out=np.zeros_like(near), where=seen)
    apart = along[:, :, None] - along[:, None, :]
    usable &= apart >= apart.max(axis=(1, 2), keepdims=True, where=usable, initial=0) / 2
    values = np.subtract(implied, across, out=np.full_like(implied, np.inf), where=usable)
    ranked = np.sort(values.reshape(len(others), -1), axis=1)
    median = ranked[np.arange(len(others)), usable.sum(axis=(1, 2)) // 2]
    return np.asarray(
        np.maximum(np.minimum(median, detours.min(axis=1)), np.abs(along).max(axis=1))
    )
