import csv
import json

import numpy as np
import pytest

import retiphy
from retiphy import InputError
from retiphy.toolkit.sampling._run import Run


def dated(family, **options):
    return retiphy.run("dated-tree", family.characters, **options)


def clades(tree):
    return {frozenset(tree.names(cluster)) for cluster in tree.clusters}


def test_the_tree_its_ages_and_its_files(family, table, tmp_path):
    trace, posterior = tmp_path / "run.log", tmp_path / "run.trees"
    calibrations = table('Ash+Birch+Cedar,"normal(2500, 100)",,')
    result = dated(family, calibrations=calibrations, trace=trace, posterior=posterior)
    assert clades(result.value) == clades(family.tree)
    assert any("have converged" in note for note in result.notes)
    told = " ".join(result.history.steps[-1].description)
    assert "ancestor of Ash, Birch and Cedar, normal with mean 2,500 and" in told
    assert all(words in told for words in ("Yule", "4 independent chains", "They converged."))

    result.write(tmp_path / "tree.json")
    nodes = json.loads((tmp_path / "tree.json").read_text())["nodes"]
    root = next(node for node in nodes if len(node["taxa"]) == 6)
    assert root["interval"][0] < 4000 < root["interval"][1] < 2 * root["interval"][0]
    columns = np.genfromtxt(trace, names=True, delimiter="\t")
    assert set(np.diff(columns["state"])) == {1}
    assert set(columns["chain"]) == {1, 2, 3, 4}
    assert np.median(columns["root_age"]) == pytest.approx(root["age"])

    trees = retiphy.read(posterior)
    assert len(trees) == 1000
    assert np.median([tree.depths().max() for tree in trees]) == pytest.approx(
        root["age"], rel=0.03
    )

    result.write(tmp_path / "tree.svg")
    assert "Years before the present" in (tmp_path / "tree.svg").read_text()


def test_without_calibrations_the_root_is_1_and_a_short_run_says_so(family):
    result = dated(family, max_sweeps=50)
    assert result.value.annotations["age"][result.value.root] == 1
    assert any("NOT converged" in sentence for sentence in result.findings)


def test_the_bootstrap_leaves_the_probabilities_alone(family):
    plain, resampled = (dated(family, max_sweeps=50, bootstrap=count).value for count in (0, 3))
    np.testing.assert_array_equal(plain.support, resampled.support)


def test_the_unit_of_time_only_scales_the_ages(family, table):
    years, millennia = (
        dated(
            family, calibrations=table(f"Old Elm,{unit},,", f"Fir+Gum,{unit}..{2 * unit},,")
        ).value
        for unit in (1000, 1)
    )
    ages = [tree.annotations["age"][tree.root] for tree in (years, millennia)]
    assert ages[0] == pytest.approx(1000 * ages[1], rel=0.05)


def test_an_interrupted_run_resumes_to_the_same_result(family, tmp_path, monkeypatch):
    whole, checkpoint, extend = dated(family, max_sweeps=400), tmp_path / "run.npz", Run.extended
    begun = []

    def interrupted(run, *arguments):
        begun.append(run.sweeps)
        if begun == [0, 50, 100, 200]:
            raise KeyboardInterrupt
        return extend(run, *arguments)

    monkeypatch.setattr(Run, "extended", interrupted)
    with pytest.raises(KeyboardInterrupt):
        dated(family, max_sweeps=400, checkpoint=checkpoint)
    resumed = dated(family, max_sweeps=400, checkpoint=checkpoint, threads=1)
    assert begun == [0, 50, 100, 200, 200]
    assert resumed.value.annotations == whole.value.annotations
    with pytest.raises(InputError, match="checkpoint is of other data"):
        dated(family, checkpoint=checkpoint, clock="relaxed")


def test_another_file_is_not_taken_for_a_checkpoint(family, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a checkpoint"):
        dated(family, checkpoint=notes)
    assert notes.read_text() == "mine"


def test_dask_gives_the_same_result(family):
    distributed = pytest.importorskip("distributed")
    settings = {
        "processes": False,
        "protocol": "tcp",
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(n_workers=2, **settings) as cluster:
        there = dated(family, max_sweeps=100, scheduler=cluster.scheduler_address)
    assert there.value.annotations == dated(family, max_sweeps=100).value.annotations


def test_ancestral_recovers_the_sets_and_the_changes(family):
    rows = retiphy.run("ancestral", family.characters, backbone=family.tree, min_ess=20).value.rows
    assert len(rows) == 5 * family.characters.size
    nodes = [family.tree.common_ancestor(row["taxa"]) for row in rows]
    sets = [int(row["set"]) - 1 for row in rows]
    truth, above = family.history[nodes, sets], family.history[family.tree.parent[nodes], sets]
    chance = np.array([row["probability"] for row in rows])
    # The baseline is the share of the descendants that have the set.
    states = family.characters.states == 1
    shares = [
        states[family.tree.positions(row["taxa"]), at].mean()
        for row, at in zip(rows, sets, strict=True)
    ]
    assert np.mean((chance - truth) ** 2) < 0.7 * np.mean((shares - truth) ** 2)
    for change, happened in (("gain", truth > above), ("loss", truth < above)):
        assert sum(row[change] for row in rows) == pytest.approx(happened.sum(), rel=0.35)


def test_compare_dates_every_network_s_events(table):
    words = retiphy.run("simulate", languages=8, meanings=100).value[retiphy.Wordlist]
    calibrations = table("root,4000..5000,,")
    options = {"dated-tree.max_sweeps": 200}
    comparison = retiphy.compare(
        words, ["hybridization", "mln"], calibrations=calibrations, set=options
    )
    tree = comparison["dated-tree"].value
    events = []
    for name in ("hybridization", "mln"):
        network = comparison[name].value
        assert clades(network.backbone()) == clades(tree)
        assert network.annotations["age"][network.root] == tree.annotations["age"][tree.root]
        events += network.events
    assert {row.verdict for row in comparison.reticulations} == {"untested"}
    windows = [window for event in events if (window := event.details["window"])]
    assert windows
    assert {age for window in windows for age in window} <= {
        float(f"{age:.10g}") for age in tree.annotations["age"].values()
    }


def test_chuvash_branches_first(data):
    tree = retiphy.run("dated-tree", data / "turkic/cldf", max_sweeps=200).value
    assert tree.parent[tree.position["Chuvash"]] == tree.root


def test_dravidian_agrees_with_beast(data, reference):
    folder = reference / "dating"
    tree = retiphy.run(
        "dated-tree",
        data / "dravidian/data.nex",
        calibrations=folder / "dravidian-calibrations.csv",
    ).value
    assert tree.annotations["age"][tree.root] == pytest.approx(4199, rel=0.1)
    with (folder / "dravidian-clades.csv").open() as file:
        sure = [row["taxa"] for row in csv.DictReader(file) if float(row["support"]) > 0.7]
    assert {frozenset(taxa.split("+")) for taxa in sure} <= clades(tree)
