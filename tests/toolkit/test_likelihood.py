from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.linalg import expm

from benchmarks.dated_histories import random_characters, random_tree, rate_matrix
from retiphy import CharacterMatrix, Context, Tree
from retiphy.toolkit.likelihood import Sites, Substitution, log_likelihood, reconstruct
from retiphy.toolkit.sampling import Model, Posterior, sample

TREE = Tree([4, 4, 5, 5, 5, -1], [0.1, 0.4, 0.02, 0.7, 0.25, 0], taxa=tuple("abcd"))
MODEL = Substitution(0.2, slow=0.1, switch=0.3)
STATES = np.array([[1, 1, 0, 1, 1], [1, 0, 1, -1, -1], [0, 1, 1, 1, 0], [0, 1, 0, 1, 1]])


def histories(pattern, rate):
    """Every assignment of states to the nodes that fits the pattern, with its probability."""
    steps = [expm(rate_matrix(0.2, 0.1, 0.3) * rate * length) for length in TREE.spans]
    allowed = [range(4) if seen < 0 else (seen, seen + 2) for seen in pattern] + [range(4)] * 2
    for states in product(*allowed):
        along = [steps[node][states[TREE.parent[node]], states[node]] for node in range(5)]
        yield np.array(states) % 2, (0.4, 0.1)[states[-1] % 2] * np.prod(along)


@pytest.mark.parametrize("least", [0, 1, 2])
def test_pruning_equals_the_sum_over_all_histories(least):
    groups = {"groups": ("x", "y"), "group_of": [0, 0, 1, 1, 0]}
    sites = Sites.of(CharacterMatrix(STATES, taxa=TREE.taxa, **groups), least, by_group=True)
    rates, expected = np.array([0.5, 2.0]), 0.0
    for pattern, rate in zip(STATES.T, rates[groups["group_of"]], strict=True):
        possible = product(*[(-1,) if state < 0 else (0, 1) for state in pattern])
        visible = [other for other in possible if other.count(1) >= least]
        seen = sum(chance for other in visible for _, chance in histories(other, rate))
        expected += np.log(sum(chance for _, chance in histories(pattern, rate)) / seen)
    assert log_likelihood(TREE, sites, MODEL, rates) == pytest.approx(expected, abs=1e-10)


def test_ancestors_equal_the_sum_over_all_histories():
    found = reconstruct(TREE, Sites.of(CharacterMatrix(STATES, taxa=TREE.taxa)), MODEL)
    for site, pattern in enumerate(STATES.T):
        has, chance = map(np.array, zip(*histories(pattern, 1.0), strict=True))
        above, weights = has[:, [*TREE.parent[:-1], -1]], chance / chance.sum()
        for ours, event in zip(found, (has, has > above, has < above), strict=True):
            assert ours[:, site] == pytest.approx(weights @ event, abs=1e-12)


@pytest.mark.parametrize(
    ("taxa", "meanings", "least", "model"),
    [
        (3, 1, 0, Model(covarion=False, relaxed=False)),
        (9, 1, 2, Model()),
        (9, 37, 1, Model(coalescent=True)),
        (9, 16, 2, Model(relaxed=False)),
        # These patterns' chances are far below the smallest number of single precision.
        (150, 1, 1, Model()),
    ],
)
def test_the_sampler_s_likelihood_equals_the_plain_one(taxa, meanings, least, model):
    random = np.random.default_rng(taxa)
    tree, _ = random_tree(random, np.zeros(taxa), birth=2.0)
    rates, each = random.lognormal(0, 0.5, meanings), 5 if meanings > 1 else 30
    characters, _ = random_characters(
        random, tree, tree.length, 0.4, 0.2, 0.3, rates=rates, each=each, gaps=0.2
    )
    gapped = np.where(random.random(characters.states.shape) < 0.02, -1, characters.states)
    sites = Sites.of(replace(characters, states=gapped), least, by_group=meanings > 1)
    drawn = sample(Posterior(tree.taxa, sites, model), Context(), most_sweeps=50)
    for place in drawn.spaced(3):
        draw = drawn.draw(place)
        plain = log_likelihood(draw.changes, sites, draw.substitution, draw.meaning_rates)
        assert drawn.trace["likelihood"].flat[place] == pytest.approx(plain, rel=1e-6)
