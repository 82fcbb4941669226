"""Each fast part against its definition."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retiphy import CharacterMatrix, Context, Tree, TreeSet
from retiphy.plugins.networks.gene_flow.contrasts import Contrasts, Whitening
from retiphy.plugins.networks.gene_flow.fitting import separated
from retiphy.plugins.networks.gene_flow.genes import Genes
from retiphy.plugins.networks.gene_flow.history import Flow, History
from retiphy.plugins.networks.gene_flow.sites import Sites
from tests.samples import names

SEEDS = st.integers(0, 10**6)
SIDES = [0, 1], [2], [3, 4], [5, 6]


def random_tree(random, size):
    parent, free = np.full(2 * size - 1, -1), list(range(size))
    for node in range(size, 2 * size - 1):
        random.shuffle(free)
        parent[[free.pop(), free.pop()]] = node
        free.append(node)
    return Tree(parent, random.uniform(0.1, 1, len(parent)), rooted=True, taxa=names(size))


def side_rows():
    return np.array([[np.isin(range(7), side) for side in SIDES]], float)


@given(SEEDS, st.integers(4, 9))
def test_contrasts_hold_all_but_the_tips_and_vanish_on_their_tree(seed, size):
    random = np.random.default_rng(seed)
    tree = random_tree(random, size)
    contrasts = Contrasts(History(frozenset(tree.clusters)))
    (on_tree,) = contrasts.of_pairs(tree.distances()[np.triu_indices(size, 1)][None])
    assert np.allclose(on_tree[: contrasts.invariants], 0)
    pairs = size * (size - 1) // 2
    assert np.linalg.matrix_rank(contrasts.of_pairs(np.eye(pairs))) == pairs - size == len(on_tree)
    splits = random.integers(1, 2**size - 1, 10).tolist()
    assert np.allclose(contrasts.of_splits(splits), contrasts.of_pairs(separated(splits, size)))


@given(SEEDS)
def test_a_flow_regrafts_its_recipient(seed):
    tree = random_tree(np.random.default_rng(seed), 7)
    clades = frozenset(tree.clusters)
    for recipient, donor in product(range(tree.root), repeat=2):
        flow = Flow(tree.clusters[recipient], tree.clusters[donor])
        if flow.donor & ~flow.recipient:
            parent = [*tree.parent.tolist(), tree.parent[donor]]
            parent[donor] = parent[recipient] = len(tree.parent)
            assert flow.applied(clades) == set(tree.rebuilt(parent, (), ()).clusters)


@pytest.mark.parametrize("shape", [(40, 6), (6, 40)])
def test_whitening_inverts_the_shrunk_covariance(shape):
    rows = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[1] + 1)
    matrix = Whitening(rows, 0)(np.eye(shape[1]))
    moments, shrinkage = rows.T @ rows / len(rows), shape[1] / sum(shape)
    floored = np.diag(moments.diagonal() + 0.02 * moments.diagonal().mean())
    covariance = ((1 - shrinkage) * moments + shrinkage * floored) / len(rows)
    assert np.allclose(matrix.T @ covariance @ matrix, np.eye(shape[1]))


@given(SEEDS)
def test_gene_trees_give_edge_counts_and_quartets(seed):
    random = np.random.default_rng(seed)
    tree = random_tree(random, 7).collapse([random.integers(7, 12)])
    splits = list(tree.splits())

    def parted(a, b, c, d):
        return any((s >> a & 1) == (s >> b & 1) != (s >> c & 1) == (s >> d & 1) for s in splits)

    genes = Genes(TreeSet((tree,)))
    edges = [sum((s >> a ^ s >> b) & 1 for s in splits) for a, b in combinations(range(7), 2)]
    assert genes.blocks(None, Context()).differences[0].tolist() == edges
    ways = [
        [parted(a, b, c, d), parted(a, c, b, d), parted(a, d, b, c)]
        for a, b, c, d in product(*SIDES)
    ]
    assert genes.quartets(side_rows())[0] == pytest.approx(np.mean(ways, axis=0))


@given(SEEDS)
def test_sites_give_quartets(seed):
    states = np.random.default_rng(seed).integers(-1, 3, size=(7, 60))
    counts = np.zeros(3)
    for quartet in product(*SIDES):
        a, b, c, d = states[list(quartet)][:, (states[list(quartet)] >= 0).all(axis=0)]
        ways = (b, c, d), (c, b, d), (d, b, c)
        counts += [np.sum((a == x) & (y == z) & (a != y)) for x, y, z in ways]
    sites = Sites(CharacterMatrix(states, "ACGT", "dna", taxa=names(7)))
    assert sites.quartets(side_rows())[0] == pytest.approx(counts)
