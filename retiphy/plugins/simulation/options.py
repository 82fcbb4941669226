"""What a simulated family is like. Times are fractions of the family's age."""

from dataclasses import dataclass
from typing import Literal

from retiphy import InputError, option


@dataclass(frozen=True)
class SimulateOptions:
    languages: int = option(14, "How many languages.", min=2, max=2000)
    meanings: int = option(200, "How many meanings.", min=1, max=10_000)
    contacts: int = option(2, "How many times one lineage borrows from another.", min=0, max=1000)
    contact_age: Literal["any", "recent", "ancient"] = option(
        "recent", "Recent is the last 15% of the family's history, ancient the first 70%."
    )
    min_share: float = option(0.15, "The least that a contact replaces.", min=0.001, max=1)
    max_share: float = option(0.45, "The most that a contact replaces.", min=0.001, max=1)
    depth: float = option(1.0, "Replacements a meaning, from the root to today.", min=0, max=20)
    rate_shape: float = option(
        1.6, "Gamma shape of the meanings' rates; lower is more uneven.", min=0.05, max=1000
    )
    branch_sd: float = option(0.25, "Spread of the lineages' log rates.", min=0, max=2)
    parallel: float = option(
        0.09, "Share of innovations that repeat a word coined elsewhere.", min=0, max=1
    )
    synonyms: float = option(
        0.0,
        "Share of entries with two words, which are inherited together.",
        min=0,
        max=0.5,
    )
    dialect_chain: float = option(
        0.0, "Words passed between neighbours, as a rate like --depth.", min=0, max=20
    )
    missing: float = option(0.04, "Share of entries that are not recorded.", min=0, max=0.9)
    gaps: float = option(0.0, "Share of languages that lack half of their words.", min=0, max=1)
    own_set: float = option(0.0, "Share of loans coded in a set of their own.", min=0, max=1)
    sound_changes: float = option(20.0, "Sound laws from the root to today.", min=0, max=500)

    def __post_init__(self) -> None:
        if self.min_share > self.max_share:
            raise InputError("--min-share must not be above --max-share")
