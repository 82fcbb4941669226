"""Proposals that change the model's parameters. Each returns the log of its Hastings ratio."""

from math import exp, log

from retiphy.toolkit import Floats
from retiphy.toolkit.kernels import step
from retiphy.toolkit.sampling._clocks import log_rate_center, refit
from retiphy.toolkit.sampling._state import CLOCK, MEANING_SPREAD, PRESENCE, SLOW, SPREAD, State


@step
def scale_parameter(values: Floats, index: int, size: float) -> float:
    """A step in its logarithm or, for a share, in its log odds."""
    old = values[index]
    if index != PRESENCE and index != SLOW:
        values[index] *= exp(size)
        return size
    values[index] = new = 1 / (1 + exp(-size) * (1 - old) / old)
    return log(new * (1 - new) / (old * (1 - old)))


@step
def scale_lengths(state: State, size: float) -> float:
    factor = exp(size)
    for node in range(len(state.nodes) - 1):
        state.nodes[node].length *= factor
        state.nodes[node].log_rate += size
    state.values[CLOCK] *= factor
    return size


@step
def move_substitution(state: State, direction: Floats, size: float) -> float:
    """A step in presence, slow rate, switch rate and the tree's length at once."""
    ratio = scale_lengths(state, size * direction[-1])
    for index in range(len(direction) - 1):
        if direction[index]:
            ratio += scale_parameter(state.values, index, size * direction[index])
    return ratio


@step
def trade_rates(state: State, size: float) -> float:
    """Speed up the branches and slow down the meanings, which leaves the likelihood as it is."""
    for meaning in range(len(state.meaning_rates)):
        state.meaning_rates[meaning] -= size
    return scale_lengths(state, size)


@step
def spread_branches(state: State, size: float) -> float:
    """Widen the clock's spread, and the rates with it. A small spread can change no other way."""
    nodes, values, factor = state.nodes, state.values, exp(size)
    old = log_rate_center(values[CLOCK], values[SPREAD])
    values[SPREAD] *= factor
    new = log_rate_center(values[CLOCK], values[SPREAD])
    for node in range(len(nodes) - 1):
        nodes[node].log_rate = new + factor * (nodes[node].log_rate - old)
        refit(nodes, node, False)
    return len(nodes) * size


@step
def spread_meanings(state: State, size: float) -> float:
    """Likewise for the meanings."""
    rates, values, factor = state.meaning_rates, state.values, exp(size)
    old = log_rate_center(1.0, values[MEANING_SPREAD])
    values[MEANING_SPREAD] *= factor
    new = log_rate_center(1.0, values[MEANING_SPREAD])
    for meaning in range(len(rates)):
        rates[meaning] = new + factor * (rates[meaning] - old)
    return (len(rates) + 1) * size
