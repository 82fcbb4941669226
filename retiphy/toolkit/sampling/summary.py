"""One tree that stands for a sample."""

from dataclasses import replace

import numpy as np

from retiphy import Tree
from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.sampling._draws import CLADE_SIZE
from retiphy.toolkit.sampling.results import Sample

_COVERAGE = 0.95


def summary_tree(sample: Sample, shape: Tree | None = None) -> Tree:
    """The most credible tree, with each clade's probability, median age and 95% interval.

    Of all trees that can be pieced together from the sampled splits of clades in two, it has the
    greatest product of clade probabilities. An age is that of the taxa's last common ancestor in
    every draw, whether they form a clade there or not, so no branch is negative. The interval is
    the shortest that holds 95% of the draws.

    Args:
        sample: The draws.
        shape: A rooted tree on the same taxa, in the same order, to annotate instead.

    >>> from retiphy import CharacterMatrix, Context
    >>> from retiphy.toolkit.likelihood import Sites
    >>> from retiphy.toolkit.sampling import Model, Posterior, sample
    >>> matrix = CharacterMatrix([[1, 0] * 9, [1, 0] * 9, [0, 1] * 9], taxa=("a", "b", "c"))
    >>> drawn = sample(Posterior(matrix.taxa, Sites.of(matrix), Model(relaxed=False)), Context())
    >>> tree = summary_tree(drawn)
    >>> tree.names(tree.clusters[3]), tree.annotations["age"][tree.root]
    (('a', 'b'), 1.0)
    """
    shape = shape or _most_credible(sample)
    draws, rows = sample.draws, np.arange(len(sample))
    ancestors = common_ancestors(sample, shape)
    sizes = np.array([cluster.bit_count() for cluster in shape.clusters])
    support = (draws.clade[rows, ancestors] & CLADE_SIZE == sizes[:, None]).mean(axis=1)
    support[: len(shape.taxa)] = np.nan
    ages = np.sort(draws.age[rows, ancestors], axis=1)
    medians = np.median(ages, axis=1)
    intervals = {
        node: _shortest_interval(row)
        for node, row in enumerate(ages)
        if node >= len(shape.taxa) or row[0] < row[-1]
    }
    return replace(
        shape,
        length=np.append(medians[shape.parent[:-1]] - medians[:-1], np.nan),
        support=support,
        annotations={"age": dict(enumerate(medians.tolist())), "interval": intervals},
    )


def common_ancestors(sample: Sample, shape: Tree) -> Ints:
    """Nodes of the shape by draws: the node of the draw's arrays at which those taxa meet."""
    parent, age = sample.draws.parent, sample.draws.age
    found = np.repeat(np.arange(len(shape.parent))[:, None], len(sample), axis=1)
    for node in range(len(shape.taxa), len(shape.parent)):
        first, *others = shape.children[node]
        found[node] = found[first]
        for child in others:
            pair, apart = np.array([found[node], found[child]]), np.arange(len(sample))
            while len(apart := apart[pair[0, apart] != pair[1, apart]]):
                younger = (age[apart, pair[1, apart]] < age[apart, pair[0, apart]]).astype(int)
                pair[younger, apart] = parent[apart, pair[younger, apart]]
            found[node] = pair[0]
    return found


def _most_credible(sample: Sample) -> Tree:
    clades, taxa = sample.draws.clade, sample.posterior.taxa
    names, counts = np.unique(clades[:, len(taxa) :], return_counts=True)
    credit = dict(zip(names.tolist(), np.log(counts / len(sample)).tolist(), strict=True))
    children = np.argsort(sample.draws.parent[:, :-1], axis=1, kind="stable")
    pairs = np.take_along_axis(clades, children, axis=1).reshape(-1, 2)
    one, other = np.minimum(*pairs.T), np.maximum(*pairs.T)
    distinct = np.unique(one * np.uint64(0x9E3779B97F4A7C15) + other, return_index=True)[1]
    distinct = distinct[np.argsort((one + other)[distinct] & CLADE_SIZE, kind="stable")]

    leaves = clades[0, : len(taxa)].tolist()
    best, parts = dict.fromkeys(leaves, 0.0), {}
    for pair in zip(one[distinct].tolist(), other[distinct].tolist(), strict=True):
        clade = sum(pair) % 2**64
        score = credit[clade] + best[pair[0]] + best[pair[1]]
        if score > best.get(clade, -np.inf):
            best[clade], parts[clade] = score, pair
    chosen, parent = [int(clades[0, -1])], [-1]
    for node, clade in enumerate(chosen):
        chosen += parts.get(clade, ())
        parent += [node] * len(parts.get(clade, ()))
    place = {clade: node for node, clade in enumerate(chosen)}
    tips = {place[clade]: name for clade, name in zip(leaves, taxa, strict=True)}
    return Tree.from_parents(parent, tips, rooted=True)


def _shortest_interval(ordered: Floats) -> list[float]:
    held = int(np.ceil(_COVERAGE * len(ordered))) - 1
    start = int(np.argmin(ordered[held:] - ordered[: len(ordered) - held]))
    return [float(ordered[start]), float(ordered[start + held])]
