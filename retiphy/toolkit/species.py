"""Data on species that remember the individuals behind them, as `--species` makes them.

Each is an ordinary value of its kind with one row, or leaf, for each species. A method that can
use the individuals asks `sample_of` for them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from retiphy import CharacterMatrix, TreeSet
from retiphy.toolkit import Ints

__all__ = ["PooledCharacters", "PooledTrees", "sample_of"]

Individuals = TypeVar("Individuals", CharacterMatrix, TreeSet)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PooledCharacters(CharacterMatrix):
    """A state is an ambiguity where the individuals of a species differ.

    Args:
        individuals: The same characters, with a row for each individual.
        species_of: Each individual's species. Any others are left out.

    >>> both = CharacterMatrix([[0], [0]], taxa=("a1", "a2"))
    >>> PooledCharacters([[0]], taxa=("A",), individuals=both, species_of={"a1": "A", "a2": "A"})
    <PooledCharacters: 1 taxon, 1 binary character>
    """

    individuals: CharacterMatrix
    species_of: Mapping[str, str] = field(default_factory=dict)

    def resample(self, counts: Ints) -> Self:
        return replace(super().resample(counts), individuals=self.individuals.resample(counts))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PooledTrees(TreeSet):
    """Each tree keeps one individual of each species.

    Args:
        individuals: The same trees, with a leaf for each individual.
        species_of: Each individual's species. Any others are left out.

    >>> from retiphy import Tree
    >>> genes, kept = TreeSet((Tree([2, 2, -1], taxa=("a1", "a2")),)), Tree([-1], taxa=("A",))
    >>> PooledTrees((kept,), individuals=genes, species_of={"a1": "A", "a2": "A"})
    <PooledTrees: 1 taxon, 1 tree>
    """

    individuals: TreeSet
    species_of: Mapping[str, str] = field(default_factory=dict)

    def sorted(self) -> Self:
        """`--species` gives the trees in an order that follows from their content."""
        return self if list(self.taxa) == sorted(self.taxa) else self.select(sorted(self.taxa))

    def select(self, taxa: Sequence[str]) -> Self:
        chosen = set(taxa)
        genes = (
            gene for gene, tree in zip(self.individuals, self, strict=True) if chosen & {*tree.taxa}
        )
        return replace(super().select(taxa), individuals=TreeSet(tuple(genes)))

    def resample(self, counts: Ints) -> Self:
        return replace(super().resample(counts), individuals=self.individuals.resample(counts))


class Sample(NamedTuple, Generic[Individuals]):
    """The individuals behind some species.

    Args:
        species: Their names, sorted.
        individuals: Data with a row, or a leaf, for each individual.
        owner: Each individual's position among `species`, or -1 if it is left out.

    >>> sample_of(CharacterMatrix([[0], [1]], taxa=("B", "A"))).owner
    array([1, 0])
    """

    species: tuple[str, ...]
    individuals: Individuals
    owner: Ints


def sample_of(data: Individuals) -> Sample[Individuals]:
    """Without `--species`, each taxon is a species of one individual.

    Args:
        data: Characters or trees, pooled or not.

    >>> sample_of(CharacterMatrix([[0], [1]], taxa=("B", "A"))).species
    ('A', 'B')
    """
    individuals = getattr(data, "individuals", data)
    species_of = getattr(data, "species_of", {name: name for name in data.taxa})
    number = {name: index for index, name in enumerate(sorted(data.taxa))}
    owner = [number.get(species_of.get(name, ""), -1) for name in individuals.taxa]
    return Sample(tuple(number), individuals, np.array(owner))
