"""`--species`: individuals pooled into species, before any method sees them."""

from dataclasses import dataclass
from pathlib import Path

from retiphy import CharacterMatrix, Data, DistanceMatrix, Method, TreeSet, hookimpl, option


@dataclass(frozen=True)
class SpeciesOptions:
    species: Path | None = option(
        None, "A table of individual and species. Methods then work on the species.", shared=True
    )


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "species",
            "The same data with individuals pooled into species.",
            takes=(CharacterMatrix, TreeSet, DistanceMatrix),
            gives=Data,
            run=f"{__name__}.pooling:pooled",
            options=SpeciesOptions,
            prepares=True,
            sorts_taxa=True,
            description="Individuals were pooled into species.",
        )
    ]
