import os
import signal
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import retiphy
from retiphy import CharacterMatrix, Method, Network, Transfer, Tree, TreeSet
from retiphy.core.data.newick import parse_newick as parse
from retiphy.core.files.json import to_dict
from retiphy.core.running import replicates
from tests.samples import alignment


@pytest.fixture(scope="module")
def words():
    return retiphy.example()


def draws(units, count, seed):
    for drawn in (np.random.default_rng(seed).random((count, units)) * units).astype(int):
        yield np.bincount(drawn, minlength=units)


@pytest.mark.parametrize("method", ["nj", "neighbor-net"])
def test_support_equals_a_plain_loop_over_meanings(words, method):
    few = words.select_concepts(words.concepts[:30]).sorted()
    value = retiphy.run(method, few, bootstrap=20, seed=3).value
    tally = Counter()
    for counts in draws(30, 20, 3):
        tally.update(retiphy.run(method, few.resample(counts)).value.splits().keys())
    sides = value.clusters if isinstance(value, Tree) else value.masks
    everyone = (1 << len(value.taxa)) - 1
    pairs = [
        (support, (tally[side] + tally[everyone ^ side]) / 20)
        for side, support in zip(sides, value.support, strict=True)
        if not np.isnan(support)
    ]
    assert len({support for support, _ in pairs}) > 2
    assert all(found == expected for found, expected in pairs)


def test_sites_are_drawn_where_characters_have_no_groups():
    tree = retiphy.run("nj", alignment(8, sites=60), bootstrap=50).value
    assert 0 < np.nanmin(tree.support) < np.nanmax(tree.support) <= 1


def test_genes_are_drawn_but_codon_positions_are_not():
    sites = np.arange(60)
    genes, positions = (
        replace(alignment(8, sites=60), groups="abc", group_of=of)
        for of in (sites // 20, sites % 3)
    )
    assert (genes.units, positions.units) == (3, 60)


def copy_first_tree(trees, options, context):
    """An event into `a` from whichever taxon the first tree is named after, if any."""
    tree = trees.trees[0]
    donors = [tree.position[tree.name]] if tree.name in tree.position else []
    return Network.from_tree(tree, [Transfer(0, donor, 0.3) for donor in donors])


def test_an_event_tells_how_often_its_recipient_had_other_parents():
    tree = next(parse("((a:1,b:1):1,(c:1,d:1):1);"))
    trees = TreeSet([replace(tree, name=name) for name in ("c", "d", "none")])
    method = Method("first", "", takes=TreeSet, gives=Network, run=copy_first_tree)
    (event,) = retiphy.run(method, trees, bootstrap=100).value.events
    first = Counter(int(np.flatnonzero(counts)[0]) for counts in draws(3, 100, 0))
    assert event.support == first[0] / 100
    assert event.details["recipient_support"] == (first[0] + first[1]) / 100
    assert event.details["other_parents"] == [{"taxa": ["d"], "frequency": first[1] / 100}]


def test_replicates_with_no_result_are_counted_out():
    states = [[0, 0, 1, 1], [0, 1, 1, 0], [1, 1, -1, -1], [1, -1, 0, 0]]
    result = retiphy.run("nj", CharacterMatrix(states, taxa="abcd"), bootstrap=40)
    assert any("gave no result" in note for note in result.notes)


def supported(words, method="hybridization", **settings):
    return to_dict(retiphy.run(method, words, bootstrap=40, seed=5, **settings).value)


@pytest.mark.parametrize("worth_processes", [np.inf, 0], ids=["threads", "processes"])
def test_workers_change_nothing(words, monkeypatch, worth_processes):
    expected = supported(words, threads=1)
    monkeypatch.setattr(replicates, "_BATCH_SECONDS", 0.002)
    monkeypatch.setattr(replicates, "_WORTH_PROCESSES", worth_processes)
    assert supported(words, threads=2) == expected


def test_a_dask_cluster_changes_nothing_even_if_it_loses_a_worker(words, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    here, lost = os.getpid(), tmp_path / "lost"

    def fragile(distances, options, context):
        if os.getpid() != here and not lost.exists():
            lost.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return context.run("hybridization", distances)

    method = Method("fragile", "", takes=retiphy.DistanceMatrix, gives=Network, run=fragile)
    monkeypatch.setattr(replicates, "_BATCH_SECONDS", 0.002)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        found = supported(words, method, scheduler=cluster.scheduler_address)
    assert lost.exists()
    assert found == supported(words, method, threads=1)
