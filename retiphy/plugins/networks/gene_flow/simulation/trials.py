"""A data set of each scenario, and the marks for an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import retiphy
from retiphy import CharacterMatrix, Data, Event, InputError, Network, Parent, Trial
from retiphy.plugins.networks.gene_flow.simulation import HISTORIES
from retiphy.plugins.networks.gene_flow.simulation.coalescent import OUTGROUP, Design, simulate


def make(history: str, form: str, number: int, seed: int) -> Trial:
    """The forms of one history share their genes."""
    design = Design(**HISTORIES[history][1])
    random = np.random.default_rng([seed, number, *history.encode()])
    try:
        genes = simulate(design, random)
    except ImportError:
        raise InputError("this scenario needs msprime: pip install msprime") from None
    data: Data = genes.trees() if form == "trees" else genes.alignment(design, random)
    if form == "snps" and isinstance(data, CharacterMatrix):
        alleles = np.sum([(data.states == base).any(axis=0) for base in range(4)], axis=0)
        data = replace(data, states=data.states[:, alleles == 2])
    if design.individuals > 1:
        with TemporaryDirectory() as folder:
            table = Path(folder, "species.tsv")
            table.write_text("\n".join(map("\t".join, genes.species_of.items())))
            data = retiphy.run("species", data, species=table).value
    return Trial(data, genes.truth)


class Marks(NamedTuple):
    pulses: int
    # Pulses that an event names either way round, and events that are not exactly right.
    paired: int
    others: int
    # For each pulse with the right recipient and donor.
    errors: list[float]
    covered: list[bool]


def measure(network: Network, trial: Trial) -> Iterator[Marks]:
    assert isinstance(trial.truth, Network)
    truth = {_ends(event): event.parents[-1].share or 0 for event in trial.truth.events}
    found = {_ends(event): event for event in network.events}
    right = [(found[ends], share) for ends, share in truth.items() if ends in found]
    yield Marks(
        len(truth),
        sum(ends in found or ends[::-1] in found for ends in truth),
        len(network.events) - len(right),
        [abs((event.parents[-1].share or 0) - share) for event, share in right],
        [e.interval[0] <= share <= e.interval[1] for e, share in right if e.interval],
    )


def summarise(marks: Sequence[Marks]) -> dict[str, float | None]:
    pulses = sum(one.pulses for one in marks)
    errors = [error for one in marks for error in one.errors]
    covered = [inside for one in marks for inside in one.covered]
    return {
        "right": len(errors) / pulses if pulses else None,
        "right pair": sum(one.paired for one in marks) / pulses if pulses else None,
        "other events": fmean(one.others for one in marks),
        "share error": fmean(errors) if errors else None,
        "covered": fmean(covered) if covered else None,
    }


def strongest_d(trial: Trial) -> Network | None:
    """From P3 into P2 of the trio with the largest Z, if that is significant at 1%."""
    if not isinstance(trial.data, CharacterMatrix):
        return None
    best = retiphy.run("d-statistics", trial.data, outgroup=OUTGROUP).value.rows[0]
    share = min(best["f4_ratio"] or 0, 1)
    event = Event((best["P2"],), (Parent((best["P1"],), 1 - share), Parent((best["P3"],), share)))
    tree = Network.from_tree(retiphy.run("nj", trial.data).value)
    return replace(tree, events=(event,) * (best["p_corrected"] <= 0.01))


def _ends(event: Event) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return event.recipient, event.parents[-1].taxa
