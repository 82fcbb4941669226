"""Rates of branches and of meanings: log-normal about a mean, or all alike if the spread is 0."""

from math import exp, log

from retiphy.toolkit import Floats
from retiphy.toolkit.kernels import step
from retiphy.toolkit.sampling._state import CLOCK, SPREAD, Records, duration


@step
def log_rate_center(mean: float, spread: float) -> float:
    return log(mean) - spread * spread / 2


@step
def clock_density(nodes: Records, values: Floats) -> float:
    """The log density of the branches' log rates, less a constant."""
    spread = values[SPREAD]
    if spread == 0:
        return 0.0
    center, squares = log_rate_center(values[CLOCK], spread), 0.0
    for node in range(0, len(nodes) - 1, 2):
        squares += (nodes[node].log_rate - center) ** 2 + (nodes[node + 1].log_rate - center) ** 2
    return float(-squares / (2 * spread * spread) - (len(nodes) - 1) * log(spread))


@step
def meaning_density(log_rate: float, spread: float) -> float:
    return -(((log_rate + spread * spread / 2) / spread) ** 2) / 2 - log(spread)


@step
def refit(nodes: Records, node: int, hold_length: bool) -> None:
    """After the time on a branch has changed, its rate or else its length must follow."""
    if nodes[node].parent < 0:
        return
    if hold_length:
        nodes[node].log_rate = log(nodes[node].length / duration(nodes, node))
    else:
        nodes[node].length = exp(nodes[node].log_rate) * duration(nodes, node)


@step
def refit_around(nodes: Records, node: int, hold_length: bool) -> None:
    refit(nodes, node, hold_length)
    if nodes[node].left >= 0:
        refit(nodes, nodes[node].left, hold_length)
        refit(nodes, nodes[node].right, hold_length)


@step
def share_length(nodes: Records, first: int, second: int, length: float, log_ratio: float) -> None:
    """Divide a length between two branches, so that their rates are in the given ratio."""
    weight = exp(log_ratio) * duration(nodes, first)
    whole = weight + duration(nodes, second)
    nodes[first].length = length * weight / whole
    nodes[second].length = length * duration(nodes, second) / whole
    nodes[second].log_rate = log(length / whole)
    nodes[first].log_rate = nodes[second].log_rate + log_ratio
