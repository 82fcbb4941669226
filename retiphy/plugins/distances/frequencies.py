"""Tallies over allele frequencies, for heterozygous sites and for pooled individuals."""

from collections.abc import Callable

import numpy as np

from retiphy import CharacterMatrix
from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.alleles import heterozygous_states
from retiphy.toolkit.species import PooledCharacters


def mixed_sites(data: CharacterMatrix) -> Bools:
    """The sites at which a taxon may have more than one state."""
    mixed = np.full(data.size, isinstance(data, PooledCharacters))
    halves = heterozygous_states(data)
    for row in data.states if halves and not mixed[0] else ():
        if row.min() <= max(halves):
            for state in halves:
                mixed |= row == state
    return mixed


def weighted(
    tally: Callable[[Ints], Floats], data: CharacterMatrix, sites: Ints, counts: Ints
) -> Floats:
    """For each row of counts[replicate, unit], `tally` of the sites as often as their units."""
    unit_of = data.unit_of[sites]
    if data.units == data.size:
        return np.array([tally(sites.repeat(row[unit_of])) for row in counts])
    order = np.argsort(unit_of, kind="stable")
    units, starts = np.unique(unit_of[order], return_index=True)
    totals = np.multiply.outer(counts[:, 0], tally(sites[:0]))
    for unit, own in zip(units, np.split(sites[order], starts[1:]), strict=True):
        totals += np.multiply.outer(counts[:, unit], tally(own))
    return np.asarray(totals)
