"""The options of the methods that work on the clusters or splits of a set of trees."""

from dataclasses import dataclass
from typing import Literal

from retiphy import option

MOST_SPLITS = 30_000
OVERSAMPLING = 10  # With --as-written, Z-closure runs this many times more.

_THRESHOLD = "Keep what more than this percentage of the trees support."
_AS_WRITTEN = (
    "Read the trees as Dendroscope does: rooted as written, with edges of length zero, its count "
    "of support, and a default threshold of 20."
)


@dataclass(frozen=True)
class TreeSetOptions:
    threshold: float | None = option(None, _THRESHOLD, min=0, max=100)
    as_written: bool = option(False, _AS_WRITTEN)
    runs: int = option(10, "Runs of Z-closure, for trees that lack some taxa.", min=1, max=1000)


@dataclass(frozen=True)
class NetworkOptions(TreeSetOptions):
    threshold: float | None = option(
        None, f"{_THRESHOLD} Default: the lowest that leaves few reticulations.", min=0, max=100
    )
    budget: float | None = option(
        None,
        "Millions of search steps, each million about a second. Default: 5, or 20 for level-k, "
        "or no limit if there is a time limit.",
        min=0,
    )
    time_limit: float | None = option(
        None, "Seconds for the search. The result may then vary from run to run.", min=0
    )


@dataclass(frozen=True)
class SplitOptions(TreeSetOptions):
    threshold: float | None = option(
        None, f"{_THRESHOLD} Default: 10 for z-closure, 30 for consensus-network.", min=0, max=100
    )
    dimension: int | None = option(
        None,
        "Drop the weakest splits until no more than this many all conflict with each other; 0 "
        "drops none. Default: 4, or 0 with --threshold or --as-written.",
        min=0,
        max=8,
    )
    weights: Literal["overall", "present", "support"] = option(
        "overall",
        "A split's weight: its mean length over all trees, or over those that show it, or its "
        "support.",
    )
