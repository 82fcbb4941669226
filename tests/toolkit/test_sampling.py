"""Without data, every move's Hastings ratio shows in whether the draws follow the prior."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from benchmarks.dated_histories import random_tree
from retiphy import CharacterMatrix, Context, InputError
from retiphy.toolkit import members
from retiphy.toolkit.likelihood import Sites
from retiphy.toolkit.sampling import (
    Calibration,
    Density,
    Model,
    Posterior,
    Priors,
    effective_size,
    sample,
    scale_reduction,
    summary_tree,
)
from retiphy.toolkit.sampling._start import first_state


def without_data(taxa, model, *rows):
    states = np.random.default_rng(0).integers(2, size=(taxa, 12))
    names = tuple(f"t{leaf:03}" for leaf in range(taxa))
    characters = CharacterMatrix(states, taxa=names, groups=tuple("xyz"), group_of=[0, 1, 2] * 4)
    return Posterior(names, Sites.of(characters, by_group=True), model, rows, prior_only=True)


def row(taxa, low=None, high=np.inf, **rest):
    age = None if low is None else Density(low=float(low), high=float(high))
    return Calibration(frozenset(taxa), age, name=f"row {'-'.join(map(str, taxa))}", **rest)


def assert_alike(drawn, expected):
    """Shares below the expected deciles, within four standard errors of 1,500 draws."""
    levels = np.array([0.1, 0.5, 0.9])
    found = (np.ravel(drawn)[:, None] < np.quantile(expected, levels)).mean(axis=0)
    assert (np.abs(found - levels) < 4 * np.sqrt(levels * (1 - levels) / 1500)).all(), found


def described(tree, ages):
    """The root's age, the time on all branches, and the age at which the first two taxa meet."""
    return ages[-1], tree.spans.sum(), ages[tree.common_ancestor(tree.taxa[:2])]


def assert_trees_alike(drawn, simulated):
    trees = [drawn.draw(place).tree for place in drawn.spaced(3000)]
    ours = [described(tree, list(tree.annotations["age"].values())) for tree in trees]
    for column, expected in zip(
        np.transpose(ours), np.transpose([described(*pair) for pair in simulated]), strict=True
    ):
        assert_alike(column, expected)
    cherries = [
        np.mean([sum(cluster.bit_count() == 2 for cluster in tree.clusters) for tree in group])
        for group in (trees, [tree for tree, _ in simulated])
    ]
    assert cherries[0] == pytest.approx(cherries[1], abs=0.05)


@pytest.mark.parametrize("relaxed", [True, False])
def test_the_coalescent_with_ancient_taxa_gives_its_prior(relaxed):
    model = Model(
        relaxed=relaxed, coalescent=True, priors=Priors(population=Density.lognormal(0, 1))
    )
    posterior = without_data(6, model, row([0], 1000, 1000), row([5], 200, 600))
    drawn, random = sample(posterior, Context(), effective=3000), np.random.default_rng(1)
    simulated = [
        random_tree(random, [1000, 0, 0, 0, 0, random.uniform(200, 600)], population=size)
        for size in 1000 * random.lognormal(size=6000)
    ]
    assert_trees_alike(drawn, simulated)
    even = np.linspace(0, 1, 1001)[1:-1]
    expected = {
        "presence": even,
        "slow_rate": even,
        "switch_rate": stats.expon.ppf(even),
        "clock_rate": stats.expon.ppf(even, scale=10 / 1000),
        "meaning_spread": stats.expon.ppf(even),
        "population": stats.lognorm.ppf(even, 1, scale=1000),
        "age(t005)": 200 + 400 * even,
    } | ({"clock_spread": stats.expon.ppf(even, scale=1 / 3)} if relaxed else {})
    for name, values in expected.items():
        assert_alike(drawn.trace[name], values)


def test_calibrations_cut_the_yule_prior_as_rejection_does():
    model = Model(priors=Priors(birth_rate=Density.lognormal(0.5, 0.5)))
    meeting = Calibration(frozenset({0, 1}), Density.lognormal(-1, 0.5, 0.1), clade=False)
    rows = row([2, 3]), row([2, 3], 0, 2, stem=True), meeting
    drawn = sample(without_data(5, model, *rows), Context(), effective=3000)
    random, simulated = np.random.default_rng(2), []
    density = stats.lognorm(0.5, loc=0.1, scale=np.exp(-1))
    grid = np.linspace(0, 5, 2000)
    heights = density.pdf(grid) / density.pdf(grid).max()
    while len(simulated) < 2500:
        tree, ages = random_tree(random, np.zeros(5), birth=random.lognormal(0.5, 0.5))
        # Taxa are exchangeable, so any cherry can be named 2 and 3, if weighed by their number.
        cherries = [cluster for cluster in tree.clusters if cluster.bit_count() == 2]
        if (pick := random.integers(2)) >= len(cherries):
            continue
        pair = list(members(cherries[pick]))
        others = random.permutation([leaf for leaf in range(5) if leaf not in pair]).tolist()
        order = [*others[:2], *pair, others[2]]
        tree = replace(
            tree, parent=tree.parent[[*order, 5, 6, 7, 8]], length=tree.length[[*order, 5, 6, 7, 8]]
        )
        kept = random.random() < np.interp(described(tree, ages)[2], grid, heights)
        if kept and ages[tree.parent[tree.parent[2]]] < 2:
            simulated.append((tree, ages))
    assert_trees_alike(drawn, simulated)


def test_an_exact_age_holds_while_the_shape_mixes():
    drawn = sample(without_data(5, Model(), row([0, 1, 2], 70, 70)), Context(), effective=1000)
    assert set(drawn.trace["age(t000+t001+t002)"].flat) == {70.0}
    tree = summary_tree(drawn)
    inside = [node for node in range(5, 9) if tree.clusters[node] in (0b011, 0b101, 0b110)]
    assert tree.support[inside] == pytest.approx([1 / 3], abs=0.05)


@given(st.integers(0, 10**6))
def test_whatever_one_tree_satisfies_gets_a_start_that_satisfies_it(seed):
    random = np.random.default_rng(seed)
    tree, ages = random_tree(random, random.choice([0, 0, 0.3, 0.6], 12), population=1.0)
    rows = [row([leaf], ages[leaf], ages[leaf]) for leaf in range(12)]
    for _ in range(5):
        taxa = random.choice(12, random.integers(1, 4), replace=False).tolist()
        node = tree.common_ancestor(tree.taxa[leaf] for leaf in taxa)
        clade = random.random() < 0.5
        stem = node < 12 or (node < tree.root and random.random() < 0.3)
        age = ages[tree.parent[node] if stem else node]
        taxa = list(members(tree.clusters[node])) if clade else taxa
        rows.append(row(taxa, 0.9 * age, 1.1 * age, stem=stem, clade=clade))
    posterior = without_data(12, Model(coalescent=True), *rows)
    state = first_state(posterior, random)
    nodes = state.nodes
    assert (nodes["age"][nodes["parent"][:-1]] > nodes["age"][:-1]).all()
    assert nodes["age"][:12].tolist() == ages[:12].tolist()
    for calibration, node in zip(posterior.constraints, state.anchors, strict=True):
        assert calibration.age.low <= nodes["age"][node] <= calibration.age.high


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ([row([0, 1]), row([4, 5]), row([1, 2])], "row 0-1 and row 1-2"),
        ([row([0, 1], 900), row([4, 5], 5), row([0, 1, 2], 0, 800)], "row 0-1 and row 0-1-2"),
        ([row([0], 500, 500), row([0, 3], 0, 400, clade=False)], "row 0 and row 0-3"),
        ([row([0, 1], 500, stem=True), row([1, 2], 0, 400, clade=False)], "row 0-1 and row 1-2"),
        # One of the clade's three members must part from the others at its root.
        (
            [row([0, 1, 2], 900), *(row([leaf], 0, 800, stem=True) for leaf in range(3))],
            "row 0-1-2 and row [012]",
        ),
    ],
)
def test_an_impossible_table_names_the_rows_that_conflict(rows, named):
    with pytest.raises(InputError, match=f"the calibrations in {named} conflict"):
        sample(without_data(6, Model(coalescent=True), *rows), Context(), most_sweeps=50)


@pytest.mark.parametrize("correlation", [0.0, 0.9])
def test_the_effective_size_is_that_of_theory(correlation):
    noise = np.random.default_rng(3).normal(size=(4, 20_000))
    chains = signal.lfilter([1], [1, -correlation], noise)
    expected = chains.size * (1 - correlation) / (1 + correlation)
    assert effective_size(np.exp(chains)) == pytest.approx(expected, rel=0.1)
    assert scale_reduction(chains) < 1.005


def test_chains_that_differ_only_in_spread_or_that_drift_are_caught():
    noise = np.random.default_rng(4).normal(size=(4, 1000))
    assert scale_reduction(noise * [[1], [1], [1], [3]]) > 1.05
    assert scale_reduction(noise + np.linspace(0, 2, 1000)) > 1.05
