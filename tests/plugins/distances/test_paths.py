from dataclasses import replace

import numpy as np
import pytest

import retiphy
from retiphy import TreeSet
from retiphy.core.basics.errors import NotApplicable
from retiphy.core.data.newick import parse_newick as parse
from retiphy.plugins.distances import paths
from tests.samples import random_tree


def trees(text):
    return TreeSet(tuple(parse(text)))


def test_complete_trees_give_the_plain_mean():
    given = TreeSet(tuple(random_tree(8, seed) for seed in range(5)))
    expected = np.mean([tree.distances() for tree in given], axis=0)
    assert retiphy.run("path-distance", given).value.matrix == pytest.approx(expected)


def test_a_taxon_known_from_a_slow_gene_alone_is_not_close_to_all():
    whole = random_tree(20)
    slow = replace(whole, length=whole.length / 99)
    found = retiphy.run("path-distance", TreeSet((slow, whole.select(whole.taxa[3:])))).value
    assert found.matrix == pytest.approx(whole.distances() * 50 / 99, rel=0.02)


def test_trees_of_length_zero():
    found = retiphy.run("path-distance", trees("(a:0,b:0,c:0); (a:1,b:1); (d:0,a:0); (a);")).value
    assert (found["a", "c"], found["a", "d"]) == (0, 0)
    assert found["a", "b"] > 0


def test_edges_are_counted_if_a_tree_has_no_lengths():
    result = retiphy.run("path-distance", trees("((a,b):7,(c,d)); (a:9,b:9,(c:9,d:9):9);"))
    assert (result.value["a", "b"], result.value["a", "c"]) == pytest.approx((2, 3))
    assert "count the edges" in result.notes[0]


def test_a_one_on_every_edge_is_no_length_to_average_with_measured_ones():
    measured = random_tree(12)
    ones = replace(measured, length=np.ones_like(measured.length))
    bare = replace(measured, length=measured.length * np.nan)
    mixed, counted = (retiphy.run("path-distance", TreeSet((measured, t))) for t in (ones, bare))
    assert mixed.value.matrix == pytest.approx(counted.value.matrix)
    assert "count the edges" in mixed.notes[0]
    assert not retiphy.run("path-distance", TreeSet((ones, ones))).notes


def test_a_negative_path_counts_as_zero():
    assert retiphy.run("path-distance", trees("(a:-2,b:1,c:3);")).value["a", "b"] == 0


def test_pairs_that_never_meet_get_the_distance_that_the_others_imply():
    whole = random_tree(40, seed=3)
    parts = TreeSet((whole.select(whole.taxa[1:]), whole.select(whole.taxa[:-1])))
    result = retiphy.run("path-distance", parts)
    assert result.value.select(whole.taxa).matrix == pytest.approx(whole.distances())
    assert "1 pair;" in result.notes[0]


def test_a_chain_of_trees_is_followed():
    assert retiphy.run("path-distance", trees("(a:1,b:1);(b:1,c:2);(c:2,d:2);")).value["a", "d"] > 0


def test_trees_that_do_not_overlap_are_refused():
    with pytest.raises(NotApplicable, match="links 'a' with 'c'"):
        retiphy.run("path-distance", trees("(a:1,b:1); (c:1,d:1);"))


def test_reweighting_equals_resampling():
    given = trees("(a:1,b:2,(c:3,d:1):1); (a:2,b:5,e:1); (c:1,d:1,e:4);").sorted()
    counts = np.array([[1, 1, 1], [2, 1, 0], [0, 0, 3]])
    first, second, third = paths.reweighted(given, None, counts)
    for found, row in [(first, counts[0]), (second, counts[1])]:
        expected = retiphy.run("path-distance", given.resample(row)).value
        assert found.matrix == pytest.approx(expected.matrix)
    assert third is None


def test_it_is_the_default_step_from_trees():
    tree = random_tree(9)
    assert retiphy.run("nj", TreeSet((tree, tree))).value.splits() == pytest.approx(tree.splits())


@pytest.mark.parametrize("absurd", ["(A:1,B:1):1e6", "(A:1e6,B:1):1", "(A:1e3,B:2e3):3e3"])
@pytest.mark.parametrize("method", ["nj", "upgma"])
def test_one_absurd_branch_does_not_change_the_tree(absurd, method):
    plain = "(((A:1,C:1):1,B:2):1,(D:2,E:2):1);" * 9
    result = retiphy.run(method, trees(f"{plain}(({absurd},C:2):1,(D:2,E:2):1);"))
    assert result.value.splits().keys() == retiphy.run(method, trees(plain)).value.splits().keys()
    assert any("absurdly long branch in 1 tree" in note for note in result.notes)
