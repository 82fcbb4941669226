import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

import retiphy
from retiphy import SplitSystem
from retiphy.plugins.kinds.figures.splits import split_graph
from retiphy.toolkit.splits import graph as splitgraph
from tests.samples import names, noisy_distances, random_tree, shuffled


def segments(graph):
    return (graph.coordinates @ [1, 1j])[graph.edges]


def path_lengths(graph):
    start, end = segments(graph).T
    matrix = coo_matrix((abs(end - start), graph.edges.T), (len(graph.coordinates),) * 2)
    return dijkstra(matrix, directed=False, indices=graph.taxon_node)[:, graph.taxon_node]


def crossings(graph):
    start, end = segments(graph).T
    turn = [
        ((point - start[:, None]) * np.conj(end - start)[:, None]).imag for point in (start, end)
    ]
    straddles = (turn[0] * turn[1] < 0) & (np.minimum(*map(abs, turn)) > 1e-11)
    return (straddles & straddles.T).sum() // 2


def random_splits(taxa, count, seed):
    rng = np.random.default_rng(seed)
    masks = [2 * (int.from_bytes(rng.bytes(16)) % (2 ** (taxa - 1) - 1) + 1) for _ in range(count)]
    weights = dict(zip(masks, rng.uniform(0.1, 1, count), strict=True))
    return SplitSystem.from_masks(weights, taxa=names(taxa))


def all_arcs(taxa):
    weights = {
        (1 << stop) - (1 << start): 1 + start / stop
        for start, stop in combinations(range(1, taxa + 1), 2)
    }
    return SplitSystem.from_masks(weights, taxa=names(taxa))


@given(st.integers(4, 25), st.integers(0, 999))
def test_a_circular_system_is_planar_with_exact_path_lengths(taxa, seed):
    splits = retiphy.run("neighbor-net", noisy_distances(taxa, seed, noise=0.3)).value
    graph = split_graph(splits)
    assert path_lengths(graph) == pytest.approx(splits.distances())
    assert crossings(graph) == 0


@given(st.integers(2, 10), st.integers(1, 30), st.integers(0, 999))
def test_any_system_has_exact_path_lengths_and_parallel_edges(taxa, count, seed):
    splits = random_splits(taxa, count, seed)
    graph = split_graph(splits)
    assert path_lengths(graph) == pytest.approx(splits.distances())
    vectors = np.diff(segments(graph)).ravel()
    for split, weight in enumerate(splits.weights):
        own = vectors[graph.edge_split == split]
        assert np.allclose(own, own[0])
        assert abs(own[0]) == pytest.approx(weight)


def test_the_cycle_is_found_when_none_is_given():
    splits = shuffled(all_arcs(9))
    graph = split_graph(splits)
    assert not splits.cycle
    assert crossings(graph) == 0
    # One node for each region that the chords of a 9-gon cut out.
    assert len(graph.coordinates) == 1 + 36 + 126


def test_three_incompatible_splits_make_a_cube():
    graph = split_graph(SplitSystem.from_masks({6: 1, 10: 2, 12: 3}, taxa=names(4)))
    assert (len(graph.coordinates), len(graph.edges)) == (8, 12)
    assert len(np.unique(graph.coordinates.round(6), axis=0)) == 8


def test_a_system_whose_buneman_graph_is_huge_is_still_exact():
    splits = SplitSystem.from_masks({2 * mask: mask for mask in range(1, 128)}, taxa=names(8))
    graph = split_graph(splits)
    assert not graph.omitted
    assert len(graph.coordinates) < 2000
    assert path_lengths(graph) == pytest.approx(splits.distances())


def test_past_the_budget_the_graph_is_exact_for_the_splits_that_it_names():
    splits = random_splits(70, 200, 0)
    graph = split_graph(splits)
    kept = {m: w for row, (m, w) in enumerate(splits.splits().items()) if row not in graph.omitted}
    assert 0 < len(kept) < len(splits)
    assert splits.weights.argmax() not in graph.omitted
    assert path_lengths(graph) == pytest.approx(
        SplitSystem.from_masks(kept, taxa=splits.taxa).distances()
    )


def test_zero_weights_put_taxa_on_inner_and_shared_nodes():
    splits = SplitSystem.from_masks({30: 1, 2: 0, 28: 2, 8: 0, 16: 0, 24: 1}, taxa=names(5))
    graph = split_graph(splits)
    assert len(graph.edges) == 3
    assert np.bincount(graph.edges.ravel())[graph.taxon_node].tolist() == [1, 2, 2, 1, 1]
    assert graph.taxon_node[3] == graph.taxon_node[4]
    assert path_lengths(graph) == pytest.approx(splits.distances())


def test_a_repeated_split_counts_twice():
    sides = np.array([[0, 1, 1, 0], [0, 1, 0, 1], [0, 0, 1, 1], [1, 0, 0, 1]], bool)
    splits = SplitSystem(sides, np.array([1.0, 2, 3, 4]), taxa=names(4))
    assert path_lengths(split_graph(splits)) == pytest.approx(splits.distances())


def test_an_outline_is_the_boundary_of_the_full_graph():
    splits = all_arcs(8)
    full, outline = split_graph(splits), split_graph(splits, outline=True)
    assert np.allclose(outline.coordinates[outline.taxon_node], full.coordinates[full.taxon_node])
    assert {*map(tuple, segments(outline).round(9))} < {*map(tuple, segments(full).round(9))}
    assert len(outline.edges) == 2 * len(splits) - 8


def test_the_outline_of_a_tree_is_the_tree():
    tree = random_tree(12)
    graph = split_graph(SplitSystem.from_masks(tree.splits(), taxa=tree.taxa), outline=True)
    assert path_lengths(graph) == pytest.approx(tree.distances())


@pytest.mark.parametrize(("limit", "is_outline"), [(69, True), (70, False)])
def test_the_number_of_boxes_decides_on_an_outline(monkeypatch, limit, is_outline):
    monkeypatch.setattr(splitgraph, "MAX_BOXES", limit)
    assert split_graph(all_arcs(8)).is_outline is is_outline


def test_published_split_decompositions_are_drawn_exactly(reference):
    files = sorted((reference / "split-decomposition").glob("*.json"))
    assert files
    for file in files:
        stored = json.loads(file.read_text())
        weights = {sum(1 << taxon for taxon in side): weight for weight, side in stored["splits"]}
        splits = SplitSystem.from_masks(weights, taxa=stored["taxa"])
        assert path_lengths(split_graph(splits)) == pytest.approx(splits.distances())
