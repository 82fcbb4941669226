from itertools import combinations

import numpy as np
import pytest
from hypothesis import given

import retiphy
from retiphy import DistanceMatrix
from retiphy.core.basics.errors import NotApplicable
from tests.plugins.splits.matrices import made, matrices
from tests.samples import names, noisy_distances


def scores(distances, **options):
    rows = retiphy.run("delta", distances, **options).value.rows
    return np.array([(row["delta"], row["q_residual"]) for row in rows])


@given(matrices(4, 10))
def test_scores_equal_their_definitions(distances):
    n = len(distances.taxa)
    d = distances.matrix / (distances.matrix[np.triu_indices(n, 1)].mean() or 1)
    by_taxon = [[] for _ in range(n)]
    for a, b, c, e in combinations(range(n), 4):
        low, middle, high = sorted([d[a, b] + d[c, e], d[a, c] + d[b, e], d[a, e] + d[b, c]])
        delta = (high - middle) / (high - low) if high - low > 1e-12 else 0
        for taxon in (a, b, c, e):
            by_taxon[taxon].append((delta, (high - middle) ** 2))
    assert scores(distances) == pytest.approx(np.mean(by_taxon, axis=1), abs=1e-7)


def test_a_sample_is_within_its_stated_error_on_any_number_of_threads():
    distances = made("noisy", 100)
    exact, sampled = scores(distances), scores(distances, exact_up_to=0, threads=1)
    assert 0 < np.abs(sampled - exact)[:, 0].max() < 4 * 0.002
    assert sampled[:, 1] == pytest.approx(exact[:, 1], rel=0.1)
    assert np.array_equal(sampled, scores(distances, exact_up_to=0, threads=2))
    assert "at most 0.002" in retiphy.run("delta", distances, exact_up_to=0).notes[0]


def test_rounding_errors_in_a_star_are_no_conflict():
    arms = np.random.default_rng(0).random(12)
    star = (arms[:, None] + arms) * (1 - np.eye(12))
    assert not scores(DistanceMatrix(star, taxa=names(12))).any()


@pytest.mark.parametrize(
    ("distances", "words"),
    [
        (noisy_distances(20, noise=0), "fit a tree exactly"),
        (noisy_distances(20, noise=0.005), "strongly tree-like"),
        (made("uniform", 20), "hardly tree-like"),
        (DistanceMatrix(np.zeros((4, 4)), taxa=names(4)), "All distances are zero"),
    ],
)
def test_the_finding(distances, words):
    (finding,) = retiphy.run("delta", distances).findings
    assert words in finding


def test_the_finding_names_a_mixture():
    tree = noisy_distances(12, noise=0)
    other = tree.matrix[0].argmax()
    mixed = np.pad(tree.matrix, (0, 1))
    mixed[-1, :-1] = mixed[:-1, -1] = (tree.matrix[0] + tree.matrix[other]) / 2 + 0.1
    (finding,) = retiphy.run("delta", DistanceMatrix(mixed, taxa=(*tree.taxa, "mix"))).findings
    assert "greatest in mix" in finding


def test_three_taxa_have_no_quartet():
    with pytest.raises(NotApplicable, match="at least four taxa"):
        retiphy.run("delta", made("uniform", 3))
