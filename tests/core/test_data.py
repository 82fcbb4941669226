import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retiphy import (
    CharacterMatrix,
    DistanceMatrix,
    Edge,
    Event,
    InputError,
    Network,
    Parent,
    SplitSystem,
    Transfer,
    Tree,
    TreeSet,
    Word,
    Wordlist,
    to_newick,
)
from retiphy.core.data.newick import parse_newick as parse
from retiphy.toolkit.rooting import at_midpoint, at_outgroup
from tests.samples import random_tree, shuffled

trees = st.builds(random_tree, st.integers(2, 14), st.integers(0, 10**6))


def newick(text):
    return next(parse(text))


def walked_distances(tree):
    def path(node):
        while node != tree.root:
            yield node
            node = tree.parent[node]

    paths = [set(path(leaf)) for leaf in range(len(tree.taxa))]
    return [[sum(tree.length[node] for node in a ^ b) for b in paths] for a in paths]


@given(trees)
def test_trees_splits_and_networks_agree_on_path_lengths(tree):
    splits = SplitSystem.from_masks(tree.splits(), taxa=tree.taxa)
    for value in (tree, splits, Network.from_tree(tree)):
        np.testing.assert_allclose(value.distances(), walked_distances(tree), atol=1e-12)


@given(trees, st.data())
def test_pruning_keeps_path_lengths(tree, data):
    kept = data.draw(st.lists(st.sampled_from(tree.taxa), min_size=1, unique=True))
    expected = tree.distances()[np.ix_(tree.positions(kept), tree.positions(kept))]
    splits = SplitSystem.from_masks(tree.splits(), taxa=tree.taxa)
    for value in (tree, splits, Network.from_tree(tree)):
        np.testing.assert_allclose(value.select(kept).distances(), expected, atol=1e-12)


@given(trees)
def test_sorting_undoes_any_order(tree):
    assert to_newick(shuffled(tree).sorted()) == to_newick(tree.sorted())


@given(trees)
def test_the_midpoint_is_halfway_along_the_longest_path(tree):
    rooted = at_midpoint(tree)
    np.testing.assert_allclose(rooted.distances(), tree.distances(), atol=1e-12)
    assert rooted.depths().max() == pytest.approx(tree.distances().max() / 2)


@given(trees, st.data())
def test_the_outgroup_is_one_side_of_the_root(tree, data):
    outgroup = tree.clusters[data.draw(st.integers(0, tree.root - 1))]
    rooted = at_outgroup(at_midpoint(tree), tree.names(outgroup))
    assert outgroup in [rooted.clusters[child] for child in rooted.children[rooted.root]]
    np.testing.assert_allclose(rooted.distances(), tree.distances(), atol=1e-12)


def test_support_stays_with_its_split_when_the_root_moves():
    rooted = at_outgroup(newick("(((a,b)0.9,c)0.6,d,e);"), ["a"])
    support = {rooted.names(c): s for c, s in zip(rooted.clusters, rooted.support, strict=True)}
    assert (support["c", "d", "e"], support["d", "e"]) == (0.9, 0.6)


def test_a_transfer_mixes_the_recipients_distances():
    tree = newick("((a:1,b:1):1,(c:1,d:1):1);")
    network = Network.from_tree(tree, [Transfer(1, 2, 0.25, recipient_at=0.5, donor_at=0.5)])
    (event,) = network.events
    assert (event.recipient, event.parents) == (("b",), ((("a",), 0.75), (("c",), 0.25)))
    assert network.distances()[1] == pytest.approx([2.5, 0, 3.25, 3.5])
    assert to_newick(network.backbone()) == to_newick(tree)
    assert network.select(["a", "b", "d"]).events == ()


def test_a_transfer_that_would_close_a_cycle_is_an_event_without_an_edge():
    tree = newick("((a:1,b:1):1,(c:1,d:1):1);")
    left, right = tree.common_ancestor("ab"), tree.common_ancestor("cd")
    network = Network.from_tree(tree, [Transfer(left, 2), Transfer(right, 0)])
    assert [event.node is None for event in network.events] == [False, True]


def event(recipient, *parents):
    return Event(tuple(recipient), tuple(Parent(tuple(taxa), share) for taxa, share in parents))


@pytest.mark.parametrize(
    ("other", "same"),
    [
        (event("a", ("z", 0.6), ("cd", 0.4)), True),
        (event("a", ("c", 0.6), ("b", 0.4)), True),
        (event("ax", ("c", None), ("z", None)), True),
        (event("a", ("b", 0.7), ("z", 0.3)), False),
        (event("a", ("z", 0.7), ("b", 0.3)), False),
        (event("c", ("d", 0.7), ("a", 0.3)), False),
    ],
)
def test_events_match_by_recipient_and_donor(other, same):
    one = event("a", ("b", 0.7), ("c", 0.3))
    assert one.matches(other) == other.matches(one) == same


def test_a_concept_with_no_coded_word_is_missing():
    words = Wordlist(
        [
            Word("a", "dog", cognates=("1",)),
            Word("a", "dog", cognates=("1",)),
            Word("b", "dog", cognates=("2",)),
            Word("a", "cat", "uncoded"),
            Word("b", "cat", cognates=("1",)),
        ]
    )
    characters = words.characters()
    assert characters.states.tolist() == [[1, 0, -1], [0, 1, 1]]
    twice = np.array([2, 0])
    assert characters.resample(twice).states.tolist() == [[1, 0, 1, 0], [0, 1, 0, 1]]
    assert words.resample(twice).characters().states.tolist() == [[1, 0, 1, 0], [0, 1, 0, 1]]


def test_values_do_not_change_with_the_array_that_made_them():
    array = np.array([[0.0, 1], [1, 0]])
    matrix = DistanceMatrix(array, taxa=["a", "b"])
    array[0, 1] = 5
    assert matrix["a", "b"] == 1
    assert not matrix.matrix.flags.writeable


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: DistanceMatrix([[0, 1], [2, 0]], taxa="ab"), "'a' and 'b' is 1 one way"),
        (lambda: DistanceMatrix([[0, -1], [-1, 0]], taxa="ab"), "negative"),
        (lambda: DistanceMatrix([[0, 1], [np.nan, 0]], taxa="ab"), "'b' and 'a' is nan"),
        (lambda: DistanceMatrix([[1, 0], [0, 1]], taxa="ab"), "similarities"),
        (lambda: DistanceMatrix([[0, 1], [1, 0]], taxa="aa"), "'a' occurs twice"),
        (lambda: DistanceMatrix([[0]], taxa="ab"), "shape"),
        (lambda: CharacterMatrix([[2]], taxa="a"), "not among the symbols"),
        (lambda: Tree([2, 0, -1], taxa="ab"), "before its parent"),
        (lambda: SplitSystem([[1, 1]], [1], taxa="ab"), "empty side"),
        (lambda: SplitSystem([[0, 1, 0, 1]], [1], cycle=range(4), taxa="abcd"), "the cycle"),
        (lambda: Network.from_edges([Edge(1, 0), Edge(2, 1), Edge(1, 2)], {0: "a"}), "ancestor"),
        (lambda: Network([Edge(2, 0), Edge(3, 1)], taxa="ab"), "one root"),
    ],
)
def test_invalid_values_cannot_be_made(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize(("given", "most"), [(0, False), (1, False), (2, False), (3, True)])
def test_a_tree_has_lengths_if_most_edges_have_one(given, most):
    length = np.where(np.arange(5) < given, 1.0, np.nan)
    tree = Tree(np.array([3, 3, 4, 4, -1]), length, taxa=("A", "B", "C"))
    assert (tree.has_lengths, tree.has_any_length) == (most, given > 0)
    assert TreeSet((tree,)).has_lengths == most
