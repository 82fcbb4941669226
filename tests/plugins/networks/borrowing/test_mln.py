from dataclasses import replace
from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy import CharacterMatrix
from retiphy.core.data.newick import parse_newick as parse
from tests.samples import random_tree

FAMILY = replace(next(parse("(((A,B),(C,D)),((E,F),(G,H)));")), rooted=True)


def sets(*patterns):
    states = [["?01".index(state) - 1 for state in pattern] for pattern in patterns]
    return CharacterMatrix(np.transpose(states), taxa=FAMILY.taxa)


def mln(characters, backbone=FAMILY, **options):
    return retiphy.run("mln", characters, backbone=backbone, **options).value


def fewest_origins(tree, leaves, gain):
    """Among the cheapest of all histories."""
    choices = [(0, 1) if state < 0 else (state,) for state in leaves]
    scores = []
    for states in product(*choices, *[(0, 1)] * (len(tree.parent) - len(leaves))):
        changes = np.subtract(states, np.array([*states, 0])[tree.parent]).tolist()
        scores.append((gain * changes.count(1) + changes.count(-1), changes.count(1)))
    return min(scores)[1]


@given(st.integers(0, 10**6), st.sampled_from([0.5, 1, 1.5, 2, 3]))
def test_origins_equal_those_of_an_exhaustive_search(seed, gain):
    tree = random_tree(7, seed)
    states = np.random.default_rng(seed).choice([-1, 0, 0, 0, 1, 1, 1], (7, 4))
    characters = CharacterMatrix(states, taxa=tree.taxa)
    found = mln(characters, tree, gain_weight=gain, regains=7, missing="unknown").details["origins"]
    assert list(found.values()) == [fewest_origins(tree, column, gain) for column in states.T]


def test_only_the_ratio_of_the_weights_counts():
    characters = sets("10001111", "10101010", "11000011")
    origins = [
        mln(characters, gain_weight=gain, loss_weight=loss).details["origins"]
        for gain, loss in ((3, 2), (0.3, 0.2), (3, 1))
    ]
    assert origins[0] == origins[1] != origins[2]


def test_gaps_are_absences_unless_unknown():
    assert mln(sets("1???1111"), gain_weight=1).details["origins"] == {"1": 2}
    assert mln(sets("1???1111"), gain_weight=1, missing="unknown").details["origins"] == {"1": 1}


def test_origins_are_linked_where_other_sets_share_them():
    network = mln(sets("10000001", "10000001", "00100001", "10100001"), gain_weight=1)
    found = [(event.recipient, event.parents[1].taxa, event.words) for event in network.events]
    assert found == [(("A",), ("H",), ("1", "2", "4")), (("C",), ("H",), ("3", "4"))]
    assert not any(event.details["directed"] for event in network.events)


def test_the_model_whose_ancestors_are_most_like_the_living_is_chosen():
    details = retiphy.run("mln", retiphy.example()).value.details
    sizes = [model["ancestral_size"] for model in details["models"]]
    assert sizes == sorted(sizes, reverse=True)
    best = max(details["models"], key=lambda model: model["p"])
    assert details["gain_weight"] == best["gain_weight"]
