"""A history as an admixture graph, in which one share governs all the splits of a flow.

Free weights make a safe test, since they assume nothing. But they also let a wrong history
imitate the right one, so histories are ranked by this stricter fit.
"""

import numpy as np

from retiphy.plugins.networks.gene_flow.fitting import Fitter
from retiphy.plugins.networks.gene_flow.history import History
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.plugins.networks.gene_flow.shares import least_share
from retiphy.toolkit import Floats

_FIRST_SHARE, _LEAST_SHARE, _NUDGE = 0.25, 0.005, 1e-4
_MOST_STEPS, _SETTLED = 8, 0.05


def chi_square(fitter: Fitter, history: History) -> float:
    """By Gauss-Newton steps in the shares, with the lengths fitted afresh at each."""
    graph, best = Graph(history), np.inf
    fit = fitter.fit(history)
    least = [[least_share(fitter, fit, f, end) for end in history.ends(f)] for f in history.flows]
    low, rest = (PARAMETERS.trust_in_bounds * np.array(least).T).clip(_LEAST_SHARE, 0.5)
    shares = np.clip(_FIRST_SHARE, low, 1 - rest)
    for _ in range(_MOST_STEPS):
        plain = fitter.contrasts.of_sides(graph.passing(shares))
        seen = np.abs(plain).max(axis=1) > 1e-9
        columns = fitter.whiten(plain[seen])
        lengths, _, residual = fitter.solve(columns)
        gain, best = best - residual @ residual, min(best, float(residual @ residual))
        if gain < _SETTLED:
            break
        nudged = (graph.passing(shares + nudge) for nudge in _NUDGE * np.eye(len(shares)))
        slopes = [lengths @ (fitter.contrasts.of_sides(sides) - plain)[seen] for sides in nudged]
        free = np.vstack([fitter.whiten(np.array(slopes) / _NUDGE), columns[lengths > 0]])
        norms = np.linalg.norm(free, axis=1).clip(1e-150)
        gram = free @ free.T / np.outer(norms, norms) + 1e-6 * np.eye(len(free))
        step = np.linalg.solve(gram, free @ residual[:-1] / norms) / norms
        shares = (shares + step[: len(shares)].clip(-0.2, 0.2)).clip(low, 1 - rest)
    return best


class Graph:
    """Where an edge is both, it gives from above the point at which it takes."""

    def __init__(self, history: History) -> None:
        edge = {clade: index for index, clade in enumerate(history.parent)}
        species = range(history.everyone.bit_count())
        self.tips = np.eye(len(edge))[:, [edge[1 << tip] for tip in species]]
        self.joins = np.zeros((len(edge), len(edge)))
        for clade, above in history.parent.items():
            if above in edge:
                self.joins[edge[above], edge[clade]] = 1
        self.recipients, self.donors = np.array([[edge[c] for c in f] for f in history.flows]).T

    def passing(self, shares: Floats) -> Floats:
        """[stretch, species]: the share of a species' genes that pass each stretch of an edge.

        The stretches are the foot of every inner edge, and the head of every donor's.
        """
        stays = np.ones(len(self.joins))
        np.multiply.at(stays, self.recipients, 1 - shares)
        onwards = np.diag(stays)
        np.add.at(onwards, (self.donors, self.recipients), shares)
        feet = np.linalg.solve(np.eye(len(stays)) - self.joins @ onwards, self.tips)
        return np.vstack([feet[self.joins.any(axis=1)], onwards[self.donors] @ feet])
