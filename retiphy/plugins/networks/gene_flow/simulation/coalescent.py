"""Genes and sequences of species with a known history, under the coalescent, by msprime.

Time is in coalescent units, and species `n` is node `n` of the species tree.
"""

from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy import CharacterMatrix, Network, Transfer, Tree, TreeSet
from retiphy.toolkit import Floats, Ints

OUTGROUP = "Out"


@dataclass(frozen=True)
class Design:
    """What is simulated. A pair is a range, from which each data set draws."""

    species: tuple[int, int] = (6, 20)
    individuals: int = 1
    loci: int = 500
    sites: int = 1000
    # The share of each pulse, and its age as a fraction of the younger lineage's span.
    pulses: tuple[float, ...] = ()
    age: tuple[float, float] = (0.1, 0.6)
    # The edges of the unrooted tree between recipient and donor, their own included: sisters are
    # 2 apart, and a species is 3 from its aunt.
    apart: tuple[int, int] = (4, 100)
    # Pulses run between ancestors of species rather than between species.
    ancient: bool = False
    inner_branch: tuple[float, float] = (0.3, 2.0)
    # Substitutions per site and coalescent unit.
    rate: tuple[float, float] = (0.001, 0.005)
    # Standard deviations of the logarithm, among the branches of the species tree.
    lineage_rates: float = 0.35
    population_sizes: float = 0.2
    # Shapes of gamma distributions, and the ratio of transitions to each kind of transversion.
    locus_shape: float = 3.0
    site_shape: float = 1.0
    kappa: float = 4.0


class Pulse(NamedTuple):
    recipient: int
    donor: int
    share: float
    time: float


@dataclass(frozen=True)
class Genes:
    """`parent[locus, node]`, with the individuals first and the root last."""

    truth: Network
    species_of: dict[str, str]
    parent: Ints
    length: Floats

    def trees(self) -> TreeSet:
        names = tuple(self.species_of)
        return TreeSet(
            tuple(
                Tree(parent, length, name=f"locus{locus + 1}", taxa=names)
                for locus, (parent, length) in enumerate(zip(self.parent, self.length, strict=True))
            )
        )

    def alignment(self, design: Design, random: np.random.Generator) -> CharacterMatrix:
        """The loci end to end, with no sign of where one stops."""
        loci, nodes = self.parent.shape
        every, tips = np.arange(loci), len(self.species_of)
        bases: NDArray[np.int8] = np.empty((nodes, loci, design.sites), np.int8)
        bases[-1] = random.integers(4, size=(loci, design.sites))
        rates = random.gamma(design.site_shape, size=design.sites)
        changes = np.array([1, design.kappa, 1]) / (design.kappa + 2)
        for node in range(nodes - 2, -1, -1):
            bases[node] = bases[self.parent[:, node], every]
            hit = every.repeat(random.poisson(self.length[:, node] * design.sites))
            site = random.choice(design.sites, len(hit), p=rates / rates.sum())
            # In the order ACGT, a transition flips the second bit.
            flips = random.choice(np.arange(1, 4, dtype=np.int8), len(hit), p=changes)
            np.bitwise_xor.at(bases[node], (hit, site), flips)
        states = bases[:tips].reshape(tips, -1)
        return CharacterMatrix(states, "ACGT", "dna", taxa=tuple(self.species_of))


def simulate(design: Design, random: np.random.Generator) -> Genes:
    while True:
        tree, age = _species_tree(design, random)
        if (pulses := _pulses(design, tree, age, random)) is not None:
            break
    rates = random.lognormal(0, design.lineage_rates, len(age)) * random.uniform(*design.rate)
    parent, length = _gene_trees(design, tree, age, pulses, rates, random)
    length *= random.gamma(design.locus_shape, 1 / design.locus_shape, (design.loci, 1))
    species_of = {
        f"{name}_{copy + 1}" if design.individuals > 1 else name: name
        for name in tree.taxa
        for copy in range(design.individuals)
    }
    truth = Network.from_tree(tree, [Transfer(*pulse[:3]) for pulse in pulses])
    return Genes(truth, species_of, parent, length)


def _species_tree(design: Design, random: np.random.Generator) -> tuple[Tree, Floats]:
    """Random pairs join, and the outgroup last."""
    count = int(random.integers(*design.species, endpoint=True))
    parent, age = np.full(2 * count - 1, -1), np.zeros(2 * count - 1)
    free = list(range(1, count))
    for node in range(count, 2 * count - 1):
        random.shuffle(free)
        pair = [free.pop(), free.pop() if free else 0]
        parent[pair] = node
        age[node] = (age[pair].max() or 0.5) + random.uniform(*design.inner_branch)
        free.append(node)
    names = (OUTGROUP, *(f"S{number:02}" for number in range(1, count)))
    return Tree(parent, np.append(age[parent[:-1]] - age[:-1], 0), rooted=True, taxa=names), age


def _pulses(
    design: Design, tree: Tree, age: Floats, random: np.random.Generator
) -> list[Pulse] | None:
    """Between lineages that lived at one time, each used once. None if the tree has no room."""
    clusters, pulses = tree.clusters, list[Pulse]()
    count = len(tree.taxa)
    free = set(range(count, tree.root - 1) if design.ancient else range(1, count))
    for share in design.pulses:
        pairs = []
        for pair in permutations(sorted(free), 2):
            first, second = (clusters[node] for node in pair)
            apart = sum(
                (above & first == first) != (above & second == second) for above in clusters
            )
            start, stop = age[list(pair)].max(), age[tree.parent[list(pair)]].min()
            if design.apart[0] <= apart <= design.apart[1] and start < stop:
                pairs.append((pair, start, stop))
        if not pairs:
            return None
        pair, start, stop = pairs[random.integers(len(pairs))]
        pulses.append(Pulse(*pair, share, start + random.uniform(*design.age) * (stop - start)))
        free -= set(pair)
    return pulses


def _gene_trees(
    design: Design,
    tree: Tree,
    age: Floats,
    pulses: list[Pulse],
    rates: Floats,
    random: np.random.Generator,
) -> tuple[Ints, Floats]:
    """A gene changes at the rate of whichever branch of the species tree it is in."""
    import msprime

    count = len(tree.taxa)
    history = msprime.Demography.isolated_model(
        random.lognormal(0, design.population_sizes, len(age))
    )
    for node in range(count, len(age)):
        history.add_population_split(age[node], derived=tree.children[node], ancestral=node)
    for recipient, donor, share, time in pulses:
        history.add_mass_migration(time, source=recipient, dest=donor, proportion=share)
    history.sort_events()
    # Substitutions from the root to a point in a branch are start[branch] - rate[branch] * time.
    start = rates * age
    for node in range(tree.root - 1, -1, -1):
        above = tree.parent[node]
        start[node] = start[above] + (rates[node] - rates[above]) * age[above]
    replicates = msprime.sim_ancestry(
        dict.fromkeys(range(count), design.individuals),
        demography=history,
        ploidy=1,
        record_migrations=True,
        record_provenance=False,
        num_replicates=design.loci,
        random_seed=int(random.integers(1, 2**31)),
    )
    parents, lengths = [], []
    for gene in replicates:
        depth = start[gene.nodes_population] - rates[gene.nodes_population] * gene.nodes_time
        parent = np.full(gene.num_nodes, -1)
        parent[gene.edges_child] = gene.edges_parent
        length = depth - depth[parent]
        left, entered = gene.migrations_source, gene.migrations_dest
        jumps = start[entered] - start[left] - (rates[entered] - rates[left]) * gene.migrations_time
        np.add.at(length, gene.migrations_node, jumps)
        parents.append(parent)
        lengths.append(length.clip(0))
    return np.array(parents), np.array(lengths)
