"""Split networks from distances, and how tree-like the distances are."""

from dataclasses import dataclass

from retiphy import DistanceMatrix, Method, SplitSystem, Table, hookimpl, option

MAX_TAXA = 5000


@dataclass(frozen=True)
class DeltaOptions:
    exact_up_to: int = option(400, "Use every quartet up to this many taxa; else a sample.", min=0)
    samples: int = option(50_000, "Quartets for each taxon in a sample.", min=100, max=10**7)


def _not_too_many(data: DistanceMatrix) -> str | None:
    if len(data.taxa) <= MAX_TAXA:
        return None
    return f"it takes up to {MAX_TAXA:,} taxa, not {len(data.taxa):,}; nj takes more"


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "split-decomposition",
            "The splits that no quartet of taxa contradicts, weighted by their isolation index.",
            takes=DistanceMatrix,
            gives=SplitSystem,
            run=f"{__name__}.decomposition:split_decomposition",
            requires=_not_too_many,
            memory=lambda data, _: 64 * len(data.taxa) ** 2,
            compare_up_to=1000,
            citation="Bandelt and Dress (1992). A canonical decomposition theory for metrics on "
            "a finite set. Advances in Mathematics 92: 47-105.",
            description="The distances were decomposed into weakly compatible splits.",
        ),
        Method(
            "neighbor-net",
            "Splits of a circular ordering, with exact non-negative least-squares weights.",
            takes=DistanceMatrix,
            gives=SplitSystem,
            run=f"{__name__}.ordering:neighbor_net",
            requires=_not_too_many,
            memory=lambda data, _: 160 * len(data.taxa) ** 2,
            compare_up_to=2000,
            citation="Bryant and Moulton (2004). Neighbor-Net: an agglomerative method for the "
            "construction of phylogenetic networks. Molecular Biology and Evolution 21: 255-265.",
            description="Conflicting signal was shown in a NeighborNet, with split weights fitted "
            "by non-negative least squares.",
        ),
        Method(
            "delta",
            "How far each taxon's quartets are from a tree: delta scores and Q-residuals.",
            takes=DistanceMatrix,
            gives=Table,
            run=f"{__name__}.delta:delta",
            options=DeltaOptions,
            requires=lambda data: "it needs at least four taxa" if len(data.taxa) < 4 else None,
            citation="Holland, Huber, Dress and Moulton (2002). Delta plots: a tool for analyzing "
            "phylogenetic distance data. Molecular Biology and Evolution 19: 2051-2059; "
            "Gray, Bryant and Greenhill (2010). On the shape and fabric of human history. "
            "Philosophical Transactions of the Royal Society B 365: 3923-3933.",
            description="Each taxon's departure from a tree was measured by its delta score and "
            "Q-residual.",
        ),
    ]
