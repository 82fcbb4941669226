from dataclasses import replace

import dendropy
import numpy as np
import pytest
from dendropy.calculate.treecompare import symmetric_difference

import retiphy
from retiphy.core.data.newick import parse_newick as parse
from tests.samples import random_tree, shuffled

BRIDGES = [(retiphy.to_dendropy, retiphy.from_dendropy), (retiphy.to_ete3, retiphy.from_ete3)]


@pytest.mark.parametrize(("to", "back"), BRIDGES)
@pytest.mark.parametrize(
    "newick",
    [
        "('a b':1,(a_b:-2,A_B:0)0.5:3,(c:1,'d''(':1)0.25:1);",
        "((a:1,b:1)Clade:1,c:2);",
        "(" * 2999 + "t:1" + "".join(f",t{i}:1):1" for i in range(2999)) + ";",
    ],
    ids=["awkward", "labelled", "deep"],
)
def test_there_and_back(to, back, newick):
    (tree,) = parse(newick)
    again = back(to(tree))
    assert (retiphy.to_newick(again), again.rooted) == (newick, tree.rooted)


def test_the_other_libraries_see_the_same_tree():
    tree = replace(random_tree(12), name="sample")
    first, last, expected = tree.taxa[0], tree.taxa[-1], tree.distances()[0, -1]
    assert retiphy.to_ete3(tree).get_distance(first, last) == pytest.approx(expected)
    theirs = retiphy.to_dendropy(tree)
    ends = map(theirs.taxon_namespace.get_taxon, (first, last))
    assert theirs.phylogenetic_distance_matrix()(*ends) == pytest.approx(expected)
    twin = retiphy.to_dendropy(shuffled(tree), theirs.taxon_namespace)
    assert (symmetric_difference(theirs, twin), twin.label) == (0, "sample")


def test_absent_lengths_stay_absent_in_dendropy():
    tree = retiphy.from_dendropy(dendropy.Tree.get(data="(a,(b,c));", schema="newick"))
    assert np.isnan(tree.length).all()
    assert retiphy.to_dendropy(tree).as_string("newick").strip() == "[&R] (a,(b,c));"
