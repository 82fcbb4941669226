from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import retiphy
from retiphy import CharacterMatrix, Event, NotApplicable, Parent, TreeSet
from retiphy.plugins.networks.gene_flow.simulation import trials
from retiphy.plugins.networks.gene_flow.simulation.coalescent import Design, simulate
from retiphy.testing import check_method
from retiphy.toolkit import parse_newick

PLAIN = Design(species=(8, 8), loci=300, sites=500, inner_branch=(0.8, 1.5), rate=(0.004, 0.004))
PULSE = replace(PLAIN, pulses=(0.25,), apart=(5, 9))


@cache
def genes(design, seed=0):
    return simulate(design, np.random.default_rng(seed))


def given(design, kind, seed=0):
    simulated = genes(design, seed)
    if kind == "trees":
        return simulated.trees()
    sites = simulated.alignment(design, np.random.default_rng(seed))
    return sites if kind == "sites" else replace(sites, states=sites.states[:, varies(sites)])


def varies(sites):
    return (sites.states != sites.states[0]).any(axis=0)


def flow(data, **options):
    return retiphy.run("gene-flow", data, outgroup="Out", **options).value


def ends(network):
    return {(event.recipient, event.parents[-1].taxa) for event in network.events}


def shape(network):
    tree = network.backbone()
    return {tree.names(clade) for clade in tree.clusters}


@pytest.mark.parametrize("kind", ["trees", "sites", "snps"])
def test_a_pulse_is_found_with_its_direction_and_share(kind):
    truth, found = genes(PULSE).truth, flow(given(PULSE, kind))
    assert (ends(found), shape(found)) == (ends(truth), shape(truth))
    (event,) = found.events
    assert event.directed
    assert event.details["p_value"] <= 0.01
    assert event.interval[0] < event.parents[-1].share < event.interval[1]
    assert event.parents[-1].share == pytest.approx(0.25, abs=0.07)


@pytest.mark.parametrize("kind", ["trees", "sites", "snps"])
def test_lineage_sorting_is_no_event(kind):
    design = replace(PLAIN, inner_branch=(0.3, 0.6))
    found = flow(given(design, kind))
    assert not found.events
    assert shape(found) == shape(genes(design).truth)


def test_two_pulses_are_two_events():
    design = replace(PULSE, species=(12, 12), pulses=(0.3, 0.2))
    assert ends(flow(given(design, "trees"))) == ends(genes(design).truth)
    result = retiphy.run("gene-flow", given(design, "trees"), outgroup="Out", max_events=1)
    assert len(result.value.events) == 1
    assert any("--max-events" in note for note in result.notes)


def test_fast_lineages_that_mislead_d_are_no_event():
    design = replace(PLAIN, lineage_rates=0.8, rate=(0.02, 0.02), site_shape=0.5, sites=1500)
    sites = given(design, "sites")
    assert retiphy.run("d-statistics", sites, outgroup="Out").value.rows[0]["p_corrected"] < 1e-4
    assert not flow(sites).events


def test_linked_sites_count_once():
    """Sixty loci, each far longer than a window."""
    design = replace(PLAIN, loci=60, sites=8000, inner_branch=(0.3, 0.6))
    found = flow(given(design, "sites"))
    assert not found.events
    assert found.details["blocks"] <= 64
    with pytest.raises(NotApplicable, match="a few long, linked runs"):
        flow(given(replace(design, loci=5), "sites"))
    with pytest.raises(NotApplicable, match="1,500 sites are about one"):
        flow(given(replace(design, loci=1, sites=1500), "sites"))


def test_flow_from_an_aunt_has_no_direction():
    design = replace(PULSE, apart=(3, 3))
    result = retiphy.run("gene-flow", given(design, "trees"), outgroup="Out")
    (event,), (true,) = result.value.events, ends(genes(design).truth)
    assert {event.recipient, event.parents[-1].taxa} == set(true)
    assert event.directed is False
    assert event.interval[0] < 0.25 < event.interval[1]
    assert any("direction cannot be told" in note for note in result.notes)


@pytest.mark.parametrize("kind", ["trees", "sites"])
def test_individuals_are_pooled(kind, tmp_path):
    design = replace(PULSE, individuals=3, loci=200)
    rows = genes(design).species_of.items()
    (tmp_path / "map").write_text("".join(f"{name} {species}\n" for name, species in rows))
    assert ends(flow(given(design, kind), species=tmp_path / "map")) == ends(genes(design).truth)


def test_missing_species_are_no_event_and_hide_none():
    random = np.random.default_rng(0)
    for design in PLAIN, PULSE:
        trees = given(design, "trees")
        presence = np.linspace(0.5, 1, len(trees.taxa))
        held = [np.array(trees.taxa)[random.random(len(presence)) < presence] for _ in trees]
        partial = TreeSet(tuple(t.select(names) for t, names in zip(trees, held, strict=True)))
        assert ends(flow(partial)) == ends(genes(design).truth)


def test_the_loci_behind_an_event_are_those_that_took_it():
    trees = given(PULSE, "trees")
    (event,) = flow(trees).events
    pair = trees.mask(event.recipient + event.parents[-1].taxa)
    together = {tree.name for tree in trees if pair in tree.clusters}
    assert len(together) > 30
    assert len(together & set(event.details["loci"])) > 0.9 * len(together)


def test_an_absurd_branch_changes_nothing():
    first, *rest = given(PULSE, "trees")
    length = first.length.copy()
    length[-4] = 1e9
    absurd, plain = (
        flow(TreeSet((replace(first, length=length), *rest))),
        flow(TreeSet((first, *rest))),
    )
    assert absurd.events == plain.events


def test_arbitrary_resolutions_are_no_event():
    """A program that resolves each tie in the same way, with an edge of its least length."""
    tied = ["(Out:1,((A:1,C:1):1e-6,B:1):1,(D:1,E:1):1);"] * 60
    clear = ["(Out:1,((A:1,B:1):1,C:1):1,(D:1,E:1):1);"] * 90

    def events(lines):
        return flow(TreeSet(tuple(parse_newick("".join(lines))))).events

    assert not events(tied + clear)
    assert events([line.replace("1e-6", "0.5") for line in tied] + clear)


def test_concordance_gives_the_length_of_each_branch():
    design = replace(PLAIN, species=(5, 5), loci=2000, population_sizes=0)
    truth = genes(design).truth.backbone()
    listed = flow(given(design, "trees")).details["concordance"]
    assert len(listed) == 2
    for edge in listed:
        length = truth.length[truth.clusters.index(truth.mask(edge["taxa"]))]
        assert edge["coalescent_units"] == pytest.approx(length, abs=0.15)
        assert edge["factor"] + sum(o["factor"] for o in edge["others"]) == pytest.approx(1)


@pytest.mark.parametrize("kind", ["trees", "snps"])
def test_it_keeps_the_contract_of_a_method(kind):
    check_method("gene-flow", given(replace(PULSE, loci=150), kind))


def test_compare_takes_its_verdicts_from_it():
    for design in replace(PLAIN, inner_branch=(0.3, 0.6)), PULSE:
        found = retiphy.compare(given(design, "trees"), outgroup="Out").reticulations
        supported = [row.event for row in found if row.verdict == "supported"]
        assert {(e.recipient, e.parents[-1].taxa) for e in supported} == ends(genes(design).truth)


def test_what_cannot_be_tested_is_refused():
    trees = given(PLAIN, "trees")
    with pytest.raises(NotApplicable, match="four species"):
        flow(trees.select(trees.taxa[:3]))
    with pytest.raises(NotApplicable, match="20 gene trees"):
        flow(TreeSet(trees.trees[:19]))
    taxa = "Out", "A", "B", "C"
    with pytest.raises(NotApplicable, match="variable sites"):
        flow(CharacterMatrix(np.zeros((4, 99)), "ACGT", "dna", taxa=taxa))
    states = np.random.default_rng(0).integers(4, size=(4, 100))
    states[1, :50] = states[2, 50:] = -1
    with pytest.raises(NotApplicable, match="'A' and 'B' have no locus in common"):
        flow(CharacterMatrix(states, "ACGT", "dna", taxa=taxa))


def test_the_benchmark_marks_only_the_exact_pulse_as_right():
    trial = trials.make("pulse-4", "snps", 0, 0)
    assert len(trial.data.individuals.taxa) == 4 * len(trial.truth.taxa)
    (true,) = trial.truth.events
    back = Event(true.parents[-1].taxa, (true.parents[0], Parent(true.recipient, 0.25)))
    answers = trial.truth, replace(trial.truth, events=(back,))
    marks = trials.summarise([next(trials.measure(answer, trial)) for answer in answers])
    assert (marks["right"], marks["right pair"], marks["other events"]) == (0.5, 1, 0.5)
