import numpy as np
import pytest

import retiphy
from retiphy import Network, Tree, Wordlist
from retiphy.plugins.benchmarks.baselines import loans as rivals
from retiphy.plugins.benchmarks.baselines import lookalikes, mending
from retiphy.plugins.benchmarks.scores import events, loans
from retiphy.toolkit import installed


def trial(name, number=0, seed=0):
    return installed().scenarios[name].make(number, seed)


def average_precision(baseline, trial):
    return loans.summarise(list(loans.measure(baseline(trial), trial)))["average precision"]


def test_simulated_scenarios_keep_their_seeds():
    made = retiphy.run("simulate", seed=2003, languages=30, contacts=3, contact_age="any").value
    assert trial("three-in-30", 3).truth[Network].events == made[Network].events


def test_the_saving_of_each_move_equals_a_recount_on_the_moved_tree():
    tree = retiphy.read("((((A,B),C),(D,E)),((F,G),H));", Tree)
    states = 1 << np.random.default_rng(0).integers(0, 3, (8, 30))
    before, leaves = mending._fitch(tree, states)[1], dict(enumerate(tree.taxa))
    for clade in range(tree.root):
        savings = mending._savings(tree, states, clade)
        for edge in (e for e in range(tree.root) if not tree.clusters[e] & tree.clusters[clade]):
            parent = [*tree.parent.tolist(), int(tree.parent[edge])]
            parent[edge] = parent[clade] = len(parent) - 1
            after = mending._fitch(Tree.from_parents(parent, leaves), states)[1]
            assert savings[edge].tolist() == (after < before).tolist()


def test_canbys_halves_share_no_tree_and_the_baseline_finds_contacts(data):
    halves = [[trial(name, n) for n in range(8)] for name in ("canby-3-dev", "canby-3")]
    trees = {retiphy.to_newick(t.truth.backbone()) for half in halves for t in half}
    assert len(trees) == 16
    tallies = [next(events.measure(mending.mending_edges(t), t)) for t in halves[0]]
    assert events.summarise(tallies)["F1"] > 0.25


def test_forms_alone_show_finnic_in_saami_and_nothing_in_kesslers_list(data):
    uralic = trial("uralic")
    assert sum(word.loan for word in uralic.truth.words) == 249 + 2  # Two are from Karelian.
    found = average_precision(rivals.edit_distance_to_donors, uralic)
    assert found == pytest.approx(0.46, abs=0.02)
    chance = {(first, second): p for first, second, p in lookalikes.chances(uralic.data.sorted())}
    assert chance["Skolt Saami", "Standard Finnish"] < 1e-10
    assert lookalikes.lookalike_pairs(trial("kessler")).events == ()


@pytest.mark.parametrize("number", [0, 1])
def test_planted_loans_are_the_events_words_and_cross_the_families(data, number):
    planted = trial("planted-turkic-japonic", number)
    words, history = planted.truth[Wordlist], planted.truth[Network]
    assert planted.data.words == trial("planted-turkic-japonic", number).data.words
    assert not any(word.loan or word.donor for word in planted.data.words)
    family = words.attributes["Family"]
    allowed = {(t, c) for e in history.events for t in e.recipient for c in e.words}
    marked = [word for word in words.words if word.loan]
    assert len(marked) > 20
    assert all(w[:2] in allowed and family[w.taxon] != family[w.donor] for w in marked)
    # Only where a loan is coded in its source's set can the sets reveal it.
    assert (average_precision(rivals.set_frequency, planted) > 0.8) == (number == 0)
