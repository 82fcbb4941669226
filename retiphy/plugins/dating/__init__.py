"""Bayesian trees with dates and clade probabilities, and the ancestors' characters."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from retiphy import CharacterMatrix, InputError, Method, Table, Tree, hookimpl, option

MOST_TAXA = 1000
_CITATION = (
    "Felsenstein (1981). Evolutionary trees from DNA sequences: a maximum likelihood approach. "
    "Journal of Molecular Evolution 17: 368-376; "
    "Tuffley and Steel (1998). Modeling the covarion hypothesis of nucleotide substitution. "
    "Mathematical Biosciences 147: 63-91; "
    "Drummond, Ho, Phillips and Rambaut (2006). Relaxed phylogenetics and dating with confidence. "
    "PLoS Biology 4: e88."
)


@dataclass(frozen=True)
class SamplingOptions:
    calibrations: Table | None = option(
        None, "A table of clades and ages, which dates the tree and its events.", shared=True
    )
    model: Literal["binary", "covarion"] = option(
        "covarion", "How sets are gained and lost: at one rate, or in a slow and a fast mode."
    )
    clock: Literal["auto", "strict", "relaxed"] = option(
        "auto",
        "One rate for all branches, or a log-normal rate for each. auto is relaxed if at least "
        "three ages are calibrated.",
    )
    rates: Literal["by-meaning", "equal"] = option(
        "by-meaning", "Whether each meaning, where there are meanings, has a rate of its own."
    )
    unseen: Literal["auto", "none", "absent", "unique"] = option(
        "auto",
        "Which sets cannot be on record: those absent everywhere, or also those unique to one "
        "taxon. auto takes unique if the data have no such set.",
    )
    tree_prior: Literal["auto", "yule", "coalescent"] = option(
        "auto", "auto is yule, or coalescent if some taxa are ancient."
    )
    min_ess: int = option(
        200, "Run until every quantity has this many effective samples.", min=10, max=5000
    )
    max_sweeps: int | None = option(
        None, "Give up after this many sweeps of each chain. By default, an hour's worth.", min=50
    )
    checkpoint: Path | None = option(
        None, "Save the run here as it goes, and resume from here if it exists.", output=True
    )


@dataclass(frozen=True)
class DatedTreeOptions(SamplingOptions):
    prior_only: bool = option(False, "Ignore the data, to see what the calibrations imply.")
    trace: Path | None = option(None, "Write the kept samples here, for Tracer.", output=True)
    posterior: Path | None = option(
        None, "Write 1,000 sampled trees here, such as FILE.trees.", output=True
    )
    beast_xml: Path | None = option(None, "Write the same analysis here for BEAST 2.", output=True)

    def __post_init__(self) -> None:
        paths = [self.checkpoint, self.trace, self.posterior, self.beast_xml]
        named = [path.resolve() for path in paths if path]
        if twice := [path for path in named if named.count(path) > 1]:
            raise InputError("two of the outputs have this name", twice[0])


@dataclass(frozen=True)
class AncestralOptions(SamplingOptions):
    min_probability: float = option(
        0.0, "Leave out a set at a node where neither it nor its loss is this likely.", min=0, max=1
    )


def _objection(characters: CharacterMatrix) -> str | None:
    if not characters.is_binary:
        return "it needs cognate sets or binary characters"
    if not 3 <= len(characters.taxa) <= MOST_TAXA:
        return f"it takes from 3 to {MOST_TAXA:,} taxa"
    return None


def _memory(characters: CharacterMatrix, options: SamplingOptions) -> float:
    """Four chains' messages and draws, and the rows of `ancestral`."""
    taxa, sets = len(characters.taxa), characters.size + 2 * len(characters.groups)
    return taxa * (1.5e6 + sets * (800 if isinstance(options, AncestralOptions) else 350))


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "dated-tree",
            "A Bayesian tree with ages and clade probabilities.",
            takes=CharacterMatrix,
            gives=Tree,
            run=f"{__name__}.dated_tree:dated_tree",
            options=DatedTreeOptions,
            citation=_CITATION,
            requires=_objection,
            memory=_memory,
            compare_up_to=0,
            bayesian=True,
            backbone_with="calibrations",
            description="A dated tree was inferred by Bayesian Markov chain Monte Carlo.",
        ),
        Method(
            "ancestral",
            "Each set's probability at each ancestor, and each clade's gains and losses.",
            takes=CharacterMatrix,
            gives=Table,
            run=f"{__name__}.ancestral:ancestral",
            options=AncestralOptions,
            citation=_CITATION,
            requires=_objection,
            memory=_memory,
            compare_up_to=0,
            compare_if=lambda _: False,
            bayesian=True,
            description="The cognate sets of ancestors were reconstructed on dated trees sampled "
            "by Bayesian Markov chain Monte Carlo.",
        ),
    ]
