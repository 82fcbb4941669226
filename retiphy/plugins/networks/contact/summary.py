"""From sampled histories to one tree, with the contacts that most of them have."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from retiphy.plugins.networks.contact.consensus import consensus
from retiphy.plugins.networks.contact.readings import DONOR, RECIPIENT, Readings, commonest
from retiphy.plugins.networks.contact.walker import Sample
from retiphy.toolkit import LIKE_PARENT, SAME_RECIPIENT, Bools, Floats, Ints

LIKELY = 0.5


@dataclass(frozen=True, eq=False)
class Finding:
    recipient: int  # nodes of the tree
    donor: int
    age: float
    seen: Bools  # in each sample
    reversed: float  # the share of samples that have it only the other way round
    shares: Floats  # the donor's, wherever it is seen
    carried: Floats  # each meaning's chance

    @property
    def support(self) -> float:
        return float(self.seen.mean())


class Summary:
    def __init__(self, samples: list[Sample], taxa: tuple[str, ...]) -> None:
        self.readings = Readings(samples, len(taxa))
        self.tree, self.ages = consensus(samples, taxa)

    def findings(self, least: float) -> Iterator[Finding]:
        """Likely ones, then others in over `least` of the samples. No reading counts twice."""
        readings = self.readings
        overlap, holds = readings.overlaps(self.tree.clusters)
        if not len(candidates := self._candidates(overlap)):
            return
        same, swapped = readings.matches(overlap, candidates)
        exactness = 1 + sum(
            weight * overlap[candidates[:, role]][:, readings.roles[:, role]]
            for role, weight in ((RECIPIENT, 0.05), (DONOR, 0.1))
        )
        # A donor that cannot be pinned down may still lie in one clade, far from the recipient.
        within = readings.relate(overlap >= SAME_RECIPIENT, candidates, RECIPIENT, RECIPIENT)
        within &= readings.relate(holds, candidates, DONOR, DONOR) & self._are_tight(candidates)
        free = np.ones(len(readings.roles), bool)
        for bar, direct in product((LIKELY, least), (same, same | within)):
            merit = (direct | swapped) * exactness
            while True:
                best = int(np.argmax(merit @ free))
                found = (direct[best] | swapped[best]) & free
                if readings.seen(found).mean() <= bar:
                    break
                yield self._finding(candidates[best], overlap, found, direct[best, found])
                free &= ~found

    def _finding(self, candidate: Ints, overlap: Floats, found: Bools, direct: Bools) -> Finding:
        readings, alike = self.readings, overlap >= LIKE_PARENT
        turned = readings.relate(alike, candidate[None], RECIPIENT, DONOR)
        turned &= readings.relate(alike, candidate[None], DONOR, RECIPIENT)
        seen, from_donor = readings.seen(found), readings.carried[found] == direct[:, None]
        return Finding(
            int(candidate[RECIPIENT]),
            int(candidate[DONOR]),
            float(np.median(readings.age[found])),
            seen,
            float((readings.seen(turned[0]) & ~seen).mean()),
            from_donor.mean(axis=1),
            from_donor.mean(axis=0),
        )

    def _candidates(self, overlap: Floats) -> Ints:
        """Each reading's nearest lineages in the tree, and the ancestors of its donor."""
        tree, found = self.tree, set()
        for recipient, _, donor in commonest(overlap.argmax(axis=0)[self.readings.roles]).tolist():
            while not tree.clusters[recipient] & tree.clusters[donor]:
                sisters = set(tree.children[tree.parent[recipient]]) - {recipient}
                if donor not in sisters:
                    found.add((recipient, max(sisters), donor))
                donor = int(tree.parent[donor])
        return np.array(sorted(found), int)

    def _are_tight(self, candidates: Ints) -> Bools:
        """Whether each donor's clade is under half as old as its parting from the recipient."""
        tree = self.tree
        ends = (tree.clusters[r] | tree.clusters[d] for r, _, d in candidates.tolist())
        parted = [tree.common_ancestor(tree.names(mask)) for mask in ends]
        return np.array(self.ages[candidates[:, DONOR]] < self.ages[parted] / 2)[:, None]
