"""How far apart two trees, split systems or networks are. Each runs from 0 to 1."""

from retiphy import Metric, Network, SplitSystem, Tree, hookimpl

WithSplits = Tree | SplitSystem | Network


def robinson_foulds(first: WithSplits, second: WithSplits) -> float:
    size = len(first.taxa)
    one, other = (
        {mask for mask in value.splits() if 1 < mask.bit_count() < size - 1}
        for value in (first, second)
    )
    return len(one ^ other) / max(1, len(one) + len(other))


def split_weights(first: WithSplits, second: WithSplits) -> float:
    """Each result's weights are scaled to sum to 1, since methods differ in their units."""
    one, other = _proportions(first), _proportions(second)
    return sum(abs(one.get(mask, 0) - other.get(mask, 0)) for mask in sorted({*one, *other})) / 2


def _proportions(value: WithSplits) -> dict[int, float]:
    weights = {mask: weight for mask, weight in value.splits().items() if weight > 0}
    total = sum(weights.values())
    return {mask: weight / total for mask, weight in weights.items()}


@hookimpl
def retiphy_metrics() -> list[Metric]:
    return [
        Metric(
            "robinson-foulds",
            "The share of inner splits that only one of the two has",
            takes=(Tree, SplitSystem, Network),
            measure=robinson_foulds,
            citation="Robinson and Foulds (1981). Comparison of phylogenetic trees. "
            "Mathematical Biosciences 53: 131-147.",
        ),
        Metric(
            "split-weights",
            "The share of the total weight that lies on other splits",
            takes=(Tree, SplitSystem, Network),
            measure=split_weights,
        ),
    ]
