"""The distribution to be sampled: data, model and calibrations together."""

from dataclasses import astuple, dataclass, replace
from functools import cached_property
from math import inf

import numpy as np

from retiphy import InputError
from retiphy.toolkit import Floats
from retiphy.toolkit.likelihood.sites import Sites
from retiphy.toolkit.sampling._priors import CALIBRATION, DENSITY, FAMILIES, Prior
from retiphy.toolkit.sampling._state import PARAMETERS
from retiphy.toolkit.sampling.calibrations import Calibration, check_pairs
from retiphy.toolkit.sampling.model import Density, Model

# The power of time in each parameter's unit.
_TIME = {"clock_rate": -1, "birth_rate": -1, "population": 1}


@dataclass(frozen=True, eq=False)
class Posterior:
    """Dated trees and parameters, given binary characters.

    Args:
        taxa: The names of the sites' rows.
        sites: The characters.
        model: The model and its priors.
        calibrations: If none gives an age above 0, the root's age is 1.
        prior_only: Ignore the characters.

    >>> from retiphy.toolkit.likelihood import Sites
    >>> matrix = CharacterMatrix([[1, 0], [1, 1], [0, 1]], taxa=("a", "b", "c"))
    >>> Posterior(matrix.taxa, Sites.of(matrix), Model(covarion=False, relaxed=False)).parameters
    ('presence', 'clock_rate', 'birth_rate')
    """

    taxa: tuple[str, ...]
    sites: Sites
    model: Model
    calibrations: tuple[Calibration, ...] = ()
    prior_only: bool = False

    def __post_init__(self) -> None:
        check_pairs(self.calibrations, self.taxa)
        if self.has_ancient_taxa and not self.model.coalescent:
            raise InputError("the Yule prior needs taxa of one age; use the coalescent")

    @cached_property
    def is_relative(self) -> bool:
        """Whether nothing sets the scale of time."""
        return not any(row.age and row.age.typical > 0 for row in self.calibrations)

    @cached_property
    def constraints(self) -> tuple[Calibration, ...]:
        """The calibrations, in an order of their own, less the exact ages of taxa."""
        rows = [
            row
            for row in self.calibrations
            if (row.age and not (row.dates_a_taxon and row.age.is_exact))
            or (not row.age and row.clade and 1 < len(row.taxa) < len(self.taxa))
        ]
        if self.is_relative:
            everyone = frozenset(range(len(self.taxa)))
            rows.append(Calibration(everyone, Density(low=1.0, high=1.0), name="root"))
        return tuple(sorted(rows, key=lambda r: (sorted(r.taxa), r.stem, r.clade, repr(r.age))))

    @cached_property
    def leaf_ages(self) -> Floats:
        """The least age of each taxon."""
        ages = np.zeros(len(self.taxa))
        for row in self.calibrations:
            if row.age and row.dates_a_taxon:
                ages[min(row.taxa)] = row.age.low
        return ages

    @cached_property
    def sampled_leaves(self) -> list[int]:
        """The taxa whose ages are uncertain."""
        return [min(row.taxa) for row in self.constraints if row.dates_a_taxon]

    @cached_property
    def has_ancient_taxa(self) -> bool:
        """Whether the taxa differ in age."""
        return bool(self.sampled_leaves or np.ptp(self.leaf_ages))

    @cached_property
    def time_unit(self) -> float:
        """The age of the oldest calibration, by which the priors are scaled."""
        ages = [row.age.typical for row in self.calibrations if row.age]
        return 1.0 if self.is_relative else max(ages)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The names of those that this model has."""
        model = self.model
        has = dict.fromkeys(("slow_rate", "switch_rate"), model.covarion)
        has |= {"clock_spread": model.relaxed, "meaning_spread": self.sites.classes > 1}
        has |= {"population": model.coalescent, "birth_rate": not model.coalescent}
        return tuple(name for name in PARAMETERS if has.get(name, True))

    def title(self, row: Calibration) -> str:
        """A name for the calibrated age, such as "stem_age(Brahui)"."""
        names = [self.taxa[taxon] for taxon in sorted(row.taxa)]
        if len(names) > 3:
            names[2:] = [f"{len(names) - 2}_more"]
        return f"{'stem_' * row.stem}age({'+'.join(names)})"

    def prior_of(self, parameter: str) -> Density:
        """A parameter's prior, in the calibrations' unit of time."""
        density: Density = getattr(self.model.priors, parameter)
        return density.scaled(self.time_unit ** _TIME.get(parameter, 0))


def compile_prior(posterior: Posterior) -> Prior:
    """The prior in the form that the kernels take."""
    anything = Density(low=-inf)
    used = posterior.parameters
    parameters = [_row(posterior.prior_of(n) if n in used else anything) for n in PARAMETERS]
    rows, members = [], list[int]()
    for row in posterior.constraints:
        age, start = row.age or replace(anything, low=0.0), len(members)
        members += sorted(row.taxa)
        rows.append((*_row(age), age.looseness, start, len(members), row.stem, row.clade))
    nodes = 2 * len(posterior.taxa) - 1
    return Prior(
        np.array(parameters, DENSITY),
        np.array(rows, CALIBRATION),
        np.array(members, np.int64),
        posterior.model.coalescent,
        np.arange(nodes),
        np.zeros(nodes, np.int64),
    )


def _row(density: Density) -> tuple[float, ...]:
    return FAMILIES.index(density.family), *astuple(density)[1:]
