"""The contacts of all sampled histories, each told by the leaves below three lineages."""

from collections.abc import Iterator, Sequence

import numpy as np

from retiphy.toolkit import LIKE_PARENT, SAME_RECIPIENT, Bools, Floats, Ints, to_rows
from retiphy.toolkit.contacts import Draw

RECIPIENT, OWN_LINE, DONOR = range(3)
MOST_CANDIDATES = 1500


class Readings:
    """A candidate contact is three clades too, and is compared with every reading."""

    def __init__(self, draws: list[Draw], taxa: int) -> None:
        told = [(index, *found) for index, draw in enumerate(draws) for found in _told(draw)]
        self.draws, self.taxa = len(draws), taxa
        self.clades = sorted({clade for *_, clades in told for clade in clades})
        number = {clade: index for index, clade in enumerate(self.clades)}
        roles = [[number[clade] for clade in clades] for *_, clades in told]
        self.roles = np.array(roles, int).reshape(-1, 3)
        self.draw = np.array([index for index, *_ in told], int)
        self.carried = np.array([draws[index].carried[k] for index, k, _ in told])
        self.shares = np.array([carried.mean() for carried in self.carried])

    def seen(self, chosen: Bools) -> Bools:
        """The draws that have any of these readings."""
        return np.bincount(self.draw[chosen], minlength=self.draws) > 0

    def overlaps(self, clades: Sequence[int]) -> tuple[Floats, Bools]:
        """Jaccard's index of each given clade and each sampled one, and whether it holds it."""
        given, sampled = (to_rows(some, self.taxa).astype(float) for some in (clades, self.clades))
        shared, sizes = given @ sampled.T, sampled.sum(axis=1)
        return shared / (given.sum(axis=1)[:, None] + sizes - shared), shared == sizes

    def relate(self, related: Bools, candidates: Ints, mine: int, theirs: int) -> Bools:
        """By candidate and reading, whether a lineage of the one is so related to the other's."""
        return related[candidates[:, mine]][:, self.roles[:, theirs]]

    def matches(self, overlap: Floats, candidates: Ints) -> tuple[Bools, Bools, Bools]:
        """The readings of each candidate: as it is, with its parents swapped, or turned round."""
        alike = overlap >= LIKE_PARENT
        recipient = self.relate(overlap >= SAME_RECIPIENT, candidates, RECIPIENT, RECIPIENT)
        same = recipient & self.relate(alike, candidates, DONOR, DONOR)
        swapped = self.relate(alike, candidates, OWN_LINE, DONOR)
        swapped &= self.relate(alike, candidates, DONOR, OWN_LINE)
        turned = self.relate(alike, candidates, RECIPIENT, DONOR)
        turned &= self.relate(alike, candidates, DONOR, RECIPIENT)
        return same, recipient & swapped & ~same, turned


def commonest(roles: Ints) -> Ints:
    distinct, counts = np.unique(roles, axis=0, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:MOST_CANDIDATES]]


def _told(draw: Draw) -> Iterator[tuple[int, tuple[int, int, int]]]:
    """Loans between sisters cannot be told from inheritance, so they are left out."""
    parent, clades = draw.parent, draw.clades
    for index, (recipient, donor) in enumerate(zip(draw.recipient, draw.donor, strict=True)):
        if parent[recipient] != parent[donor]:
            own_line = clades[parent[recipient]] ^ clades[recipient]
            yield index, (clades[recipient], own_line, clades[donor])
