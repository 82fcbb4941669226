"""From sampled histories to one tree, with the contacts that many of them have."""

from collections.abc import Iterator

import numpy as np

from retiphy.plugins.contact.history import Contact
from retiphy.plugins.contact.lineages.consensus import consensus
from retiphy.plugins.contact.lineages.readings import DONOR, RECIPIENT, Readings, commonest
from retiphy.toolkit import SAME_RECIPIENT, Bools, Floats, Ints
from retiphy.toolkit.contacts import Draw

LIKELY, LEAST = 0.5, 0.05


class Summary:
    def __init__(self, chains: list[list[Draw]], taxa: tuple[str, ...]) -> None:
        draws = [draw for chain in chains for draw in chain]
        self.readings, self._chains = Readings(draws, len(taxa)), len(chains)
        self.tree, self._ages = consensus(draws, taxa)

    def crowd(self) -> Floats:
        """By node, the mean number of contacts within its clade."""
        readings = self.readings
        _, holds = readings.overlaps(self.tree.clusters)
        within = holds[:, readings.roles[:, [RECIPIENT, DONOR]]].all(axis=2)
        return np.asarray(within.sum(axis=1) / readings.draws)

    def contacts(self) -> Iterator[Contact]:
        """The likely ones first. No reading counts twice."""
        readings = self.readings
        overlap, holds = readings.overlaps(self.tree.clusters)
        if not len(candidates := self._candidates(overlap)):
            return
        same, swapped, turned = readings.matches(overlap, candidates)
        exactness = 1 + sum(
            weight * overlap[candidates[:, role]][:, readings.roles[:, role]]
            for role, weight in ((RECIPIENT, 0.05), (DONOR, 0.1))
        )
        # Of a contact that ran both ways, the heavier direction is told.
        exactness += 0.3 * readings.shares
        # A donor that cannot be pinned down may still lie in one clade, far from the recipient.
        within = readings.relate(overlap >= SAME_RECIPIENT, candidates, RECIPIENT, RECIPIENT)
        within &= readings.relate(holds, candidates, DONOR, DONOR) & self._are_tight(candidates)
        free = np.ones(len(readings.roles), np.bool_)
        for bar in (LIKELY, LEAST):
            for direct in (same, same | within):
                merit = np.maximum((direct | swapped) * exactness, turned / 2)
                totals = merit @ free
                while True:
                    best = int(totals.argmax())
                    onward = (direct[best] | swapped[best]) & free
                    found = onward | turned[best] & free
                    if not onward.any() or readings.seen(found).mean() <= bar:
                        break
                    yield self._contact(candidates[best], found, onward, direct[best, onward])
                    free &= ~found
                    totals -= merit[:, found].sum(axis=1)

    def _contact(self, candidate: Ints, found: Bools, onward: Bools, direct: Bools) -> Contact:
        readings = self.readings
        seen, from_donor = readings.seen(found), readings.carried[onward] == direct[:, None]
        low, share, high = np.quantile(from_donor.mean(axis=1), [0.025, 0.5, 0.975]).tolist()
        by_chain = seen.reshape(self._chains, -1).mean(axis=1)
        # A few words may always have gone back.
        back = readings.seen(found & ~onward & (readings.shares > share / 2))
        return Contact(
            int(candidate[RECIPIENT]),
            int(candidate[DONOR]),
            float(seen.mean()),
            float((back | seen & ~readings.seen(onward)).mean()),
            share,
            (low, high),
            from_donor.mean(axis=0),
            float(by_chain.std(ddof=1) / np.sqrt(self._chains)),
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
        return np.array(self._ages[candidates[:, DONOR]] < self._ages[parted] / 2)[:, None]
