"""The kernels against plain pruning of each meaning's own tree, with full transition matrices."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from retiphy.core.data import Tree
from retiphy.plugins.networks.contact import models
from retiphy.plugins.networks.contact.sampler import rounds
from retiphy.plugins.networks.contact.sampler.prior import Prior, log_prior
from retiphy.plugins.networks.contact.walker import Start, Walker
from retiphy.plugins.simulation.history import yule_family

TAXA, MEANINGS, REPEATS = 7, 19, 0.2
ENDS = ("recipient", "donor")
seeds = st.integers(0, 10_000)
both_models = pytest.mark.parametrize("lingering", [False, True])


def start_of(taxa, rng):
    family = yule_family(taxa, rng)
    length = np.append(family.age[family.parent[:-1]] - family.age[:-1], np.nan)
    names = tuple(f"t{k}" for k in range(taxa))
    return Start(Tree(family.parent, length, rooted=True, taxa=names), False, 4)


def wandered(seed, lingering):
    """Random words, and a chain that has been free to take on contacts and ancient taxa."""
    rng = np.random.default_rng(seed)
    tables = [rng.random((rng.integers(2, 6), TAXA)) < 0.3 for _ in range(MEANINGS)]
    for table in tables:
        table[1:, 0] |= ~table[1:].any(axis=1)
        table[0] &= ~table[1:].any(axis=0)
    model = models.lingering(tables) if lingering else models.replacing(tables, REPEATS)
    walker = Walker(model, start_of(TAXA, rng), [seed])
    walker.chain = walker.chain._replace(prior=Prior(np.array([-2.0]), 0.0, 1.0))
    while not len((sample := walker.walk(20, 30, heat=0.0)).contacts):
        pass
    return tables, walker, sample


def displayed(sample, carried):
    """Each vertex's parent and length, oldest vertices last. A contact adds two vertices."""
    nodes, ends = sample.nodes, []
    for index, contact in enumerate(sample.contacts):
        ends += [(contact["age"], contact[end], 2 * index + k) for k, end in enumerate(ENDS)]
    parent, length = {}, {}
    for edge, node in enumerate(nodes):
        stops = [(age, len(nodes) + end) for age, on, end in sorted(ends) if on == edge]
        if node["parent"] >= 0:
            path = [(node["age"], edge), *stops, (nodes[node["parent"]]["age"], node["parent"])]
            for (low, lower), (high, upper) in pairwise(path):
                parent[lower], length[lower] = upper, max(1e-4, (high - low) * node["pace"])
    for index in np.flatnonzero(carried):
        recipient = len(nodes) + 2 * index
        parent[recipient], length[recipient] = recipient + 1, 0.0
    ages = [*nodes["age"], *(age for age, _, _ in ends)]
    return [(v, parent[v], length[v]) for v in np.argsort(ages, kind="stable") if v in parent]


def pruned(edges, rate, frequency, tips):
    """The log likelihood, with each tip scaled to a mean of 1."""
    below = {taxon: tip / (tip @ frequency) for taxon, tip in enumerate(tips)}
    for vertex, parent, length in edges:
        keep = np.exp(-rate * length)
        transition = keep * np.eye(len(frequency)) + (1 - keep) * frequency
        message = transition @ below.get(vertex, np.ones(len(frequency)))
        below[parent] = below.get(parent, 1) * message
    return np.log(below[edges[-1][1]] @ frequency)


def slow_replacing(table, edges, rate):
    """Each word in no shared set gets a state of its own, which nothing else can hit."""
    sets = models.needed_sets(table)
    shared = sets[sets.sum(axis=1) > 1]
    lone = np.diag(table.any(axis=0) & ~shared.any(axis=0))
    chances = [*[REPEATS / (len(sets) + table[0].sum())] * len(shared), *[1e-12] * TAXA]
    tips = np.vstack([shared, lone, np.zeros(TAXA)]) + ~table.any(axis=0)
    return pruned(edges, rate, np.append(chances, 1 - sum(chances)), tips.T)


def slow_lingering(table, edges, rate):
    chance, missing = models.WORDS_A_MEANING / models.POOL, ~table.any(axis=0)
    sets = [np.zeros(TAXA, bool), *table[1:], *np.diag(table[0])[table[0]]]
    tips = (np.column_stack([~held | missing, held | missing]) for held in sets)
    unrecorded, *recorded = (pruned(edges, rate, np.array([1 - chance, chance]), t) for t in tips)
    # The kernel takes the first term of the logarithm at each vertex, which is nearly all of it.
    return sum(recorded) + (models.POOL - len(recorded)) * unrecorded


def slow_fits(tables, walker, sample, carried):
    model = walker.model
    slow = slow_lingering if model.lingering else slow_replacing
    rates = model.data.in_input_order(walker.chain.words.rate).astype(float)
    cases = zip(tables, carried.T, rates, strict=True)
    return model.trust * np.array([slow(t, displayed(sample, c), rate) for t, c, rate in cases])


@both_models
@settings(max_examples=15)
@given(seeds)
def test_each_meaning_has_the_likelihood_of_its_own_tree(lingering, seed):
    tables, walker, sample = wandered(seed, lingering)
    rounds.refresh(walker.chain)
    found = walker.model.data.in_input_order(walker.chain.fits[rounds.PLAIN])
    assert found == pytest.approx(slow_fits(tables, walker, sample, sample.carried), abs=0.05)


@both_models
@settings(max_examples=10)
@given(seeds)
def test_after_many_edits_the_contact_in_focus_is_summed_over_exactly(lingering, seed):
    tables, walker, before = wandered(seed, lingering)
    chain, focus = walker.chain, len(before.contacts) - 1
    rounds._dwell(chain, focus, 200, 0.0)
    found = rounds._log_likelihood(chain, chain.history, chain.graph)
    log_prior(chain.history, chain.prior)
    held = chain.history.whole[0]["contacts"]
    sample = replace(before, nodes=chain.history.nodes, contacts=chain.history.contacts[:held])
    without, carried = before.carried.copy(), before.carried.copy()
    without[focus], carried[focus] = False, held > focus
    plain, lent = (slow_fits(tables, walker, sample, flags) for flags in (without, carried))
    shares = models.SHARES[:, None]
    odds = np.exp(np.clip(lent - plain, -20, 20))
    by_share = np.log(1 - shares + shares * odds).sum(axis=1) + chain.shares[rounds.LOG_PRIOR]
    assert found == pytest.approx(plain.sum() + logsumexp(by_share), abs=0.3)


def test_without_words_the_chain_draws_from_the_prior():
    """A wrong Hastings ratio would change the number of contacts or the shape of the tree."""
    taxa, cost = 9, 1.0
    table = np.zeros((2, taxa), bool)
    table[1, 0] = True
    walker = Walker(
        models.replacing([table], REPEATS), start_of(taxa, np.random.default_rng(1)), [1]
    )
    walker.chain = walker.chain._replace(prior=Prior(np.array([cost]), 0.0, 1e-9))
    samples = [walker.walk(20, 40) for _ in range(2500)]
    counts = np.bincount([len(sample.contacts) for sample in samples]) / len(samples)
    expected = np.exp(-cost * np.arange(5))
    assert counts == pytest.approx(expected / expected.sum(), abs=0.03)
    cherries = np.mean([(sample.nodes["size"] == 2).sum() for sample in samples])
    assert cherries == pytest.approx(taxa / 3, abs=0.08)
