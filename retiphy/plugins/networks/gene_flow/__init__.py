"""Gene flow among species, tested against what incomplete lineage sorting can explain."""

import re
from dataclasses import dataclass

from retiphy import (
    CharacterMatrix,
    Data,
    Method,
    Network,
    Scenario,
    Score,
    Table,
    TreeSet,
    hookimpl,
    option,
)
from retiphy.plugins.networks.gene_flow.simulation import PULSES, scenarios
from retiphy.toolkit import parts_of

MOST_SPECIES = 200
FEWEST_LOCI = 20
# How BEAST and MrBayes name the trees of a chain.
_SAMPLE = re.compile(r"STATE_\d+|(?:gen|rep)\.\d+")


@dataclass(frozen=True)
class GeneFlowOptions:
    level: float = option(
        0.01, "The accepted chance of a false event in the whole data set.", min=0.001, max=0.5
    )
    max_events: int = option(10, "The most events to look for.", min=0, max=50)
    block: int | None = option(
        None,
        "Neighbouring loci that count as one, being linked. Default: 1 for gene trees, and for "
        "sites as many as the data show to be needed.",
        min=1,
    )


@dataclass(frozen=True)
class DStatisticsOptions:
    blocks: int = option(50, "Blocks of neighbouring sites for the jackknife.", min=2, max=1000)


def _objection(data: Data) -> str | None:
    if len(data.taxa) < 4:
        return "it needs at least four species"
    if len(data.taxa) > MOST_SPECIES:
        return f"it takes at most {MOST_SPECIES} species; --species groups individuals"
    if isinstance(data, CharacterMatrix) and data.alphabet == "standard" and not data.is_binary:
        return "it needs DNA, protein, or SNPs coded as 0 and 1"
    if isinstance(data, TreeSet) and len(data) < FEWEST_LOCI:
        return f"it needs at least {FEWEST_LOCI} gene trees to tell gene flow from chance"
    if isinstance(data, TreeSet) and (
        len(set(data.weights)) > 1 or all(_SAMPLE.fullmatch(tree.name) for tree in data)
    ):
        return "these trees are samples of one tree's posterior, not the trees of different genes"
    return None


def _is_genetic(data: Data) -> bool:
    return any(
        isinstance(part, TreeSet) or getattr(part, "alphabet", "standard") != "standard"
        for part in parts_of(data)
    )


def _memory(data: CharacterMatrix | TreeSet, _: object) -> float:
    """A dozen arrays of blocks by pairs, and a few numbers for each site."""
    blocks, sites = (len(data), 0) if isinstance(data, TreeSet) else (512, data.size)
    return 1e8 + 50 * blocks * len(data.taxa) ** 2 + 24 * sites


def _table_memory(data: CharacterMatrix, options: DStatisticsOptions) -> float:
    return (1500 + 80 * options.blocks) * len(data.taxa) ** 3 / 6 + 24 * data.size


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "gene-flow",
            "A species tree, and the fewest events of gene flow that lineage sorting cannot mimic.",
            takes=(CharacterMatrix, TreeSet),
            gives=Network,
            run=f"{__name__}.analysis:gene_flow",
            options=GeneFlowOptions,
            citation="Patterson et al. (2012). Ancient admixture in human history. Genetics 192: "
            "1065-1093; Allman, Degnan and Rhodes (2018). Species tree inference from gene splits "
            "by unrooted STAR methods. IEEE/ACM TCBB 15: 337-342.",
            requires=_objection,
            memory=_memory,
            compare_if=_is_genetic,
            calibrated=True,
            sorts_taxa=True,
            description="A species tree and pulses of gene flow were fitted, by generalised least "
            "squares, to distances that are additive under the multispecies coalescent.",
        ),
        Method(
            "d-statistics",
            "Patterson's D and the f4-ratio for every three species, with a block jackknife.",
            takes=CharacterMatrix,
            gives=Table,
            run=f"{__name__}.dstatistics:d_statistics",
            options=DStatisticsOptions,
            citation="Durand, Patterson, Reich and Slatkin (2011). Testing for ancient admixture "
            "between closely related populations. Molecular Biology and Evolution 28: 2239-2252.",
            requires=_objection,
            memory=_table_memory,
            compare_up_to=0,
            sorts_taxa=True,
            description="Patterson's D and the f4-ratio were computed for every three species and "
            "the outgroup, with standard errors from a block jackknife.",
        ),
    ]


@hookimpl
def retiphy_scenarios() -> list[Scenario]:
    return scenarios()


@hookimpl
def retiphy_scores() -> list[Score]:
    return [PULSES]
