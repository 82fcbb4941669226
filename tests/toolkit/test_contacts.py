"""The kernels against plain pruning of each meaning's own tree, with full transition matrices."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logsumexp

from retiphy import Tree
from retiphy.plugins.simulation.history import yule_family
from retiphy.toolkit.contacts import _rounds as rounds
from retiphy.toolkit.contacts import _walker
from retiphy.toolkit.contacts._layout import POOL, Layout, needed_sets
from retiphy.toolkit.contacts._parameters import EVEN_REPEATS, LINGERING_TRUST, SHARES
from retiphy.toolkit.contacts._prior import Prior, log_prior
from retiphy.toolkit.contacts._walker import Walker, dated

TAXA, MEANINGS = 7, 37
seeds = st.integers(0, 10_000)


def walker_of(tables, rng, prior):
    taxa = tables[0].shape[1]
    family = yule_family(taxa, rng)
    length = np.append(family.age[family.parent[:-1]] - family.age[:-1], np.nan)
    tree = Tree(family.parent, length, rooted=True, taxa=tuple(f"t{k}" for k in range(taxa)))
    walker = Walker(Layout(tables), dated(tree, False, 4), [int(rng.integers(1000))])
    walker.chain = walker.chain._replace(prior=prior)
    return walker


def wandered(seed):
    """Random words, and a chain that has been free to take on contacts and ancient taxa."""
    rng = np.random.default_rng(seed)
    tables = [rng.random((rng.integers(2, 6), TAXA)) < 0.3 for _ in range(MEANINGS)]
    for table in tables:
        table[1:, 0] |= ~table[1:].any(axis=1)
        table[0] &= ~table[1:].any(axis=0)
    for table in tables[::2]:
        table &= table.cumsum(axis=0) == 1
    walker = walker_of(tables, rng, Prior(np.array([-2.0]), 1.0, 1.0))
    assert 0 < walker.layout.kind.sum() < MEANINGS
    while not len(walker.draw().time):
        rounds.advance(walker.chain, 20, 30, 1.6, 0.0, int(rng.integers(1000)))
    walker.repeats.redraw(walker.chain, walker.layout, rng)
    return tables, walker


def displayed(draw, carried):
    """Each vertex's parent and length, oldest vertices last. A contact adds two vertices."""
    nodes, parent, length = len(draw.age), {}, {}
    edges, times = np.column_stack([draw.recipient, draw.donor]).ravel(), draw.time.repeat(2)
    ages = np.append(draw.age, times)
    for edge, above in enumerate(draw.parent):
        if above >= 0:
            stops = sorted(nodes + np.flatnonzero(edges == edge), key=ages.__getitem__)
            for lower, upper in pairwise([edge, *stops, above]):
                parent[lower] = upper
                length[lower] = max(1e-4, (ages[upper] - ages[lower]) * draw.pace[edge])
    for index in np.flatnonzero(carried):
        recipient = nodes + 2 * index
        parent[recipient], length[recipient] = recipient + 1, 0.0
    return [(v, parent[v], length[v]) for v in np.argsort(ages, kind="stable") if v in parent]


def pruned(edges, rate, frequency, tips):
    below = dict(enumerate(tips))
    for vertex, parent, length in edges:
        keep = np.exp(-rate * length)
        transition = keep * np.eye(len(frequency)) + (1 - keep) * frequency
        message = transition @ below.get(vertex, np.ones(len(frequency)))
        below[parent] = below.get(parent, 1) * message
    return np.log(below[edges[-1][1]] @ frequency)


def chances_of(sets, repeat):
    return repeat * (EVEN_REPEATS / len(sets) + (1 - EVEN_REPEATS) * sets.sum(axis=1) / sets.sum())


def slow_replacing(sets, missing, edges, rate, repeat):
    sets = needed_sets(sets)
    # A set of one word gets a state that nothing else can hit.
    chances = np.where(sets.sum(axis=1) > 1, chances_of(sets, repeat), 1e-12)
    tips = np.vstack([sets, np.zeros(TAXA)]) + missing
    first_origins = np.log((1 - repeat) / chances).sum()
    return pruned(edges, rate, np.append(chances, 1 - chances.sum()), tips.T) + first_origins


def slow_lingering(sets, missing, edges, rate, repeat):
    def fit(held, chance):
        tips = np.column_stack([~held | missing, held | missing])
        return pruned(edges, rate, np.array([1 - chance, chance]), tips)

    chances = chances_of(sets, repeat)
    recorded = sum(map(fit, sets, chances)) + np.log((1 - repeat) / chances).sum()
    # The kernel leaves out one for each word, which is the same for every class and history.
    unrecorded = POOL * (1 - repeat) * fit(np.zeros(TAXA, bool), 1 / POOL) + (~missing).sum()
    return recorded + unrecorded


def slow_fits(tables, walker, draw):
    rates, fits = walker.layout.in_input_order(walker.chain.words.rate).astype(float), []
    for table, kind, rate, carried in zip(
        tables, walker.layout.kind, rates, draw.carried.T, strict=True
    ):
        sets = np.vstack([table[1:], np.diag(table[0])[table[0]]])
        case = sets[sets.any(axis=1)], ~table.any(axis=0), displayed(draw, carried), rate
        slow = slow_lingering if kind else slow_replacing
        logs = [slow(*case, repeat) for repeat in expit(walker.repeats.log_odds[kind])]
        fits.append(logsumexp(logs, b=walker.repeats.weights[kind]) * LINGERING_TRUST**kind)
    return np.array(fits)


@settings(max_examples=15)
@given(seeds)
def test_each_meaning_has_the_likelihood_of_its_own_tree(seed):
    tables, walker = wandered(seed)
    rounds.refresh(walker.chain)
    found = walker.layout.in_input_order(walker.chain.fits[rounds.PLAIN])
    assert found == pytest.approx(slow_fits(tables, walker, walker.draw()), abs=0.05)


@settings(max_examples=8)
@given(seeds)
def test_after_many_edits_the_contact_in_focus_is_summed_over_exactly(seed):
    tables, walker = wandered(seed)
    chain, before = walker.chain, walker.draw()
    focus = len(before.time) - 1
    rounds._dwell(chain, focus, 200, 0.0)
    found = rounds._log_likelihood(chain, chain.history, chain.graph)
    log_prior(chain.history, chain.prior)
    after, without, carried = walker.draw(), before.carried.copy(), before.carried.copy()
    without[focus], carried[focus] = False, len(after.time) > focus
    plain, lent = (slow_fits(tables, walker, replace(after, carried=c)) for c in (without, carried))
    shares, odds = SHARES[:, None], np.exp(np.clip(lent - plain, -20, 20))
    by_share = np.log(1 - shares + shares * odds).sum(axis=1) + chain.shares[rounds.LOG_PRIOR]
    assert found == pytest.approx(plain.sum() + logsumexp(by_share), abs=0.4)


def from_the_prior(monkeypatch, taxa, prior, count):
    table = np.zeros((2, taxa), bool)
    table[1, 0] = True
    monkeypatch.setattr(_walker, "history_prior", lambda *_: prior)
    walker = walker_of([table], np.random.default_rng(1), prior)
    return [walker.walk(20, 40, 1.0) for _ in range(count)]


def test_without_words_the_chain_draws_from_the_prior(monkeypatch):
    """A wrong Hastings ratio would change the number of contacts or the shape of the tree."""
    taxa, cost = 12, 1.0
    draws = from_the_prior(monkeypatch, taxa, Prior(np.array([cost]), 1e-9, 0.0), 2000)
    counts = np.bincount([len(draw.time) for draw in draws]) / len(draws)
    expected = np.exp(-cost * np.arange(5))
    assert counts == pytest.approx(expected / expected.sum(), abs=0.03)
    cherries = np.mean([sum(clade.bit_count() == 2 for clade in draw.clades) for draw in draws])
    assert cherries == pytest.approx(taxa / 3, abs=0.08)


def test_contacts_run_both_ways_as_often_as_the_prior_says(monkeypatch):
    """The reply is as likely as one more contact of cost 0, times half of the odds."""
    cost, odds = 2.0, 0.6
    draws = from_the_prior(monkeypatch, 12, Prior(np.array([cost]), 1e-9, odds), 2000)
    pairs = [draw for draw in draws if len(draw.time) == 2]
    both_ways = sum(draw.recipient.tolist() == draw.donor[::-1].tolist() for draw in pairs)
    assert both_ways / (len(pairs) - both_ways) == pytest.approx(odds / 2 * np.exp(cost), rel=0.35)
