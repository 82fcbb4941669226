"""NeighborNet: order the taxa around a circle, then weight the splits of that circle."""

from retiphy import Context, DistanceMatrix, SplitSystem
from retiphy.plugins.splits import circle
from retiphy.plugins.splits.weights import circular_weights
from retiphy.toolkit.splits.ordering import circular_ordering


def neighbor_net(distances: DistanceMatrix, _: object, context: Context) -> SplitSystem:
    cycle = circular_ordering(distances.matrix)
    fitted = circular_weights(circle.in_order(distances.matrix, cycle))
    if not fitted.optimal:
        context.note(
            "NeighborNet reached its limit on work, so the split weights are not proven to be "
            "the least-squares optimum."
        )
    sides = circle.sides(fitted.splits, cycle)
    return SplitSystem(sides, fitted.weights, cycle=tuple(cycle.tolist()), taxa=distances.taxa)
