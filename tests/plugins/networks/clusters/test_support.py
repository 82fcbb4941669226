"""Which clusters and splits are kept: rooting, Z-closure, support and thresholds."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy import Tree, TreeSet
from retiphy.plugins.networks.clusters.bit_sets import from_bit_sets, to_bit_sets
from retiphy.plugins.networks.clusters.closure import close
from tests.plugins.networks.clusters import twins
from tests.samples import random_tree, shuffled

seeds = st.integers(0, 1000)


def kept(trees, **options):
    clusters = twins.kept(retiphy.run("galled", trees, **options).value)
    return {"".join(sorted(cluster)) for cluster in clusters}


def partial_splits(trees):
    pairs = set()
    for tree in trees:
        taxa = trees.mask(tree.taxa)
        sides = (trees.mask(tree.names(mask)) for mask in tree.splits())
        pairs |= {(side, taxa ^ side) for side in sides}
    return sorted(pairs)


def closed(trees, seed):
    width = len(trees.taxa) // 64 + 1
    splits = to_bit_sets((side for pair in partial_splits(trees) for side in pair), width)
    everyone = to_bit_sets([(1 << len(trees.taxa)) - 1], width)[0]
    done, stuck = close(splits.reshape(-1, 2, width), everyone, np.random.default_rng(seed))
    return [tuple(from_bit_sets(split)) for split in (*done, *stuck)]


@given(seeds, st.sampled_from([(8, 3), (70, 40)]))
def test_closure_stops_only_when_the_rule_adds_nothing(seed, size):
    splits = closed(twins.moved_trees(size[0], 4, seed, missing=size[1]), seed)
    for first, second in combinations(splits, 2):
        empty = [(i, j) for i, j in product((0, 1), (0, 1)) if not first[i] & second[j]]
        if len(empty) == 1:
            ((i, j),) = empty
            assert not second[j] & ~first[1 - i]
            assert not first[i] & ~second[1 - j]


@given(seeds)
def test_closure_of_one_trees_parts_stays_true_to_it(seed):
    trees, source = twins.moved_trees(70, 6, seed, swaps=0, missing=20), random_tree(70, seed)
    true = [set(source.names(mask)) for mask in source.splits()]
    for split in closed(trees, seed):
        first, second = (set(trees.names(side)) for side in split)
        assert any(
            (first <= side and not second & side) or (second <= side and not first & side)
            for side in true
        )


@given(seeds, st.integers(2, 8))
def test_parts_of_one_tree_give_no_reticulation(seed, missing):
    trees = twins.moved_trees(14, 5, seed, swaps=0, missing=missing)
    assert not retiphy.run("galled", trees, threshold=0).value.events


@given(seeds)
def test_support_follows_its_definition(seed):
    trees = twins.moved_trees(8, 8, seed, missing=2)
    for cluster in retiphy.run("galled", trees, threshold=0).value.details["clusters"]:
        taxa = set(cluster["taxa"])
        telling = [t for t in trees if 1 < len(taxa & set(t.taxa)) < len(t.taxa)]
        shows = {t: frozenset(taxa & set(t.taxa)) in twins.clusters_of(t) for t in telling}
        shares = [sum(shows.values()) / len(shows)]
        for pair in product(taxa, taxa):
            votes = [shows[t] for t in telling if set(pair) <= set(t.taxa)]
            shares.append((sum(votes) + 1) / (len(votes) + 1))
        assert cluster["support"] == pytest.approx(min(shares))


def test_a_given_threshold_is_strict():
    trees = twins.trees_of(7 * "((a,b),c);", 3 * "(a,(b,c));")
    assert kept(trees, threshold=29.9) == {"ab", "bc"}
    assert kept(trees, threshold=30) == {"ab"}
    assert kept(trees, threshold=100) == set()


def test_edges_of_length_zero_count_only_as_written():
    trees = twins.trees_of("(((a:1,b:1):0,c:1):1,(d:1,e:1):1e-17);")
    assert kept(trees) == {"abc"}
    assert kept(trees, as_written=True) == {"ab", "abc", "de"}


def test_unrooted_trees_are_rooted_at_the_outgroup_or_the_midpoint():
    trees = twins.trees_of("(a:1,b:1,(c:1,d:9):1);")
    assert kept(trees) == {"ab", "abc"}
    assert kept(trees, outgroup="a") == {"cd", "bcd"}
    assert kept(trees, as_written=True) == {"cd"}


def test_midpoints_that_differ_make_no_reticulation():
    trees = twins.trees_of("(a:9,b:1,(c:1,d:1):1);", "(a:1,b:1,(c:1,d:9):1);")
    assert not retiphy.run("galled", trees).value.events
    assert retiphy.run("galled", trees, threshold=0).value.events


def test_groups_that_seldom_meet_are_no_cluster():
    lines = 20 * "((a,b),(x,y));", 20 * "((c,d),(x,y));", 9 * "((a,b),(c,d),(x,y));"
    trees = twins.trees_of(*lines, "(((a,b),(c,d)),(x,y));")
    assert "abcd" in kept(trees, threshold=50, as_written=True)
    assert kept(trees, threshold=50) == {"ab", "cd", "xy"}


def test_a_taxon_that_nothing_places_does_not_wipe_out_the_network():
    trees = twins.trees_of("(((a,h),b),o);", "((a,(h,b)),o);", "(o,z);")
    assert kept(trees) == {"ah", "bh", "abh"}


def test_by_default_a_weak_conflict_counts_only_if_it_is_lopsided():
    main, contact, mirror = "(((a,b),c),o);", "((a,(b,c)),o);", "(((a,c),b),o);"
    assert kept(twins.trees_of(140 * main, 30 * contact, 30 * mirror)) == {"ab", "abc"}
    assert kept(twins.trees_of(168 * main, 30 * contact, 2 * mirror)) == {"ab", "bc", "abc"}


def test_by_default_two_trees_are_displayed_whole_and_many_stay_readable():
    two = twins.moved_trees(30, 2, seed=1, swaps=4)
    both = twins.clusters_of(two.trees[0]) | twins.clusters_of(two.trees[1])
    assert twins.kept(retiphy.run("galled", two).value) == both
    many = twins.moved_trees(30, 8, seed=1, swaps=3)
    assert len(retiphy.run("galled", many).value.events) <= 10
    assert len(retiphy.run("galled", many, threshold=10).value.events) > 10


@pytest.mark.parametrize("method", ["galled", "level-k", "cluster-network", "z-closure"])
def test_order_threads_and_scale_change_nothing(method):
    def shape(trees, **settings):
        value = retiphy.run(method, trees, **settings).value
        return value.masks if method == "z-closure" else [edge[:2] for edge in value.edges]

    trees = [replace(t, rooted=False) for t in twins.moved_trees(12, 6, seed=3, missing=2)]
    mixed = [shuffled(tree, seed) for seed, tree in enumerate(reversed(trees))]
    scaled = [Tree(t.parent, t.length * 1e-12, taxa=t.taxa) for t in mixed]
    expected = shape(TreeSet(trees), threads=1)
    assert shape(TreeSet(mixed), threads=2) == expected
    assert shape(TreeSet(scaled)) == expected


@given(seeds, st.sampled_from([0, 30, 50]))
def test_consensus_network_counts_splits(seed, threshold):
    trees = twins.moved_trees(9, 10, seed).sorted()
    splits = retiphy.run("consensus-network", trees, threshold=threshold).value
    lengths = {}
    for tree in trees:
        for mask, length in tree.splits().items():
            lengths.setdefault(mask, []).append(length)
    expected = {m: sum(found) / 10 for m, found in lengths.items() if 10 * len(found) > threshold}
    assert splits.splits() == pytest.approx(expected)
    assert splits.support.tolist() == [len(lengths[mask]) / 10 for mask in splits.masks]


def test_other_weights():
    trees = twins.trees_of(3 * "(a:1,b:1,(c:1,d:1):2);", "(a:1,c:1,(b:1,d:1):2);")
    for weights, expected in {"overall": 1.5, "present": 2, "support": 0.75}.items():
        splits = retiphy.run("consensus-network", trees, weights=weights).value
        assert splits.splits()[splits.mask("cd")] == expected


@given(seeds, st.integers(1, 3))
def test_the_dimension_filter_drops_only_what_it_must(seed, dimension):
    def too_many_conflict(sides):
        return any(
            all(twins.conflict(*pair) for pair in combinations(group, 2))
            for group in combinations(sides, dimension + 1)
        )

    def inner_sides(**options):
        splits = retiphy.run("z-closure", trees, threshold=0, **options).value
        return {frozenset(splits.names(mask)) for mask in splits.masks if mask.bit_count() > 1}

    trees = twins.moved_trees(7, 6, seed, swaps=2)
    thinned = inner_sides(dimension=dimension)
    assert not too_many_conflict(thinned)
    assert all(too_many_conflict(thinned | {side}) for side in inner_sides() - thinned)


def test_a_thousand_trees_keep_a_cluster_just_above_the_threshold():
    trees = twins.trees_of(798 * "((a,b),c);", 201 * "(a,(b,c));", "((a,c),b);")
    assert kept(trees, threshold=20) == {"ab", "bc"}


@pytest.mark.parametrize("bare", ["(a,b,(c,d));", "(a,b,(c,d):0.5);"])
def test_lengths_are_not_averaged_with_a_tree_that_lacks_them(bare):
    trees = twins.trees_of("(a:0.01,b:0.01,(c:0.01,d:0.01):0.01);", bare)
    assert set(retiphy.run("z-closure", trees).value.weights) == {1}
    assert all(np.isnan(edge.length) for edge in retiphy.run("galled", trees).value.edges)
