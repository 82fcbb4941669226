"""Gene trees as evidence. Only their shapes count, so no rate and no branch length can mislead."""

from collections.abc import Iterator

import numpy as np

from retiphy import Context, Tree, TreeSet
from retiphy.plugins.networks.gene_flow.blocks import Blocks
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.toolkit import Floats, Ints, to_rows
from retiphy.toolkit.species import sample_of


class Genes:
    unit = "gene"

    def __init__(self, data: TreeSet) -> None:
        self.species, self.trees, self.owner = sample_of(data)
        kept = {name for name, owner in zip(self.trees.taxa, self.owner, strict=True) if owner >= 0}
        self.resolved = [
            _resolved(t if kept.issuperset(t.taxa) else t.select(sorted(kept.intersection(t.taxa))))
            for t in self.trees
        ]

    def blocks(self, loci: int | None, _: Context) -> Blocks:
        """The edges between two species in each tree, on average over their individuals."""
        first, second = np.triu_indices(len(self.species), 1)
        paths, held = np.zeros((2, len(self.trees), len(first)))
        for index, (_parent, below) in enumerate(self._shapes()):
            shares, present = below[:-1] / below[-1].clip(1), below[-1] > 0
            across = shares.T @ (present - shares)
            paths[index] = (across + across.T)[first, second]
            held[index] = present[first] & present[second]
        names = [tree.name or f"tree {number}" for number, tree in enumerate(self.trees, 1)]
        spans = [(name, name) for name in names]
        if loci and loci > 1:
            return Blocks(self.species, paths, held, tuple(spans), from_trees=True).joined(loci)
        # By content, so that the order of the trees decides nothing.
        order = np.lexsort(paths.round(9).T)
        ordered = tuple(spans[index] for index in order)
        return Blocks(self.species, paths[order], held[order], ordered, from_trees=True)

    def quartets(self, sides: Floats) -> Floats:
        """For sides[edge, side, species], the genes in which side 0 goes with 1, with 2 and with 3.

        Each gene's one vote is shared among all ways to take an individual from each side. Two
        of the four part at exactly one node at which the other two still lie in one direction.
        """
        votes = np.zeros((3, len(sides)))
        for parent, below in self._shapes():
            counts = np.tensordot(sides.swapaxes(0, 1), below.T, 1)
            totals = counts[:, :, -1:]
            # Each edge is a direction from its upper node, and another from its lower.
            a, *others = np.concatenate([counts[:, :, :-1], totals - counts[:, :, :-1]], axis=2)
            node = np.append(parent[:-1], np.arange(len(parent) - 1))
            at_node = np.eye(len(parent))[node]
            for way in range(3):
                b, c, d = others[way:] + others[:way]
                together = (a * b) @ at_node
                parted = (totals[0] - a) * (totals[way + 1] - b) - together[:, node] + a * b
                votes[way] += (parted * c * d).sum(axis=1) / totals.prod(axis=0)[:, 0].clip(1)
        return votes.T

    def _shapes(self) -> Iterator[tuple[Ints, Floats]]:
        """Each tree, unrooted: its nodes' parents, and below[node, species] individuals."""
        belongs = (self.owner[:, None] == np.arange(len(self.species))).astype(np.float64)
        for tree in self.resolved:
            members = belongs[self.trees.positions(tree.taxa)]
            yield tree.parent, to_rows(tree.clusters, len(tree.taxa)) @ members


def _resolved(tree: Tree) -> Tree:
    """Without the edges that the program which made it chose for no reason, nor one at the root."""
    tree = tree.without_unary_nodes()
    length, top = tree.length.copy(), np.flatnonzero(tree.parent == tree.root)
    spare = []
    if len(top) == 2:
        length[top[0]] += length[top[1]]
        spare.append(int(top[1]))
    if tree.has_lengths and (longest := np.nanmax(length[:-1])) > 0:
        least = min(PARAMETERS.unresolved, 1e-3 * longest)
        spare += np.flatnonzero(length <= least).tolist()
    return tree.collapse(spare) if spare else tree
