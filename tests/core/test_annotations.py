"""Columns on taxa, nodes, edges and words survive selection, rooting and saving."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy import Network, Transfer, Word, Wordlist
from retiphy.core.files.json import decode, to_dict, to_json
from retiphy.testing import shuffled
from retiphy.toolkit import at_outgroup
from tests.samples import random_tree


def annotated(seed):
    """Each node and each edge carries the names of the leaves below it."""
    tree = random_tree(7, seed)
    below = {node: list(tree.names(mask)) for node, mask in enumerate(tree.clusters)}
    sides = {node: below[node] for node in range(tree.root)}
    return replace(tree, annotations={"clade": below}, edge_annotations={"side": sides})


def saved(value):
    return decode(to_json(to_dict(value)))


@given(st.integers(0, 1000))
def test_nodes_keep_theirs(seed):
    tree = annotated(seed)
    for changed in (saved(shuffled(tree, seed)), saved(tree.select(tree.taxa[2:]))):
        for node, mask in enumerate(changed.clusters):
            kept = set(changed.annotations["clade"][node]) & set(changed.taxa)
            assert kept == set(changed.names(mask))


@given(st.integers(0, 1000))
def test_edges_keep_theirs_under_another_root(seed):
    tree = saved(at_outgroup(annotated(seed), ["t0"]))
    sides = tree.edge_annotations["side"]
    assert len(sides) >= tree.root - 1
    for node, side in sides.items():
        assert tree.mask(side) in (tree.clusters[node], tree.clusters[-1] ^ tree.clusters[node])


@given(st.integers(0, 1000))
def test_a_network_keeps_its_trees(seed):
    network = saved(shuffled(Network.from_tree(annotated(seed), [Transfer(0, 3, 0.2)]), seed))
    clades, main = network.annotations["clade"], network.backbone_clusters()
    assert len(clades) == 13
    assert all(network.mask(names) == main[node] for node, names in clades.items())


def test_words_and_taxa_keep_theirs():
    word = Word("A", "sun", "sol", cognates=("1",), alignment=("s", "-")).annotated({"Page": "3"})
    places = {"Latitude": {"A": "52,5", "B": 1, "C": "?"}, "longitude": dict.fromkeys("ABC", -3)}
    words = Wordlist([word._replace(taxon=taxon) for taxon in "ABC"], attributes=places)
    assert saved(words.select(["A"])).words == (word,)
    assert saved(retiphy.run("nj", words).value).coordinates == {"A": (52.5, -3), "B": (1, -3)}
    assert retiphy.run("nj", words, taxa="A,C").value.attributes["longitude"].keys() == {"A", "C"}
