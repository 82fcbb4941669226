from dataclasses import replace
from functools import cache
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy import InputError, Network, TreeSet, Word, Wordlist
from retiphy.core.data.newick import parse_newick as parse
from retiphy.plugins.networks.borrowing.options import WordBorrowingOptions
from retiphy.plugins.networks.borrowing.word_borrowing import Reconciler
from tests.samples import random_tree


def tree(newick, name="", rooted=True):
    return replace(next(parse(newick)), rooted=rooted, name=name)


FAMILY = tree("(((A,B),(C,D)),((E,F),(G,H)));")
A_FROM_H = "((B,(C,D)),((E,F),(G,(H,A))));"


def edges(data, backbone=FAMILY, **options):
    events = retiphy.run("word-borrowing", data, backbone=backbone, **options).value.events
    return {("".join(e.parents[1].taxa), "".join(e.recipient)): e.words for e in events}


def fewest_events(word, languages):
    """Try every place for every fork of the word tree."""
    nodes, clusters = range(len(languages.parent)), languages.clusters

    @cache
    def inherited(fork, node):
        below = (inherited(fork, child) + 1 for child in languages.children[node])
        return min([here(fork, node), *below])

    @cache
    def here(fork, node):
        if not word.children[fork]:
            return 0 if languages.position[word.taxa[fork]] == node else 10**6
        ways = []
        for a, b in permutations(word.children[fork]):
            if daughters := languages.children[node]:
                ways.append(inherited(a, daughters[0]) + inherited(b, daughters[1]))
            apart = [other for other in nodes if not clusters[other] & clusters[node]]
            ways += [1 + inherited(a, node) + here(b, other) for other in apart]
        return min(ways)

    return min(here(word.root, node) for node in nodes)


@given(st.integers(0, 10**6), st.integers(2, 9))
def test_the_history_is_the_cheapest(seed, holders):
    languages = random_tree(9, seed)
    word = random_tree(9, seed + 1).select(languages.taxa[:holders])
    cost = Reconciler(languages, WordBorrowingOptions()).history(word, None).cost
    assert round(cost) == fewest_events(word, languages)


@given(st.integers(0, 10**6), st.booleans())
def test_trees_that_agree_need_no_transfer(seed, rooted):
    languages = random_tree(10, seed)
    words = [replace(languages.select(languages.taxa[i:]), rooted=rooted) for i in range(4)]
    assert edges(TreeSet(words), languages) == {}


def test_a_transfer_has_its_direction_words_and_share():
    words = TreeSet([tree(A_FROM_H, "salt"), tree(A_FROM_H, "iron"), replace(FAMILY, name="eye")])
    assert edges(words) == {("H", "A"): ("iron", "salt")}
    (event,) = retiphy.run("word-borrowing", words, backbone=FAMILY).value.events
    assert event.parents[1].share == pytest.approx(2 / 3)


def test_a_transfer_of_no_direction_follows_the_others():
    for word, donor, recipient in ((A_FROM_H, "H", "A"), ("(((A,H),B),(C,D));", "A", "H")):
        words = TreeSet([tree(word, "salt"), tree(word, "iron"), tree("(A,H);", "wine")])
        assert edges(words, missing="absent") == {(donor, recipient): ("iron", "salt", "wine")}


def test_a_clade_borrows_as_one():
    assert list(edges(TreeSet([tree("((C,D),((E,F),(G,(H,(A,B)))));")]))) == [("H", "AB")]


def test_unresolved_nodes_are_no_evidence():
    assert edges(TreeSet([tree("((A,C,B,D),(E,G,F,H));")])) == {}
    assert edges(TreeSet([tree("(((A:1,C:1):0,(B:1,D:1):0):1,(E:1,F:1,G:1,H:1):1);")])) == {}
    assert edges(TreeSet([FAMILY]), tree("((A,C,B,D),(E,G,F,H));")) == {}
    assert list(edges(TreeSet([tree(A_FROM_H)]), tree("((A,C,B,D),(E,F,G,H));"))) == [("H", "A")]


def coded(sets):
    pairs = zip("ABCDEFGH", sets, strict=True)
    salt = [Word(taxon, "salt", "sal", (), (label,)) for taxon, label in pairs if label != "?"]
    return Wordlist([*salt, *(Word(taxon, "eye", "oko", (), ("1",)) for taxon in "ABCDEFGH")])


def test_a_set_far_from_its_other_holders_is_borrowed():
    assert edges(coded("21112222")) == {("EFGH", "A"): ("salt",)}


def test_a_gap_is_no_loss_unless_the_list_is_a_selection():
    assert edges(coded("2???2222"), missing="unknown") == {}
    assert edges(coded("2??12222")) == {}
    assert edges(coded("2???2222")) == {("EFGH", "A"): ("salt",)}


def test_edges_are_summed_between_groups():
    words = TreeSet(
        [
            tree(A_FROM_H, "salt"),
            tree("(((A,B),D),((E,(F,C)),(G,H)));", "iron"),
            tree("(((A,B),(C,D)),(F,(G,(H,E))));", "eye"),
        ]
    )
    groups = dict.fromkeys("ABCD", "west") | dict.fromkeys("EFGH", "east")
    assert edges(words, groups=groups) == {("EFGH", "ABCD"): ("iron", "salt")}
    assert len(edges(words, groups=groups, between="languages")) == 3
    assert len(edges(words, max_edges=2)) == 2
    assert edges(words, min_words=2) == {}
    with pytest.raises(InputError, match="needs --groups"):
        edges(words, between="groups")


def test_a_language_outside_the_backbone_is_left_out():
    assert list(edges(TreeSet([tree(A_FROM_H.replace("E", "(E,X)"))]))) == [("H", "A")]


@pytest.mark.parametrize("method", ["word-borrowing", "mln"])
@pytest.mark.parametrize("size", [1, 2, 3, 8])
def test_identical_languages_have_no_edges(method, size):
    words = coded("11111111").select("ABCDEFGH"[:size])
    assert retiphy.run(method, words).value.events == ()


def test_a_simulated_contact_is_the_strongest_edge():
    made = retiphy.run("simulate", languages=12, contacts=1, seed=0).value
    (true,) = made[Network].events
    found = retiphy.run("word-borrowing", made[Wordlist], backbone=made[Network].backbone()).value
    assert found.events[0].matches(true)
