"""Hybridization networks from distances, by the method of Willems and others."""

from dataclasses import dataclass
from typing import Literal

from retiphy import DistanceMatrix, InputError, Method, Network, hookimpl, option
from retiphy.toolkit import WILLEMS, joining_memory


@dataclass(frozen=True)
class HybridizationOptions:
    min_score: float = option(0.0, "The score that a hybrid must exceed, in units of distance.")
    min_alpha: float = option(
        0.1, "The least share of the parent about to be joined.", min=0, max=1
    )
    max_alpha: float = option(0.9, "The greatest share of that parent.", min=0, max=1)
    scope: Literal["auto", "all", "within", "between", "both"] = option(
        "auto",
        "Where to look: among all taxa at once, within each of the --groups, between their "
        "ancestors, or within and then between. Auto is both if there are groups, else all.",
    )
    rounds: int = option(
        1, "How often to search, each time without the hybrids found so far.", min=1
    )

    def __post_init__(self) -> None:
        if self.min_alpha > self.max_alpha:
            raise InputError(
                f"--min-alpha ({self.min_alpha:g}) is above --max-alpha ({self.max_alpha:g})"
            )


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "hybridization",
            "Neighbour joining that sets hybrids aside, with their two parents and shares.",
            takes=DistanceMatrix,
            gives=Network,
            run="retiphy.plugins.networks.hybridization.workflow:hybridization",
            options=HybridizationOptions,
            citation=WILLEMS,
            memory=joining_memory,
            compare_up_to=5000,
            sorts_taxa=True,
            description="Hybrids were sought during neighbour joining, as taxa whose distances "
            "are a weighted mean of those of two parents; this method makes no test of "
            "significance.",
        )
    ]
