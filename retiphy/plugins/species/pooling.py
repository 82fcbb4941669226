"""One row, or leaf, for each species."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from retiphy import CharacterMatrix, Context, Data, DistanceMatrix, InputError, Tree, TreeSet
from retiphy.plugins.species import SpeciesOptions
from retiphy.plugins.species.assignments import read_species
from retiphy.toolkit import GAP, MISSING, members
from retiphy.toolkit.species import PooledCharacters, PooledTrees

# States are bytes, and ambiguities take most of the negative half.
_MOST_AMBIGUITIES = 120
_SITES_AT_ONCE = 2**16

Species = Mapping[str, list[str]]


def pooled(data: Data, options: SpeciesOptions, context: Context) -> Data:
    if options.species is None:
        context.note("Without --species, each individual is a species of its own.")
        return data
    species_of = read_species(options.species, data.taxa, context.note)
    species: dict[str, list[str]] = {name: [] for name in sorted(species_of.values())}
    for individual, name in species_of.items():
        species[name].append(individual)
    if isinstance(data, CharacterMatrix):
        kept = _fields(data, species) | _characters(data, species)
        return PooledCharacters(**kept, individuals=data, species_of=species_of)
    if isinstance(data, TreeSet):
        named = (replace(t, name=t.name or f"tree {n}") for n, t in enumerate(data, 1))
        genes = replace(data, trees=tuple(named))
        genes = (
            genes.select(list(species_of)) if len(species_of) < len(data.taxa) else genes
        ).sorted()
        trees = tuple(_one_of_each(tree, species, turn) for turn, tree in enumerate(genes))
        kept = _fields(genes, species) | {"trees": trees}
        return PooledTrees(**kept, individuals=genes, species_of=species_of)
    assert isinstance(data, DistanceMatrix)
    shares = np.array([np.isin(data.taxa, names) / len(names) for names in species.values()])
    means = np.triu(shares @ data.matrix @ shares.T, 1)
    return DistanceMatrix(means + means.T, taxa=tuple(species))


def _fields(data: Data, species: Species) -> dict[str, Any]:
    own = {field.name: getattr(data, field.name) for field in fields(data)}
    return own | {"taxa": tuple(species), "attributes": {}}


def _characters(data: CharacterMatrix, species: Species) -> dict[str, Any]:
    """Each state is the set of those that the individuals have."""
    symbols = data.symbols
    if len(symbols) > 64:
        raise InputError("--species takes characters of at most 64 states")
    bits = np.zeros(256, np.min_scalar_type(2 ** len(symbols) - 1))
    bits[: len(symbols)] = [1 << state for state in range(len(symbols))]
    for index, possible in enumerate(data.ambiguities):
        if len(possible) == 2:
            bits[GAP - 1 - index] = sum(1 << symbols.index(symbol) for symbol in possible)
    state_of = {0: MISSING} | {1 << state: state for state in range(len(symbols))}
    ambiguities = list[str]()

    def state(found: int) -> int:
        if found not in state_of and len(ambiguities) < _MOST_AMBIGUITIES:
            state_of[found] = GAP - 1 - len(ambiguities)
            ambiguities.append("".join(symbols[member] for member in members(found)))
        return state_of.get(found, MISSING)

    # With few symbols, a table of all sets spares a search for those that occur.
    table = np.array([state(found) for found in range(16 if len(symbols) == 4 else 0)], np.int8)
    states = np.empty((len(species), data.size), np.int8)
    for row, names in zip(states, species.values(), strict=True):
        rows = data.positions(names)
        for start in range(0, data.size, _SITES_AT_ONCE):
            sites = slice(start, start + _SITES_AT_ONCE)
            sets = np.bitwise_or.reduce(bits.take(data.states[rows, sites].view(np.uint8)))
            if len(table):
                row[sites] = table.take(sets)
            else:
                distinct, which = np.unique(sets, return_inverse=True)
                row[sites] = np.array([state(found) for found in distinct.tolist()])[which]
    states.flags.writeable = False
    return {"states": states, "ambiguities": tuple(ambiguities)}


def _one_of_each(tree: Tree, species: Species, turn: int) -> Tree:
    """The individuals of a species take turns from gene to gene."""
    held = {
        key: [name for name in names if name in tree.position] for key, names in species.items()
    }
    chosen = {key: names[turn % len(names)] for key, names in held.items() if names}
    return replace(tree.select(list(chosen.values())), taxa=tuple(chosen))
