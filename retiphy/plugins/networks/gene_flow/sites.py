"""Alignments and SNPs as evidence."""

import numpy as np
from numpy.typing import NDArray

from retiphy import CharacterMatrix, Context, NotApplicable
from retiphy.plugins.networks.gene_flow import FEWEST_LOCI
from retiphy.plugins.networks.gene_flow.blocks import Blocks
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.alleles import Alleles

_SITES_FOR_CONCORDANCE = 200_000


def windows(data: CharacterMatrix, count: int) -> list[tuple[Ints, tuple[str, str]]]:
    """About `count` runs of sites, each with the names of its first and last locus.

    Where there are enough loci, no run cuts one.
    """
    if not data.groups or data.units != len(data.groups):
        parts = np.array_split(np.arange(data.size), min(count, data.size))
        return [(part, (f"site {part[0] + 1}", f"site {part[-1] + 1}")) for part in parts]
    order, sizes = np.argsort(data.group_of, kind="stable"), np.bincount(data.group_of)
    loci = np.split(order, np.cumsum(sizes)[:-1])
    if len(loci) >= min(count, PARAMETERS.whole_loci):
        starts = np.cumsum(sizes) - sizes
        run_of = starts * count // data.size if len(loci) > count else np.arange(len(loci))
        runs = np.split(np.arange(len(loci)), np.flatnonzero(np.diff(run_of)) + 1)
        return [
            (
                np.concatenate(loci[run[0] : run[-1] + 1]),
                (data.groups[run[0]], data.groups[run[-1]]),
            )
            for run in runs
        ]
    return [
        (part, (name, name))
        for name, locus in zip(data.groups, loci, strict=True)
        for part in np.array_split(locus, min(len(locus), -(-count * len(locus) // data.size)))
    ]


class Sites:
    unit = "site"

    def __init__(self, data: CharacterMatrix) -> None:
        self.data, self.alleles = data, Alleles(data)
        self.varies = self.alleles.variable()
        self.variable = np.flatnonzero(self.varies)

    def blocks(self, loci: int | None, context: Context) -> Blocks:
        """Each of that many loci, or of sites if there are no loci; else short, to be joined."""
        species, tallies = self.alleles.species, []
        if len(self.variable) < FEWEST_LOCI:
            raise NotApplicable(f"it needs at least {FEWEST_LOCI} variable sites")
        count = -(-self.data.units // loci) if loci else self._most_blocks()
        first, second = np.triu_indices(len(species), 1)
        sites, spans = zip(*windows(self.data, min(count, PARAMETERS.windows)), strict=True)
        with context.progress("counting differences", len(sites)) as advance:
            for some in sites:
                tallies.append(self.alleles.differences(some)[:, first, second])
                advance(1)
        compared, differences = np.stack(tallies, axis=1)
        if (compared != compared[:, :1]).any() and compared.any(axis=0).all():
            blocks = Blocks(species, differences, compared, spans)
            distances = blocks.square(blocks.distances).astype(np.float32)
            compared = np.array([self._exposure(some, distances)[first, second] for some in sites])
        # However many SNPs a locus has, they tell of one genealogy.
        snps = np.array([[np.count_nonzero(self.varies[some])] for some in sites])
        weights = 1 / (snps + PARAMETERS.usual_snps * snps.mean())
        return Blocks(species, weights * differences, weights * compared, spans)

    def _exposure(self, sites: Ints, distances: NDArray[np.float32]) -> Floats:
        """The sites known in each two species, each counted by how fast it changes.

        Fast sites are the likeliest to be missing, which would bring a patchy species too close.
        """
        exposure = np.zeros(distances.shape)
        for frequencies, known in self.alleles.frequencies(sites[self.varies[sites]]):
            alike = np.square(frequencies.sum(axis=0)) - np.square(frequencies).sum(axis=0)
            differing = known.sum(axis=0) * (known.sum(axis=0) - 1) - alike.sum(axis=1)
            expected = (distances @ known * known).sum(axis=0)
            exposure += known * (differing.clip(0) / np.where(expected, expected, 1)) @ known.T
        return exposure

    def _most_blocks(self) -> int:
        """Neighbours in a sequence share their history, though those in a list of SNPs need not."""
        sites, loci = self.data.size, len(self.data.groups)
        if len(self.variable) > PARAMETERS.snp_share * sites:
            return sites
        if (count := max(loci, sites // PARAMETERS.shortest_window)) < FEWEST_LOCI:
            raise NotApplicable(f"it needs many loci, and {sites:,} sites are about one")
        return count

    def quartets(self, sides: Floats) -> Floats:
        """For sides[edge, side, species], the sites at which side 0 goes with 1, with 2 and with 3.

        The sum is over all ways to take an individual from each side.
        """
        counts = np.zeros((3, len(sides)))
        mixing = sides.swapaxes(0, 1).astype(np.float32)
        spaced = self.variable[:: 1 + len(self.variable) // _SITES_FOR_CONCORDANCE]
        for frequencies, _ in self.alleles.frequencies(spaced):
            a, *others = np.tensordot(mixing, frequencies, 1)
            alike = np.einsum("esk,esk->e", a * others[0], others[1] * others[2], dtype=float)
            for way in range(3):
                b, c, d = others[way:] + others[:way]
                pairs = np.einsum("esk,esk->es", a, b), np.einsum("esk,esk->es", c, d)
                counts[way] += np.einsum("es,es->e", *pairs, dtype=float) - alike
        return counts.T.clip(0)
