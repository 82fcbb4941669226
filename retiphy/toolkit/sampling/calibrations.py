"""What is known of a tree beforehand: clades, and the ages of nodes and of ancient taxa."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from retiphy import InputError
from retiphy.toolkit.sampling.model import Density


@dataclass(frozen=True)
class Calibration:
    """One statement about the common ancestor of some taxa, or about one taxon.

    Args:
        taxa: Their positions.
        age: Before the present. None asks only for a clade.
        stem: The age is that of the node above, where the lineage parts from its sister.
        clade: No other taxon descends from their common ancestor.
        name: What to call it in an error, such as "row 3".

    >>> Calibration(frozenset({2}), Density(low=1250, high=1250)).dates_a_taxon
    True
    """

    taxa: frozenset[int]
    age: Density | None = None
    stem: bool = False
    clade: bool = True
    name: str = ""

    @property
    def dates_a_taxon(self) -> bool:
        """Whether it gives the age of a leaf."""
        return len(self.taxa) == 1 and not self.stem and self.age is not None


class Conflict(InputError):
    """Calibrations that no tree can satisfy.

    Args:
        message: Names them, and says why.
        path: The file that they came from.
        line: The place in it.

    >>> issubclass(Conflict, InputError)
    True
    """


def conflict(rows: Sequence[Calibration], reason: str) -> Conflict:
    names = list(dict.fromkeys(row.name or "an unnamed calibration" for row in rows))
    if len(names) == 1:
        return Conflict(f"the calibration in {names[0]} cannot hold: {reason}")
    return Conflict(
        f"the calibrations in {', '.join(names[:-1])} and {names[-1]} conflict: {reason}"
    )


def check_pairs(rows: Sequence[Calibration], taxa: Sequence[str]) -> None:
    """Refuse what one or two rows rule out, whatever the tree."""
    for row in rows:
        if row.stem and len(row.taxa) == len(taxa):
            raise conflict([row], "the root has no stem")
        if row.age and row.age.high <= 0 and not row.dates_a_taxon:
            raise conflict([row], "an ancestor must be older than the present")
    for one, other in combinations(rows, 2):
        shared = one.taxa & other.taxa
        if one.clade and other.clade and shared and shared not in (one.taxa, other.taxa):
            name = taxa[min(shared)]
            raise conflict([one, other], f"both clades hold {name}, but neither holds the other")
        if one.dates_a_taxon and other.dates_a_taxon and shared:
            raise conflict([one, other], f"both date {taxa[min(shared)]}")
        for young, old in ((one, other), (other, one)):
            if young.age and old.age and young.age.low > old.age.high and _not_older(young, old):
                raise conflict(
                    [one, other],
                    f"the first needs an age of at least {young.age.low:g} at or below a node "
                    f"that the second keeps under {old.age.high:g}"
                    if young is one
                    else f"the first keeps under {old.age.high:g} a node at or above one "
                    f"that the second needs to be at least {young.age.low:g}",
                )


def _not_older(young: Calibration, old: Calibration) -> bool:
    """Whether in every tree the first one's node is the second's, or descends from it."""
    inside = young.taxa <= old.taxa
    # A group that reaches both into and out of a clade has its ancestor above that clade.
    straddled = young.clade and bool(old.taxa & young.taxa) and bool(old.taxa - young.taxa)
    return straddled or (inside and (old.stem or not young.stem))
